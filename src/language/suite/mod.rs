//! Test frameworks, and a program joined to a suite's files and to the harness that runs them.

mod cargo;
mod compiled;

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, bail};
use globset::Glob;
use include_dir::{Dir, include_dir};
use serde::Deserialize;

pub use cargo::binary_of;

use super::{Build, Builder, Family, Languages, Program, SourceFile};
use crate::base::{Blame, Fault};
use crate::files::spec::Span;
use crate::files::text;

static HARNESSES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/suite/harnesses");
const SYSTEM_JARS: &str = "/usr/share/java";

/// An entry of `frameworks.toml`, which explains the fields.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Framework {
    pub name: String,
    title: String,
    pub languages: Vec<String>,
    pub batch: bool,
    startup: Option<Span>,
    install: String,
    harness: String,
    ignore: Vec<String>,
    markers: Vec<String>,
    when: String,
    jars: Vec<String>,
    flags: Vec<String>,
    libraries: Vec<String>,
    run: Vec<String>,
    check: Vec<String>,
    probe: String,
    probe_with: Vec<String>,
}

pub fn frameworks() -> &'static [Framework] {
    #[derive(Deserialize)]
    struct Table {
        frameworks: Vec<Framework>,
    }
    static TABLE: LazyLock<Table> = LazyLock::new(|| {
        toml::from_str(include_str!("frameworks.toml")).expect("the embedded table is valid")
    });
    &TABLE.frameworks
}

/// The framework of this name that suits the suite's files.
pub fn framework(name: &str, suite: &[SourceFile]) -> Result<&'static Framework> {
    let suits = |it: &&Framework| it.when.is_empty() || suite.iter().any(|file| holds(file, &it.when));
    match frameworks().iter().filter(|it| it.name == name).find(suits) {
        Some(framework) => Ok(framework),
        None => {
            let mut names = Vec::from_iter(frameworks().iter().map(|it| it.name.as_str()));
            names.dedup();
            bail!("`{name}` is not a known framework; {}", text::suggest(name, names))
        }
    }
}

fn holds(file: &SourceFile, text: &str) -> bool {
    memchr::memmem::find(&file.bytes, text.as_bytes()).is_some()
}

fn harness(name: &str) -> SourceFile {
    let contents = HARNESSES.get_file(name).expect("the table names embedded files").contents();
    SourceFile::new(format!(".minos/{name}"), contents)
}

/// Whether a student's file could steer a run by some command, whichever framework that uses.
pub fn steers_any(file: &SourceFile) -> bool {
    frameworks().iter().filter(|it| it.languages[0] == "python").any(|it| it.ignores(file))
}

impl Framework {
    pub fn title(&self) -> &str {
        if self.title.is_empty() { &self.name } else { &self.title }
    }

    pub fn startup(&self) -> Duration {
        self.startup.map_or(Duration::ZERO, |span| span.0)
    }

    /// Whether its cases are programs that Rust's own harness runs.
    pub fn is_libtest(&self) -> bool {
        self.harness.is_empty()
    }

    /// Whether a student's file is a test or a setting of this framework.
    pub fn ignores(&self, file: &SourceFile) -> bool {
        let matches = |pattern: &String| {
            let glob = Glob::new(pattern).expect("the embedded patterns are valid").compile_matcher();
            glob.is_match(if pattern.contains('/') { &file.name } else { base_name(file) })
        };
        self.ignore.iter().any(matches) || self.markers.iter().any(|marker| holds(file, marker))
    }

    /// The program with these files of a suite, and with the harness as its entry point.
    pub fn join(&self, program: &Program, suite: &[SourceFile], languages: &Languages) -> Result<Program> {
        let family = languages.get(&program.language)?.family;
        let mut joined = program.with_files(suite, languages, family == Family::Python);
        // The problem's own flags come later, and win.
        joined.flags.splice(0..0, self.flags.iter().cloned());
        joined.libraries.extend(self.libraries.iter().cloned());
        let installed = self.jars.iter().map(|name| format!("{SYSTEM_JARS}/{name}.jar"));
        joined.jars.extend(installed.filter(|path| Path::new(path).exists()));
        match family {
            Family::C => compiled::join_c(&mut joined, suite, self),
            Family::Java => compiled::join_java(&mut joined, suite, self),
            Family::Rust => cargo::join(&mut joined, suite)?,
            _ => {
                for file in [harness(&self.harness), harness("report.py")] {
                    joined.data.insert(file.name.clone(), file.name.clone());
                    joined.files.push(file);
                }
                (joined.compile, joined.run) = (Some(Vec::new()), Some(self.run.clone()));
            }
        }
        Ok(joined)
    }

