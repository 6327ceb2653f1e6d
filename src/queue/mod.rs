//! Jobs, run on this machine or by workers through NATS. Every call blocks; async stays in `nats/`.
//!
//! The queue holds no backlog. A caller takes a [`Slot`] of some machine, and runs one job in it.
//! So the caller alone decides what is judged next.

mod machine;
mod nats;
mod slots;
mod status;
mod task;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

pub use nats::{Access, WorkerSetup, work};
pub use slots::Change;
pub use status::Status;

pub use crate::judge::Needs;
use crate::judge::shrink::Counterexample;
use crate::judge::{Events, Judge, Judgement, Options, Snapshot, TestResult};
use crate::language::Program;
use crate::problem::Problem;
use machine::Machine;
use nats::{Bundle, Remote};
use slots::{Place, Slots};
pub use task::Shrink;
use task::{Answer, Task};

/// Callers that wait for a slot beyond those in use, so that a worker which joins later has work.
const SPARE_CALLERS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Urgency {
    /// Someone is waiting for it.
    Awaited,
    /// It begins only where a slot is idle, and never keeps an awaited job out of that slot.
    Spare,
}

/// How to reach workers.
pub struct Nats {
    pub access: Access,
    /// How long a worker may be silent before its jobs go to others.
    pub worker_timeout: Duration,
}

#[derive(Clone)]
pub struct Queue {
    judge: Judge,
    slots: Arc<Slots>,
    remote: Option<Arc<Remote>>,
}

impl Queue {
    /// Runs up to `own_slots` jobs at once on this machine, and more on any workers.
    pub fn open(judge: Judge, own_slots: usize, nats: Option<&Nats>) -> Result<Self> {
        let Some(nats) = nats else {
            return Ok(Self { judge, slots: Arc::new(Slots::alone(own_slots)), remote: None });
        };
        nats.access.files().for_each(|secret| judge.hide(secret));
        let slots = Arc::new(Slots::shared(own_slots));
        let remote = Some(Remote::connect(nats, Arc::clone(&slots))?);
        let queue = Self { judge: judge.delegating(), slots, remote };
        if own_slots > 0 {
            let Self { judge, slots, .. } = queue.clone();
            thread::spawn(move || {
                slots.describe_own(Machine::this_one(&judge, "this server".into(), own_slots));
                machine::find_toolchains(&judge, None, |language, found| {
                    slots.add_own_toolchain(language, found)
                });
                slots.own_toolchains_are_known();
            });
        }
        Ok(queue)
    }

    pub fn judge(&self) -> &Judge {
        &self.judge
    }

    pub fn is_remote(&self) -> bool {
        self.remote.is_some()
    }

    /// Tests are made and the time limit is settled here, once, so that every machine has the same.
    pub fn snapshot(&self, problem: Problem, events: Events) -> Result<Snapshot> {
        let snapshot = self.judge.snapshot(problem, events)?;
        if self.is_remote() {
            Bundle::of(&snapshot, self.judge.cache())?;
        }
        Ok(snapshot)
    }

    /// Waits for a slot, however long no machine has what the job needs.
    pub fn slot(&self, needs: &Needs, urgency: Urgency) -> Slot {
        self.slot_at(self.slots.take(needs, urgency), urgency)
    }

    pub fn free_slot(&self, needs: &Needs, urgency: Urgency) -> Option<Slot> {
        Some(self.slot_at(self.slots.try_take(needs, urgency)?, urgency))
    }

    fn slot_at(&self, place: Place, urgency: Urgency) -> Slot {
        Slot { queue: self.clone(), place, urgency, alone: false }
    }

    /// Names the one function that hears when [`Self::free_slot`] is worth trying again.
    pub fn listen(&self, listener: impl Fn(Change) + Send + Sync + 'static) {
        self.slots.listen(Box::new(listener));
    }

    /// Whether some machine could run such a job, once it has a free slot.
    pub fn can_run(&self, needs: &Needs) -> bool {
        self.slots.can_run(needs)
    }

    /// How many jobs this machine runs at once.
    pub fn own_slots(&self) -> usize {
        self.slots.own_slots()
    }

