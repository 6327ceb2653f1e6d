//! `minos show`

use anyhow::{Context, Result};

use super::flags::{ProblemArg, Sandboxing};
use super::{Status, output};
use crate::files::{MIB, text};
use crate::problem::Problem;
use crate::report::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArg,
    /// Which translation of the statement to show, such as zh
    #[arg(long, value_name = "TAG")]
    translation: Option<String>,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

pub fn run(args: Args) -> Result<Status> {
    let problem = args.problem.load()?;
    let statement = statement(&problem, args.translation.as_deref())?;
    let judge = args.sandboxing.judge()?;
    let tools = judge.tools(problem);
    let samples = if statement.contains("```input") { Vec::new() } else { tools.samples()? };
    output::print(&terminal::problem(&tools.problem, judge.languages(), &statement, &samples))?;
    Ok(Status::Success)
}

fn statement(problem: &Problem, translation: Option<&str>) -> Result<String> {
    let statement = match translation {
        None => problem.statements.first(),
        Some(tag) => Some(
            problem.statements.iter().find(|statement| statement.language == tag).with_context(|| {
                let known: Vec<&str> =
                    problem.statements.iter().map(|statement| statement.language.as_str()).collect();
                format!("{}: has no statement in `{tag}`; choose from: {}", problem.name, known.join(", "))
            })?,
        ),
    };
    statement.map_or(Ok(String::new()), |statement| text::read(&statement.path, MIB))
}
