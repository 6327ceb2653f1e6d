//! The one description of a problem, whichever format it was read from.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{BuildRules, Described, Group, Kind, Solution, TEST_FILE_LIMIT, Test, round_points};
use crate::files::cache::Entry;
use crate::files::{self, GIB, MIB};
use crate::grammar::Function;

/// What was read. The serialised fields are those that a snapshot holds, and so all that can change a verdict.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Problem {
    /// The name of its folder or zip.
    pub name: String,
    pub title: String,
    /// The folder that holds all of it, as an absolute path.
    #[serde(skip)]
    pub root: PathBuf,
    /// Set where `root` is a copy in the cache, of a zip or a bundled problem, and not to be edited.
    #[serde(skip)]
    pub unpacked: Option<Entry>,
    /// The folder or zip that the user named.
    #[serde(skip)]
    pub origin: PathBuf,
    /// The main one first.
    #[serde(skip)]
    pub statements: Vec<Statement>,
    /// Files for contestants, by their names below `attachments/`.
    #[serde(skip)]
    pub attachments: Vec<(String, PathBuf)>,
    /// Whether it has a `problem.toml`, and so can take new tests and a lock.
    pub native: bool,
    /// Whether its jury ran Python under PyPy, as those of ICPC packages do.
    pub assumes_pypy: bool,
    /// Whether the token checker compares numbers as written in decimal, and integers exactly.
    pub exact_numbers: bool,
    /// Generator calls whose inputs students may be shown.
    pub stress_calls: Vec<Vec<String>>,
    /// Which of its tests are known to be absent, and how to get them.
    pub missing_tests: Option<String>,
    pub limits: Limits,
    /// In the order in which they are judged.
    pub tests: Vec<Test>,
    /// The score is the sum of theirs.
    pub groups: Vec<Group>,
    /// Whether test files are passed on byte for byte, rather than cleaned of what editors add.
    pub exact_data: bool,
    pub checker: Checker,
    /// The checker's arguments for an input that is none of the tests.
    pub checker_args: Vec<String>,
    pub interactor: Option<JuryProgram>,
    /// How often the checker or the interactor may start the submission on one test.
    pub passes: Option<u32>,
    pub model: Option<Model>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Described>,
    /// What the description says of the bounds, as a section in Markdown.
    #[serde(skip)]
    pub limits_section: String,
    pub generator: Option<JuryProgram>,
    pub validators: Vec<JuryProgram>,
    pub solver: Option<JuryProgram>,
    #[serde(skip)]
    pub portable: Portable,
    #[serde(skip)]
    pub solutions: Vec<Solution>,
    /// The least and greatest value of each quantity that the model measures.
    pub bounds: BTreeMap<String, [i64; 2]>,
    pub kind: Kind,
    /// Files and folders that join a submission, by language. Those under `all` serve every language, and
    /// those under `default` the languages that have none of their own.
    pub provided: BTreeMap<String, Vec<PathBuf>>,
    /// The names of the accepted solutions' files, by which the problem's code may import a submission.
    pub file_names: BTreeSet<String>,
    /// By language.
    pub build: BTreeMap<String, BuildRules>,
    /// The languages allowed, where the problem restricts them.
    pub languages: Option<Vec<String>>,
    /// What the seed of each generated test is derived from, beside the test's name.
    pub seed: String,
}

impl Problem {
    pub fn max_score(&self) -> f64 {
        round_points(self.groups.iter().map(|group| group.points).sum())
    }

    /// None, unless it is a function task.
    pub fn functions(&self) -> &[Function] {
        self.description.as_ref().map_or(&[], |description| description.functions())
    }

    /// Grades and standings may come only from a problem that has all its tests.
    pub fn ensure_complete(&self) -> Result<()> {
        self.missing_tests.as_ref().map_or(Ok(()), |missing| Err(anyhow::anyhow!("{}: {missing}", self.name)))
    }

    /// What joins a submission in `language`. Later ones replace files of the same name.
    pub fn provided_for(&self, language: &str) -> impl Iterator<Item = &PathBuf> {
        let own = for_language(&self.provided, language).or(self.provided.get("default"));
        self.provided.get("all").into_iter().chain(own).flatten()
    }

    /// Whether a cause such as `module clock` names a file that the student was to send, not the machine to have.
    pub fn expects(&self, cause: &str) -> bool {
        self.file_names.iter().any(|name| name.split('.').next() == cause.strip_prefix("module "))
    }

    pub fn build_for(&self, language: &str) -> BuildRules {
        for_language(&self.build, language).cloned().unwrap_or_default()
    }

