//! `minos judge`

use anyhow::Result;

use super::flags::{Jobs, ProblemArg, Sandboxing, Seed, SourceArgs};
use super::progress::Progress;
use super::{Status, output, stress};
use crate::judge::{Access, Event, Extent, Judge, Judgement, Options, Programs, shrink};
use crate::language::Submission;
use crate::report::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArg,
    #[command(flatten)]
    source: SourceArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Run every test, also after a group has failed
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

pub fn run(args: Args) -> Result<Status> {
    let problem = args.seed.load(&args.problem.problem)?;
    let submission = args.source.read()?;
    let judge = args.sandboxing.judge()?;
    judge.hide(&args.source.source);
    let programs = judge.programs(problem);
    let mut judgement =
        judged(&args, &judge, &programs, &submission).map_err(|error| args.source.named_in(error))?;
    judgement.reveal();
    if args.json {
        output::json(&judgement)?;
    } else {
        let scene = judgement.first_failure().and_then(|test| programs.model().scene(test));
        output::print(&terminal::judgement(&judgement, scene.as_deref()))?;
        if shrink::can_explain(&programs, &judgement, true) {
            let command = stress::command(&args.problem, &args.source, &args.seed, &args.sandboxing)?;
            output::print(&terminal::stress_advice(&command))?;
        }
    }
    if let Some(error) = judgement.error {
        output::error(&anyhow::Error::msg(error));
    }
    Ok(judgement.verdict.into())
}

fn judged(args: &Args, judge: &Judge, programs: &Programs, submission: &Submission) -> Result<Judgement> {
    let progress = Progress::new();
    let events = |event: Event| progress.follow(event);
    let extent = if args.all { Extent::All } else { Extent::Scoring };
    match programs.snapshot(&events) {
        Ok(problem) => judge.judge(
            &problem,
            submission,
            &Options { jobs: args.jobs.count(), extent, only: None, reader: Some(Access::Jury) },
            &events,
        ),
        Err(error) => Ok(judge.judge_error(&programs.problem, &error)),
    }
}
