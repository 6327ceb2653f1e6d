//! The check `time`: the limit has a margin above the accepted solutions, and below those that are too slow.
//! Every time here is in seconds, and divided by the language's time multiplier.

use std::time::Duration;

use anyhow::{Result, bail};

use super::{CheckResult, Status, Subject};
use crate::judge::{Extent, Judgement, Options, Snapshot, submission_of};
use crate::problem::{Demand, Solution, Verdict};

/// The limit should be this many times the slowest accepted run.
const ROOM_ABOVE: f64 = 2.0;
/// A solution that is too slow should take this many times the limit.
const ROOM_BELOW: f64 = 1.5;
/// How many times the limit an accepted solution that ran out of time gets, to show what it needs.
const PATIENCE: f64 = 4.0;

type Timed<'a> = (&'a Solution, &'a Judgement);

pub(super) fn check(subject: &Subject) -> Result<CheckResult> {
    let limit = subject.snapshot.time_limit.as_secs_f64();
    let accepted = times(subject, &subject.judgements(Solution::is_accepted), limit * PATIENCE)?;
    let Some(slowest) = accepted.iter().map(|(_, time)| *time).reduce(f64::max) else {
        return Ok(CheckResult::skipped("no accepted solution runs here"));
    };
    let least = round_up(slowest * ROOM_ABOVE);
    let enough = limit.max(least) * ROOM_BELOW;
    let too_slow = times(subject, &subject.judgements(must_time_out), enough)?;
    let fastest = too_slow.iter().map(|(_, time)| *time).fold(f64::INFINITY, f64::min);

    let near = accepted.iter().filter(|(_, time)| time * ROOM_ABOVE > limit).map(|(name, time)| {
        format!("{name} takes {:.0}% of its time limit, which is more than half", time / limit * 100.0)
    });
    let barely = too_slow.iter().filter(|(_, time)| *time < limit * ROOM_BELOW).map(|(name, time)| {
        format!("{name} needs only {:.2} times its time limit, not {ROOM_BELOW}", time / limit)
    });
    let remedy = match least * ROOM_BELOW <= fastest {
        true => format!("set the time limit to {least}s"),
        false => format!(
            "the accepted solutions need a limit of {least}s, and then a slow one is too near it; add harder tests"
        ),
    };
    let summary = format!(
        "accepted solutions take up to {}% of the limit of {limit}s",
        (slowest / limit * 100.0).ceil()
    );
    Ok(CheckResult::examined(summary).with(Status::Warning, near.chain(barely), &remedy))
}

fn must_time_out(solution: &Solution) -> bool {
    let times_out = |demand: &Demand| matches!(demand, Demand::First(only) | Demand::Any(only) if only == &[Verdict::Tle]);
    solution.rules.iter().any(|rule| times_out(&rule.demand))
}

/// Each solution's slowest run. One that ran out of time runs again, for up to `most`.
fn times<'a>(subject: &Subject, solutions: &[Timed<'a>], most: f64) -> Result<Vec<(&'a str, f64)>> {
    let patient = subject.snapshot.with_time_limit(Duration::from_secs_f64(most));
    let times = subject.each("timing", solutions, |&(solution, judgement)| {
        Ok((solution.name.as_str(), time_of(subject, &patient, solution, judgement)?))
    });
    times.into_iter().collect()
}

fn time_of(subject: &Subject, patient: &Snapshot, solution: &Solution, judgement: &Judgement) -> Result<f64> {
    let tests = &subject.problem().tests;
    let result_of = |index: usize| judgement.tests.iter().find(|result| result.name == tests[index].name);
    let timed_out =
        (0..tests.len()).filter(|&index| result_of(index).is_some_and(|it| it.verdict == Verdict::Tle));
    let not_run = (0..tests.len()).filter(|&index| result_of(index).is_none());
    let mut slowest = slowest_run(&subject.snapshot, judgement);
    if judgement.tests.iter().all(|test| test.verdict != Verdict::Tle) {
        return Ok(slowest);
    }
    // The last tests are usually the largest, and one run that outlasts the patience settles it.
    for index in timed_out.rev().chain(not_run.rev()) {
        let options = Options { jobs: 1, extent: Extent::All, only: Some(vec![index]), ..Options::default() };
        let again = subject.judge.judge(patient, &submission_of(&solution.program)?, &options, &|_| ())?;
        if let Some(error) = again.error {
            bail!(error);
        } else if again.verdict == Verdict::Tle {
            return Ok(patient.time_limit.as_secs_f64());
        }
        slowest = slowest.max(slowest_run(patient, &again));
    }
    Ok(slowest)
}

fn slowest_run(problem: &Snapshot, judgement: &Judgement) -> f64 {
    let cpu_ms = judgement.tests.iter().map(|test| test.cpu_ms).fold(0.0, f64::max);
    cpu_ms / judgement.time_limit_ms as f64 * problem.time_limit.as_secs_f64()
}

/// Up to a tenth of a second, or above one second to a half.
fn round_up(seconds: f64) -> f64 {
    let steps = if seconds <= 1.0 { 10.0 } else { 2.0 };
    (seconds * steps).ceil().max(1.0) / steps
}
