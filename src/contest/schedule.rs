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

pub fn timestamp(time: Millis) -> Timestamp {
    Timestamp::from_millisecond(time).unwrap_or(Timestamp::MAX)
}

/// In the server's time zone, with its name.
pub fn date(time: Millis) -> String {
    let (zone, time) = (TimeZone::system(), timestamp(time));
    let clock = zone.to_datetime(time).strftime("%-d %b %Y, %H:%M");
    format!("{clock} {}", zone.to_offset_info(time).abbreviation())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Waiting,
    Running,
    Frozen,
    Ended,
}

/// The times as a contest file or a form gives them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub start: Option<Millis>,
    pub duration: Option<Millis>,
    pub freeze: Option<Millis>,
    /// In place of a duration.
    pub due: Option<Millis>,
}

/// The times in force, which an admin may have moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Schedule {
    pub start: Millis,
    pub freeze: Option<Millis>,
    /// For homework, the deadline.
    pub end: Option<Millis>,
    /// When the last frozen result was revealed.
    pub thawed: Option<Millis>,
    /// The length of the freeze as it was planned, which outlasts an early end.
    pub planned_freeze: Option<Millis>,
    /// The most extra time that any team has.
    pub overtime: Millis,
}

impl Schedule {
    pub fn new(timing: Timing, default_start: Millis) -> Self {
        let start = timing.start.unwrap_or(default_start.min(timing.due.map_or(Millis::MAX, |due| due - 1)));
        let end = timing.due.or(timing.duration.map(|duration| start + duration));
        let freeze = end.zip(timing.freeze).map(|(end, freeze)| (end - freeze).max(start));
        Self { start, freeze, end, thawed: None, planned_freeze: timing.freeze, overtime: 0 }
    }

    pub fn length(&self) -> Option<Millis> {
        self.end.map(|end| end - self.start)
    }

    pub fn freeze_length(&self) -> Option<Millis> {
        self.planned_freeze.or_else(|| Some(self.end? - self.freeze?))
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

    /// Whether a submission made at this time counts.
    pub fn covers(&self, time: Millis) -> bool {
        matches!(self.phase(time), Phase::Running | Phase::Frozen)
    }

    /// Whether the public board is frozen at this time. It stays so past the end, until it is revealed.
    pub fn is_frozen(&self, time: Millis) -> bool {
        self.thawed.is_none() && self.freeze.is_some_and(|freeze| time >= freeze)
    }

    /// Takes other times, at the moment `time`. While the start and the freeze's length stay, a freeze
    /// that has begun does not move later, and a new one does not cover what has been shown.
    pub fn moved(self, timing: Timing, time: Millis) -> Self {
        let mut moved = Self { overtime: self.overtime, ..Self::new(timing, self.start) };
        if (moved.start, timing.freeze) == (self.start, self.freeze_length()) {
            let shown_until = self.end.map_or(time, |end| end.min(time));
            moved.freeze = moved.freeze.map(|freeze| match self.freeze {
                Some(begun) if self.is_frozen(time) => freeze.min(begun),
                None if moved.end > Some(shown_until) => freeze.max(shown_until),
                _ => freeze,
            });
        }
        moved
    }

    /// Starts at `time`, and lasts as long as planned.
    pub fn started_at(self, time: Millis) -> Self {
        let moved = |moment: Option<Millis>| moment.map(|moment| moment + time - self.start);
        Self { start: time, freeze: moved(self.freeze), end: moved(self.end), thawed: None, ..self }
    }

    /// Lasts `extra` longer. One that has ended, or has no end, gets `extra` from `time` on.
    pub fn extended(self, extra: Millis, time: Millis) -> Self {
        let duration = Some(self.end.unwrap_or(self.start).max(time) + extra - self.start);
        self.moved(Timing { start: None, duration, freeze: self.freeze_length(), due: None }, time)
    }

    pub fn ended_at(self, time: Millis) -> Self {
        let freeze = self.freeze.filter(|&freeze| freeze < time);
        Self { end: Some(time), freeze, planned_freeze: self.freeze_length(), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hour() -> Schedule {
        Schedule::new(
            Timing { duration: Some(60 * MINUTE), freeze: Some(10 * MINUTE), ..Timing::default() },
            0,
        )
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
    fn reopening_brings_the_freeze_back_and_ends_in_the_future() {
        let reopened = |minutes| hour().ended_at(20 * MINUTE).extended(minutes * MINUTE, 50 * MINUTE);
        assert_eq!((reopened(30).freeze, reopened(30).end), (Some(70 * MINUTE), Some(80 * MINUTE)));
        let at_once = hour().ended_at(20 * MINUTE).extended(5 * MINUTE, 20 * MINUTE);
        assert_eq!(at_once.freeze, Some(20 * MINUTE));
    }

    #[test]
    fn ending_before_the_freeze_drops_it() {
        assert!(!hour().ended_at(20 * MINUTE).is_frozen(90 * MINUTE));
        assert!(hour().ended_at(55 * MINUTE).is_frozen(90 * MINUTE));
    }
}
