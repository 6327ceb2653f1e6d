//! `minos show`

use anyhow::{Context, Result};

use super::flags::{ProblemArg, Sandboxing};
use super::{Status, output};
use crate::problem::{Problem, Statement};
use crate::report::{statement, terminal};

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
    let chosen = choose(&problem, args.translation.as_deref())?;
    let text = chosen.map_or_else(|| statement::section_text(&problem.limits_section), statement::text)?;
    let has_samples =
        chosen.is_some_and(|it| statement::html(it, &str::to_owned).is_ok_and(|page| page.has_samples));
    let judge = args.sandboxing.judge()?;
    let programs = judge.programs(problem);
    let samples = if has_samples { Vec::new() } else { programs.maker().samples()? };
    output::print(&terminal::problem(&programs.problem, judge.languages(), &text, &samples))?;
    Ok(Status::Success)
}

fn choose<'a>(problem: &'a Problem, translation: Option<&str>) -> Result<Option<&'a Statement>> {
    Ok(match translation {
        None => problem.statements.first(),
        Some(tag) => Some(
            problem.statements.iter().find(|statement| statement.language == tag).with_context(|| {
                let known: Vec<&str> =
                    problem.statements.iter().map(|statement| statement.language.as_str()).collect();
                format!("{}: has no statement in `{tag}`; choose from: {}", problem.name, known.join(", "))
            })?,
        ),
    })
}
