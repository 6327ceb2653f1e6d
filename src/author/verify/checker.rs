//! The check `checker`: damaged outputs are rejected, and none makes the checker crash.
//!
//! A damaged output may still be right. A model says when it is. Without one, only damage that
//! leaves nothing of a solution counts against the checker, and the rest earns at most a warning.

use anyhow::Result;
use minos_judge::model::Question;

use super::damage::{self, Damage, Specimen};
use super::{CheckResult, Status, Subject};
use crate::author::answers::objection;
use crate::files::text;
use crate::judge::Data;
use crate::problem::Checker;

/// On fewer tests than this, a damaged output may well be right every time.
const ENOUGH_TESTS: usize = 3;

/// One damaged output, and what the checker made of it.
struct Trial<'a> {
    damage: Damage,
    test: &'a str,
    output: Vec<u8>,
    /// Whether it got full marks, or else how the checker crashed.
    accepted: Result<bool>,
    model: Opinion,
}

/// What the model makes of an output.
#[derive(PartialEq)]
enum Opinion {
    Wrong(String),
    /// A legal route to the goal, which may or may not be good enough.
    Legal,
    Unknown,
}

pub(super) fn check(subject: &Subject) -> Result<CheckResult> {
    if let Some(why) = subject.why_no_outputs() {
        return Ok(CheckResult::skipped(why));
    }
    let specimens = damage::specimens(subject)?;
    let numbers: Vec<usize> = (0..specimens.len()).collect();
    let trials = subject.each("damaged outputs", &numbers, |&number| {
        try_damages(subject, &specimens[number], &specimens[(number + 1) % specimens.len()].answer)
    });
    let trials: Vec<Trial> = trials.into_iter().flatten().collect();
    if trials.is_empty() {
        return Ok(CheckResult::skipped("no answer file is a small output that the checker accepts"));
    }
    let rejected = trials.iter().filter(|trial| matches!(trial.accepted, Ok(false))).count();
    let mut outcome = CheckResult::examined(format!(
        "rejects {rejected} of {}",
        text::count(trials.len(), "damaged output")
    ));
    for damage in Damage::ALL {
        let alike: Vec<&Trial> = trials.iter().filter(|trial| trial.damage == damage).collect();
        let remedy = "make the checker reject whatever it cannot read, or a student gets JE";
        outcome = outcome.with(subject.rule_of_thumb(), alike.iter().find_map(|trial| crash(trial)), remedy);
        if let Some((status, message)) = leniency(damage, &alike) {
            outcome =
                outcome.with(status.min(subject.rule_of_thumb()), [message], remedy_for(damage, status));
        }
    }
    Ok(outcome)
}

fn try_damages<'a>(subject: &Subject, specimen: &Specimen<'a>, other_answer: &str) -> Vec<Trial<'a>> {
    let Specimen { test, case, answer } = specimen;
    let accepts = |output: &Data| {
        Ok(objection(test, &subject.snapshot.source.checker().check(test, case, output)?).is_none())
    };
    // An answer file may hold notes for the checker, rather than an output.
    if !accepts(&case.answer).unwrap_or(false) {
        return Vec::new();
    }
    let model_reads_it = opinion(subject, specimen, answer.as_bytes()) == Opinion::Legal;
    let mut trials: Vec<Trial> = Vec::new();
    for damage in Damage::ALL {
        let Some(output) = damage.apply(answer, other_answer) else { continue };
        let accepted: Result<bool> = accepts(&output.clone().into());
        let model = if model_reads_it { opinion(subject, specimen, &output) } else { Opinion::Unknown };
        let crashed = accepted.is_err();
        trials.push(Trial { damage, test: &test.name, output, accepted, model });
        // It may have hung, and would again.
        if crashed {
            break;
        }
    }
    trials
}

/// Asked only where a program does the checking, as the model cannot vouch for itself.
fn opinion(subject: &Subject, Specimen { case, answer, .. }: &Specimen, output: &[u8]) -> Opinion {
    let reply = || {
        matches!(subject.problem().checker, Checker::Program(_)).then_some(())?;
        let (input, output) = (&case.input.text().ok()?, &String::from_utf8_lossy(output));
        let question = Question { verb: "check", options: &["accept=valid"], input, output, answer };
        subject.snapshot.source.model().ask(question).ok()?.ok()
    };
    match reply().as_ref().and_then(|reply| reply.split_once('\n')) {
        Some(("accepted", _)) => Opinion::Legal,
        Some(("wrong", why)) => Opinion::Wrong(why.trim().to_owned()),
        _ => Opinion::Unknown,
    }
}

fn crash(trial: &Trial) -> Option<String> {
    let error = trial.accepted.as_ref().err()?;
    Some(format!("{}: the checker fails on {}: {error:#}", trial.test, trial.damage.words()))
}

/// What the trials of one kind of damage show against the checker, if anything.
fn leniency(damage: Damage, trials: &[&Trial]) -> Option<(Status, String)> {
    let is_accepted = |trial: &&Trial| matches!(trial.accepted, Ok(true));
    let accepts = |trial: &Trial| {
        let output = text::printable_line(&text::shorten(String::from_utf8_lossy(&trial.output).trim(), 40));
        let quoted = if output.is_empty() { output } else { format!(" (`{output}`)") };
        format!("{}: the checker accepts {}{quoted}", trial.test, damage.words())
    };
    for trial in trials.iter().copied().filter(is_accepted) {
        match &trial.model {
            Opinion::Wrong(why) => return Some((Status::Failed, format!("{}, but {why}", accepts(trial)))),
            _ if matches!(damage, Damage::Junk | Damage::TrailingJunk) => {
                return Some((Status::Failed, accepts(trial)));
            }
            _ => {}
        }
    }
    let unsettled: Vec<&Trial> =
        trials.iter().copied().filter(|trial| trial.model == Opinion::Unknown).collect();
    let (status, enough) = match damage {
        Damage::Detour => return None,
        Damage::Empty | Damage::GoesNowhere => (Status::Failed, 2),
        _ => (Status::Warning, ENOUGH_TESTS),
    };
    let always = unsettled.len() >= enough && unsettled.iter().all(is_accepted);
    always.then(|| {
        (status, format!("{}, and the like on all {} tests tried", accepts(unsettled[0]), unsettled.len()))
    })
}

fn remedy_for(damage: Damage, status: Status) -> &'static str {
    match damage {
        _ if status == Status::Warning => {
            "unless such outputs are always right, make the checker reject them"
        }
        Damage::GoesNowhere | Damage::ChangedLast | Damage::CutShort => {
            "make the checker test that the output is complete, and that it ends at the goal"
        }
        Damage::TrailingJunk | Damage::Doubled => "make the checker reject anything after a complete answer",
        _ => "make the checker reject it",
    }
}
