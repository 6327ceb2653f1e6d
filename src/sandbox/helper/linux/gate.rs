//! Decides the system calls that the filter passes to the helper.

use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use libc::{c_long, seccomp_notif, seccomp_notif_resp};

use super::filter::{CHMOD_CALLS, CLONE_CALLS, Filter};
use super::landlock::open_path;
use super::{checked, procfs};
use crate::sandbox::Limits;

const MOST_THREADS: usize = 256;
/// Threads and processes together, where processes are allowed.
const MOST_TASKS: usize = 512;

enum Answer {
    /// Safe only for a decision about registers: memory could change before the kernel reads it.
    Proceed,
    /// The helper has done it.
    Done,
    Fail(i32),
}

pub struct Gate<'a> {
    filter: &'a Filter,
    limits: Limits,
    group: i32,
    scratch: &'a Path,
    /// How many more tasks may start before the living ones have to be counted.
    headroom: usize,
    /// The size of all anonymous shared mappings so far.
    pub shared_memory: u64,
    pub refused_memory: bool,
}

impl<'a> Gate<'a> {
    pub fn new(filter: &'a Filter, limits: Limits, group: i32, scratch: &'a Path) -> Gate<'a> {
        Gate {
            filter,
            limits,
            group,
            scratch,
            headroom: MOST_THREADS - 1,
            shared_memory: 0,
            refused_memory: false,
        }
    }

    /// Answers one call. Its maker may have been killed or interrupted meanwhile, which is fine.
    pub fn answer(&mut self) {
        let listener = self.filter.listener.as_raw_fd();
        // SAFETY: zeroes are a valid notification, and the kernel insists on them.
        let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request fills exactly that structure.
        let heard = unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) };
        if checked(heard).is_err() {
            return;
        }
        let (error, flags) = match self.decide(call.pid, call.data.nr.into(), call.data.args) {
            Answer::Proceed => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Answer::Done => (0, 0),
            Answer::Fail(error) => (-error, 0),
        };
        let response = seccomp_notif_resp { id: call.id, val: 0, error, flags };
        // SAFETY: this request reads exactly that structure.
        unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &response) };
    }

    fn decide(&mut self, caller: u32, number: c_long, arguments: [u64; 6]) -> Answer {
        match number {
            libc::SYS_clone => self.start_task(arguments[0] as i32),
            _ if CLONE_CALLS.contains(&number) => self.start_task(0),
            libc::SYS_mmap => self.share_memory(arguments[1]),
            libc::SYS_rt_sigaction => {
                if self.limits.processes {
                    let _ = make_restartable(caller, arguments[1]);
                }
                Answer::Proceed
            }
            _ if CHMOD_CALLS.contains(&number) => match self.chmod(caller, number, arguments) {
                Ok(()) => Answer::Done,
                Err(error) => Answer::Fail(error.raw_os_error().unwrap_or(libc::EPERM)),
            },
            _ => self.signal(arguments[0] as i32),
        }
    }

    fn start_task(&mut self, flags: i32) -> Answer {
        // With descriptors of its own, a thread would have a limit on them of its own.
        let thread = libc::CLONE_THREAD | libc::CLONE_FILES;
        let allowed = self.limits.processes || flags & thread == thread;
        if !allowed || flags & libc::CLONE_NEWUSER != 0 {
            return Answer::Fail(libc::EPERM);
        }
        if self.headroom == 0 {
            let most = if self.limits.processes { MOST_TASKS } else { MOST_THREADS };
            let processes = procfs::descendants(Some(self.group)).into_iter();
            let living = processes.map(|process| procfs::threads(process).len()).sum();
            self.headroom = most.saturating_sub(living);
        }
        if self.headroom == 0 {
            return Answer::Fail(libc::EAGAIN);
        }
        self.headroom -= 1;
        Answer::Proceed
    }

    /// Shared pages can be unmapped yet kept, where no count shows them. So their total is capped.
    fn share_memory(&mut self, size: u64) -> Answer {
        let total = self.shared_memory.saturating_add(size);
        if total > self.limits.memory.saturating_mul(2) {
            self.refused_memory = true;
            return Answer::Fail(libc::ENOMEM);
        }
        self.shared_memory = total;
        Answer::Proceed
    }

    fn signal(&self, target: i32) -> Answer {
        let group = match target {
            0 => Ok(self.group),
            ..0 => Ok(target.wrapping_neg()),
            // SAFETY: the call takes no pointer. rustix cannot return the group 0, which kernel threads
            // have, and processes whose group began outside this PID namespace.
            _ => checked(unsafe { libc::getpgid(target) }).map(|group| group as i32),
        };
        match group {
            Ok(group) if group == self.group => Answer::Proceed,
            Ok(_) => Answer::Fail(libc::EPERM),
            Err(error) => Answer::Fail(error.raw_os_error().unwrap_or(libc::ESRCH)),
        }
    }

    /// Linkers mark their output executable, so the helper does it for them, in scratch only.
    fn chmod(&self, caller: u32, number: c_long, arguments: [u64; 6]) -> io::Result<()> {
        let [first, second, third, ..] = arguments;
        let (path, mode) = match number {
            libc::SYS_fchmod => (format!("/proc/{caller}/fd/{}", first as i32).into(), second),
            libc::SYS_fchmodat => (named_path(caller, first as i32, second)?, third),
            _ => (named_path(caller, libc::AT_FDCWD, first)?, second),
        };
        // From here on the file is held, so the program cannot swap it for another.
        let file = open_path(path)?;
        let held = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
        let real = fs::read_link(&held)?;
        if !real.starts_with(self.scratch) || real == self.scratch {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        self.filter.pass.chmod(&held, mode as u32 & 0o777)
    }
}

impl AsFd for Gate<'_> {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.filter.listener.as_fd()
    }
}

/// The helper's way to the path that a program has at `address`, relative to its `folder`.
fn named_path(caller: u32, folder: i32, address: u64) -> io::Result<PathBuf> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    let length = File::open(format!("/proc/{caller}/mem"))?.read_at(&mut bytes, address)?;
    let name = CStr::from_bytes_until_nul(&bytes[..length]).map_err(io::Error::other)?;
    let name = Path::new(OsStr::from_bytes(name.to_bytes()));
    let (start, rest) = match name.strip_prefix("/") {
        Ok(rest) => ("root".to_owned(), rest),
        Err(_) if folder == libc::AT_FDCWD => ("cwd".to_owned(), name),
        Err(_) => (format!("fd/{folder}"), name),
    };
    Ok(Path::new(&format!("/proc/{caller}/{start}")).join(rest))
}

/// Adds `SA_RESTART` to a handler for SIGCHLD. A `fork` that waits for the helper can be
/// interrupted, as a plain one never is, and `sh` would fail whenever a child ended just then.
fn make_restartable(caller: u32, action: u64) -> io::Result<()> {
    if action == 0 {
        return Ok(());
    }
    let path = format!("/proc/{caller}/mem");
    let memory = File::options().read(true).write(true).open(path)?;
    // The flags follow the handler's address.
    let (mut flags, address) = ([0; 8], action.saturating_add(8));
    memory.read_exact_at(&mut flags, address)?;
    let flags = u64::from_ne_bytes(flags) | libc::SA_RESTART as u64;
    memory.write_all_at(&flags.to_ne_bytes(), address)
}
