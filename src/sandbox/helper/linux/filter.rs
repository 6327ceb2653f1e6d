//! The system calls that programs may not make. One list serves every language.
//!
//! Installing a filter costs more than a small run, so the helper installs it on itself, once,
//! and programs inherit it. What needs a capability is not listed: programs have none.

use std::ffi::CString;
use std::io::{self, IoSlice};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Context, Result, bail};
use libc::*;

use super::bpf::Action::{Allow, Ask, Fail, Pretend};
use super::bpf::{ARCHITECTURE, BpfProgram, Test};
use super::checked;
use crate::sandbox::Isolation;
use crate::sandbox::level::LISTENER_TAKEN;

/// Calls that newer processors have only in a more general form.
macro_rules! with_legacy {
    ($($call:ident),*; $($legacy:ident),*) => {
        &[$($call,)* $(#[cfg(target_arch = "x86_64")] $legacy,)*]
    };
}

pub const CLONE_CALLS: &[c_long] = with_legacy![SYS_clone; SYS_fork, SYS_vfork];
pub const CHMOD_CALLS: &[c_long] = with_legacy![SYS_fchmod, SYS_fchmodat; SYS_chmod];

const F_SETOWN_EX: c_int = 15;

/// A secret that lets the helper's own calls through its filter, as their fourth argument.
/// A program can read neither the filter nor the helper.
#[derive(Clone, Copy)]
pub struct Pass(pub u64);

impl Pass {
    /// Makes a call whose arguments are all numbers.
    pub fn call(self, number: c_long, first: c_int, second: c_int) -> io::Result<()> {
        let [first, second] = [first, second].map(c_long::from);
        // SAFETY: callers name only calls that take no pointers.
        checked(unsafe { syscall(number, first, second, 0usize, self.0) }).map(drop)
    }

    /// A descriptor that becomes readable when the process has ended.
    pub fn open_process(self, process: i32) -> io::Result<OwnedFd> {
        // SAFETY: the call takes no pointer, and nothing else owns the descriptor that it makes.
        unsafe {
            let descriptor = checked(syscall(SYS_pidfd_open, c_long::from(process), 0usize, 0usize, self.0))?;
            Ok(OwnedFd::from_raw_fd(descriptor as c_int))
        }
    }

    /// Sends one packet with descriptors.
    pub fn send(
        self,
        socket: BorrowedFd,
        mut packet: IoSlice,
        descriptors: [BorrowedFd; 4],
    ) -> io::Result<()> {
        #[repr(C)]
        struct Control<'a>(cmsghdr, [BorrowedFd<'a>; 4]);
        // SAFETY: zeroes are valid for both headers, `IoSlice` and `BorrowedFd` are laid out as in C,
        // and all that the message points to outlives the call.
        unsafe {
            let (mut control, mut message) =
                (Control(std::mem::zeroed(), descriptors), std::mem::zeroed::<msghdr>());
            (control.0.cmsg_level, control.0.cmsg_type) = (SOL_SOCKET, SCM_RIGHTS);
            control.0.cmsg_len = size_of::<Control>() as _;
            (message.msg_iov, message.msg_iovlen) = ((&raw mut packet).cast(), 1);
            (message.msg_control, message.msg_controllen) =
                ((&raw mut control).cast(), size_of::<Control>() as _);
            let socket = c_long::from(socket.as_raw_fd());
            checked(syscall(SYS_sendmsg, socket, &raw const message, c_long::from(MSG_NOSIGNAL), self.0))
                .map(drop)
        }
    }

    pub fn chmod(self, path: &Path, mode: u32) -> io::Result<()> {
        let path = CString::new(path.as_os_str().as_bytes())?;
        // SAFETY: the path outlives the call.
        checked(unsafe { syscall(SYS_fchmodat, AT_FDCWD, path.as_ptr(), mode, self.0) }).map(drop)
    }
}

pub struct Filter {
    /// Receives the calls that the helper decides.
    pub listener: OwnedFd,
    pub pass: Pass,
}

