//! What a machine that judges says of itself: its languages, its load and its pace.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Duration;

use anyhow::Result;
use rustix::time::{ClockId, clock_gettime};
use serde::{Deserialize, Serialize};

use super::Needs;
use crate::base::parallel::{cores, map_in_parallel};
use crate::judge::Judge;
use crate::language::Language;

/// Machines judge alike only if they run the same version.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
const SIEVE_SIZE: usize = 1 << 20;
const PACE_TRIALS: usize = 5;

/// Every version reads `id`, `name` and `version`, and lets the other fields be missing.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Machine {
    /// New at each start.
    pub id: String,
    pub name: String,
    pub version: String,
    pub isolation: String,
    pub slots: u16,
    pub running: u32,
    /// The version of each language that works.
    pub toolchains: BTreeMap<String, String>,
    /// The CPU time of a fixed piece of work.
    pub pace_ms: f64,
    /// Set in its last message.
    pub leaving: bool,
}

impl Machine {
    /// With no toolchains yet.
    pub fn this_one(judge: &Judge, name: String, slots: usize) -> Self {
        Self {
            id: fresh_id(),
            name,
            version: VERSION.into(),
            isolation: judge.isolation().to_string(),
            slots: slots.try_into().unwrap_or(u16::MAX),
            pace_ms: pace_ms(),
            ..Self::default()
        }
    }

    pub fn is_compatible(&self) -> bool {
        self.version == VERSION
    }

    pub fn has(&self, needs: &Needs) -> bool {
        self.is_compatible() && needs.iter().all(|language| self.toolchains.contains_key(language))
    }
}

pub fn fresh_id() -> String {
    format!("{:016x}", getrandom::u64().expect("the system has random numbers"))
}

/// Tries the given languages, or all, and reports each one's version or why it does not work.
pub fn find_toolchains(judge: &Judge, only: Option<&Needs>, report: impl Fn(&str, Result<String>) + Sync) {
    let is_wanted = |language: &&Language| only.is_none_or(|only| only.contains(&language.id));
    let wanted: Vec<&Language> = judge.languages().all().iter().filter(is_wanted).collect();
    let version = |id: &str| {
        let version = judge.builder().toolchain(id)?.version.clone();
        judge.builder().self_test(id).map(|()| version)
    };
    map_in_parallel(&wanted, cores(), |language| report(&language.id, version(&language.id)));
}

/// The best of a few runs of a sieve, in CPU time, so that other load counts for little.
fn pace_ms() -> f64 {
    let now = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    let trial = |_| {
        let (start, mut is_composite) = (now(), vec![false; SIEVE_SIZE]);
        for number in 2..SIEVE_SIZE {
            if !is_composite[number] {
                (2 * number..SIEVE_SIZE).step_by(number).for_each(|multiple| is_composite[multiple] = true);
            }
        }
        black_box(is_composite);
        now() - start
    };
    (0..PACE_TRIALS).map(trial).min().unwrap_or_default().as_secs_f64() * 1000.0
}
