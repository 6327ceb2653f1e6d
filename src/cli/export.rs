//! `minos export`: a problem, packed for another system or for students.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::flags::{ProblemArg, Sandboxing, Seed};
use super::progress::Progress;
use super::{Status, output};
use crate::author::package;
use crate::class::export::{gradescope, student};
use crate::files::{self, text};
use crate::problem::Problem;
use crate::problem::write::Version;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArg,
    /// What to write
    #[arg(long, value_name = "KIND")]
    to: Kind,
    /// A new zip or folder
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// For ICPC packages: keep the groups' points, rather than make the problem pass-fail
    #[arg(long)]
    scoring: bool,
    /// For students: include the problem's own checker, interactor or model, which they can then read
    #[arg(long)]
    with_checker: bool,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kind {
    /// An ICPC package, version 2025-09
    Icpc,
    /// An ICPC package in the legacy version
    IcpcLegacy,
    /// An autograder zip
    Gradescope,
    /// The statement and the public tests, to check work on before handing it in
    Student,
}

pub fn run(args: Args) -> Result<Status> {
    let out = &args.out;
    let is_free = !out.exists() || (out.is_dir() && files::children(out)?.is_empty());
    ensure!(is_free, "{}: exists already; remove it, or choose another --out", out.display());
    ensure!(
        !args.with_checker || args.to == Kind::Student,
        "--with-checker is for `--to student`; leave it out"
    );
    ensure!(
        !args.scoring || matches!(args.to, Kind::Icpc | Kind::IcpcLegacy),
        "--scoring is for ICPC packages; leave it out"
    );
    let problem = args.seed.load(&args.problem.problem)?;
    match args.to {
        Kind::Icpc => write_package(&args, problem, Version::Current)?,
        Kind::IcpcLegacy => write_package(&args, problem, Version::Legacy)?,
        Kind::Gradescope => {
            let (seed, no_sandbox) = (args.seed.seed, args.sandboxing.no_sandbox);
            gradescope::write(
                &problem,
                gradescope::Settings { seed, no_sandbox, ..Default::default() },
                out,
            )?;
        }
        Kind::Student => {
            let snapshot = {
                let progress = Progress::new();
                args.sandboxing.judge()?.snapshot(problem, &|event| progress.follow(event))?
            };
            if let Some(obstacle) = student::write(&snapshot, args.with_checker, out)? {
                output::warning(&format!("students must compare outputs by hand: {obstacle}"));
            }
        }
    }
    output::print(&format!("wrote {}\n", text::printable_line(&out.to_string_lossy())))?;
    Ok(Status::Success)
}

fn write_package(args: &Args, problem: Problem, version: Version) -> Result<()> {
    let request = package::Request { version, scoring: args.scoring, out: &args.out };
    let exported = {
        let progress = Progress::new();
        package::export(&args.sandboxing.judge()?, problem, &request, &|event| progress.follow(event))?
    };
    exported.notes.iter().for_each(|note| output::note(&format!("note: {note}")));
    let (tests, solutions) =
        (text::count(exported.tests, "test"), text::count(exported.solutions, "solution"));
    output::print(&format!(
        "{tests}, {solutions}, and a limit of {} s for every language\n",
        exported.seconds
    ))
}
