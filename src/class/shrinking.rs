//! Looks for a small failing input for each wrong program, within one time budget for the class.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;

use super::judging::{Grader, GradingJob};
use super::records::Search;
use super::{Grade, Progress};
use crate::base::parallel::map_in_parallel;
use crate::judge::shrink;
use crate::problem::Verdict;
use crate::queue::{Shrink, Urgency};

/// Less finds nothing, so a crowded budget serves some programs now and the rest on the next run.
const SHORTEST_TURN: Duration = Duration::from_secs(2);
/// Or a sixth of the budget, if that is more.
const LONGEST_TURN: Duration = Duration::from_secs(10);

const MOST_SHARED: usize = 40;
const LONGEST_SHARED: usize = 4096;

/// How many programs each input has exposed, by task. Most of a class shares a few bugs.
#[derive(Default)]
pub struct Exposures(Mutex<BTreeMap<(usize, String), usize>>);

impl Exposures {
    pub fn add(&self, task: usize, input: &str) {
        if input.len() <= LONGEST_SHARED {
            *self.0.lock().entry((task, input.into())).or_default() += 1;
        }
    }

    /// Those that exposed the most, the shortest of them first.
    pub fn best(&self, task: usize) -> Vec<String> {
        let counts = self.0.lock();
        let mut inputs = Vec::from_iter(counts.iter().filter(|((of, _), _)| *of == task));
        inputs.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        inputs.truncate(MOST_SHARED);
        inputs.sort_by_key(|((_, input), _)| input.len());
        inputs.into_iter().map(|((_, input), _)| input.clone()).collect()
    }
}

#[derive(Default)]
pub struct Shrunk {
    /// The records that gained a counterexample.
    pub found: HashSet<String>,
    /// Those that were searched in vain.
    pub fruitless: HashSet<String>,
    /// How many programs the budget did not reach.
    pub left: usize,
}

impl Grader<'_> {
    pub fn shrink_all(&self, jobs: &[GradingJob], grades: &[Grade], budget: Duration) -> Result<Shrunk> {
        let due = if budget.is_zero() { Vec::new() } else { self.unexplained(jobs, grades, budget) };
        (self.progress)(Progress::Stage("shrinking failures", due.len()));
        let (start, waiting) = (Instant::now(), AtomicUsize::new(due.len()));
        let slots = self.queue.slots().max(1);
        let exposures = if due.is_empty() { Exposures::default() } else { self.exposures(jobs) };
        let results = map_in_parallel(&due, slots, |job| {
            let rounds = waiting.fetch_sub(1, Ordering::Relaxed).div_ceil(slots);
            let left = budget.saturating_sub(start.elapsed());
            let turn =
                left.div_f64(rounds as f64).clamp(SHORTEST_TURN, LONGEST_TURN.max(budget / 6)).min(left);
            let found = (turn >= SHORTEST_TURN.min(budget / 2))
                .then(|| self.search_and_store(job, turn, budget, &exposures));
            (self.progress)(Progress::Step);
            found
        });
        let mut shrunk = Shrunk::default();
        for (job, found) in due.iter().zip(results) {
            match found.transpose()? {
                Some(true) => drop(shrunk.found.insert(job.record.clone())),
                Some(false) => drop(shrunk.fruitless.insert(job.record.clone())),
                None => shrunk.left += 1,
            }
        }
        Ok(shrunk)
    }

    /// What the searches so far have found, if students may see it.
    pub fn exposures(&self, jobs: &[GradingJob]) -> Exposures {
        let exposures = Exposures::default();
        for job in jobs {
            let record = self.records.get(&job.record);
            let search = record.as_ref().and_then(|it| it.search(self.class.assignment.show_hidden));
            search.iter().flat_map(|it| &it.found).for_each(|found| exposures.add(job.task, &found.input));
        }
        exposures
    }

    /// The failures that count and have had no search, or a fruitless one on a smaller budget.
    /// Those with nothing else to show go first.
    fn unexplained<'a>(
        &self,
        jobs: &'a [GradingJob<'a>],
        grades: &[Grade],
        budget: Duration,
    ) -> Vec<&'a GradingJob<'a>> {
        let counted: HashSet<&String> = grades.iter().flat_map(Grade::records).collect();
        let urgency = |job: &'a GradingJob<'a>| {
            let record = self.records.get(&job.record)?;
            let failure = record.judgement.first_failure()?;
            let is_due = record
                .search(self.class.assignment.show_hidden)
                .is_none_or(|it| it.found.is_none() && it.budget < budget);
            // A program that is only slow passes every small input.
            is_due.then_some(((failure.verdict == Verdict::Tle, failure.public), job))
        };
        let can_shrink = |job: &&GradingJob| {
            let problem = &self.problems[job.task];
            counted.contains(&job.record)
                && shrink::has_fresh_inputs(&problem.programs, self.class.assignment.show_hidden)
                && self.queue.can_run(&problem.needs_to_search(job.language))
        };
        let mut due: Vec<_> = jobs.iter().filter(can_shrink).filter_map(urgency).collect();
        due.sort_by_key(|(urgency, _)| *urgency);
        due.into_iter().map(|(_, job)| job).collect()
    }

    fn search_and_store(
        &self,
        job: &GradingJob,
        turn: Duration,
        budget: Duration,
        exposures: &Exposures,
    ) -> Result<bool> {
        let from_hidden_tests = self.class.assignment.show_hidden;
        let Some(mut record) = self.records.get(&job.record) else { return Ok(false) };
        // The grade stands without it, so a fault here is only mentioned, and the search is tried again next time.
        let problem = &self.problems[job.task];
        let mut slot = self.queue.slot(&problem.needs_to_search(job.language), Urgency::Spare);
        let terms = Shrink { budget: turn, hidden_tests: from_hidden_tests, first: exposures.best(job.task) };
        let found = match self.program(job).and_then(|it| slot.shrink(problem, &it, terms)) {
            Ok(found) => found,
            Err(cause) => {
                (self.progress)(Progress::Warning(format!("a failure could not be shrunk: {cause:#}")));
                return Ok(false);
            }
        };
        let is_found = found.is_some();
        found.iter().for_each(|found| exposures.add(job.task, &found.input));
        record.search = Some(Search { from_hidden_tests, found, budget });
        self.records.put(&job.record, &record).map(|()| is_found)
    }
}
