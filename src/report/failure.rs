//! One failed test as a student may see it, in HTML or plain text. The jury's message is left out.

use std::time::Duration;

use askama::Template;
use similar::{DiffTag, TextDiff};

use crate::files::text::{printable, shorten};
use crate::judge::{Evidence, Excerpt, TestResult, Tools};
use crate::problem::Verdict;

/// Goes after [`super::BASE_CSS`].
pub const CSS: &str = include_str!("failure.css");
const MOST_LINES: usize = 60;
const LONGEST_LINE: usize = 400;
const DIFF_TIMEOUT: Duration = Duration::from_millis(200);

#[derive(Template)]
#[template(path = "report/failure.html")]
struct Failure {
    message: String,
    hints: Vec<String>,
    panels: Vec<Panel>,
    picture: Option<String>,
}

struct Panel {
    title: &'static str,
    class: &'static str,
    lines: Vec<Line>,
    cut: bool,
}

struct Line {
    text: String,
    differs: bool,
}

/// A fragment with no script or inline style. It shows all that `result` holds, so the caller
/// decides whether a hidden test may be seen.
pub fn html(tools: &Tools, result: &TestResult) -> String {
    let picture = result.evidence.as_deref().and_then(|evidence| picture(tools, evidence));
    Failure { picture, ..Failure::of(result) }.to_string()
}

/// The same without the picture, whose caption says whether the output is right.
pub fn html_undrawn(result: &TestResult) -> String {
    Failure::of(result).to_string()
}

/// The same without the picture, for platforms that show only text.
pub fn plain(result: &TestResult) -> String {
    let Failure { message, hints, panels, .. } = Failure::of(result);
    let mut lines = vec![message];
    lines.extend(hints.iter().map(|hint| format!("Hint: {hint}")));
    for panel in &panels {
        lines.push(format!("{}:", panel.title));
        let shown = panel.lines.iter().map(|line| line.text.as_str()).chain(panel.remark());
        lines.extend(shown.map(|line| format!("    {line}")));
    }
    lines.join("\n")
}

fn picture(tools: &Tools, evidence: &Evidence) -> Option<String> {
    let output = if evidence.output.complete { evidence.output.text.as_str() } else { "" };
    let scene = evidence.input.complete.then(|| tools.scene(&evidence.input.text, output))??;
    super::picture::svg(&scene).ok()
}

impl Failure {
    fn of(result: &TestResult) -> Self {
        Self {
            message: printable(&result.message),
            hints: result.hints.iter().map(|hint| printable(hint)).collect(),
            panels: result.evidence.as_deref().map(|it| panels(it, result.verdict)).unwrap_or_default(),
            picture: None,
        }
    }
}

fn panels(evidence: &Evidence, verdict: Verdict) -> Vec<Panel> {
    let mut panels = vec![Panel::of("Input", "", &evidence.input)];
    let mut output = Panel::of("Your output", "", &evidence.output);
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
        Panel::new("Conversation (> your program, < the judge)", "wide", &evidence.transcript, true),
        Panel::of_ends("Standard error", &evidence.stderr),
    ];
    panels.extend(extras.into_iter().filter(|panel| !panel.lines.is_empty()));
    panels
}

fn mark_differences(output: &mut [Line], expected: &mut [Line]) {
    let tokens = |lines: &[Line]| -> String {
        lines.iter().map(|line| line.text.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
    };
    let (old, new) = (tokens(output), tokens(expected));
    let diff = TextDiff::configure().timeout(DIFF_TIMEOUT).diff_lines(&old, &new);
    for change in diff.ops().iter().filter(|change| change.tag() != DiffTag::Equal) {
        for line in output[change.old_range()].iter_mut().chain(&mut expected[change.new_range()]) {
            line.differs = true;
        }
    }
}

impl Panel {
    fn new(title: &'static str, class: &'static str, text: &str, complete: bool) -> Self {
        let text = printable(text);
        let lines = text.lines().map(|line| Line { text: shorten(line, LONGEST_LINE), differs: false });
        let cut = !complete || text.lines().count() > MOST_LINES;
        Self { title, class, lines: lines.take(MOST_LINES).collect(), cut }
    }

    fn of(title: &'static str, class: &'static str, excerpt: &Excerpt) -> Self {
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
        let result: TestResult = result.unwrap();
        let result = TestResult { evidence: Some(evidence.into()), ..result };
        let page = Failure::of(&result).to_string();
        assert!(page.contains("1  2\n<mark>5</mark>") && page.contains("1 2\n<mark>3</mark>"), "{page}");
        assert!(page.contains("ValueError") && !page.contains("<script>") && !page.contains("<b>"));
        assert!(!page.contains("secret") && !plain(&result).contains("secret"));
    }
}
