//! Whether an attempt in a download was late.

use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::intake::{Attempt, Time};
use crate::late::{Due, Exception, Policy, roughly};

pub struct Rules {
    pub due: Option<Due>,
    /// Of `due`, and of every time that a platform gives without one.
    pub zone: TimeZone,
    pub policy: Policy,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lateness {
    /// Such as "2d 3h late".
    pub words: String,
    /// `None` where it depends on a time that the platform does not give.
    pub percent: Option<f64>,
    /// The deadline and how the percentage comes about, in sentences for the student.
    pub reason: String,
}

impl Rules {
    pub fn is_set(&self) -> bool {
        self.due.is_some() || self.policy != Policy::default()
    }

    /// `None` for an attempt that was on time, as far as anyone knows.
    pub fn lateness(&self, attempt: &Attempt, exception: Exception) -> Option<Lateness> {
        let (Some(time), Some(due)) = (attempt.time, self.deadline(exception)) else {
            let is_extended = exception.due.is_some() || exception.extension.is_some();
            let is_free = self.policy == Policy::default();
            let is_known =
                exception.penalty.is_some() || is_free || !(is_extended || self.policy.needs_times());
            let cost = is_known.then(|| self.policy.cost(Duration::ZERO, exception.penalty));
            let (percent, reason) = cost.unzip();
            let is_late = attempt.marked_late || exception.penalty.is_some_and(|percent| percent.0 > 0.0);
            let reason = format!("It is marked as late. {}", reason.unwrap_or_default());
            return is_late.then(|| Lateness { words: "marked late".into(), percent, reason });
        };
        self.policy.lateness(due, self.exact(time)).map(|late| {
            let (words, (percent, cost)) =
                (format!("{} late", roughly(late)), self.policy.cost(late, exception.penalty));
            let reason =
                format!("Your deadline was {}, so this is {words}. {cost}", self.show(Time::Exact(due)));
            Lateness { words, percent: Some(percent), reason }
        })
    }

    pub fn costs_points(&self) -> bool {
        self.due.is_some() && self.policy != Policy::default()
    }

    /// The last moment at which one student's work is on time.
    pub fn last_moment(&self, exception: Exception) -> Option<Timestamp> {
        let grace = self.policy.grace.map_or(Duration::ZERO, |span| span.0);
        Some(self.deadline(exception)?.checked_add(grace).unwrap_or(Timestamp::MAX))
    }

    /// One student's deadline, with any extension.
    pub fn deadline(&self, exception: Exception) -> Option<Timestamp> {
        let due = exception.due.or(self.due)?;
        let due = self.instant(due.clock, due.offset.map(TimeZone::fixed).as_ref());
        Some(
            due.checked_add(exception.extension.map_or(Duration::ZERO, |span| span.0))
                .unwrap_or(Timestamp::MAX),
        )
    }

    /// A time on the assignment's clock.
    pub fn show(&self, time: Time) -> String {
        match time {
            Time::Local(clock) => clock.strftime("%Y-%m-%d %H:%M:%S").to_string(),
            Time::Exact(instant) => {
                let clock = self.zone.to_datetime(instant).strftime("%Y-%m-%d %H:%M:%S");
                format!("{clock} {}", self.zone.to_offset_info(instant).abbreviation())
            }
        }
    }

    fn exact(&self, time: Time) -> Timestamp {
        match time {
            Time::Exact(instant) => instant,
            Time::Local(clock) => self.instant(clock, None),
        }
    }

    fn instant(&self, clock: jiff::civil::DateTime, zone: Option<&TimeZone>) -> Timestamp {
        // Only the last hours of the year 9999 are out of range.
        zone.unwrap_or(&self.zone).to_timestamp(clock).unwrap_or(Timestamp::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rules(policy: &str) -> Rules {
        let due = Due { clock: "2027-01-08T23:59:00".parse().unwrap(), offset: None };
        Rules {
            due: Some(due),
            zone: TimeZone::fixed(jiff::tz::offset(1)),
            policy: toml::from_str(policy).unwrap(),
        }
    }

    fn percent(policy: &str, adjustment: &str, time: Option<&str>) -> Option<Option<f64>> {
        let time =
            time.map(|time| time.parse().map_or_else(|_| Time::Local(time.parse().unwrap()), Time::Exact));
        let attempt = Attempt { time, marked_late: time.is_none(), ..Attempt::default() };
        let adjustment: crate::class::assignment::Adjustment = toml::from_str(adjustment).unwrap();
        rules(policy).lateness(&attempt, adjustment.exception()).map(|late| late.percent)
    }

    #[test]
    fn each_day_begun_costs_its_share() {
        let policy = "grace = '10m'\nflat = '5%'\nper_day = '10%'\nmax = '30%'\ncutoff = '7d'";
        for (time, expected) in [
            ("2027-01-01T00:00:00", None),
            ("2027-01-09T00:09:00", None),
            ("2027-01-08T23:09:01Z", Some(15.0)),
            ("2027-01-09T23:59:00", Some(15.0)),
            ("2027-01-09T23:59:01", Some(25.0)),
            ("2027-01-14T12:00:00", Some(30.0)),
            ("2027-01-16T00:00:00", Some(100.0)),
        ] {
            assert_eq!(percent(policy, "", Some(time)), expected.map(Some), "{time}");
        }
    }

    #[test]
    fn the_teachers_word_comes_first() {
        let (policy, time) = ("per_day = '10%'", Some("2027-01-11T12:00:00"));
        assert_eq!(percent(policy, "extension = '2d'", time), Some(Some(10.0)));
        assert_eq!(percent(policy, "due = 2027-01-11T11:00:00Z", time), None);
        assert_eq!(percent(policy, "late_penalty = '0%'", time), Some(Some(0.0)));
    }

    #[test]
    fn no_time_is_invented_for_work_that_is_only_marked_late() {
        assert_eq!(percent("flat = '20%'", "", None), Some(Some(20.0)));
        assert_eq!(percent("flat = '20%'", "extension = '1d'", None), Some(None));
        assert_eq!(percent("per_day = '10%'", "", None), Some(None));
        assert_eq!(percent("per_day = '10%'", "late_penalty = '30%'", None), Some(Some(30.0)));
    }
}
