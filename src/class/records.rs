//! Judgements kept in the grading folder, each named by a hash of all that made it.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Grade;
use crate::files::{KIB, atomic};
use crate::judge::Judgement;
use crate::judge::shrink::Counterexample;
use crate::language::{Language, Program};

/// How many characters of source a page shows.
const SHOWN_SOURCE: usize = 200 * KIB as usize;
const GRADES: &str = "grades";

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub judgement: Judgement,
    pub source: Vec<Listing>,
    /// Whether the tests that ran out of time have been run again, alone.
    pub repeated: bool,
    pub search: Option<Search>,
    #[serde(default)]
    pub audit: Audited,
}

/// What is known of a program that passed every test. Students see none of it.
#[derive(Default, Serialize, Deserialize)]
pub struct Audited {
    pub found: Option<Counterexample>,
    /// The class's `--budget` when it was searched; zero if it was not.
    pub budget: Duration,
    /// Whether it fails, for each input that another program failed on.
    pub fails_on: std::collections::BTreeMap<String, bool>,
}

#[derive(Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    pub text: String,
}

/// A finished search for a small failing input.
#[derive(Serialize, Deserialize)]
pub struct Search {
    pub from_hidden_tests: bool,
    pub found: Option<Counterexample>,
    /// The class's `--budget` at the time.
    #[serde(default)]
    pub budget: Duration,
}

impl Record {
    pub fn new(judgement: Judgement, program: &Program, language: &Language) -> Self {
        let is_code =
            |name: &str| language.owns(name) || [".c", ".h", ".hpp"].iter().any(|end| name.ends_with(end));
        let mut room = SHOWN_SOURCE;
        let source = program.own_files().filter(|(built, ..)| is_code(built)).map(|(_, name, bytes)| {
            let text = crate::files::text::shorten(&String::from_utf8_lossy(bytes), room);
            room = room.saturating_sub(text.len());
            Listing { name: name.into(), text }
        });
        Self { judgement, source: source.collect(), repeated: false, search: None, audit: Audited::default() }
    }

    /// The search that a page may use: none that started from hidden tests, unless those are shown.
    pub fn search(&self, show_hidden: bool) -> Option<&Search> {
        // One without a budget is from a version whose inputs could owe something to hidden tests.
        self.search.as_ref().filter(|it| it.from_hidden_tests == show_hidden && !it.budget.is_zero())
    }

    pub fn counterexample(&self, show_hidden: bool) -> Option<&Counterexample> {
        self.search(show_hidden)?.found.as_ref()
    }
}

pub struct Records(pub PathBuf);

impl Records {
    /// A damaged record counts as absent, and is made again.
    pub fn get(&self, name: &str) -> Option<Record> {
        self.read(name)
    }

    pub fn put(&self, name: &str, record: &Record) -> Result<()> {
        atomic::write(&self.path(name), serde_json::to_vec(record)?)
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// The grades that the last run wrote.
    pub fn grades(&self) -> Vec<Grade> {
        self.read(GRADES).unwrap_or_default()
    }

    pub fn put_grades(&self, grades: &[Grade]) -> Result<()> {
        atomic::write(&self.path(GRADES), serde_json::to_vec(grades)?)
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&std::fs::read(self.path(name)).ok()?).ok()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.json"))
    }
}
