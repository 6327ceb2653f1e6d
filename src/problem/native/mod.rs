//! Reads Minos's own format: a folder with a `problem.toml`.

mod checker;
mod described;
mod groups;
mod kind;
mod spec;
mod test_files;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use self::spec::{LimitsSpec, ModelSpec, Spec};
use super::lock::Lock;
use super::{
    Demand, JuryProgram, Limits, MOST_PASSES, Model, ModelCode, Portable, Problem, Protocol, Solution,
    Statement, TimeLimit, Verdict,
};
use crate::files::{self, text};

pub const SPEC: &str = "problem.toml";

const TESTLIB: &str = "testlib.h";

const LABELS: [(&str, Verdict); 6] = [
    ("accepted", Verdict::Ac),
    ("wrong_answer", Verdict::Wa),
    ("time_limit_exceeded", Verdict::Tle),
    ("memory_limit_exceeded", Verdict::Mle),
    ("output_limit_exceeded", Verdict::Ole),
    ("run_time_error", Verdict::Rte),
];

pub fn read(root: &Path) -> Result<Problem> {
    let path = root.join(SPEC);
    let spec: Spec = files::spec::read(&path, spec::FORMAT)?;
    let mut problem = settings(root, &spec).with_context(|| path.display().to_string())?;
    problem.statements = statements(root)?;
    problem.solutions = solutions(root)?;
    problem.provided = kind::provided(root)?;
    if spec.suite.is_some() || !problem.provided.is_empty() {
        let accepted = files::descendants(&root.join("solutions/accepted"))?;
        problem.file_names = accepted.iter().map(|path| files::name_of(path)).collect();
    }
    if let Some(suite) = spec.suite {
        return kind::with_suite(problem, root, suite, spec.groups)
            .with_context(|| path.display().to_string());
    }
    let lock = Lock::read(root)?.unwrap_or_default();
    groups::add_tests(&mut problem, root, &root.join("tests"), spec.groups)?;
    problem.missing_tests = missing_group(&problem, &lock);
    problem.limits_section = described::limits(&problem)?;
    problem
        .statements
        .iter_mut()
        .for_each(|statement| statement.appendix.clone_from(&problem.limits_section));
    Ok(Problem { seed: lock.seed, ..problem })
}

/// A folder with no `problem.toml`, that holds only tests.
pub fn read_bare(root: &Path) -> Result<Problem> {
    let mut problem =
        Problem { native: false, statements: statements(root)?, ..settings(root, &Spec::default())? };
    let folder = Some(root.join("tests")).filter(|folder| folder.is_dir()).unwrap_or(root.to_owned());
    groups::add_tests(&mut problem, root, &folder, Vec::new())?;
    Ok(problem)
}

/// A copy of a problem may lack its hidden folders, which its lock still lists.
fn missing_group(problem: &Problem, lock: &Lock) -> Option<String> {
    let mut locked = lock.hashes().into_keys().filter_map(|test| Some(test.split_once('/')?.0));
    let gone = locked.find(|name| problem.groups.iter().all(|group| group.name != *name))?;
    Some(format!(
        "lacks tests/{gone}/, which tests.lock lists; restore it, or run `minos gen` if it was removed on purpose"
    ))
}

