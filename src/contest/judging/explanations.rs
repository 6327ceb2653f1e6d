//! Small failing inputs, searched for when someone looks at a rejection and the judge is idle.

use std::time::Duration;

use anyhow::Result;

use super::queue::Ticket;
use crate::contest::{Audience, Contest, Notice, Submitted, Topic};
use crate::judge::shrink::{self, Counterexample};
use crate::problem::Verdict;
use crate::queue::Slot;

const BUDGET: Duration = Duration::from_secs(10);

pub enum Explanation {
    None,
    Searching,
    NothingFound,
    Found(Box<Counterexample>),
}

impl Contest {
    /// What has been found for a submission. The first call begins the search.
    pub fn explanation(&self, submitted: &Submitted) -> Result<Explanation> {
        let failed = submitted
            .outcome()
            .is_some_and(|it| !matches!(it.verdict, Verdict::Ac | Verdict::Ce | Verdict::Je));
        let problem = self.state().problem_with_id(&submitted.problem);
        let problem = problem.filter(|it| failed && shrink::has_fresh_inputs(&it.snapshot.programs, false));
        let (Some(problem), Some(attempt)) = (problem, submitted.current()) else {
            return Ok(Explanation::None);
        };
        let needs = problem.snapshot.needs_to_search(&submitted.language);
        let stored = self.store().counterexample(attempt.id)?;
        Ok(match stored {
            Some(found) => found.map_or(Explanation::NothingFound, |found| Explanation::Found(found.into())),
            None if !self.machines.can_run(&needs) => Explanation::None,
            None => {
                self.queue.push_explanation(Ticket { submission: submitted.id, attempt: attempt.id }, needs);
                Explanation::Searching
            }
        })
    }

    pub(super) fn explain(&self, ticket: Ticket, slot: &mut Slot) -> Result<()> {
        let Some((problem, submission)) = self.fetch(ticket.submission)? else { return Ok(()) };
        let program = problem.snapshot.examine(&submission);
        let found = program.and_then(|it| slot.shrink(&problem.snapshot, &it, BUDGET, false)).unwrap_or_else(
            |cause| {
                tracing::warn!("submission {} cannot be explained: {cause:#}", ticket.submission);
                None
            },
        );

        self.store().save_counterexample(ticket.attempt, found.as_ref())?;
        let sender = self.state().round.submissions[&ticket.submission].account;
        self.notify(Notice { topic: Topic::Submissions, audience: Audience::Account(sender) });
        Ok(())
    }
}
