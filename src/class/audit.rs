//! Searches the programs that passed every test. What it finds is for the teacher, and changes no grade.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::judging::{Grader, GradingJob};
use super::records::Audited;
use super::shrinking::Exposures;
use super::{Grade, Progress};
use crate::base::parallel::map_in_parallel;
use crate::judge::shrink::audit::{self, Audit, WrongAnyway};
use crate::judge::shrink::{self, Counterexample};
use crate::queue::{Shrink, Urgency};

/// A right program takes about half of its turn, and most are right.
const TURNS: [Duration; 2] = [Duration::from_millis(600), Duration::from_secs(2)];
/// For shrinking, once a program is known to be wrong.
const LONG_TURN: Duration = Duration::from_secs(8);
/// Every program is tried on so many of the inputs that exposed others, the smallest first.
const MOST_SHARED: usize = 40;

impl Grader<'_> {
    /// One for each problem. `budget` is the class's, of which `left` remains.
    pub fn audit(
        &self,
        jobs: &[GradingJob],
        grades: &[Grade],
        budget: Duration,
        left: Duration,
    ) -> Result<Vec<Audit>> {
        let counted: BTreeSet<&String> = grades.iter().flat_map(Grade::records).collect();
        let can_search = |job: &&GradingJob| {
            let problem = &self.problems[job.task];
            counted.contains(&job.record)
                && shrink::has_fresh_inputs(&problem.programs, true)
                && self.queue.can_run(&problem.needs_to_search(job.language))
        };
        let is_solved =
            |job: &&GradingJob| self.records.get(&job.record).is_some_and(|it| it.judgement.is_solved());
        let (passed, failed): (Vec<_>, Vec<_>) = jobs.iter().filter(can_search).partition(is_solved);
        let start = Instant::now();
        if !budget.is_zero() {
            self.search_passed(&passed, budget, left, &self.exposures(jobs))?;
        }
        // The inputs of others are worth more than any, so they have some time of their own.
        let deadline = (start + left).max(Instant::now() + budget / 4);
        (0..self.problems.len())
            .map(|task| {
                let [passed, failed] = [&passed, &failed]
                    .map(|jobs| Vec::from_iter(jobs.iter().copied().filter(|job| job.task == task)));
                if !budget.is_zero() {
                    self.share_inputs(&passed, &failed, deadline)?;
                }
                Ok(self.sum_up(task, grades))
            })
            .collect()
    }

    fn audited(&self, job: &GradingJob) -> Audited {
        self.records.get(&job.record).map(|record| record.audit).unwrap_or_default()
    }

    fn store(&self, job: &GradingJob, audit: Audited) -> Result<()> {
        self.records.get(&job.record).map_or(Ok(()), |record| {
            self.records.put(&job.record, &super::records::Record { audit, ..record })
        })
    }

    fn warn(&self, cause: &anyhow::Error) {
        (self.progress)(Progress::Warning(format!("a program that passed could not be searched: {cause:#}")));
    }

    fn search_passed(
        &self,
        passed: &[&GradingJob],
        budget: Duration,
        left: Duration,
        exposures: &Exposures,
    ) -> Result<()> {
        let is_due = |job: &&&GradingJob| matches!(self.audited(job), Audited { found: None, budget: before, .. } if before < budget);
        let mut due = Vec::from_iter(passed.iter().filter(is_due));
        due.sort_by_cached_key(|job| self.audited(job).budget);
        (self.progress)(Progress::Stage("searching the programs that passed", due.len()));
        let (start, waiting, slots) =
            (Instant::now(), AtomicUsize::new(due.len()), self.queue.slots().max(1));
        let stored = map_in_parallel(&due, slots, |job| {
            let rounds = waiting.fetch_sub(1, Ordering::Relaxed).div_ceil(slots);
            let left = left.saturating_sub(start.elapsed());
            let turn = (2 * left).div_f64(rounds as f64).clamp(TURNS[0], TURNS[1].max(budget / 30));
            let found = (!left.is_zero())
                .then(|| self.search_one(job, turn, exposures).map_err(|cause| self.warn(&cause)).ok());
            (self.progress)(Progress::Step);
            found
                .flatten()
                .map_or(Ok(()), |found| self.store(job, Audited { found, budget, ..self.audited(job) }))
        });
        stored.into_iter().collect()
    }

    fn search_one(
        &self,
        job: &GradingJob,
        turn: Duration,
        exposures: &Exposures,
    ) -> Result<Option<Counterexample>> {
        let (problem, program) = (&self.problems[job.task], self.program(job)?);
        let mut slot = self.queue.slot(&problem.needs_to_search(job.language), Urgency::Spare);
        // It has passed the tests, so they are of use only for their generator calls.
        let hidden_tests = !shrink::has_fresh_inputs(&problem.programs, false);
        let start = Instant::now();
        let mut search =
            |budget, first| slot.shrink(problem, &program, Shrink { budget, hidden_tests, first });
        let found = search(turn, exposures.best(job.task))?;
        let cut_short = found.as_ref().filter(|_| start.elapsed() >= turn);
        let again = cut_short.map(|it| search(LONG_TURN, vec![it.input.clone()])).transpose()?.flatten();
        let least = again.into_iter().chain(found).min_by_key(|found| found.input.len());
        Ok(least.inspect(|found| exposures.add(job.task, &found.input)))
    }

    /// Tries on each program that passed the inputs that others fail on, since a class shares a few bugs.
    fn share_inputs(&self, passed: &[&GradingJob], failed: &[&GradingJob], deadline: Instant) -> Result<()> {
        let smallest = |inputs: Vec<String>| {
            BTreeSet::from_iter(inputs.into_iter().map(|it| (it.len(), it))).into_iter().map(|it| it.1)
        };
        let of_passed = passed.iter().filter_map(|job| Some(self.audited(job).found?.input));
        let of_failed =
            failed.iter().filter_map(|job| Some(self.records.get(&job.record)?.search?.found?.input));
        let inputs = smallest(of_passed.collect()).chain(smallest(of_failed.collect())).take(MOST_SHARED);
        let inputs = BTreeSet::from_iter(inputs);
        (self.progress)(Progress::Stage(
            "trying their inputs on each other",
            if inputs.is_empty() { 0 } else { passed.len() },
        ));
        let stored = map_in_parallel(passed, self.jobs, |job| {
            let (problem, mut audited) = (&self.problems[job.task], self.audited(job));
            let open = Vec::from_iter(
                inputs.iter().filter(|it| !audited.fails_on.contains_key(*it)).map(String::as_str),
            );
            let runs_here = self.queue.own_slots() > 0
                && problem
                    .needs_to_search(job.language)
                    .iter()
                    .all(|it| self.judge.builder().toolchain(it).is_ok());
            if open.is_empty() || !runs_here || Instant::now() > deadline {
                return Ok(());
            }
            let results = self.program(job).and_then(|program| audit::try_inputs(problem, &program, &open));
            (self.progress)(Progress::Step);
            for (input, failure) in
                open.into_iter().zip(results.map_err(|cause| self.warn(&cause)).unwrap_or_default())
            {
                audited.fails_on.insert(input.into(), failure.is_some());
                audited.found =
                    audited.found.into_iter().chain(failure).min_by_key(|found| found.input.len());
            }
            self.store(job, audited)
        });
        stored.into_iter().collect()
    }

    /// From the records, so that it covers those whom this run left alone.
    fn sum_up(&self, task: usize, grades: &[Grade]) -> Audit {
        let mut senders = BTreeMap::<&String, Vec<(String, String)>>::new();
        for grade in grades.iter().filter(|_| shrink::has_fresh_inputs(&self.problems[task].programs, true)) {
            let record = grade.problems[task].record.iter();
            record.for_each(|record| {
                senders.entry(record).or_default().push((grade.id.clone(), grade.student.clone()))
            });
        }
        let (mut audit, mut failing) = (Audit::default(), Vec::new());
        for (record, students) in senders {
            let Some(record) = self.records.get(record).filter(|it| it.judgement.is_solved()) else {
                continue;
            };
            let Audited { found, budget, fails_on } = record.audit;
            audit.passed += 1;
            audit.unsearched += usize::from(found.is_none() && budget.is_zero());
            let Some(found) = found else { continue };
            // Its own input does not count if a judgement would let it pass, as with an uninitialised variable.
            let own = (!fails_on.contains_key(&found.input)).then(|| found.input.clone());
            let inputs = fails_on.into_iter().filter(|(_, fails)| *fails).map(|(input, _)| input).chain(own);
            let inputs = Vec::from_iter(inputs.map(|input| (input.len(), input)));
            if inputs.is_empty() {
                continue;
            }
            failing.push(inputs);
            audit.wrong.push(WrongAnyway { students, found });
        }
        let inputs = Vec::from_iter(BTreeSet::from_iter(failing.iter().flatten()));
        let numbered =
            |own: &Vec<(usize, String)>| own.iter().filter_map(|it| inputs.binary_search(&it).ok()).collect();
        let fewest = audit::fewest(&Vec::from_iter(failing.iter().map(numbered)));
        audit.new_tests = fewest.into_iter().map(|number| inputs[number].1.clone()).collect();
        audit.wrong.sort_by(|one, other| one.students.cmp(&other.students));
        audit
    }
}
