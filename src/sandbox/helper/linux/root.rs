//! A file system root that holds one view, and is used for run after run.
//!
//! A writable skeleton of empty folders and files gives the mount points. Its read-only twin,
//! with the view mounted on it, is what programs see. Mounting costs more than a small run does,
//! so a run that leaves its scratch folder untouched causes none.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::mount::{MountFlags, UnmountFlags, mount, mount_bind_recursive, unmount};

use super::checked;
use super::view::{Rule, View};
use crate::sandbox::helper::scratch::{PAGE, Room};

/// The scratch folder, from inside.
pub const HOME: &str = "/minos-scratch";
/// Only the per-process part of `/proc` is mounted, so its few other files can be chosen.
const PROCESSES: &str = "/proc/processes";
const LINKS: &[(&str, &str)] = &[
    ("/proc/self", "processes/self"),
    ("/proc/thread-self", "processes/thread-self"),
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];
/// `/dev/full` reads as zeroes too, but cannot be mapped as shared memory that nothing counts.
const DEVICES: &[(&str, &str)] = &[("/dev/null", "/dev/null"), ("/dev/zero", "/dev/full")];

/// Changes whenever a folder does.
type Stamp = [i64; 6];

enum Change {
    Made(PathBuf),
    Mounted(PathBuf),
}

pub struct Root {
    folder: PathBuf,
    skeleton: PathBuf,
    pub top: PathBuf,
    pub scratch: PathBuf,
    /// The size of the mounted scratch folder, and its stamp when new.
    mounted: Option<(Room, Stamp)>,
    /// What was done for the current run alone.
    changes: Vec<Change>,
}

impl Root {
    pub fn build(folder: PathBuf, view: &View) -> Result<Root> {
        let top = folder.join("top");
        let mut root = Root {
            skeleton: folder.join("skeleton"),
            scratch: below(&top, HOME),
            top,
            folder,
            mounted: None,
            changes: Vec::new(),
        };
        root.furnish().context("cannot build a file system root")?;
        root.lend(view)?;
        root.changes.clear();
        Ok(root)
    }

    fn furnish(&mut self) -> io::Result<()> {
        fs::create_dir_all(&self.top)?;
        fs::create_dir_all(below(&self.skeleton, HOME))?;
        fs::create_dir_all(below(&self.skeleton, PROCESSES))?;
        bind_read_only(&self.skeleton, &self.top)?;
        let flags = MountFlags::RDONLY | MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
        let options = c"subset=pid,hidepid=ptraceable";
        mount("proc", below(&self.top, PROCESSES), "proc", flags, options)?;
        for (path, target) in LINKS {
            self.make(Path::new(path), |link| symlink(target, link))?;
        }
        for (path, source) in DEVICES {
            self.cover(Path::new(path), Path::new(source))?;
        }
        Ok(())
    }

    /// Adds a view until the next [`Root::clear`].
    pub fn lend(&mut self, view: &View) -> Result<()> {
        for (path, rule) in &view.rules {
            let covered = match rule {
                Rule::Show => self.cover(path, path),
                // The skeleton's own entry is empty, but for mount points of what is shown in it.
                Rule::Hide if path.exists() => self.cover(path, &below(&self.skeleton, path)),
                Rule::Hide => Ok(()),
            };
            covered.with_context(|| format!("{}: cannot mount this", path.display()))?;
        }
        for (path, target) in &view.links {
            self.make(path, |link| symlink(target, link))?;
        }
        Ok(())
    }

    /// Makes `/tmp` the run's own scratch folder, unless something that it was lent lies below `/tmp`.
    pub fn redirect_tmp(&mut self) -> io::Result<()> {
        self.make(Path::new("/tmp"), |link| symlink(HOME, link))
    }

    fn cover(&mut self, path: &Path, source: &Path) -> io::Result<()> {
        if path.is_dir() {
            self.make(path, create_folder)?;
        } else {
            self.make(path, |file| File::create_new(file).map(drop))?;
        }
        let target = below(&self.top, path);
        bind_read_only(source, &target)?;
        self.changes.push(Change::Mounted(target));
        Ok(())
    }

    /// Creates an entry in the skeleton, and the folders above it, unless it is there.
    fn make(&mut self, path: &Path, create: impl Fn(&Path) -> io::Result<()>) -> io::Result<()> {
        let entry = below(&self.skeleton, path);
        if entry.symlink_metadata().is_ok() {
            return Ok(());
        }
        if let Some(parent) = path.parent() {
            self.make(parent, create_folder)?;
        }
        create(&entry)?;
        self.changes.push(Change::Made(entry));
        Ok(())
    }

    pub fn provide_scratch(&mut self, room: Room) -> Result<()> {
        match self.mounted {
            Some((mounted, _)) if mounted == room => return Ok(()),
            Some(_) => unmount(&self.scratch, UnmountFlags::DETACH)?,
            None => {}
        }
        // A little over, so that a full folder means that the allowance was passed.
        let (bytes, files) = (room.bytes.min(1 << 60) + PAGE, room.files + 2);
        let options = CString::new(format!("mode=700,size={bytes},nr_inodes={files}"))?;
        let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOATIME;
        mount("tmpfs", &self.scratch, "tmpfs", flags, &*options).context("cannot mount a scratch folder")?;
        self.mounted = Some((room, stamp(&self.scratch)?));
        Ok(())
    }

    /// Undoes all that the last run was lent, and all that it did.
    pub fn clear(&mut self) -> io::Result<()> {
        while let Some(change) = self.changes.pop() {
            match change {
                Change::Mounted(path) => unmount(&path, UnmountFlags::DETACH)?,
                Change::Made(path) => fs::remove_file(&path).or_else(|_| fs::remove_dir(&path))?,
            }
        }
        if let Some((_, new)) = self.mounted
            && new != stamp(&self.scratch)?
        {
            unmount(&self.scratch, UnmountFlags::DETACH)?;
            self.mounted = None;
        }
        Ok(())
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        // Only once it is unmounted is there nothing of the machine's below this folder.
        if unmount(&self.top, UnmountFlags::DETACH).is_ok() {
            let _ = fs::remove_dir_all(&self.skeleton);
            let _ = fs::remove_dir(&self.top);
            let _ = fs::remove_dir(&self.folder);
        }
    }
}

fn create_folder(path: &Path) -> io::Result<()> {
    fs::create_dir(path)
}

fn below(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    folder.join(path.strip_prefix("/").unwrap_or(path))
}

/// A tmpfs folder's size counts its entries, so this holds even if the clock has not ticked.
fn stamp(folder: &Path) -> io::Result<Stamp> {
    let status = fs::metadata(folder)?;
    Ok([
        status.size() as i64,
        status.mode().into(),
        status.ctime(),
        status.ctime_nsec(),
        status.mtime_nsec(),
        status.atime_nsec(),
    ])
}

fn bind_read_only(source: &Path, target: &Path) -> io::Result<()> {
    mount_bind_recursive(source, target)?;
    let target = CString::new(target.as_os_str().as_bytes())?;
    let attributes = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID,
        attr_clr: 0,
        propagation: libc::MS_PRIVATE,
        userns_fd: 0,
    };
    // SAFETY: both pointers are valid for the call, and the size is the structure's own.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            target.as_ptr(),
            libc::AT_RECURSIVE,
            &raw const attributes,
            size_of_val(&attributes),
        )
    };
    checked(result).map(drop)
}
