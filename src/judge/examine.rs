//! Turns files in a problem's folder into submissions, and examines a submission under the problem's rules.

use std::path::Path;

use anyhow::{Context, Result, bail};
use bytesize::ByteSize;

use super::{join, outputs};
use crate::base::Fault;
use crate::files::archive::{self, Budget};
use crate::files::{self, MIB, text};
use crate::language::Language;
use crate::language::{self, Languages, Source, SourceFile, Submission};
use crate::problem::Kind;
use crate::problem::{JuryProgram, Problem};

const FILES_LIMIT: archive::Limits = archive::Limits { bytes: 64 * MIB, files: 1000, depth: 16 };

/// One of the problem's programs or labelled solutions, as a submission.
pub fn submission_of(program: &JuryProgram) -> Result<Submission> {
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

/// A slip in a language's id would leave its files or its rules unused.
pub(super) fn check_languages(languages: &Languages, problem: &Problem) -> Result<()> {
    let can_call = super::calls::function_languages(languages, problem);
    let mut listed = problem.languages.iter().flatten().flat_map(|id| languages.get(id));
    if let Some(language) =
        listed.find(|it| !problem.functions().is_empty() && can_call.iter().all(|known| known.id != it.id))
    {
        bail!(
            "{}: its functions cannot be called in {}; take that out of `languages`",
            problem.name,
            language.name
        );
    }
    let folders = problem.provided.keys().filter(|name| *name != "all");
    let mut named = folders.chain(problem.build.keys()).filter(|_| problem.native);
    let ids = || languages.all().iter().map(|language| language.id.as_str());
    match named.find(|name| !ids().any(|id| id == *name)) {
        Some(name) => {
            bail!("{}: `{name}` is not a language's id; {}", problem.name, text::suggest(name, ids()))
        }
        None => Ok(()),
    }
}

pub fn examine(
    languages: &Languages,
    problem: &Problem,
    submission: &Submission,
) -> Result<language::Program> {
    let size: usize = submission.source.files.iter().map(|file| file.bytes.len()).sum();
    if let Some(limit) = problem.limits.code.filter(|&limit| size as u64 > limit) {
        bail!(Fault::files(format!("larger than this problem's limit of {}; shorten it", ByteSize(limit))));
    }
    if let Kind::Outputs { .. } = problem.kind {
        return outputs::examine(problem, submission);
    } else if problem.kind.suite().is_some()
        || !problem.provided.is_empty()
        || !problem.build.is_empty()
        || !problem.functions().is_empty()
    {
        return join::examine(languages, problem, submission);
    }
    let mut program = languages.examine(submission)?;
    let (own, is_chosen) = (languages.get(&program.language)?, submission.language.is_some());
    program.language.clone_from(&allowed(languages, problem.languages.as_deref(), own, is_chosen)?.id);
    Ok(program)
}

/// The language to judge in. A `.py` file runs under PyPy where that is allowed and CPython is not.
pub(super) fn allowed<'a>(
    languages: &'a Languages,
    ids: Option<&[String]>,
    own: &'a Language,
    is_chosen: bool,
) -> Result<&'a Language, Fault> {
    let Some(ids) = ids else { return Ok(own) };
    let known = || ids.iter().flat_map(|id| languages.get(id));
    let twin = known().find(|it| !is_chosen && it.extensions == own.extensions);
    let refusal = || Fault::files(format!("this problem does not take {}; use {}", own.id, ids.join(" or ")));
    known().find(|it| it.id == own.id).or(twin).ok_or_else(refusal)
}
