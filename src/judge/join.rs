//! Joins a problem's provided files to a submission, whose files are put where that code looks for them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::examine::{allowed, files_at};
use crate::files::text;
use crate::language::{Family, Language, Languages, Program, Setting, SourceFile, Submission, lexer, suite};
use crate::problem::Problem;

/// Each folder may have its own.
const PER_FOLDER: [&str; 3] = ["__init__.py", "mod.rs", "Cargo.toml"];

fn file_name(file: &SourceFile) -> &str {
    crate::files::last_part(&file.name)
}

pub fn examine(languages: &Languages, problem: &Problem, submission: &Submission) -> Result<Program> {
    let suite = problem.kind.suite();
    let tests = suite.map(|suite| files_at(&suite.folder)).transpose()?.unwrap_or_default();
    let framework =
        suite.and_then(|it| it.framework.as_ref()).map(|it| suite::framework(it, &tests)).transpose()?;
    let mut joined = submission.clone();
    let own = &mut joined.source.files;
    if suite.is_some() && own.len() > 1 {
        own.retain(|file| !framework.map_or_else(|| suite::steers_any(file), |it| it.ignores(file)));
    }
    let functions = problem.functions().to_vec();
    let can_call =
        Vec::from_iter(super::calls::function_languages(languages, problem).iter().map(|it| it.id.clone()));
    let ids = problem.languages.as_deref().or(framework.map(|framework| &framework.languages[..]));
    let ids = ids.or((!functions.is_empty()).then_some(&can_call));
    let found = match (languages.language_of(&joined), ids.and_then(|ids| languages.get(ids.first()?).ok())) {
        // Headers alone tell no language.
        (Err(_), Some(first)) if joined.source.files.iter().any(|file| languages.is_source(&file.name)) => {
            first
        }
        (found, _) => found?,
    };
    let language = allowed(languages, ids, found, submission.language.is_some())?;
    let language = allowed(languages, framework.map(|it| &it.languages[..]), language, true)?;

    let mut provided = BTreeMap::new();
    for path in problem.provided_for(&language.id) {
        for mut file in files_at(path)? {
            // The student's `src/` is taken off too, if it was sent.
            if language.family == Family::Rust && file.name.starts_with("src/") {
                file.name.drain(.."src/".len());
            }
            provided.insert(file.name.clone(), file);
        }
    }
    let teachers = Vec::from_iter(provided.values().chain(&tests));
    let code = teachers.iter().filter(|file| language.owns(&file.name)).map(|file| text::decode(&file.bytes));
    let code: String = code.collect::<Vec<_>>().join("\n");
    let own = &mut joined.source.files;
    if !teachers.is_empty() {
        leave_outer_folders(own, &code, languages);
    }
    let wanted = wanted_names(problem, language, &code, &teachers);
    let note = rename_lone_source(own, &wanted, language, languages);
    let is_replaced = |file: &SourceFile| {
        let is_unique = !PER_FOLDER.contains(&file_name(file)) && languages.is_source(&file.name);
        teachers.iter().any(|it| it.name == file.name || is_unique && file_name(it) == file_name(file))
    };
    let replaced = Vec::from_iter(own.extract_if(.., |file| is_replaced(file)).map(|file| file.name));
    if own.is_empty() && !replaced.is_empty() {
        let message =
            format!("{}: the problem has its own file of this name; rename yours", replaced.join(", "));
        return Err(crate::base::Fault::files(message).into());
    }
    let missing =
        Vec::from_iter(wanted.iter().filter(|name| own.iter().all(|file| file_name(file) != **name)));

    let rules = problem.build_for(&language.id);
    let (names, is_library) = (provided.keys().cloned().collect(), suite.is_some() || !functions.is_empty());
    let setting =
        Setting { provided: names, flags: rules.flags, forbid: rules.forbid, is_library, functions };
    own.extend(provided.into_values());
    joined.language = Some(language.id.clone());
    let mut program = languages.examine_in(&joined, &setting)?;
    program.notes.extend(note);
    program.notes.extend(
        missing.iter().map(|name| format!("the problem expects a file named {name}, which was not sent")),
    );
    Ok(program)
}

/// Takes off the folders that hold all of the student's code, unless the problem's code names them.
fn leave_outer_folders(own: &mut [SourceFile], teachers_code: &str, languages: &Languages) {
    loop {
        let mut sources = own.iter().filter(|file| languages.is_source(&file.name));
        let Some((folder, _)) = sources.clone().next().and_then(|file| file.name.split_once('/')) else {
            return;
        };
        let prefix = format!("{folder}/");
        let is_package = own.iter().any(|file| file.name == format!("{prefix}__init__.py"));
        let is_module = own.iter().any(|file| file.name.starts_with(&format!("{prefix}{folder}.")));
        let mentions = [
            format!("import {folder}."),
            format!("from {folder}."),
            format!("from {folder} "),
            format!("\"{prefix}"),
        ];
        let is_named = !is_module && mentions.iter().any(|mention| teachers_code.contains(mention));
        let names: BTreeSet<&str> =
            own.iter().map(|it| it.name.strip_prefix(&prefix).unwrap_or(&it.name)).collect();
        if is_package
            || is_named
            || names.len() < own.len()
            || !sources.all(|it| it.name.starts_with(&prefix))
        {
            return;
        }
        for file in own.iter_mut().filter(|file| file.name.starts_with(&prefix)) {
            file.name.drain(..prefix.len());
        }
    }
}

/// The files that the problem's code imports by name, as an accepted solution has them.
fn wanted_names<'a>(
    problem: &'a Problem,
    language: &Language,
    code: &str,
    teachers: &[&SourceFile],
) -> Vec<&'a str> {
    let is_import = |line: &&str| {
        lexer::tokens(line)
            .any(|it| ["import", "require", "require_relative", "mod", "include"].contains(&it))
    };
    let imports = Vec::from_iter(code.lines().filter(is_import));
    let is_imported = |name: &str| match language.family {
        Family::Java | Family::Kotlin | Family::Go => false,
        Family::C => imports.iter().any(|line| line.contains(&format!("\"{name}\""))),
        _ => {
            language.owns(name)
                && imports.iter().any(|line| lexer::tokens(line).any(|it| Some(it) == name.split('.').next()))
        }
    };
    let is_wanted = |name: &&str| is_imported(name) && teachers.iter().all(|file| file_name(file) != *name);
    problem.file_names.iter().map(String::as_str).filter(is_wanted).collect()
}

/// An LMS renames files, and pasted code has no name. Returns a note if it renamed one.
fn rename_lone_source(
    own: &mut [SourceFile],
    wanted: &[&str],
    language: &Language,
    languages: &Languages,
) -> Option<String> {
    let is_alone = own.len() == 1;
    let mut sources = own.iter_mut().filter(|file| is_alone || languages.is_source(&file.name));
    let (Some(only), None) = (sources.next(), sources.next()) else { return None };
    let name = match wanted {
        _ if only.name.to_lowercase().ends_with(".ipynb") => {
            format!("{}.ipynb", wanted.first()?.split('.').next()?)
        }
        [name] if language.owns(name) == (language.owns(&only.name) || !languages.is_source(&only.name)) => {
            (*name).to_owned()
        }
        _ if !languages.is_source(&only.name) && !only.name.to_lowercase().ends_with(".txt") => {
            format!("{}.{}", only.name, language.extensions[0])
        }
        _ => return None,
    };
    (file_name(only) != name)
        .then(|| format!("{} was read as {name}", std::mem::replace(&mut only.name, name.clone())))
}
