//! A server's side: it publishes a job, and publishes it again until it has a result.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use async_nats::{Message, Subscriber};
use futures_util::StreamExt;
use parking_lot::Mutex;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::sleep;

use super::broker::Broker;
use super::in_flight::InFlight;
use super::wire::{self, Call, Job, Lane, Order, Report, Request, encode};
use super::{BEAT, Bundle, RUNTIME};
use crate::queue::machine::{Machine, VERSION, fresh_id};
use crate::queue::slots::Slots;
use crate::queue::status::NatsStatus;
use crate::queue::task::Answer;
use crate::queue::{Nats, Needs, Urgency};

/// How often workers may fail to fetch a job's files before that is a judge error.
const MOST_UNFETCHED: u32 = 10;
/// How many times in one worker timeout a job is looked for in the stream.
const CHECKS: u32 = 6;

pub struct Remote {
    pub worker_timeout: Duration,
    /// New at each start, so that nothing meant for an earlier run, or another server, is taken for ours.
    id: String,
    broker: Broker,
    slots: Arc<Slots>,
    in_flight: Mutex<InFlight>,
    status: Mutex<NatsStatus>,
    /// One lock for each object in use, since two uploads of one object spoil each other's downloads.
    uploads: Mutex<HashMap<String, Arc<tokio::sync::Mutex<()>>>>,
}

/// A job with all that it takes to publish it.
struct Outgoing<'a> {
    job: Job,
    lane: Lane,
    bundle: &'a Bundle,
    order: Vec<u8>,
}

impl Remote {
    pub fn connect(nats: &Nats, slots: Arc<Slots>) -> Result<Arc<Self>> {
        RUNTIME.block_on(async {
            let (id, broker) = (fresh_id(), Broker::connect(&nats.access, "minos server").await?);
            let workers = broker.client.subscribe(wire::WORKERS).await?;
            let requests = broker.client.subscribe(wire::inbox_of(&id)).await?;
            let (in_flight, status, uploads) = Default::default();
            let worker_timeout = nats.worker_timeout;
            let remote = Arc::new(Self { worker_timeout, id, broker, slots, in_flight, status, uploads });
            tokio::spawn(Arc::clone(&remote).listen(workers, requests));
            tokio::spawn(Arc::clone(&remote).beat());
            Ok(remote)
        })
    }

    pub fn lane(&self, needs: &Needs, urgency: Urgency) -> Lane {
        Lane { needs: needs.clone(), urgency, worker_timeout: self.worker_timeout }
    }

    pub fn status(&self) -> NatsStatus {
        let (address, connected) = (self.broker.address.clone(), self.broker.is_connected());
        let abandoned = self.in_flight.lock().abandoned;
        NatsStatus { address, connected, abandoned, ..self.status.lock().clone() }
    }

    /// Waits for the result. `None` means that no worker is left for the job, and that it can run here.
    pub fn run(&self, bundle: &Bundle, order: &Order, lane: Lane, alone: bool) -> Result<Option<Answer>> {
        let (order, (number, reports)) = (encode(order), self.in_flight.lock().open(lane.clone(), alone));
        let (server, problem) = (self.id.clone(), bundle.hash.clone());
        let job = Job { server, number, problem, order: blake3::hash(&order).to_string() };
        let outgoing = Outgoing { job, lane, bundle, order };
        let result = RUNTIME.block_on(async {
            tokio::select! {
                answer = self.see_through(&outgoing, reports) => answer.map(Some),
                () = self.until_stranded(&outgoing.lane.needs) => Ok(None),
            }
        });
        self.in_flight.lock().close(number);
        result
    }

    async fn until_stranded(&self, needs: &Needs) {
        while !self.slots.can_run_only_here(needs) {
            sleep(BEAT).await;
        }
    }

    async fn see_through(
        &self,
        outgoing: &Outgoing<'_>,
        mut reports: UnboundedReceiver<Report>,
    ) -> Result<Answer> {
        let mut unfetched = 0;
        loop {
            let Some(report) = (tokio::select! {
                report = reports.recv() => report,
                never = self.keep_published(outgoing) => match never {},
            }) else {
                bail!("the job was closed with no result; judge it again");
            };
            let why = match self.in_full(report).await.into_result() {
                Ok(result) => return result,
                Err(why) => why,
            };
            unfetched += 1;
            if unfetched == MOST_UNFETCHED {
                bail!("{why}; see the logs of the workers and of NATS");
            }
            self.note_loss();
            sleep(BEAT).await;
        }
    }

