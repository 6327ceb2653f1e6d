//! The public part of a problem, as a problem that students can judge their work on before handing in.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use toml::{Table, Value};

use crate::files::archive::{self, NamedFile};
use crate::files::{self, text};
use crate::judge::Snapshot;
use crate::problem::{
    self, Checker, JuryProgram, Kind, ModelCode, Problem, Protocol, StatementFormat, Test, Typed,
};

const PICTURES: [&str; 7] = ["png", "jpg", "jpeg", "gif", "svg", "webp", "pdf"];

/// Writes a zip if `out` is named like one, and else a folder. Returns why `minos judge` cannot use it, if so.
pub fn write(snapshot: &Snapshot, with_checker: bool, out: &Path) -> Result<Option<&'static str>> {
    let problem = snapshot.original();
    let mut files = statements(problem)?;
    let (starters, handouts): (Vec<_>, Vec<_>) =
        snapshot.handouts()?.into_iter().partition(|it| it.name.starts_with("starter/"));
    files.extend(starters);
    let handouts = handouts.into_iter();
    files.extend(handouts.map(|file| NamedFile { name: format!("attachments/{}", file.name), ..file }));
    for (language, paths) in &problem.provided {
        // ICPC's `default` has no like; with it the copy cannot judge.
        paths.iter().try_for_each(|path| add_folder(&mut files, &format!("provided/{language}"), path))?;
    }
    if let Some(suite) = problem.kind.suite() {
        let shown = files::named_descendants(&suite.folder)?.into_iter();
        for (name, path) in shown.map(|(name, path)| (name.display().to_string(), path)) {
            let is_shown =
                !suite.hidden_files.contains(&name) && problem.tests.iter().any(|test| test.public);
            files.extend(is_shown.then(|| packed(format!("suite/{name}"), &path)).transpose()?);
        }
    }
    // A package's other public tests are secret ones with `full_feedback`, which only a failure shows.
    let is_given = |test: &Test| test.public && (problem.native || test.is_sample());
    let public: Vec<_> =
        problem.tests.iter().zip(&*snapshot.cases).filter(|(test, _)| is_given(test)).collect();
    ensure!(
        !public.is_empty()
            || problem.interactor.is_some()
            || !problem.kind.takes_any_input()
            || !problem.functions().is_empty(),
        "{}: has no public test; put one in tests/sample/",
        problem.name
    );
    let tests: Vec<&Test> = public.iter().map(|(test, _)| *test).collect();
    let obstacle = match Kit::new(snapshot, &tests, with_checker) {
        Ok(kit) => kit.add_to(&mut files).map(|()| None)?,
        Err(obstacle) => Some(obstacle),
    };
    // An interactor's files hold its secrets, and are of use only beside the interactor itself.
    if obstacle.is_none() || problem.interactor.is_none() && problem.passes.is_none() {
        for (test, case) in public.iter().filter(|(test, _)| test.case.is_none()) {
            add_settings(&mut files, test)?;
            for (extension, data) in [("in", &case.input), ("ans", &case.answer)]
                .into_iter()
                .take(2 - usize::from(test.ignores_output))
            {
                let bytes = snapshot.reading(|_| data.read())?;
                files.push(NamedFile::new(format!("tests/{}.{extension}", test.name), bytes));
            }
        }
    }
    let readme = if obstacle.is_some() { include_str!("by_hand.md") } else { include_str!("with_minos.md") };
    files.push(NamedFile::new("README.md", format!("# {}\n\n{readme}", problem.title)));
    archive::write_zip_or_folder(out, files.into_iter().map(Ok))?;
    Ok(obstacle)
}

fn add_folder(files: &mut Vec<NamedFile>, name: &str, folder: &Path) -> Result<()> {
    for (inner, path) in files::named_descendants(folder)? {
        files.push(packed(format!("{name}/{}", inner.display()), &path)?);
    }
    Ok(())
}

/// What a test has beside its input and its answer.
fn add_settings(files: &mut Vec<NamedFile>, test: &Test) -> Result<()> {
    let name = |extension: &str| format!("tests/{}.{extension}", test.name);
    if !test.program_args.is_empty() {
        files.push(NamedFile::new(
            name("args"),
            shlex::try_join(test.program_args.iter().map(String::as_str))? + "\n",
        ));
    }
    files.extend(
        (test.exit_status != 0).then(|| NamedFile::new(name("status"), format!("{}\n", test.exit_status))),
    );
    test.files.iter().try_for_each(|folder| add_folder(files, &name("files"), folder))?;
    test.expected.iter().try_for_each(|folder| add_folder(files, &name("expected"), folder))
}

