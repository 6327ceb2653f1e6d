//! Finds an input on which a program fails, and makes it small.

pub mod audit;
mod inputs;
mod minimise;
mod search;
mod trial;

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use self::search::Searcher;
use self::trial::{Failure, Trials};
use super::{Case, Extent, Judgement, Options, Programs, Snapshot, TestResult};
use crate::language::{Build, Executable, Program};
use crate::problem::{Test, Verdict};

pub const UNSTEADY_CAUSES: &str =
    "look for an uninitialised variable, an index out of bounds, or a reliance on chance or hash order";

/// Further failures are shrunk only within this share of the budget, so that a good result comes soon.
const SHARE_FOR_RIVALS: f64 = 0.3;

#[derive(Clone)]
pub struct Search<'a> {
    /// No run starts after this, except those that confirm the result.
    pub budget: Duration,
    pub jobs: usize,
    /// If not, the search does not depend on the hidden tests in any way, and students may see its result.
    pub hidden_tests: bool,
    /// Chooses the fresh inputs, together with the problem's own seed.
    pub seed: Option<u64>,
    /// Inputs to try before any others, such as those on which classmates fail.
    pub first: &'a [String],
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

impl Default for Search<'_> {
    fn default() -> Self {
        Self {
            budget: Duration::from_secs(20),
            jobs: 1,
            hidden_tests: false,
            seed: None,
            first: &[],
            progress: &|_| (),
        }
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
    /// Whether there were inputs to try beyond the tests.
    pub had_fresh_inputs: bool,
}

/// Whether the problem can make inputs beyond its tests, and judge them.
pub fn has_fresh_inputs(programs: &Programs, hidden_tests: bool) -> bool {
    let problem = &programs.problem;
    // A fresh input has no arguments, files or status, so it would be unfair where tests have them.
    let is_plain = problem.kind.takes_any_input() && problem.tests.iter().all(Test::is_only_input);
    let can_judge = is_plain && (programs.can_solve() || problem.interactor.is_some());
    let has_public_call =
        problem.tests.iter().any(|test| test.public && test.recipe.is_some() && !test.is_chosen());
    let may_generate = hidden_tests || has_public_call || !problem.stress_calls.is_empty();
    let is_described = problem.description.as_ref().is_some_and(|it| it.ensure_can_generate().is_ok());
    can_judge && (problem.model.is_some() || is_described || problem.generator.is_some() && may_generate)
}

/// Whether a failing input can be made smaller, step by step.
pub fn can_shrink(programs: &Programs) -> bool {
    let problem = &programs.problem;
    problem.model.is_some()
        || problem.description.is_some() && (programs.can_solve() || problem.interactor.is_some())
}

/// Whether a search could tell more about a submission than its judgement does.
pub fn can_explain(programs: &Programs, judgement: &Judgement, hidden_tests: bool) -> bool {
    let failed = judgement.verdict != Verdict::Je && judgement.first_failure().is_some();
    failed && has_fresh_inputs(programs, hidden_tests)
}

/// Builds a program and searches, so that what is found is the program's own failure and has its hints.
/// The inner error is the log of a failed build.
pub fn explain(problem: &Snapshot, program: &Program, search: &Search) -> Result<Result<Findings, String>> {
    if !problem.problem().kind.takes_any_input() {
        return first_failing_test(problem, program, search);
    }
    let mut program = program.with_ordinary_link();
    let run = |program: &Program| {
        problem.with_build(program, |build| match build {
            Build::Ready(executable) => stress(problem, executable, search).map(Ok),
            Build::Failed { log, .. } => Ok(Err(log.clone())),
        })
    };
    let mut findings = run(&program)?;
    if let Ok(Findings { counterexample: Some(found), .. }) = &findings
        && program.has_sent_data()
    {
        let bare = program.without_data();
        let passes = problem.with_build(&bare, |build| match build {
            Build::Ready(built) => {
                Ok(problem.try_input(built, found.input.as_bytes())?.verdict == Verdict::Ac)
            }
            Build::Failed { .. } => Ok(false),
        });
        if passes.unwrap_or(false) {
            program = bare;
            findings = run(&program)?;
        }
    }
    if let Ok(Findings { counterexample: Some(found), .. }) = &mut findings {
        let answer = found.result.evidence.as_ref().map_or("", |seen| &seen.expected.text).into();
        let case = Case { input: found.input.as_str().into(), answer };
        let own = problem.problem().tests.iter().find(|test| test.name == found.result.name);
        let test = own.cloned().unwrap_or_else(|| problem.programs.fresh_test());
        problem.add_sanitizer_hint(&program, &test, &case, &mut found.result);
    }
    Ok(findings)
}

/// A suite or an output-only task has nothing to try but its tests.
fn first_failing_test(
    problem: &Snapshot,
    program: &Program,
    search: &Search,
) -> Result<Result<Findings, String>> {
    let tests = problem.problem().tests.iter().enumerate();
    let only = tests.filter(|(_, test)| search.hidden_tests || test.public).map(|(index, _)| index).collect();
    let options = Options { jobs: search.jobs, extent: Extent::FirstFailure, only: Some(only), reader: None };
    let judgement = problem.programs.judge.judge_examined(problem, program, &options, &|_| ())?;
    if let Some(error) = judgement.error {
        anyhow::bail!(error);
    } else if judgement.verdict == Verdict::Ce {
        return Ok(Err(judgement.compile_log));
    }
    let failed = judgement.first_failure().map(|test| {
        let evidence = test.evidence.clone().unwrap_or_default();
        Counterexample {
            input: evidence.input.text.clone(),
            result: TestResult { evidence: Some(evidence), ..test.clone() },
        }
    });
    let origin = failed.iter().map(|found| format!("test {}", found.result.name)).collect();
    Ok(Ok(Findings { counterexample: failed, origin, tried: judgement.tests.len(), ..Findings::default() }))
}

/// The least failing input that the budget reaches, with an account of the search. An error is a JE.
pub fn stress(problem: &Snapshot, executable: &Executable, search: &Search) -> Result<Findings> {
    let trials = Trials::new(problem, executable, search);
    let mut searcher = Searcher::new(&trials)?;
    let had_fresh_inputs = has_fresh_inputs(&problem.programs, search.hidden_tests);
    let mut findings = Findings { had_fresh_inputs, ..Findings::default() };
    loop {
        let failures = searcher.next_failures()?;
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
    Ok(Findings { tried, unrepeated, untried_tests: searcher.tests_left().len(), ..findings })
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
    let originals = failures.clone();
    // A time-out that was shrunk under the short limit may not hold under the real one.
    failures.retain(|failure| candidates.iter().all(|shrunk| shrunk.case.hash != failure.case.hash));
    // A description's steps make an input simpler even where they do not make it shorter.
    let sorted = candidates.len() + if trials.problem.problem().model.is_some() { failures.len() } else { 0 };
    candidates.append(&mut failures);
    let sorted = if can_shrink(&trials.problem.programs) { sorted } else { candidates.len() };
    candidates[..sorted].sort_by_key(Failure::rank);
    (trials.search.progress)(Progress::Confirming);
    for candidate in candidates {
        let ran_away = candidate.ran_away();
        match trials.confirm(candidate)? {
            None if !ran_away && trials.cool_down() => return least_confirmed(trials, originals),
            None => {}
            confirmed => return Ok(confirmed),
        }
    }
    Ok(None)
}
