//! A problem as the server shows and judges it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Column, Refusal, limits, slug};
use crate::files::cache::{Entry, Key};
use crate::judge::{Sample, Snapshot};
use crate::language::Language;
use crate::language::caller::Target;
use crate::problem::{self, Problem, Statement, StatementFormat};
use crate::report::statement;

pub struct ContestProblem {
    /// Its name in addresses, the API and the database.
    pub id: String,
    pub snapshot: Snapshot,
    /// Its folder, as the library unpacked it.
    unpacked: Entry,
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
    pub(super) fn new(snapshot: Snapshot, unpacked: Entry) -> Result<Self> {
        let mut loaded = Self {
            id: id_for(&snapshot.problem().name),
            unpacked,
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

    pub(super) fn is_intact(&self) -> bool {
        self.unpacked.is_intact()
    }

    pub fn allows(&self, language: &Language) -> bool {
        let functions = self.problem().functions();
        self.problem().languages.as_ref().is_none_or(|allowed| allowed.contains(&language.id))
            && (functions.is_empty() || Target::of(language, functions).is_some())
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
        !problem.attachments.is_empty()
            || matches!(problem.kind, problem::Kind::Outputs { .. } | problem::Kind::Functions)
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

pub(super) fn id_for(name: &str) -> String {
    let id = slug(name);
    if id.is_empty() { "problem".into() } else { id }
}

/// The id of the problem at a path, which may be gone.
pub(super) fn id_at(path: &Path) -> String {
    let real =
        path.canonicalize().ok().filter(|it| path.is_absolute() && it.is_dir()).unwrap_or(path.to_owned());
    let is_zip = real.is_file() || crate::files::archive::names_a_zip(&real);
    id_for(&if is_zip { real.file_stem() } else { real.file_name() }.unwrap_or_default().to_string_lossy())
}

pub(super) fn replacing(old: &Column, new: Column) -> Column {
    let both = old.data.as_ref().zip(new.data.as_ref());
    Column { corrected: old.corrected || both.is_some_and(|(old, new)| old.snapshot != new.snapshot), ..new }
}

pub(super) fn push(columns: &mut Vec<Column>, new: Column) -> Result<(), Refusal> {
    let place = new.path.as_ref().map(|path| format!("{}: ", path.display())).unwrap_or_default();
    Refusal::unless(
        columns.iter().all(|it| it.id != new.id),
        format!("{place}the contest has a problem named `{}` already; rename one of them", new.id),
    )?;
    Refusal::unless(
        columns.len() < limits::PROBLEMS,
        format!("a contest has at most {} problems", limits::PROBLEMS),
    )?;
    columns.push(new);
    Ok(())
}