fn packed(name: String, path: &Path) -> Result<NamedFile> {
    Ok(NamedFile::new(name, files::read(path, problem::TEST_FILE_LIMIT)?))
}

/// Each statement, with the pictures that it names.
fn statements(problem: &Problem) -> Result<Vec<NamedFile>> {
    let (mut files, mut pictures) = (Vec::new(), BTreeSet::new());
    for (index, statement) in problem.statements.iter().enumerate() {
        let extension = statement.path.extension().unwrap_or_default().to_string_lossy();
        let tag = if index == 0 { String::new() } else { format!(".{}", statement.language) };
        let name = format!("statement{tag}.{extension}");
        let is_extended = !statement.appendix.is_empty() && statement.format == StatementFormat::Markdown;
        let file = if is_extended {
            NamedFile::new(name, statement.source()?)
        } else {
            packed(name, &statement.path)?
        };
        let (folder, source) = (statement.path.parent().unwrap_or(&problem.root), text::decode(&file.bytes));
        for path in files::descendants(folder)? {
            let name = files::relative(&path, folder);
            let Some((stem, extension)) = name.rsplit_once('.') else { continue };
            // LaTeX may leave the extension out.
            let is_named = source.contains(&name) || source.contains(&format!("{{{stem}}}"));
            if PICTURES.contains(&&*extension.to_lowercase()) && is_named && pictures.insert(name.clone()) {
                files.push(packed(name, &path)?);
            }
        }
        files.push(file);
    }
    Ok(files)
}

/// A `problem.toml` that judges as the real one does, and the programs that it names.
struct Kit<'a> {
    spec: Table,
    programs: Vec<&'a Path>,
}

const SECRET: &str =
    "its checker may hold a solution, so it is left out; add --with-checker if students may read it";
const NOTHING_PUBLIC: &str = "it has no public test";
const FOREIGN: &str = "its way of checking cannot be written in a problem.toml";

