//! The check `samples`: what each statement shows is what the sample tests hold.

use anyhow::Result;

use super::{CheckResult, Subject};
use crate::files::text;
use crate::judge::Sample;
use crate::report::statement;

pub(super) fn check(subject: &Subject) -> Result<CheckResult> {
    let problem = subject.problem();
    if let Some(why) = subject.why_no_outputs() {
        return Ok(CheckResult::skipped(why));
    } else if problem.statements.is_empty() {
        return Ok(CheckResult::skipped("there is no statement"));
    }
    let tests = subject.snapshot.samples()?;
    let (mut statements, mut differences) = (0, Vec::new());
    for statement in &problem.statements {
        let shown = statement::samples(statement)?;
        if !shown.is_empty() {
            statements += 1;
            let name = problem.show(&statement.path);
            differences.extend(compare(&shown, &tests).into_iter().map(|why| format!("{name}: {why}")));
        }
    }
    if statements == 0 {
        return Ok(CheckResult::skipped("the statement has no samples typed in"));
    }
    let summary =
        format!("{} in {}", text::count(tests.len(), "sample"), text::count(statements, "statement"));
    let remedy = "make the statement's `input` and `output` blocks the same as the sample tests, in order";
    Ok(CheckResult::examined(summary).with(subject.rule_of_thumb(), differences, remedy))
}

fn compare(shown: &[(String, String)], tests: &[Sample]) -> Vec<String> {
    if shown.len() != tests.len() {
        let (shown, tests) = (text::count(shown.len(), "sample"), text::count(tests.len(), "sample test"));
        return vec![format!("shows {shown}, but the problem has {tests}")];
    }
    let mut differences = Vec::new();
    for (number, ((input, output), test)) in (1..).zip(shown.iter().zip(tests)) {
        for (side, shown, stored) in [("input", input, &test.input), ("output", output, &test.output)] {
            if !visible_lines(shown).eq(visible_lines(stored)) {
                differences.push(format!("the {side} of sample {number} differs from that of {}", test.name));
            }
        }
    }
    differences
}

fn visible_lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_end().lines().map(str::trim_end)
}
