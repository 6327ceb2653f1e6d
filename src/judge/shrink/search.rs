//! Looks for failing inputs: small ones first, fresh and from the tests, and then those of any size.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Progress;
use super::inputs::{Draw, Inputs, SHARED};
use super::trial::{Candidate, Failure, Trials};
use crate::base::parallel::try_in_parallel;
use crate::problem::Verdict;

// Each stage ends when this share of the budget is spent. What the search leaves is for shrinking.
const SHARE_FOR_SAMPLES: f64 = 0.15;
const SHARE_FOR_CALLS: f64 = 0.3;
const SHARE_FOR_FRESH: f64 = 0.5;
/// For finding further failures after the first.
const SHARE_FOR_MORE: f64 = 0.1;
/// For giving the whole time limit to inputs that outlast the short one.
const SHARE_FOR_PATIENCE: f64 = 0.15;

/// One failure can stick at a local minimum, so several are shrunk.
const FAILURES_WANTED: usize = 5;
const DRAWS_FOR_MORE: usize = 60;
const WIDEST: usize = 2000;
/// After this many draws in a row with nothing new, the generator has no more to give.
const MOST_STALE_DRAWS: usize = 200;

pub struct Searcher<'a, 'b> {
    trials: &'a Trials<'b>,
    inputs: Inputs<'a, 'b>,
    /// Each draw, with the share of the budget after which it is passed over.
    plan: VecDeque<(Draw, f64)>,
    stale_draws: usize,
    patience: Duration,
}

impl<'a, 'b> Searcher<'a, 'b> {
    pub fn new(trials: &'a Trials<'b>) -> Result<Self> {
        let mut inputs = Inputs::new(trials)?;
        let (small_tests, large_tests) = inputs.tests();
        let stages = [
            ((0..trials.search.first.len()).map(Draw::Shared).collect(), SHARE_FOR_FRESH),
            (inputs.ramp(), SHARE_FOR_SAMPLES),
            (small_tests, 1.0),
            (inputs.ramp_of_calls(), SHARE_FOR_CALLS),
            (large_tests, 1.0),
        ];
        let plan =
            stages.into_iter().flat_map(|(draws, share)| draws.into_iter().map(move |draw| (draw, share)));
        let patience = trials.search.budget.mul_f64(SHARE_FOR_PATIENCE);
        Ok(Self { trials, inputs, plan: plan.collect(), stale_draws: 0, patience })
    }

    /// The tests that are still to be tried.
    pub fn tests_left(&self) -> Vec<Draw> {
        self.plan.iter().map(|&(draw, _)| draw).filter(|draw| matches!(draw, Draw::Test(_))).collect()
    }

    /// A few failures, or none once the time or the inputs have run out.
    pub fn next_failures(&mut self) -> Result<Vec<Failure>> {
        let mut failures = Vec::new();
        while failures.is_empty() {
            let batch = self.next_batch();
            if batch.is_empty() {
                return Ok(failures);
            }
            failures = self.try_batch(&batch, u64::MAX, true)?;
        }
        let more = self.trials.search.budget.mul_f64(SHARE_FOR_MORE);
        let deadline = self.trials.after(1.0).min(Instant::now() + more);
        let is_shared = |failure: &Failure| failure.case.origin == SHARED;
        if failures.iter().any(is_shared) {
            // Another search has already picked it from among its rivals.
        } else if !super::can_shrink(&self.trials.problem.programs) {
            self.add_smaller(&mut failures, deadline)?;
        } else if self.trials.problem.problem().model.is_some() && !failures.iter().all(Failure::ran_away) {
            self.add_others(&mut failures, deadline)?;
        }
        Ok(failures)
    }

    fn add_others(&mut self, failures: &mut Vec<Failure>, deadline: Instant) -> Result<()> {
        for _ in 0..DRAWS_FOR_MORE.div_ceil(self.trials.jobs()) {
            if failures.len() >= FAILURES_WANTED || Instant::now() >= deadline {
                break;
            }
            let batch = self.next_batch();
            failures.extend(self.try_batch(&batch, u64::MAX, false)?);
        }
        Ok(())
    }

