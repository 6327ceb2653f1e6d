//! The parts of an assignment that no test judges: those marked by hand, and those that a command scores.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use toml::Spanned;

use super::Task;
use super::spec::Points;
use crate::files::archive::NamedFile;
use crate::files::{self, MIB, text};
use crate::language::Languages;

const FILE_LIMIT: u64 = 64 * MIB;
const MOST_ITEMS: usize = 100;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct PartSpec {
    /// Heads its column.
    name: String,
    /// The points that it is out of; by default the sum of the rubric.
    weight: Option<Points>,
    /// The one problem that it is about; by default all.
    problem: Option<String>,
    /// The items that are marked by hand, each with its points.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, Points>"))]
    rubric: BTreeMap<Spanned<String>, Points>,
    /// A command that scores the sources, such as a linter.
    #[serde(default)]
    command: Vec<String>,
    /// One such command for each language.
    #[serde(default)]
    commands: BTreeMap<String, Vec<String>>,
    /// Your settings or scripts, for the command's working directory.
    #[serde(default)]
    files: Vec<PathBuf>,
    /// The points that each finding costs.
    per_finding: Option<Points>,
    /// How many findings cost nothing.
    free_findings: Option<usize>,
}

pub struct MarkedPart {
    pub name: String,
    pub weight: f64,
    /// The index of the only task that it is about.
    pub task: Option<usize>,
    pub way: Way,
}

pub enum Way {
    /// Each item's name and points. A part with no rubric is one item, with no name.
    Hand(Vec<(String, f64)>),
    Command(Linter),
}

pub struct Linter {
    /// By language; the one under the empty name serves the others.
    commands: BTreeMap<String, Vec<String>>,
    /// The teacher's, for the working directory.
    pub files: Vec<NamedFile>,
    pub per_finding: f64,
    pub free_findings: usize,
}

impl Linter {
    pub fn command_for(&self, language: &str) -> Option<&Vec<String>> {
        [language, if language == "pypy" { "python" } else { language }, ""]
            .iter()
            .find_map(|id| self.commands.get(*id))
    }
}

impl MarkedPart {
    pub fn load(mut spec: PartSpec, folder: &Path, tasks: &[Task], languages: &Languages) -> Result<Self> {
        let names = || tasks.iter().map(|task| task.name.as_str());
        let find = |name: &String| {
            names()
                .position(|known| known == name)
                .with_context(|| format!("no problem is named `{name}`; {}", text::suggest(name, names())))
        };
        let task = spec.problem.as_ref().map(find).transpose()?;
        let mut items = Vec::from_iter(std::mem::take(&mut spec.rubric));
        items.sort_by_key(|(name, _)| name.span().start);
        let mut items = Vec::from_iter(items.into_iter().map(|(name, points)| (name.into_inner(), points.0)));
        ensure!(items.len() <= MOST_ITEMS, "its rubric has more than {MOST_ITEMS} items; keep fewer");
        let distinct =
            std::collections::BTreeSet::from_iter(items.iter().map(|(name, _)| text::letters(name)));
        ensure!(
            distinct.len() == items.len() && !distinct.contains(""),
            "two items of its rubric read alike; rename one"
        );
        let sum = (!items.is_empty()).then(|| items.iter().map(|(_, points)| points).sum());
        ensure!(sum != Some(0.0), "its rubric has no points; give an item some");
        let weight = spec
            .weight
            .map(|it| it.0)
            .or(sum)
            .context("has no `weight`; give the points that it is out of")?;
        let mut commands =
            BTreeMap::from_iter((!spec.command.is_empty()).then(|| (String::new(), spec.command)));
        for (language, command) in spec.commands {
            ensure!(!command.is_empty(), "its command for {language} is empty; name a program");
            commands.insert(languages.get(&language)?.id.clone(), command);
        }
        if commands.is_empty() {
            let has_more =
                spec.per_finding.is_some() || spec.free_findings.is_some() || !spec.files.is_empty();
            ensure!(
                !has_more,
                "`files`, `per_finding` and `free_findings` are for a command; add `command`, or remove them"
            );
            items.extend(items.is_empty().then(|| (String::new(), weight)));
            return Ok(Self { name: spec.name, weight, task, way: Way::Hand(items) });
        }
        ensure!(items.is_empty(), "has both a rubric and a command; make two parts of it");
        let per_finding =
            spec.per_finding.context("has no `per_finding`; give the points that each finding costs")?.0;
        let read = |path: &PathBuf| {
            Ok(NamedFile::new(files::name_of(path), files::read(&folder.join(path), FILE_LIMIT)?))
        };
        let files = spec.files.iter().map(read).collect::<Result<_>>()?;
        let linter = Linter { commands, files, per_finding, free_findings: spec.free_findings.unwrap_or(0) };
        Ok(Self { name: spec.name, weight, task, way: Way::Command(linter) })
    }

    pub fn items(&self) -> &[(String, f64)] {
        if let Way::Hand(items) = &self.way { items } else { &[] }
    }

    pub fn is_about(&self, task: usize) -> bool {
        self.task.is_none_or(|only| only == task)
    }
}

impl PartSpec {
    pub fn place(&self) -> String {
        format!("the part `{}`", self.name)
    }
}
