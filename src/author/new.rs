//! Starts a problem, from a template or from another problem.

use std::path::Path;

use anyhow::{Result, ensure};
use include_dir::{Dir, include_dir};

use crate::files::{self, embedded};
use crate::problem::Problem;

static WITH_PROGRAMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/author/templates/programs");
static WITH_MODEL: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/author/templates/model");

pub enum Origin<'a> {
    /// A generator, a validator, a solver and a checker, each a program.
    Programs,
    /// One Rust file that stands for them all.
    Model,
    CopyOf(&'a Problem),
}

pub fn create(folder: &Path, origin: Origin) -> Result<()> {
    let name = folder.display();
    ensure!(folder.is_dir() || !folder.exists(), "{name}: is a file; choose a new or empty folder");
    ensure!(files::children(folder)?.is_empty(), "{name}: holds other files; choose a new or empty folder");
    let template = match origin {
        Origin::Programs => &WITH_PROGRAMS,
        Origin::Model => &WITH_MODEL,
        Origin::CopyOf(problem) => return problem.copy_to(folder),
    };
    embedded::files(template).iter().try_for_each(|file| file.write_in(folder))
}
