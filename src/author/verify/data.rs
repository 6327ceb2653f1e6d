//! The checks on the test data: `build`, `inputs`, `answers` and `lock`.

use anyhow::Result;

use super::{CheckResult, Status, Step, Subject};
use crate::author::answers;
use crate::author::generate::TestSet;
use crate::files::text;
use crate::problem::lock::{self, Lock};
use crate::problem::{LinkThatLeaves, Problem};

/// Having a subject at all shows that the checker builds and the tests can be made.
pub(super) fn build(subject: &Subject) -> CheckResult {
    let problem = subject.problem();
    let tests = text::count(problem.tests.len(), "test");
    CheckResult::examined(format!("{tests} in {}", text::count(problem.groups.len(), "group")))
}

pub(super) fn inputs(subject: &Subject) -> CheckResult {
    let mut problem = subject.problem().clone();
    // Worse than a validator that does not build, which a sound package may have.
    let mut faults = problem.validators.iter().filter_map(|it| problem.ensure_contains(it).err());
    if let Some(link) = faults.find(|fault| fault.is::<LinkThatLeaves>()) {
        return CheckResult::broken(&link);
    }
    let mut unbuilt = Vec::new();
    problem.validators.retain(|validator| {
        let built = subject.snapshot.source.ensure_builds(validator);
        built.map_err(|error| unbuilt.push(format!("{error:#}"))).is_ok()
    });
    let outcome =
        match problem.model.is_none() && problem.description.is_none() && problem.validators.is_empty() {
            true if unbuilt.is_empty() && subject.absent_validators.is_empty() => {
                CheckResult::skipped("there is no validator")
            }
            true => CheckResult::skipped("no validator runs here"),
            false => validate(subject, problem),
        };
    outcome.with(subject.rule_of_thumb(), unbuilt, "").with(
        Status::Skipped,
        subject.absent_validators.clone(),
        "",
    )
}

fn validate(subject: &Subject, problem: Problem) -> CheckResult {
    let summary = format!("{} validated", text::count(problem.tests.len(), "input"));
    let programs = subject.judge.programs(problem);
    let invalid = subject
        .faults("inputs", |test, case| programs.maker().ensure_valid(test, &case.input).map(|()| None));
    CheckResult::examined(summary).with(Status::Failed, invalid, "")
}

pub(super) fn answers(subject: &Subject) -> CheckResult {
    if let Some(why) = subject.why_no_outputs() {
        return CheckResult::skipped(why);
    } else if !subject.snapshot.source.can_solve() {
        return CheckResult::skipped("there is no solver");
    }
    let wrong = subject.faults("answers", |test, case| {
        answers::difference_from_solver(&subject.snapshot.source, test, case)
    });
    let answers = text::count(subject.problem().tests.len(), "answer");
    CheckResult::examined(format!("{answers} compared with the solver")).with(
        Status::Failed,
        wrong,
        answers::REMEDY,
    )
}

pub(super) fn lock(subject: &Subject) -> Result<CheckResult> {
    let problem = subject.problem();
    if !problem.native {
        return Ok(CheckResult::skipped("a package has no lock"));
    } else if Lock::read(&problem.root)?.is_none() {
        return Ok(CheckResult::skipped(format!("there is no {}; `minos gen` writes it", lock::FILE)));
    }
    let tests =
        TestSet::make(&subject.snapshot.source, &|event| (subject.plan.progress)(Step::Judging(event)))?;
    let twins =
        tests.duplicates().into_iter().map(|(test, twin)| format!("{test}: has the same input as {twin}"));
    Ok(CheckResult::examined(format!("the tests compared with {}", lock::FILE))
        .with(Status::Warning, tests.differences()?, "if the change is meant, run `minos gen`")
        .with(Status::Warning, twins, "change or remove one of the two"))
}
