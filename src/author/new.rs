//! Starts a problem, from a template or from another problem.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};

use crate::files::archive::NamedFile;
use crate::files::{self, embedded};
use crate::problem::Problem;

static WITH_PROGRAMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/author/templates/programs");
static WITH_MODEL: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/author/templates/model");

/// `streams` has a generator, a validator, a solver and a checker. `model` has one Rust file that stands for them
/// all. `suite` is `unittest`. The others are in `templates/kinds.toml`.
pub const KINDS: [&str; 17] = [
    "streams",
    "described",
    "function",
    "model",
    "interactive",
    "files",
    "arguments",
    "provided",
    "outputs",
    "suite",
    "unittest",
    "pytest",
    "junit",
    "gtest",
    "catch2",
    "cargo",
    "command",
];

pub enum Origin<'a> {
    /// One of [`KINDS`].
    Kind(&'a str),
    CopyOf(&'a Problem),
    /// Each file's text, by its name.
    Files(BTreeMap<String, String>),
}

pub fn create(folder: &Path, origin: Origin) -> Result<()> {
    let name = folder.display();
    ensure!(folder.is_dir() || !folder.exists(), "{name}: is a file; choose a new or empty folder");
    ensure!(files::children(folder)?.is_empty(), "{name}: holds other files; choose a new or empty folder");
    let template = match origin {
        Origin::Kind("streams") => embedded::files(&WITH_PROGRAMS),
        Origin::Kind("model") => embedded::files(&WITH_MODEL),
        Origin::Kind(kind) => {
            let mut all: BTreeMap<String, BTreeMap<String, String>> =
                toml::from_str(include_str!("templates/kinds.toml"))?;
            let kind = if kind == "suite" { "unittest" } else { kind };
            named(all.remove(kind).context("there is no such kind")?)
        }
        Origin::Files(files) => named(files),
        Origin::CopyOf(problem) => return problem.copy_to(folder),
    };
    template.iter().try_for_each(|file| file.write_in(folder))
}

fn named(files: BTreeMap<String, String>) -> Vec<NamedFile> {
    files.into_iter().map(|(name, text)| NamedFile::new(name, text.trim_end().to_owned() + "\n")).collect()
}
