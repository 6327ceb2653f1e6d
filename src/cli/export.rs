//! `minos export`: a problem, packed for another system or for students.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::flags::{ProblemArg, Sandboxing, Seed};
use super::progress::Progress;
use super::{Status, output};
use crate::class::export::{gradescope, student};
use crate::files::{self, text};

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
    let problem = args.seed.load(&args.problem.problem)?;
    match args.to {
        Kind::Gradescope => {
            let (seed, no_sandbox) = (args.seed.seed, args.sandboxing.no_sandbox);
            gradescope::write(
                &problem,
                gradescope::Settings { seed, no_sandbox, ..Default::default() },
                out,
            )?;
        }
        Kind::Student => {
            let prepared = {
                let progress = Progress::new();
                args.sandboxing.judge()?.prepare(problem, &|event| progress.follow(event))?
            };
            if let Some(obstacle) = student::write(&prepared, args.with_checker, out)? {
                output::warning(&format!("students must compare outputs by hand: {obstacle}"));
            }
        }
    }
    output::print(&format!("wrote {}\n", text::printable_line(&out.to_string_lossy())))?;
    Ok(Status::Success)
}
