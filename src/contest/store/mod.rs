//! The one SQLite database. Every method is one transaction, and returns once that is on disk.

mod accounts;
mod rounds;
mod submissions;

use std::fs::{DirBuilder, File, TryLockError};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use rusqlite::Connection;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use rusqlite_migration::{M, Migrations};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use rounds::Origin;

const FILE_NAME: &str = "minos.db";
/// Add to the end only: the schema version is the number of these that have been applied.
const MIGRATIONS: &[M] = &[M::up(include_str!("1-initial.sql")), M::up(include_str!("2-snapshots.sql"))];

pub struct Store {
    database: Connection,
    pub path: PathBuf,
    _only_server: File,
}

impl Store {
    pub fn open(folder: &Path) -> Result<Self> {
        let only_server = claim(folder)?;
        let path = folder.join(FILE_NAME);
        let database = connect(&path).map_err(|cause| match cause.downcast_ref::<rusqlite::Error>() {
            Some(_) => {
                anyhow!("{}: {cause}; make room, restore a backup or give another --data", path.display())
            }
            None => anyhow!("{}: {cause}", path.display()),
        })?;
        Ok(Self { database, path, _only_server: only_server })
    }

    /// Moves the write-ahead log into the main file.
    pub fn checkpoint(&self) -> Result<()> {
        Ok(self.database.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }

    pub fn ping(&self) -> Result<()> {
        Ok(self.database.query_row("SELECT max(id) FROM attempts", [], |_| Ok(()))?)
    }
}

/// Whether an error is the database's, as when the disk is full.
pub fn is_storage_fault(error: &anyhow::Error) -> bool {
    error.is::<rusqlite::Error>()
}

/// Locks the data folder, which is private because it holds sources and password hashes.
fn claim(folder: &Path) -> Result<File> {
    let place = folder.display();
    let unusable = |cause| anyhow!("{place}: {cause}; give a folder that you can write to as --data");
    DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(unusable)?;
    let handle = File::open(folder).map_err(unusable)?;
    match handle.try_lock() {
        Ok(()) => Ok(handle),
        Err(TryLockError::WouldBlock) => {
            bail!("{place}: another `minos serve` is using this folder; stop it, or give another --data")
        }
        Err(TryLockError::Error(cause)) => Err(unusable(cause)),
    }
}

fn connect(path: &Path) -> Result<Connection> {
    // The folder may have existed, and be open to others.
    File::options().append(true).create(true).mode(0o600).open(path)?;
    let mut database = Connection::open(path)?;
    let version: u32 = database.pragma_query_value(None, "user_version", |row| row.get(0))?;
    ensure!(
        version as usize <= MIGRATIONS.len(),
        "schema version {version} is newer than this Minos reads ({}); upgrade Minos",
        MIGRATIONS.len()
    );
    database.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON",
    )?;
    Migrations::from_slice(MIGRATIONS).to_latest(&mut database)?;
    Ok(database)
}

/// Copies a database that is in use, through a connection of its own so that the contest goes on.
pub fn back_up(database: &Path, copy: &Path) -> Result<()> {
    Connection::open(database)?.execute("VACUUM INTO ?", [copy.to_string_lossy()])?;
    Ok(())
}

/// A column that holds JSON.
struct Json<T>(T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let text = serde_json::to_string(&self.0);
        text.map(ToSqlOutput::from).map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Json).map_err(FromSqlError::other)
    }
}

impl Store {
    fn select<T, C: FromIterator<T>>(
        &self,
        query: &str,
        parameters: impl rusqlite::Params,
        read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        let mut statement = self.database.prepare_cached(query)?;
        Ok(statement.query_map(parameters, read)?.collect::<rusqlite::Result<C>>()?)
    }
}