    /// Every file and folder that judging uses, but for the tests' inputs and answers.
    pub fn paths_mut(&mut self) -> Vec<&mut PathBuf> {
        let mut paths: Vec<&mut PathBuf> = self.provided.values_mut().flatten().collect();
        if let Kind::Suite(suite) = &mut self.kind {
            paths.push(&mut suite.folder);
        }
        let mut programs: Vec<&mut JuryProgram> = self.validators.iter_mut().collect();
        programs.extend([&mut self.interactor, &mut self.generator, &mut self.solver].into_iter().flatten());
        if let Checker::Program(checker) = &mut self.checker {
            programs.push(checker);
        }
        if let Some(Model { code: ModelCode::File(path), .. }) = &mut self.model {
            paths.push(path);
        }
        for test in &mut self.tests {
            paths.extend(
                [&mut test.files, &mut test.expected, &mut test.shown_input, &mut test.shown_output]
                    .into_iter()
                    .flatten(),
            );
            programs.extend(test.recipe.as_mut().and_then(|recipe| recipe.program.as_mut()));
        }
        paths.extend(programs.into_iter().flat_map(|it| it.resources.iter_mut().chain([&mut it.path])));
        paths
    }

    /// Makes the generated tests afresh from `seed`. Samples stay, as the statement shows them.
    pub fn reseed(&mut self, seed: &str) -> Result<()> {
        let takes_seed = |test: &Test| {
            !test.is_sample() && test.recipe.as_ref().is_some_and(|recipe| recipe.program.is_none())
        };
        ensure!(
            self.tests.iter().any(takes_seed),
            "{}: no test is generated from a seed; leave out --seed, or add generator calls to problem.toml",
            self.name
        );
        for test in self.tests.iter_mut().filter(|test| takes_seed(test)) {
            (test.input, test.answer) = (None, None);
        }
        self.seed = seed.to_owned();
        Ok(())
    }

    /// The seed of a generated test. It fits a signed 32-bit integer, so that any language reads it.
    pub fn seed_of(&self, test: &Test) -> u64 {
        let seed = if test.is_sample() { "" } else { &self.seed };
        let [a, b, c, d, ..] = *blake3::hash(format!("{seed}\n{}", test.name).as_bytes()).as_bytes();
        u64::from(u32::from_le_bytes([a, b, c, d]) >> 1)
    }

    /// Copies the whole problem folder.
    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        self.copy_without(&HashSet::new(), folder)
    }

    pub fn copy_without(&self, left_out: &HashSet<&PathBuf>, folder: &Path) -> Result<()> {
        for file in files::descendants(&self.root)?.into_iter().filter(|file| !left_out.contains(&file)) {
            super::package::ensure_inside(&self.root, &file)?;
            files::atomic::copy(&file, &folder.join(files::relative(&file, &self.root)))?;
        }
        Ok(())
    }

    /// A path as its owner knows it, which for an unpacked problem is not its place in the cache.
    pub fn show(&self, path: &Path) -> String {
        let root = if path.starts_with(&self.root) { &self.root } else { &self.origin };
        format!("{}/{}", self.name, files::relative(path, root))
    }

    /// Whether the answer files hold the only right outputs, so that a diff against them means something.
    pub fn has_unique_answers(&self) -> bool {
        matches!(self.checker, Checker::Tokens | Checker::Exact)
            && self.interactor.is_none()
            && !self.functions().iter().any(|function| function.any_order)
    }
}

/// What is set for `python` covers `pypy` too.
fn for_language<'a, T>(table: &'a BTreeMap<String, T>, language: &str) -> Option<&'a T> {
    table.get(language).or_else(|| table.get("python").filter(|_| language == "pypy"))
}

#[derive(Clone, Debug)]
pub struct Statement {
    /// A tag such as `en` or `zh`.
    pub language: String,
    pub format: StatementFormat,
    /// Its pictures lie in the same folder, or below.
    pub path: PathBuf,
    /// A section in Markdown that follows it.
    pub appendix: String,
}

impl Statement {
    /// Its text. One in Markdown gets the appendix, unless it has a section on the limits already.
    pub fn source(&self) -> Result<String> {
        let source = files::text::read(&self.path, super::markdown::SIZE_LIMIT)?;
        let is_on_limits = |line: &str| {
            line.starts_with('#')
                && ["limits", "constraints"].contains(&&*line.trim_matches(['#', ' ', ':']).to_lowercase())
        };
        let is_whole = self.appendix.is_empty()
            || self.format != StatementFormat::Markdown
            || source.lines().any(is_on_limits);
        Ok(if is_whole { source } else { format!("{}\n\n{}", source.trim_end(), self.appendix) })
    }

    /// The statement in a file named `STEM.EXTENSION` or `STEM.LANGUAGE.EXTENSION`.
    pub fn named(stem: &str, path: PathBuf) -> Option<Self> {
        let name = files::name_of(&path);
        let (language, extension) = name.strip_prefix(stem)?.rsplit_once('.')?;
        let language = if language.is_empty() { "en" } else { language.strip_prefix('.')? };
        let format = match extension {
            "md" => StatementFormat::Markdown,
            "html" => StatementFormat::Html,
            "tex" => StatementFormat::Latex,
            "pdf" => StatementFormat::Pdf,
            _ => return None,
        };
        Some(Self { language: language.to_owned(), format, path, appendix: String::new() })
    }

