//! Fills a scratch folder before a run, and harvests it afterwards.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::Run;
use crate::sandbox::protocol::RunSpec;
use crate::sandbox::streams::no_temporary_file;

/// How many files and folders a run may add.
const MOST_FILES: u64 = 4096;
pub const PAGE: u64 = 4096;

/// An amount of room in a scratch folder.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Room {
    pub bytes: u64,
    pub files: u64,
}

impl Room {
    /// What the job's own files take, and what it may add.
    pub fn allowed(job: &RunSpec) -> Room {
        let mut room = Room { bytes: job.limits.scratch, files: MOST_FILES };
        job.files.iter().for_each(|file| room.add(file.size));
        room
    }

    pub fn add(&mut self, size: u64) {
        self.bytes = self.bytes.saturating_add(size.next_multiple_of(PAGE));
        self.files += 1;
    }

    pub fn holds(self, used: Room) -> bool {
        used.bytes <= self.bytes && used.files <= self.files
    }
}

pub fn private_folder() -> Result<TempDir> {
    // The kernel reports open files by their real paths.
    let parent = std::env::temp_dir().canonicalize();
    tempfile::Builder::new()
        .prefix(&format!("minos-run-{}", crate::files::random_name()))
        .permissions(Permissions::from_mode(0o700))
        .tempdir_in(parent.with_context(no_temporary_file)?)
        .with_context(no_temporary_file)
}

/// Writes the job's files, whose bytes follow it on the judge's socket.
pub fn fill(scratch: &Path, run: &Run) -> Result<()> {
    for file in &run.job.files {
        let path = scratch.join(&file.name);
        let written = if file.name.as_bytes().ends_with(b"/") {
            fs::create_dir_all(&path)
        } else {
            write(&path, file.executable, run.judge.take(file.size))
        };
        written.with_context(|| format!("{}: cannot write this file", path.display()))?;
    }
    Ok(())
}

/// Copies out the regular files, if the job asks for them, and returns whether they were within
/// its allowance. Nothing of the run is alive by now, so nothing can change under the walk.
pub fn collect(scratch: &Path, job: &RunSpec) -> Result<bool> {
    let Some(target) = job.collect.as_ref().map(Path::new) else {
        return Ok(true);
    };
    ensure!(target.is_dir(), "{}: no such folder", target.display());
    let (allowed, mut used) = (Room::allowed(job), Room::default());
    // What the program has made unreadable, it does without.
    for entry in WalkDir::new(scratch).into_iter().flatten() {
        let regular = entry.file_type().is_file();
        let Some(Ok(file)) = regular.then(|| File::open(entry.path())) else {
            continue;
        };
        let metadata = file.metadata()?;
        // Holes and hard links take no room until they are copied.
        used.add(metadata.len());
        if !allowed.holds(used) {
            return Ok(false);
        }
        let path = target.join(entry.path().strip_prefix(scratch)?);
        match write(&path, metadata.permissions().mode() & 0o100 != 0, file) {
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => return Ok(false),
            written => written.with_context(|| format!("{}: cannot write", path.display()))?,
        }
    }
    Ok(true)
}

fn write(path: &Path, executable: bool, mut contents: impl Read) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut file = File::options()
        .write(true)
        .create(true)
        .truncate(true)
        .mode(if executable { 0o755 } else { 0o644 })
        .open(path)?;
    io::copy(&mut contents, &mut file).map(drop)
}
