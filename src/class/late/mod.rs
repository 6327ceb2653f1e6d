//! Whether an attempt was late, and what that costs.

mod policy;

use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use self::policy::Base;
pub use self::policy::{Due, Exception, Percent, Policy};
use super::intake::{Attempt, Time};
use crate::files::text::count;

const HOUR: u64 = 3600;
const DAY: u64 = 24 * HOUR;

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

impl Policy {
    pub fn needs_times(&self) -> bool {
        self.per_day.0 > 0.0 || self.per_hour.0 > 0.0 || self.grace.is_some() || self.cutoff.is_some()
    }

    /// The percentage and its reason. Each day or hour counts once it has begun.
    fn cost(&self, late: Duration, decided: Option<Percent>) -> (f64, String) {
        let base = if self.of == Base::Weight { "the problem's points" } else { "the score" };
        if let Some(Percent(percent)) = decided {
            return (percent, format!("Your teacher set the penalty to {percent}% of {base}."));
        } else if let Some(cutoff) = self.cutoff.filter(|cutoff| late > cutoff.0) {
            return (
                100.0,
                format!("Work that is more than {} late earns nothing.", roughly(cutoff.0).trim()),
            );
        }
        let timed = |rate: f64, seconds: u64, unit: &str| {
            let begun = late.as_secs().div_ceil(seconds);
            (rate * begun as f64, format!("{rate}% for each {unit} begun ({})", count(begun as usize, unit)))
        };
        let flat = (self.flat.0, format!("{}% for any late work", self.flat.0));
        let terms = [flat, timed(self.per_day.0, DAY, "day"), timed(self.per_hour.0, HOUR, "hour")];
        let (sum, most) = (terms.iter().map(|term| term.0).sum::<f64>(), self.max.map_or(100.0, |max| max.0));
        let terms: Vec<String> = terms.into_iter().filter(|term| term.0 > 0.0).map(|term| term.1).collect();
        let capped = if sum > most { format!(", but at most {most}%") } else { String::new() };
        let percent = (sum.min(most) * 1e6).round() / 1e6;
        match terms.is_empty() {
            true => (0.0, "That costs nothing.".into()),
            false => {
                (percent, format!("The penalty is {percent}% of {base}: {}{capped}.", terms.join(", and ")))
            }
        }
    }

    /// The points that `percent` takes from a score out of `weight`.
    pub fn penalty(&self, percent: f64, score: f64, weight: f64) -> f64 {
        let base = if self.of == Base::Weight { weight } else { score };
        (base * percent / 100.0).min(score)
    }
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
        let late = Duration::from_secs(u64::try_from(self.exact(time).as_second() - due.as_second()).ok()?);
        (late > self.policy.grace.map_or(Duration::ZERO, |span| span.0)).then(|| {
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

/// The two largest units, such as "2d 3h".
fn roughly(time: Duration) -> String {
    let seconds = time.as_secs();
    let units =
        [(seconds / DAY, 'd'), (seconds % DAY / HOUR, 'h'), (seconds % HOUR / 60, 'm'), (seconds % 60, 's')];
    let present = units.iter().filter(|(count, _)| *count > 0).take(2);
    present.map(|(count, unit)| format!("{count}{unit}")).collect::<Vec<_>>().join(" ")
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