fn settings(root: &Path, spec: &Spec) -> Result<Problem> {
    let programs = &spec.programs;
    let resources: Vec<_> = programs.shared.iter().map(|name| existing(root, name)).collect::<Result<_>>()?;
    let program = |name: &Option<String>| -> Result<Option<JuryProgram>> {
        let path = name.as_ref().map(|name| existing(root, name)).transpose()?;
        Ok(path.map(|path| {
            let header =
                [path.with_file_name(TESTLIB), root.join(TESTLIB)].into_iter().find(|it| it.is_file());
            let header = header.filter(|_| programs.protocol == Protocol::Testlib);
            let resources =
                resources.iter().cloned().chain(header.filter(|it| !resources.contains(it))).collect();
            JuryProgram { resources, protocol: programs.protocol, ..JuryProgram::at(path) }
        }))
    };
    let mut problem = Problem {
        title: spec.title.clone(),
        limits: limits(&spec.limits)?,
        passes: spec.limits.passes,
        model: spec.model.as_ref().map(|model| self::model(root, model)).transpose()?,
        description: described::of(spec)?,
        generator: program(&programs.generator)?,
        validators: program(&programs.validator)?.into_iter().collect(),
        solver: program(&programs.solver)?,
        interactor: program(&programs.interactor)?,
        portable: Portable {
            checker: program(&spec.portable.checker)?,
            validator: program(&spec.portable.validator)?,
        },
        bounds: spec.bounds.clone(),
        languages: spec.languages.clone(),
        build: spec.build.clone(),
        native: true,
        exact_numbers: spec.checker.exact_integers.unwrap_or(true),
        ..Problem::default()
    };
    problem.kind = kind::of_io(spec, &problem)?;
    for call in &spec.stress.calls {
        ensure!(
            problem.generator.is_some() || problem.model.is_some(),
            "[stress] lists generator calls, but there is no generator; add `generator` under [programs]"
        );
        let args =
            shlex::split(call).with_context(|| format!("the call `{call}` leaves a quote open; close it"))?;
        problem.stress_calls.push(args);
    }
    (problem.checker, problem.checker_args) =
        checker::choose(&spec.checker, program(&programs.checker)?, &problem)?;
    Ok(problem)
}

fn existing(root: &Path, name: &str) -> Result<std::path::PathBuf> {
    let inside = files::archive::safe_name(name).ok().filter(|name| !name.is_empty());
    let path =
        root.join(inside.with_context(|| format!("`{name}` is not in the problem's folder; move it there"))?);
    ensure!(path.exists(), "names `{name}`, which does not exist; add it, or correct the name");
    Ok(path)
}

fn limits(spec: &LimitsSpec) -> Result<Limits> {
    ensure!(
        spec.passes.is_none_or(|passes| (2..=MOST_PASSES).contains(&passes)),
        "`passes` is out of range; choose from 2 to {MOST_PASSES}"
    );
    let usual = Limits::default();
    let limits = Limits {
        time: spec.time.map_or(usual.time, |time| TimeLimit::Given(time.0)),
        memory: spec.memory.map_or(usual.memory, |size| size.0),
        output: spec.output.map_or(usual.output, |size| size.0),
        processes: spec.processes,
        code: spec.code.map(|size| size.0),
        time_multipliers: spec.multipliers.unwrap_or(true),
        ..usual
    };
    limits.checked()
}

fn model(root: &Path, spec: &ModelSpec) -> Result<Model> {
    let code = match (&spec.name, &spec.file) {
        (Some(name), None) => ModelCode::Bundled(minos_judge::model::find(name).with_context(|| {
            let known: Vec<_> = minos_judge::model::names().collect();
            format!("there is no model named `{name}`; choose one of {}, or give a `file`", known.join(", "))
        })?),
        (None, Some(file)) => ModelCode::File(existing(root, file)?),
        _ => bail!("[model] needs either `name` or `file`; give exactly one"),
    };
    let name = spec.name.clone().or(spec.file.clone()).unwrap_or_default();
    Ok(Model { name, code, options: spec.options.clone() })
}

/// `statement.md`, and translations such as `statement.zh.md`.
fn statements(root: &Path) -> Result<Vec<Statement>> {
    let mut statements: Vec<_> =
        files::children(root)?.into_iter().filter_map(|path| Statement::named("statement", path)).collect();
    Statement::keep_best(&mut statements);
    Ok(statements)
}

fn solutions(root: &Path) -> Result<Vec<Solution>> {
    let mut solutions = Vec::new();
    for folder in files::children(&root.join("solutions"))?.into_iter().filter(|path| path.is_dir()) {
        let label = files::name_of(&folder);
        let Some((_, verdict)) = LABELS.iter().find(|(known, _)| *known == label) else {
            bail!(
                "{}: is not a label; {}",
                folder.display(),
                text::suggest(&label, LABELS.map(|(known, _)| known))
            );
        };
        solutions.extend(files::children(&folder)?.into_iter().map(|path| Solution {
            name: format!("{label}/{}", files::name_of(&path)),
            label: label.clone(),
            program: JuryProgram::at(path),
            rules: vec![Demand::First(vec![*verdict]).into()],
            settled_by: None,
            timed_tests: Vec::new(),
        }));
    }
    Ok(solutions)
}
