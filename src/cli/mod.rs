//! The command line: one file a command, which parses, calls and prints.

mod autograde;
mod check;
mod completions;
mod doctor;
mod draw;
mod export;
mod flags;
mod generate;
mod grade;
mod judge;
mod list;
mod nats;
mod new;
mod output;
mod progress;
mod serve;
mod show;
mod similar;
mod solve;
mod stress;
mod submit;
mod verify;
mod worker;

use std::process::ExitCode;

use anyhow::Result;
use clap::error::{ContextKind, ContextValue};
use clap::{Parser, Subcommand};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::problem::Verdict;

/// An online judge and problem-set grader.
#[derive(Parser)]
#[command(name = "minos", version, max_term_width = 100)]
#[command(
    after_help = "Exit status: 0 for success or AC; 1 for a rejection or a failed check; 2 for an error."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the bundled problems
    List(list::Args),
    /// Show a problem's statement, limits and samples
    Show(show::Args),
    /// Judge one submission
    Judge(judge::Args),
    /// Run only the checker, on an input and an output
    Check(check::Args),
    /// Run the reference solver on standard input
    Solve(solve::Args),
    /// Start a problem
    New(new::Args),
    /// Write a problem's tests, or compare them with its lock
    Gen(generate::Args),
    /// Check that a problem is sound, and that its tests are strong
    Verify(verify::Args),
    /// Find an input on which a program fails, and shrink it
    Stress(stress::Args),
    /// Draw an input and a route, or animate the search, as SVG
    Draw(draw::Args),
    /// Grade a class: a platform's download in, a gradebook and feedback out
    Grade(grade::Args),
    /// Pack a problem for another system, or for students
    Export(export::Args),
    /// Grade one submission, as an exported Gradescope autograder does
    #[command(hide = true)]
    Autograde(autograde::Args),
    /// Judge for `serve` and `grade` on other machines, through NATS
    Worker(worker::Args),
    /// Show what works on this machine, and how to fix the rest
    Doctor(doctor::Args),
    /// Rank pairs of similar submissions
    Similar(similar::Args),
    /// Run a contest
    Serve(serve::Args),
    /// Send a solution to a contest, and wait for its verdict
    Submit(submit::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// A rejected submission, a failed check or a counterexample.
    Rejected = 1,
    /// Bad usage, a broken problem or a judge error.
    Fault = 2,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Ac => Self::Success,
            Verdict::Je => Self::Fault,
            _ => Self::Rejected,
        }
    }
}

pub fn run() -> ExitCode {
    let command = Cli::try_parse().unwrap_or_else(|error| reworded(error).exit()).command;
    allow_many_open_files();
    let status = dispatch(command).unwrap_or_else(|error| {
        output::error(&error);
        Status::Fault
    });
    ExitCode::from(status as u8)
}

/// A stray address may hold a password, and an unknown flag is never meant as a file's name.
fn reworded(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::String(stray)) = error.get(ContextKind::InvalidArg)
        && let Some((_, host)) = stray.rsplit_once('@').filter(|_| stray.contains(':'))
    {
        error.insert(ContextKind::InvalidArg, ContextValue::String(format!("…@{host}")));
    }
    if error.get(ContextKind::Suggested).is_some_and(|tip| tip.to_string().contains("as a value")) {
        error.remove(ContextKind::Suggested);
    }
    error
}

fn dispatch(command: Command) -> Result<Status> {
    match command {
        Command::List(args) => list::run(args),
        Command::Show(args) => show::run(args),
        Command::Judge(args) => judge::run(args),
        Command::Check(args) => check::run(args),
        Command::Solve(args) => solve::run(args),
        Command::New(args) => new::run(args),
        Command::Gen(args) => generate::run(args),
        Command::Stress(args) => stress::run(args),
        Command::Draw(args) => draw::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Export(args) => export::run(args),
        Command::Autograde(args) => autograde::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Similar(args) => similar::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Submit(args) => submit::run(args),
        Command::Worker(args) => worker::run(args),
        Command::Completions(args) => completions::run(args),
    }
}

/// Each cached test in use and each connection holds a file, and the usual limit is 1,024.
fn allow_many_open_files() {
    let most = getrlimit(Resource::Nofile).maximum;
    // Where this is refused, the usual limit still serves all but the largest jobs.
    let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
}
