//! What a contest is: its rules, times and problems.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Account, AccountId, Millis, Refusal, Schedule, Timing, limits, now};
use crate::judge::Access;
use crate::late::Policy;

pub type ContestId = i64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Contest,
    Homework,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    #[default]
    Icpc,
    Ioi,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Feedback {
    Verdict,
    Full,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rules {
    pub kind: Kind,
    pub feedback: Feedback,
    /// The minutes that a rejection adds to a problem that is later solved.
    pub penalty: i64,
    pub languages: Option<Vec<String>>,
    pub late: Policy,
}

impl Default for Rules {
    fn default() -> Self {
        let late = Policy::default();
        Self { kind: Kind::Contest, feedback: Feedback::Verdict, penalty: 20, languages: None, late }
    }
}

/// What a contest file or an admin's form sets, beside the times and the problems.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub name: String,
    pub scoring: Scoring,
    pub rules: Rules,
}

impl Settings {
    pub fn check(&self) -> Result<(), Refusal> {
        Refusal::unless(!self.name.trim().is_empty(), "the name is empty; give one")?;
        Refusal::unless(
            (0..=limits::PENALTY).contains(&self.rules.penalty),
            format!("`penalty` must be from 0 to {} minutes", limits::PENALTY),
        )
    }
}

/// A problem, as far as lists and the scoreboard need it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Column {
    pub id: String,
    pub label: String,
    pub title: String,
    pub max_score: f64,
    /// Version 0.1.0 stored none.
    pub data: Option<ProblemData>,
    /// Where it can be reloaded from. An upload has no such place.
    pub path: Option<PathBuf>,
    /// Whether its snapshot has ever changed in this contest.
    pub corrected: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProblemData {
    /// Its key in the library.
    pub version: String,
    pub snapshot: String,
    /// Of its tests alone.
    pub fingerprint: String,
    pub time_limit: std::time::Duration,
    pub memory: u64,
    pub tests: usize,
}

impl Column {
    /// Whether both are one problem, perhaps renamed, corrected or with another seed.
    pub fn is_same_problem(&self, other: &Self) -> bool {
        let data = self.data.as_ref().zip(other.data.as_ref());
        (&self.id, &self.title) == (&other.id, &other.title)
            || data.is_some_and(|(own, other)| own.fingerprint == other.fingerprint)
    }

    /// Whether an outcome is from this snapshot. One that names none is taken to be, until the problem changes.
    pub fn has_judged(&self, outcome: &super::AttemptResult) -> bool {
        match &self.data {
            Some(data) if !outcome.snapshot.is_empty() => outcome.snapshot == data.snapshot,
            _ => !self.corrected,
        }
    }
}

/// What a contest was last served from, so that the next start can tell what has been edited.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The file's `id`. It is empty for a contest that was made in the browser.
    pub key: String,
    pub file: Option<PathBuf>,
    pub timing: Timing,
    pub settings: Option<Settings>,
    /// The version of each problem that the file lists.
    pub versions: BTreeMap<String, String>,
    pub seed: Option<String>,
    /// The accounts file, and when it was saved.
    pub accounts: Option<PathBuf>,
    pub accounts_saved: Option<SystemTime>,
    /// The problems that an admin added under 0.1.0, and that are not stored yet.
    pub added: Vec<PathBuf>,
}

#[derive(Clone, Default)]
pub struct Config {
    pub id: ContestId,
    /// Its name in addresses and in the API.
    pub slug: String,
    pub name: String,
    pub scoring: Scoring,
    pub rules: Rules,
    pub schedule: Schedule,
    pub columns: Vec<Column>,
    /// The frozen cells that have been revealed, in that order: a team and a problem's id.
    pub revealed: Vec<(AccountId, String)>,
    pub(super) origin: Origin,
}

impl Config {
    pub fn settings(&self) -> Settings {
        Settings { name: self.name.clone(), scoring: self.scoring, rules: self.rules.clone() }
    }

    pub(super) fn set(&mut self, settings: Settings) {
        Settings { name: self.name, scoring: self.scoring, rules: self.rules } = settings;
    }

    pub fn is_homework(&self) -> bool {
        self.rules.kind == Kind::Homework
    }

    pub fn is_from_file(&self) -> bool {
        !self.origin.key.is_empty()
    }

    /// When it ends for the last team: after any extra time, and after homework's grace or cutoff.
    pub fn closes(&self) -> Option<Millis> {
        let late = self.rules.late.cutoff.or(self.rules.late.grace).filter(|_| self.is_homework());
        let late = late.map_or(0, |span| span.0.as_millis().min(limits::DURATION as u128) as Millis);
        Some(self.schedule.end? + self.schedule.overtime + late)
    }

    pub fn is_over(&self) -> bool {
        self.closes().is_some_and(|time| now() >= time)
    }

    pub fn is_under_way(&self) -> bool {
        self.schedule.has_started() && !self.is_over()
    }

    pub fn reveal_has_begun(&self) -> bool {
        !self.revealed.is_empty() || self.schedule.thawed.is_some()
    }

    /// What its rules show of a judgement before the end.
    pub fn access_meanwhile(&self) -> Access {
        match (self.rules.feedback, self.scoring) {
            (Feedback::Full, _) => Access::PublicTests,
            (Feedback::Verdict, Scoring::Ioi) => Access::Points,
            (Feedback::Verdict, Scoring::Icpc) => Access::Verdict,
        }
    }

    /// Finds a problem by its id or its label.
    pub fn column(&self, name: &str) -> Option<&Column> {
        let by_label = || self.columns.iter().find(|column| column.label.eq_ignore_ascii_case(name));
        self.column_with_id(name).or_else(by_label)
    }

    pub fn column_with_id(&self, id: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.id == id)
    }

    /// The same, unless the viewer may not see problems yet.
    pub fn visible_column(&self, name: &str, viewer: Option<&Account>) -> Result<&Column, Refusal> {
        if !self.shows_problems(viewer) {
            return Err(Refusal::Forbidden("the contest has not started yet".into()));
        }
        self.column(name).ok_or(Refusal::Missing("problem"))
    }

    pub fn visible_columns(&self, viewer: Option<&Account>) -> &[Column] {
        if self.shows_problems(viewer) { &self.columns } else { &[] }
    }

    pub fn position(&self, problem: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.id == problem)
    }

    /// Whether problems, and all that names them, may be shown.
    pub fn shows_problems(&self, viewer: Option<&Account>) -> bool {
        self.schedule.has_started() || viewer.is_some_and(Account::is_admin)
    }
}
