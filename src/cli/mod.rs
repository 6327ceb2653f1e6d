//! The command line: one file a command, which parses, calls and prints.

mod autograde;
mod check;
mod completions;
mod demo;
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
mod schema;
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
    /// Grade a small made-up class, to see what Minos gives
    #[command(after_help = examples(&["demo"]))]
    Demo(demo::Args),
    /// List the bundled problems
    #[command(after_help = examples(&["list"]))]
    List(list::Args),
    /// Show a problem's statement, limits and samples
    #[command(after_help = examples(&["show maze-a"]))]
    Show(show::Args),
    /// Judge one submission
    #[command(after_help = examples(&["judge maze-a solution.py", "judge handout.zip src/ --all"]))]
    Judge(judge::Args),
    /// Run only the checker, on an input and an output
    #[command(after_help = examples(&["check maze-c maze.in route.out"]))]
    Check(check::Args),
    /// Run the reference solver on standard input
    #[command(after_help = examples(&["solve maze-c < maze.in"]))]
    Solve(solve::Args),
    /// Start a problem from a template, or from a copy
    #[command(after_help = examples(&["new my-problem --kind described", "new any-route --from maze-c"]))]
    New(new::Args),
    /// Generate a problem's tests
    #[command(after_help = examples(&["gen my-problem", "gen my-problem --add tricky.in"]))]
    Gen(generate::Args),
    /// Check a problem's tests, answers, checker and limits
    #[command(after_help = examples(&[
        "verify my-problem",
        "verify my-problem --against last-year.zip --save",
    ]))]
    Verify(verify::Args),
    /// Find an input on which a program fails, and shrink it
    #[command(after_help = examples(&["stress my-problem wrong.py --budget 1m"]))]
    Stress(stress::Args),
    /// Draw an input and a route, or animate the search, as SVG
    #[command(after_help = examples(&["draw maze-c maze.in --animate --out search.svg"]))]
    Draw(draw::Args),
    /// Grade a class: an LMS's download in, grades and feedback out
    #[command(after_help = examples(&[
        "grade submissions.zip --problem my-problem --dry-run",
        "grade submissions.zip --problem my-problem --roster gradebook.csv --out hw1",
    ]))]
    Grade(grade::Args),
    /// Export a problem for students, Gradescope, DOMjudge or Kattis
    #[command(after_help = examples(&["export my-problem --to student --out handout.zip"]))]
    Export(export::Args),
    /// Grade one submission, as an exported Gradescope autograder does
    #[command(hide = true)]
    #[command(after_help = examples(&["autograde /autograder"]))]
    Autograde(autograde::Args),
    /// Judge for `serve` and `grade` on other machines, through NATS
    #[command(after_help = examples(&["worker --nats nats://head:4222"]))]
    Worker(worker::Args),
    /// Show what works on this machine, and how to fix the rest
    #[command(after_help = examples(&["doctor"]))]
    Doctor(doctor::Args),
    /// Check for plagiarism: find similar submissions
    #[command(after_help = examples(&["similar submissions.zip --starter handout/ --against last-year.zip"]))]
    Similar(similar::Args),
    /// Run contests and homework on a web server
    #[command(after_help = examples(&["serve", "serve friday.toml --listen 0.0.0.0:8080"]))]
    Serve(serve::Args),
    /// Send a solution to a contest, and wait for its verdict
    #[command(after_help = submit::PASSWORD_HELP.to_owned()
        + &examples(&["submit a.py --url http://judge.example:8080 --user ana"]))]
    Submit(submit::Args),
    /// Print a completion script for a shell
    #[command(after_help = examples(&[
        "completions bash > ~/.local/share/bash-completion/completions/minos",
    ]))]
    Completions(completions::Args),
    /// Print the JSON Schema with which an editor completes and checks a file
    #[command(after_help = examples(&["schema problem > problem.schema.json"]))]
    Schema(schema::Args),
}

/// The end of a command's help.
fn examples(commands: &[&str]) -> String {
    let heading = if commands.len() == 1 { "Example:" } else { "Examples:" };
    commands.iter().fold(heading.to_owned(), |text, command| format!("{text}\n  minos {command}"))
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
        Command::Demo(args) => demo::run(args),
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
        Command::Schema(args) => schema::run(args),
    }
}

/// Each cached test in use and each connection holds a file, and the usual limit is 1,024.
fn allow_many_open_files() {
    let most = getrlimit(Resource::Nofile).maximum;
    // Where this is refused, the usual limit still serves all but the largest jobs.
    let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
}
