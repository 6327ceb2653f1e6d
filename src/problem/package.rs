//! A problem from a stranger: unpacking its zip, and holding it to its own folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::{Checker, JuryProgram, ModelCode, Problem};
use crate::files::archive;
use crate::files::cache::{Cache, Entry};
use crate::files::stamp::Stamps;
use crate::files::{self, GIB};

const LIMITS: archive::Limits = archive::Limits { bytes: 16 * GIB, files: 500_000, depth: 32 };

#[derive(Debug, thiserror::Error)]
#[error("{0}: is a link that leaves the problem's folder; put a copy in its place")]
pub struct LinkThatLeaves(String);

pub fn unpack(zip: &Path) -> Result<Entry> {
    let stamps = Stamps::take(&[zip.canonicalize().map_err(|cause| files::unreadable(zip, &cause))?])?;
    Cache::open()?.get_or_make("package", &stamps.key, |root| {
        stamps.wait_until_reliable();
        extract(zip, root).with_context(|| zip.display().to_string())
    })
}

pub fn extract(zip: &Path, root: &Path) -> Result<()> {
    archive::extract(zip, root, LIMITS)
}

impl Problem {
    /// Input validators are checked only when they are built. Judging needs none,
    /// and contests often link theirs to a header that all their problems share.
    pub fn ensure_contains(&self, program: &JuryProgram) -> Result<()> {
        for path in program.resources.iter().chain([&program.path]) {
            ensure_inside(&self.root, path)?;
            files::descendants(path)?.iter().try_for_each(|file| ensure_inside(&self.root, file))?;
        }
        Ok(())
    }
}

/// Refuses a problem that uses anything outside its folder, which could be a private file.
pub fn ensure_contained(problem: &Problem) -> Result<()> {
    let mut plain_folders = HashSet::new();
    for path in used_paths(problem)? {
        // Most files are no links, and share a folder that is checked once.
        let folder = path.parent().filter(|_| !path.is_symlink());
        if folder.is_none_or(|folder| plain_folders.insert(folder.to_owned())) {
            ensure_inside(&problem.root, &path)?;
        }
    }
    Ok(())
}

pub fn ensure_inside(root: &Path, path: &Path) -> Result<()> {
    let name = files::relative(path, root);
    let real = path
        .canonicalize()
        .map_err(|cause| anyhow!("{name}: {cause}; restore the file that it stands for"))?;
    ensure!(real.starts_with(root), LinkThatLeaves(name));
    Ok(())
}

fn used_paths(problem: &Problem) -> Result<Vec<PathBuf>> {
    let checker = if let Checker::Program(program) = &problem.checker { Some(program) } else { None };
    let programs: HashSet<_> = [&problem.interactor, &problem.generator, &problem.solver]
        .into_iter()
        .chain([&problem.portable.checker, &problem.portable.validator])
        .flatten()
        .chain(checker)
        .chain(problem.solutions.iter().map(|solution| &solution.program))
        .chain(problem.tests.iter().filter_map(|test| test.recipe.as_ref()?.program.as_ref()))
        .collect();
    let mut paths: Vec<PathBuf> = (programs.into_iter())
        .flat_map(|program| program.resources.iter().chain([&program.path]))
        .chain(problem.provided.values().flatten())
        .chain(problem.kind.suite().map(|suite| &suite.folder))
        .chain(problem.tests.iter().flat_map(|test| test.files.iter().chain(&test.expected)))
        .cloned()
        .collect();
    for folder in paths.clone() {
        ensure_inside(&problem.root, &folder)?;
        paths.extend(files::descendants(&folder)?);
    }
    for test in &problem.tests {
        paths.extend(
            [&test.input, &test.answer, &test.shown_input, &test.shown_output].into_iter().flatten().cloned(),
        );
    }
    paths.extend(problem.attachments.iter().map(|(_, path)| path.clone()));
    paths.extend(problem.statements.iter().map(|statement| statement.path.clone()));
    if let Some(ModelCode::File(path)) = problem.model.as_ref().map(|model| &model.code) {
        paths.push(path.clone());
    }
    Ok(paths)
}

/// The error for a part of a format that Minos does not have.
pub fn unsupported(feature: &str) -> anyhow::Error {
    anyhow!("Minos does not support {feature}; judge this problem with its own system")
}
