//! A worker's side of one job: claim it, fetch its files, run it, report, and only then acknowledge it.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use async_nats::jetstream::{AckKind, Message};
use parking_lot::Mutex;
use tokio::sync::{RwLock, watch};
use tokio::time::sleep;

use super::broker::Broker;
use super::wire::{self, Job, Order, Permit, Report, Request, encode};
use super::{BEAT, RUNTIME};
use crate::files::cache::{Entry, Key};
use crate::files::{self, GIB, text};
use crate::judge::{Judge, Snapshot};
use crate::problem;
use crate::queue::machine::Machine;
use crate::queue::task::Answer;

/// How many problems are kept ready, with their checkers built. The cache on disk keeps more.
const READY_PROBLEMS: usize = 32;
/// A server that does not answer this often has stopped, and will publish the job anew when it starts.
const REPORT_TRIES: usize = 3;
const ORDER_FILE: &str = "order.json";

pub struct Runner {
    pub broker: Broker,
    pub machine: Machine,
    judge: Judge,
    /// By hash, the last used first.
    problems: Mutex<VecDeque<(String, Snapshot)>>,
    /// Held for writing by a job that has to run alone.
    exclusive: RwLock<()>,
}

impl Runner {
    pub fn new(judge: Judge, broker: Broker, machine: Machine) -> Self {
        Self { broker, machine, judge, problems: Mutex::default(), exclusive: RwLock::default() }
    }

    pub async fn run_job(self: &Arc<Self>, message: Message, mut stop: watch::Receiver<bool>) {
        let show_progress = async {
            loop {
                sleep(BEAT).await;
                if self.broker.is_connected() {
                    let _ = message.ack_with(AckKind::Progress).await;
                }
            }
        };
        let ending = tokio::select! {
            biased;
            _ = stop.wait_for(|&stop| stop) => AckKind::Nak(None),
            () = self.carry_out(&message.payload) => AckKind::Ack,
            () = show_progress => AckKind::Nak(None),
        };
        // If this is lost, the job comes again, and its server says whether it is still wanted.
        let _ = message.ack_with(ending).await;
    }

    /// A job that is dropped here and still wanted is published again by its server.
    async fn carry_out(self: &Arc<Self>, job: &[u8]) {
        let Ok(job) = serde_json::from_slice::<Job>(job) else { return };
        let shared = self.exclusive.read().await;
        let _alone = match self.claim(&job, false).await {
            Permit::Drop => return,
            Permit::Go => None,
            Permit::OnlyAlone => {
                drop(shared);
                let alone = self.exclusive.write().await;
                if self.claim(&job, true).await != Permit::Go {
                    return;
                }
                Some(alone)
            }
        };
        let (runner, number, inbox) = (Arc::clone(self), job.number, wire::inbox_of(&job.server));
        let report = tokio::task::spawn_blocking(move || runner.run(&job)).await;
        let report = report.unwrap_or_else(|_| Report::machine_fault("the worker crashed; see its log"));
        if let Err(cause) = self.deliver(inbox, number, report).await {
            tracing::warn!("job {number}: its server did not take the result: {cause:#}");
        }
    }

    async fn claim(&self, job: &Job, alone: bool) -> Permit {
        let claim = Request::Claim { number: job.number, worker: self.machine.id.clone(), alone };
        let reply = self.broker.client.request(wire::inbox_of(&job.server), encode(&claim).into()).await;
        reply.ok().and_then(|reply| serde_json::from_slice(&reply.payload).ok()).unwrap_or(Permit::Drop)
    }

    async fn deliver(&self, inbox: String, number: u64, report: Report) -> Result<()> {
        let (in_full, request) =
            (encode(&report), encode(&Request::Report { number, report: report.into() }));
        let send = async || -> Result<()> {
            let mut request = request.clone();
            if request.len() > self.broker.client.max_payload() {
                let report = Report::Stored(self.broker.put_bytes(&in_full).await?).into();
                request = encode(&Request::Report { number, report });
            }
            Ok(self.broker.client.request(inbox.clone(), request.into()).await.map(drop)?)
        };
        let mut tries = 0;
        loop {
            if self.broker.is_connected() {
                tries += 1;
                match send().await {
                    Err(_) if tries < REPORT_TRIES => self.broker.doubt(),
                    sent => return sent,
                }
            }
            sleep(BEAT).await;
        }
    }

    fn run(self: &Arc<Self>, job: &Job) -> Report {
        let (number, started) = (job.number, Instant::now());
        let (problem, order) =
            match self.problem(&job.problem).and_then(|it| Ok((it, self.order(&job.order)?))) {
                Ok(fetched) => fetched,
                Err(cause) => {
                    tracing::warn!("job {number}: its files cannot be fetched: {cause:#}");
                    return Report::Unfetched(format!(
                        "worker {} cannot fetch a job: {cause:#}",
                        self.machine.name
                    ));
                }
            };
        let what = text::printable_line(&format!("{} on {}", order.program.language, problem.problem().name));
        tracing::info!("job {number} started: {what}");
        let mut answer =
            order.task.perform(&self.judge, &problem.with_time_limit(order.time_limit), &order.program);
        if let Ok(Answer::Judged(judgement)) = &mut answer
            && let Some(error) = &mut judgement.error
        {
            *error = format!("on worker {}: {error}", self.machine.name);
        }
        tracing::info!("job {number} ended after {:.2?}", started.elapsed());
        answer.into()
    }

    fn problem(self: &Arc<Self>, hash: &str) -> Result<Snapshot> {
        let ready = self.problems.lock().iter().find(|(known, _)| known == hash).map(|(_, it)| it.clone());
        let (runner, wanted) = (Arc::downgrade(self), hash.to_owned());
        let fetch = move || runner.upgrade().context("the worker is stopping")?.unpack(&wanted);
        let problem = ready.map_or_else(|| Snapshot::received(&self.judge, fetch), Ok)?;
        let mut problems = self.problems.lock();
        problems.retain(|(known, _)| known != hash);
        problems.push_front((hash.to_owned(), problem.clone()));
        problems.truncate(READY_PROBLEMS);
        Ok(problem)
    }

    fn unpack(&self, hash: &str) -> Result<Entry> {
        let cache = self.judge.cache();
        cache.get_or_make("received", &Key::new().with(hash), |folder| {
            let scratch = cache.scratch()?;
            let zip = scratch.path().join("download");
            self.download(hash, &zip).and_then(|()| problem::extract(&zip, folder))
        })
    }

    fn order(&self, hash: &str) -> Result<Order> {
        let download = |folder: &Path| self.download(hash, &folder.join(ORDER_FILE));
        let entry = self.judge.cache().get_or_make("order", &Key::new().with(hash), download)?;
        Ok(serde_json::from_slice(&files::read(&entry.path().join(ORDER_FILE), GIB)?)?)
    }

    fn download(&self, hash: &str, to: &Path) -> Result<()> {
        let file = std::fs::File::create(to).with_context(|| to.display().to_string())?;
        RUNTIME.block_on(self.broker.get(hash, tokio::fs::File::from_std(file)))
    }
}
