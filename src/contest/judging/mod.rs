//! The workers, which turn stored submissions into stored judgements.

mod explanations;
mod queue;
mod rejudges;
mod trials;

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::Result;

pub use explanations::Explanation;
pub use queue::{Load, Queue};
pub use rejudges::{Preview, Selection};
pub use trials::Trial;

use super::{AttemptResult, Audience, Change, Contest, ContestProblem, Notice, Scoring, Topic, now};
use crate::base::Blame;
use crate::judge::{Access, Extent, Judgement, Options};
use crate::language::Submission;
use crate::problem::Verdict;
use crate::queue::{Change as MachinesChange, Slot};
use queue::{Ticket, Work};

/// How long a worker waits before it tries again to use a database that failed it.
const RETRY_PAUSE: Duration = Duration::from_secs(2);

impl Contest {
    /// Starts the threads that judge. They end with the process, which is safe at any moment.
    pub fn start_judging(self: &Arc<Self>) {
        let contest = Arc::clone(self);
        thread::spawn(move || contest.examine_languages());
        let contest = Arc::clone(self);
        self.machines.listen(move |change| {
            contest.queue.wake();
            if change == MachinesChange::Machines {
                contest.notify(Notice { topic: Topic::Submissions, audience: Audience::Admins });
            }
        });
        let contest = Arc::clone(self);
        thread::spawn(move || {
            loop {
                let (job, slot) =
                    contest.queue.take(|needs, urgency| contest.machines.free_slot(needs, urgency));
                let contest = Arc::clone(&contest);
                thread::spawn(move || contest.work(&job, slot));
            }
        });
    }

    pub fn load(&self) -> Load {
        self.queue.load()
    }

    /// The queue is not stored: it is every attempt that has no result.
    pub(super) fn queue_unjudged(&self) {
        let state = self.state();
        for submitted in
            state.round.submissions.values().filter(|it| it.attempts.iter().any(|it| it.outcome.is_none()))
        {
            if let Some(problem) = state.problem_with_id(&submitted.problem) {
                self.queue.push_unjudged(submitted, &problem.snapshot.needs(&submitted.language));
            }
        }
    }

    fn work(&self, job: &Work, mut slot: Slot) {
        let done = match job {
            Work::Judge(ticket) => self.carry_out(*ticket, &mut slot),
            Work::Explain(ticket) => self.explain(*ticket, &mut slot),
            Work::Trial(order) => {
                self.run_trial(order, &mut slot);
                Ok(())
            }
        };
        self.queue.finish(job);
        if let Err(cause) = done {
            tracing::error!("a result cannot be stored, and will be tried again: {cause:#}");
            thread::sleep(RETRY_PAUSE);
            self.queue_unjudged();
        }
    }

    fn carry_out(&self, ticket: Ticket, slot: &mut Slot) -> Result<()> {
        let is_open = |it: &super::Attempt| it.id == ticket.attempt && it.outcome.is_none();
        let wanted = self.state().round.submissions[&ticket.submission].attempts.iter().any(is_open);
        let Some((problem, submission)) = self.fetch(ticket.submission)?.filter(|_| wanted) else {
            return Ok(());
        };
        let started = now();
        let extent = if self.plan.scoring == Scoring::Icpc { Extent::FirstFailure } else { Extent::Scoring };
        let judgement = self.judgement_of(
            slot,
            &problem,
            &submission,
            &Options { extent, reader: Some(Access::PublicTests), ..Options::default() },
        );
        self.record(ticket, AttemptResult::of(&judgement, started), &judgement)
    }

    /// A stored submission with its problem, unless that has left the contest.
    fn fetch(&self, id: i64) -> Result<Option<(Arc<ContestProblem>, Submission)>> {
        let source = self.store().source(id)?;
        let state = self.state();
        let stored = &state.round.submissions[&id];
        let (language, entry) = (Some(stored.language.clone()), stored.entry.clone());
        let submission = Submission { source, language, entry, encoding: None };
        Ok(state.problem_with_id(&stored.problem).map(|problem| (problem, submission)))
    }

    /// The one place where a contest judges. It blocks, and every failure becomes a verdict.
    fn judgement_of(
        &self,
        slot: &mut Slot,
        problem: &ContestProblem,
        submission: &Submission,
        options: &Options,
    ) -> Judgement {
        let snapshot = &problem.snapshot;
        snapshot.examine(submission).and_then(|it| slot.judge(snapshot, &it, options)).unwrap_or_else(
            |cause| {
                let fault = Judgement {
                    snapshot: snapshot.name(),
                    ..self.judge.judge_error(problem.problem(), &cause)
                };
                if Blame::of(&cause) != Blame::Files {
                    return fault;
                }
                // Some faults of a source, such as two main classes, show only once it is built.
                Judgement { verdict: Verdict::Ce, compile_log: cause.to_string(), error: None, ..fault }
            },
        )
    }

    /// Stores an attempt's result. A second result, or one for a discarded attempt, changes nothing.
    fn record(&self, ticket: Ticket, outcome: AttemptResult, judgement: &Judgement) -> Result<()> {
        let store = self.store();
        if !store.finish_attempt(ticket.attempt, &outcome, judgement)? {
            return Ok(());
        }
        if let Some(cause) = &judgement.error {
            tracing::error!("submission {} got a judge error: {cause}", ticket.submission);
        }
        self.update(|state| {
            let Some(submitted) = state.round.submissions.get_mut(&ticket.submission) else { return };
            if let Some(attempt) = submitted.attempts.iter_mut().find(|it| it.id == ticket.attempt) {
                attempt.outcome = Some(outcome);
            }
            if submitted.current().is_some_and(|current| current.id == ticket.attempt) {
                let sender = Audience::Account(submitted.account);
                state.record(Change::Judgement { submission: ticket.submission, attempt: ticket.attempt });
                state.tell(Topic::Submissions, sender);
            } else {
                state.tell(Topic::Submissions, Audience::Admins);
            }
        });
        Ok(())
    }
}
