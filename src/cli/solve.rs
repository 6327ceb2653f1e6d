//! `minos solve`

use std::io::{self, IsTerminal, Read};

use anyhow::{Context, Result, bail, ensure};
use bytesize::ByteSize;

use super::flags::{ProblemArg, Sandboxing};
use super::{Status, output};
use crate::files::{MIB, text};

const INPUT_LIMIT: u64 = 256 * MIB;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArg,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

pub fn run(args: Args) -> Result<Status> {
    let programs = args.sandboxing.judge()?.programs(args.problem.load()?);
    let mut typed = Vec::new();
    io::stdin().take(INPUT_LIMIT + 1).read_to_end(&mut typed).context("cannot read standard input")?;
    ensure!(
        typed.len() as u64 <= INPUT_LIMIT,
        "standard input: larger than the limit of {}",
        ByteSize(INPUT_LIMIT)
    );
    let input = format!("{}\n", text::decode(&typed).trim_end_matches('\n')).into_bytes().into();
    if let Some(why) = programs.maker().validate(&programs.fresh_test(), &input)? {
        bail!("standard input: is not a valid input: {why}");
    }
    let answer = programs.maker().solve(&input)?;
    if io::stdout().is_terminal() {
        output::print(&text::printable(&answer.text()?))?;
    } else {
        output::written(io::copy(&mut answer.open()?, &mut io::stdout()).map(drop))?;
    }
    Ok(Status::Success)
}
