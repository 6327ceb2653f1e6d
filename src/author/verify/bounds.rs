//! The check `bounds`: the tests reach both ends of each stated bound, and pass neither.

use anyhow::Result;

use super::{CheckResult, Status, Subject};
use crate::files::text;

pub(super) fn check(subject: &Subject) -> Result<CheckResult> {
    let bounds = &subject.problem().bounds;
    let ends = subject.problem().description.as_ref().map(|it| it.ends()).unwrap_or_default();
    if bounds.is_empty() && ends.is_empty() {
        return Ok(CheckResult::skipped("no [bounds] are stated"));
    } else if !subject.absent_validators.is_empty() && !bounds.is_empty() {
        return Ok(CheckResult::skipped("the validator that measures the tests does not run here"));
    }
    let tests = subject.tests();
    let measured = subject
        .each("bounds", &tests, |(test, case)| subject.snapshot.source.maker().measure(test, &case.input));
    let measured: Vec<Vec<(String, i64)>> = measured.into_iter().collect::<Result<_>>()?;

    let count = text::count(bounds.len().max(ends.len() / 2), "bound");
    let mut outcome = described(subject, CheckResult::examined(format!("both ends of {count}")))?;
    for (name, &[least, greatest]) in bounds {
        let mut values: Vec<(i64, &str)> = Vec::new();
        for ((test, _), measures) in tests.iter().zip(&measured) {
            values.extend(
                measures.iter().filter(|(known, _)| known == name).map(|(_, value)| (*value, &*test.name)),
            );
        }
        outcome = match values.iter().min().zip(values.iter().max()) {
            Some((&low, &high)) => {
                let outcome = compare(outcome, name, least, low, low.0 < least);
                compare(outcome, name, greatest, high, high.0 > greatest)
            }
            None => outcome.with(
                Status::Failed,
                [format!("nothing measures `{name}`")],
                "correct the name, or have the validator print a line `NAME VALUE`, or the model `measure` it",
            ),
        };
    }
    Ok(outcome)
}

/// The description's own bounds. Its validator has seen to it that no test passes one.
fn described(subject: &Subject, outcome: CheckResult) -> Result<CheckResult> {
    let Some(description) = &subject.problem().description else { return Ok(outcome) };
    let mut missed = description.ends();
    for case in subject.snapshot.cases.iter() {
        let reach = description.validate(&case.input.text()?).unwrap_or_default();
        missed.retain(|end| !reach.ends.contains(end));
    }
    // Where Minos has tried to reach a bound, other rules most likely forbid it.
    let has_tried =
        subject.problem().tests.iter().filter(|test| test.is_chosen() && test.narrowing.is_empty()).count()
            > description.ends().len();
    let (status, remedy) = match has_tried {
        true => (Status::Warning, "if no input can have that, narrow the bound; otherwise add a test"),
        false => {
            (Status::Failed, "add a test at the bound, or `generate = 20` to a group, or narrow the bound")
        }
    };
    Ok(outcome.with(status, missed.into_iter().map(|end| format!("no test has {end}")), remedy))
}

/// Holds one end of a bound to the test that goes furthest that way.
fn compare(
    outcome: CheckResult,
    name: &str,
    bound: i64,
    (value, test): (i64, &str),
    beyond: bool,
) -> CheckResult {
    let (message, remedy) = match value == bound {
        true => return outcome,
        false if beyond => {
            (format!("{test} has {name} = {value}, past the bound {bound}"), "correct the test or [bounds]")
        }
        false => (
            format!("no test has {name} = {bound}; the nearest is {value}, in {test}"),
            "add a test at the bound, or correct [bounds]",
        ),
    };
    outcome.with(Status::Failed, [message], remedy)
}
