//! One failed test, explained.

use std::time::{Duration, Instant};

use similar::{ChangeTag, group_diff_ops};

use super::picture::picture;
use super::style::{self, BAD, FAINT, GOOD, STRONG, WARN, paint};
use crate::base::diff::{self, Algorithm};
use crate::files::text;
use crate::judge::{Evidence, Excerpt, TestResult};
use crate::problem::Verdict;

const LINES: usize = 20;
const SMALL_INPUT_LINES: usize = 40;
const DIFF_TIME: Duration = Duration::from_millis(200);

/// `scene` is the model's picture of the run.
pub fn failure(test: &TestResult, scene: Option<&str>) -> String {
    let verdict = paint(style::of_verdict(test.verdict), test.verdict.code());
    let mut shown =
        format!("{verdict} on {}: {}\n", paint(STRONG, &test.name), text::printable(&test.message));
    for hint in &test.hints {
        shown += &format!("{} {}\n", paint(WARN, "hint:"), text::printable(hint));
    }
    shown.extend(test.evidence.as_ref().map(|seen| evidence(seen, test.verdict)));
    let is_answer = |seen: &Evidence| seen.output.complete && !seen.output.text.trim().is_empty();
    if matches!(test.verdict, Verdict::Wa | Verdict::Ac) && test.evidence.as_deref().is_some_and(is_answer) {
        shown.extend(scene.and_then(picture));
    }
    shown
}

pub fn shows_whole_input(seen: &Evidence) -> bool {
    let fits = |line: &str| line.chars().count() <= style::BLOCK_COLUMNS;
    is_small(&seen.input) && seen.input.text.lines().all(fits)
}

fn is_small(input: &Excerpt) -> bool {
    input.complete && input.text.lines().count() <= SMALL_INPUT_LINES
}

fn evidence(seen: &Evidence, verdict: Verdict) -> String {
    if let Some(trace) = &seen.trace {
        return if trace.is_empty() {
            String::new()
        } else {
            style::block("trace", &last_lines(trace, LINES), LINES + 1)
        };
    }
    let mut shown = if !seen.arguments.is_empty() && seen.input.text.is_empty() {
        String::new()
    } else if is_small(&seen.input) {
        style::block("input", &seen.input.text, SMALL_INPUT_LINES)
    } else {
        style::block("input, too large to show whole", &seen.input.text, 1)
    };
    if !seen.arguments.is_empty() {
        shown += &style::block("arguments", &seen.arguments, 1);
    }
    shown.extend(
        seen.files.iter().map(|(name, file)| style::block(&text::printable_line(name), &file.text, LINES)),
    );
    if !seen.transcript.is_empty() {
        shown += &style::block(
            "transcript (> program, < judge)",
            &last_lines(&seen.transcript, 2 * LINES),
            2 * LINES + 1,
        );
    }
    if matches!(verdict, Verdict::Wa | Verdict::Ac)
        && !(seen.output.text.is_empty() && seen.expected.text.is_empty())
    {
        shown += &seen.unique.then(|| diff(&seen.expected, &seen.output)).flatten().unwrap_or_else(|| {
            let heading = if seen.unique { "expected" } else { "a right output" };
            style::block("output", &text::visible(&seen.output.text), LINES)
                + &style::block(heading, &seen.expected.text, LINES)
        });
    }
    if !seen.stderr.is_empty() {
        shown += &style::block("standard error", &last_lines(&seen.stderr, LINES), LINES + 1);
    }
    shown
}

/// The end of a log is where its cause is.
fn last_lines(log: &str, most: usize) -> String {
    let lines: Vec<&str> = log.lines().collect();
    match lines.len().checked_sub(most) {
        Some(cut @ 1..) => format!("…\n{}", lines[cut..].join("\n")),
        _ => log.to_owned(),
    }
}

/// `None` if the two do not differ in the part that was kept.
fn diff(expected: &Excerpt, output: &Excerpt) -> Option<String> {
    let (mut old, mut new): (Vec<&str>, Vec<&str>) =
        (expected.text.lines().collect(), output.text.lines().collect());
    if !(expected.complete && output.complete) && old.len().min(new.len()) > 1 {
        let whole_lines = old.len().min(new.len()) - 1;
        old.truncate(whole_lines);
        new.truncate(whole_lines);
    }
    let diff = diff::between(Algorithm::Myers, &old, &new, Instant::now() + DIFF_TIME);
    let first_hunk = group_diff_ops(diff, 2).into_iter().next()?;
    let mut shown = paint(FAINT, "diff (- expected, + output)") + "\n";
    for operation in &first_hunk {
        let mut printed = [0; 3];
        for change in operation.iter_changes(&old, &new) {
            let (kind, style, mark) = match change.tag() {
                ChangeTag::Equal => (0, FAINT, ' '),
                ChangeTag::Delete => (1, GOOD, '-'),
                ChangeTag::Insert => (2, BAD, '+'),
            };
            printed[kind] += 1;
            if printed[kind] <= LINES / 2 && shown.lines().count() <= 2 * LINES {
                shown += &format!(
                    "  {}\n",
                    paint(
                        style,
                        &format!("{mark} {}", text::visible_line(&text::shorten(change.value(), 160)))
                    )
                );
            }
        }
    }
    Some(shown)
}