impl Filter {
    pub fn install(level: Isolation) -> Result<Filter> {
        let pass = Pass(getrandom::u64()?);
        let mut program = BpfProgram::new(ARCHITECTURE.context("this processor is not supported")?);
        let helpers = [SYS_clone, SYS_kill, SYS_setpgid, SYS_fchmodat, SYS_pidfd_open, SYS_sendmsg];
        program.when(&helpers, &Test::equal_wide(3, pass.0), Allow);
        refuse_network(&mut program);
        refuse_sharing(&mut program);
        refuse_uncounted_memory(&mut program);
        confine_processes(&mut program);
        confine_files(&mut program);
        if level == Isolation::Landlock {
            make_up_for_namespaces(&mut program)?;
        }
        refuse_exotic(&mut program);
        // Every call from Linux 5.1 on is unknown unless allowed above, and so is every x32 call.
        // That covers io_uring, pidfds and `clone3`; runtimes all fall back to older calls.
        match load(&mut program.finish(SYS_pidfd_send_signal)) {
            Err(error) if error.raw_os_error() == Some(EBUSY) => bail!(LISTENER_TAKEN),
            listener => Ok(Filter { listener: listener?, pass }),
        }
    }
}

fn refuse_network(program: &mut BpfProgram) {
    // A connected pair reaches nothing else, and runtimes use one to talk to themselves.
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        let pair = [Test::equal(0, AF_UNIX), Test::masked(1, 0xf, kind)];
        program.when(&[SYS_socketpair], &pair, Allow);
    }
    let calls = [SYS_socket, SYS_socketpair, SYS_connect, SYS_bind];
    program.always(&calls, Fail(EACCES));
}

fn refuse_sharing(program: &mut BpfProgram) {
    let system_v = [SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop];
    program.always(&system_v, Fail(ENOSYS));
    let more = [SYS_semtimedop, SYS_semctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl];
    program.always(&more, Fail(ENOSYS));
    let named = [SYS_mq_open, SYS_mq_unlink, SYS_add_key, SYS_request_key, SYS_keyctl];
    program.always(&named, Fail(ENOSYS));
    program.always(&[SYS_inotify_add_watch, SYS_fanotify_init], Fail(ENOSYS));
    // A lock on a file that all runs can read would be seen by all. Tools lock their own
    // scratch files, which nothing else can reach, and give up if they may not.
    program.always(&[SYS_flock], Pretend);
    for command in [F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW] {
        program.when(&[SYS_fcntl], &[Test::equal(1, command)], Pretend);
    }
    for command in [F_SETLEASE, F_NOTIFY, F_SETOWN, F_SETOWN_EX] {
        program.when(&[SYS_fcntl], &[Test::equal(1, command)], Fail(EPERM));
    }
}

/// Leaves only buffers of the default size, which the limit on descriptors bounds.
fn refuse_uncounted_memory(program: &mut BpfProgram) {
    program.always(&[SYS_memfd_create, SYS_vmsplice], Fail(ENOSYS));
    program.always(&[SYS_setsockopt, SYS_sendmsg, SYS_sendmmsg], Fail(EPERM));
    program.when(&[SYS_fcntl], &[Test::equal(1, F_SETPIPE_SZ)], Fail(EPERM));
    let shared = MAP_SHARED | MAP_ANONYMOUS;
    program.when(&[SYS_mmap], &[Test::masked(3, shared, shared)], Ask);
}

fn confine_processes(program: &mut BpfProgram) {
    program.always(CLONE_CALLS, Ask);
    program.when(&[SYS_rt_sigaction], &[Test::equal(0, SIGCHLD)], Ask);
    // A run stays one process group, which one signal ends.
    program.always(&[SYS_setsid, SYS_setpgid, SYS_unshare, SYS_setns], Fail(EPERM));
    program.when(&[SYS_prctl], &[Test::equal(0, PR_SET_PDEATHSIG), Test::equal(1, SIGKILL)], Allow);
    for option in [PR_SET_PDEATHSIG, PR_SET_DUMPABLE] {
        program.when(&[SYS_prctl], &[Test::equal(0, option)], Fail(EPERM));
    }
    let on_itself = [SYS_prlimit64, SYS_sched_setaffinity];
    program.when(&on_itself, &[Test::equal(0, 0)], Allow);
    program.always(&on_itself, Fail(EPERM));
    // Not even on itself: time spent waiting for a CPU is not counted.
    let scheduling = [SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr];
    program.always(&scheduling, Fail(EPERM));
    program.always(&[SYS_setpriority, SYS_ioprio_set], Fail(EPERM));
    let prying = [SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_kcmp];
    program.always(&prying, Fail(EPERM));
    program.always(&[SYS_move_pages, SYS_migrate_pages], Fail(EPERM));
}

