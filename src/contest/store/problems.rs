//! The library's manifests and chunks in the database.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rusqlite::params;

use super::{Database, Json};
use crate::contest::library::Manifest;

impl Database {
    pub(in crate::contest) fn manifest(&self, version: &str) -> Result<Manifest> {
        let query = "SELECT manifest FROM problems WHERE version = ?";
        Ok(self.database.query_row(query, [version], |row| row.get::<_, Json<_>>(0))?.0)
    }

    pub(in crate::contest) fn add_manifest(&self, version: &str, manifest: &Manifest) -> Result<()> {
        self.database
            .execute("INSERT OR IGNORE INTO problems VALUES (?, ?)", params![version, Json(manifest)])?;
        Ok(())
    }

    pub fn versions(&self) -> Result<HashSet<String>> {
        self.select("SELECT version FROM problems", [], |row| row.get::<_, String>(0))
    }

    pub fn chunk(&self, hash: &str) -> Result<Vec<u8>> {
        Ok(self
            .database
            .prepare_cached("SELECT bytes FROM chunks WHERE hash = ?")?
            .query_row([hash], |row| row.get(0))?)
    }

    pub fn has_chunk(&self, hash: &str) -> Result<bool> {
        Ok(self.database.prepare_cached("SELECT 1 FROM chunks WHERE hash = ?")?.exists([hash])?)
    }

    pub fn add_chunks(&mut self, chunks: HashMap<String, Vec<u8>>) -> Result<()> {
        let transaction = self.database.transaction()?;
        for (hash, bytes) in chunks {
            transaction
                .prepare_cached("INSERT OR IGNORE INTO chunks VALUES (?, ?)")?
                .execute(params![hash, bytes])?;
        }
        Ok(transaction.commit()?)
    }

    /// Deletes all others.
    pub fn keep_problems(&mut self, versions: &HashSet<String>, chunks: &HashSet<String>) -> Result<()> {
        let transaction = self.database.transaction()?;
        transaction.execute(
            "DELETE FROM problems WHERE version NOT IN (SELECT value FROM json_each(?))",
            [Json(versions)],
        )?;
        transaction.execute(
            "DELETE FROM chunks WHERE hash NOT IN (SELECT value FROM json_each(?))",
            [Json(chunks)],
        )?;
        Ok(transaction.commit()?)
    }
}
