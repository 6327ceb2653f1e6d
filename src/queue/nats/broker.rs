//! The work queue and the object store in JetStream. Either may vanish at any time, and is then made again.

use parking_lot::Mutex;
use std::collections::HashSet;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use async_nats::connection::State;
use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::object_store::{self, ObjectStore};
use async_nats::jetstream::stream::{self, DiscardPolicy, RetentionPolicy, Stream};
use async_nats::{Client, jetstream};
use serde::Serialize;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;

use super::Access;
use super::quota::Quota;
use super::wire::{Lane, encode};

const JOBS: &str = "MINOS_JOBS";
const JOB_SUBJECTS: &str = "minos.jobs";
const BUCKET: &str = "minos";
/// How long NATS keeps anything. What is still needed then is published again.
const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);
/// Stated, since an account with limits for each number of replicas takes no default.
const REPLICAS: usize = 1;
/// How long a download may bring nothing.
const STALL: Duration = Duration::from_secs(15);
const CHUNK_BYTES: usize = 128 << 10;
const RIVALS_PAUSE: Duration = Duration::from_millis(500);

pub struct Broker {
    pub client: Client,
    /// Without credentials.
    pub address: String,
    jetstream: jetstream::Context,
    known: Mutex<Known>,
}

/// What was found to exist during one connection.
#[derive(Default)]
struct Known {
    connection: u64,
    objects: Option<ObjectStore>,
    lanes: HashSet<Lane>,
}

