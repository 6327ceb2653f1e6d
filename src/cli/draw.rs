//! `minos draw`

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use minos_judge::model::Question;

use super::flags::{ProblemArg, Sandboxing};
use super::{Status, output};
use crate::files::{MIB, atomic, text};
use crate::report::picture;

const FILE_LIMIT: u64 = 16 * MIB;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArg,
    /// The input to draw
    input: PathBuf,
    /// The output whose route is drawn, right or wrong [default: the solver's]
    output: Option<PathBuf>,
    /// The SVG file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Animate the search as it spreads, and the route as it is traced back
    #[arg(long)]
    animate: bool,
    /// Draw the input alone
    #[arg(long, conflicts_with_all = ["output", "animate"])]
    no_route: bool,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

pub fn run(args: Args) -> Result<Status> {
    let is_svg = args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    ensure!(is_svg, "{}: pictures are SVG; give a name that ends in .svg", args.out.display());
    let programs = args.sandboxing.judge()?.programs(args.problem.load()?);
    let input = &text::read(&args.input, FILE_LIMIT)?;
    let ask = |question: Question| {
        programs
            .model()
            .ask(question)?
            .map_err(|why| anyhow!("{}: is not a valid input: {why}", args.input.display()))
    };
    let output = &match &args.output {
        // An empty file is a wrong output, where no text at all stands for none.
        Some(path) => text::read(path, FILE_LIMIT)? + "\n",
        // With no output, a scene of the search has the solver's route.
        None if args.no_route || args.animate => String::new(),
        None => ask(Question { verb: "solve", input, ..Question::default() })?,
    };
    let options =
        &[programs.model().scene_options(), Vec::from_iter(args.animate.then_some("search"))].concat();
    let scene = ask(Question { verb: "scene", options, input, output, answer: "" })?;
    atomic::write(&args.out, if args.animate { picture::animation(&scene)? } else { picture::svg(&scene)? })?;
    output::print(&format!("wrote {}\n", text::printable_line(&args.out.to_string_lossy())))?;
    Ok(Status::Success)
}
