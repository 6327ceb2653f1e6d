//! The site's settings, contests, participations and clarifications in the database.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use rusqlite::{Connection, params};

use super::{Database, Json};
use crate::contest::clarifications::ReadMark;
use crate::contest::site::SiteSettings;
use crate::contest::{AccountId, Clarification, Config, ContestId, Participation, Round};

impl Database {
    pub(in crate::contest) fn settings(&self) -> Result<SiteSettings> {
        Ok(self.database.query_row("SELECT settings FROM site", [], |row| row.get::<_, Json<_>>(0))?.0)
    }

    pub(in crate::contest) fn save_settings(&self, settings: &SiteSettings) -> Result<()> {
        self.database.execute("UPDATE site SET settings = ?", [Json(settings)])?;
        Ok(())
    }

    pub fn configs(&self) -> Result<BTreeMap<ContestId, Arc<Config>>> {
        let query =
            "SELECT id, slug, name, scoring, schedule, problems, revealed, origin, rules FROM contests";
        self.select(query, [], |row| {
            let (
                id,
                slug,
                name,
                Json(scoring),
                Json(schedule),
                Json(columns),
                Json(revealed),
                Json(origin),
                Json(rules),
            ) = row.try_into()?;
            Ok((id, Arc::new(Config { id, slug, name, scoring, rules, schedule, columns, revealed, origin })))
        })
    }

    pub fn save_config(&mut self, config: &Config, entering: &[(AccountId, Participation)]) -> Result<()> {
        let Config { id, slug, name, scoring, rules, schedule, columns, revealed, origin } = config;
        let transaction = self.database.transaction()?;
        transaction.execute(
            "INSERT INTO contests VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT (id) DO UPDATE
             SET name = ?3, scoring = ?4, schedule = ?5, problems = ?6, revealed = ?7, origin = ?8, rules = ?9",
            params![id, slug, name, Json(scoring), Json(schedule), Json(columns), Json(revealed), Json(origin), Json(rules)],
        )?;
        save_participations(&transaction, *id, entering)?;
        Ok(transaction.commit()?)
    }

    /// For one that has no submissions.
    pub fn delete_contest(&mut self, contest: ContestId) -> Result<()> {
        let transaction = self.database.transaction()?;
        transaction.execute("DELETE FROM clarifications WHERE contest = ?", [contest])?;
        transaction.execute("DELETE FROM participations WHERE contest = ?", [contest])?;
        transaction.execute("DELETE FROM contests WHERE id = ?", [contest])?;
        Ok(transaction.commit()?)
    }

    pub fn round(&self, config: Arc<Config>) -> Result<Round> {
        let id = config.id;
        Ok(Round {
            clarifications: self.clarifications(id)?,
            rejudges: self.rejudges(id)?,
            ..self.records(config, "")?
        })
    }

    /// With only one account's participation and submissions.
    pub fn own_round(&self, config: Arc<Config>, account: AccountId) -> Result<Round> {
        self.records(config, &format!("AND account = {account}"))
    }

    fn records(&self, config: Arc<Config>, condition: &str) -> Result<Round> {
        let query = format!(
            "SELECT account, name, hidden, official, extra, virtual_start, virtual_end
             FROM participations WHERE contest = ? {condition}"
        );
        let participants = self.select(&query, [config.id], |row| {
            let (account, name, hidden, official, extra, start, end) = row.try_into()?;
            let replay = Option::zip(start, end).map(|(start, end)| start..end);
            Ok((account, Participation { name, hidden, official, extra, replay }))
        })?;
        let submissions = self.submissions(config.id, condition)?;
        let mut round = Round { config, participants, ..Round::default() };
        submissions.into_iter().for_each(|submitted| round.add(submitted));
        Ok(round)
    }

    /// Those that an account has sent anything to.
    pub fn contests_of(&self, account: AccountId) -> Result<HashSet<ContestId>> {
        self.select("SELECT DISTINCT contest FROM submissions WHERE account = ?", [account], |row| {
            row.get::<_, ContestId>(0)
        })
    }

    pub fn save_participations(
        &mut self,
        contest: ContestId,
        entries: &[(AccountId, Participation)],
    ) -> Result<()> {
        let transaction = self.database.transaction()?;
        save_participations(&transaction, contest, entries)?;
        Ok(transaction.commit()?)
    }

    fn clarifications(&self, contest: ContestId) -> Result<BTreeMap<i64, Clarification>> {
        let query = "SELECT id, time, sender, recipient, reply_to, problem, text FROM clarifications WHERE contest = ?";
        self.select(query, [contest], |row| {
            let (id, time, from, to, reply_to, problem, text) = row.try_into()?;
            Ok((id, Clarification { id, time, from, to, reply_to, problem, text }))
        })
    }

    /// Returns its id.
    pub fn add_clarification(&self, contest: ContestId, clarification: &Clarification) -> Result<i64> {
        let Clarification { time, from, to, reply_to, problem, text, .. } = clarification;
        let values = params![contest, time, from, to, reply_to, problem, text];
        self.database.execute("INSERT INTO clarifications VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values)?;
        Ok(self.database.last_insert_rowid())
    }

    pub(in crate::contest) fn read_marks(&self, contest: ContestId) -> Result<HashMap<AccountId, ReadMark>> {
        self.select("SELECT account, general, problems FROM read_marks WHERE contest = ?", [contest], |row| {
            let (account, general, problems) = row.try_into()?;
            Ok((account, ReadMark { general, problems }))
        })
    }

    pub(in crate::contest) fn save_read_mark(
        &self,
        contest: ContestId,
        account: AccountId,
        mark: ReadMark,
    ) -> Result<()> {
        let values = [contest, account, mark.general, mark.problems];
        self.database.execute("INSERT OR REPLACE INTO read_marks VALUES (?, ?, ?, ?)", values)?;
        Ok(())
    }
}

fn save_participations(
    database: &Connection,
    contest: ContestId,
    entries: &[(AccountId, Participation)],
) -> Result<()> {
    let mut save =
        database.prepare_cached("INSERT OR REPLACE INTO participations VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
    for (account, Participation { name, hidden, official, extra, replay }) in entries {
        let (start, end) = replay.as_ref().map(|span| (span.start, span.end)).unzip();
        save.execute(params![contest, account, name, hidden, official, extra, start, end])?;
    }
    Ok(())
}
