//! A statement with its limits and samples.

use bytesize::ByteSize;

use super::judgement::points;
use super::style::{self, FAINT, STRONG, paint};
use crate::files::text;
use crate::judge::Sample;
use crate::language::Languages;
use crate::problem::{Problem, TimeLimit};

const SAMPLE_LINES: usize = 60;

pub fn problem(problem: &Problem, languages: &Languages, statement: &str, samples: &[Sample]) -> String {
    let mut shown = format!("{}\n\n", paint(STRONG, &problem.title));
    for (label, value) in facts(problem, languages) {
        shown += &format!("{} {}\n", paint(FAINT, &format!("{label:7}")), text::printable_line(&value));
    }
    if !statement.is_empty() {
        shown += &format!("\n{}\n", text::printable(statement.trim()));
    }
    for sample in samples {
        shown +=
            &format!("\n{}", style::block(&format!("{} input", sample.name), &sample.input, SAMPLE_LINES));
        shown += &style::block(&format!("{} output", sample.name), &sample.output, SAMPLE_LINES);
    }
    shown
}

fn facts(problem: &Problem, languages: &Languages) -> [(&'static str, String); 4] {
    let limits = &problem.limits;
    let mut time = match limits.time {
        TimeLimit::Given(limit) => format!("{} s of CPU", limit.as_secs_f64()),
        TimeLimit::Derived { factor, .. } => format!("{factor} times that of the jury's slowest solution"),
    };
    let slower =
        languages.all().iter().filter(|language| limits.time_multipliers && language.time_allowance != 1.0);
    let slower: Vec<String> =
        slower.map(|language| format!("{} {}×", language.name, language.time_allowance)).collect();
    if !slower.is_empty() {
        time += &format!(" ({})", slower.join(", "));
    }
    let groups: Vec<String> =
        problem.groups.iter().map(|group| format!("{} {}", group.name, points(group.points))).collect();
    [
        ("time", time),
        ("memory", ByteSize(limits.memory).to_string()),
        ("output", ByteSize(limits.output).to_string()),
        ("points", groups.join(", ")),
    ]
}
