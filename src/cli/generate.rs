//! `minos gen`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::flags::{ProblemArg, Sandboxing, Seed};
use super::progress::Progress;
use super::{Status, output};
use crate::author::generate::TestSet;
use crate::author::save::{Destination, Saved};
use crate::files::{self, text};
use crate::problem::Problem;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArg,
    /// Write a copy of the problem with all its tests here, and leave the problem as it is
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    seed: Seed,
    /// Write nothing; compare the tests and what the generator makes with tests.lock
    #[arg(long, conflicts_with = "out")]
    check: bool,
    /// Add these inputs as tests: files, or folders of .in files
    #[arg(long, value_name = "INPUT", num_args = 1.., conflicts_with_all = ["out", "check", "seed"])]
    add: Vec<PathBuf>,
    /// The group that --add adds to [default: the first whose bounds the input meets]
    #[arg(long, value_name = "NAME", requires = "add")]
    group: Option<String>,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

pub fn run(args: Args) -> Result<Status> {
    let problem = args.seed.load(&args.problem.problem)?;
    if !args.add.is_empty() {
        return add(&args, problem);
    }
    let name = text::printable_line(&problem.name);
    ensure!(
        problem.native || args.out.is_some(),
        "{name}: a package has no lock and is never changed; `--out DIR` writes its tests"
    );
    let programs = args.sandboxing.judge()?.programs(problem);
    let progress = Progress::new();
    let tests = TestSet::make(&programs, &|event| progress.follow(event))?;
    drop(progress);
    for (test, twin) in tests.duplicates() {
        output::warning(&format!("test {test} has the same input as {twin}; change one of them"));
    }
    tests.doubtful_answers().iter().for_each(|doubt| output::warning(doubt));
    let count = text::count(tests.count(), "test");
    if args.check {
        let differences = tests.differences()?;
        differences
            .iter()
            .try_for_each(|line| output::print(&format!("{}\n", text::printable_line(line))))?;
        if !differences.is_empty() {
            output::note("if the change is meant, `minos gen` writes the tests and the lock again");
            return Ok(Status::Rejected);
        }
        let all_match =
            if tests.count() == 1 { "its 1 test matches".into() } else { format!("all {count} match") };
        output::print(&format!("{name}: {all_match} tests.lock\n"))?;
    } else if let Some(out) = &args.out {
        tests.write_copy(out)?;
        output::print(&format!(
            "{name}: wrote {count} to {}\n",
            text::printable_line(&out.to_string_lossy())
        ))?;
    } else if programs.problem.unpacked.is_none() && args.seed.seed.is_none() {
        let changed = text::count(tests.write_in_place()?, "file");
        output::print(&format!("{name}: {count}, {changed} changed\n"))?;
    } else {
        let usage =
            if args.seed.seed.is_some() { "give the same --seed to judge, grade or serve; " } else { "" };
        output::print(&format!("{name}: {count} ready in the cache; {usage}`--out DIR` writes them out\n"))?;
    }
    Ok(Status::Success)
}

fn add(args: &Args, problem: Problem) -> Result<Status> {
    let destination = Destination::new(&problem, args.group.as_deref())?;
    let snapshot = args.sandboxing.judge()?.snapshot(problem, &|_| ())?;
    for named in &args.add {
        let mut paths = files::children(named).unwrap_or_default();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
        ensure!(
            !named.is_dir() || !paths.is_empty(),
            "{}: holds no .in file; name the inputs",
            named.display()
        );
        for path in if named.is_dir() { paths } else { vec![named.clone()] } {
            let input = snapshot.source.maker().test_file(&path)?.text()?;
            let line = match destination
                .add(&snapshot, "added", &input)
                .with_context(|| path.display().to_string())?
            {
                Saved::As(name) => format!("added the test {name}"),
                Saved::Already(name) => format!("test {name} has this input already"),
            };
            output::print(&(text::printable_line(&line) + "\n"))?;
        }
    }
    Ok(Status::Success)
}
