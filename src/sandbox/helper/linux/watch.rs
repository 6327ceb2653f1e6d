//! Watches a running program until it ends or has to be ended.

use std::fs::File;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags};

use super::child::Child;
use super::gate::Gate;
use super::meter::Meter;
use super::{Overflow, Walls, procfs};
use crate::sandbox::helper::stderr::Stderr;
use crate::sandbox::helper::{self, TICK};
use crate::sandbox::protocol::{Report, RunSpec};
use crate::sandbox::{End, streams};

/// After a trickle on standard error the helper looks away for this long. Waking it for every
/// small write would cost the program more CPU time than the write itself.
const STDERR_REST: Duration = Duration::from_millis(1);
const TRICKLE: usize = 16 << 10;

pub struct Watch<'a> {
    pub job: &'a RunSpec,
    pub judge: &'a UnixStream,
    /// None in a conversation, where the judge counts the output.
    pub stdout: Option<File>,
    pub child: Child,
    pub stderr: Stderr,
    pub gate: Gate<'a>,
    pub meter: Meter,
    pub walls: &'a mut dyn Walls,
}

impl Watch<'_> {
    pub fn until_end(mut self) -> Result<Report> {
        let mut scratch_filled = false;
        let stopped = self.follow(&mut scratch_filled)?;
        self.child.end();
        self.meter.conclude(self.child.reaped);
        let status = self.child.reaped.status.context("a process was lost")?;
        let own = helper::end_of(status);
        let failed = own != End::Exited(0);
        let end = if self.wrote_too_much()? {
            End::OutputLimit
        } else if let Some(end) = self.meter.exceeded().or(stopped) {
            end
        } else if failed && self.gate.refused_memory {
            End::MemoryLimit
        } else if failed && (scratch_filled || self.walls.overflow(self.job, &[]).is_some()) {
            End::OutputLimit
        } else {
            self.meter.check_not_sacrificed(own)?;
            own
        };
        Ok(Report {
            end,
            cpu: self.meter.cpu,
            wall: self.meter.wall,
            memory: self.meter.memory,
            stderr: self.stderr.finish(),
            was_signalled: false,
        })
    }

    /// Returns why the run has to be ended, or nothing if it has ended by itself.
    fn follow(&mut self, scratch_filled: &mut bool) -> Result<Option<End>> {
        let mut next_tick = Instant::now() + TICK;
        let mut resting = false;
        loop {
            let [ended, asked, ordered, wrote] = self.wait(next_tick, resting)?;
            if ended {
                return Ok(None);
            }
            if asked {
                self.gate.answer();
            }
            if ordered && helper::obey(self.judge, || procfs::activity(&self.processes()))? {
                return Ok(Some(End::WallLimit));
            }
            resting = wrote && self.stderr.drain() < TRICKLE;
            if Instant::now() >= next_tick {
                if let Some(end) = self.tick(scratch_filled)? {
                    return Ok(Some(end));
                }
                next_tick = Instant::now() + TICK;
            }
        }
    }

    fn wait(&self, until: Instant, resting: bool) -> Result<[bool; 4]> {
        let sources =
            [self.child.ended.as_fd(), self.gate.as_fd(), self.judge.as_fd(), self.stderr.pipe.as_fd()];
        let mut watched = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        let timeout = until.saturating_duration_since(Instant::now());
        if resting {
            streams::poll(&mut watched[..3], timeout.min(STDERR_REST))?;
        } else {
            streams::poll(&mut watched, timeout)?;
        }
        Ok(watched.map(|source| !source.revents().is_empty()))
    }

    fn tick(&mut self, scratch_filled: &mut bool) -> Result<Option<End>> {
        if self.job.limits.processes {
            self.child.reap_ended();
        }
        let processes = self.processes();
        let shared = self.gate.shared_memory;
        self.meter.sample(&processes, self.child.reaped, shared)?;
        let overflow = self.walls.overflow(self.job, &processes);
        *scratch_filled |= overflow.is_some();
        if self.wrote_too_much()? || overflow == Some(Overflow::Unchecked) {
            return Ok(Some(End::OutputLimit));
        }
        let overdue = self.meter.wall > self.job.limits.wall;
        Ok(self.meter.exceeded().or(overdue.then_some(End::WallLimit)))
    }

    fn processes(&self) -> Vec<i32> {
        if self.job.limits.processes { procfs::descendants(Some(self.child.id)) } else { vec![self.child.id] }
    }

    fn wrote_too_much(&self) -> Result<bool> {
        helper::wrote_too_much(self.stdout.as_ref(), &self.job.limits)
    }
}
