//! Submissions, the attempts to judge them, and rejudges in the database.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, params};

use super::{Database, Json};
use crate::contest::{Attempt, AttemptResult, ContestId, Rejudge, Submitted};
use crate::judge::Judgement;
use crate::judge::shrink::Counterexample;
use crate::language::{Source, SourceFile};

/// How many submissions the whole site has.
pub struct Totals {
    pub stored: i64,
    pub unjudged: i64,
    pub judge_errors: i64,
}

impl Database {
    /// Those of a contest that also meet an SQL condition, the oldest first.
    pub(super) fn submissions(&self, contest: ContestId, condition: &str) -> Result<Vec<Submitted>> {
        let mut statement = self.database.prepare_cached(&format!(
            "SELECT submissions.id, account, problem, language, entry, time, attempts.id, rejudge, outcome,
                    rejudge IS NULL OR (SELECT applied FROM rejudges WHERE rejudges.id = rejudge)
             FROM submissions JOIN attempts ON submission = submissions.id
             WHERE contest = ? {condition} ORDER BY submissions.id, attempts.id"
        ))?;
        let (mut rows, mut all) = (statement.query([contest])?, Vec::<Submitted>::new());
        while let Some(row) = rows.next()? {
            let (id, account, problem, language, entry, time, attempt, rejudge, outcome, applied) =
                row.try_into()?;
            let attempt =
                Attempt { id: attempt, rejudge, applied, outcome: Option::map(outcome, |Json(it)| it) };
            match all.last_mut().filter(|last| last.id == id) {
                Some(last) => last.attempts.push(attempt),
                None => all.push(Submitted {
                    id,
                    account,
                    problem,
                    language,
                    entry,
                    time,
                    attempts: vec![attempt],
                }),
            }
        }
        Ok(all)
    }

    pub fn contest_of(&self, submission: i64) -> Result<Option<ContestId>> {
        let mut query = self.database.prepare_cached("SELECT contest FROM submissions WHERE id = ?")?;
        Ok(query.query_row([submission], |row| row.get(0)).optional()?)
    }

    pub fn contests_with_unjudged(&self) -> Result<Vec<ContestId>> {
        let query = "SELECT DISTINCT contest FROM submissions WHERE id IN (SELECT submission FROM attempts WHERE outcome IS NULL)";
        self.select(query, [], |row| row.get::<_, ContestId>(0))
    }

