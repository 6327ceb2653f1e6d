//! The helper process: sets up one level, then runs the judge's jobs one at a time.
//!
//! It is small and has no threads. So it starts programs quickly, and the peak memory that they
//! inherit from it is not the judge's.

#[cfg(target_os = "linux")]
mod linux;
mod plain;
mod scratch;
mod stderr;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::protocol::{self, Activity, HELPER_NAME, Order, Reply, Report, RunSpec};
use super::{End, Isolation, Limits};

/// How often a running program is measured.
const TICK: Duration = Duration::from_millis(10);

/// Call first in `main`. Returns only in an ordinary invocation.
pub fn become_helper_if_asked() {
    let mut arguments = std::env::args_os();
    if arguments.next().is_none_or(|name| name != HELPER_NAME) {
        return;
    }
    let level = arguments.next().unwrap_or_default();
    close_inherited();
    let Ok(socket) = std::io::stdin().as_fd().try_clone_to_owned() else {
        std::process::exit(2);
    };
    let judge = UnixStream::from(socket);
    // Serving ends only in an error, most often that the judge has gone.
    let Err(error) = serve(level.to_str().and_then(Isolation::named), &judge);
    let _ = protocol::send(&judge, &Reply::Failed(format!("{error:#}")), &[]);
    std::process::exit(0);
}

/// A level of isolation, set up and ready.
trait Runner {
    fn run(&mut self, run: Run) -> Result<Report>;
}

struct Run<'a> {
    job: &'a RunSpec,
    stdin: File,
    stdout: File,
    judge: &'a UnixStream,
}

impl Run<'_> {
    /// Lets go of the streams, so that a pipe's end shows as soon as the program closes it.
    /// Returns standard output if it is a file.
    fn into_output(self) -> Option<File> {
        self.job.peer_wall.is_none().then_some(self.stdout)
    }
}

fn serve(level: Option<Isolation>, judge: &UnixStream) -> Result<std::convert::Infallible> {
    // Out of the terminal's reach: after Ctrl-C the helper must live to end its run.
    rustix::process::setsid().context("cannot leave the terminal")?;
    reset_signals();
    hold_signals(libc::SIG_BLOCK);
    let mut runner: Box<dyn Runner> = match level.context("no such level")? {
        Isolation::None => Box::new(plain::Plain::new()?),
        #[cfg(target_os = "linux")]
        level => Box::new(linux::Confined::new(level)?),
        #[cfg(not(target_os = "linux"))]
        _ => bail!("this level needs Linux"),
    };
    protocol::send(judge, &Reply::Ready, &[])?;
    loop {
        let (Order::Run(job), streams) = protocol::receive(judge)? else {
            continue;
        };
        let [stdin, stdout] = <[OwnedFd; 2]>::try_from(streams)
            .map_err(|_| anyhow!("a job came without its streams"))?
            .map(File::from);
        let report = runner.run(Run { job: &job, stdin, stdout, judge })?;
        let report = Report { was_signalled: take_held_signals(), ..report };
        protocol::send(judge, &Reply::Done(report), &[])?;
    }
}

/// The judge may itself have been given descriptors that would pass on to programs.
fn close_inherited() {
    // SAFETY: nothing in this process owns a descriptor yet.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0)
    };
}

/// Blocks or unblocks the signals that ask a process to end. The helper ends with the judge, and
/// only after its run.
fn hold_signals(how: libc::c_int) {
    // SAFETY: the set is initialised before it is read, and outlives the calls.
    unsafe {
        let mut signals = std::mem::zeroed();
        libc::sigemptyset(&mut signals);
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM, libc::SIGPIPE] {
            libc::sigaddset(&mut signals, signal);
        }
        libc::sigprocmask(how, &signals, std::ptr::null_mut());
    }
}

/// Whether a signal that asks a process to end has come since the last call.
fn take_held_signals() -> bool {
    // SAFETY: the set is filled before it is read. Ignoring a signal discards it, and no handler is replaced.
    unsafe {
        let mut pending = std::mem::zeroed();
        libc::sigpending(&mut pending);
        let mut any = false;
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
            if libc::sigismember(&pending, signal) == 1 {
                libc::signal(signal, libc::SIG_IGN);
                libc::signal(signal, libc::SIG_DFL);
                any = true;
            }
        }
        any
    }
}

/// What the judge's parent ignored must not be ignored here, or in programs.
fn reset_signals() {
    for signal in 1..=64 {
        // A write past the size limit is to fail, not to kill.
        let ignored = signal == libc::SIGXFSZ;
        // SAFETY: no handler is installed, and a number that is no signal is merely refused.
        unsafe { libc::signal(signal, if ignored { libc::SIG_IGN } else { libc::SIG_DFL }) };
    }
}

/// Hears one order during a run, and returns whether it is to stop. Fails if the judge has gone.
fn obey(judge: &UnixStream, activity: impl FnOnce() -> Activity) -> Result<bool> {
    match protocol::receive(judge)?.0 {
        Order::Probe => protocol::send(judge, &Reply::Doing(activity()), &[])?,
        Order::Stop => return Ok(true),
        Order::Run(_) => bail!("a job came during a run"),
    }
    Ok(false)
}

fn environment<'a>(job: &'a RunSpec, scratch: &Path) -> BTreeMap<&'a str, OsString> {
    let mut variables = BTreeMap::from([
        ("PATH", "/usr/local/bin:/usr/bin:/bin".into()),
        ("LANG", "C.UTF-8".into()),
        ("HOME", scratch.into()),
        ("TMPDIR", scratch.into()),
    ]);
    let added = job.env.iter();
    variables.extend(added.map(|(name, value)| (name.as_str(), value.into())));
    variables
}

fn cannot_start(job: &RunSpec) -> String {
    let program = job.argv.first().cloned().unwrap_or_default();
    format!("{}: cannot start this program", program.display())
}

fn wrote_too_much(stdout: Option<&File>, limits: &Limits) -> Result<bool> {
    let metadata = stdout.map(File::metadata).transpose()?;
    Ok(metadata.is_some_and(|metadata| metadata.len() > limits.output))
}

fn end_of(status: ExitStatus) -> End {
    match status.code() {
        Some(code) => End::Exited(code),
        None => End::Signalled(status.signal().unwrap_or_default()),
    }
}

/// The kernel's own CPU limit, in whole seconds, for when nobody is watching.
fn cpu_backstop(limits: &Limits) -> u64 {
    limits.cpu.as_secs().saturating_add(2)
}

/// The stack overflows a little past the memory limit, so that endless recursion is always over
/// that limit, not sometimes.
fn stack_size(limits: &Limits) -> u64 {
    limits.memory.saturating_add(8 << 20)
}

/// One byte more than any file may hold, so that an excess shows.
fn file_size(limits: &Limits) -> u64 {
    limits.output.max(limits.scratch).saturating_add(1)
}

/// Lowers a limit for good, as far as the judge's own limit allows it to be set.
fn set_limit(resource: rustix::process::Resource, most: u64) -> std::io::Result<()> {
    let most = Some(attainable(resource, most));
    Ok(rustix::process::setrlimit(resource, rustix::process::Rlimit { current: most, maximum: most })?)
}

fn attainable(resource: rustix::process::Resource, most: u64) -> u64 {
    most.min(rustix::process::getrlimit(resource).maximum.unwrap_or(u64::MAX))
}

/// The CPU time and the peak resident bytes in the kernel's account of ended processes.
fn cost(usage: &libc::rusage) -> (Duration, u64) {
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let cpu = time(usage.ru_utime) + time(usage.ru_stime);
    (cpu, usage.ru_maxrss as u64 * unit)
}
