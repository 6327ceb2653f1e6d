//! A snapshot as one zip, for workers.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::files::cache::{Cache, Entry, Key, SEAL, hash_file};
use crate::files::{self, atomic, text};
use crate::judge::Snapshot;

const ZIP: &str = "snapshot.zip";
const HASH: &str = "hash";

pub struct Bundle {
    /// Of the zip, which a worker checks its download against.
    pub hash: String,
    entry: Entry,
}

impl Bundle {
    /// Packs the snapshot, unless the cache has its zip.
    pub fn of(snapshot: &Snapshot, cache: &Cache) -> Result<Self> {
        let name = &snapshot.problem().name;
        let entry = cache.get_or_make("bundle", &Key::new().with(snapshot.name()).with(name), |folder| {
            snapshot.reading(|files| write_zip(files, &folder.join(ZIP)))?;
            atomic::write(&folder.join(HASH), hash_file(&folder.join(ZIP))?)
        });
        let entry = entry.with_context(|| format!("{name}: cannot be packed for workers"))?;
        Ok(Self { hash: text::read(&entry.path().join(HASH), 100)?, entry })
    }

    pub fn path(&self) -> PathBuf {
        self.entry.path().join(ZIP)
    }
}

/// With no dates and in a fixed order, so that one snapshot always has one hash.
fn write_zip(folder: &Path, path: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(BufWriter::new(File::create(path)?));
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() && entry.file_name() != SEAL {
            let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
            zip.start_file(files::relative(entry.path(), folder), options)?;
            io::copy(&mut files::open(entry.path())?, &mut zip)?;
        }
    }
    Ok(zip.finish()?.flush()?)
}
