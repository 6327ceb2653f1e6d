//! `minos worker`: listens for servers, and pulls a job whenever it has a slot for one.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use async_nats::jetstream::Message;
use async_nats::jetstream::consumer::PullConsumer;
use futures_util::StreamExt;
use parking_lot::Mutex;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{Notify, watch};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::broker::Broker;
use super::run_job::Runner;
use super::wire::{self, Call, Lane, Stamp};
use super::{Access, BEAT, RUNTIME};
use crate::files::text;
use crate::judge::Judge;
use crate::queue::machine::{self, Machine, VERSION};
use crate::queue::{Needs, Urgency};

/// A worker gives up once it has heard only servers of another version for this long.
const REFUSAL_AFTER: Duration = Duration::from_secs(3);
/// How long the goodbye and the handing back of jobs may take.
const FAREWELL: Duration = Duration::from_secs(3);

pub struct WorkerSetup {
    pub access: Access,
    pub name: String,
    pub slots: usize,
    /// The only languages to take, each of which has to work.
    pub languages: Option<Needs>,
}

/// Works until the process is told to stop, and then hands back the jobs in hand.
pub fn work(judge: Judge, setup: WorkerSetup) -> Result<()> {
    setup.access.files().for_each(|secret| judge.hide(secret));
    let broker = RUNTIME.block_on(Broker::connect(&setup.access, &format!("minos worker {}", setup.name)))?;
    let machine = examine(&judge, setup)?;
    let languages = Vec::from_iter(machine.toolchains.keys().map(String::as_str)).join(", ");
    let (name, slots) = (text::printable_line(&machine.name), text::count(machine.slots.into(), "slot"));
    tracing::info!("worker {name} is ready at {}, with {slots} for {languages}", broker.address);
    let (board, changed) = Default::default();
    RUNTIME.block_on(
        Arc::new(Worker { runner: Runner::new(judge, broker, machine).into(), board, changed }).run(),
    )
}

fn examine(judge: &Judge, WorkerSetup { name, slots, languages, .. }: WorkerSetup) -> Result<Machine> {
    let (mut machine, found) = (Machine::this_one(judge, name, slots), Mutex::new(Vec::new()));
    machine::find_toolchains(judge, languages.as_ref(), |id, version| {
        found.lock().push((id.to_owned(), version))
    });
    for (language, version) in found.lock().drain(..) {
        match version {
            Ok(version) => drop(machine.toolchains.insert(language, version)),
            Err(cause) if languages.is_some() => return Err(cause.context("--languages")),
            Err(cause) => tracing::info!("{language} is left out: {cause:#}"),
        }
    }
    ensure!(!machine.toolchains.is_empty(), "no language works here; `minos doctor` says what to install");
    Ok(machine)
}

struct Worker {
    runner: Arc<Runner>,
    board: Mutex<Board>,
    changed: Notify,
}

#[derive(Default)]
struct Board {
    /// The lanes that may hold a job, which take turns.
    called: VecDeque<Lane>,
    awaited: u32,
    spare: u32,
}

impl Board {
    fn call(&mut self, lane: Lane) {
        if !self.called.contains(&lane) {
            self.called.push_back(lane);
        }
    }

    fn running(&mut self, urgency: Urgency) -> &mut u32 {
        if urgency == Urgency::Awaited { &mut self.awaited } else { &mut self.spare }
    }

    /// A spare job starts only in an idle slot, and an awaited one starts beside it.
    fn next(&mut self, slots: u32) -> Option<Lane> {
        let first = |urgency| self.called.iter().position(|lane| lane.urgency == urgency);
        let awaited = first(Urgency::Awaited).filter(|_| self.awaited < slots);
        let turn = awaited.or(first(Urgency::Spare).filter(|_| self.awaited + self.spare < slots))?;
        self.called.remove(turn)
    }
}

