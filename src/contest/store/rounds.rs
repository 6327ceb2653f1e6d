//! Contests and their clarifications in the database.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::{Json, Store};
use crate::contest::schedule::Timing;
use crate::contest::scoreboard::Column;
use crate::contest::{AccountId, Clarification, Round, Schedule};

/// What a contest was last served from, so that the next start can tell what has been edited.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    pub key: String,
    pub timing: Timing,
    pub seed: Option<String>,
    /// When the accounts file was saved.
    pub accounts_saved: Option<SystemTime>,
    /// The problems that an admin added.
    pub added: Vec<PathBuf>,
    /// The accounts that were disabled when another contest took its place.
    pub disabled: Option<Vec<AccountId>>,
}

impl Store {
    /// Every contest, the oldest first.
    pub fn rounds(&self) -> Result<Vec<(Round, Origin)>> {
        let query =
            "SELECT id, slug, name, scoring, schedule, problems, revealed, origin FROM contests ORDER BY id";
        let mut rounds: Vec<(Round, Origin)> = self.select(query, [], |row| {
            let round = Round {
                id: row.get(0)?,
                slug: row.get(1)?,
                name: row.get(2)?,
                scoring: row.get::<_, Json<_>>(3)?.0,
                schedule: row.get::<_, Json<_>>(4)?.0,
                columns: row.get::<_, Json<_>>(5)?.0,
                revealed: row.get::<_, Json<_>>(6)?.0,
                entrants: Default::default(),
                submissions: Default::default(),
                clarifications: Default::default(),
                rejudges: Default::default(),
            };
            Ok((round, row.get::<_, Json<_>>(7)?.0))
        })?;
        for (round, _) in &mut rounds {
            let entrants = "SELECT account FROM entrants WHERE contest = ?";
            round.entrants = self.select(entrants, [round.id], |row| row.get::<_, AccountId>(0))?;
            round.submissions = self.submissions(round.id)?;
            round.clarifications = self.clarifications(round.id)?;
            round.rejudges = self.rejudges(round.id)?;
        }
        Ok(rounds)
    }

    pub fn save_round(&self, round: &Round, origin: &Origin) -> Result<()> {
        let Round { id, slug, name, scoring, schedule, columns, revealed, .. } = round;
        self.database.execute(
            "INSERT INTO contests VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (id) DO UPDATE
             SET name = ?3, scoring = ?4, schedule = ?5, problems = ?6, revealed = ?7, origin = ?8",
            params![
                id,
                slug,
                name,
                Json(scoring),
                Json(schedule),
                Json(columns),
                Json(revealed),
                Json(origin)
            ],
        )?;
        Ok(())
    }

    pub fn save_schedule(
        &self,
        contest: i64,
        schedule: Schedule,
        revealed: &[(AccountId, String)],
    ) -> Result<()> {
        let values = params![Json(schedule), Json(revealed), contest];
        self.database.execute("UPDATE contests SET schedule = ?, revealed = ? WHERE id = ?", values)?;
        Ok(())
    }

    pub fn save_problems(&self, contest: i64, columns: &[Column], added: &[&PathBuf]) -> Result<()> {
        self.database.execute(
            "UPDATE contests SET problems = ?, origin = json_set(origin, '$.added', json(?)) WHERE id = ?",
            params![Json(columns), Json(added), contest],
        )?;
        Ok(())
    }

    fn clarifications(&self, contest: i64) -> Result<BTreeMap<i64, Clarification>> {
        let query = "SELECT id, time, sender, recipient, reply_to, problem, text FROM clarifications WHERE contest = ?";
        self.select(query, [contest], |row| {
            let (id, time, from, to, reply_to, problem, text) = row.try_into()?;
            Ok((id, Clarification { id, time, from, to, reply_to, problem, text }))
        })
    }

    /// Returns its id.
    pub fn add_clarification(&self, contest: i64, clarification: &Clarification) -> Result<i64> {
        let Clarification { time, from, to, reply_to, problem, text, .. } = clarification;
        let values = params![contest, time, from, to, reply_to, problem, text];
        self.database.execute("INSERT INTO clarifications VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values)?;
        Ok(self.database.last_insert_rowid())
    }
}
