//! The level `none`: limits on time and output, with only what every Unix has.

use std::fs::File;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::process::{Pid, Resource, Signal, kill_process_group};
use tempfile::TempDir;
use wait_timeout::ChildExt;

use super::stderr::Stderr;
use super::{Run, Runner, TICK, scratch, set_limit, wrote_too_much};
use crate::sandbox::protocol::{Activity, Report, RunSpec};
use crate::sandbox::{End, streams};

/// Serves one run only: the kernel's account of its children cannot be reset.
pub struct Plain {
    scratch: TempDir,
}

impl Plain {
    pub fn new() -> Result<Plain> {
        let scratch = scratch::private_folder()?;
        Ok(Plain { scratch })
    }

    fn start(&self, run: &Run, stderr: &Stderr) -> Result<Child> {
        let limits = run.job.limits;
        let (program, arguments) = run.job.argv.split_first().context("no command")?;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .env_clear()
            .envs(super::environment(run.job, self.scratch.path()))
            .current_dir(&self.scratch)
            .process_group(0)
            .stdin(run.stdin.try_clone()?)
            .stdout(run.stdout.try_clone()?)
            .stderr(stderr.inlet.try_clone()?);
        let set_limits = move || {
            super::hold_signals(libc::SIG_UNBLOCK);
            // Some systems refuse a large stack.
            let _ = set_limit(Resource::Stack, super::stack_size(&limits));
            set_limit(Resource::Core, 0)?;
            set_limit(Resource::Cpu, super::cpu_backstop(&limits))?;
            set_limit(Resource::Fsize, super::file_size(&limits))
        };
        // SAFETY: the closure only makes system calls, and the helper has no other threads.
        unsafe { command.pre_exec(set_limits) };
        Ok(command.spawn()?)
    }
}

impl Runner for Plain {
    fn run(&mut self, run: Run) -> Result<Report> {
        let (job, judge) = (run.job, run.judge);
        scratch::fill(self.scratch.path(), &run)?;
        let mut stderr = Stderr::new()?;
        let started = Instant::now();
        let child = self.start(&run, &stderr);
        let mut child = child.with_context(|| super::cannot_start(job))?;
        let stdout = run.into_output();
        let status = watch(&mut child, job, judge, stdout.as_ref(), &mut stderr);
        let wall = started.elapsed();
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        let _ = child.kill();
        child.wait()?;
        let status = status?;
        let (cpu, memory) = cost_of_children();
        let collected = scratch::collect(self.scratch.path(), job)?;
        let end = if wrote_too_much(stdout.as_ref(), &job.limits)? || !collected {
            End::OutputLimit
        } else if cpu > job.limits.cpu {
            End::CpuLimit
        } else {
            status.map_or(End::WallLimit, super::end_of)
        };
        if end != End::Exited(0) {
            streams::ensure_room(self.scratch.path())?;
        }
        Ok(Report { end, cpu, wall, memory, stderr: stderr.finish(), was_signalled: false })
    }
}

/// Returns no status if the program has to be stopped.
fn watch(
    child: &mut Child,
    job: &RunSpec,
    judge: &UnixStream,
    stdout: Option<&File>,
    stderr: &mut Stderr,
) -> Result<Option<ExitStatus>> {
    let peer_wall = job.peer_wall.unwrap_or_default();
    let wall = job.limits.wall.saturating_add(peer_wall);
    let started = Instant::now();
    loop {
        let is_chatty = stderr.drain() > 0;
        let pause = if is_chatty { TICK / 10 } else { TICK };
        if let Some(status) = child.wait_timeout(pause)? {
            return Ok(Some(status));
        }
        let stopped = streams::is_readable(judge) && super::obey(judge, activity)?;
        if stopped || started.elapsed() > wall || wrote_too_much(stdout, &job.limits)? {
            return Ok(None);
        }
    }
}

#[cfg(target_os = "linux")]
fn activity() -> Activity {
    use super::linux::procfs;
    procfs::activity(&procfs::descendants(None))
}

#[cfg(not(target_os = "linux"))]
fn activity() -> Activity {
    Activity::Asleep
}

fn cost_of_children() -> (Duration, u64) {
    // SAFETY: zeroes are a valid `rusage`, and the call writes only to it.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    super::cost(&usage)
}
