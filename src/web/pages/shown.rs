//! Times, verdicts and test runs as pages word them.

pub use crate::contest::date;
use crate::contest::scoreboard::points;
use crate::contest::{AttemptResult, Millis, Schedule, Scoring};
use crate::judge::{Exhibit, TestResult, TestView};
use crate::problem::Verdict;
use crate::report::failure;

/// `1:02:03`, or `4d 1:02:03`.
pub fn duration(length: Millis) -> String {
    let seconds = length / 1000;
    let clock = format!("{}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    match seconds / 86_400 {
        0 => clock,
        days => format!("{days}d {clock}"),
    }
}

/// The contest's own clock while that runs towards an end, and otherwise the date.
pub fn when(schedule: &Schedule, time: Millis) -> String {
    if schedule.end.is_some() && schedule.covers(time) { duration(time - schedule.start) } else { date(time) }
}

/// A message with a capital and a full stop, unless it starts with a name such as a file's.
pub fn sentence(message: &str) -> String {
    let starts_with_word =
        message.split(' ').next().is_some_and(|word| word.chars().all(|c| c.is_ascii_alphabetic()));
    let text = if starts_with_word { capitalised(message) } else { message.to_owned() };
    if text.ends_with(['.', '?']) || text.contains('\n') { text } else { text + "." }
}

fn capitalised(words: &str) -> String {
    let mut characters = words.chars();
    characters.next().map(|first| first.to_uppercase().chain(characters).collect()).unwrap_or_default()
}

/// A verdict as a coloured label.
pub struct Badge {
    pub class: &'static str,
    pub text: String,
}

impl Badge {
    pub fn of_verdict(verdict: Verdict) -> Self {
        Self { class: verdict.code(), text: capitalised(verdict.words()) }
    }

    pub fn of(outcome: Option<&AttemptResult>, scoring: Scoring) -> Self {
        let Some(outcome) = outcome else { return Self { class: "pending", text: "Judging".into() } };
        let mut badge = match outcome.verdict {
            Verdict::Ac if !outcome.solved => Self { class: "partial", text: "Partly right".into() },
            verdict => Self::of_verdict(verdict),
        };
        if scoring == Scoring::Ioi && !matches!(outcome.verdict, Verdict::Ce | Verdict::Je) {
            badge.text += &format!(" · {}", points(outcome.score));
        }
        badge
    }
}

/// One test's run.
pub struct Run {
    pub name: String,
    pub badge: Badge,
    pub public: bool,
    pub time: String,
    pub memory: String,
    /// HTML; empty if there is nothing to tell.
    pub story: String,
    pub jury_message: String,
}

impl Run {
    /// A run on a contestant's own input.
    pub fn unchecked(result: &Exhibit) -> Self {
        let run = Self { name: "Your input".into(), ..Self::told(result) };
        match result.verdict {
            Verdict::Ac => Self { badge: Badge { class: "", text: "Ran; output not checked".into() }, ..run },
            _ => run,
        }
    }

    pub fn told(result: &Exhibit) -> Self {
        let has_story =
            result.evidence.is_some() || (result.verdict != Verdict::Ac && !result.message.is_empty());
        Self {
            story: if has_story { failure::html(result) } else { String::new() },
            ..Self::row(result, true)
        }
    }

    pub fn untold(result: TestView, is_exact: bool) -> Self {
        Self::row(&result, is_exact)
    }

    fn row(result: &TestResult, is_exact: bool) -> Self {
        let bound = if result.verdict == Verdict::Tle { "over" } else { "under" };
        Self {
            name: result.name.clone(),
            badge: Badge::of_verdict(result.verdict),
            public: result.public,
            time: format!("{} {:.0} ms", if is_exact { "" } else { bound }, result.cpu_ms).trim().to_owned(),
            memory: if is_exact {
                format!("{:.1} MiB", result.memory_kib as f64 / 1024.0)
            } else {
                "–".into()
            },
            story: String::new(),
            jury_message: result.jury_message.clone(),
        }
    }
}
