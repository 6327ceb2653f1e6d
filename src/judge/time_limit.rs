//! A time limit that the package leaves to be derived from its jury's solutions.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Event, Events, Extent, Options, Snapshot, submission_of};
use crate::base::Blame;
use crate::base::parallel::cores;
use crate::files::cache::Key;
use crate::files::{atomic, text};
use crate::language::Submission;
use crate::problem::{TimeLimit, Verdict};

/// How long one run may take while it is being timed.
const PATIENCE: Duration = Duration::from_secs(30);
const FILE: &str = "milliseconds";

pub fn settle(problem: Snapshot, events: Events) -> Result<Snapshot> {
    let time_limit = match problem.problem().limits.time {
        TimeLimit::Given(limit) => limit,
        // Nothing runs.
        TimeLimit::Derived { step, .. } if !problem.problem().kind.takes_any_input() => step,
        TimeLimit::Derived { factor, step } => {
            let slowest = slowest_run(&problem.with_time_limit(PATIENCE), events)?;
            step.mul_f64((slowest.as_secs_f64() * factor / step.as_secs_f64()).ceil().max(1.0))
        }
    };
    Ok(problem.with_time_limit(time_limit))
}

/// Measured once for each set of tests, solutions and toolchains, so that every submission meets one limit.
fn slowest_run(problem: &Snapshot, events: Events) -> Result<Duration> {
    let judge = &problem.programs.judge;
    let mut key = Key::new().with(problem.name());
    let mut timed = Vec::new();
    for solution in problem.problem().solutions.iter().filter(|solution| !solution.timed_tests.is_empty()) {
        // One that cannot be judged on this machine says nothing about the limit.
        let Ok(submission) = submission_of(&solution.program) else { continue };
        let Ok(program) = judge.languages().examine(&submission) else { continue };
        let Ok(toolchain) = judge.builder().toolchain(&program.language) else { continue };
        let settings = format!("{:?}", (&toolchain.version, &submission.entry, &solution.timed_tests));
        key = key.with(settings).with_files(&submission.source.files);
        timed.push((submission, solution.timed_tests.clone()));
    }
    let entry = judge.cache().get_or_make("slowest", &key, |folder: &Path| {
        events(Event::Timing);
        atomic::write(&folder.join(FILE), measure(problem, timed)?.to_string())
    })?;
    let milliseconds: f64 = text::read(&entry.path().join(FILE), 100)?.parse()?;
    Ok(Duration::try_from_secs_f64(milliseconds / 1000.0)?)
}

fn measure(problem: &Snapshot, timed: Vec<(Submission, Vec<usize>)>) -> Result<f64> {
    let mut times = Vec::new();
    for (submission, tests) in timed {
        let options =
            Options { jobs: cores(), extent: Extent::Until(Verdict::Tle), only: Some(tests), reader: None };
        let judgement = match problem.programs.judge.judge(problem, &submission, &options, &|_| ()) {
            Err(error) if Blame::of(&error).has_no_verdict() => continue,
            judged => judged?,
        };
        if let Some(error) = judgement.error {
            anyhow::bail!(error);
        }
        times.extend(
            judgement.tests.iter().filter(|test| test.verdict != Verdict::Tle).map(|test| test.cpu_ms),
        );
    }
    times.into_iter().reduce(f64::max).with_context(|| {
        let name = &problem.problem().name;
        format!("{name}: gives no time limit, and no accepted submission runs here on a test that counts; write the seconds in {name}/.timelimit")
    })
}
