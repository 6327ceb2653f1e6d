//! Jobs, run on this machine or by workers through NATS. Every call blocks; async stays in `nats/`.
//!
//! The queue holds no backlog. A caller takes a [`Seat`], of which there are as many as machines have
//! slots, and runs one job in it. So the caller alone decides what is judged next.

mod machine;
mod nats;
mod seats;
mod status;
mod task;

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

pub use nats::{Access, WorkerSetup, work};
pub use seats::Change;
pub use status::Status;

use crate::judge::shrink::Counterexample;
use crate::judge::{Events, Judge, Judgement, Options, Prepared, TestResult};
use crate::language::Submission;
use crate::problem::Problem;
use machine::Machine;
use nats::{Parcel, Remote};
use seats::{Place, Seats};
use task::{Answer, Task};

/// Callers that wait for a seat beyond those in use, so that a worker which joins later has work.
const SPARE_CALLERS: usize = 64;

/// The languages that a machine must have to run a job.
pub type Needs = BTreeSet<String>;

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
    seats: Arc<Seats>,
    remote: Option<Arc<Remote>>,
}

/// A prepared problem, with its copy for workers if there are any.
pub struct Packed {
    prepared: Prepared,
    parcel: Option<Parcel>,
    to_check: Needs,
    to_shrink: Needs,
}

impl Deref for Packed {
    type Target = Prepared;

    fn deref(&self) -> &Prepared {
        &self.prepared
    }
}

impl Packed {
    pub fn needs(&self, language: &str) -> Needs {
        self.to_check.iter().cloned().chain([language.to_owned()]).collect()
    }

    pub fn needs_to_shrink(&self, language: &str) -> Needs {
        self.to_shrink.iter().cloned().chain([language.to_owned()]).collect()
    }
}

