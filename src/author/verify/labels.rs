//! The check `labels`: each labelled solution is judged, and held to its label.

use anyhow::Result;
use serde::Serialize;

use super::{CheckResult, Status, Subject, why_absent};
use crate::files::text;
use crate::judge::{
    GroupResult, Judgement, Options, TestResult, broken_rule, extent_for, plain_number, submission_of,
};
use crate::problem::{Demand, Solution, Verdict};

pub(super) struct Judged {
    pub row: Row,
    pub judgement: Option<Judgement>,
}

/// A line of the grid of solutions by groups.
#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub label: String,
    pub outcome: Standing,
    /// Why it is skipped, or the rule that it broke.
    pub reason: Option<String>,
    pub language: Option<String>,
    pub verdict: Option<Verdict>,
    #[serde(serialize_with = "plain_number")]
    pub score: f64,
    /// On its slowest test.
    pub cpu_ms: f64,
    pub groups: Vec<GroupResult>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    GotLabel,
    BrokeRule,
    Skipped,
}

impl Row {
    pub(super) fn skipped(solution: &Solution, why: &str) -> Self {
        Self {
            name: solution.name.clone(),
            label: solution.label.clone(),
            outcome: Standing::Skipped,
            reason: Some(why.to_owned()),
            language: None,
            verdict: None,
            score: 0.0,
            cpu_ms: 0.0,
            groups: Vec::new(),
        }
    }

    fn of(solution: &Solution, judgement: &Judgement, reason: Option<String>) -> Self {
        Self {
            name: solution.name.clone(),
            label: solution.label.clone(),
            outcome: if reason.is_some() { Standing::BrokeRule } else { Standing::GotLabel },
            reason,
            language: Some(judgement.language.clone()),
            verdict: Some(judgement.verdict),
            score: judgement.score,
            cpu_ms: judgement.tests.iter().map(|test| test.cpu_ms).fold(0.0, f64::max),
            groups: judgement.groups.clone(),
        }
    }
}

pub(super) fn check(subject: &Subject) -> CheckResult {
    let judged = subject.judged(|_| true);
    let rows = || judged.iter().map(|(_, judged)| &judged.row);
    let with = |standing: Standing| -> Vec<String> {
        let describe = |row: &Row| format!("{}: {}", row.name, row.reason.as_deref().unwrap_or_default());
        rows().filter(|row| row.outcome == standing).map(describe).collect()
    };
    let (right, broken, skipped) =
        (with(Standing::GotLabel), with(Standing::BrokeRule), with(Standing::Skipped));
    let outcome = match right.len() + broken.len() {
        0 if skipped.is_empty() => CheckResult::skipped("there are no labelled solutions"),
        0 => CheckResult::skipped("no labelled solution runs here"),
        judged => CheckResult::examined(format!(
            "{} of {} as labelled",
            right.len(),
            text::count(judged, "solution")
        )),
    };
    let remedy =
        "correct the solution or its label, or add a test; `minos stress` finds one that a solution fails";
    let partial = judged.iter().filter_map(|(solution, Judged { row, judgement })| {
        let Judgement { score, max_score, .. } = judgement.as_ref()?;
        let by_score = solution.rules.iter().any(|rule| matches!(rule.demand, Demand::Score(None, _)));
        let is_short =
            solution.is_accepted() && by_score && row.outcome == Standing::GotLabel && score < max_score;
        is_short.then(|| format!("{}: scores {score} of {max_score}", row.name))
    });
    let outcome = outcome.with(Status::Warning, partial, "move it to partially_accepted/");
    outcome.with(Status::Failed, broken, remedy).with(Status::Skipped, skipped, "")
}

impl Judged {
    pub fn of(subject: &Subject, solution: &Solution, jobs: usize) -> Self {
        let is_outputs = matches!(subject.problem().kind, crate::problem::Kind::Outputs { .. });
        let unlabelled = (!solution.is_labelled()).then(|| "its format gives it no label".to_owned());
        if let Some(why) =
            unlabelled.or_else(|| why_absent(subject.judge, &solution.program).filter(|_| !is_outputs))
        {
            return Judged { row: Row::skipped(solution, &why), judgement: None };
        }
        match judge(subject, solution, jobs) {
            Ok(judgement) => {
                let reason = broken_rule(subject.problem(), solution, &judgement);
                let row = Row::of(solution, &judgement, reason.map(|rule| with_cause(rule, &judgement)));
                Judged { row, judgement: Some(judgement) }
            }
            Err(error) => {
                let row = Row::skipped(solution, &format!("{error:#}"));
                Judged { row: Row { outcome: Standing::BrokeRule, ..row }, judgement: None }
            }
        }
    }
}

fn judge(subject: &Subject, solution: &Solution, jobs: usize) -> Result<Judgement> {
    let options = Options { jobs, extent: extent_for(solution), ..Options::default() };
    let mut judgement =
        subject.judge.judge(&subject.snapshot, &submission_of(&solution.program)?, &options, &|_| ())?;
    judgement.reveal();
    Ok(judgement)
}

/// Adds what the compiler or the checker said.
fn with_cause(rule: String, judgement: &Judgement) -> String {
    let named =
        |test: &&TestResult| rule.contains(&format!(" on {},", test.name)) && !test.message.is_empty();
    match judgement.tests.iter().find(named) {
        Some(test) => format!("{rule}: {}", test.message),
        None if judgement.verdict == Verdict::Ce => format!("{rule}\n{}", judgement.compile_log.trim_end()),
        None => rule,
    }
}
