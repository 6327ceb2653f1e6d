//! Starts a program, and confines it.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::ptr::null;

use rustix::process::Resource;
use rustix::thread::{CapabilitySet, CapabilitySets, configure_capability_in_ambient_set, set_capabilities};

use super::child::Child;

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

#[derive(Clone, Copy)]
pub enum Role {
    Program,
    /// A fork server, which leaves most of the confining to its copies.
    Server,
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
    /// They get the numbers from 0 on.
    descriptors: &'a [BorrowedFd<'a>],
    role: Role,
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
        descriptors: &[BorrowedFd],
        role: Role,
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
            descriptors,
            role,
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
        // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
        Ok(Child::new(id, unsafe { OwnedFd::from_raw_fd(ended) }, pass))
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
        // The helper's socket and listener hold the numbers up to 4, so none of these is in the way.
        for (number, descriptor) in (0..).zip(self.descriptors) {
            // SAFETY: whatever has that number is of no use to this process any more.
            checked(unsafe { libc::dup2(descriptor.as_raw_fd(), number) })?;
        }
        set_limit(Resource::Stack, self.stack)?;
        let kept = match self.role {
            Role::Program => {
                self.walls.enter()?;
                resource_limits(&self.limits).into_iter().try_for_each(|(it, most)| set_limit(it, most))?;
                CapabilitySet::empty()
            }
            Role::Server => self.walls.enter_as_server()?,
        };
        // With `no_new_privs` on, not even root gets the others back at `execve`.
        set_capabilities(None, CapabilitySets { effective: kept, permitted: kept, inheritable: kept })?;
        Ok(kept.iter().try_for_each(|it| configure_capability_in_ambient_set(it, true))?)
    }
}

/// All but the stack's, which counts as a program starts.
pub fn resource_limits(limits: &Limits) -> [(Resource, u64); 3] {
    [
        (Resource::Nofile, if limits.processes { MOST_OPEN_FOR_TOOLS } else { MOST_OPEN }),
        (Resource::Cpu, helper::cpu_backstop(limits)),
        (Resource::Fsize, helper::file_size(limits)),
    ]
}

fn c_strings(texts: impl Iterator<Item = Vec<u8>>) -> io::Result<Vec<CString>> {
    texts.map(|text| Ok(CString::new(text)?)).collect()
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    let pointers = strings.iter().map(|string| string.as_ptr());
    pointers.chain([null()]).collect()
}
