//! `minos autograde`: what an exported Gradescope autograder runs. It is not for people to type.

use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use crate::class::export::gradescope;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds source/, submission/ and results/
    root: PathBuf,
}

pub fn run(args: Args) -> Result<Status> {
    gradescope::autograde(&args.root)?;
    Ok(Status::Success)
}
