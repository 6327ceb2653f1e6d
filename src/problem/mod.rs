//! What is judged. Each format has a reader that returns the same [`Problem`]; readers run nothing.

mod bundled;
mod group;
pub mod lock;
pub mod markdown;
mod model;
mod native;
mod solution;
mod token_rules;
mod verdict;

use std::path::Path;

use anyhow::{Result, bail};

pub use bundled::bundled_names;
pub use group::{Aggregate, Group, Member, PassesIf, Recipe, Test, round_points};
pub use model::{
    Checker, Limits, Model, ModelCode, Portable, Problem, Program, Protocol, Statement, StatementFormat,
    TimeLimit,
};
pub use solution::{Demand, Rule, Solution};
pub use token_rules::TokenRules;
pub use verdict::Verdict;

use crate::files::cache::Entry;
use crate::files::{self, text};

pub const MOST_TESTS: usize = 100_000;
pub const TEST_FILE_LIMIT: u64 = 2 * files::GIB;

type Reader = fn(&Path) -> Result<Problem>;

/// Each format's reader, by the file that marks a folder as being in that format.
const READERS: [(&str, Reader); 1] = [(native::SPEC, native::read)];

/// Reads a folder or a zip, or else the bundled problem of that name.
pub fn load(problem: &Path) -> Result<Problem> {
    let name = problem.to_string_lossy();
    if reader_for(problem).is_some() {
        let root = problem.canonicalize().map_err(|cause| files::unreadable(problem, &cause))?;
        read(&root, files::name_of(&root), None)
    } else if bundled_names().contains(&&*name) {
        bundled(&name)
    } else if problem.is_dir() {
        bail!(
            "{name}: has no problem.toml; add one with `title = \"…\"`, or start a problem with `minos new`"
        )
    } else if problem.exists() {
        bail!("{name}: is a file, not a problem; name the problem's folder")
    } else {
        let nearest = text::nearest(&name, bundled_names()).unwrap_or_default();
        bail!(
            "{name}: no such folder or bundled problem; did you mean `{nearest}`? `minos list` names them all"
        )
    }
}

pub fn bundled(name: &str) -> Result<Problem> {
    let copy = bundled::unpack(name)?;
    read(copy.path(), name.to_owned(), Some(copy.clone()))
}

fn reader_for(folder: &Path) -> Option<Reader> {
    READERS.iter().find(|(marker, _)| folder.join(marker).exists()).map(|(_, reader)| *reader)
}

fn read(root: &Path, name: String, unpacked: Option<Entry>) -> Result<Problem> {
    let Some(reader) = reader_for(root) else {
        bail!("{name}: holds no problem.toml; check that it is a problem");
    };
    let problem = reader(root)?;
    if problem.tests.len() > MOST_TESTS {
        bail!("{name}: has more than {MOST_TESTS} tests; keep fewer");
    }
    Ok(Problem { name, root: root.to_owned(), unpacked, ..problem })
}
