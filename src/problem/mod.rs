//! What is judged. Each format has a reader that returns the same [`Problem`]; readers run nothing.

mod bundled;
#[cfg(test)]
mod damaged;
mod described;
mod group;
mod icpc;
mod kind;
pub mod lock;
pub mod markdown;
mod model;
mod native;
mod package;
mod polygon;
mod solution;
mod suite;
mod token_rules;
mod verdict;
pub mod write;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

pub use bundled::bundled_names;
pub use described::{Described, Narrowing, Typed};
pub use group::{Aggregate, Chosen, Group, Member, PassesIf, Recipe, Test, round_points};
pub use kind::{BuildRules, Kind};
pub use model::{
    Checker, JuryProgram, Limits, Model, ModelCode, Portable, Problem, Protocol, Statement, StatementFormat,
    TimeLimit,
};
pub use package::{LinkThatLeaves, ensure_contained, extract};
pub use solution::{Demand, Rule, Solution};
pub use suite::{Suite, SuiteCase};
pub use token_rules::TokenRules;
pub use verdict::Verdict;

use crate::files::cache::Entry;
use crate::files::{self, text};

/// What a problem is worth unless it says otherwise.
pub const FULL_MARKS: f64 = 100.0;
pub const MOST_TESTS: usize = 100_000;
const MOST_PASSES: u32 = 100;
pub const TEST_FILE_LIMIT: u64 = 2 * files::GIB;

type Reader = fn(&Path) -> Result<Problem>;

/// Each format's reader, by the file that marks a folder as being in that format.
const READERS: [(&str, Reader); 4] = [
    (native::SPEC, native::read),
    (icpc::SPEC, icpc::read),
    (icpc::DOMJUDGE_SPEC, icpc::read),
    (polygon::SPEC, polygon::read),
];
const MARKERS: &str = "problem.toml, problem.yaml or problem.xml";

/// Reads a folder or a zip, or else the bundled problem of that name.
pub fn load(problem: &Path) -> Result<Problem> {
    let name = problem.to_string_lossy();
    let origin = || problem.canonicalize().map_err(|cause| files::unreadable(problem, &cause));
    if reader_for(problem).is_some() || !bundled_names().contains(&&*name) && is_bare(problem) {
        let root = origin()?;
        Ok(Problem { origin: root.clone(), ..read(&root, files::name_of(&root), None)? })
    } else if bundled_names().contains(&&*name) {
        bundled(&name)
    } else if problem.is_dir() {
        bail!(
            "{name}: has no {MARKERS}; add a problem.toml with `title = \"…\"`, or start one with `minos new`"
        )
    } else if !problem.exists() {
        bail!("{name}: no such folder or bundled problem; {}", text::suggest(&name, bundled_names()))
    } else if files::archive::is_zip(&files::read_start(problem, 4)?) {
        Ok(Problem { origin: origin()?, ..zipped(problem)? })
    } else {
        bail!("{name}: is a file, not a problem; name the problem's folder or zip")
    }
}

pub fn bundled(name: &str) -> Result<Problem> {
    let copy = bundled::unpack(name)?;
    read(copy.path(), name.to_owned(), Some(copy.clone()))
}

/// Unpacks a zipped or bundled problem again, should the cache have lost its copy. Keep the result while reading.
pub fn restore(problem: &Problem) -> Result<Option<Problem>> {
    match &problem.unpacked {
        Some(copy) if copy.path() == problem.origin => bundled(&problem.name).map(Some),
        Some(_) => load(&problem.origin).map(Some),
        None => Ok(None),
    }
}

fn zipped(zip: &Path) -> Result<Problem> {
    let copy = package::unpack(zip)?;
    let mut root = copy.path().to_owned();
    // People zip the folder as often as its contents.
    while let (None, [only]) = (reader_for(&root), &files::children(&root)?[..])
        && !only.is_symlink()
        && only.is_dir()
    {
        root.clone_from(only);
    }
    let name = zip.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    read(&root, name, Some(copy)).map_err(|error| {
        anyhow!(format!("{error:#}").replace(&*root.to_string_lossy(), &zip.to_string_lossy()))
    })
}

fn reader_for(folder: &Path) -> Option<Reader> {
    READERS.iter().find(|(marker, _)| folder.join(marker).exists()).map(|(_, reader)| *reader)
}

/// Whether a folder is nothing but tests, and not a set of problems.
fn is_bare(folder: &Path) -> bool {
    let near =
        || walkdir::WalkDir::new(folder).min_depth(1).max_depth(3).into_iter().flatten().take(3 * MOST_TESTS);
    let is_answered = |path: &Path| ["out", "ans"].iter().any(|it| path.with_extension(it).is_file());
    near().any(|it| it.path().extension().is_some_and(|it| it == "in") && is_answered(it.path()))
        && !near().any(|it| READERS.iter().any(|(marker, _)| it.file_name() == *marker))
}

fn read(root: &Path, name: String, unpacked: Option<Entry>) -> Result<Problem> {
    let Some(reader) = reader_for(root).or_else(|| is_bare(root).then_some(native::read_bare as Reader))
    else {
        bail!("{}: holds no {MARKERS}; name one problem, not a set of them", root.display());
    };
    let mut problem = reader(root)?;
    ensure!(problem.tests.len() <= MOST_TESTS, "{name}: has more than {MOST_TESTS} tests; keep fewer");
    let is_too_large =
        problem.tests.iter().any(|test| !test.points.is_finite()) || !problem.max_score().is_finite();
    ensure!(!is_too_large, "{name}: its points are too large to add up; give smaller ones");
    if problem.title.trim().is_empty() {
        problem.title.clone_from(&name);
    }
    // A reader that had to make a copy has said where it is.
    if problem.unpacked.is_none() {
        (problem.root, problem.unpacked) = (root.to_owned(), unpacked);
    }
    let folder = problem.root.join("attachments");
    let attachments = files::descendants(&folder)?.into_iter();
    problem.attachments = attachments.map(|path| (files::relative(&path, &folder), path)).collect();
    package::ensure_contained(&problem).with_context(|| root.display().to_string())?;
    Ok(Problem { name, origin: problem.root.clone(), ..problem })
}
