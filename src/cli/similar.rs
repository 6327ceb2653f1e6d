//! `minos similar`

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use super::flags::Submissions;
use super::progress::Progress;
use super::{Status, output};
use crate::class::similar::{self, Comparison, Request, page};
use crate::files::text::{count, printable_line};

const DEFAULT_PAGE: &str = "similar.html";

const IN_JSON_BY_DEFAULT: usize = 10_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    submissions: Submissions,
    /// Code that everyone was given, which counts for nothing: a file, a folder or a zip
    #[arg(long, value_name = "PATH")]
    starter: Vec<PathBuf>,
    /// Earlier years or published solutions, which are never discounted: a file, a folder or a zip
    #[arg(long, value_name = "DIR")]
    against: Vec<PathBuf>,
    /// The class's grading folder, so that the same wrong outputs count too
    #[arg(long, value_name = "DIR")]
    grades: Option<PathBuf>,
    /// The side-by-side page [default: similar.html, or none with --json]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How many pairs to report [default: 20, or 10000 with --json]
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let out = args.out.or_else(|| (!args.json).then(|| DEFAULT_PAGE.into()));
    out.as_deref().map_or(Ok(()), page::check_replaceable)?;
    let progress = Progress::new();
    progress.doing("comparing");
    let comparison = similar::compare(&Request {
        submissions: &args.submissions.path,
        platform: args.submissions.platform,
        starter: &args.starter,
        against: &args.against,
        grades: args.grades.as_deref(),
        top: args
            .top
            .map_or(if args.json { IN_JSON_BY_DEFAULT } else { similar::SHOWN_BY_DEFAULT }, usize::from),
    })?;
    out.as_deref().map_or(Ok(()), |path| crate::files::atomic::write(path, page::html(&comparison)))?;
    drop(progress);
    for skipped in &comparison.skipped {
        output::warning(&printable_line(&format!("not compared: {}: {}", skipped.path, skipped.reason)));
    }
    if args.json {
        output::json(&comparison)?
    } else {
        output::print(&listing(&comparison)?)?
    }
    if let Some(path) = out {
        output::note(&format!(
            "Open {} to see the pairs side by side. Resemblance is not proof.",
            path.display()
        ));
    }
    Ok(Status::Success)
}

fn listing(comparison: &Comparison) -> Result<String> {
    let mut listing = String::new();
    for cluster in &comparison.clusters {
        let members =
            Vec::from_iter(cluster.students.iter().chain(&cluster.outside).map(|name| printable_line(name)));
        let remark = if cluster.is_short { " (a very short program)" } else { "" };
        writeln!(listing, "cluster of {}: {}{remark}", members.len(), members.join("; "))?;
    }
    let width = comparison.shown.iter().map(|pair| pair.a.chars().count()).max().unwrap_or(0).min(60);
    for pair in &comparison.shown {
        let (a, b) = (printable_line(&pair.a), printable_line(&pair.b));
        writeln!(listing, "{:>3.0}%  {a:width$}  {b}", (pair.score * 100.0).floor())?;
    }
    let (files, found) = (count(comparison.files, "file"), count(comparison.pairs_found, "pair"));
    writeln!(
        listing,
        "{files} compared; {} of {found} with anything in common listed",
        comparison.shown.len()
    )?;
    Ok(listing)
}
