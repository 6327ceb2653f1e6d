//! The one SQLite database. Every method is one transaction, and returns once that is on disk.

mod accounts;
mod contests;
mod problems;
mod submissions;

use std::fs::{DirBuilder, File, TryLockError};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, anyhow, bail, ensure};
use parking_lot::{Mutex, MutexGuard};
use rusqlite::Connection;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use rusqlite_migration::{M, Migrations};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use submissions::Totals;

const FILE_NAME: &str = "minos.db";
/// Add to the end only: the schema version is the number of these that have been applied.
const MIGRATIONS: &[M] = &[M::up(include_str!("1-initial.sql")), M::up(include_str!("2-site.sql"))];
const READERS: usize = 4;

/// One connection.
pub struct Database {
    database: Connection,
}

pub struct Store {
    writer: Mutex<Database>,
    /// They wait for no write. The last is for backups, which take long.
    readers: Vec<Mutex<Database>>,
    turn: AtomicUsize,
    path: PathBuf,
    inode: u64,
    _only_server: File,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}: has been moved or deleted; download a backup now, and serve that")]
struct Gone(String);

impl Store {
    pub fn open(folder: &Path) -> Result<Self> {
        let only_server = claim(folder)?;
        let path = std::path::absolute(folder.join(FILE_NAME))?;
        let database = connect(&path).map_err(|cause| match cause.downcast_ref::<rusqlite::Error>() {
            Some(_) => {
                anyhow!("{}: {cause}; make room, restore a backup or give another --data", path.display())
            }
            None => anyhow!("{}: {cause}", path.display()),
        })?;
        let reader = |_| {
            let reader = Database { database: Connection::open(&path)? };
            // The first query opens the log too, which keeps a backup possible should the folder go.
            reader.ping().map(|()| Mutex::new(reader))
        };
        Ok(Self {
            writer: Mutex::new(Database { database }),
            readers: (0..=READERS).map(reader).collect::<Result<_>>()?,
            turn: AtomicUsize::new(0),
            inode: path.metadata()?.ino(),
            path,
            _only_server: only_server,
        })
    }

    pub fn write(&self) -> MutexGuard<'_, Database> {
        self.writer.lock()
    }

    /// Hold one at a time.
    pub fn read(&self) -> MutexGuard<'_, Database> {
        let idle = self.readers[..READERS].iter().find_map(Mutex::try_lock);
        idle.unwrap_or_else(|| self.readers[self.turn.fetch_add(1, Ordering::Relaxed) % READERS].lock())
    }

    /// SQLite goes on writing to a file that has been deleted, and all that would be lost.
    pub fn check_place(&self) -> Result<()> {
        let is_there = self.path.metadata().is_ok_and(|file| file.ino() == self.inode);
        ensure!(is_there, Gone(self.path.display().to_string()));
        Ok(())
    }

    pub fn check(&self) -> Result<()> {
        self.check_place()?;
        self.read().ping()
    }

    pub fn back_up(&self, copy: &Path) -> Result<()> {
        self.readers[READERS].lock().database.execute("VACUUM INTO ?", [copy.to_string_lossy()])?;
        Ok(())
    }
}

/// Whether an error is the database's, as when the disk is full.
pub fn is_storage_fault(error: &anyhow::Error) -> bool {
    error.is::<rusqlite::Error>() || error.is::<Gone>()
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

impl Database {
    /// Moves the write-ahead log into the main file.
    pub fn checkpoint(&self) -> Result<()> {
        Ok(self.database.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }

    fn ping(&self) -> Result<()> {
        Ok(self.database.query_row("SELECT max(id) FROM attempts", [], |_| Ok(()))?)
    }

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
