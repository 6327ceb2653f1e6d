//! Every size and rate that a contest refuses to go past.

use parking_lot::Mutex;
use std::collections::HashMap;
use std::hash::Hash;

use std::time::{Duration, Instant};

use super::{AccountId, MINUTE, Millis, Refusal};

pub const PROBLEMS: usize = 200;
pub const CONTESTS: usize = 10_000;
/// In minutes.
pub const PENALTY: i64 = 24 * 60;
pub const ACCOUNTS: usize = 20_000;
pub const DURATION: Millis = 10 * 366 * 24 * 60 * MINUTE;
pub const SOURCE_BYTES: usize = 512 << 10;
pub const INPUT_BYTES: usize = 1 << 20;
/// Lengths in characters.
pub const USERNAME: usize = 64;
pub const NAME: usize = 100;
pub const PASSWORD: std::ops::RangeInclusive<usize> = 6..=200;
pub const CLARIFICATION: usize = 4000;

/// Rates go by account, never by address alone, since a whole room may share one.
pub(super) struct Throttles {
    pub submissions: Throttle<AccountId>,
    pub trials: Throttle<AccountId>,
    pub questions: Throttle<AccountId>,
}

impl Default for Throttles {
    fn default() -> Self {
        Self {
            submissions: Throttle::new("submissions", 20, 6),
            trials: Throttle::new("trial runs", 20, 3),
            questions: Throttle::new("questions", 10, 30),
        }
    }
}

/// Allows each key a burst, and then one more in every interval.
pub(super) struct Throttle<K> {
    what: &'static str,
    burst: u32,
    interval: Duration,
    /// When each key will have its whole burst again.
    rested_at: Mutex<HashMap<K, Instant>>,
}

impl<K: Eq + Hash> Throttle<K> {
    pub fn new(what: &'static str, burst: u32, seconds: u64) -> Self {
        Self { what, burst, interval: Duration::from_secs(seconds), rested_at: Mutex::default() }
    }

    pub fn take(&self, key: K) -> Result<(), Refusal> {
        let (mut rested_at, now) = (self.rested_at.lock(), Instant::now());
        if rested_at.len() == rested_at.capacity() {
            rested_at.retain(|_, rested| *rested > now);
        }
        let rested = rested_at.entry(key).or_insert(now);
        let owed = rested.saturating_duration_since(now) + self.interval;
        let wait = owed.saturating_sub(self.interval * self.burst);
        if !wait.is_zero() {
            return Err(Refusal::TooFast { what: self.what, wait });
        }
        *rested = now + owed;
        Ok(())
    }

    /// Undoes one [`Self::take`].
    pub fn give_back(&self, key: &K) {
        if let Some(rested) = self.rested_at.lock().get_mut(key) {
            *rested -= self.interval;
        }
    }
}
