//! `minos check`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::flags::{ProblemArg, Sandboxing};
use super::{Status, output};
use crate::files;
use crate::judge::{self, Case, Data, Programs};
use crate::problem::{TEST_FILE_LIMIT, Test};
use crate::report::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArg,
    /// The input; its answer is the .ans file beside it, or else the solver's
    input: PathBuf,
    /// The output to check
    output: PathBuf,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

pub fn run(args: Args) -> Result<Status> {
    let judge = args.sandboxing.judge()?;
    let programs = judge.programs(args.problem.load()?);
    let read = |path: &Path| {
        // A pipe, as in `<(./solve)`, can be read only once.
        let data = if path.is_file() {
            std::path::absolute(path)?.into()
        } else {
            files::read(path, TEST_FILE_LIMIT)?.into()
        };
        if programs.problem.exact_data { Ok(data) } else { judge::clean(data, judge.cache()) }
    };
    let (input, output): (Data, Data) = (read(&args.input)?, read(&args.output)?);
    let test = test_of(&programs, &args.input);
    let answer = match ["ans", "out"]
        .map(|extension| args.input.with_extension(extension))
        .iter()
        .find(|path| is_answer(path, &args.output))
    {
        Some(path) => read(path)?,
        None => solve(&programs, &test, &input).with_context(|| args.input.display().to_string())?,
    };
    let ruling = programs.checker().check(&test, &Case { input, answer }, &output)?;
    output::print(&terminal::ruling(&ruling, &test))?;
    Ok(if ruling.accepted { Status::Success } else { Status::Rejected })
}

/// An output saved as `1.out` beside `1.in` is not its own answer.
fn is_answer(path: &Path, output: &Path) -> bool {
    let is_output = path.extension().is_some_and(|extension| extension == "out") && same_file(path, output);
    path.is_file() && !is_output
}

fn same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// One of the problem's own inputs is checked under its group's flags.
fn test_of(programs: &Programs, input: &Path) -> Test {
    let own = programs
        .problem
        .tests
        .iter()
        .find(|test| test.input.as_deref().is_some_and(|path| same_file(path, input)));
    let fresh = programs.fresh_test();
    own.map_or(fresh.clone(), |own| Test { checker_args: own.checker_args.clone(), ..fresh })
}

fn solve(programs: &Programs, test: &Test, input: &Data) -> Result<Data> {
    ensure!(programs.can_solve(), "has no answer, and the problem has no solver; put a .ans file beside it");
    if let Some(why) = programs.maker().validate(test, input)? {
        bail!("is not a valid input: {why}");
    }
    programs.maker().solve(input)
}
