//! One contest's records, and the rules for who may see which.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::scoreboard::{self, Cell, Standings, Try};
use super::{AccountId, Clarification, Column, Config, Millis, Participation, Scoring};
use crate::judge::Judgement;
use crate::problem::Verdict;

#[derive(Clone, Default)]
pub struct Round {
    pub config: Arc<Config>,
    pub participants: BTreeMap<AccountId, Participation>,
    pub submissions: BTreeMap<i64, Submitted>,
    /// The ids of each account's submissions, the oldest first.
    pub(super) by_account: BTreeMap<AccountId, Vec<i64>>,
    pub clarifications: BTreeMap<i64, Clarification>,
    pub rejudges: BTreeMap<i64, Rejudge>,
}

/// A stored submission, without its source.
#[derive(Clone, Debug)]
pub struct Submitted {
    pub id: i64,
    pub account: AccountId,
    pub problem: String,
    pub language: String,
    pub entry: Option<String>,
    pub time: Millis,
    /// The oldest first.
    pub attempts: Vec<Attempt>,
}

/// One order to judge a submission. Its result is stored at most once.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub id: i64,
    pub rejudge: Option<i64>,
    /// False while its rejudge is only a preview.
    pub applied: bool,
    pub outcome: Option<AttemptResult>,
}

/// What lists and the scoreboard need of a judgement.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AttemptResult {
    pub verdict: Verdict,
    pub solved: bool,
    pub score: f64,
    /// By the group's name, which outlasts a change of order.
    pub group_scores: BTreeMap<String, f64>,
    pub slowest_ms: f64,
    pub started: Millis,
    pub finished: Millis,
    /// The name of the snapshot that it was judged on.
    pub snapshot: String,
    /// Whether judging stopped at the first failure, so that the score may be too low.
    #[serde(default)]
    pub stopped_early: bool,
}

#[derive(Clone, Debug)]
pub struct Rejudge {
    pub id: i64,
    pub time: Millis,
    /// What was chosen, in words.
    pub subject: String,
    pub applied: bool,
}

impl AttemptResult {
    pub fn of(judgement: &Judgement, started: Millis, scoring: Scoring) -> Self {
        Self {
            verdict: judgement.verdict,
            solved: judgement.is_solved(),
            score: judgement.score,
            group_scores: judgement.groups.iter().map(|group| (group.name.clone(), group.score)).collect(),
            slowest_ms: judgement.tests.iter().map(|test| test.cpu_ms).fold(0.0, f64::max),
            started,
            finished: super::now(),
            snapshot: judgement.snapshot.clone(),
            stopped_early: scoring == Scoring::Icpc
                && !matches!(judgement.verdict, Verdict::Ac | Verdict::Ce | Verdict::Je),
        }
    }
}

impl Submitted {
    /// The newest attempt that is applied, once it is judged. So a late result never replaces a rejudge.
    pub fn current(&self) -> Option<&Attempt> {
        self.attempts.iter().rfind(|attempt| attempt.applied).filter(|attempt| attempt.outcome.is_some())
    }

    pub fn outcome(&self) -> Option<&AttemptResult> {
        self.current()?.outcome.as_ref()
    }

    /// Not judged yet, or a judge error.
    pub fn is_pending(&self) -> bool {
        self.outcome().is_none_or(|outcome| outcome.verdict == Verdict::Je)
    }
}

impl Deref for Round {
    type Target = Config;

    fn deref(&self) -> &Config {
        &self.config
    }
}

impl Round {
    pub(super) fn add(&mut self, submitted: Submitted) {
        self.by_account.entry(submitted.account).or_default().push(submitted.id);
        self.submissions.insert(submitted.id, submitted);
    }

    /// One account's submissions, the oldest first.
    pub fn sent_by(&self, account: AccountId) -> impl DoubleEndedIterator<Item = &Submitted> {
        self.by_account.get(&account).into_iter().flatten().map(|id| &self.submissions[id])
    }

    /// Those who have sent anything.
    pub fn senders(&self) -> impl Iterator<Item = AccountId> {
        self.by_account.keys().copied()
    }

