//! One contest's records, and the rules for who may see which.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::scoreboard::{self, Column, Standings, Try};
use super::{Account, AccountId, Clarification, Millis, Role, Schedule, Scoring};
use crate::judge::Judgement;
use crate::problem::Verdict;

pub struct Round {
    pub id: i64,
    /// Its name in addresses and in the API.
    pub slug: String,
    pub name: String,
    pub scoring: Scoring,
    pub schedule: Schedule,
    pub columns: Vec<Column>,
    /// The teams that took part before the end.
    pub entrants: BTreeSet<AccountId>,
    pub submissions: BTreeMap<i64, Submitted>,
    /// The frozen cells that have been revealed, in that order: a team and a problem's id.
    pub revealed: Vec<(AccountId, String)>,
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
    pub fn of(judgement: &Judgement, started: Millis) -> Self {
        Self {
            verdict: judgement.verdict,
            solved: judgement.is_solved(),
            score: judgement.score,
            group_scores: judgement.groups.iter().map(|group| (group.name.clone(), group.score)).collect(),
            slowest_ms: judgement.tests.iter().map(|test| test.cpu_ms).fold(0.0, f64::max),
            started,
            finished: super::now(),
            snapshot: judgement.snapshot.clone(),
        }
    }
}

impl Submitted {
    /// The newest attempt that is judged and applied, so that a late result never replaces a rejudge.
    pub fn current(&self) -> Option<&Attempt> {
        self.attempts.iter().rev().find(|attempt| attempt.applied && attempt.outcome.is_some())
    }

    pub fn outcome(&self) -> Option<&AttemptResult> {
        self.current()?.outcome.as_ref()
    }

    /// Not judged yet, or a judge error.
    pub fn is_pending(&self) -> bool {
        self.outcome().is_none_or(|outcome| outcome.verdict == Verdict::Je)
    }
}

impl Round {
    /// Finds a problem by its id or its label.
    pub fn column(&self, name: &str) -> Option<&Column> {
        let by_label = || self.columns.iter().find(|column| column.label.eq_ignore_ascii_case(name));
        self.columns.iter().find(|column| column.id == name).or_else(by_label)
    }

    pub fn position(&self, problem: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.id == problem)
    }

    /// Whether a submission is part of the result: by a team, in time, for a problem of the contest.
    pub fn counts(&self, submission: &Submitted) -> bool {
        self.schedule.covers(submission.time)
            && self.entrants.contains(&submission.account)
            && self.position(&submission.problem).is_some()
    }

    /// Whether the freeze keeps a submission's verdict from the public.
    pub fn is_sealed(&self, submission: &Submitted) -> bool {
        let is_its_cell = |(team, problem): &(AccountId, String)| {
            *team == submission.account && *problem == submission.problem
        };
        self.schedule.is_frozen(submission.time) && !self.revealed.iter().any(is_its_cell)
    }

    /// Whether problems, and all that names them, may be shown.
    pub fn shows_problems(&self, viewer: Option<&Account>) -> bool {
        self.schedule.has_started() || viewer.is_some_and(Account::is_admin)
    }

    pub fn standings(&self, accounts: &BTreeMap<AccountId, Account>, for_admin: bool) -> Standings {
        self.standings_with(accounts, for_admin, Submitted::outcome)
    }

    /// The scoreboard, were each submission's outcome the one that `outcome_of` picks.
    pub(super) fn standings_with<'a>(
        &'a self,
        accounts: &BTreeMap<AccountId, Account>,
        for_admin: bool,
        outcome_of: impl Fn(&'a Submitted) -> Option<&'a AttemptResult>,
    ) -> Standings {
        let teams = self.entrants.iter().filter_map(|id| accounts.get(id));
        let teams = teams.filter(|team| team.role == Role::Team && !team.disabled);
        let teams = teams.map(|team| (team.id, team.name.clone()));
        if !for_admin && !self.schedule.has_started() {
            return scoreboard::compute(self.scoring, Vec::new(), teams, Vec::new());
        }
        let tries = self.submissions.values().filter(|it| self.schedule.covers(it.time)).filter_map(|it| {
            let sealed = !for_admin && self.is_sealed(it);
            Some(Try {
                order: it.id,
                team: it.account,
                column: self.position(&it.problem)?,
                elapsed: it.time - self.schedule.start,
                sealed,
                outcome: outcome_of(it).filter(|_| !sealed),
            })
        });
        scoreboard::compute(self.scoring, self.columns.clone(), teams, tries.collect())
    }

    /// When the result became final: the contest has ended, and nothing that counts is pending.
    pub fn finalized(&self) -> Option<Millis> {
        let end = self.schedule.end.filter(|_| self.schedule.has_ended())?;
        self.submissions.values().filter(|it| self.counts(it)).try_fold(end + 1, |latest, it| {
            it.outcome().filter(|_| !it.is_pending()).map(|outcome| latest.max(outcome.finished))
        })
    }
}
