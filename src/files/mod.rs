//! Files on disk: the cache, archives, decoding, atomic writes, TOML and CSV.

pub mod archive;
pub mod atomic;
pub mod cache;
pub mod embedded;
#[cfg(test)]
pub mod schema;
pub mod spec;
pub mod stamp;
pub mod table;
pub mod tar;
pub mod text;
mod workbook;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use walkdir::WalkDir;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

/// Reads a whole file or pipe, and refuses one that holds more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let bytes = read_start(path, limit + 1)?;
    ensure!(
        bytes.len() as u64 <= limit,
        "{}: larger than the limit of {}; check that it is the right file",
        path.display(),
        ByteSize(limit)
    );
    Ok(bytes)
}

/// Reads at most the first `most` bytes of a file.
pub fn read_start(path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?
        .take(most)
        .read_to_end(&mut bytes)
        .with_context(|| format!("{}: cannot be read as a file", path.display()))?;
    Ok(bytes)
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| unreadable(path, &cause))
}

pub fn unreadable(path: &Path, cause: &dyn std::fmt::Display) -> anyhow::Error {
    anyhow::anyhow!("{}: {cause}; check the path and its permissions", path.display())
}

/// Whether a file or folder is one that a system or an editor left behind.
pub fn is_ignored(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// Sorts names as people count: 2 before 10.
pub fn natural_order(a: &str, b: &str) -> std::cmp::Ordering {
    natord::compare(a, b).then_with(|| a.cmp(b))
}

/// The files and folders directly in `folder`, without ignored files; none if it does not exist.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    walk(folder, 1, |_| true)
}

/// Everything but folders at any depth below `folder`, without ignored files; none if it does not exist.
pub fn descendants(folder: &Path) -> Result<Vec<PathBuf>> {
    walk(folder, usize::MAX, |entry| !entry.file_type().is_dir())
}

/// The same, each with its name below `folder` first. A file stands for itself.
pub fn named_descendants(folder: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    if folder.is_file() {
        return Ok(vec![(name_of(folder).into(), folder.to_owned())]);
    }
    Ok(descendants(folder)?.into_iter().map(|path| (relative(&path, folder).into(), path)).collect())
}

fn walk(folder: &Path, depth: usize, wanted: fn(&walkdir::DirEntry) -> bool) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = WalkDir::new(folder)
        .min_depth(1)
        .max_depth(depth)
        .sort_by(|a, b| natural_order(&a.file_name().to_string_lossy(), &b.file_name().to_string_lossy()))
        .into_iter()
        .filter_entry(|entry| !is_ignored(&entry.file_name().to_string_lossy()));
    let mut found = Vec::new();
    for entry in entries {
        let entry = entry.map_err(|cause| unreadable(folder, &cause))?;
        if wanted(&entry) {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}

/// 32 digits that no program can guess.
pub fn random_name() -> String {
    let half = || getrandom::u64().expect("the system has random numbers");
    format!("{:016x}{:016x}", half(), half())
}

/// The last part of a path, as text.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The part of `path` below `root`, as text.
pub fn relative(path: &Path, root: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned()
}

/// What follows the last slash of a name.
pub fn last_part(name: &str) -> &str {
    name.rsplit_once('/').map_or(name, |(_, last)| last)
}
