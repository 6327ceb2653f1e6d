//! The level `landlock`: the machine's own file tree, with access only to what a view shows.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetStatus, Scope, make_bitflags,
};
use rustix::fs::{Mode, OFlags};
use rustix::thread::CapabilitySet;

use super::disk::DiskScratch;
use super::filter::Pass;
use super::fork_server::{Call, ENTRANCE, Word, call};
use super::view::{Rule, View, Warm};
use super::{Overflow, Walls, checked};
use crate::sandbox::protocol::RunSpec;
use crate::sandbox::streams::ensure_room;

type Rights = BitFlags<AccessFs>;
const READ_FILE: Rights = make_bitflags!(AccessFs::{ReadFile | Execute});
const READ_FOLDER: Rights = make_bitflags!(AccessFs::{ReadFile | Execute | ReadDir});
const READ_WRITE: Rights = make_bitflags!(AccessFs::{ReadFile | WriteFile | Truncate});
/// The version whose rights are asked for. The filter makes up for what older kernels lack.
const WANTED: ABI = ABI::V6;

/// The version of Landlock that the kernel has.
pub fn version() -> io::Result<i64> {
    const ASK_VERSION: u32 = 1;
    let none = std::ptr::null::<u8>();
    // SAFETY: with this flag the call takes no structure and only returns a number.
    checked(unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, none, 0usize, ASK_VERSION) })
}

pub struct Landlock {
    grants: Warm<Grants>,
    scratch: DiskScratch,
    ruleset: Option<RulesetCreated>,
    /// The rule for `/proc/self` lasts only while the kernel keeps that folder cached.
    pinned: Option<OwnedFd>,
}

impl Landlock {
    pub fn new() -> Result<Landlock> {
        version().context("Landlock is not available")?;
        Ok(Landlock { grants: Warm::new(), scratch: DiskScratch::new()?, ruleset: None, pinned: None })
    }

    fn restrict_self(&self) -> Result<()> {
        let ruleset = self.ruleset.as_ref().context("no rules")?.try_clone()?;
        // Only now is it known which folder this is.
        let own = PathBeneath::new(open_path("/proc/self")?, READ_FOLDER);
        let status = ruleset.add_rule(own)?.restrict_self()?;
        let enforced = status.ruleset != RulesetStatus::NotEnforced;
        ensure!(enforced, "Landlock is not enforced");
        Ok(())
    }
}

impl Walls for Landlock {
    fn prepare(&mut self, job: &RunSpec, stdin: &File, stdout: &File) -> Result<()> {
        self.grants.select(job, |view| {
            let mut grants = Grants::of(view)?;
            grants.add(Path::new("/dev/null"), READ_WRITE)?;
            // Opened read-only, it cannot be mapped as shared memory that nothing counts.
            grants.add(Path::new("/dev/zero"), READ_FILE)?;
            Ok(grants)
        })?;
        self.scratch.renew_if_gone()?;
        let mut own = Grants::of(&View::of_files(job)?)?;
        own.add(self.scratch.path(), AccessFs::from_all(WANTED))?;

        let mut ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(WANTED))?
            .scope(Scope::from_all(WANTED))?
            .create()?;
        for (file, rights) in self.grants.current().0.iter().chain(&own.0) {
            ruleset = ruleset.add_rule(PathBeneath::new(file, *rights))?;
        }
        // For `/dev/stdin` and `/dev/stdout`. A pipe or a memfd takes no rule and needs none.
        for (stream, rights) in [(stdin, READ_FILE), (stdout, READ_WRITE)] {
            let _ = (&mut ruleset).add_rule(PathBeneath::new(stream.as_fd(), rights));
        }
        self.ruleset = Some(ruleset);
        Ok(())
    }

    fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    fn home(&self) -> &Path {
        self.scratch.path()
    }

    fn enter(&self) -> io::Result<()> {
        rustix::process::chdir(self.scratch.path())?;
        self.restrict_self().map_err(io::Error::other)
    }

    fn entered(&mut self, process: i32) {
        self.pinned = open_path(format!("/proc/{process}")).ok();
    }

    /// Rules can only be narrowed, so it has none. Being outside a run's rules keeps the run from looking into it.
    fn enter_as_server(&self) -> io::Result<CapabilitySet> {
        Ok(CapabilitySet::empty())
    }

    fn admit(&mut self, process: i32) -> Result<(OwnedFd, Vec<Call>)> {
        let own = self.pinned.insert(open_path(format!("/proc/{process}"))?);
        let ruleset = self.ruleset.as_ref().context("no rules")?.try_clone()?;
        let rules = Option::<OwnedFd>::from(ruleset.add_rule(PathBeneath::new(own, READ_FOLDER))?);
        let calls = vec![
            call(libc::SYS_chdir, [Word::Bytes(self.scratch.path().as_os_str().as_bytes().into())]),
            call(libc::SYS_landlock_restrict_self, [ENTRANCE, 0].map(Word::Number)),
        ];
        Ok((rules.context("Landlock is not enforced")?, calls))
    }

    fn overflow(&mut self, job: &RunSpec, processes: &[i32]) -> Option<Overflow> {
        let overfull = self.scratch.is_overfull(job, processes);
        overfull.then_some(Overflow::Unchecked)
    }

    fn check_blameless(&self) -> Result<()> {
        ensure_room(self.scratch.path())
    }

    fn clear(&mut self, pass: Pass) -> Result<()> {
        self.ruleset = None;
        let emptied = self.scratch.empty(pass);
        emptied.context("cannot empty a scratch folder")
    }
}

/// Open files and folders, each with what may be done below it.
#[derive(Default)]
struct Grants(Vec<(OwnedFd, Rights)>);

impl Grants {
    fn of(view: &View) -> Result<Grants> {
        let mut grants = Grants::default();
        for (path, _) in view.rules.iter().filter(|(_, rule)| **rule == Rule::Show) {
            grants.show(path, view)?;
        }
        Ok(grants)
    }

    /// Landlock cannot take a right away further down. So a folder with something hidden in it
    /// may only be listed, and its entries are shown one by one.
    fn show(&mut self, path: &Path, view: &View) -> Result<()> {
        let hides =
            |(inner, rule): (&std::path::PathBuf, &Rule)| *rule == Rule::Hide && inner.starts_with(path);
        if !view.rules.iter().any(hides) {
            return self.add(path, if path.is_dir() { READ_FOLDER } else { READ_FILE });
        }
        self.add(path, AccessFs::ReadDir.into())?;
        for entry in fs::read_dir(path)?.flatten() {
            let inner = entry.path();
            if !view.rules.contains_key(&inner) && !inner.is_symlink() {
                // An entry that has just gone, or is closed to this user, stays unreadable.
                let _ = self.show(&inner, view);
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, rights: Rights) -> Result<()> {
        let file = open_path(path).with_context(|| path.display().to_string())?;
        self.0.push((file, rights));
        Ok(())
    }
}

/// Opens a handle that names a file and gives no access to it.
pub fn open_path(path: impl AsRef<Path>) -> io::Result<OwnedFd> {
    let flags = OFlags::PATH | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path.as_ref(), flags, Mode::empty())?)
}