    pub fn totals(&self) -> Result<Totals> {
        let stands =
            "id = (SELECT max(later.id) FROM attempts later LEFT JOIN rejudges ON rejudges.id = later.rejudge
                            WHERE later.submission = attempts.submission AND coalesce(applied, TRUE))";
        let query = format!(
            "SELECT (SELECT count(*) FROM submissions),
                    (SELECT count(*) FROM attempts WHERE outcome IS NULL AND {stands}),
                    (SELECT count(*) FROM attempts WHERE json_extract(outcome, '$.verdict') = 'JE' AND {stands})"
        );
        let (stored, unjudged, judge_errors) = self.database.query_row(&query, [], |row| row.try_into())?;
        Ok(Totals { stored, unjudged, judge_errors })
    }

    /// Orders each submission to be judged again, with no preview.
    pub fn add_attempts(&mut self, submissions: &[i64]) -> Result<Vec<Attempt>> {
        let transaction = self.database.transaction()?;
        let attempts =
            submissions.iter().map(|&id| add_attempt(&transaction, id, None)).collect::<Result<_>>()?;
        transaction.commit()?;
        Ok(attempts)
    }

    /// Stores a submission with its first attempt, and returns it with both.
    pub fn add_submission(&mut self, contest: i64, draft: Submitted, source: &Source) -> Result<Submitted> {
        let transaction = self.database.transaction()?;
        let values = params![contest, draft.account, draft.problem, draft.language, draft.entry, draft.time];
        transaction.execute("INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?)", values)?;
        let id = transaction.last_insert_rowid();
        for file in &source.files {
            transaction.execute("INSERT INTO files VALUES (?, ?, ?)", params![id, file.name, file.bytes])?;
        }
        let attempts = vec![add_attempt(&transaction, id, None)?];
        transaction.commit()?;
        Ok(Submitted { id, attempts, ..draft })
    }

    pub fn source(&self, submission: i64) -> Result<Source> {
        let query = "SELECT name, bytes FROM files WHERE submission = ? ORDER BY rowid";
        let read = |row: &rusqlite::Row| Ok(SourceFile { name: row.get(0)?, bytes: row.get(1)? });
        Ok(Source { files: self.select(query, [submission], read)? })
    }

    /// Returns false, and changes nothing, if the attempt has a result already or has been discarded.
    pub fn finish_attempt(
        &self,
        attempt: i64,
        outcome: &AttemptResult,
        judgement: &Judgement,
    ) -> Result<bool> {
        let change = "UPDATE attempts SET outcome = ?, judgement = ? WHERE id = ? AND outcome IS NULL";
        Ok(self.database.execute(change, params![Json(outcome), Json(judgement), attempt])? == 1)
    }

    pub fn judgement(&self, attempt: i64) -> Result<Judgement> {
        let query = "SELECT judgement FROM attempts WHERE id = ?";
        Ok(self.database.query_row(query, [attempt], |row| row.get::<_, Json<_>>(0))?.0)
    }

    /// `None` until a search has ended, and then what it found.
    pub fn counterexample(&self, attempt: i64) -> Result<Option<Option<Counterexample>>> {
        let query = "SELECT counterexample FROM attempts WHERE id = ?";
        let stored = self.database.query_row(query, [attempt], |row| row.get::<_, Option<Json<_>>>(0))?;
        Ok(stored.map(|json| json.0))
    }

    pub fn save_counterexample(&self, attempt: i64, found: Option<&Counterexample>) -> Result<()> {
        let change = "UPDATE attempts SET counterexample = ? WHERE id = ?";
        self.database.execute(change, params![Json(found), attempt])?;
        Ok(())
    }

    pub(super) fn rejudges(&self, contest: i64) -> Result<BTreeMap<i64, Rejudge>> {
        self.select("SELECT id, time, subject, applied FROM rejudges WHERE contest = ?", [contest], |row| {
            let (id, time, subject, applied) = row.try_into()?;
            Ok((id, Rejudge { id, time, subject, applied }))
        })
    }

    /// Stores a rejudge, sets its id, and returns a new attempt for each submission.
    pub fn add_rejudge(
        &mut self,
        contest: i64,
        rejudge: &mut Rejudge,
        submissions: &[i64],
    ) -> Result<Vec<Attempt>> {
        let transaction = self.database.transaction()?;
        let values = params![contest, rejudge.time, rejudge.subject];
        transaction.execute("INSERT INTO rejudges VALUES (NULL, ?, ?, ?, FALSE)", values)?;
        rejudge.id = transaction.last_insert_rowid();
        let attempts =
            submissions.iter().map(|&submission| add_attempt(&transaction, submission, Some(rejudge.id)));
        let attempts = attempts.collect::<Result<_>>()?;
        transaction.commit()?;
        Ok(attempts)
    }

    pub fn apply_rejudge(&self, rejudge: i64) -> Result<()> {
        self.database.execute("UPDATE rejudges SET applied = TRUE WHERE id = ?", [rejudge])?;
        Ok(())
    }

    pub fn discard_rejudge(&self, rejudge: i64) -> Result<()> {
        self.database.execute("DELETE FROM rejudges WHERE id = ?", [rejudge])?;
        Ok(())
    }
}

fn add_attempt(database: &Connection, submission: i64, rejudge: Option<i64>) -> Result<Attempt> {
    database
        .execute("INSERT INTO attempts (submission, rejudge) VALUES (?, ?)", params![submission, rejudge])?;
    Ok(Attempt { id: database.last_insert_rowid(), rejudge, applied: rejudge.is_none(), outcome: None })
}
