//! Every message between a server and its workers. All are JSON, and private to one version of Minos.

use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::base::{Blame, Fault};
use crate::files::cache::Key;
use crate::language::Program;
use crate::queue::machine::VERSION;
use crate::queue::task::{Answer, Task};
use crate::queue::{Needs, Urgency};

/// Where each server sends its [`Call`].
pub const SERVERS: &str = "minos.servers";
/// Where each worker describes itself.
pub const WORKERS: &str = "minos.workers";

/// Where one server takes each [`Request`].
pub fn inbox_of(server: &str) -> String {
    format!("minos.desk.{server}")
}

/// A server's sign of life, with the lanes in which it has jobs. Every version reads its [`Stamp`].
#[derive(Serialize, Deserialize)]
pub struct Call {
    pub server: String,
    pub version: String,
    pub lanes: Vec<Lane>,
}

#[derive(Deserialize)]
pub struct Stamp {
    pub version: String,
}

/// One subject of the work queue, with one consumer that all fitting workers share.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Lane {
    pub needs: Needs,
    pub urgency: Urgency,
    pub worker_timeout: Duration,
}

impl Lane {
    /// Its hash keeps versions and timeouts apart, and the rest is for whoever lists the consumers.
    pub fn name(&self) -> String {
        let key = Key::new().with(VERSION).with_all(&self.needs).with(format!("{:?}", self.worker_timeout));
        let plain = |language: &String| language.replace(|c: char| !c.is_ascii_alphanumeric(), "");
        let languages = Vec::from_iter(self.needs.iter().map(plain)).join("_");
        format!("{:?}-{languages:.40}-{:.8}", self.urgency, key.hex()).to_lowercase()
    }
}

/// What waits in the work queue.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub server: String,
    /// Never used twice by one run of a server.
    pub number: u64,
    /// The hashes of a bundle and of an [`Order`] in the object store.
    pub problem: String,
    pub order: String,
}

/// An examined submission, and what to do with it.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub program: Program,
    /// The limit that the server settled on, whatever a worker's own table of languages says.
    pub time_limit: Duration,
    pub task: Task,
}

impl Order {
    pub fn new(program: &Program, time_limit: Duration, task: &Task) -> Self {
        let mut task = task.clone();
        if let Task::Judge(options) = &mut task {
            // A job has one slot of its worker.
            options.jobs = 1;
        }
        Self { program: program.clone(), time_limit, task }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Asked before a job starts, and answered with a [`Permit`].
    Claim {
        number: u64,
        worker: String,
        alone: bool,
    },
    Report {
        number: u64,
        report: Box<Report>,
    },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Permit {
    Go,
    /// Ask again once nothing else runs on this worker.
    OnlyAlone,
    /// The job has its result already.
    Drop,
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    Answered(Box<Answer>),
    Fault(Fault),
    /// The job's files could not be had, so it has to be published again.
    Unfetched(String),
    /// The hash of a report that is too large for a message.
    Stored(String),
}

impl From<Result<Answer>> for Report {
    fn from(result: Result<Answer>) -> Self {
        result.map_or_else(|error| Self::Fault(Fault::of(&error)), |answer| Self::Answered(answer.into()))
    }
}

impl Report {
    pub fn machine_fault(why: impl Into<String>) -> Self {
        Self::Fault(Fault::new(Blame::Machine, why))
    }

    /// The job's result, or else why it has none yet.
    pub fn into_result(self) -> Result<Result<Answer>, String> {
        match self {
            Self::Answered(answer) => Ok(Ok(*answer)),
            Self::Fault(fault) => Ok(Err(fault.into())),
            Self::Unfetched(why) => Err(why),
            Self::Stored(_) => Err("its result could not be fetched".into()),
        }
    }
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("every message has only text for keys")
}
