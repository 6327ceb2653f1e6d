//! `minos demo`

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

use super::flags::Sandboxing;
use super::{Cli, Status, output};
use crate::author::new::{self, Origin};
use crate::files::text;

#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder
    #[arg(default_value = "demo")]
    dir: PathBuf,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

pub fn run(args: Args) -> Result<Status> {
    new::create(&args.dir, Origin::Files(toml::from_str(include_str!("demo.toml"))?))?;
    let path = |name| args.dir.join(name).into_os_string();
    let mut words: Vec<OsString> = vec!["minos".into(), "grade".into(), path("submissions")];
    words.extend(["--assignment".into(), path("assignment.toml"), "--out".into(), path("graded")]);
    words.extend(["--budget".into(), "10s".into()]);
    words.extend(args.sandboxing.no_sandbox.then(|| "--no-sandbox".into()));
    let shown = Vec::from_iter(words.iter().map(|word| word.to_string_lossy()));
    let shown = text::printable_line(&shlex::try_join(shown.iter().map(|word| &**word))?);
    output::print(&format!(
        "Wrote a made-up class, as Canvas would give it. Grading it with:\n  {shown}\n\n"
    ))?;
    super::dispatch(Cli::try_parse_from(words)?.command)
}
