//! A scratch folder on the machine's own disk, where the kernel sets no quota.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::filter::Pass;
use crate::sandbox::helper::scratch::{Room, private_folder};
use crate::sandbox::protocol::RunSpec;

pub struct DiskScratch {
    folder: TempDir,
    next_count: Instant,
    /// Known once the filter is on; without it the folder is still as it was made.
    pass: Option<Pass>,
}

impl DiskScratch {
    pub fn new() -> Result<DiskScratch> {
        Ok(DiskScratch { folder: private_folder()?, next_count: Instant::now(), pass: None })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Systems sweep their temporary folder, and a server may run for weeks.
    pub fn renew_if_gone(&mut self) -> Result<()> {
        let is_ours = |found: Metadata| found.uid() == rustix::process::geteuid().as_raw();
        if !self.path().symlink_metadata().is_ok_and(is_ours) {
            self.folder.disable_cleanup(true);
            self.folder = private_folder()?;
        }
        Ok(())
    }

    /// While `processes` run, counting takes at most a fifth of the time.
    pub fn is_overfull(&mut self, job: &RunSpec, processes: &[i32]) -> bool {
        let started = Instant::now();
        if started < self.next_count && !processes.is_empty() {
            return false;
        }
        let overfull = !self.fits(Room::allowed(job), processes);
        self.next_count = started + 5 * started.elapsed();
        overfull
    }

    fn fits(&self, allowed: Room, processes: &[i32]) -> bool {
        let mut used = Room::default();
        for entry in WalkDir::new(self.path()).min_depth(1) {
            match entry.and_then(|entry| entry.metadata()) {
                Ok(metadata) => used.add(metadata.len()),
                Err(error) if error.io_error().is_some_and(has_gone) => {}
                // What cannot be counted could be any size.
                Err(_) => return false,
            }
            if !allowed.holds(used) {
                return false;
            }
        }
        let held = |&process| deleted_files(process, self.path());
        let mut deleted: Vec<_> = processes.iter().flat_map(held).collect();
        deleted.sort_unstable();
        deleted.dedup();
        deleted.iter().for_each(|&(_, size)| used.add(size));
        allowed.holds(used)
    }

    /// Removes everything, however deep or locked: folders are opened up and moved to the top.
    pub fn empty(&mut self, pass: Pass) -> io::Result<()> {
        self.pass = Some(pass);
        let top = self.path();
        let mut unused_names = (0u64..)
            .map(|number| top.join(number.to_string()))
            .filter(|path| path.symlink_metadata().is_err());
        let mut folders = vec![top.to_owned()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
                let mut path = entry.path();
                if !entry.file_type()?.is_dir() {
                    fs::remove_file(path)?;
                    continue;
                }
                pass.chmod(&path, 0o700)?;
                if folder != top {
                    path = unused_names.next().expect("numbers do not run out");
                    fs::rename(entry.path(), &path)?;
                }
                folders.push(path);
            }
            if folder != top {
                fs::remove_dir(folder)?;
            }
        }
        Ok(())
    }
}

impl Drop for DiskScratch {
    fn drop(&mut self) {
        if let Some(pass) = self.pass {
            let _ = self.empty(pass);
        }
    }
}

fn has_gone(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// The number and size of each file that a process has deleted but holds open.
fn deleted_files(process: i32, scratch: &Path) -> Vec<(u64, u64)> {
    let descriptors = fs::read_dir(format!("/proc/{process}/fd"));
    (descriptors.into_iter().flatten().flatten())
        .filter(|entry| fs::read_link(entry.path()).is_ok_and(|file| file.starts_with(scratch)))
        .filter_map(|entry| fs::metadata(entry.path()).ok())
        .filter(|file| file.nlink() == 0)
        .map(|file| (file.ino(), file.len()))
        .collect()
}