impl Queue {
    /// Runs up to `slots` jobs at once on this machine, and more on any workers.
    pub fn open(judge: Judge, slots: usize, nats: Option<&Nats>) -> Result<Self> {
        let Some(nats) = nats else {
            return Ok(Self { judge, seats: Arc::new(Seats::alone(slots)), remote: None });
        };
        nats.access.files().for_each(|secret| judge.hide(secret));
        let seats = Arc::new(Seats::shared(slots));
        let remote = Some(Remote::connect(nats, Arc::clone(&seats))?);
        let queue = Self { judge: judge.delegating(), seats, remote };
        if slots > 0 {
            let Self { judge, seats, .. } = queue.clone();
            thread::spawn(move || {
                seats.describe_own(Machine::this_one(&judge, "this server".into(), slots));
                machine::find_toolchains(&judge, None, |language, found| {
                    seats.add_own_toolchain(language, found)
                });
                seats.own_toolchains_are_known();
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
    pub fn prepare(&self, problem: Problem, events: Events) -> Result<Packed> {
        let prepared = self.judge.prepare(problem, events)?;
        if !self.is_remote() {
            return Ok(Packed { prepared, parcel: None, to_check: Needs::new(), to_shrink: Needs::new() });
        }
        Ok(Packed {
            parcel: Some(Parcel::pack(&prepared, self.judge.cache())?),
            to_check: prepared.tools.languages_to_check(),
            to_shrink: prepared.tools.languages_to_shrink(),
            prepared,
        })
    }

    /// Waits for a seat, however long no machine has what the job needs.
    pub fn seat(&self, needs: &Needs, urgency: Urgency) -> Seat {
        self.seat_at(self.seats.take(needs, urgency), urgency)
    }

    pub fn free_seat(&self, needs: &Needs, urgency: Urgency) -> Option<Seat> {
        Some(self.seat_at(self.seats.try_take(needs, urgency)?, urgency))
    }

    fn seat_at(&self, place: Place, urgency: Urgency) -> Seat {
        Seat { queue: self.clone(), place, urgency, alone: false }
    }

    /// Names the one function that hears when [`Self::free_seat`] is worth trying again.
    pub fn listen(&self, listener: impl Fn(Change) + Send + Sync + 'static) {
        self.seats.listen(Box::new(listener));
    }

    /// Whether some machine could run such a job, once it has a free slot.
    pub fn can_run(&self, needs: &Needs) -> bool {
        self.seats.can_run(needs)
    }

    /// How many jobs this machine runs at once.
    pub fn own_slots(&self) -> usize {
        self.seats.own_slots()
    }

    /// How many jobs all machines together run at once.
    pub fn slots(&self) -> usize {
        self.seats.slots()
    }

    /// How many threads a batch needs to keep every seat filled.
    pub fn callers(&self) -> usize {
        if self.is_remote() { 2 * self.slots() + SPARE_CALLERS } else { self.slots() }
    }

    /// The versions of `language` on the machines that can run such a job. It waits for a first
    /// machine without end, and then for a fitting one as long as a worker may be silent.
    pub fn versions(&self, language: &str, needs: &Needs) -> Result<BTreeSet<String>> {
        let patience = self.remote.as_ref().map_or(Duration::ZERO, |remote| remote.worker_timeout);
        let versions = self.seats.await_versions(language, needs, patience);
        if versions.is_empty() {
            bail!("no worker has {}; start one that does, and run again", list(needs));
        }
        Ok(versions)
    }

    pub fn status(&self) -> Status {
        Status { nats: self.remote.as_ref().map(|remote| remote.status()), ..self.seats.status() }
    }
}

/// Room for one job at a time, until it is dropped.
///
/// Its methods fail with `Unjudgeable` as [`Judge::judge`] does. Any other error is the judge's fault.
pub struct Seat {
    queue: Queue,
    place: Place,
    urgency: Urgency,
    alone: bool,
}

impl Seat {
    /// Has a worker run nothing beside this seat's jobs.
    pub fn alone(mut self) -> Self {
        self.alone = true;
        self
    }

    pub fn judge(
        &mut self,
        problem: &Packed,
        submission: &Submission,
        options: &Options,
    ) -> Result<Judgement> {
        match self.run(problem, submission, &Task::Judge(options.clone()))? {
            Answer::Judged(judgement) => Ok(judgement),
            _ => bail!(WRONG_ANSWER),
        }
    }

    /// Runs an input that nothing checks. The inner error is the log of a failed build.
    pub fn try_input(
        &mut self,
        problem: &Packed,
        submission: &Submission,
        input: &str,
    ) -> Result<Result<TestResult, String>> {
        match self.run(problem, submission, &Task::Try(input.to_owned()))? {
            Answer::Tried(result) => Ok(result),
            _ => bail!(WRONG_ANSWER),
        }
    }

    /// Searches for a small failing input.
    pub fn shrink(
        &mut self,
        problem: &Packed,
        submission: &Submission,
        budget: Duration,
        hidden_tests: bool,
    ) -> Result<Option<Counterexample>> {
        match self.run(problem, submission, &Task::Shrink { budget, hidden_tests })? {
            Answer::Shrunk(found) => Ok(found),
            _ => bail!(WRONG_ANSWER),
        }
    }

    fn run(&mut self, problem: &Packed, submission: &Submission, task: &Task) -> Result<Answer> {
        let (queue, started) = (self.queue.clone(), Instant::now());
        let answer = loop {
            let (Place::Away(_), Some(remote), Some(parcel)) = (&self.place, &queue.remote, &problem.parcel)
            else {
                break task.perform(&queue.judge, problem, submission);
            };
            let language = queue.judge.languages().examine(submission)?.language;
            let is_search = matches!(task, Task::Shrink { .. });
            let needs = if is_search { problem.needs_to_shrink(&language) } else { problem.needs(&language) };
            let order = nats::Order::new(submission, &language, problem.time_limit_for(&language)?, task);
            match remote.run(parcel, &order, remote.lane(&needs, self.urgency), self.alone).transpose() {
                Some(answer) => break answer,
                // Its workers are gone, and this machine can take their place.
                None => {
                    let mut seat = queue.seat(&needs, self.urgency);
                    seat.alone = self.alone;
                    *self = seat;
                }
            }
        };
        queue.seats.count(&self.place, started.elapsed());
        answer
    }
}

const WRONG_ANSWER: &str = "a worker answered another question; run the same build of Minos on every machine";

impl Drop for Seat {
    fn drop(&mut self) {
        self.queue.seats.give_back(&self.place, self.urgency);
    }
}

/// "cpp and python".
pub fn list(needs: &Needs) -> String {
    Vec::from_iter(needs.iter().map(String::as_str)).join(" and ")
}

/// Nothing under these locks can be left half-changed by a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
