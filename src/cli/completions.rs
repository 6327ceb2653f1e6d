//! `minos completions`

use anyhow::Result;
use clap::CommandFactory;

use super::{Cli, Status, output};

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "minos", &mut script);
    output::print(&String::from_utf8(script)?)?;
    Ok(Status::Success)
}
