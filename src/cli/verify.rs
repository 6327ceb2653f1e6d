//! `minos verify`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde::Serialize;

use super::flags::{self, Jobs, Sandboxing, Seed};
use super::progress::Progress;
use super::{Status, output};
use crate::author::verify::{self, CheckName, Checklist, Report, terminal};
use crate::author::{Step, save};
use crate::judge::Judge;
use crate::problem::Problem;

#[derive(clap::Args)]
pub struct Args {
    /// Problems' folders or zips, or the names of bundled problems
    #[arg(required = true, value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Run only these checks, separated by commas
    #[arg(long, value_name = "CHECKS", value_delimiter = ',')]
    only: Vec<CheckName>,
    /// Also judge slightly changed copies of the accepted solutions, and report those that pass
    #[arg(long)]
    mutants: bool,
    /// The time for each problem's mutants
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = flags::budget)]
    budget: Duration,
    /// Add each input that kills a surviving mutant to the problem's tests
    #[arg(long, conflicts_with = "seed")]
    save: bool,
    /// The group that --save adds to [default: the last]
    #[arg(long, value_name = "NAME", requires = "save")]
    group: Option<String>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

#[derive(Serialize)]
struct Reports {
    passed: bool,
    problems: Vec<Report>,
}

pub fn run(args: Args) -> Result<Status> {
    ensure!(!args.save || checks(&args).contains(&CheckName::Mutants), "--save needs --mutants; give both");
    let judge = args.sandboxing.judge()?;
    let (mut status, mut reports) = (Status::Success, Vec::new());
    for path in &args.problems {
        let report =
            args.seed.load(path).and_then(|problem| verified(&args, &judge, problem, reports.is_empty()));
        let report = report.unwrap_or_else(|error| {
            output::error(&error);
            status = Status::Fault;
            Report::unreadable(&path.to_string_lossy(), &error)
        });
        status = status.max(if report.passed { Status::Success } else { Status::Rejected });
        reports.push(report);
    }
    if args.json {
        output::json(&Reports { passed: status == Status::Success, problems: reports })?;
    }
    Ok(status)
}

fn verified(args: &Args, judge: &Judge, problem: Problem, is_first: bool) -> Result<Report> {
    let save_to = args.save.then(|| save::group_for(&problem, args.group.as_deref()).cloned()).transpose()?;
    let progress = Progress::new();
    let follow = |step: Step| match step {
        Step::Judging(event) => progress.follow(event),
        Step::Doing(what) => progress.doing(what),
        Step::Counting(what, total) => progress.counting(what, total),
        Step::Done => progress.step(),
    };
    let plan = Checklist {
        checks: &checks(args),
        jobs: args.jobs.count(),
        budget: args.budget,
        save_to,
        progress: &follow,
    };
    let report = verify::verify(judge, problem, &plan);
    drop(progress);
    if !args.json {
        output::print(&format!("{}{}", if is_first { "" } else { "\n" }, terminal::report(&report)))?;
    }
    Ok(report)
}

fn checks(args: &Args) -> Vec<CheckName> {
    let is_wanted = |name: &CheckName| match name {
        _ if args.only.contains(name) => true,
        CheckName::Mutants => args.mutants,
        _ => args.only.is_empty(),
    };
    CheckName::value_variants().iter().copied().filter(is_wanted).collect()
}
