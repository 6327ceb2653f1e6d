//! Runs tests in parallel, with the same results as one at a time.
//!
//! Workers run ahead, but results are taken in test order, and only a taken failure skips later
//! tests. Results that turn out not to be needed are discarded.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;
use parking_lot::Mutex;

use super::{Case, Event, Events, Extent, Options, Snapshot, TestResult};
use crate::base::parallel;
use crate::language::Executable;
use crate::problem::{Group, Member, PassesIf, Problem, Test, Verdict};

/// One entry for each of the problem's tests; `None` where it was skipped.
pub fn run_tests(
    problem: &Snapshot,
    executable: &Executable,
    options: &Options,
    events: Events,
) -> Vec<Option<TestResult>> {
    run_each(problem, options, events, |test, case| problem.run(executable, test, case))
}

pub fn run_each(
    problem: &Snapshot,
    options: &Options,
    events: Events,
    run: impl Fn(&Test, &Case) -> Result<TestResult> + Sync,
) -> Vec<Option<TestResult>> {
    let schedule = Schedule::new(problem.problem(), options);
    let total = schedule.skipped.iter().filter(|skipped| !**skipped).count();
    events(Event::Running { total });
    let schedule = Mutex::new(schedule);
    let lock = || schedule.lock();
    parallel::on_threads(options.jobs.min(total), || {
        loop {
            let Some(index) = lock().start_next() else { break };
            let test = &problem.problem().tests[index];
            let result = run(test, &problem.cases[index])
                .unwrap_or_else(|error| TestResult::of(test, Verdict::Je, format!("{error:#}")));
            lock().finish(index, result, events);
        }
    });
    schedule.into_inner().results
}

struct Schedule<'a> {
    problem: &'a Problem,
    extent: Extent,
    skipped: Vec<bool>,
    results: Vec<Option<TestResult>>,
    started: usize,
    taken: usize,
    /// For each test, the index of its top-level group.
    group_of: Vec<usize>,
    /// For each test, the tests that can no longer earn anything once it fails.
    skips_on_failure: Vec<Vec<Range<usize>>>,
    /// The groups that have kept the evidence of a failure (`true`) or of a partial score (`false`).
    explained: HashSet<(usize, bool)>,
}

impl<'a> Schedule<'a> {
    fn new(problem: &'a Problem, options: &Options) -> Self {
        let count = problem.tests.len();
        let mut skipped = vec![options.only.is_some(); count];
        for &index in options.only.iter().flatten().filter(|&&index| index < count) {
            skipped[index] = false;
        }
        let (mut group_of, mut skips_on_failure) = (vec![0; count], vec![Vec::new(); count]);
        for (number, group) in problem.groups.iter().enumerate() {
            group.tests().into_iter().for_each(|index| group_of[index] = number);
            note_skips(group, &problem.groups.iter().collect::<Vec<_>>(), &[], &mut skips_on_failure);
        }
        let (results, explained) = (vec![None; count], HashSet::new());
        Self {
            problem,
            extent: options.extent,
            skipped,
            results,
            started: 0,
            taken: 0,
            group_of,
            skips_on_failure,
            explained,
        }
    }

    fn start_next(&mut self) -> Option<usize> {
        let index = (self.started..self.skipped.len()).find(|&index| !self.skipped[index])?;
        self.started = index + 1;
        Some(index)
    }

    fn finish(&mut self, index: usize, result: TestResult, events: Events) {
        if !self.skipped[index] {
            self.results[index] = Some(result);
        }
        while self.taken < self.results.len() {
            match self.results[self.taken].take() {
                _ if self.skipped[self.taken] => {}
                Some(result) => self.results[self.taken] = Some(self.take(self.taken, result, events)),
                None => break,
            }
            self.taken += 1;
        }
    }

    fn take(&mut self, index: usize, mut result: TestResult, events: Events) -> TestResult {
        let group = self.group_of[index];
        result.group.clone_from(&self.problem.groups[group].name);
        let failed = result.verdict != Verdict::Ac;
        if result.evidence.is_some() && !self.explained.insert((group, failed)) && !result.public {
            result.evidence = None;
        }
        match self.extent {
            _ if result.verdict == Verdict::Je => self.skipped[index + 1..].fill(true),
            Extent::FirstFailure if failed => self.skipped[index + 1..].fill(true),
            Extent::Until(verdict) if result.verdict == verdict => self.skipped[index + 1..].fill(true),
            Extent::Scoring if failed => {
                for range in &self.skips_on_failure[index] {
                    self.skipped[range.start.max(index + 1)..range.end.max(index + 1)].fill(true);
                }
            }
            _ => {}
        }
        events(Event::Tested);
        result
    }
}

/// `above` is what the failure of `group` as a whole skips.
fn note_skips(
    group: &Group,
    siblings: &[&Group],
    above: &[Range<usize>],
    skips_on_failure: &mut [Vec<Range<usize>>],
) {
    let mut skipped = if group.passes_if == PassesIf::AllPass { above.to_vec() } else { Vec::new() };
    skipped.extend(
        siblings.iter().filter(|other| other.requires.contains(&group.name)).map(|other| span(other)),
    );
    if group.stops_at_failure {
        skipped.push(span(group));
    }
    for member in &group.members {
        match member {
            Member::Test(index) => skips_on_failure[*index].clone_from(&skipped),
            Member::Group(inner) => {
                // The rest of the inner group still counts, unless that group stops too.
                let end = span(inner).end;
                let after: Vec<_> = skipped.iter().map(|range| range.start.max(end)..range.end).collect();
                note_skips(inner, &group.subgroups(), &after, skips_on_failure);
            }
        }
    }
}

fn span(group: &Group) -> Range<usize> {
    let tests = group.tests();
    tests.first().map_or(0, |first| *first)..tests.last().map_or(0, |last| last + 1)
}
