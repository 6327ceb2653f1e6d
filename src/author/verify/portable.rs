//! The check `portable`: the checker and validator that go to other judges agree with the problem's own.

use anyhow::Result;

use super::damage::{self, Damage, Specimen};
use super::{CheckResult, MOST_FAULTS, Status, Subject, why_absent};
use crate::files::text;
use crate::judge::{Case, Data, Ruling};
use crate::problem::{JuryProgram, Portable, Test, round_points};

/// Inputs are damaged in more ways than outputs, so fewer are taken.
const INPUT_SPECIMENS: usize = 4;

pub(super) fn check(subject: &Subject) -> Result<CheckResult> {
    let Portable { checker, validator } = &subject.problem().portable;
    let checker = checker.as_ref().filter(|_| subject.why_no_outputs().is_none());
    if checker.is_none() && validator.is_none() {
        return Ok(CheckResult::skipped("there is no second checker or validator"));
    }
    for program in checker.into_iter().chain(validator) {
        if let Some(why) = why_absent(subject.judge, program) {
            return Ok(CheckResult::skipped(format!("{}: {why}", subject.problem().show(&program.path))));
        }
        subject.snapshot.source.ensure_builds(program)?;
    }
    let pair = Pair { subject, checker, validator: validator.as_ref() };
    let mut faults = subject.faults("second checker and validator", |test, case| {
        Ok(pair.on_input(test, "the input", &case.input)?.or(pair.on_output(
            test,
            case,
            "the answer",
            &case.answer,
        )?))
    });
    let specimens = damage::specimens(subject)?;
    let trials = trials(&specimens)?;
    let found =
        subject.each("damaged outputs and inputs", &trials, |(Specimen { test, case, .. }, trial)| {
            let fault = match trial {
                Trial::Output(what, output) => pair.on_output(test, case, what, output),
                Trial::Input(what, input) => pair.on_input(test, what, input),
            };
            let fault = fault.unwrap_or_else(|error| Some(format!("{error:#}")))?;
            Some(format!("{}: {fault}", test.name))
        });
    faults.extend(found.into_iter().flatten().take(MOST_FAULTS));
    let tests = text::count(subject.problem().tests.len(), "test");
    let summary = format!("compared on {tests} and {} changed outputs and inputs", trials.len());
    Ok(CheckResult::examined(summary).with(Status::Failed, faults, "correct the programs under [portable]"))
}

/// Data, with its description.
enum Trial {
    Output(&'static str, Data),
    Input(String, Data),
}

fn trials<'a>(specimens: &'a [Specimen<'a>]) -> Result<Vec<(&'a Specimen<'a>, Trial)>> {
    let mut trials = Vec::new();
    for (number, specimen) in specimens.iter().enumerate() {
        let other_answer = &specimens[(number + 1) % specimens.len()].answer;
        let damaged = |damage: Damage| Some((damage.words(), damage.apply(&specimen.answer, other_answer)?));
        let respelled =
            damage::respellings(&specimen.answer).into_iter().filter(|(_, text)| *text != specimen.answer);
        let outputs = Damage::ALL
            .into_iter()
            .filter_map(damaged)
            .chain(respelled.map(|(what, text)| (what, text.into())));
        trials.extend(outputs.map(|(what, output)| (specimen, Trial::Output(what, output.into()))));
        if number % specimens.len().div_ceil(INPUT_SPECIMENS) == 0 {
            for (how, input) in damage::damaged_inputs(&specimen.case.input.text()?) {
                trials.push((specimen, Trial::Input(format!("the input {how}"), input.into_bytes().into())));
            }
        }
    }
    Ok(trials)
}

struct Pair<'a> {
    subject: &'a Subject<'a>,
    checker: Option<&'a JuryProgram>,
    validator: Option<&'a JuryProgram>,
}

impl Pair<'_> {
    fn on_output(&self, test: &Test, case: &Case, what: &str, output: &Data) -> Result<Option<String>> {
        let (programs, Some(checker)) = (&self.subject.snapshot.source, self.checker) else {
            return Ok(None);
        };
        let describe = |ruling: Ruling| match ruling.accepted {
            true if ruling.score < test.points => format!("gives {} points for", round_points(ruling.score)),
            true => "accepts".into(),
            false => "rejects".into(),
        };
        let own = describe(programs.checker().check(test, case, output)?);
        let second = describe(programs.checker().check_with(checker, test, case, output)?);
        Ok((own != second).then(|| format!("the second checker {second} {what}, but the first {own} it")))
    }

    fn on_input(&self, test: &Test, what: &str, input: &Data) -> Result<Option<String>> {
        let (programs, Some(validator)) = (&self.subject.snapshot.source, self.validator) else {
            return Ok(None);
        };
        // A program does not see a group's `values`, so it is held to the whole problem's bounds.
        let test = &Test { narrowing: Default::default(), ..test.clone() };
        Ok(
            match (
                programs.maker().validate(test, input)?,
                programs.maker().validate_with(validator, test, input)?,
            ) {
                (Some(why), None) => {
                    Some(format!("the second validator accepts {what}, but the first says: {why}"))
                }
                (None, Some(why)) => {
                    Some(format!("the first validator accepts {what}, but the second says: {why}"))
                }
                _ => None,
            },
        )
    }
}
