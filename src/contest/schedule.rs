//! When a contest starts, freezes and ends.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

/// A moment since the Unix epoch, or a length of time.
pub type Millis = i64;
pub const MINUTE: Millis = 60_000;

pub fn now() -> Millis {
    Timestamp::now().as_millisecond()
}

/// In the server's time zone.
pub fn date(time: Millis) -> String {
    let time = Timestamp::from_millisecond(time).unwrap_or_default();
    time.to_zoned_datetime(TimeZone::system()).strftime("%-d %b %Y, %H:%M").to_string()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Waiting,
    Running,
    Frozen,
    Ended,
}

/// The times as a contest file gives them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub start: Option<Millis>,
    pub duration: Option<Millis>,
    pub freeze: Option<Millis>,
}

/// The times in force, which an admin may have moved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    pub start: Millis,
    pub freeze: Option<Millis>,
    pub end: Option<Millis>,
    /// When the last frozen result was revealed.
    pub thawed: Option<Millis>,
}

impl Schedule {
    pub fn new(timing: Timing, default_start: Millis) -> Self {
        let start = timing.start.unwrap_or(default_start);
        let end = timing.duration.map(|duration| start + duration);
        let freeze = end.zip(timing.freeze).map(|(end, freeze)| end - freeze);
        Self { start, freeze, end, thawed: None }
    }

    pub fn phase(&self, time: Millis) -> Phase {
        if time < self.start {
            Phase::Waiting
        } else if self.end.is_some_and(|end| time >= end) {
            Phase::Ended
        } else if self.freeze.is_some_and(|freeze| time >= freeze) {
            Phase::Frozen
        } else {
            Phase::Running
        }
    }

    pub fn has_started(&self) -> bool {
        self.phase(now()) != Phase::Waiting
    }

    pub fn has_ended(&self) -> bool {
        self.phase(now()) == Phase::Ended
    }

    /// Whether a submission made at this time counts.
    pub fn covers(&self, time: Millis) -> bool {
        matches!(self.phase(time), Phase::Running | Phase::Frozen)
    }

    /// Whether the public board is frozen at this time. It stays so past the end, until it is revealed.
    pub fn is_frozen(&self, time: Millis) -> bool {
        self.thawed.is_none() && self.freeze.is_some_and(|freeze| time >= freeze)
    }

    /// Starts at `time`, and lasts as long as planned.
    pub fn started_at(self, time: Millis) -> Self {
        let moved = |moment: Option<Millis>| moment.map(|moment| moment + time - self.start);
        Self { start: time, freeze: moved(self.freeze), end: moved(self.end), thawed: None }
    }

    /// Lasts `extra` longer; one with no end gets `extra` more. A freeze that has begun stays where it
    /// is, since moving it would show what it hides.
    pub fn extended(self, extra: Millis, time: Millis) -> Self {
        let freeze = self.freeze.map(|freeze| if time >= freeze { freeze } else { freeze + extra });
        Self { end: Some(self.end.unwrap_or(time.max(self.start)) + extra), freeze, ..self }
    }

    pub fn ended_at(self, time: Millis) -> Self {
        Self { end: Some(time), freeze: self.freeze.filter(|&freeze| freeze < time), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hour() -> Schedule {
        Schedule::new(Timing { start: None, duration: Some(60 * MINUTE), freeze: Some(10 * MINUTE) }, 0)
    }

    #[test]
    fn the_last_millisecond_counts_and_the_next_does_not() {
        let counted = [-1, 0, 60 * MINUTE - 1, 60 * MINUTE].map(|time| hour().covers(time));
        assert_eq!(counted, [false, true, true, false]);
    }

    #[test]
    fn extending_moves_a_freeze_only_before_it_begins() {
        assert_eq!(hour().extended(5 * MINUTE, 49 * MINUTE).freeze, Some(55 * MINUTE));
        assert_eq!(hour().extended(5 * MINUTE, 50 * MINUTE).freeze, Some(50 * MINUTE));
    }

    #[test]
    fn ending_before_the_freeze_drops_it() {
        assert!(!hour().ended_at(20 * MINUTE).is_frozen(90 * MINUTE));
        assert!(hour().ended_at(55 * MINUTE).is_frozen(90 * MINUTE));
    }
}
