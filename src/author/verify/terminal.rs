//! A report as text for a terminal: a line for each check with its findings, and the grid of solutions.

use anstyle::Style;

use super::labels::{Row, Standing};
use super::report::{Check, CheckName, Finding, Report, Status};
use crate::files::text;
use crate::judge::GroupResult;
use crate::report::terminal::points;
use crate::report::terminal::style::{self, BAD, FAINT, GOOD, STRONG, WARN, paint};

const INDENT: &str = "      ";
/// The JSON has them all.
const MOST_FINDINGS: usize = 40;
const MOST_LINES: usize = 24;

pub fn report(report: &Report) -> String {
    let mut shown = paint(STRONG, &report.name) + "\n";
    shown.extend(report.checks.iter().map(check));
    let has_labels = report.checks.iter().any(|check| check.name == CheckName::Labels);
    if has_labels && report.solutions.iter().any(|row| !row.groups.is_empty()) {
        shown += &format!("\n{}", grid(&report.solutions));
    }
    format!("{shown}\n{}\n", closing_line(report))
}

fn looks(status: Status) -> (Style, &'static str) {
    match status {
        Status::Skipped => (FAINT, "skipped"),
        Status::Passed => (GOOD, "passed"),
        Status::Warning => (WARN, "warning"),
        Status::Failed => (BAD, "FAILED"),
    }
}

fn check(Check { name, outcome }: &Check) -> String {
    let (style, word) = looks(outcome.status);
    let mut shown = format!(
        "  {}  {name:8}  {}\n",
        paint(style, &format!("{word:7}")),
        text::printable_line(&outcome.summary)
    );
    for alike in outcome.findings.chunk_by(|a, b| (a.status, &a.remedy) == (b.status, &b.remedy)) {
        shown.extend(alike.iter().take(MOST_FINDINGS).map(finding));
        if alike.len() > MOST_FINDINGS {
            shown += &format!("{INDENT}and {} more, which --json lists\n", alike.len() - MOST_FINDINGS);
        }
        if !alike[0].remedy.is_empty() {
            shown +=
                &format!("{INDENT}{} {}\n", paint(STRONG, "remedy:"), text::printable_line(&alike[0].remedy));
        }
    }
    shown
}

fn finding(finding: &Finding) -> String {
    let message = text::printable(&finding.message);
    let (first, rest) = message.split_once('\n').unwrap_or((&message, ""));
    let mut shown = match finding.status {
        Status::Skipped => format!("{INDENT}{}\n", paint(FAINT, &format!("skipped {first}"))),
        Status::Passed => format!("{INDENT}{}\n", paint(FAINT, first)),
        Status::Warning | Status::Failed => format!("{INDENT}{first}\n"),
    };
    shown.extend(
        rest.lines().take(MOST_LINES).map(|line| format!("{INDENT}    {}\n", text::shorten(line, 160))),
    );
    if rest.lines().count() > MOST_LINES {
        shown += &format!("{INDENT}    …\n");
    }
    shown
}

fn grid(rows: &[Row]) -> String {
    let names: Vec<String> = rows.iter().map(|row| text::printable_line(&row.name)).collect();
    let width = names.iter().map(|name| name.chars().count()).fold("solution".len(), usize::max);
    let groups = rows.iter().map(|row| &row.groups).find(|groups| !groups.is_empty());
    let headings: String = groups.into_iter().flatten().map(|group| cell(group, &group.name)).collect();
    let header = format!("  {:width$}  {headings}{:>6}  {:>8}", "solution", "points", "cpu");
    let line = |(row, name): (&Row, &String)| format!("  {name:width$}  {}\n", results(row));
    paint(FAINT, &header) + "\n" + &rows.iter().zip(&names).map(line).collect::<String>()
}

fn cell(group: &GroupResult, content: &str) -> String {
    format!("{content:width$}  ", width = group.name.chars().count().max(3))
}

fn results(row: &Row) -> String {
    let verdict = |group: &GroupResult| match group.verdict {
        Some(verdict) => paint(style::of_verdict(verdict), &cell(group, verdict.code())),
        None => paint(FAINT, &cell(group, "-")),
    };
    let verdicts: String = row.groups.iter().map(verdict).collect();
    let figures = format!("{verdicts}{:>6}  {:>5.0} ms", points(row.score), row.cpu_ms);
    match row.outcome {
        Standing::Skipped => paint(FAINT, "skipped"),
        Standing::BrokeRule if row.verdict.is_none() => paint(BAD, "cannot be judged"),
        Standing::BrokeRule => format!("{figures}  {}", paint(BAD, "not as labelled")),
        Standing::GotLabel => figures,
    }
}

fn closing_line(report: &Report) -> String {
    let tally = |status: Status| {
        let count = report.checks.iter().filter(|check| check.outcome.status == status).count();
        let words =
            if status == Status::Warning { "with warnings".into() } else { looks(status).1.to_lowercase() };
        (count > 0).then(|| format!("{count} {words}"))
    };
    let tallies: Vec<String> = [Status::Failed, Status::Warning, Status::Passed, Status::Skipped]
        .into_iter()
        .filter_map(tally)
        .collect();
    let (style, word) = looks(if report.passed { Status::Passed } else { Status::Failed });
    format!("{} {} (checks: {})", text::printable_line(&report.name), paint(style, word), tallies.join(", "))
}