    async fn in_full(&self, report: Report) -> Report {
        let Report::Stored(hash) = &report else { return report };
        let mut bytes = Vec::new();
        let fetched = self.broker.get(hash, &mut bytes).await;
        fetched.ok().and_then(|()| serde_json::from_slice(&bytes).ok()).unwrap_or(report)
    }

    async fn keep_published(&self, outgoing: &Outgoing<'_>) -> Infallible {
        loop {
            while !self.broker.is_connected() {
                sleep(BEAT).await;
            }
            let published = self.publish(outgoing).await;
            self.note_trouble(published.as_ref().err().map(|cause| cause.to_string()));
            match published {
                Ok(place) => {
                    self.until_lost(outgoing, place).await;
                    self.note_loss();
                }
                Err(_) => {
                    self.broker.doubt();
                    sleep(BEAT).await;
                }
            }
        }
    }

    async fn publish(&self, Outgoing { job, lane, bundle, order }: &Outgoing<'_>) -> Result<u64> {
        let problem = async {
            let file = tokio::fs::File::open(bundle.path()).await?;
            self.upload(&job.problem, file).await
        };
        tokio::try_join!(problem, self.upload(&job.order, &order[..]))?;
        let place = self.broker.publish(lane, &encode(job)).await?;
        self.call(vec![lane.clone()]).await;
        Ok(place)
    }

    async fn upload(&self, hash: &str, contents: impl tokio::io::AsyncRead + Unpin) -> Result<()> {
        let turn = {
            let mut uploads = self.uploads.lock();
            uploads.retain(|_, turn| Arc::strong_count(turn) > 1);
            Arc::clone(uploads.entry(hash.to_owned()).or_default())
        };
        let _turn = turn.lock().await;
        self.broker.put(hash, contents).await
    }

    /// A job is lost if it has left the stream. It may as well be if fitting workers long ignore it,
    /// since a consumer that NATS has restored wrongly skips messages.
    async fn until_lost(&self, Outgoing { job, lane, .. }: &Outgoing<'_>, place: u64) {
        let mut last_excuse = Instant::now();
        loop {
            sleep(self.worker_timeout / CHECKS).await;
            let holder = self.in_flight.lock().holder(job.number);
            let is_held = holder.is_some_and(|worker| self.slots.is_present(&worker));
            if is_held || !self.slots.can_run(&lane.needs) {
                last_excuse = Instant::now();
            }
            let is_ignored = last_excuse.elapsed() > 4 * self.worker_timeout;
            if self.broker.is_connected() && (is_ignored || !self.broker.holds(place, &encode(job)).await) {
                return;
            }
        }
    }

    fn note_loss(&self) {
        self.broker.doubt();
        self.status.lock().republished += 1;
    }

    fn note_trouble(&self, trouble: Option<String>) {
        let mut status = self.status.lock();
        if let Some(cause) = trouble.as_ref().filter(|_| status.trouble != trouble) {
            tracing::warn!("NATS did not take a job, which is being tried again: {cause}");
        }
        status.trouble = trouble;
    }

    async fn call(&self, lanes: Vec<Lane>) {
        self.broker
            .announce(wire::SERVERS, &Call { server: self.id.clone(), version: VERSION.into(), lanes })
            .await;
    }

    async fn beat(self: Arc<Self>) {
        loop {
            let lanes = self.in_flight.lock().lanes();
            self.call(lanes).await;
            sleep(BEAT).await;
            // Sooner than NATS hands their jobs on, so that the next claim finds them gone.
            self.slots.forget_silent(self.worker_timeout / 2);
        }
    }

    async fn listen(self: Arc<Self>, mut workers: Subscriber, mut requests: Subscriber) {
        loop {
            tokio::select! {
                Some(message) = workers.next() => self.hear(&message),
                Some(message) = requests.next() => self.answer(message).await,
                else => return,
            }
        }
    }

    fn hear(&self, message: &Message) {
        let Ok(worker) = serde_json::from_slice::<Machine>(&message.payload) else { return };
        if worker.leaving {
            self.in_flight.lock().release_all(&worker.id);
        }
        self.slots.hear(worker);
    }

    async fn answer(&self, message: Message) {
        let reply = match serde_json::from_slice(&message.payload) {
            Ok(Request::Claim { number, worker, alone }) => encode(&self.in_flight.lock().claim(
                number,
                worker,
                alone,
                |holder| self.slots.is_present(holder),
            )),
            Ok(Request::Report { number, report }) => encode(&self.in_flight.lock().report(number, *report)),
            Err(cause) => return tracing::warn!("a worker's message cannot be read: {cause}"),
        };
        if let Some(inbox) = message.reply {
            // A worker that hears nothing asks again, or drops the job, which is then published again.
            let _ = self.broker.client.publish(inbox, reply.into()).await;
        }
    }
}
