//! The check `class`: no student's program passes every test and is wrong anyway.

use anyhow::Result;

use super::{CheckResult, Status, Subject};
use crate::author::save::Saved;
use crate::files::text::count;
use crate::judge::shrink::audit::WrongAnyway;
use crate::judge::shrink::has_fresh_inputs;

pub(super) fn check(subject: &Subject) -> Result<CheckResult> {
    let Some(audit) = subject.plan.against else {
        return Ok(CheckResult::skipped("no class is given with --against"));
    };
    if !has_fresh_inputs(&subject.snapshot.programs, true) {
        let why = "the problem can make no new inputs to try on the class".to_owned();
        return Ok(CheckResult::examined("nothing searched").with(
            Status::Failed,
            [why],
            "describe the input, and name a solver",
        ));
    }
    let audit = audit(&subject.snapshot)?;
    let mut remedy =
        format!("{} would catch them all; --save adds them", count(audit.new_tests.len(), "more test"));
    if let Some(destination) = &subject.plan.save_to {
        let save = |input: &String| {
            destination
                .add(&subject.snapshot, "class", input)
                .map(|(Saved::As(name) | Saved::Already(name))| name)
        };
        remedy = format!(
            "saved as {}; verify again",
            audit.new_tests.iter().map(save).collect::<Result<Vec<_>>>()?.join(", ")
        );
    }
    let failure = |WrongAnyway { students, found }: &WrongAnyway| {
        let names = Vec::from_iter(students.iter().map(|(_, name)| name.as_str())).join(", ");
        format!(
            "{names} passes the tests, but fails on this input: {}\n{}",
            found.result.message,
            found.input.trim_end()
        )
    };
    let unsearched = (audit.unsearched > 0)
        .then(|| format!("the time ran out with {} to go", count(audit.unsearched, "program")));
    Ok(CheckResult::examined(format!(
        "{} of the {} that pass found wrong",
        audit.wrong.len(),
        count(audit.passed, "program")
    ))
    .with(Status::Failed, audit.wrong.iter().map(failure), &remedy)
    .with(Status::Warning, unsearched, "give a larger --budget"))
}
