//! Arguments that mean the same in every command that takes them.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::judge::{self, Judge};
use crate::language::{Source, Submission};
use crate::problem::{self, Problem};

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
    /// The language, where the file's extension does not tell it (`minos doctor` lists them)
    #[arg(long, value_name = "L")]
    pub lang: Option<String>,
    /// The file or class to start from, where there are several
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
    #[command(flatten)]
    pub encoding: Encoding,
}

impl SourceArgs {
    pub fn read(&self) -> Result<Submission> {
        Ok(Submission {
            source: Source::read(&self.source)?,
            language: self.lang.clone(),
            entry: self.entry.clone(),
            encoding: self.encoding.encoding.clone(),
        })
    }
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
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroU16>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs.map_or_else(judge::cores, |jobs| jobs.get().into())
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
