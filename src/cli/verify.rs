//! `minos verify`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde::Serialize;

use super::flags::{self, Jobs, Sandboxing, Seed};
use super::progress::Progress;
use super::{Status, output};
use crate::author::Step;
use crate::author::save::Destination;
use crate::author::verify::{self, CheckName, Checklist, Report, terminal};
use crate::class::assignment::Assignment;
use crate::class::{self, Class};
use crate::judge::{Judge, Snapshot};
use crate::problem::Problem;
use crate::queue::Queue;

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
    /// Also judge a class's submissions, and report the programs that pass but are wrong
    #[arg(long, value_name = "SUBMISSIONS")]
    against: Option<PathBuf>,
    /// The time for each problem's mutants, and for searching the class
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = flags::budget)]
    budget: Duration,
    /// Add tests that catch the wrong mutants and students
    #[arg(long, conflicts_with = "seed")]
    save: bool,
    /// The group that --save adds to [default: the first whose bounds the input meets]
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
    let can_save = checks(&args).contains(&CheckName::Mutants) || args.against.is_some();
    ensure!(!args.save || can_save, "--save needs --mutants or --against; give one of them too");
    ensure!(
        args.against.is_none() || args.problems.len() == 1,
        "--against is for one problem at a time; name only one"
    );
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
    let save_to = args.save.then(|| Destination::new(&problem, args.group.as_deref())).transpose()?;
    let open = |path: &PathBuf| {
        judge.hide(path);
        Class::open(
            path,
            None,
            Assignment::load(None, &args.problems, judge.languages())?,
            None,
            judge.languages(),
        )
    };
    let class = args.against.as_ref().map(open).transpose()?;
    let progress = Progress::new();
    let follow = |step: Step| match step {
        Step::Judging(event) => progress.follow(event),
        Step::Doing(what) => progress.doing(what),
        Step::Counting(what, total) => progress.counting(what, total),
        Step::Done => progress.step(),
    };
    let audit = |snapshot: &Snapshot| {
        let Some(class) = &class else { return Ok(Default::default()) };
        let (records, jobs) = (judge.cache().scratch()?, args.jobs.count());
        let settings = class::Settings { out: records.path(), only: Vec::new(), jobs, shrink: args.budget };
        class::audit(class, &Queue::open(judge.clone(), jobs, None)?, snapshot, &settings, &|step| match step
        {
            class::Progress::Stage(what, steps) => progress.counting(what, steps),
            class::Progress::Warning(warning) => progress.aside(|| output::warning(&warning)),
            _ => progress.step(),
        })
    };
    let plan = Checklist {
        against: class.is_some().then_some(&audit),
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
        CheckName::Class => args.against.is_some(),
        _ => args.only.is_empty(),
    };
    CheckName::value_variants().iter().copied().filter(is_wanted).collect()
}
