//! Finds an input on which a program fails, and makes it small.

mod hunt;
mod inputs;
mod minimise;
mod trial;

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use self::hunt::Hunt;
use self::trial::{Failure, Trials};
use super::{Judgement, Prepared, TestResult, Tools};
use crate::language::{Build, Executable, Submission};
use crate::problem::Verdict;

pub const UNSTEADY_CAUSES: &str =
    "look for an uninitialised variable, an index out of bounds, or a reliance on chance or hash order";

/// Further failures are shrunk only within this share of the budget, so that a good result comes soon.
const SHARE_FOR_RIVALS: f64 = 0.3;

#[derive(Clone)]
pub struct Search<'a> {
    /// No run starts after this, except those that confirm the result.
    pub budget: Duration,
    pub jobs: usize,
    /// If not, the result is neither a hidden test nor made from one, and students may see it.
    pub hidden_tests: bool,
    /// Chooses the fresh inputs, together with the problem's own seed.
    pub seed: Option<u64>,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

impl Default for Search<'_> {
    fn default() -> Self {
        Self { budget: Duration::from_secs(20), jobs: 1, hidden_tests: false, seed: None, progress: &|_| () }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Progress {
    Searching { tried: usize },
    Shrinking { bytes: u64 },
    Confirming,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    pub input: String,
    /// Always with its evidence.
    pub result: TestResult,
}

/// What a search found, and how far it got.
#[derive(Default)]
pub struct Findings {
    pub counterexample: Option<Counterexample>,
    /// The test or the generator call that the counterexample began as.
    pub origin: String,
    /// Whether every step that the model offers from the counterexample was tried, and none fails.
    pub minimal: bool,
    /// How many different inputs the program was judged on.
    pub tried: usize,
    /// How many of the problem's tests were not reached.
    pub untried_tests: usize,
    /// How many inputs failed once, and not again.
    pub unrepeated: usize,
}

/// Whether the problem can make inputs beyond its tests, and judge them.
pub fn has_fresh_inputs(tools: &Tools) -> bool {
    let problem = &tools.problem;
    let can_judge = tools.can_solve() || problem.interactor.is_some();
    can_judge && (problem.model.is_some() || problem.generator.is_some())
}

/// Whether a search could tell more about a submission than its judgement does.
pub fn can_explain(tools: &Tools, judgement: &Judgement) -> bool {
    judgement.verdict != Verdict::Je && judgement.first_failure().is_some() && has_fresh_inputs(tools)
}

/// The least failing input that the budget reaches. An error is a JE.
pub fn find(problem: &Prepared, executable: &Executable, search: &Search) -> Result<Option<Counterexample>> {
    Ok(stress(problem, executable, search)?.counterexample)
}

/// Like [`find`], for a submission that is still to be built. One that does not compile fails on no input.
pub fn explain(
    problem: &Prepared,
    submission: &Submission,
    search: &Search,
) -> Result<Option<Counterexample>> {
    match problem.tools.judge.build(problem.problem(), submission)?.1 {
        Build::Ready(executable) => find(problem, &executable, search),
        Build::Failed { .. } => Ok(None),
    }
}

/// Like [`find`], with an account of the search.
pub fn stress(problem: &Prepared, executable: &Executable, search: &Search) -> Result<Findings> {
    let trials = Trials::new(problem, executable, search)?;
    let mut hunt = Hunt::new(&trials)?;
    let mut findings = Findings::default();
    loop {
        let failures = hunt.next_failures()?;
        if failures.is_empty() {
            break;
        }
        if let Some(least) = least_confirmed(&trials, failures)? {
            (findings.origin, findings.minimal) = (least.case.origin, least.minimal);
            findings.counterexample =
                Some(Counterexample { input: least.case.input.text()?, result: least.result });
            break;
        }
    }
    let (tried, unrepeated) = (trials.tried(), trials.unrepeated());
    Ok(Findings { tried, unrepeated, untried_tests: hunt.tests_left().len(), ..findings })
}

fn least_confirmed(trials: &Trials, mut failures: Vec<Failure>) -> Result<Option<Failure>> {
    failures.sort_by_key(Failure::rank);
    let mut candidates = Vec::new();
    for failure in &failures {
        let in_time = !failure.ran_away() && Instant::now() < trials.after(SHARE_FOR_RIVALS);
        if candidates.is_empty() || in_time {
            candidates.push(minimise::minimise(trials, failure.clone())?);
        }
    }
    // A time-out that was shrunk under the short limit may not hold under the real one.
    failures.retain(|failure| candidates.iter().all(|shrunk| shrunk.case.hash != failure.case.hash));
    candidates.append(&mut failures);
    candidates.sort_by_key(Failure::rank);
    (trials.search.progress)(Progress::Confirming);
    candidates.into_iter().find_map(|candidate| trials.confirm(candidate).transpose()).transpose()
}
