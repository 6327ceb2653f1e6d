//! The check `mutants`: no slightly changed accepted solution that is known to be wrong passes the tests.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{CheckResult, Checklist, Status, Subject};
use crate::author::mutants::{self, Original, Survivor, Tally};
use crate::author::save::Saved;
use crate::files::text;
use crate::problem::{Solution, Verdict};

pub(super) fn check(subject: &Subject, kept: &mut Option<Tally>) -> Result<CheckResult> {
    let originals = originals(subject);
    if originals.is_empty() {
        return Ok(CheckResult::skipped("no accepted solution runs and passes here"));
    }
    let Checklist { budget, jobs, progress, .. } = *subject.plan;
    let tally =
        kept.insert(mutants::tally(subject.judge, &subject.snapshot, &originals, budget, jobs, progress)?);
    let (wrong, alike): (Vec<&Survivor>, Vec<&Survivor>) =
        tally.survivors.iter().partition(|it| it.input.is_some());
    let judged = tally.killed + tally.survivors.len();
    let summary = format!(
        "{} of {judged} killed, {} wrong but alive, {} with no difference found ({} do not compile, {} untried)",
        tally.killed,
        wrong.len(),
        alike.len(),
        tally.uncompiled,
        tally.untried,
    );
    let remedy =
        save(subject, &wrong)?.unwrap_or_else(|| "add each input as a test; --save does that".into());
    let reach = |survivor: &Survivor| match tally.searched {
        true => format!("on {}", text::count(survivor.tried, "input")),
        false => "on the tests, and there is no generator and solver to search with".to_owned(),
    };
    let starved = (judged == 0 && tally.untried > 0).then(|| "no mutant was judged in the time".to_owned());
    Ok(CheckResult::examined(summary)
        .with(subject.rule_of_thumb(), wrong.into_iter().map(failure), &remedy)
        .with(Status::Warning, starved, "give a larger --budget")
        .with(
            Status::Passed,
            alike.into_iter().map(|survivor| format!("{survivor}: no difference found {}", reach(survivor))),
            "",
        ))
}

fn originals<'a>(subject: &'a Subject) -> Vec<Original<'a>> {
    let passing =
        subject.judgements(Solution::is_accepted).into_iter().filter(|(_, it)| it.verdict == Verdict::Ac);
    passing.map(|(solution, judgement)| Original { solution, judgement }).collect()
}

/// Adds the killing inputs as tests, if that is asked for, and says so.
fn save(subject: &Subject, wrong: &[&Survivor]) -> Result<Option<String>> {
    let Some(destination) = &subject.plan.save_to else { return Ok(None) };
    let inputs: BTreeSet<&str> = wrong.iter().filter_map(|survivor| survivor.input.as_deref()).collect();
    let mut names = Vec::new();
    for input in inputs {
        let (Saved::As(name) | Saved::Already(name)) = destination.add(&subject.snapshot, "mutant", input)?;
        names.push(name);
    }
    Ok(Some(format!("saved as {}; verify again", names.join(", "))))
}

fn failure(survivor: &Survivor) -> String {
    let (message, input) =
        (survivor.message.as_deref().unwrap_or_default(), survivor.input.as_deref().unwrap_or_default());
    format!("{survivor} passes the tests, but fails on this input: {message}\n{}", input.trim_end())
}
