//! What late work costs, for a graded class and for homework on the server.

mod policy;

use std::time::Duration;

pub use self::policy::{Base, Due, Exception, Percent, Policy};
use crate::files::text::count;

const HOUR: u64 = 3600;
const DAY: u64 = 24 * HOUR;

impl Policy {
    pub fn needs_times(&self) -> bool {
        self.per_day.0 > 0.0 || self.per_hour.0 > 0.0 || self.grace.is_some() || self.cutoff.is_some()
    }

    /// How late work is, in whole seconds. `None` if it is on time, or within the grace.
    pub fn lateness(&self, due: jiff::Timestamp, sent: jiff::Timestamp) -> Option<Duration> {
        let late = Duration::from_secs(u64::try_from(sent.as_second() - due.as_second()).ok()?);
        (late > self.grace.map_or(Duration::ZERO, |span| span.0)).then_some(late)
    }

    /// The percentage and its reason. Each day or hour counts once it has begun.
    pub fn cost(&self, late: Duration, decided: Option<Percent>) -> (f64, String) {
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

/// The two largest units, such as "2d 3h".
pub fn roughly(time: Duration) -> String {
    let seconds = time.as_secs();
    let units =
        [(seconds / DAY, 'd'), (seconds % DAY / HOUR, 'h'), (seconds % HOUR / 60, 'm'), (seconds % 60, 's')];
    let present = units.iter().filter(|(count, _)| *count > 0).take(2);
    present.map(|(count, unit)| format!("{count}{unit}")).collect::<Vec<_>>().join(" ")
}
