//! Measures a run's time and memory, from samples while it lives and the kernel's account after.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::child::Reaped;
use super::procfs;
use crate::sandbox::protocol::{Activity, RunSpec};
use crate::sandbox::{End, Limits};

/// A longer gap between samples means that the helper was held up, and says nothing of the run.
const LONGEST_GAP: Duration = Duration::from_millis(100);

pub struct Meter {
    limits: Limits,
    conversing: bool,
    input_size: u64,
    started: Instant,
    last_sample: Instant,
    /// Time in which the run wanted no CPU, and time in which it did.
    idle: Duration,
    busy: Duration,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    previous_total: u64,
    /// The most that one process had resident in mapped files.
    mapped: u64,
    /// The most that one process had in page tables, which the kernel's peak leaves out.
    page_tables: u64,
    /// The machine's count at the first sample.
    memory_kills: Option<u64>,
}

impl Meter {
    pub fn new(job: &RunSpec, input_size: u64) -> Meter {
        let now = Instant::now();
        Meter {
            limits: job.limits,
            conversing: job.peer_wall.is_some(),
            input_size,
            started: now,
            last_sample: now,
            idle: Duration::ZERO,
            busy: Duration::ZERO,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory: 0,
            previous_total: 0,
            mapped: 0,
            page_tables: 0,
            memory_kills: None,
        }
    }

    /// `shared` is how much anonymous shared memory the run has asked for.
    pub fn sample(&mut self, processes: &[i32], reaped: Reaped, shared: u64) -> Result<()> {
        self.memory_kills.get_or_insert_with(procfs::memory_kills);
        let living: Duration = processes.iter().copied().map(procfs::cpu).sum();
        self.cpu = self.cpu.max(reaped.cpu + living);
        self.sample_memory(processes, shared);
        self.pass_time(procfs::activity(processes));
        let patience = self.limits.wall.max(self.limits.cpu).saturating_mul(30);
        ensure!(
            self.busy < patience.max(Duration::from_secs(120)),
            "the machine is too busy to give a program its CPU time; judge again when it is quieter"
        );
        Ok(())
    }

    fn sample_memory(&mut self, processes: &[i32], shared_asked: u64) {
        let (mut total, mut shared_total, mut largest) = (0, 0, 0);
        for memory in processes.iter().copied().map(procfs::memory) {
            // Any other shared pages are mapped input or scratch files.
            let shared = memory.shared.min(shared_asked);
            self.mapped = self.mapped.max(memory.files + memory.shared - shared);
            self.page_tables = self.page_tables.max(memory.page_tables);
            total += memory.private + memory.page_tables;
            shared_total += shared;
            largest = largest.max(memory.private + memory.page_tables + shared);
        }
        total += shared_total.min(shared_asked);
        // Between `fork` and `exec` a child seems to hold all that its parent does, so a total
        // over several processes counts only once it has lasted.
        let lasting = total.min(std::mem::replace(&mut self.previous_total, total));
        self.memory = self.memory.max(largest).max(lasting);
    }

    /// Wall time is time on a CPU plus time not wanting one. That leaves out waiting for a CPU.
    fn pass_time(&mut self, activity: Activity) {
        let now = Instant::now();
        let gap = (now - self.last_sample).min(LONGEST_GAP);
        self.last_sample = now;
        match activity {
            Activity::Busy => self.busy += gap,
            Activity::Waiting if self.conversing => {}
            Activity::Waiting | Activity::Asleep => self.idle += gap,
        }
        self.wall = (self.cpu + self.idle).min(now - self.started);
    }

    /// The kernel's peak catches what fell between samples, but includes mapped files.
    pub fn conclude(&mut self, reaped: Reaped) {
        self.cpu = self.cpu.max(reaped.cpu);
        self.pass_time(Activity::Asleep);
        let mut peak = reaped.resident.saturating_sub(self.mapped) + self.page_tables;
        if peak > self.limits.memory {
            // The input may have been mapped since the last sample.
            peak = peak.saturating_sub(self.input_size.saturating_sub(self.mapped));
        }
        // A peak survives `exec`, so one no higher than the helper's is only an upper bound.
        if procfs::helper_has_held(reaped.resident) {
            let was_sampled = self.memory > 0;
            peak = if was_sampled { 0 } else { peak.min(reaped.faulted).min(self.limits.memory) };
        }
        self.memory = self.memory.max(peak);
    }

    /// Fails if a run within its limits seems to have been killed because the machine was full.
    /// A compiler's driver outlives the part that is killed, and only exits with an error.
    pub fn check_not_sacrificed(&self, end: End) -> Result<()> {
        let suspect =
            end == End::Signalled(libc::SIGKILL) || (self.limits.processes && end != End::Exited(0));
        ensure!(
            !suspect || self.memory_kills.is_none_or(|before| procfs::memory_kills() == before),
            "the machine ran out of memory during a run; free some, or run fewer at once"
        );
        Ok(())
    }

    pub fn exceeded(&self) -> Option<End> {
        if self.memory > self.limits.memory {
            Some(End::MemoryLimit)
        } else if self.cpu > self.limits.cpu {
            Some(End::CpuLimit)
        } else {
            None
        }
    }
}