    pub fn takes_part(&self, account: AccountId) -> bool {
        self.participants.get(&account).is_some_and(|it| it.official)
    }

    /// The teams of the scoreboard, with their names.
    pub fn teams(&self) -> impl Iterator<Item = (AccountId, String)> {
        let shown = self.participants.iter().filter(|(_, it)| it.official && !it.hidden);
        shown.map(|(&id, it)| (id, it.name.clone()))
    }

    /// The end, or the deadline, with an account's extra time.
    pub fn end_for(&self, account: AccountId) -> Option<Millis> {
        Some(self.schedule.end? + self.participants.get(&account).map_or(0, |it| it.extra))
    }

    /// Late homework counts too, at the late policy's price.
    pub fn is_in_time(&self, account: AccountId, time: Millis) -> bool {
        time >= self.schedule.start
            && (self.is_homework() || self.end_for(account).is_none_or(|end| time < end))
    }

    /// Whether a submission is part of the result: by a team, in time, for a problem of the contest.
    pub fn counts(&self, submission: &Submitted) -> bool {
        self.takes_part(submission.account)
            && self.is_in_time(submission.account, submission.time)
            && self.position(&submission.problem).is_some()
    }

    pub fn counted(&self) -> impl Iterator<Item = &Submitted> {
        self.submissions.values().filter(|it| self.counts(it))
    }

    /// How many submissions of the teams on the board still lack a verdict.
    pub fn pending(&self) -> usize {
        self.counted().filter(|it| it.is_pending() && !self.participants[&it.account].hidden).count()
    }

    /// Whether the freeze keeps a submission's verdict from the public.
    pub fn is_sealed(&self, submission: &Submitted) -> bool {
        let is_its_cell = |(team, problem): &(AccountId, String)| {
            *team == submission.account && *problem == submission.problem
        };
        self.schedule.is_frozen(submission.time) && !self.revealed.iter().any(is_its_cell)
    }

    pub fn standings(&self, for_admin: bool) -> Standings {
        self.standings_with(for_admin, Submitted::outcome)
    }

    /// The scoreboard, were each submission's outcome the one that `outcome_of` picks.
    pub(super) fn standings_with<'a>(
        &'a self,
        for_admin: bool,
        outcome_of: impl Fn(&'a Submitted) -> Option<&'a AttemptResult>,
    ) -> Standings {
        if !for_admin && self.is_homework() {
            return scoreboard::compute(self, Vec::new(), [], Vec::new());
        } else if !for_admin && !self.schedule.has_started() {
            return scoreboard::compute(self, Vec::new(), self.teams(), Vec::new());
        }
        let tries = self.counted().filter_map(|it| {
            let sealed = !for_admin && self.is_sealed(it);
            Some(Try { sealed, outcome: outcome_of(it).filter(|_| !sealed), ..self.as_try(it)? })
        });
        scoreboard::compute(self, self.columns.clone(), self.teams(), tries.collect())
    }

    pub(super) fn as_try<'a>(&self, submitted: &'a Submitted) -> Option<Try<'a>> {
        Some(Try {
            order: submitted.id,
            team: submitted.account,
            column: self.position(&submitted.problem)?,
            elapsed: submitted.time - self.schedule.start,
            sealed: false,
            outcome: submitted.outcome(),
        })
    }

    /// What the chosen submissions of one account earn for one problem, by the scoreboard's own rule.
    pub fn cell(&self, account: AccountId, column: &Column, chosen: impl Fn(&Submitted) -> bool) -> Cell {
        let own = self.sent_by(account).filter(|it| it.problem == column.id && chosen(it));
        Cell::of(self.scoring, column.max_score, own.filter_map(|it| self.as_try(it)).collect())
    }

    /// When the result became final: the contest is over, and nothing that counts is pending.
    pub fn finalized(&self) -> Option<Millis> {
        let end = self.closes().filter(|_| self.is_over())?;
        self.counted().try_fold(end + 1, |latest, it| {
            it.outcome().filter(|_| !it.is_pending()).map(|outcome| latest.max(outcome.finished))
        })
    }
}
