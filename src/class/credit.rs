//! How much of a problem's weight a judgement earns.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::assignment::Credit;
use super::grade::{points, round};
use crate::judge::{GroupResult, Judgement};
use crate::problem::{Problem, Verdict};

/// What each group earns, in the problem's own points.
pub fn group_scores(problem: &Problem, judgement: &Judgement, credit: Credit) -> Vec<f64> {
    let earned = if credit == Credit::Test { tests_earned(problem, judgement) } else { HashMap::new() };
    let score = |group: &GroupResult| match earned.get(&*group.name) {
        Some(tests) => group.score.max(group.max_score * tests / group.total as f64),
        None => group.score,
    };
    judgement.groups.iter().map(score).collect()
}

/// How many tests of each group passed. One that got part of its points counts as that part of a test.
fn tests_earned<'a>(problem: &Problem, judgement: &'a Judgement) -> HashMap<&'a str, f64> {
    let most: HashMap<&str, f64> =
        problem.tests.iter().map(|test| (&*test.name, test.most_points())).collect();
    let mut earned = HashMap::new();
    for test in judgement.tests.iter().filter(|test| test.verdict == Verdict::Ac) {
        let most = most.get(&*test.name).filter(|most| **most > 0.0);
        *earned.entry(&*test.group).or_default() +=
            most.map_or(1.0, |most| (test.score / most).clamp(0.0, 1.0));
    }
    earned
}

/// From 0 to 1. It fails where the problem's checker gives scores beyond the problem's own maximum.
pub fn share(problem: &Problem, judgement: &Judgement, credit: Credit) -> Result<f64> {
    let Judgement { score, max_score, .. } = *judgement;
    if max_score <= 0.0 {
        return Ok(f64::from(judgement.verdict == Verdict::Ac));
    }
    ensure!(
        round(score) >= 0.0 && round(score - max_score) <= 0.0,
        "the problem gives {} points out of {}; correct the `range` in its testdata.yaml",
        points(score),
        points(max_score)
    );
    Ok((group_scores(problem, judgement, credit).iter().sum::<f64>() / max_score).clamp(0.0, 1.0))
}
