//! The workers, which turn stored submissions into stored judgements.

pub mod explanations;
mod queue;
pub mod rejudges;
pub mod trials;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::Result;

pub use queue::{Load, Queue};

use super::store::Database;
use super::{
    Attempt, AttemptResult, Audience, Change, Config, Contest, ContestProblem, Scoring, Site, Submitted,
    Topic, is_storage_fault, now,
};
use crate::base::Blame;
use crate::judge::{Access, Extent, Judgement, Options};
use crate::language::Submission;
use crate::problem::{Problem, Verdict};
use crate::queue::{Change as MachinesChange, Needs, Slot};
use queue::{Ticket, Work};

/// How long a worker waits before it tries again to use a database that failed it.
const RETRY_PAUSE: Duration = Duration::from_secs(2);

/// Starts the threads that judge. They end with the process, which is safe at any moment.
pub fn start(shared: &Arc<Site>) -> Result<()> {
    let unjudged = shared.store.read().contests_with_unjudged()?;
    for id in unjudged {
        queue_unjudged(shared, &*shared.contests.get(id)?);
    }
    let site = Arc::clone(shared);
    thread::spawn(move || {
        site.languages.examine(&in_use(&site));
        // So that the first visitor waits for no checker to be built.
        for column in
            site.current().iter().flat_map(|it| it.config().columns.clone()).filter(|it| it.data.is_some())
        {
            if let Err(cause) = site.library.get(&column) {
                tracing::warn!("problem {} cannot be opened: {cause:#}", column.id);
            }
        }
    });
    let site = Arc::clone(shared);
    shared.machines.listen(move |change| {
        site.queue.wake();
        if change == MachinesChange::Machines {
            site.notifier.tell(Topic::Submissions, Audience::Admins);
        }
    });
    let site = Arc::clone(shared);
    thread::spawn(move || {
        loop {
            let (job, slot) = site.queue.take(|needs, urgency| site.machines.free_slot(needs, urgency));
            let site = Arc::clone(&site);
            thread::spawn(move || work(&site, &job, slot));
        }
    });
    Ok(())
}

/// The current contest, and those that are not over.
fn in_use(site: &Site) -> Vec<Arc<Config>> {
    let current = site.current_id();
    site.contests.all().into_iter().filter(|it| it.id == current || !it.is_over()).collect()
}

/// What no machine has, of all that the contests in use need.
pub fn unmet_needs(site: &Site) -> BTreeSet<Needs> {
    let mut unmet = BTreeSet::new();
    for config in in_use(site) {
        for problem in config.columns.iter().filter_map(|column| site.library.get(column).ok()) {
            unmet.extend(site.languages.unmet_needs(&config, &problem));
        }
    }
    unmet
}

/// The queue is not stored: it is every attempt that has no result, for a problem that has data.
pub(super) fn queue_unjudged(site: &Site, contest: &Contest) {
    let is_open = |it: &&Submitted| it.attempts.iter().any(|it| it.outcome.is_none());
    let open = Vec::from_iter(contest.state().round.submissions.values().filter(is_open).cloned());
    let (config, mut problems) = (contest.config(), HashMap::new());
    for submitted in open {
        if let Some(column) = config.column_with_id(&submitted.problem).filter(|it| it.data.is_some()) {
            // One that cannot be opened needs nothing, and gets its judge error at once.
            let problem = problems.entry(&column.id).or_insert_with(|| site.library.get(column).ok());
            let needs = problem.as_ref().map(|it| it.snapshot.needs(&submitted.language)).unwrap_or_default();
            site.queue.push_unjudged(contest.id, &submitted, &needs);
        }
    }
}

/// Where points count, orders the chosen submissions to be judged again if their judging was cut short.
/// They are pending meanwhile. Returns whether there are any, which the caller then queues.
pub(super) fn complete_scores(
    database: &mut Database,
    contest: &Contest,
    scoring: Scoring,
    chosen: impl Fn(&Submitted) -> bool,
) -> Result<bool> {
    if scoring != Scoring::Ioi {
        return Ok(false);
    }
    let is_short = |it: &&Submitted| chosen(it) && it.outcome().is_some_and(|outcome| outcome.stopped_early);
    let short = Vec::from_iter(contest.state().round.submissions.values().filter(is_short).map(|it| it.id));
    if short.is_empty() {
        return Ok(false);
    }
    let attempts = database.add_attempts(&short)?;
    contest.update(|state| {
        for (id, attempt) in short.into_iter().zip(attempts) {
            state.round.submissions.entry(id).and_modify(|it| it.attempts.push(attempt));
            state.record(Change::Submission(id));
        }
    });
    Ok(true)
}

