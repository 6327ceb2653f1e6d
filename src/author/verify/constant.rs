//! The check `constant`: a program that always prints the same earns at most a tenth of the points.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, bail};

use super::{CheckResult, Status, Subject};
use crate::files::text;
use crate::judge::{Data, Judgement, Options};
use crate::problem::Problem;
use crate::report::terminal::points;

const MOST_SHARE: f64 = 0.1;
/// How many of the answers that are worth most in the whole problem are tried, beside the best of each group.
const MOST_WORTH: usize = 3;

pub(super) fn check(subject: &Subject) -> Result<CheckResult> {
    if let Some(why) = subject.why_no_outputs() {
        return Ok(CheckResult::skipped(why));
    }
    let outputs = candidates(subject)?;
    let judged = subject.each("constant outputs", &outputs, |output| {
        subject.judge.judge_constant(&subject.snapshot, output, &Options::default())
    });
    let max_score = subject.problem().max_score();
    let (mut best, mut faults, mut doubts) = (0.0_f64, Vec::new(), Vec::new());
    let is_too_much = |score: f64| score > max_score * MOST_SHARE + 1e-9;
    for (output, judgement) in outputs.iter().zip(judged) {
        match judgement.error {
            Some(error) if subject.problem().native => bail!(error),
            // The check `checker` tells of a package's checker that crashes.
            Some(_) => continue,
            None => best = best.max(judgement.score),
        }
        if is_too_much(judgement.score) {
            let is_fault = is_too_much(judgement.score - from_chosen_tests(subject.problem(), &judgement));
            let findings = if is_fault { &mut faults } else { &mut doubts };
            let shown = text::printable_line(&text::shorten(output.excerpt()?.text.trim(), 40));
            let shown = if shown.is_empty() { "nothing".into() } else { format!("`{shown}`") };
            findings.push(format!("always printing {shown} earns {} points", points(judgement.score)));
        }
    }
    let (tried, best, max_score) = (text::count(outputs.len(), "output"), points(best), points(max_score));
    let remedy = "add tests with other answers to each group, or score its tests all or nothing";
    let advice = "small generated tests share answers; if that matters, score their group all or nothing";
    let result = CheckResult::examined(format!("the best of {tried} earns {best} of {max_score} points"));
    Ok(result.with(subject.rule_of_thumb(), faults, remedy).with(Status::Warning, doubts, advice))
}

/// The points from tests that Minos chose, in groups that do not pass as a whole. Many are tiny on purpose.
fn from_chosen_tests(problem: &Problem, judgement: &Judgement) -> f64 {
    let chosen: HashSet<&str> =
        problem.tests.iter().filter(|it| it.is_chosen()).map(|it| &*it.name).collect();
    let is_partly_passed = |name: &str| {
        judgement.groups.iter().any(|it| it.name == name && 0.0 < it.score && it.score < it.max_score)
    };
    let tests = judgement.tests.iter().filter(|it| chosen.contains(&*it.name) && is_partly_passed(&it.group));
    tests.map(|test| test.score).sum()
}

/// The empty output, and the answers that stand to earn most.
fn candidates(subject: &Subject) -> Result<Vec<Data>> {
    let (problem, cases) = (subject.problem(), &subject.snapshot.cases);
    let hashes: Vec<String> = cases.iter().map(|case| case.answer.hash()).collect::<Result<_>>()?;
    let commonest = |tests: Vec<usize>, most: usize| {
        let mut worth = BTreeMap::<&str, (f64, usize)>::new();
        for index in tests {
            worth.entry(&hashes[index]).or_insert((0.0, index)).0 += problem.tests[index].points;
        }
        let mut ranked: Vec<(f64, usize)> = worth.into_values().collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        ranked.into_iter().take(most).map(|(_, index)| index)
    };
    let overall = commonest((0..cases.len()).collect(), MOST_WORTH);
    let by_group = problem.groups.iter().flat_map(|group| commonest(group.tests(), 1));
    let mut outputs = BTreeMap::from([(Data::from("").hash()?, Data::from(""))]);
    outputs.extend(overall.chain(by_group).map(|index| (hashes[index].clone(), cases[index].answer.clone())));
    Ok(outputs.into_values().collect())
}