    /// What is built to find the student's own errors, with no test that could show in the log.
    pub fn alone(&self, program: &Program, suite: &[SourceFile], languages: &Languages) -> Result<Program> {
        let mut alone = self.join(program, &[], languages)?;
        match languages.get(&program.language)?.family {
            Family::C => {
                let check =
                    ["{compiler}", "{flags}", "-fsyntax-only", "-xc++", "/dev/null", "-xnone", "{sources}"];
                alone = Program { compile: Some(check.map(String::from).into()), ..program.clone() };
                let headers = program
                    .files
                    .iter()
                    .filter(|it| program.units.is_empty() && languages.is_source(&it.name));
                alone.units.extend(headers.map(|file| file.name.clone()));
                (alone.ordinary_link, alone.libraries) = (true, Vec::new());
            }
            Family::Java => {
                let jars = Vec::from_iter(suite.iter().filter(|file| file.name.ends_with(".jar")).cloned());
                alone = self.join(program, &jars, languages)?;
            }
            Family::Python => alone.compile = Some(self.check.clone()),
            _ => {}
        }
        Ok(alone)
    }

    /// Fails, with the machine to blame, unless the framework is installed or among the suite's own files.
    pub fn ensure_installed(&self, builder: &Builder, language: &str, suite: &[SourceFile]) -> Result<()> {
        let (language, languages) = (builder.languages().get(language)?, builder.languages());
        builder.toolchain(&language.id)?;
        if self.probe.is_empty() {
            return Ok(());
        }
        let name = format!("Probe.{}", language.extensions[0]);
        let files = vec![SourceFile::new(&name, self.probe.as_str())];
        let probe = Program { language: language.id.clone(), files, ..Program::default() };
        let is_part = |file: &&SourceFile| file.name.ends_with(".jar") || is_framework_source(file);
        let probe = self.join(&probe, &Vec::from_iter(suite.iter().filter(is_part).cloned()), languages)?;
        let (units, compile) = (vec![name], Some(self.probe_with.clone()));
        match builder.build(&Program { units, compile, support: None, libraries: Vec::new(), ..probe })? {
            Build::Ready(_) => Ok(()),
            Build::Failed { .. } => {
                let message = format!("{} is not installed; to install it: {}", self.title(), self.install);
                Err(Fault::new(Blame::Machine, message).into())
            }
        }
    }
}

/// Whether a file in a suite is Catch2's own, which courses keep beside their tests.
pub fn is_framework_source(file: &SourceFile) -> bool {
    matches!(base_name(file), "catch.hpp" | "catch_amalgamated.hpp" | "catch_amalgamated.cpp")
}

fn base_name(file: &SourceFile) -> &str {
    crate::files::last_part(&file.name)
}

impl Program {
    /// For a suite that its own command builds and runs, in a folder that holds every file.
    pub fn with_command(&self, suite: &[SourceFile], languages: &Languages) -> Self {
        // The first argument is the report's name. A script in a zip has lost its right to run.
        let start = r#"chmod +x "$1" 2>/dev/null; MINOS_REPORT="$PWD/$0" exec "$@""#;
        let run = Some(["/bin/sh", "-c", start].map(String::from).into());
        Self { compile: Some(Vec::new()), run, ..self.with_files(suite, languages, true) }
    }

    /// Adds files, whose data goes to the working directory. With `in_place`, all code does too.
    fn with_files(&self, suite: &[SourceFile], languages: &Languages, in_place: bool) -> Self {
        let mut joined = self.with_ordinary_link();
        joined.files.retain(|own| suite.iter().all(|file| file.name != own.name));
        for file in suite {
            let is_jar = file.name.ends_with(".jar");
            joined.jars.extend(is_jar.then(|| file.name.clone()));
            if !languages.is_source(&file.name) && !is_jar {
                let resource = file.name.split_once("resources/").map(|(_, name)| name);
                joined.data.extend(
                    resource.into_iter().chain([&*file.name]).map(|it| (it.into(), file.name.clone())),
                );
            }
            joined.files.push(file.clone());
        }
        if in_place {
            joined.data.extend(joined.files.iter().map(|file| (file.name.clone(), file.name.clone())));
        }
        joined
    }
}

/// How a harness is told of a suite's file: as a class on the JVM, and else by its name. `None` if it is no test code.
pub fn unit_of(file: &SourceFile, family: Family) -> Option<String> {
    match family {
        Family::Java => compiled::class_of(file),
        Family::Python => file.name.ends_with(".py").then(|| file.name.clone()),
        Family::Rust => cargo::test_name(file),
        _ => None,
    }
}
