//! Shrinks one failure, a step at a time, until no step that the model or the description offers keeps it failing.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use minos_judge::model::Question;

use super::Progress;
use super::inputs::has_other_validators;
use super::trial::{Candidate, Failure, Trials, describe};
use crate::base::parallel::try_in_parallel;
use crate::files::MIB;
use crate::problem::Verdict;

/// A model offers no more steps than this, so a reply of such a size may have left some out.
const MOST_STEPS: usize = 2_000;
const MOST_STEP_BYTES: u64 = 6 * MIB;
/// An endless loop shrinks in a few steps. A program that is merely slow would take the whole budget.
const SHARE_FOR_RUNAWAY: f64 = 0.25;
/// A smaller input may take this many times as long as the failure that it comes from.
const SLOWDOWN: u32 = 3;

pub fn minimise(trials: &Trials, mut failure: Failure) -> Result<Failure> {
    if !super::can_shrink(&trials.problem.programs) {
        return Ok(failure);
    }
    let runaway_deadline = Instant::now() + trials.search.budget.mul_f64(SHARE_FOR_RUNAWAY);
    // A setter's model may offer steps that go round in a circle.
    let mut visited = HashSet::new();
    let mut position = 0;
    loop {
        (trials.search.progress)(Progress::Shrinking { bytes: failure.case.bytes });
        visited.insert(failure.case.hash.clone());
        let deadline = trials.after(1.0);
        let deadline = if failure.ran_away() { deadline.min(runaway_deadline) } else { deadline };
        let (steps, are_all) = steps_from(trials, &failure.case)?;
        let mut steps: Vec<_> = steps.into_iter().enumerate().collect();
        // Steps before the last success have just been refused, so they wait until the rest were tried.
        let refused = position.min(steps.len());
        steps.rotate_left(refused);
        steps.retain(|(_, step)| !visited.contains(&step.hash));
        match first_failing(trials, &failure, &steps, deadline)? {
            Some(smaller) => (position, failure) = smaller,
            None => return Ok(Failure { minimal: are_all && Instant::now() < deadline, ..failure }),
        }
    }
}

/// The smaller inputs, boldest step first, and whether that is all of them.
fn steps_from(trials: &Trials, case: &Candidate) -> Result<(Vec<Candidate>, bool)> {
    let problem = trials.problem.problem();
    if let Some(described) = problem.description.as_ref().filter(|_| problem.model.is_none()) {
        // A manual test may break the description, or have files that a step would lack.
        let is_plain = case.test.is_none_or(|index| problem.tests[index].is_only_input());
        let (steps, are_all) =
            described.smaller(&case.input.text()?).ok().filter(|_| is_plain).unwrap_or_default();
        let steps =
            steps.into_iter().map(|step| Candidate::new(step.into_bytes().into(), case.origin.clone()));
        return Ok((steps.collect::<Result<_>>()?, are_all));
    }
    let question = Question { verb: "shrink", input: &case.input.text()?, ..Question::default() };
    let reply = trials.problem.programs.model().ask(question).with_context(|| describe(case))?;
    let reply = reply.map_err(|why| anyhow!("{}: the model cannot shrink it: {why}", describe(case)))?;
    let steps = reply.split_terminator('\x0c').map(|step| Candidate::new(step.into(), case.origin.clone()));
    let steps = steps.collect::<Result<Vec<_>>>()?;
    let are_all = steps.len() < MOST_STEPS && reply.len() as u64 + case.bytes < MOST_STEP_BYTES;
    Ok((steps, are_all))
}

fn first_failing(
    trials: &Trials,
    failure: &Failure,
    steps: &[(usize, Candidate)],
    deadline: Instant,
) -> Result<Option<(usize, Failure)>> {
    let limit = limit_after(trials, failure)?;
    let counts = |smaller: &Failure| failure.ran_away() || smaller.result.verdict != Verdict::Tle;
    for batch in steps.chunks(trials.width()).take_while(|_| Instant::now() < deadline) {
        let legal = try_in_parallel(batch, trials.jobs(), |(_, step)| is_legal(trials, step))?;
        let (positions, cases): (Vec<usize>, Vec<Candidate>) =
            batch.iter().zip(legal).filter(|it| it.1).map(|it| it.0.clone()).unzip();
        if let Some((index, smaller)) =
            trials.first_failures(&cases, &|_| limit, &counts, deadline)?.into_iter().next()
        {
            return Ok(Some((positions[index], smaller)));
        }
    }
    Ok(None)
}

fn limit_after(trials: &Trials, failure: &Failure) -> Result<Duration> {
    let needed =
        if failure.ran_away() { Duration::ZERO } else { trials.time_of(&failure.result)? * SLOWDOWN };
    Ok(needed.clamp(trials.short_limit(), trials.problem.time_limit))
}

/// A step has been checked by what made it, but the problem's validators may be stricter.
fn is_legal(trials: &Trials, step: &Candidate) -> Result<bool> {
    let programs = &trials.problem.programs;
    let objection =
        || programs.maker().validate(&programs.fresh_test(), &step.input).with_context(|| describe(step));
    Ok(!has_other_validators(&programs.problem) || objection()?.is_none())
}
