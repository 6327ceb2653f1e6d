//! From test results to a score and a verdict.

use std::collections::HashSet;

use super::{GroupResult, Judgement, TestResult};
use crate::problem::{Group, Member, PassesIf, Problem, Verdict, round_points};

type Results = [Option<TestResult>];

pub fn add_up(judgement: &mut Judgement, problem: &Problem, results: Vec<Option<TestResult>>) {
    let groups: Vec<&Group> = problem.groups.iter().collect();
    let barred = barred_among(&groups, &results);
    let scores: Vec<f64> = groups.iter().map(|group| grade(group, &barred, &results).score).collect();
    judgement.score = round_points(scores.iter().sum());
    judgement.groups =
        groups.iter().zip(scores).map(|(group, score)| summarise(group, score, &results)).collect();
    judgement.tests = results.into_iter().flatten().collect();
    judgement.tests.iter_mut().for_each(|test| test.score = round_points(test.score));
    judgement.verdict = verdict(judgement.tests.iter()).unwrap_or(Verdict::Ac);
    let broken = judgement.tests.iter().find(|test| test.verdict == Verdict::Je);
    judgement.error = broken.map(|test| format!("test {}: {}", test.name, test.message));
}

/// That of the first failure, except that after a JE no score can be trusted.
fn verdict<'a>(tests: impl Iterator<Item = &'a TestResult>) -> Option<Verdict> {
    let verdicts = tests.map(|test| test.verdict);
    verdicts.reduce(|so_far, next| if so_far == Verdict::Ac || next == Verdict::Je { next } else { so_far })
}

fn summarise(group: &Group, score: f64, results: &Results) -> GroupResult {
    let run: Vec<&TestResult> =
        group.tests().into_iter().filter_map(|index| results[index].as_ref()).collect();
    GroupResult {
        verdict: verdict(run.iter().copied()),
        score: round_points(score),
        passed: run.iter().filter(|test| test.verdict == Verdict::Ac).count(),
        ..GroupResult::not_run(group)
    }
}

#[derive(Default)]
struct Grade {
    passed: bool,
    score: f64,
}

fn passed(results: &Results, test: usize) -> bool {
    results[test].as_ref().is_some_and(|test| test.verdict == Verdict::Ac)
}

/// The groups that require a failed one, directly or through others, whether or not their tests were run.
fn barred_among<'a>(siblings: &[&'a Group], results: &Results) -> HashSet<&'a str> {
    let has_failed = |group: &&Group| !group.tests().into_iter().all(|test| passed(results, test));
    let mut failed: Vec<&Group> = siblings.iter().copied().filter(has_failed).collect();
    let mut barred = HashSet::new();
    while let Some(cause) = failed.pop() {
        for &group in siblings {
            if !barred.contains(&*group.name) && group.requires.contains(&cause.name) {
                barred.insert(&*group.name);
                failed.push(group);
            }
        }
    }
    barred
}

fn grade(group: &Group, barred: &HashSet<&str>, results: &Results) -> Grade {
    if barred.contains(&*group.name) {
        return Grade::default();
    }
    let barred = barred_among(&group.subgroups(), results);
    let mut grades = Vec::new();
    for member in &group.members {
        let grade = match member {
            Member::Group(inner) => grade(inner, &barred, results),
            Member::Test(index) => Grade {
                passed: passed(results, *index),
                score: results[*index].as_ref().map_or(0.0, |test| test.score),
            },
        };
        let stops = !grade.passed && group.stops_at_failure;
        grades.push(grade);
        if stops {
            break;
        }
    }
    let passed = match group.passes_if {
        PassesIf::AllPass => grades.iter().all(|grade| grade.passed),
        PassesIf::AnyPasses => grades.iter().any(|grade| grade.passed),
        PassesIf::Always => true,
    };
    let scores: Vec<f64> = grades.iter().map(|grade| grade.score).collect();
    // A group that is worth nothing, such as the samples, earns nothing whatever its checker scored.
    Grade { passed, score: if group.points == 0.0 { 0.0 } else { group.aggregate.of(&scores) } }
}
