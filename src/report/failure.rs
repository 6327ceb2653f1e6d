//! One failed test, in HTML or plain text.

use std::time::{Duration, Instant};

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use similar::DiffTag;

use crate::base::diff::{self, Algorithm};
use crate::files::text::{printable, shorten, visible, visible_line};
use crate::judge::{Evidence, Excerpt, Exhibit};
use crate::problem::Verdict;

/// Goes after [`super::BASE_CSS`].
pub const CSS: &str = include_str!("failure.css");
const MOST_LINES: usize = 60;
const LONGEST_LINE: usize = 400;
/// Plain text has no links, so an input of up to this many bytes is printed whole.
const MOST_PLAIN_INPUT: usize = 64 << 10;
const DIFF_TIMEOUT: Duration = Duration::from_millis(200);

#[derive(Template)]
#[template(path = "report/failure.html")]
struct Failure {
    message: String,
    hints: Vec<String>,
    panels: Vec<Panel>,
    picture: Option<String>,
    /// In Base64, where the panel shows only a part of it.
    whole_input: Option<String>,
}

struct Panel {
    title: String,
    class: &'static str,
    lines: Vec<Line>,
    cut: bool,
}

struct Line {
    text: String,
    differs: bool,
}

/// A fragment with no script or inline style.
pub fn html(run: &Exhibit) -> String {
    html_below(run, "")
}

/// The same, below a line that may hold the message already.
pub fn html_below(run: &Exhibit, line: &str) -> String {
    let mut failure = Failure::of(run);
    if run.message.trim_end() == line.trim_end() {
        failure.message.clear();
    }
    let is_cut = failure.panels.first().is_some_and(|input| input.cut && input.title == "Input");
    let whole_input = run.whole_input.as_ref().filter(|_| is_cut).map(|it| BASE64_STANDARD.encode(it));
    let picture = run.scene.as_ref().and_then(|scene| super::picture::svg(scene).ok());
    Failure { picture, whole_input, ..failure }.to_string()
}

/// The same without the picture, for platforms that show only text.
pub fn plain(run: &Exhibit) -> String {
    let Failure { message, hints, mut panels, .. } = Failure::of(run);
    if let (Some(input), Some(whole)) = (panels.first_mut(), &run.whole_input)
        && input.title == "Input"
        && whole.len() <= MOST_PLAIN_INPUT
    {
        let whole = visible(&String::from_utf8_lossy(whole));
        input.lines = whole.lines().map(|line| Line { text: line.into(), differs: false }).collect();
        input.cut = false;
    }
    let mut lines = vec![message];
    lines.extend(hints.iter().map(|hint| format!("Hint: {hint}")));
    for panel in &panels {
        lines.push(format!("{}:", panel.title));
        let shown = panel.lines.iter().map(|line| line.text.as_str()).chain(panel.remark());
        lines.extend(shown.map(|line| format!("    {line}")));
    }
    lines.join("\n")
}

/// Whether a panel shows only part of this text.
pub fn cuts(text: &str) -> bool {
    Panel::new("", "", text, true).cut
}

impl Failure {
    fn of(result: &Exhibit) -> Self {
        Self {
            message: printable(&result.message),
            hints: result.hints.iter().map(|hint| printable(hint)).collect(),
            panels: result.evidence.as_deref().map(|it| panels(it, result.verdict)).unwrap_or_default(),
            picture: None,
            whole_input: None,
        }
    }
}

