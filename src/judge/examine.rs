//! Turns files in a problem's folder into submissions, and joins its included files to one.

use std::path::Path;

use anyhow::{Context, Result, bail};
use bytesize::ByteSize;

use crate::base::Fault;
use crate::files::archive::{self, Budget};
use crate::files::{self, MIB};
use crate::language::{self, Languages, Source, SourceFile, Submission};
use crate::problem::{Problem, Program};

const FILES_LIMIT: archive::Limits = archive::Limits { bytes: 64 * MIB, files: 1000, depth: 16 };

/// One of the problem's programs or labelled solutions, as a submission.
pub fn submission_of(program: &Program) -> Result<Submission> {
    let mut source = Source::from_files(files_at(&program.path)?)?;
    let mut entry = program.entry.clone();
    if !program.resources.is_empty() && program.path.is_file() {
        entry.get_or_insert_with(|| files::name_of(&program.path));
    }
    for resource in &program.resources {
        let known: Vec<_> = source.files.iter().map(|file| file.name.clone()).collect();
        source.files.extend(files_at(resource)?.into_iter().filter(|file| !known.contains(&file.name)));
    }
    Ok(Submission { language: program.language.clone(), entry, ..source.into() })
}

/// A file, or the files of a folder. Unlike a student's, they may be links within the problem.
pub(super) fn files_at(path: &Path) -> Result<Vec<SourceFile>> {
    let (root, paths) = match path.parent() {
        Some(parent) if !path.is_dir() => (parent, vec![path.to_owned()]),
        _ => (path, files::descendants(path)?),
    };
    let mut budget = Budget::new(FILES_LIMIT);
    let read = |file: &std::path::PathBuf| budget.read(files::relative(file, root), files::open(file)?);
    paths.iter().map(read).collect::<Result<_>>().with_context(|| path.display().to_string())
}

/// Examines a submission under the problem's rules: its languages, and the files that it includes.
pub(super) fn examine(
    languages: &Languages,
    problem: &Problem,
    submission: &Submission,
) -> Result<language::Program> {
    let mut program = languages.examine(submission)?;
    if let Some(allowed) = &problem.languages {
        let (own, chosen) = (languages.get(&program.language)?, submission.language.is_some());
        let known: Vec<_> = allowed.iter().flat_map(|id| languages.get(id)).collect();
        // A `.py` file runs under PyPy where that is allowed and CPython is not.
        let twin = known.iter().find(|it| !chosen && it.extensions == own.extensions);
        let Some(language) = known.iter().find(|it| it.id == own.id).or(twin) else {
            bail!(Fault::files(format!(
                "this problem does not take {}; use {}",
                own.id,
                allowed.join(" or ")
            )));
        };
        program.language.clone_from(&language.id);
    }
    let size: usize = submission.source.files.iter().map(|file| file.bytes.len()).sum();
    if let Some(limit) = problem.limits.code.filter(|&limit| size as u64 > limit) {
        bail!(Fault::files(format!("larger than this problem's limit of {}; shorten it", ByteSize(limit))));
    }
    let Some(folder) = problem.included_for(&program.language) else {
        return Ok(program);
    };
    let included = files_at(folder)?;
    let mut joined = submission.clone();
    joined.source.files.retain(|file| included.iter().all(|other| other.name != file.name));
    let is_driver = |file: &&SourceFile| {
        let stem = file.name.split('.').next().unwrap_or_default();
        stem.eq_ignore_ascii_case("main") || stem == "__main__"
    };
    joined.entry = included.iter().find(is_driver).map(|driver| driver.name.clone()).or(joined.entry);
    joined.language = Some(program.language);
    joined.source.files.extend(included);
    Ok(languages.examine(&joined)?)
}
