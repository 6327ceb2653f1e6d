//! A contest's problems: checked before they open, and reloaded or added while it runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::scoreboard::{self, Column};
use super::{Contest, Refusal, limits, slug};
use crate::files::cache::Key;
use crate::judge::Sample;
use crate::judge::Snapshot;
use crate::language::Language;
use crate::problem::{self, Problem, Statement, StatementFormat};
use crate::queue::Queue;
use crate::report::statement;

pub struct ContestProblem {
    /// Its name in addresses, the API and the database.
    pub id: String,
    pub path: PathBuf,
    /// Whether an admin added it, rather than the contest file.
    pub added: bool,
    pub snapshot: Snapshot,

    /// Whether a reload has changed its snapshot since the server started.
    has_changed: bool,
    pub samples: Vec<Sample>,
    /// The main one first.
    pub translations: Vec<Translation>,
    /// The only files of the problem that may be served, by the name in their address.
    pub files: BTreeMap<String, PathBuf>,
}

#[derive(Default)]
pub struct Translation {
    pub language: String,
    pub html: String,
    pub has_samples: bool,
    /// The address of a PDF.
    pub pdf: Option<String>,
}

impl ContestProblem {
    pub(super) fn load(machines: &Queue, path: &Path, seed: Option<&str>, added: bool) -> Result<Self> {
        let mut problem = problem::load(path)?;
        problem.ensure_complete()?;
        if seed.is_some_and(|seed| problem.reseed(seed).is_err()) {
            tracing::warn!(
                "{}: no test is generated from a seed, so --seed leaves it as it is",
                problem.name
            );
        }
        let id = id_for(&problem);
        let snapshot = machines.snapshot(problem, &|_| ()).with_context(|| path.display().to_string())?;
        let mut loaded = Self {
            id,
            path: path.to_owned(),
            added,

            has_changed: false,
            samples: snapshot.samples()?,
            snapshot,
            translations: Vec::new(),
            files: BTreeMap::new(),
        };
        for statement in loaded.problem().statements.clone() {
            loaded.add_statement(&statement)?;
        }
        Ok(loaded)
    }

    pub fn problem(&self) -> &Problem {
        self.snapshot.problem()
    }

    /// Whether an outcome is from this snapshot. One that names none is taken to be, until the problem changes.
    pub fn has_judged(&self, outcome: &super::AttemptResult) -> bool {
        if outcome.snapshot.is_empty() { !self.has_changed } else { outcome.snapshot == self.snapshot.name() }
    }

    pub fn allows(&self, language: &Language) -> bool {
        self.problem().languages.as_ref().is_none_or(|allowed| allowed.contains(&language.id))
    }

    /// The tests of a trial run: the samples, or a suite's public cases.
    pub fn trial_tests(&self) -> Vec<usize> {
        let tests = self.problem().tests.iter().enumerate();
        tests
            .filter(|(_, it)| it.public && (it.is_sample() || it.case.is_some()))
            .map(|(index, _)| index)
            .collect()
    }

    /// Whether there is anything to download beside the samples.
    pub fn has_handouts(&self) -> bool {
        let problem = self.problem();
        !problem.attachments.is_empty() || matches!(problem.kind, problem::Kind::Outputs { .. })
    }

    /// Whether a trial run can do without the problem's own programs.
    pub fn takes_own_input(&self) -> bool {
        self.problem().interactor.is_none() && self.problem().kind.takes_any_input()
    }

