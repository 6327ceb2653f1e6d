//! Arguments that mean the same in every command that takes them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use crate::base::{Blame, Fault};
use crate::class::intake::Platform;
use crate::files;
use crate::judge::Judge;
use crate::language::{Source, Submission};
use crate::problem::{self, Problem};

/// The greatest `--jobs` or `--workers`.
pub const MOST_AT_ONCE: i64 = 1024;
const LONGEST_BUDGET: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(clap::Args)]
pub struct ProblemArg {
    /// A problem's folder or zip, or the name of a bundled problem
    pub problem: PathBuf,
}

impl ProblemArg {
    pub fn load(&self) -> Result<Problem> {
        problem::load(&self.problem)
    }
}

#[derive(clap::Args)]
pub struct Seed {
    /// Use a private test set, generated from this text
    #[arg(long, value_name = "TEXT")]
    pub seed: Option<String>,
}

impl Seed {
    pub fn load(&self, problem: &Path) -> Result<Problem> {
        let mut problem = problem::load(problem)?;
        if let Some(seed) = &self.seed {
            problem.reseed(seed)?;
        }
        Ok(problem)
    }
}

#[derive(clap::Args)]
pub struct SourceArgs {
    /// The submission: a file, a folder or a zip
    pub source: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub encoding: Encoding,
}

impl SourceArgs {
    pub fn read(&self) -> Result<Submission> {
        Ok(Submission {
            source: Source::read(&self.source)?,
            language: self.reading.lang.clone(),
            entry: self.reading.entry.clone(),
            encoding: self.encoding.encoding.clone(),
        })
    }

    /// Gives an error that is about the source its path, and the remedy that a flag offers.
    pub fn named_in(&self, error: anyhow::Error) -> anyhow::Error {
        let fault = Fault::of(&error);
        match fault.blame {
            // The message about a lone file starts with its name already.
            Blame::Files if fault.message.starts_with(&files::name_of(&self.source)) => {
                anyhow!(fault.with_flags())
            }
            Blame::Files => anyhow!("{}: {}", self.source.display(), fault.with_flags()),
            _ => error,
        }
    }
}

#[derive(clap::Args)]
pub struct Reading {
    /// The language, where the file's extension does not tell it (`minos doctor` lists them)
    #[arg(long, value_name = "L")]
    pub lang: Option<String>,
    /// The file or class to start from, where there are several
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
}

#[derive(clap::Args)]
pub struct Submissions {
    /// An LMS's download, zipped or not, or a folder with a file or a folder for each student
    #[arg(value_name = "SUBMISSIONS")]
    pub path: PathBuf,
    /// The LMS that the submissions come from, if Minos does not recognise it
    #[arg(long)]
    pub platform: Option<Platform>,
}

/// Reads a `--budget`.
pub fn budget(typed: &str) -> Result<Duration> {
    let budget = humantime::parse_duration(typed)?;
    ensure!(budget <= LONGEST_BUDGET, "give at most 24h");
    Ok(budget)
}

#[derive(clap::Args)]
pub struct Encoding {
    /// The encoding of sources that are not UTF-8, such as gbk or windows-1252
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<String>,
}

#[derive(clap::Args)]
pub struct Jobs {
    /// How many programs run at once [default: the number of cores]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_AT_ONCE))]
    jobs: Option<u16>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs.map_or_else(crate::base::parallel::cores, usize::from)
    }
}

#[derive(clap::Args)]
pub struct Sandboxing {
    /// Run programs with no sandbox; only for code that you trust
    #[arg(long)]
    pub no_sandbox: bool,
}

impl Sandboxing {
    pub fn judge(&self) -> Result<Judge> {
        Judge::open(self.no_sandbox)
    }
}