fn work(site: &Site, job: &Work, mut slot: Slot) {
    let done = match job {
        Work::Judge(ticket) => carry_out(site, *ticket, &mut slot),
        Work::Explain(ticket) => explanations::explain(site, *ticket, &mut slot),
        Work::Trial(order) => {
            trials::run(site, order, &mut slot);
            Ok(())
        }
    };
    site.queue.finish(job);
    if let (Err(cause), Work::Judge(ticket) | Work::Explain(ticket)) = (done, job) {
        tracing::error!("a result cannot be stored, and will be tried again: {cause:#}");
        let contest = loop {
            thread::sleep(RETRY_PAUSE);
            if let Ok(contest) = site.contests.get(ticket.contest) {
                break contest;
            }
        };
        queue_unjudged(site, &contest);
    }
}

fn carry_out(site: &Site, ticket: Ticket, slot: &mut Slot) -> Result<()> {
    let contest = site.contests.get(ticket.contest)?;
    let (config, submitted) =
        (contest.config(), contest.state().round.submissions[&ticket.submission].clone());
    let is_wanted = submitted.attempts.iter().any(|it| it.id == ticket.attempt && it.outcome.is_none());
    let column = config.column_with_id(&submitted.problem).filter(|_| is_wanted);
    let Some((column, data)) = column.and_then(|it| Some((it, it.data.as_ref()?))) else { return Ok(()) };
    let (submission, started) = (fetch(site, &submitted)?, now());
    let extent = if config.scoring == Scoring::Icpc { Extent::FirstFailure } else { Extent::Scoring };
    let options = Options { extent, reader: Some(Access::PublicTests), ..Options::default() };
    let mut judge = || {
        let problem = site.library.get(column)?;
        let judgement = judgement_of(site, slot, &problem, &submission, &options);
        anyhow::Ok((judgement.verdict == Verdict::Je && !problem.is_intact(), judgement))
    };
    // The cache may have lost the problem's folder during the job.
    let judgement = match judge().and_then(|(again, first)| if again { judge() } else { Ok((again, first)) })
    {
        Ok((_, judgement)) => judgement,
        Err(cause) if is_storage_fault(&cause) => return Err(cause),
        Err(cause) => site.judge.judge_error(&Problem::default(), &cause),
    };
    let judgement = Judgement { snapshot: data.snapshot.clone(), ..judgement };
    record(site, &contest, ticket, AttemptResult::of(&judgement, started, config.scoring), &judgement)
}

fn fetch(site: &Site, stored: &Submitted) -> Result<Submission> {
    let (language, entry) = (Some(stored.language.clone()), stored.entry.clone());
    Ok(Submission { source: site.store.read().source(stored.id)?, language, entry, encoding: None })
}

/// The one place where the server judges. It blocks, and every failure becomes a verdict.
fn judgement_of(
    site: &Site,
    slot: &mut Slot,
    problem: &ContestProblem,
    submission: &Submission,
    options: &Options,
) -> Judgement {
    let snapshot = &problem.snapshot;
    snapshot.examine(submission).and_then(|it| slot.judge(snapshot, &it, options)).unwrap_or_else(|cause| {
        let fault = site.judge.judge_error(problem.problem(), &cause);
        if Blame::of(&cause) != Blame::Files {
            return fault;
        }
        // Some faults of a source, such as two main classes, show only once it is built.
        Judgement { verdict: Verdict::Ce, compile_log: cause.to_string(), error: None, ..fault }
    })
}

/// Stores an attempt's result. A second result, or one for a discarded attempt, changes nothing.
fn record(
    site: &Site,
    contest: &Contest,
    ticket: Ticket,
    outcome: AttemptResult,
    judgement: &Judgement,
) -> Result<()> {
    let mut database = site.store.write();
    if !database.finish_attempt(ticket.attempt, &outcome, judgement)? {
        return Ok(());
    }
    if let Some(cause) = &judgement.error {
        tracing::error!("submission {} got a judge error: {cause}", ticket.submission);
    }
    let stopped_early = outcome.stopped_early;
    contest.update(|state| {
        let Some(submitted) = state.round.submissions.get_mut(&ticket.submission) else { return };
        if let Some(attempt) = submitted.attempts.iter_mut().find(|it| it.id == ticket.attempt) {
            attempt.outcome = Some(outcome);
        }
        if submitted.current().is_some_and(|current| current.id == ticket.attempt) {
            let is_earlier = |it: &&Attempt| it.id < ticket.attempt && it.applied && it.outcome.is_some();
            let replaced = submitted.attempts.iter().rfind(is_earlier).map(|it| it.id);
            state.record_verdict(ticket.submission, replaced);
        } else {
            state.tell(Topic::Submissions, Audience::Admins);
        }
    });
    // The scoring may have changed while this was judged.
    if stopped_early
        && complete_scores(&mut database, contest, contest.config().scoring, |it| it.id == ticket.submission)?
    {
        drop(database);
        queue_unjudged(site, contest);
    }
    Ok(())
}