impl<'a> Kit<'a> {
    fn new(snapshot: &'a Snapshot, tests: &[&Test], with_checker: bool) -> Result<Self, &'static str> {
        let problem = snapshot.original();
        let is_alike = |test: &&Test| test.checker_args == tests[0].checker_args;
        if tests.is_empty() {
            return Err(NOTHING_PUBLIC);
        } else if problem.provided.contains_key("default") || !tests.iter().all(is_alike) {
            return Err(FOREIGN);
        }
        let mut kit = Self {
            spec: Table::from_iter([("title".into(), problem.title.clone().into())]),
            programs: Vec::new(),
        };
        kit.set("limits", "time", humantime::format_duration(snapshot.time_limit).to_string());
        kit.set("limits", "memory", format!("{}MiB", problem.limits.memory.div_ceil(files::MIB)));
        kit.set("limits", "output", format!("{}KiB", problem.limits.output.div_ceil(files::KIB)));
        if !problem.limits.time_multipliers {
            kit.set("limits", "multipliers", false);
        }
        problem.limits.code.into_iter().for_each(|bytes| kit.set("limits", "code", format!("{bytes}B")));
        kit.spec.extend(problem.languages.clone().map(|languages| ("languages".into(), languages.into())));
        problem.passes.into_iter().for_each(|passes| kit.set("limits", "passes", passes));
        if problem.limits.processes {
            kit.set("limits", "processes", true);
        }
        for (language, rules) in &problem.build {
            kit.set("build", language, Value::try_from(rules).map_err(|_| FOREIGN)?);
        }
        kit.set_kind(problem, tests);
        if let Some(Typed::Functions(functions)) = problem.description.as_ref().map(|it| &it.typed) {
            kit.spec.insert("functions".into(), Value::try_from(functions).map_err(|_| FOREIGN)?);
        }
        if problem.kind.suite().is_none() {
            kit.set_checker(problem, &tests[0].checker_args)?;
        }
        if !kit.programs.is_empty() && !with_checker {
            return Err(SECRET);
        }
        Ok(kit)
    }

    fn set(&mut self, table: &str, key: &str, value: impl Into<Value>) {
        if let Value::Table(table) = self.spec.entry(table).or_insert_with(|| Table::new().into()) {
            table.insert(key.into(), value.into());
        }
    }

    fn set_kind(&mut self, problem: &Problem, tests: &[&Test]) {
        match &problem.kind {
            Kind::Streams | Kind::Functions => {}
            Kind::Files { input, output } => {
                input.iter().for_each(|name| self.set("io", "input", &**name));
                output.iter().for_each(|name| self.set("io", "output", &**name));
            }
            Kind::Outputs { pattern } => {
                self.set("io", "submit", "outputs");
                self.set("io", "outputs", &**pattern);
            }
            Kind::Suite(suite) => {
                match &suite.framework {
                    Some(framework) => self.set("suite", "framework", &**framework),
                    None => self.set("suite", "command", suite.command.clone()),
                }
                self.set("suite", "run_disabled", suite.run_disabled);
                // The copy has no solution to list them by.
                self.set("suite", "cases", Vec::from_iter(tests.iter().filter_map(|test| test.case.clone())));
                let group = toml::toml! { name = "public" public = true scoring = "each" };
                self.spec.insert("groups".into(), vec![group].into());
            }
        }
    }

    fn set_checker(&mut self, problem: &'a Problem, args: &[String]) -> Result<(), &'static str> {
        let args: Vec<&str> = args.iter().map(String::as_str).collect();
        match (&problem.checker, &problem.interactor, &problem.model, &args[..]) {
            (Checker::Interactor, Some(interactor), _, []) => self.set_program("interactor", interactor)?,
            (_, Some(_), ..) => return Err(FOREIGN),
            (Checker::Program(checker), _, _, [] | ["--testset", _]) => {
                self.set_program("checker", checker)?
            }
            (Checker::Exact, ..) => self.set("checker", "kind", "exact"),
            (Checker::Lines, ..) => self.set("checker", "kind", "lines"),
            (Checker::Tokens, ..) => {
                self.set("checker", "ignore_case", !args.contains(&"case_sensitive"));
                match args.iter().filter(|arg| **arg != "case_sensitive").collect::<Vec<_>>()[..] {
                    [] if !problem.functions().is_empty() => self.set("checker", "kind", "tokens"),
                    [] => (),
                    [&"float_tolerance", tolerance] => {
                        if !problem.exact_numbers {
                            self.set("checker", "exact_integers", false);
                        }
                        self.set("checker", "tolerance", tolerance.parse::<f64>().map_err(|_| FOREIGN)?)
                    }
                    _ => return Err(FOREIGN),
                }
            }
            (Checker::Path, _, Some(model), [accept]) => {
                self.set("checker", "accept", accept.trim_start_matches("accept="));
                self.set("model", "options", model.options.clone());
                match &model.code {
                    ModelCode::Bundled(_) => self.set("model", "name", model.name.clone()),
                    ModelCode::File(path) => {
                        self.set("model", "file", files::name_of(path));
                        self.programs.push(path);
                    }
                }
            }
            _ => return Err(FOREIGN),
        }
        Ok(())
    }

    fn set_program(&mut self, role: &str, program: &'a JuryProgram) -> Result<(), &'static str> {
        if program.entry.is_some() {
            return Err(FOREIGN);
        } else if program.protocol == Protocol::Testlib {
            self.set("programs", "protocol", "testlib");
        }
        self.set("programs", role, files::name_of(&program.path));
        self.set(
            "programs",
            "shared",
            program.resources.iter().map(|path| files::name_of(path)).collect::<Vec<_>>(),
        );
        self.programs.extend(program.resources.iter().chain([&program.path]).map(|path| path.as_path()));
        Ok(())
    }

    fn add_to(self, files: &mut Vec<NamedFile>) -> Result<()> {
        files.push(NamedFile::new("problem.toml", toml::to_string(&self.spec)?));
        for program in self.programs {
            let paths =
                if program.is_dir() { files::descendants(program)? } else { vec![program.to_owned()] };
            for path in paths {
                files.push(packed(files::relative(&path, program.parent().unwrap_or(program)), &path)?);
            }
        }
        Ok(())
    }
}
