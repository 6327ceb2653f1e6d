//! Starts a program, and sees that nothing of it is left.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::ptr::null;
use std::time::Duration;

use rustix::process::Resource;
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use super::filter::Pass;
use super::{Walls, checked};
use crate::sandbox::Limits;
use crate::sandbox::helper::{self, set_limit};
use crate::sandbox::protocol::RunSpec;

/// Descriptors for each process. This also bounds the memory held in pipes and sockets.
const MOST_OPEN: u64 = 256;
const MOST_OPEN_FOR_TOOLS: u64 = 1024;
const STACK_BYTES: usize = 256 << 10;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("cannot confine a new process: {0}")]
    Confine(#[from] io::Error),
    #[error(transparent)]
    Exec(io::Error),
}

pub struct Spawner {
    /// For a new process to use until it becomes the program.
    stack: Vec<u8>,
    /// New threads get stacks as large as the main one, and the kernel refuses any single
    /// mapping larger than the machine's memory.
    largest_stack: u64,
}

/// What a new process needs. It shares the helper's memory until `execve`, as after `vfork`.
struct Launch<'a> {
    argv: &'a [*const c_char],
    environment: &'a [*const c_char],
    streams: [BorrowedFd<'a>; 3],
    limits: Limits,
    stack: u64,
    walls: &'a dyn Walls,
    pass: Pass,
    failure: Option<Failure>,
}

impl Spawner {
    pub fn new() -> Spawner {
        let machine = rustix::system::sysinfo();
        Spawner {
            stack: vec![0; STACK_BYTES],
            largest_stack: machine.totalram * u64::from(machine.mem_unit) / 2,
        }
    }

    pub fn spawn(
        &mut self,
        job: &RunSpec,
        streams: [BorrowedFd; 3],
        walls: &dyn Walls,
        pass: Pass,
    ) -> Result<Child, Failure> {
        let argv = c_strings(job.argv.iter().map(|argument| argument.as_bytes().into()))?;
        let variables = helper::environment(job, walls.home()).into_iter();
        let assign =
            |(name, value): (&str, std::ffi::OsString)| [name.as_bytes(), b"=", value.as_bytes()].concat();
        let environment = c_strings(variables.map(assign))?;
        let mut launch = Launch {
            argv: &pointers(&argv),
            environment: &pointers(&environment),
            streams,
            limits: job.limits,
            stack: helper::stack_size(&job.limits).min(self.largest_stack),
            walls,
            pass,
            failure: None,
        };
        let child = self.clone_for(&mut launch)?;
        launch.failure.map_or(Ok(child), Err)
    }

    fn clone_for(&mut self, launch: &mut Launch) -> io::Result<Child> {
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
        let top = self.stack.as_mut_ptr_range().end.map_addr(|end| end & !15);
        let (pass, mut ended) = (launch.pass, -1);
        let launch = std::ptr::from_mut(launch).cast();
        // SAFETY: the helper has one thread and no signal handlers, and is suspended until the
        // child execs or exits, so the child has the memory to itself. The flags make the kernel
        // ignore the last two arguments; one of them is the fourth of the system call.
        let id = unsafe { libc::clone(start, top.cast(), flags, launch, &raw mut ended, pass.0, pass.0) };
        let id = checked(id)? as i32;
        Ok(Child {
            id,
            // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
            ended: unsafe { OwnedFd::from_raw_fd(ended) },
            pass,
            killed: false,
            reaped: Reaped::default(),
        })
    }
}

extern "C" fn start(launch: *mut c_void) -> c_int {
    // SAFETY: this is the pointer that `clone_for` passed, and the helper is suspended.
    let launch = unsafe { &mut *launch.cast::<Launch>() };
    let Err(failure) = launch.become_program();
    launch.failure = Some(failure);
    127
}

impl Launch<'_> {
    fn become_program(&self) -> Result<Infallible, Failure> {
        self.confine()?;
        // SAFETY: both lists end in a null pointer, and their strings outlive the call.
        unsafe { libc::execve(self.argv[0], self.argv.as_ptr(), self.environment.as_ptr()) };
        Err(Failure::Exec(io::Error::last_os_error()))
    }

    fn confine(&self) -> io::Result<()> {
        let pass = self.pass;
        pass.call(libc::SYS_setpgid, 0, 0)?;
        pass.call(libc::SYS_prctl, libc::PR_SET_PDEATHSIG, libc::SIGKILL)?;
        helper::hold_signals(libc::SIG_UNBLOCK);
        let [stdin, stdout, stderr] = self.streams;
        dup2_stdin(stdin)?;
        dup2_stdout(stdout)?;
        dup2_stderr(stderr)?;
        self.walls.enter()?;
        let most_open = if self.limits.processes { MOST_OPEN_FOR_TOOLS } else { MOST_OPEN };
        set_limit(Resource::Nofile, most_open)?;
        set_limit(Resource::Stack, self.stack)?;
        set_limit(Resource::Cpu, helper::cpu_backstop(&self.limits))?;
        set_limit(Resource::Fsize, helper::file_size(&self.limits))?;
        // With `no_new_privs` on, not even root gets them back at `execve`.
        let none = CapabilitySets {
            effective: CapabilitySet::empty(),
            permitted: CapabilitySet::empty(),
            inheritable: CapabilitySet::empty(),
        };
        Ok(set_capabilities(None, none)?)
    }
}

fn c_strings(texts: impl Iterator<Item = Vec<u8>>) -> io::Result<Vec<CString>> {
    texts.map(|text| Ok(CString::new(text)?)).collect()
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    let pointers = strings.iter().map(|string| string.as_ptr());
    pointers.chain([null()]).collect()
}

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
            let id = libc::wait4(-1, &mut status, options | libc::__WALL, &mut usage);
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
