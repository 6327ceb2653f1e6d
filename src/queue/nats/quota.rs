//! How large a stream to ask for, in an account that requires `max_bytes`.

use anyhow::Result;
use async_nats::jetstream;
use serde_json::Value;

const UNLIMITED: i64 = -1;
/// NATS reserves what is asked for, so an account with no limit of its own is not asked for much.
const ASSUMED_STORAGE: i64 = 2 << 30;
/// A job is some 200 bytes.
const MOST_FOR_JOBS: i64 = 64 << 20;

/// The account's limits for streams of one replica.
pub struct Quota(Value);

impl Quota {
    pub async fn ask(jetstream: &jetstream::Context) -> Result<Self> {
        // The library's own type for this reply needs fields that NATS 2.9 does not send.
        let account: Value = jetstream.request("INFO", &()).await?;
        let limits = account.pointer("/tiers/R1/limits").unwrap_or(&account["limits"]);
        Ok(Self(limits.clone()))
    }

    pub fn for_objects(&self) -> i64 {
        self.share(2)
    }

    pub fn for_jobs(&self) -> i64 {
        self.share(16).min(MOST_FOR_JOBS)
    }

    /// A part of the account's storage, since the account may have other streams.
    fn share(&self, divisor: i64) -> i64 {
        if self.0["max_bytes_required"] != true {
            return UNLIMITED;
        }
        let limit = |name: &str| self.0[name].as_i64().filter(|&bytes| bytes > 0);
        let share = limit("max_storage").unwrap_or(ASSUMED_STORAGE) / divisor;
        share.min(limit("storage_max_stream_bytes").unwrap_or(share))
    }
}
