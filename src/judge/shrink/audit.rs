//! Programs that pass every test and are wrong anyway, and the fewest inputs that catch them all.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Counterexample;
use crate::judge::{Data, Snapshot};
use crate::language::{Build, Program};
use crate::problem::Verdict;

/// Past so many steps, the best choice so far stands.
const MOST_STEPS: usize = 200_000;

/// What a class shows of one problem's tests.
#[derive(Default)]
pub struct Audit {
    /// How many different programs pass every test, and how many of those the time did not reach.
    pub passed: usize,
    pub unsearched: usize,
    pub wrong: Vec<WrongAnyway>,
    /// The fewest of their inputs on which all of them fail.
    pub new_tests: Vec<String>,
}

pub struct WrongAnyway {
    /// The ids and the names of those who sent it.
    pub students: Vec<(String, String)>,
    pub found: Counterexample,
}

/// For each input, the program's failure on it, if it would fail a test with that input: twice, and in each way
/// in which a judgement may run it.
pub fn try_inputs(
    problem: &Snapshot,
    program: &Program,
    inputs: &[&str],
) -> Result<Vec<Option<Counterexample>>> {
    let mut failures = try_build(problem, &program.with_ordinary_link(), inputs)?;
    for variant in
        [program.clone()].into_iter().chain(program.has_sent_data().then(|| program.without_data()))
    {
        let failed = Vec::from_iter(
            inputs.iter().zip(&failures).filter(|(_, failure)| failure.is_some()).map(|it| *it.0),
        );
        let again = if failed.is_empty() { Vec::new() } else { try_build(problem, &variant, &failed)? };
        for (failure, _) in
            failures.iter_mut().filter(|it| it.is_some()).zip(again).filter(|(_, again)| again.is_none())
        {
            *failure = None;
        }
    }
    Ok(failures)
}

fn try_build(problem: &Snapshot, program: &Program, inputs: &[&str]) -> Result<Vec<Option<Counterexample>>> {
    problem.with_build(program, |build| {
        let Build::Ready(executable) = build else { return Ok(vec![None; inputs.len()]) };
        let mut passed = 0;
        if !problem.problem().functions().is_empty() && inputs.len() > 1 {
            let calls = Vec::from_iter(inputs.iter().map(|&input| Data::from(input)));
            passed = problem.screen(executable, &Vec::from_iter(&calls), 1)?.iter().filter(|it| **it).count();
        }
        let run = |input: &str| {
            problem
                .try_input(executable, input.as_bytes())
                .map(|it| (it.verdict != Verdict::Ac || it.score < 1.0).then_some(it))
        };
        let failure = |(index, &input): (usize, &&str)| {
            let result = if index >= passed && run(input)?.is_some() { run(input)? } else { None };
            Ok(result.map(|result| Counterexample { input: input.into(), result }))
        };
        inputs.iter().enumerate().map(failure).collect()
    })
}

/// The fewest inputs such that each program has one, given the inputs that each fails on. Lower numbers are preferred.
pub fn fewest(programs: &[BTreeSet<usize>]) -> Vec<usize> {
    let mut best =
        Vec::from_iter(BTreeSet::from_iter(programs.iter().filter_map(|inputs| inputs.first().copied())));
    extend(
        &Vec::from_iter(programs.iter().filter(|inputs| !inputs.is_empty())),
        &mut Vec::new(),
        &mut best,
        &mut 0,
    );
    best.sort_unstable();
    best
}

fn extend(open: &[&BTreeSet<usize>], chosen: &mut Vec<usize>, best: &mut Vec<usize>, steps: &mut usize) {
    let Some(hardest) = open.iter().min_by_key(|inputs| inputs.len()) else { return best.clone_from(chosen) };
    let mut options = Vec::from_iter(hardest.iter().copied());
    options.sort_by_cached_key(|input| open.iter().filter(|inputs| !inputs.contains(input)).count());
    for input in options {
        *steps += 1;
        if chosen.len() + 1 >= best.len() || *steps > MOST_STEPS {
            return;
        }
        chosen.push(input);
        extend(
            &Vec::from_iter(open.iter().copied().filter(|inputs| !inputs.contains(&input))),
            chosen,
            best,
            steps,
        );
        chosen.pop();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fewest_inputs_need_not_hold_the_one_that_catches_most() {
        let programs =
            [&[0, 1][..], &[0, 1], &[0, 2], &[0, 2], &[1, 3], &[2, 4]].map(|it| it.iter().copied().collect());
        assert_eq!(fewest(&programs), [1, 2]);
    }
}