impl Broker {
    pub async fn connect(access: &Access, name: &str) -> Result<Self> {
        let (client, address) = access.connect(name).await?;
        let jetstream = jetstream::new(client.clone());
        let broker = Self { client, address, jetstream, known: Mutex::default() };
        broker.objects().await.map_err(|cause| {
            let remedy = "start nats-server with -js, and let this user use JetStream";
            anyhow!("NATS at {}: {cause}; {remedy}", broker.address)
        })?;
        Ok(broker)
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// Sends a message that is repeated anyway, so that losing it does no harm.
    pub async fn announce(&self, subject: &'static str, message: &impl Serialize) {
        if self.is_connected() {
            let _ = self.client.publish(subject, encode(message).into()).await;
        }
    }

    fn known<T>(&self, look: impl FnOnce(&mut Known) -> T) -> T {
        let (mut known, connection) =
            (self.known.lock(), self.client.statistics().connects.load(Ordering::Relaxed));
        if known.connection != connection {
            *known = Known { connection, ..Known::default() };
        }
        look(&mut known)
    }

    /// Makes the next calls check that the streams and the consumers still exist.
    pub fn doubt(&self) {
        *self.known.lock() = Known::default();
    }

    async fn objects(&self) -> Result<ObjectStore> {
        if let Some(objects) = self.known(|known| known.objects.clone()) {
            return Ok(objects);
        }
        let config = object_store::Config {
            bucket: BUCKET.into(),
            max_age: LIFETIME,
            num_replicas: REPLICAS,
            ..Default::default()
        };
        // An operator may have made it, with replicas or limits of their own.
        let objects = despite_rivals(|| async {
            match self.jetstream.get_object_store(BUCKET).await {
                Ok(objects) => Ok(objects),
                Err(_) => {
                    let max_bytes = Quota::ask(&self.jetstream).await?.for_objects();
                    let config = object_store::Config { max_bytes, ..config.clone() };
                    Ok(self.jetstream.create_object_store(config).await?)
                }
            }
        })
        .await?;
        Ok(self.known(|known| known.objects.insert(objects).clone()))
    }

    async fn open_lane(&self, lane: &Lane) -> Result<()> {
        if self.known(|known| known.lanes.contains(lane)) {
            return Ok(());
        }
        let jobs = stream::Config {
            name: JOBS.into(),
            subjects: vec![format!("{JOB_SUBJECTS}.*")],
            retention: RetentionPolicy::WorkQueue,
            // At a limit, refuse the new job rather than drop one that waits.
            discard: DiscardPolicy::New,
            max_age: LIFETIME,
            num_replicas: REPLICAS,
            ..Default::default()
        };
        let consumer = pull::Config {
            durable_name: Some(lane.name()),
            filter_subject: subject_of(lane),
            ack_wait: lane.worker_timeout,
            max_ack_pending: -1,
            ..Default::default()
        };
        despite_rivals(|| async {
            let stream = match self.jetstream.get_stream(JOBS).await {
                Ok(stream) => stream,
                Err(_) => {
                    let max_bytes = Quota::ask(&self.jetstream).await?.for_jobs();
                    self.jetstream.create_stream(stream::Config { max_bytes, ..jobs.clone() }).await?
                }
            };
            Ok(stream.get_or_create_consumer(&lane.name(), consumer.clone()).await?)
        })
        .await?;
        self.known(|known| known.lanes.insert(lane.clone()));
        Ok(())
    }

    /// Returns the job's place in the stream.
    pub async fn publish(&self, lane: &Lane, job: &[u8]) -> Result<u64> {
        self.open_lane(lane).await?;
        Ok(self.jetstream.publish(subject_of(lane), job.to_vec().into()).await?.await?.sequence)
    }

    async fn jobs(&self) -> Result<Stream<()>> {
        Ok(self.jetstream.get_stream_no_info(JOBS).await?)
    }

    /// The contents are compared, because a stream that was made again counts from 1 again.
    pub async fn holds(&self, place: u64, job: &[u8]) -> bool {
        let Ok(jobs) = self.jobs().await else { return false };
        jobs.get_raw_message(place).await.is_ok_and(|found| found.payload == job)
    }

    pub async fn consumer(&self, lane: &Lane) -> Result<PullConsumer> {
        Ok(self.jetstream.get_consumer_from_stream(lane.name(), JOBS).await?)
    }

    /// Stores contents under their BLAKE3 hash, unless they are there.
    pub async fn put(&self, hash: &str, mut contents: impl AsyncRead + Unpin) -> Result<()> {
        let objects = self.objects().await?;
        if !objects.info(hash).await.is_ok_and(|found| !found.deleted) {
            objects.put(hash, &mut contents).await?;
        }
        Ok(())
    }

    pub async fn put_bytes(&self, bytes: &[u8]) -> Result<String> {
        let hash = blake3::hash(bytes).to_string();
        self.put(&hash, bytes).await.map(|()| hash)
    }

    /// An object that is damaged or incomplete is removed, so that its owner stores it again.
    pub async fn get(&self, hash: &str, out: impl AsyncWrite + Unpin) -> Result<()> {
        let objects = self.objects().await?;
        let object = objects.get(hash).await.inspect_err(|_| self.doubt()).context("the object store")?;
        let copied = copy_checked(object, hash, out).await;
        if copied.as_ref().is_err_and(|cause| !cause.is::<Unwritable>()) {
            let _ = objects.delete(hash).await;
        }
        copied
    }
}

#[derive(Debug, thiserror::Error)]
#[error("a download cannot be written ({0}); check the free space in the cache")]
struct Unwritable(std::io::Error);

async fn copy_checked(
    mut from: impl AsyncRead + Unpin,
    hash: &str,
    mut to: impl AsyncWrite + Unpin,
) -> Result<()> {
    let (mut hasher, mut chunk) = (blake3::Hasher::new(), vec![0; CHUNK_BYTES]);
    while let length @ 1.. = timeout(STALL, from.read(&mut chunk)).await.context("a download stalled")?? {
        hasher.update(&chunk[..length]);
        to.write_all(&chunk[..length]).await.map_err(Unwritable)?;
    }
    ensure!(hasher.finalize().to_string() == hash, "an object does not match its hash");
    Ok(to.flush().await.map_err(Unwritable)?)
}

/// Of machines that create one stream at the same moment, NATS may refuse all but one. The rest then find it.
async fn despite_rivals<T, F: Future<Output = Result<T>>>(find_or_create: impl Fn() -> F) -> Result<T> {
    if let Ok(found) = find_or_create().await {
        return Ok(found);
    }
    tokio::time::sleep(RIVALS_PAUSE).await;
    find_or_create().await
}

fn subject_of(lane: &Lane) -> String {
    format!("{JOB_SUBJECTS}.{}", lane.name())
}