    /// Keeps one text and one PDF for each language.
    fn add_statement(&mut self, statement: &Statement) -> Result<()> {
        let known = self.translations.iter().position(|it| it.language == statement.language);
        let at = known.unwrap_or_else(|| {
            self.translations
                .push(Translation { language: statement.language.clone(), ..Default::default() });
            self.translations.len() - 1
        });
        let translation = &mut self.translations[at];
        // A name of our own needs no escaping, and cannot clash with another translation's.
        let served_name = |name: &str| {
            let extension = slug(&Path::new(name).extension().unwrap_or_default().to_string_lossy());
            format!("{}.{extension}", &Key::new().with(&statement.language).with(name).hex()[..16])
        };
        let address = |name: &str| format!("/problems/{}/files/{}", self.id, served_name(name));
        if statement.format == StatementFormat::Pdf {
            translation.pdf = Some(address("statement.pdf"));
            self.files.insert(served_name("statement.pdf"), statement.path.clone());
        } else if translation.html.is_empty() {
            let rendered = statement::html(statement, &address)?;
            (translation.html, translation.has_samples) = (rendered.html, rendered.has_samples);
            self.files.extend(rendered.assets.into_iter().map(|(name, path)| (served_name(&name), path)));
        }
        Ok(())
    }
}

fn id_for(problem: &Problem) -> String {
    let id = slug(&problem.name);
    if id.is_empty() { "problem".into() } else { id }
}

pub(super) fn columns(problems: &[Arc<ContestProblem>]) -> Vec<Column> {
    let column = |(position, it): (usize, &Arc<ContestProblem>)| Column {
        id: it.id.clone(),
        label: scoreboard::label(position),
        title: it.problem().title.clone(),
        max_score: it.problem().max_score(),
    };
    problems.iter().enumerate().map(column).collect()
}

pub(super) fn push(problems: &mut Vec<Arc<ContestProblem>>, new: ContestProblem) -> Result<(), Refusal> {
    let (place, id) = (new.path.display(), &new.id);
    let is_new = problems.iter().all(|it| it.id != *id);
    Refusal::unless(
        is_new,
        format!("{place}: the contest has a problem named `{id}` already; rename one of them"),
    )?;
    Refusal::unless(
        problems.len() < limits::PROBLEMS,
        format!("a contest has at most {} problems", limits::PROBLEMS),
    )?;
    problems.push(Arc::new(new));
    Ok(())
}

impl Contest {
    /// Reads a problem again. If it is broken now, the version in use stays.
    pub fn reload_problem(&self, id: &str) -> Result<()> {
        let old = self.state().problem_with_id(id).ok_or(Refusal::Missing("problem"))?;
        let new = self.load_problem(&old.path, old.added)?;
        let has_changed = old.has_changed || old.snapshot.name() != new.snapshot.name();
        let new = Arc::new(ContestProblem { has_changed, ..new });
        let name_kept =
            format!("the problem's name has changed from `{id}`; restore it, or add it as a new one");
        Refusal::unless(new.id == id, name_kept)?;
        self.change_problems(|problems| {
            problems.iter_mut().filter(|it| it.id == id).for_each(|it| *it = Arc::clone(&new));
            Ok(())
        })
    }

    /// Takes what an entry of the contest file's `problems` takes.
    pub fn add_problem(&self, name: &str) -> Result<()> {
        Refusal::unless(
            !name.trim().is_empty(),
            "give a problem's folder or zip on the server, or a bundled name",
        )?;
        let new = self.load_problem(&self.plan.locate(name.trim()), true)?;
        self.change_problems(|problems| push(problems, new))
    }

    fn load_problem(&self, path: &Path, added: bool) -> Result<ContestProblem, Refusal> {
        ContestProblem::load(&self.machines, path, self.seed.as_deref(), added).map_err(Refusal::of_input)
    }

    fn change_problems(
        &self,
        change: impl FnOnce(&mut Vec<Arc<ContestProblem>>) -> Result<(), Refusal>,
    ) -> Result<()> {
        let store = self.store();
        let state = self.state();
        let (round, mut problems) = (state.round.id, state.problems.clone());
        drop(state);
        change(&mut problems)?;
        let columns = columns(&problems);
        let added: Vec<_> = problems.iter().filter(|it| it.added).map(|it| &it.path).collect();
        store.save_problems(round, &columns, &added)?;
        self.update(|state| {
            (state.problems, state.round.columns) = (problems, columns);
            state.setup_changed();
        });
        self.queue_unjudged();
        Ok(())
    }
}
