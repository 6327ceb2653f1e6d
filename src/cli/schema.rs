//! `minos schema`

use anyhow::Result;

use super::{Status, output};

#[derive(clap::Args)]
pub struct Args {
    /// The kind of file that it describes
    file: File,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum File {
    Problem,
    Contest,
    Assignment,
}

pub fn run(args: Args) -> Result<Status> {
    output::print(match args.file {
        File::Problem => include_str!("../../schemas/problem.json"),
        File::Contest => include_str!("../../schemas/contest.json"),
        File::Assignment => include_str!("../../schemas/assignment.json"),
    })?;
    Ok(Status::Success)
}
