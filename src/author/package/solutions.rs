//! Which labelled solutions go along: those whose label will hold on another system.

use std::time::Duration;

use anyhow::Result;

use crate::judge::{Events, Extent, Judge, Judgement, Options, Snapshot, broken_rule, submission_of};
use crate::problem::write::{Export, Package, TIME_MARGIN, Version};
use crate::problem::{Solution, Verdict};

/// Systems differ in how they report too much memory or output, so those labels are not among these.
const REJECTED_LABELS: [&str; 3] = ["wrong_answer", "time_limit_exceeded", "run_time_error"];

/// Returns how many were added.
pub fn add(
    package: &mut Package,
    plan: &Export,
    judge: &Judge,
    snapshot: &Snapshot,
    events: Events,
) -> Result<usize> {
    let all = &plan.problem.solutions;
    let (mut portable, mut foreign): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.program.is_portable());
    let solver = plan.problem.solver.clone().map(|program| Solution {
        name: "the solver".into(),
        label: "accepted".into(),
        program,
        rules: Vec::new(),
        settled_by: None,
        timed_tests: Vec::new(),
    });
    if !portable.iter().any(|solution| solution.is_accepted()) {
        portable.extend(foreign.extract_if(.., |solution| solution.is_accepted()).chain(&solver));
    }
    let mut chosen = Vec::new();
    for solution in portable {
        match label(solution, plan, judge, snapshot, events) {
            Ok(label) => chosen.push((solution, label)),
            Err(why) => package.notes.push(format!("left out {}: {why}", solution.name)),
        }
    }
    if !foreign.is_empty() {
        let names: Vec<&str> = foreign.iter().map(|solution| solution.name.as_str()).collect();
        package.notes.push(format!("left out, as not in C, C++ or Python: {}", names.join(", ")));
    }
    if !chosen.iter().any(|(solution, _)| solution.is_accepted()) {
        package.notes.push("the format wants an accepted solution; add one to solutions/accepted".into());
    }
    package.add_solutions(plan.version, &chosen)?;
    Ok(chosen.len())
}

/// The solution's label in the package, or why it has none.
fn label<'a>(
    solution: &'a Solution,
    plan: &Export,
    judge: &Judge,
    snapshot: &Snapshot,
    events: Events,
) -> Result<&'a str, String> {
    if solution.is_accepted() {
        // Here its language may have more time than the package's one limit.
        let judgement = trial(solution, 1, plan, judge, snapshot, events);
        return match judgement.is_ok_and(|judgement| judgement.verdict == Verdict::Tle) {
            true => Err(format!("it needs more than the package's limit of {} s", plan.seconds)),
            false => Ok(&solution.label),
        };
    }
    if !REJECTED_LABELS.contains(&solution.label.as_str()) {
        return Err("the format has no such label".into());
    }
    let judgement =
        trial(solution, TIME_MARGIN, plan, judge, snapshot, events).map_err(|error| format!("{error:#}"))?;
    if let Some(breach) = broken_rule(plan.problem, solution, &judgement) {
        let seconds = plan.seconds * f64::from(TIME_MARGIN);
        return Err(format!("given {seconds} s as {}, it {breach}", judgement.language));
    }
    let is_partial = scores_decide_labels(plan) && judgement.score > 0.0;
    Ok(if is_partial { "partially_accepted" } else { &solution.label })
}

fn scores_decide_labels(plan: &Export) -> bool {
    plan.scoring && plan.version == Version::Legacy
}

/// Judges as the other system will when it checks the package: with a margin, and Python as PyPy.
fn trial(
    solution: &Solution,
    margin: u32,
    plan: &Export,
    judge: &Judge,
    snapshot: &Snapshot,
    events: Events,
) -> Result<Judgement> {
    let mut submission = submission_of(&solution.program)?;
    let mut language = judge.languages().examine(&submission)?.language;
    if language == "python" && judge.builder().toolchain("pypy").is_ok() {
        language = "pypy".into();
    }
    let multiplier = snapshot.time_limit_for(&language)?.div_duration_f64(snapshot.time_limit);
    let time_limit = (Duration::from_secs_f64(plan.seconds) * margin).div_f64(multiplier);
    submission.language = Some(language);
    let extent = if scores_decide_labels(plan) { Extent::Scoring } else { Extent::FirstFailure };
    judge.judge(
        &snapshot.with_time_limit(time_limit),
        &submission,
        &Options { extent, ..Options::default() },
        events,
    )
}
