//! The level `namespaces`. The helper is process 1 of its own namespaces: programs cannot signal
//! it, and when it ends the kernel ends them.

use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_change};
use rustix::process::{self, Signal, WaitOptions};
use rustix::thread::{CapabilitySet, UnshareFlags, unshare_unsafe};

use super::filter::Pass;
use super::fork_server::{Call, ENTRANCE, Word, call};
use super::landlock::open_path;
use super::root::{HOME, Root};
use super::view::{View, Warm};
use super::{Overflow, Walls, checked};
use crate::sandbox::helper::scratch::Room;
use crate::sandbox::protocol::RunSpec;

/// Where roots are built: a folder that every Linux has and that nothing here needs.
const STAGE: &str = "/proc/fs";

pub struct Namespaces {
    roots: Warm<Root>,
    roots_built: u64,
}

impl Namespaces {
    pub fn enter() -> Result<Namespaces> {
        unshare()?;
        become_process_one()?;
        // Disks mounted later still show up here, and nothing mounted here shows outside.
        let one_way = MountPropagationFlags::DOWNSTREAM | MountPropagationFlags::REC;
        mount_change("/", one_way).context("cannot change mounts in a new namespace")?;
        let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
        mount("proc", "/proc", "proc", flags, None).context("cannot mount a new /proc")?;
        mount("tmpfs", STAGE, "tmpfs", flags, c"mode=700").context("cannot mount a tmpfs")?;
        Ok(Namespaces { roots: Warm::new(), roots_built: 0 })
    }
}

fn unshare() -> Result<()> {
    use UnshareFlags as Flags;
    let spaces = Flags::NEWNS | Flags::NEWPID | Flags::NEWNET | Flags::NEWIPC;
    // SAFETY: only unsharing the table of descriptors is unsafe, and that is not asked for.
    let unshare = |flags| unsafe { unshare_unsafe(flags) };
    // Root needs no user namespace, and inside one could not reach other users' folders.
    if unshare(spaces).is_ok() {
        return Ok(());
    }
    let (user, group) = (process::geteuid().as_raw(), process::getegid().as_raw());
    unshare(spaces | Flags::NEWUSER).context("cannot create a user namespace")?;
    for (file, text) in [
        ("/proc/self/uid_map", format!("{user} {user} 1")),
        ("/proc/self/setgroups", "deny".to_owned()),
        ("/proc/self/gid_map", format!("{group} {group} 1")),
    ] {
        fs::write(file, text).with_context(|| format!("cannot write {file}"))?;
    }
    Ok(())
}

/// Only children enter a new PID namespace, so the helper carries on as its own child.
fn become_process_one() -> Result<()> {
    // SAFETY: the helper has one thread.
    if checked(unsafe { libc::fork() }).context("cannot fork")? != 0 {
        let _ = process::wait(WaitOptions::empty());
        std::process::exit(0);
    }
    Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?)
}

impl Walls for Namespaces {
    fn prepare(&mut self, job: &RunSpec, _: &File, _: &File) -> Result<()> {
        self.roots.select(job, |view| {
            self.roots_built += 1;
            Root::build(PathBuf::from(STAGE).join(self.roots_built.to_string()), view)
        })?;
        let root = self.roots.current_mut();
        root.lend(&View::of_files(job)?)?;
        root.redirect_tmp()?;
        root.provide_scratch(Room::allowed(job))
    }

    fn scratch(&self) -> &Path {
        &self.roots.current().scratch
    }

    fn home(&self) -> &Path {
        Path::new(HOME)
    }

    /// There is no way back out without capabilities, which go next.
    fn enter(&self) -> io::Result<()> {
        process::chroot(&self.roots.current().top)?;
        Ok(process::chdir(HOME)?)
    }

    /// What it maps must come from read-only mounts, as a copy can reach its program through `/proc`.
    /// The capability also keeps runs from looking into it.
    fn enter_as_server(&self) -> io::Result<CapabilitySet> {
        process::chroot(&self.roots.current().top)?;
        process::chdir("/")?;
        Ok(CapabilitySet::SYS_CHROOT)
    }

    fn admit(&mut self, _: i32) -> Result<(OwnedFd, Vec<Call>)> {
        let calls = vec![
            call(libc::SYS_fchdir, [Word::Number(ENTRANCE)]),
            call(libc::SYS_chroot, [Word::Bytes(".".into())]),
            call(libc::SYS_chdir, [Word::Bytes(HOME.into())]),
        ];
        Ok((open_path(&self.roots.current().top)?, calls))
    }

    fn overflow(&mut self, _: &RunSpec, _: &[i32]) -> Option<Overflow> {
        let room = rustix::fs::statvfs(self.scratch()).ok()?;
        (room.f_bfree == 0 || room.f_ffree == 0).then_some(Overflow::Refused)
    }

    fn check_blameless(&self) -> Result<()> {
        Ok(())
    }

    fn clear(&mut self, _: Pass) -> Result<()> {
        let cleared = self.roots.current_mut().clear();
        cleared.context("cannot take down a run's mounts")
    }
}
