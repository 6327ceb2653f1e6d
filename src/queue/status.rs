//! The queue as an admin or a monitor sees it.

use std::time::Duration;

use super::machine::{Machine, VERSION};

/// A machine below this share of the fastest one's speed may time out what others accept.
const SLOW: f64 = 0.7;

pub struct Status {
    /// This one first, if it judges. Empty without NATS.
    pub machines: Vec<MachineStatus>,
    pub here: Tally,
    pub away: Tally,
    pub nats: Option<NatsStatus>,
}

pub struct MachineStatus {
    pub machine: Machine,
    /// As a share of the fastest machine's. `None` for one that is refused.
    pub speed: Option<f64>,
}

/// Finished jobs, and the time that they took from slot to result.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub jobs: u64,
    pub time: Duration,
}

#[derive(Clone, Default)]
pub struct NatsStatus {
    /// Without credentials.
    pub address: String,
    pub connected: bool,
    /// Why the last job could not be published, until one is.
    pub trouble: Option<String>,
    pub republished: u64,
    /// How often a worker went silent with a job in hand.
    pub abandoned: u64,
}

impl MachineStatus {
    pub fn is_slow(&self) -> bool {
        self.speed.is_some_and(|speed| speed < SLOW)
    }

    pub fn languages(&self) -> String {
        Vec::from_iter(self.machine.toolchains.keys().map(String::as_str)).join(", ")
    }

    pub fn percent(&self) -> Option<u32> {
        self.speed.map(|speed| (speed * 100.0).round() as u32)
    }
}

impl Status {
    pub(super) fn new(machines: Vec<Machine>, here: Tally, away: Tally) -> Self {
        let pace = |it: &Machine| (it.is_compatible() && it.pace_ms > 0.0).then_some(it.pace_ms);
        let fastest = machines.iter().filter_map(pace).fold(f64::INFINITY, f64::min);
        let rate = |machine| MachineStatus { speed: pace(&machine).map(|pace| fastest / pace), machine };
        Self { machines: machines.into_iter().map(rate).collect(), here, away, nats: None }
    }

    /// What is wrong with NATS or with a machine, and the remedy.
    pub fn warnings(&self) -> Vec<String> {
        let nats =
            self.nats.iter().filter_map(|NatsStatus { address, connected, trouble, .. }| match trouble {
                _ if !connected => {
                    Some(format!("NATS at {address} cannot be reached. Jobs wait until it is back."))
                }
                Some(trouble) => Some(format!("NATS at {address} takes no jobs: {trouble}.")),
                None => None,
            });
        let machines = self.machines.iter().filter_map(|status| {
            let Machine { name, version, .. } = &status.machine;
            if !status.machine.is_compatible() {
                return Some(format!("{name} is refused, as it runs Minos {version}. Install {VERSION} on it."));
            }
            let percent = status.percent().filter(|_| status.is_slow())?;
            Some(format!(
                "{name} is slow, at {percent}% of the fastest machine's speed. Stop it if time limits are tight."
            ))
        });
        nats.chain(machines).collect()
    }
}
