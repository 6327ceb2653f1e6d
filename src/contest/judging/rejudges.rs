//! Rejudges. Each is judged aside, shown as a preview, and changes nothing until it is applied.

use anyhow::Result;

use crate::contest::scoreboard::Moved;
use crate::contest::{
    Attempt, AttemptResult, Audience, Contest, Refusal, Rejudge, Round, Site, Submitted, Topic, now,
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

/// Whether every result of a rejudge is from the snapshot that its problem has now.
fn is_current(round: &Round, rejudge: i64) -> bool {
    round.submissions.values().all(|submitted| {
        let outcome = submitted.attempt_in(rejudge).and_then(|attempt| attempt.outcome.as_ref());
        outcome
            .zip(round.column_with_id(&submitted.problem))
            .is_none_or(|(outcome, it)| it.has_judged(outcome))
    })
}

pub fn preview(round: &Round, id: i64) -> Result<Preview, Refusal> {
    let rejudge = round.rejudges.get(&id).cloned().ok_or(Refusal::Missing("rejudge"))?;
    let taken: Vec<_> = round.submissions.values().filter_map(|it| Some((it, it.attempt_in(id)?))).collect();
    let revised = |(submitted, attempt): &(&Submitted, &Attempt)| {
        let earlier = submitted.attempts.iter().rev().filter(|it| it.id < attempt.id && it.applied);
        let (before, after) = (earlier.filter_map(|it| it.outcome.clone()).next(), attempt.outcome.clone()?);
        let same = |it: &AttemptResult| (it.verdict, it.score) == (after.verdict, after.score);
        (!before.as_ref().is_some_and(same)).then(|| Revised {
            submitted: (*submitted).clone(),
            before,
            after,
        })
    };
    let [before, after] =
        [false, true].map(|applied| round.standings_with(true, |it| it.outcome_if(id, applied)));
    Ok(Preview {
        rejudge,
        total: taken.len(),
        judged: taken.iter().filter(|(_, attempt)| attempt.outcome.is_some()).count(),
        changes: taken.iter().filter_map(revised).collect(),
        moves: if round.is_homework() { Vec::new() } else { after.moves_from(&before) },
    })
}

/// Returns the id of the new rejudge.
pub fn begin(site: &Site, contest: &Contest, selection: &Selection) -> Result<i64> {
    let mut database = site.store.write();
    let state = contest.state();
    let has_data =
        |it: &&Submitted| state.round.column_with_id(&it.problem).is_some_and(|it| it.data.is_some());
    let judgeable = state.round.submissions.values().filter(has_data);
    let chosen: Vec<i64> = judgeable.filter(|it| selection.takes(it)).map(|it| it.id).collect();
    let mut rejudge =
        Rejudge { id: 0, time: now(), subject: selection.in_words(&state.round), applied: false };
    drop(state);
    Refusal::unless(!chosen.is_empty(), "there is nothing to rejudge")?;
    let attempts = database.add_rejudge(contest.id, &mut rejudge, &chosen)?;
    let id = rejudge.id;
    contest.update(|state| {
        for (submission, attempt) in chosen.into_iter().zip(attempts) {
            state.round.submissions.entry(submission).and_modify(|it| it.attempts.push(attempt));
        }
        state.round.rejudges.insert(id, rejudge);
        state.tell(Topic::Submissions, Audience::Admins);
    });
    drop(database);
    super::queue_unjudged(site, contest);
    Ok(id)
}

pub fn apply(site: &Site, contest: &Contest, id: i64) -> Result<()> {
    let mut database = site.store.write();
    let preview = open_preview(contest, id)?;
    Refusal::unless(preview.judged == preview.total, "this rejudge is still being judged; wait for it")?;
    let is_current = is_current(&contest.state().round, id);
    Refusal::unless(
        is_current,
        "a problem has been reloaded since this rejudge; discard it, and rejudge again",
    )?;
    database.apply_rejudge(id)?;
    contest.update(|state| {
        state.round.rejudges.entry(id).and_modify(|rejudge| rejudge.applied = true);
        let mut touched = Vec::new();
        for submitted in state.round.submissions.values_mut().filter(|it| it.attempt_in(id).is_some()) {
            let before = submitted.current().map(|attempt| attempt.id);
            submitted.attempts.iter_mut().for_each(|it| it.applied |= it.rejudge == Some(id));
            touched.push((submitted.id, before));
        }
        touched.into_iter().for_each(|(submission, before)| state.record_verdict(submission, before));
    });
    super::complete_scores(&mut database, contest, contest.config().scoring, |_| true)?;
    drop(database);
    super::queue_unjudged(site, contest);
    Ok(())
}

pub fn discard(site: &Site, contest: &Contest, id: i64) -> Result<()> {
    let database = site.store.write();
    open_preview(contest, id)?;
    database.discard_rejudge(id)?;
    contest.update(|state| {
        state.round.rejudges.remove(&id);
        for submitted in state.round.submissions.values_mut() {
            submitted.attempts.retain(|attempt| attempt.rejudge != Some(id));
        }
        state.tell(Topic::Submissions, Audience::Admins);
    });
    Ok(())
}

fn open_preview(contest: &Contest, id: i64) -> Result<Preview, Refusal> {
    let preview = preview(&contest.state().round, id)?;
    Refusal::unless(!preview.rejudge.applied, "this rejudge has been applied already")?;
    Ok(preview)
}
