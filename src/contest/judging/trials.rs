//! Trial runs, on the samples or on a contestant's own input. They count for nothing and are not stored.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use bytesize::ByteSize;
use parking_lot::Mutex;

use crate::base::Blame;
use crate::contest::{
    Account, AccountId, Audience, Contest, ContestId, ContestProblem, Refusal, Site, Topic, limits,
    submissions,
};
use crate::files::text;
use crate::judge::{Access, Exhibit, Extent, Options, StudentView};
use crate::language::Submission;
use crate::problem::Verdict;
use crate::queue::Slot;

pub struct TrialOrder {
    pub account: AccountId,
    problem: Arc<ContestProblem>,
    submission: Submission,
    input: Option<String>,
}

#[derive(Clone)]
pub struct Trial {
    contest: ContestId,
    problem: String,
    /// If so, nothing checked the output.
    pub own_input: bool,
    /// `None` while it waits or runs; then the runs, or why there were none.
    pub result: Option<Result<Arc<[Exhibit]>, String>>,
}

/// Each account's latest trial run.
#[derive(Default)]
pub struct Trials(Mutex<HashMap<AccountId, Trial>>);

impl Trials {
    pub fn latest(&self, account: AccountId, contest: ContestId, problem: &str) -> Option<Trial> {
        self.0.lock().get(&account).filter(|it| it.contest == contest && it.problem == problem).cloned()
    }

    pub(in crate::contest) fn forget(&self, account: AccountId) {
        self.0.lock().remove(&account);
    }
}

pub fn begin(
    site: &Site,
    contest: &Contest,
    sender: &Account,
    problem: &str,
    sent: Submission,
    input: Option<&str>,
) -> Result<()> {
    let config = contest.config();
    let problem = site.library.get(config.visible_column(problem, Some(sender))?)?;
    match input {
        Some(input) if input.len() > limits::INPUT_BYTES => {
            let limit = ByteSize(limits::INPUT_BYTES as u64);
            return Err(Refusal::TooLarge(format!("the input is over {limit}; try a smaller one")).into());
        }
        Some(_) => Refusal::unless(
            problem.takes_own_input(),
            "this problem takes no input of yours; try the samples",
        )?,
        None => {
            Refusal::unless(!problem.trial_tests().is_empty(), "this problem has no samples; give an input")?
        }
    }
    let submission = submissions::vet(site, &config, &problem, sent)?;
    let needs = problem.snapshot.needs(submission.language.as_deref().unwrap_or_default());
    Refusal::unless(
        site.machines.can_run(&needs),
        "this server makes no trial runs in this language just now; run the program on your own machine",
    )?;
    site.throttles.trials.take(sender.id)?;
    let mut trials = site.trials.0.lock();
    let idle = trials.get(&sender.id).is_none_or(|last| last.result.is_some());
    Refusal::unless(idle, "your last trial run has not ended; wait for it")?;
    let trial =
        Trial { contest: contest.id, problem: problem.id.clone(), own_input: input.is_some(), result: None };
    trials.insert(sender.id, trial);
    // A browser sends CRLF, and no last newline.
    let input = input.map(|input| text::unix_lines(input.trim_end()) + "\n");
    site.queue.push_trial(TrialOrder { account: sender.id, problem, submission, input }, needs);
    Ok(())
}

pub(super) fn run(site: &Site, order: &TrialOrder, slot: &mut Slot) {
    let ran = match &order.input {
        Some(input) => (order.problem.snapshot.examine(&order.submission))
            .and_then(|program| slot.try_input(&order.problem.snapshot, &program, input))
            .map(|run| run.map(|run| [Exhibit::bare(run)].into())),
        None => run_on_samples(site, order, slot),
    };
    let result = ran.unwrap_or_else(|cause| {
        if Blame::of(&cause) == Blame::Files {
            return Err(cause.to_string());
        }
        tracing::error!("a trial run failed: {cause:#}");
        Err("The judge could not make this run. Tell an admin.".into())
    });
    site.trials.0.lock().entry(order.account).and_modify(|trial| trial.result = Some(result));
    site.notifier.tell(Topic::Trial, Audience::Account(order.account));
}

fn run_on_samples(
    site: &Site,
    order: &TrialOrder,
    slot: &mut Slot,
) -> Result<Result<Arc<[Exhibit]>, String>> {
    let options = Options {
        extent: Extent::All,
        only: Some(order.problem.trial_tests()),
        jobs: 1,
        reader: Some(Access::PublicTests),
    };
    let judgement = super::judgement_of(site, slot, &order.problem, &order.submission, &options);
    if let Some(cause) = judgement.error {
        anyhow::bail!(cause);
    }
    let view = StudentView::new(judgement, Access::PublicTests);
    Ok(match view.verdict {
        Verdict::Ce => Err(view.compile_log.clone()),
        _ => Ok(view.runs().map(|run| order.problem.snapshot.exhibit(run)).collect()),
    })
}
