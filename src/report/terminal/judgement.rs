//! A judgement: a table by group, the first failure, and the verdict.

use bytesize::ByteSize;

use super::failure;
use super::style::{self, FAINT, WARN, paint};
use crate::files::text;
use crate::judge::{GroupResult, Judgement, Ruling};
use crate::problem::{Test, Verdict};

const LOG_LINES: usize = 60;

pub fn judgement(judgement: &Judgement, scene: Option<&str>) -> String {
    let mut parts = Vec::new();
    if !judgement.notes.is_empty() {
        let note = |note: &String| format!("{} {}\n", paint(WARN, "note:"), text::printable_line(note));
        parts.push(judgement.notes.iter().map(note).collect());
    }
    // One of a suite's two builds may fail alone.
    if judgement.verdict == Verdict::Ce || judgement.compile_log.contains("\nCompiled with ") {
        parts.push(compiler_log(&judgement.compile_log));
    }
    if !judgement.tests.is_empty() {
        parts.push(table(judgement));
    }
    if let Some(test) = judgement.first_failure().filter(|test| test.verdict != Verdict::Je) {
        parts.push(failure(test, scene));
    }
    parts.push(closing_line(judgement));
    parts.join("\n")
}

pub fn compile_error(log: &str) -> String {
    format!("{}\n{}\n", compiler_log(log), headline(Verdict::Ce))
}

pub fn judge_error() -> String {
    format!("{}: a fault of the judge or the problem, not of the submission\n", headline(Verdict::Je))
}

fn compiler_log(log: &str) -> String {
    style::block("the compiler says", log, LOG_LINES)
}

fn headline(verdict: Verdict) -> String {
    paint(style::of_verdict(verdict), &format!("{verdict}  {}", verdict.words()))
}

pub fn ruling(ruling: &Ruling, test: &Test) -> String {
    let verdict = if ruling.accepted { Verdict::Ac } else { Verdict::Wa };
    let share = (ruling.accepted && ruling.score < test.points)
        .then(|| format!("{:.0}% of the points", ruling.score * 100.0));
    let said =
        [&share.unwrap_or_default(), &ruling.message, &ruling.jury_message].map(|part| text::printable(part));
    let said: Vec<&str> = said.iter().map(String::as_str).filter(|part| !part.is_empty()).collect();
    format!("{}  {}", paint(style::of_verdict(verdict), verdict.code()), said.join("; "))
        .trim_end()
        .to_owned()
        + "\n"
}

/// Points as people write them: 30, or 33.33.
pub fn points(points: f64) -> String {
    ((points * 100.0).round() / 100.0).to_string()
}

fn table(judgement: &Judgement) -> String {
    let width =
        judgement.groups.iter().map(|group| group.name.chars().count()).fold("group".len(), usize::max);
    let header = format!(
        "{:width$}  {:7}  {:>9}  {:>13}  {:>8}  {:>10}",
        "group", "verdict", "passed", "points", "cpu", "memory"
    );
    let rows = judgement.groups.iter().map(|group| row(judgement, group, width));
    paint(FAINT, &header) + "\n" + &rows.collect::<String>()
}

fn row(judgement: &Judgement, group: &GroupResult, width: usize) -> String {
    let name = text::printable_line(&group.name);
    let passed = format!("{}/{}", group.passed, group.total);
    let score = format!("{}/{}", points(group.score), points(group.max_score));
    let Some(verdict) = group.verdict else {
        return format!("{name:width$}  {}  {passed:>9}  {score:>13}\n", paint(FAINT, "skipped"));
    };
    let tests = || judgement.tests.iter().filter(|test| test.group == group.name);
    let cpu = tests().map(|test| test.cpu_ms).fold(0.0, f64::max);
    let memory = ByteSize::kib(tests().map(|test| test.memory_kib).max().unwrap_or(0)).to_string();
    let verdict = paint(style::of_verdict(verdict), &format!("{verdict:7}"));
    format!("{name:width$}  {verdict}  {passed:>9}  {score:>13}  {cpu:>5.0} ms  {memory:>10}\n")
}

fn closing_line(judgement: &Judgement) -> String {
    let Judgement { verdict, language, isolation, time_limit_ms, .. } = judgement;
    let headline = headline(*verdict);
    if *verdict == Verdict::Je {
        return judge_error();
    }
    let conditions =
        format!("({language}, {} s a test, sandbox: {isolation})", *time_limit_ms as f64 / 1000.0);
    format!(
        "{headline}, {}/{} points  {}\n",
        points(judgement.score),
        points(judgement.max_score),
        paint(FAINT, &conditions)
    )
}
