//! Small failing inputs, searched for when someone looks at a rejection and the judge is idle.

use std::time::Duration;

use anyhow::Result;

use super::queue::Ticket;
use crate::contest::{Audience, Contest, ContestProblem, Site, Submitted, Topic};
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

/// What has been found for a submission. The first call begins the search.
pub fn find(
    site: &Site,
    contest: &Contest,
    problem: &ContestProblem,
    submitted: &Submitted,
) -> Result<Explanation> {
    let failed =
        submitted.outcome().is_some_and(|it| !matches!(it.verdict, Verdict::Ac | Verdict::Ce | Verdict::Je));
    let can_search = failed && shrink::has_fresh_inputs(&problem.snapshot.programs, false);
    let Some(attempt) = submitted.current().filter(|_| can_search) else { return Ok(Explanation::None) };
    let needs = problem.snapshot.needs_to_search(&submitted.language);
    let stored = site.store.read().counterexample(attempt.id)?;
    Ok(match stored {
        Some(found) => found.map_or(Explanation::NothingFound, |found| Explanation::Found(found.into())),
        None if !site.machines.can_run(&needs) => Explanation::None,
        None => {
            let ticket = Ticket { contest: contest.id, submission: submitted.id, attempt: attempt.id };
            site.queue.push_explanation(ticket, needs);
            Explanation::Searching
        }
    })
}

pub(super) fn explain(site: &Site, ticket: Ticket, slot: &mut Slot) -> Result<()> {
    let contest = site.contests.get(ticket.contest)?;
    let (config, submitted) =
        (contest.config(), contest.state().round.submissions[&ticket.submission].clone());
    let Some(column) = config.column_with_id(&submitted.problem) else { return Ok(()) };
    let submission = super::fetch(site, &submitted)?;
    let found = site.library.get(column).and_then(|problem| {
        slot.shrink(
            &problem.snapshot,
            &problem.snapshot.examine(&submission)?,
            crate::queue::Shrink { budget: BUDGET, ..Default::default() },
        )
    });
    let found = found.unwrap_or_else(|cause| {
        tracing::warn!("submission {} cannot be explained: {cause:#}", ticket.submission);
        None
    });
    site.store.write().save_counterexample(ticket.attempt, found.as_ref())?;
    site.notifier.tell(Topic::Submissions, Audience::Account(submitted.account));
    Ok(())
}
