//! A started program: sees that nothing of it is left, and keeps its account.

use std::ffi::c_int;
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use super::filter::Pass;
use crate::sandbox::helper;

/// The kernel's account of the run's processes that have ended.
#[derive(Clone, Copy, Default)]
pub struct Reaped {
    /// That of the first process.
    pub status: Option<ExitStatus>,
    pub cpu: Duration,
    /// The most that any one had resident, mapped files included.
    pub resident: u64,
    /// A page for each page fault.
    pub faulted: u64,
}

/// A run's first process, whose id is also that of the run's process group.
pub struct Child {
    pub id: i32,
    /// Becomes readable when the process has ended.
    pub ended: OwnedFd,
    pass: Pass,
    killed: bool,
    pub reaped: Reaped,
}

impl Child {
    pub fn new(id: i32, ended: OwnedFd, pass: Pass) -> Child {
        Child { id, ended, pass, killed: false, reaped: Reaped::default() }
    }

    /// Accounts for orphans, which the helper inherits.
    pub fn reap_ended(&mut self) {
        while self.reap(libc::WNOHANG) {}
    }

    /// Returns when no process of the run is left.
    pub fn end(&mut self) {
        if !std::mem::replace(&mut self.killed, true) {
            let _ = self.pass.call(libc::SYS_kill, -self.id, libc::SIGKILL);
            while self.reap(0) {}
        }
    }

    fn reap(&mut self, options: c_int) -> bool {
        let mut status = 0;
        // SAFETY: zeroes are a valid `rusage`, and the call writes only to it and to `status`.
        let (id, usage) = unsafe {
            let mut usage = std::mem::zeroed();
            let id = libc::wait4(-self.id, &mut status, options | libc::__WALL, &mut usage);
            (id, usage)
        };
        if id == self.id {
            self.reaped.status = Some(ExitStatus::from_raw(status));
        }
        let (cpu, resident) = helper::cost(&usage);
        self.reaped.cpu += cpu;
        self.reaped.resident = self.reaped.resident.max(resident);
        self.reaped.faulted += (usage.ru_minflt + usage.ru_majflt) as u64 * rustix::param::page_size() as u64;
        id > 0
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end();
    }
}
