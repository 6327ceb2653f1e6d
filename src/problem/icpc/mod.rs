//! Reads an ICPC problem package: legacy, 2023-07-draft or 2025-09, with DOMjudge's additions.

mod constants;
mod data;
mod generators;
mod metadata;
mod scoring;
mod settings;
mod submissions;
mod yaml;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use self::metadata::Metadata;
use super::package::unsupported;
use super::{Checker, JuryProgram, Kind, Problem, Statement, StatementFormat, Test};
use crate::files::{self, MIB, text};

pub const SPEC: &str = "problem.yaml";
pub const DOMJUDGE_SPEC: &str = "domjudge-problem.ini";

pub fn read(root: &Path) -> Result<Problem> {
    let metadata = metadata::read(root)?;
    if root.join("static_validator").exists() {
        return Err(unsupported("static validators"))
            .context(root.join("static_validator").display().to_string());
    }
    if metadata.constants.is_empty() {
        return read_contents(root, root, metadata);
    }
    let copy = constants::filled_in_copy(root, &metadata.constants)?;
    let problem = read_contents(copy.path(), root, metadata)?;
    Ok(Problem { root: copy.path().to_owned(), unpacked: Some(copy), ..problem })
}

/// `root` is `original`, or its copy with the constants filled in.
fn read_contents(root: &Path, original: &Path, metadata: Metadata) -> Result<Problem> {
    let in_package = || root.display().to_string();
    let validator = output_validator(root, &metadata).with_context(in_package)?;
    let (data, mut tests) = data::read(root, &metadata, validator.is_none())?;
    let groups = scoring::groups(&data, &metadata, &mut tests).with_context(in_package)?;
    let (checker, interactor) = match validator {
        Some(validator) if metadata.interactive => (Checker::Interactor, Some(validator)),
        Some(validator) => (Checker::Program(validator), None),
        None => (Checker::Tokens, None),
    };
    let statements = statements(root)?;
    let missing_tests = missing_tests(original, &tests)?;
    let mut problem = Problem {
        title: metadata.title.or_else(|| title_in(statements.first()?)).unwrap_or_default(),
        statements,
        missing_tests,
        limits: metadata.limits,
        checker_args: tests.last().map(|test| test.checker_args.clone()).unwrap_or_default(),
        tests,
        groups,
        exact_data: true,
        assumes_pypy: true,
        kind: if metadata.submit_answer { Kind::outputs(None) } else { Kind::Streams },
        checker,
        interactor,
        passes: metadata.passes,
        validators: children_of(root, &["input_validators", "input_format_validators"])?
            .map(JuryProgram::at)
            .collect(),
        languages: metadata.languages.map(|codes| codes.iter().flat_map(|code| languages(code)).collect()),
        ..Problem::default()
    };
    for folder in children_of(root, &["include"])? {
        problem
            .provided
            .extend(languages(&files::name_of(&folder)).into_iter().map(|id| (id, vec![folder.clone()])));
    }
    problem.solutions = submissions::read(root, &problem, &data, metadata.legacy, metadata.scoring)?;
    Ok(problem)
}

/// BAPCtools can leave the secret tests, and their flags too, to be written from `generators.yaml`.
fn missing_tests(root: &Path, tests: &[Test]) -> Result<Option<String>> {
    let recipes = root.join("generators/generators.yaml");
    let has_secret = !tests.iter().all(Test::is_sample);
    if !recipes.exists() {
        return Ok((!has_secret).then(|| "has only its samples; restore data/secret/".into()));
    }
    if has_secret {
        let absent = generators::absent_test(&recipes, tests)?;
        return Ok(absent.map(|name| format!("lacks its generated test {name}; run `bt generate`")));
    }
    ensure!(
        !text::read(&recipes, 16 * MIB)?.contains("output_validator_")
            || tests.iter().any(|test| !test.checker_args.is_empty()),
        "{}: holds the validator's flags, and Minos does not run it; run `bt generate` first",
        recipes.display()
    );
    Ok(Some("has only its samples; `bt generate` makes its other tests".into()))
}

fn children_of(root: &Path, folders: &[&str]) -> Result<impl Iterator<Item = PathBuf> + use<>> {
    let children: Vec<_> =
        folders.iter().map(|folder| files::children(&root.join(folder))).collect::<Result<_>>()?;
    Ok(children.into_iter().flatten())
}

fn output_validator(root: &Path, metadata: &Metadata) -> Result<Option<JuryProgram>> {
    let is_needed = metadata.custom_validator || metadata.interactive || metadata.passes.is_some();
    if metadata.legacy && !is_needed {
        return Ok(None);
    }
    let mut programs: Vec<PathBuf> = children_of(root, &["output_validators"])?.collect();
    match &files::children(&root.join("output_validator"))?[..] {
        [] => {}
        [only] if only.is_dir() => programs = vec![only.clone()],
        _ => programs = vec![root.join("output_validator")],
    }
    // Loose files, such as a source and its header, are one program.
    if programs.len() > 1 && programs.iter().all(|path| path.is_file()) {
        programs = vec![root.join("output_validators")];
    }
    match &programs[..] {
        [] if is_needed => {
            bail!("problem.yaml calls for an output validator, but there is none; add its folder")
        }
        [] => Ok(None),
        [only] => Ok(Some(JuryProgram::at(only.clone()))),
        _ => Err(unsupported("more than one output validator")),
    }
}

fn statements(root: &Path) -> Result<Vec<Statement>> {
    let files = children_of(root, &["statement", "problem_statement", ""])?;
    let mut statements: Vec<_> = files.filter_map(|path| Statement::named("problem", path)).collect();
    Statement::keep_best(&mut statements);
    Ok(statements)
}

/// A legacy package need name itself only in its statement.
fn title_in(statement: &Statement) -> Option<String> {
    let source =
        (statement.format == StatementFormat::Latex).then(|| text::read(&statement.path, MIB).ok())??;
    let after = |mark: &str, end: char| Some(source.split_once(mark)?.1.split(end).next()?.trim().to_owned());
    after("plainproblemname:", '\n').or_else(|| after("\\problemname{", '}'))
}

/// Minos's id for one of the format's language codes.
fn language(code: &str) -> String {
    match code {
        "python3" | "python3numpy" => "python",
        "cppgmp" => "cpp",
        "cgmp" => "c",
        same => same,
    }
    .to_owned()
}

/// The format does not tell CPython from PyPy.
fn languages(code: &str) -> Vec<String> {
    let id = language(code);
    if id == "python" { vec![id, "pypy".into()] } else { vec![id] }
}