impl Worker {
    async fn run(self: Arc<Self>) -> Result<()> {
        let (mut interrupt, mut terminate) =
            (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        let (stop, mut jobs) = (watch::Sender::new(false), JoinSet::new());
        let ended = tokio::select! {
            _ = interrupt.recv() => Ok(()),
            _ = terminate.recv() => Ok(()),
            refusal = self.listen() => refusal,
            () = self.beat() => Ok(()),
            () = self.pull(&mut jobs, &stop) => Ok(()),
        };
        // The signal may have reached the programs being judged too, so no result from now on is trusted.
        stop.send_replace(true);
        let running = self.describe().running as usize;
        tracing::info!("stopping, and handing back {}", text::count(running, "job"));
        let farewell = async {
            self.runner.broker.announce(wire::WORKERS, &Machine { leaving: true, ..self.describe() }).await;
            jobs.join_all().await;
            self.runner.broker.client.flush().await
        };
        // With NATS away, the jobs go to others when their time is up.
        let _ = timeout(FAREWELL, farewell).await;
        ended
    }

    fn describe(&self) -> Machine {
        let board = self.board.lock();
        Machine { running: board.awaited + board.spare, ..self.runner.machine.clone() }
    }

    async fn beat(&self) {
        loop {
            self.runner.broker.announce(wire::WORKERS, &self.describe()).await;
            sleep(BEAT).await;
        }
    }

    /// Ends only with an error.
    async fn listen(&self) -> Result<()> {
        let mut calls = self.runner.broker.client.subscribe(wire::SERVERS).await?;
        let (mut servers, mut strangers_since) = (HashSet::new(), None);
        while let Some(message) = calls.next().await {
            let Ok(Stamp { version }) = serde_json::from_slice(&message.payload) else { continue };
            if version != VERSION {
                let version = text::printable_line(&version);
                ensure!(
                    strangers_since.get_or_insert_with(Instant::now).elapsed() < REFUSAL_AFTER,
                    "refused: the server runs Minos {version}, and this worker {VERSION}; install the same on both"
                );
                continue;
            }
            strangers_since = None;
            let Ok(call) = serde_json::from_slice::<Call>(&message.payload) else { continue };
            if servers.insert(call.server) {
                self.runner.broker.announce(wire::WORKERS, &self.describe()).await;
            }
            for lane in call.lanes.into_iter().filter(|lane| self.runner.machine.has(&lane.needs)) {
                self.board.lock().call(lane);
                self.changed.notify_one();
            }
        }
        bail!("NATS closed the connection; see its log")
    }

    /// Asks one lane at a time, and never waits in one, so that it is never given more than it can run.
    async fn pull(self: &Arc<Self>, jobs: &mut JoinSet<()>, stop: &watch::Sender<bool>) {
        let mut consumers = HashMap::new();
        loop {
            while jobs.try_join_next().is_some() {}
            let next = self.board.lock().next(self.runner.machine.slots.into());
            let Some(lane) = next else {
                self.changed.notified().await;
                continue;
            };
            // After a fault or a miss, the lane rests until a server calls it again.
            let Some(message) = self.fetch(&lane, &mut consumers).await else { continue };
            let (worker, stop, urgency) = (Arc::clone(self), stop.subscribe(), lane.urgency);
            *self.board.lock().running(urgency) += 1;
            self.board.lock().call(lane);
            jobs.spawn(async move {
                worker.runner.run_job(message, stop).await;
                *worker.board.lock().running(urgency) -= 1;
                worker.changed.notify_one();
            });
        }
    }

    async fn fetch(&self, lane: &Lane, consumers: &mut HashMap<Lane, PullConsumer>) -> Option<Message> {
        if !consumers.contains_key(lane) {
            consumers.insert(lane.clone(), self.runner.broker.consumer(lane).await.ok()?);
        }
        let mut batch = consumers[lane].fetch().max_messages(1).messages().await.ok()?;
        // A consumer that NATS has lost gives no answer at all.
        timeout(lane.worker_timeout / 4, batch.next()).await.ok()??.ok()
    }
}