    /// With no model to shrink a failure, only chance can bring a smaller one.
    fn add_smaller(&mut self, failures: &mut Vec<Failure>, deadline: Instant) -> Result<()> {
        let draws = [self.tests_left(), self.inputs.ramp(), self.inputs.ramp()].concat();
        for batch in draws.chunks(self.trials.jobs()).take_while(|_| Instant::now() < deadline) {
            let least = failures.iter().map(|failure| failure.case.bytes).min().unwrap_or(u64::MAX);
            failures.extend(self.try_batch(batch, least, false)?);
        }
        Ok(())
    }

    fn next_batch(&mut self) -> Vec<Draw> {
        let mut batch = Vec::from_iter(self.next_draw());
        // The rest of a wide batch is dropped after a failure, and no test must be lost that way.
        let is_test = |draw: &Draw| matches!(draw, Draw::Test(_));
        let is_wide = self.trials.width() > self.trials.jobs();
        // The longer nothing fails, the less is likely to be wasted.
        let width = if is_wide {
            self.trials.tried().clamp(self.trials.width(), WIDEST)
        } else {
            self.trials.width()
        };
        while !batch.is_empty() && batch.len() < width {
            let meets_test =
                batch.iter().any(is_test) || self.plan.iter().take(1).any(|(draw, _)| is_test(draw));
            let Some(draw) = (!is_wide || !meets_test).then(|| self.next_draw()).flatten() else { break };
            batch.push(draw);
        }
        batch
    }

    fn next_draw(&mut self) -> Option<Draw> {
        let within = |share: f64| Instant::now() < self.trials.after(share);
        if !within(1.0) {
            return None;
        }
        let mut plan = std::iter::from_fn(|| self.plan.pop_front());
        let planned = plan.find(|&(_, share)| within(share)).map(|(draw, _)| draw);
        let goes_on = self.stale_draws < MOST_STALE_DRAWS && within(SHARE_FOR_FRESH);
        let fresh = planned.or_else(|| goes_on.then(|| self.inputs.any())?);
        fresh.or_else(|| self.trials.take_glanced().map(Draw::Test))
    }

    /// Tries the inputs of fewer than `ceiling` bytes. Time-outs are passed over unless `patient`.
    fn try_batch(&mut self, batch: &[Draw], ceiling: u64, patient: bool) -> Result<Vec<Failure>> {
        let (trials, inputs) = (self.trials, &self.inputs);
        let limit_for = |case: &Candidate| match patient && case.test.is_some() {
            true => trials.problem.time_limit,
            false => trials.short_limit(),
        };
        let made = try_in_parallel(batch, trials.jobs(), |&draw| inputs.make(draw))?;
        let mut cases = Vec::from_iter(made.into_iter().flatten().filter(|case| case.bytes < ceiling));
        cases.sort_by(|one, other| (one.bytes, &one.hash).cmp(&(other.bytes, &other.hash)));
        cases.dedup_by(|one, other| one.hash == other.hash && one.test.is_none());
        let outcomes = trials.first_failures(&cases, &limit_for, &|_| true, trials.after(1.0))?;
        self.stale_draws = if cases.is_empty() { self.stale_draws + batch.len() } else { 0 };
        (trials.search.progress)(Progress::Searching { tried: trials.tried() });
        let is_unsure = |failure: &Failure| {
            failure.result.verdict == Verdict::Tle && limit_for(&failure.case) < trials.problem.time_limit
        };
        let (unsure, mut failures): (Vec<_>, Vec<_>) =
            outcomes.into_iter().map(|(_, failure)| failure).partition(is_unsure);
        if let Some(slow) = unsure.first().filter(|_| patient && failures.is_empty()) {
            failures.extend(self.wait_for(&slow.case)?);
        }
        Ok(failures)
    }

    fn wait_for(&mut self, case: &Candidate) -> Result<Option<Failure>> {
        if self.patience.is_zero() {
            return Ok(None);
        }
        let start = Instant::now();
        let failure = self.trials.attempt(case, self.trials.problem.time_limit)?;
        self.patience = self.patience.saturating_sub(start.elapsed());
        Ok(failure)
    }
}
