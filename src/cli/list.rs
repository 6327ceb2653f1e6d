//! `minos list`

use anyhow::Result;

use super::{Status, output};
use crate::files::text;
use crate::problem;
use crate::report::terminal::style::{STRONG, paint};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<Status> {
    for name in problem::bundled_names() {
        let problem = problem::bundled(name)?;
        let tests = text::count(problem.tests.len(), "test");
        output::print(&format!("{}  {tests:>9}  {}\n", paint(STRONG, &format!("{name:12}")), problem.title))?;
    }
    Ok(Status::Success)
}