    /// Keeps the format that shows best for each language, with English first.
    pub fn keep_best(statements: &mut Vec<Self>) {
        statements.sort_by_key(|statement| {
            (statement.language != "en", statement.language.clone(), statement.format)
        });
        statements.dedup_by(|a, b| a.language == b.language);
    }
}

/// From the one that shows best on a page to the one that shows worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StatementFormat {
    Markdown,
    Html,
    Latex,
    Pdf,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub time: TimeLimit,
    pub memory: u64,
    pub output: u64,
    /// The size of a submission, where the problem limits it.
    pub code: Option<u64>,
    /// Whether slower languages get their usual multiple of the time.
    pub time_multipliers: bool,
    /// Whether a submission may start processes.
    pub processes: bool,
    /// The CPU time for one run of a checker, an interactor or another of the problem's programs.
    pub tool_time: Duration,
    pub tool_memory: u64,
}

impl Limits {
    /// The limits themselves, unless one is out of all reason.
    pub fn checked(self) -> Result<Self> {
        let time = match self.time {
            TimeLimit::Given(time) | TimeLimit::Derived { step: time, .. } => time,
        };
        let allowed = Duration::from_millis(1)..=Duration::from_secs(600);
        ensure!(allowed.contains(&time), "the time limit is out of range; choose from 1ms to 10m");
        ensure!(
            (MIB..=64 * GIB).contains(&self.memory),
            "the memory limit is out of range; choose from 1MiB to 64GiB"
        );
        ensure!(
            (1..=TEST_FILE_LIMIT).contains(&self.output),
            "the output limit is out of range; choose from 1B to 2GiB"
        );
        Ok(self)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: TimeLimit::Given(Duration::from_secs(1)),
            memory: 256 * MIB,
            output: 8 * MIB,
            code: None,
            time_multipliers: true,
            processes: false,
            tool_time: Duration::from_secs(30),
            tool_memory: 2 * GIB,
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum TimeLimit {
    Given(Duration),
    /// The least multiple of `step` that is `factor` times the slowest run that must not time out.
    Derived {
        factor: f64,
        step: Duration,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Checker {
    /// Token by token, under the flags in each test's `checker_args`.
    #[default]
    Tokens,
    Exact,
    /// The same lines, in any order.
    Lines,
    /// The model replays the moves.
    Path,
    Program(JuryProgram),
    /// The interactor's word is final.
    Interactor,
}

/// A program that belongs to the problem.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct JuryProgram {
    /// A file or a folder.
    pub path: PathBuf,
    /// Headers and other files that are built with it.
    pub resources: Vec<PathBuf>,
    pub language: Option<String>,
    pub entry: Option<String>,
    pub protocol: Protocol,
}

impl JuryProgram {
    pub fn at(path: PathBuf) -> Self {
        Self { path, ..Self::default() }
    }
}

/// A second checker and validator for other judges, which cannot run a model.
#[derive(Clone, Debug, Default)]
pub struct Portable {
    pub checker: Option<JuryProgram>,
    pub validator: Option<JuryProgram>,
}

/// How a checker, a validator or an interactor is called, and what its exit status means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// Exit 42 accepts and 43 rejects.
    #[default]
    Icpc,
    Testlib,
}

/// A puzzle that generates, validates, solves, checks, shrinks and draws, text in and text out.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "NamedModel", try_from = "NamedModel")]
pub struct Model {
    /// That of a bundled model, or of the setter's file.
    pub name: String,
    pub code: ModelCode,
    /// Handed over with every question.
    pub options: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum ModelCode {
    Bundled(minos_judge::model::Model),
    /// The setter's own Rust file.
    File(PathBuf),
}

/// A model as it is serialised, since a bundled one is a function.
#[derive(Serialize, Deserialize)]
struct NamedModel {
    name: String,
    file: Option<PathBuf>,
    options: Vec<String>,
}

impl From<Model> for NamedModel {
    fn from(Model { name, code, options }: Model) -> Self {
        Self { name, file: if let ModelCode::File(path) = code { Some(path) } else { None }, options }
    }
}

impl TryFrom<NamedModel> for Model {
    type Error = String;

    fn try_from(NamedModel { name, file, options }: NamedModel) -> Result<Self, String> {
        let code =
            file.map(ModelCode::File).or_else(|| minos_judge::model::find(&name).map(ModelCode::Bundled));
        Ok(Self { code: code.ok_or(format!("there is no model named `{name}`"))?, name, options })
    }
}