fn confine_files(program: &mut BpfProgram) {
    program.always(CHMOD_CALLS, Ask);
    let attributes = [SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_getxattr, SYS_lgetxattr];
    program.always(&attributes, Fail(EOPNOTSUPP));
    let more = [SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr];
    program.always(&more, Fail(EOPNOTSUPP));
    // It can take room without making a file longer.
    program.always(&[SYS_fallocate], Fail(EOPNOTSUPP));
    let harmless = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    let helpers = [SECCOMP_IOCTL_NOTIF_RECV, SECCOMP_IOCTL_NOTIF_SEND, SECCOMP_IOCTL_NOTIF_SET_FLAGS];
    for request in harmless.into_iter().chain(helpers) {
        program.when(&[SYS_ioctl], &[Test::equal(1, request as c_int)], Allow);
    }
    program.always(&[SYS_ioctl], Fail(ENOTTY));
}

/// Without read-only mounts and private process numbers, these would reach outside.
fn make_up_for_namespaces(program: &mut BpfProgram) -> io::Result<()> {
    let owners = with_legacy![SYS_fchown, SYS_fchownat; SYS_chown, SYS_lchown];
    program.always(owners, Fail(EPERM));
    let times = with_legacy![SYS_utimensat; SYS_utime, SYS_utimes, SYS_futimesat];
    program.always(times, Fail(EPERM));
    // Landlock sees truncation only from version 3.
    program.always(&[SYS_truncate], Fail(EACCES));
    for access in [O_RDONLY, O_WRONLY | O_RDWR] {
        let truncating = |flags| [Test::masked(flags, O_TRUNC | O_WRONLY | O_RDWR, O_TRUNC | access)];
        program.when(&[SYS_openat], &truncating(2), Fail(EACCES));
        #[cfg(target_arch = "x86_64")]
        program.when(&[SYS_open], &truncating(1), Fail(EACCES));
    }
    program.always(&[SYS_kill, SYS_rt_sigqueueinfo], Ask);
    // Runtimes signal their own threads often, so these are left to Landlock where it can.
    if super::landlock::version()? < 6 {
        program.always(&[SYS_tkill, SYS_tgkill, SYS_rt_tgsigqueueinfo], Ask);
    }
    Ok(())
}

/// Parts of the kernel that no solution needs, and that have often had holes.
fn refuse_exotic(program: &mut BpfProgram) {
    let tracing = [SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_seccomp, SYS_syslog];
    program.always(&tracing, Fail(ENOSYS));
    let others = with_legacy![SYS_io_setup, SYS_name_to_handle_at, SYS_quotactl; SYS_modify_ldt];
    program.always(others, Fail(ENOSYS));
    let recent = [SYS_faccessat2, SYS_epoll_pwait2, SYS_mount_setattr];
    program.always(&recent, Allow);
    let landlock = [SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self];
    program.always(&landlock, Allow);
}

fn load(instructions: &mut [sock_filter]) -> io::Result<OwnedFd> {
    let program = sock_fprog { len: instructions.len() as u16, filter: instructions.as_mut_ptr() };
    // SAFETY: the program outlives the call, which copies it.
    let load =
        |flags: c_ulong| checked(unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) });
    // Older kernels would otherwise slow filtered programs down with a speculation barrier.
    let flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    let listener = load(flags | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| load(flags))?;
    // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
    let listener = unsafe { OwnedFd::from_raw_fd(listener as c_int) };
    const WAKE_ON_SAME_CPU: u64 = 1;
    // SAFETY: this request takes a number. Kernels before 6.6 refuse it, and are merely slower.
    unsafe { ioctl(listener.as_raw_fd(), SECCOMP_IOCTL_NOTIF_SET_FLAGS, WAKE_ON_SAME_CPU) };
    Ok(listener)
}
