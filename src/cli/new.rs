//! `minos new`

use std::path::PathBuf;

use anyhow::Result;

use super::{Status, output};
use crate::author::new::{self, Origin};
use crate::files::{self, text};
use crate::problem;

#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder
    dir: PathBuf,
    /// Copy this problem, rather than start from a template
    #[arg(long, value_name = "PROBLEM")]
    from: Option<PathBuf>,
    /// The same as `--kind model`
    #[arg(long, conflicts_with = "from", hide = true)]
    model: bool,
    /// The kind of task to start from
    #[arg(long, value_parser = new::KINDS, default_value = "streams", conflicts_with_all = ["from", "model"])]
    kind: String,
}

pub fn run(args: Args) -> Result<Status> {
    let original = args.from.as_deref().map(problem::load).transpose()?;
    let template = Origin::Kind(if args.model { "model" } else { &args.kind });
    new::create(&args.dir, original.as_ref().map_or(template, Origin::CopyOf))?;
    let name = text::printable_line(&args.dir.to_string_lossy());
    let count = text::count(files::descendants(&args.dir)?.len(), "file");
    output::print(&format!("{name}: wrote {count}\n"))?;
    output::note(&format!("edit it, then run `minos verify {}`", shlex::try_quote(&name)?));
    Ok(Status::Success)
}
