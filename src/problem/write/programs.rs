//! The package's validators, which other systems run only if they are in C, C++ or Python.

use anyhow::{Result, bail, ensure};

use super::{Export, Package, Version, plain_name};
use crate::files::{self, MIB, text};
use crate::grammar::Description;
use crate::problem::{Checker, JuryProgram, Problem, Protocol};

const SOURCE_LIMIT: u64 = 16 * MIB;
const C_ENDINGS: [&str; 5] = [".c", ".cc", ".cpp", ".cxx", ".c++"];
const PYTHON_ENDINGS: [&str; 2] = [".py", ".py3"];

/// How outputs are checked.
#[derive(Default)]
pub struct Validation {
    pub is_custom: bool,
    pub flags: Vec<String>,
    /// Whether an accepted output may earn a part of its points.
    pub gives_scores: bool,
}

impl JuryProgram {
    /// Whether every ICPC system can build it: one Python file, or C or C++ with its headers.
    pub fn is_portable(&self) -> bool {
        let ends_in = |path: &std::path::Path, endings: &[&str]| {
            endings.iter().any(|ending| files::name_of(path).ends_with(ending))
        };
        let is_python = ends_in(&self.path, &PYTHON_ENDINGS)
            && !self.resources.iter().any(|resource| ends_in(resource, &PYTHON_ENDINGS) || resource.is_dir());
        let inside = files::descendants(&self.path).unwrap_or_default();
        let is_c = inside.iter().chain([&self.path]).any(|path| ends_in(path, &C_ENDINGS));
        self.protocol == Protocol::Icpc && (is_python || is_c)
    }
}

pub fn add_output_validator(package: &mut Package, plan: &Export) -> Result<Validation> {
    let problem = plan.problem;
    let folder = match plan.version {
        Version::Current => "output_validator",
        Version::Legacy => "output_validators/checker",
    };
    ensure!(
        problem.passes.is_none() || plan.version == Version::Current,
        "is multi-pass, which the legacy format cannot express; use --to icpc"
    );
    let mut validation =
        Validation { is_custom: true, flags: problem.checker_args.clone(), gives_scores: false };
    match (chosen_checker(problem)?, &problem.checker) {
        (Some(program), _) => {
            let sources = sources(program)?;
            validation.gives_scores = match problem.checker {
                Checker::Path => problem.checker_args.iter().any(|flag| flag == "accept=partial"),
                _ => sources
                    .iter()
                    .any(|(_, text)| text.contains("score.txt") || text.contains("score_multiplier")),
            };
            sources.into_iter().for_each(|(name, text)| package.add(format!("{folder}/{name}"), text));
        }
        (None, Checker::Tokens) => validation.is_custom = false,
        (None, kind) => {
            package.add(format!("{folder}/lines.py"), include_str!("lines.py"));
            validation.flags.extend(matches!(kind, Checker::Lines).then(|| "any_order".into()));
        }
    }
    ensure!(
        !validation.gives_scores || (plan.scoring && plan.version == Version::Current),
        "has a checker that gives partial scores, which this kind of package drops; use --to icpc --scoring"
    );
    Ok(validation)
}

/// The program that judges outputs, unless a plain comparison does.
fn chosen_checker(problem: &Problem) -> Result<Option<&JuryProgram>> {
    let (role, program) = match (&problem.interactor, &problem.portable.checker, &problem.checker) {
        (Some(interactor), _, Checker::Interactor) => ("interactor", interactor),
        (Some(_), ..) => {
            bail!("has both an interactor and a checker, where a package has one program; join them")
        }
        (None, Some(checker), _) | (None, None, Checker::Program(checker)) => ("checker", checker),
        (None, None, Checker::Path) => bail!(
            "has a `path` checker, which is Rust that other systems do not build; \
             add one in Python or C++ as `checker` under [portable]"
        ),
        (None, None, _) => return Ok(None),
    };
    ensure!(
        program.is_portable(),
        "has the {role} {}, which other systems do not run; write it as C, C++ or one file of Python that exits \
         with 42 or 43{}",
        files::name_of(&program.path),
        if problem.interactor.is_none() { ", and name that as `checker` under [portable]" } else { "" }
    );
    Ok(Some(program))
}

pub fn add_input_validators(package: &mut Package, problem: &Problem) -> Result<()> {
    let validators = problem.portable.validator.iter().chain(&problem.validators);
    let portable: Vec<&JuryProgram> = validators.filter(|validator| validator.is_portable()).collect();
    if let Some(Description::Layout(shape)) = problem.description.as_deref() {
        package.add("input_validators/described.py", super::validator::python(shape));
    } else if portable.is_empty() {
        package.add("input_validators/plain_text.py", include_str!("plain_text.py"));
        package.notes.push(
            "there is no input validator in C, C++ or Python, so the package's own checks only that inputs are \
             text; name one as `validator` under [portable]"
                .into(),
        );
    }
    portable.into_iter().try_for_each(|validator| add(package, "input_validators", validator))
}

/// Adds a program to a folder that holds several: as one file, or else as a folder of its own.
pub fn add(package: &mut Package, folder: &str, program: &JuryProgram) -> Result<()> {
    let mut name = plain_name(&files::name_of(&program.path));
    let is_taken = |name: &str| {
        let path = format!("{folder}/{name}");
        package.files.iter().any(|(known, _)| *known == path || known.starts_with(&format!("{path}/")))
    };
    while is_taken(&name) {
        name.insert(0, 'x');
    }
    let sources = sources(program)?;
    let is_one_file = sources.len() == 1 && program.path.is_file();
    for (file, text) in sources {
        let path = if is_one_file { name.clone() } else { format!("{}/{file}", name.replace('.', "_")) };
        package.add(format!("{folder}/{path}"), text);
    }
    Ok(())
}

/// A program's files by name, as UTF-8 with plain line ends.
fn sources(program: &JuryProgram) -> Result<Vec<(String, String)>> {
    let is_python = PYTHON_ENDINGS.iter().any(|ending| files::name_of(&program.path).ends_with(ending));
    let resources = if is_python { &[] } else { &program.resources[..] };
    let mut sources = Vec::new();
    for root in std::iter::once(&program.path).chain(resources) {
        if root.is_file() {
            sources.push((plain_name(&files::name_of(root)), text::read(root, SOURCE_LIMIT)?));
        }
        for path in files::descendants(root)? {
            sources.push((files::relative(&path, root), text::read(&path, SOURCE_LIMIT)?));
        }
    }
    Ok(sources)
}
