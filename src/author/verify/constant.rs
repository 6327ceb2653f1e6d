//! The check `constant`: a program that always prints the same earns at most a tenth of the points.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use super::{CheckResult, Subject};
use crate::files::text;
use crate::judge::{Data, Options};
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
    let (mut best, mut findings) = (0.0_f64, Vec::new());
    for (output, judgement) in outputs.iter().zip(judged) {
        match judgement.error {
            Some(error) if subject.problem().native => bail!(error),
            // The check `checker` tells of a package's checker that crashes.
            Some(_) => continue,
            None => best = best.max(judgement.score),
        }
        if judgement.score > max_score * MOST_SHARE + 1e-9 {
            let shown = text::printable_line(&text::shorten(output.excerpt()?.text.trim(), 40));
            let shown = if shown.is_empty() { "nothing".into() } else { format!("`{shown}`") };
            findings.push(format!("always printing {shown} earns {} points", points(judgement.score)));
        }
    }
    let (tried, best, max_score) = (text::count(outputs.len(), "output"), points(best), points(max_score));
    let remedy = "add tests with other answers to each group, or score its tests all or nothing";
    Ok(CheckResult::examined(format!("the best of {tried} earns {best} of {max_score} points")).with(
        subject.rule_of_thumb(),
        findings,
        remedy,
    ))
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
