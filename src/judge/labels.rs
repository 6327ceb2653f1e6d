//! Holds a labelled solution's judgement to its label.

use std::collections::HashSet;

use super::{Extent, Judgement, TestResult};
use crate::problem::{Demand, Problem, Rule, Solution, Verdict};

/// How far a solution must be judged for its label to be settled.
pub fn extent_for(solution: &Solution) -> Extent {
    let needs_every_test = |rule: &Rule| !matches!(rule.demand, Demand::First(_) | Demand::Score(..));
    match solution.settled_by {
        Some(verdict) => Extent::Until(verdict),
        None if solution.rules.iter().any(needs_every_test) => Extent::All,
        None => Extent::Scoring,
    }
}

/// What is wrong, unless the solution gets its label.
pub fn broken_rule(problem: &Problem, solution: &Solution, judgement: &Judgement) -> Option<String> {
    let allows_ce =
        |rule: &Rule| matches!(&rule.demand, Demand::First(wanted) if wanted.contains(&Verdict::Ce));
    match judgement.verdict {
        Verdict::Ce if solution.rules.iter().any(allows_ce) => None,
        Verdict::Ce => Some("does not compile".into()),
        Verdict::Je => Some(format!("judge error: {}", judgement.error.as_deref().unwrap_or_default())),
        _ => solution.rules.iter().find_map(|rule| breach(problem, rule, judgement)),
    }
}

fn breach(problem: &Problem, rule: &Rule, judgement: &Judgement) -> Option<String> {
    let names: Option<HashSet<&str>> = rule
        .tests
        .as_ref()
        .map(|tests| tests.iter().map(|&index| problem.tests[index].name.as_str()).collect());
    let mut tests =
        judgement.tests.iter().filter(|test| names.as_ref().is_none_or(|names| names.contains(&*test.name)));
    let got = |test: &TestResult, wanted: &[Verdict]| {
        format!("gets {} on {}, where its label allows {}", test.verdict, test.name, either(wanted))
    };
    match &rule.demand {
        Demand::First(wanted) => match tests.find(|test| test.verdict != Verdict::Ac) {
            Some(test) => (!wanted.contains(&test.verdict)).then(|| got(test, wanted)),
            None => (!wanted.contains(&Verdict::Ac))
                .then(|| format!("is accepted, where its label says {}", either(wanted))),
        },
        Demand::Only(wanted) => {
            tests.find(|test| !wanted.contains(&test.verdict)).map(|test| got(test, wanted))
        }
        Demand::Any(wanted) => (!tests.any(|test| wanted.contains(&test.verdict)))
            .then(|| format!("gets {} on no test", either(wanted))),
        Demand::Score(group, range) => {
            let of_group = judgement.groups.iter().find(|result| Some(&result.name) == group.as_ref());
            let score = of_group.map_or(judgement.score, |result| result.score);
            let (least, most) = (range.start(), range.end());
            (!range.contains(&score))
                .then(|| format!("scores {score}, where its label says from {least} to {most}"))
        }
        Demand::Message(text) => {
            let says = |test: &TestResult| test.message.contains(text) || test.jury_message.contains(text);
            (!tests.any(says)).then(|| format!("the checker never says `{text}`"))
        }
    }
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}
