//! Rejudges. Each is judged aside, shown as a preview, and changes nothing until it is applied.

use std::collections::HashSet;

use anyhow::Result;

use crate::contest::{
    Attempt, AttemptResult, Audience, Change, Contest, Refusal, Rejudge, Round, State, Submitted, Topic, now,
};
use crate::problem::Verdict;

pub enum Selection {
    Submission(i64),
    Problem(String),
    JudgeErrors,
    Contest,
}

/// What applying a rejudge changes, as far as it has been judged.
pub struct Preview {
    pub rejudge: Rejudge,
    pub total: usize,
    pub judged: usize,
    pub changes: Vec<Revised>,
    pub moves: Vec<Moved>,
}

pub struct Revised {
    pub submitted: Submitted,
    pub before: Option<AttemptResult>,
    pub after: AttemptResult,
}

/// A team whose rank changes.
pub struct Moved {
    pub name: String,
    pub from: usize,
    pub to: usize,
}

impl Submitted {
    fn attempt_in(&self, rejudge: i64) -> Option<&Attempt> {
        self.attempts.iter().find(|attempt| attempt.rejudge == Some(rejudge))
    }

    /// Its outcome with the rejudge applied, or else without it.
    fn outcome_if(&self, rejudge: i64, applied: bool) -> Option<&AttemptResult> {
        let stands = |it: &&Attempt| if it.rejudge == Some(rejudge) { applied } else { it.applied };
        self.attempts.iter().rev().filter(stands).find_map(|attempt| attempt.outcome.as_ref())
    }
}

impl Selection {
    fn takes(&self, submitted: &Submitted) -> bool {
        match self {
            Self::Submission(id) => submitted.id == *id,
            Self::Problem(id) => submitted.problem == *id,
            Self::JudgeErrors => submitted.outcome().is_some_and(|outcome| outcome.verdict == Verdict::Je),
            Self::Contest => true,
        }
    }

    fn in_words(&self, round: &Round) -> String {
        match self {
            Self::Submission(id) => format!("submission {id}"),
            Self::Problem(id) => format!("problem {}", round.column(id).map_or(id, |column| &column.label)),
            Self::JudgeErrors => "judge errors".into(),
            Self::Contest => "the whole contest".into(),
        }
    }
}

impl State {
    /// Whether every result of a rejudge is from the snapshot that its problem has now.
    fn is_current(&self, rejudge: i64) -> bool {
        self.round.submissions.values().all(|submitted| {
            let outcome = submitted.attempt_in(rejudge).and_then(|attempt| attempt.outcome.as_ref());
            let both = outcome.zip(self.problem_with_id(&submitted.problem));
            both.is_none_or(|(outcome, problem)| problem.has_judged(outcome))
        })
    }

    pub fn preview(&self, id: i64) -> Result<Preview, Refusal> {
        let round = &self.round;
        let rejudge = round.rejudges.get(&id).cloned().ok_or(Refusal::Missing("rejudge"))?;
        let taken: Vec<_> =
            round.submissions.values().filter_map(|it| Some((it, it.attempt_in(id)?))).collect();
        let revised = |(submitted, attempt): &(&Submitted, &Attempt)| {
            let earlier = submitted.attempts.iter().rev().filter(|it| it.id < attempt.id && it.applied);
            let (before, after) =
                (earlier.filter_map(|it| it.outcome.clone()).next(), attempt.outcome.clone()?);
            let same = |it: &AttemptResult| (it.verdict, it.score) == (after.verdict, after.score);
            (!before.as_ref().is_some_and(same)).then(|| Revised {
                submitted: (*submitted).clone(),
                before,
                after,
            })
        };
        let [before, after] = [false, true]
            .map(|applied| round.standings_with(&self.accounts, true, |it| it.outcome_if(id, applied)));
        let moves = after.rows.into_iter().filter_map(|row| {
            let from = before.row(row.team)?.rank;
            (from != row.rank).then_some(Moved { name: row.name, from, to: row.rank })
        });
        Ok(Preview {
            rejudge,
            total: taken.len(),
            judged: taken.iter().filter(|(_, attempt)| attempt.outcome.is_some()).count(),
            changes: taken.iter().filter_map(revised).collect(),
            moves: moves.collect(),
        })
    }
}

impl Contest {
    /// Returns the id of the new rejudge.
    pub fn rejudge(&self, selection: &Selection) -> Result<i64> {
        let mut store = self.store();
        let state = self.state();
        let judgeable =
            state.round.submissions.values().filter(|it| state.round.position(&it.problem).is_some());
        let chosen: Vec<i64> = judgeable.filter(|it| selection.takes(it)).map(|it| it.id).collect();
        let mut rejudge =
            Rejudge { id: 0, time: now(), subject: selection.in_words(&state.round), applied: false };
        let round = state.round.id;
        drop(state);
        Refusal::unless(!chosen.is_empty(), "there is nothing to rejudge")?;
        let attempts = store.add_rejudge(round, &mut rejudge, &chosen)?;
        let id = rejudge.id;
        self.update(|state| {
            for (submission, attempt) in chosen.into_iter().zip(attempts) {
                state.round.submissions.entry(submission).and_modify(|it| it.attempts.push(attempt));
            }
            state.round.rejudges.insert(id, rejudge);
            state.tell(Topic::Submissions, Audience::Admins);
        });
        self.queue_unjudged();
        Ok(id)
    }

    pub fn apply_rejudge(&self, id: i64) -> Result<()> {
        let store = self.store();
        let preview = self.open_preview(id)?;
        Refusal::unless(preview.judged == preview.total, "this rejudge is still being judged; wait for it")?;
        let is_current = self.state().is_current(id);
        Refusal::unless(
            is_current,
            "a problem has been reloaded since this rejudge; discard it, and rejudge again",
        )?;
        store.apply_rejudge(id)?;
        self.update(|state| {
            state.round.rejudges.entry(id).and_modify(|rejudge| rejudge.applied = true);
            let (mut changes, mut senders) = (Vec::new(), HashSet::new());
            for submitted in state.round.submissions.values_mut().filter(|it| it.attempt_in(id).is_some()) {
                let before = submitted.current().map(|attempt| attempt.id);
                submitted.attempts.iter_mut().for_each(|it| it.applied |= it.rejudge == Some(id));
                let touched = before.into_iter().chain(submitted.current().map(|attempt| attempt.id));
                changes
                    .extend(touched.map(|attempt| Change::Judgement { submission: submitted.id, attempt }));
                senders.insert(submitted.account);
            }
            changes.into_iter().for_each(|change| state.record(change));
            senders.into_iter().for_each(|sender| state.tell(Topic::Submissions, Audience::Account(sender)));
        });
        Ok(())
    }

    pub fn discard_rejudge(&self, id: i64) -> Result<()> {
        let store = self.store();
        self.open_preview(id)?;
        store.discard_rejudge(id)?;
        self.update(|state| {
            state.round.rejudges.remove(&id);
            for submitted in state.round.submissions.values_mut() {
                submitted.attempts.retain(|attempt| attempt.rejudge != Some(id));
            }
            state.tell(Topic::Submissions, Audience::Admins);
        });
        Ok(())
    }

    fn open_preview(&self, id: i64) -> Result<Preview, Refusal> {
        let preview = self.state().preview(id)?;
        Refusal::unless(!preview.rejudge.applied, "this rejudge has been applied already")?;
        Ok(preview)
    }
}
