//! Times, verdicts and test runs as pages word them.

use crate::contest::scoreboard::points;
use crate::contest::{self, AttemptResult, Millis, Schedule, Scoring};
use crate::files::text::visible;
use crate::judge::{Evidence, Excerpt, Exhibit, TestResult, TestView};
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

/// HTML, which a script turns to the reader's zone.
pub fn date(time: Millis) -> String {
    format!("<time datetime=\"{}\">{}</time>", contest::timestamp(time), contest::date(time))
}

/// `2d 3h`.
pub fn span(length: Millis) -> String {
    humantime::format_duration(std::time::Duration::from_millis(length as u64)).to_string()
}

/// A message that was worded for the command line, in the words of the form.
pub fn without_flags(message: &str) -> String {
    const WORDS: [(&str, &str); 5] = [
        ("choose one with --entry", "name one under Entry point"),
        ("--entry ", "entry point "),
        ("check --lang", "check the language"),
        ("choose with --lang from", "choose the language from"),
        ("--seed", "the seed"),
    ];
    WORDS.iter().fold(message.to_owned(), |message, (flag, words)| message.replace(flag, words))
}

/// As HTML: the contest's own clock while that runs towards an end, and otherwise the date.
pub fn when(config: &contest::Config, time: Millis) -> String {
    let schedule: Schedule = config.schedule;
    if schedule.end.is_some() && !config.is_homework() && schedule.covers(time) {
        duration(time - schedule.start)
    } else {
        date(time)
    }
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
    /// Titles and texts of what is too long for the story, as far as it was kept.
    pub long_texts: Vec<(&'static str, String)>,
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
            long_texts: result.evidence.as_deref().map(long_texts).unwrap_or_default(),
            ..Self::row(result, true)
        }
    }

    /// For a problem whose data is not stored.
    pub fn told_without_problem(result: TestView, is_exact: bool) -> Self {
        if is_exact {
            Self::told(&Exhibit::bare(TestResult::clone(&result)))
        } else {
            Self::untold(result, false)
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
            long_texts: Vec::new(),
        }
    }
}

fn long_texts(evidence: &Evidence) -> Vec<(&'static str, String)> {
    let whole = |it: &Excerpt| {
        if it.complete { it.text.clone() } else { format!("{}\n(only the start was kept)", it.text) }
    };
    let texts = [
        ("All of the output", whole(&evidence.output)),
        ("All of the expected output", whole(&evidence.expected)),
        ("All of the conversation", evidence.transcript.clone()),
        ("All of standard error", evidence.stderr.clone()),
        ("All of the trace", evidence.trace.clone().unwrap_or_default()),
    ];
    texts
        .into_iter()
        .filter(|(_, text)| failure::cuts(text))
        .map(|(title, text)| (title, visible(&text)))
        .collect()
}