fn panels(evidence: &Evidence, verdict: Verdict) -> Vec<Panel> {
    if let Some(trace) = &evidence.trace {
        return Vec::from_iter((!trace.is_empty()).then(|| Panel::of_ends("Trace", trace)));
    }
    let mut panels = vec![Panel::of("Input", "", &evidence.input)];
    if !evidence.arguments.is_empty() {
        panels.retain(|input| !input.lines.is_empty());
        panels.push(Panel::new("Arguments", "", &evidence.arguments, true));
    }
    panels.extend(evidence.files.iter().map(|(name, file)| Panel::of(&printable(name), "", file)));
    let mut output = Panel::of("Actual output", "", &evidence.output);
    let title = if evidence.unique { "Expected output" } else { "One right output" };
    let mut expected = Panel::of(title, "right", &evidence.expected);
    if evidence.unique && verdict == Verdict::Wa {
        mark_differences(&mut output.lines, &mut expected.lines);
    }
    // An interactive program's output is in the transcript.
    if evidence.transcript.is_empty() || !output.lines.is_empty() {
        panels.push(output);
    }
    let extras = [
        expected,
        Panel::new("Conversation (> the program, < the judge)", "wide", &evidence.transcript, true),
        Panel::of_ends("Standard error", &evidence.stderr),
    ];
    panels.extend(extras.into_iter().filter(|panel| !panel.lines.is_empty()));
    panels
}

fn mark_differences(output: &mut [Line], expected: &mut [Line]) {
    let tokens = |lines: &[Line]| -> String {
        lines.iter().map(|line| line.text.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
    };
    let whole = |lines: &[Line]| -> String { lines.iter().map(|line| line.text.clone() + "\n").collect() };
    // Where only the spacing differs, that is what the checker objects to.
    let (old, new) = match (tokens(output), tokens(expected)) {
        (old, new) if old == new => (whole(output), whole(expected)),
        different => different,
    };
    let [old, new] = [&old, &new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let diff = diff::between(Algorithm::Myers, &old, &new, Instant::now() + DIFF_TIMEOUT);
    for change in diff.iter().filter(|change| change.tag() != DiffTag::Equal) {
        for line in output[change.old_range()].iter_mut().chain(&mut expected[change.new_range()]) {
            *line = Line { text: visible_line(&line.text), differs: true };
        }
    }
}

impl Panel {
    fn new(title: &str, class: &'static str, text: &str, complete: bool) -> Self {
        let text = visible(text);
        let lines = text.lines().map(|line| Line { text: shorten(line, LONGEST_LINE), differs: false });
        let is_long = |line: &str| line.chars().count() > LONGEST_LINE;
        let cut = !complete || text.lines().count() > MOST_LINES || text.lines().any(is_long);
        Self { title: title.into(), class, lines: lines.take(MOST_LINES).collect(), cut }
    }

    fn of(title: &str, class: &'static str, excerpt: &Excerpt) -> Self {
        Self::new(title, class, &excerpt.text, excerpt.complete)
    }

    /// The first and the last lines, since a crash is reported after the debugging output.
    fn of_ends(title: &'static str, text: &str) -> Self {
        let mut lines: Vec<&str> = text.lines().collect();
        if lines.len() > MOST_LINES {
            lines.splice(MOST_LINES / 2 - 1..lines.len() - MOST_LINES / 2, ["…"]);
        }
        Self::new(title, "wide", &lines.join("\n"), true)
    }

    fn remark(&self) -> Option<&'static str> {
        if self.cut { Some("(and more)") } else { self.lines.is_empty().then_some("(nothing)") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_lines_are_marked_and_text_stays_text() {
        let excerpt = |text: &str| Excerpt { text: text.into(), complete: true };
        let evidence = Evidence {
            input: excerpt("<script>\n"),
            output: excerpt("1  2\n5\n"),
            expected: excerpt("1 2\n3\n"),
            unique: true,
            stderr: "debug\n".repeat(500) + "ValueError",
            ..Evidence::default()
        };
        let result = serde_json::from_value(serde_json::json!({
            "name": "a", "group": "g", "public": true, "verdict": "WA", "score": 0, "cpu_ms": 1, "wall_ms": 1,
            "memory_kib": 1, "message": "<b>", "jury_message": "secret",
        }));
        let result = crate::judge::TestResult { evidence: Some(evidence.into()), ..result.unwrap() };
        let result = Exhibit::bare(result);
        let page = Failure::of(&result).to_string();
        assert!(page.contains("1  2\n<mark>5</mark>") && page.contains("1 2\n<mark>3</mark>"), "{page}");
        assert!(page.contains("ValueError") && !page.contains("<script>") && !page.contains("<b>"));
        assert!(!page.contains("secret") && !plain(&result).contains("secret"));
    }
}