    /// How many jobs all machines together run at once.
    pub fn slots(&self) -> usize {
        self.slots.slots()
    }

    /// How many threads a batch needs to keep every slot filled.
    pub fn callers(&self) -> usize {
        if self.is_remote() { 2 * self.slots() + SPARE_CALLERS } else { self.slots() }
    }

    /// The versions of `language` on the machines that can run such a job. It waits for a first
    /// machine without end, and then for a fitting one as long as a worker may be silent.
    pub fn versions(&self, language: &str, needs: &Needs) -> Result<BTreeSet<String>> {
        let patience = self.remote.as_ref().map_or(Duration::ZERO, |remote| remote.worker_timeout);
        let versions = self.slots.await_versions(language, needs, patience);
        if versions.is_empty() {
            bail!("no worker has {}; start one that does, and run again", list(needs));
        }
        Ok(versions)
    }

    pub fn status(&self) -> Status {
        Status { nats: self.remote.as_ref().map(|remote| remote.status()), ..self.slots.status() }
    }
}

/// Room for one job at a time, until it is dropped.
///
/// An error of its methods carries its blame, also from a worker.
pub struct Slot {
    queue: Queue,
    place: Place,
    urgency: Urgency,
    alone: bool,
}

impl Slot {
    /// Has a worker run nothing beside this slot's jobs.
    pub fn alone(mut self) -> Self {
        self.alone = true;
        self
    }

    pub fn judge(&mut self, problem: &Snapshot, program: &Program, options: &Options) -> Result<Judgement> {
        match self.run(problem, program, &Task::Judge(options.clone()))? {
            // A worker knows the time limit only for this language, and so not the snapshot's name.
            Answer::Judged(judgement) => Ok(Judgement { snapshot: problem.name(), ..judgement }),
            _ => bail!(WRONG_ANSWER),
        }
    }

    /// Runs an input that nothing checks. The inner error is the log of a failed build.
    pub fn try_input(
        &mut self,
        problem: &Snapshot,
        program: &Program,
        input: &str,
    ) -> Result<Result<TestResult, String>> {
        match self.run(problem, program, &Task::Try(input.to_owned()))? {
            Answer::Tried(result) => Ok(result),
            _ => bail!(WRONG_ANSWER),
        }
    }

    /// Searches for a small failing input.
    pub fn shrink(
        &mut self,
        problem: &Snapshot,
        program: &Program,
        terms: Shrink,
    ) -> Result<Option<Counterexample>> {
        match self.run(problem, program, &Task::Shrink(terms))? {
            Answer::Shrunk(found) => Ok(found),
            _ => bail!(WRONG_ANSWER),
        }
    }

    fn run(&mut self, problem: &Snapshot, program: &Program, task: &Task) -> Result<Answer> {
        let (queue, started) = (self.queue.clone(), Instant::now());
        let answer = loop {
            let (Place::Away(_), Some(remote)) = (&self.place, &queue.remote) else {
                break task.perform(&queue.judge, problem, program);
            };
            let (bundle, language) = (&Bundle::of(problem, queue.judge.cache())?, &program.language);
            let is_search = matches!(task, Task::Shrink(_));
            let needs = if is_search { problem.needs_to_search(language) } else { problem.needs(language) };
            let order = nats::Order::new(program, problem.time_limit_for(language)?, task);
            match remote.run(bundle, &order, remote.lane(&needs, self.urgency), self.alone).transpose() {
                Some(answer) => break answer,
                // Its workers are gone, and this machine can take their place.
                None => {
                    let mut slot = queue.slot(&needs, self.urgency);
                    slot.alone = self.alone;
                    *self = slot;
                }
            }
        };
        queue.slots.count(&self.place, started.elapsed());
        answer
    }
}

const WRONG_ANSWER: &str = "a worker answered another question; run the same build of Minos on every machine";

impl Drop for Slot {
    fn drop(&mut self) {
        self.queue.slots.give_back(&self.place, self.urgency);
    }
}

/// "cpp and python".
pub fn list(needs: &Needs) -> String {
    Vec::from_iter(needs.iter().map(String::as_str)).join(" and ")
}
