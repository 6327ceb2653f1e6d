//! Judges slightly changed copies of the accepted solutions, to find mistakes that the tests let through.

mod change;
mod code;
mod pool;

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use parking_lot::{Mutex, MutexGuard};
use serde::Serialize;

use self::pool::{Mutant, Pool};
use super::Step;
use crate::base::Blame;
use crate::base::parallel::try_in_parallel;
use crate::judge::shrink::{self, Counterexample, Findings, Search};
use crate::judge::{Extent, Judge, Judgement, Options, Snapshot};
use crate::language::{Build, Executable};
use crate::problem::{Solution, Verdict};

/// The search for an input that kills one survivor gets this share of the budget, within these limits.
const SEARCH_SHARE: u32 = 30;
const SEARCH_TIME: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(20)];

/// An accepted solution, and how it fares.
pub struct Original<'a> {
    pub solution: &'a Solution,
    pub judgement: &'a Judgement,
}

#[derive(Default, Serialize)]
pub struct Tally {
    pub killed: usize,
    /// These count for nothing.
    pub uncompiled: usize,
    /// Those that the budget left no time for.
    pub untried: usize,
    /// Whether the problem can make and answer fresh inputs, to tell a survivor from its original.
    pub searched: bool,
    pub survivors: Vec<Survivor>,
}

/// A mutant that passes every test.
#[derive(Serialize)]
pub struct Survivor {
    pub solution: String,
    pub file: String,
    pub line: usize,
    pub before: String,
    pub after: String,
    /// An input that kills it, if one was found, and how it fails there.
    pub input: Option<String>,
    pub verdict: Option<Verdict>,
    pub message: Option<String>,
    /// How many inputs the search judged it on.
    #[serde(skip)]
    pub tried: usize,
}

impl Survivor {
    fn note(&mut self, findings: Findings) {
        self.tried += findings.tried;
        if let Some(Counterexample { input, mut result }) = findings.counterexample {
            result.reveal();
            (self.input, self.verdict, self.message) =
                (Some(input), Some(result.verdict), Some(result.message));
        }
    }
}

impl fmt::Display for Survivor {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { solution, file, line, before, after, .. } = self;
        let within = if solution.ends_with(file) { String::new() } else { format!("/{file}") };
        write!(formatter, "{solution}{within}:{line} with `{before}` as `{after}`")
    }
}

enum Fate {
    Uncompiled,
    KilledBy(usize),
    /// With its build, if more inputs can be tried on it.
    Survived(Option<Executable>, Box<Findings>),
    OutOfTime,
}

struct Tester<'a> {
    judge: &'a Judge,
    problem: &'a Snapshot,
    started: Instant,
    budget: Duration,
    can_search: bool,
    state: Mutex<State<'a>>,
}

struct State<'a> {
    pool: Pool<'a>,
    /// How many mutants each test has killed.
    kills: Vec<usize>,
    tally: Tally,
    /// The survivors with no difference found, by their places in the tally.
    suspects: Vec<(usize, Executable)>,
}

pub fn tally<'a>(
    judge: &'a Judge,
    problem: &'a Snapshot,
    originals: &'a [Original<'a>],
    budget: Duration,
    jobs: usize,
    progress: &(dyn Fn(Step) + Sync),
) -> Result<Tally> {
    let started = Instant::now();
    let pool = Pool::of(judge.languages(), originals)?;
    let can_search = shrink::has_fresh_inputs(&problem.programs, true);
    let tally = Tally { untried: pool.len(), searched: can_search, ..Tally::default() };
    let state = Mutex::new(State { pool, kills: vec![0; problem.cases.len()], tally, suspects: Vec::new() });
    let tester = Tester { judge, problem, started, budget, can_search, state };
    try_in_parallel(&vec![(); jobs], jobs, |()| tester.work(progress))?;
    tester.search_again(jobs, progress)?;
    let mut tally = tester.state.into_inner().tally;
    tally.survivors.sort_by_key(|it| (it.solution.clone(), it.file.clone(), it.line, it.after.clone()));
    Ok(tally)
}

impl<'a> Tester<'a> {
    fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock()
    }

    fn time_left(&self) -> Duration {
        self.budget.saturating_sub(self.started.elapsed())
    }

    fn work(&self, progress: &(dyn Fn(Step) + Sync)) -> Result<()> {
        while !self.time_left().is_zero() {
            progress(Step::Doing(&self.tally()));
            let Some(mutant) = self.state().pool.take() else { break };
            let started = Instant::now();
            let fate = self.fate_of(&mutant).with_context(|| mutant.as_survivor().to_string());
            let fate = fate.inspect_err(|_| self.state().pool.clear())?;
            self.state().record(&mutant, fate, started.elapsed());
        }
        Ok(())
    }

    fn tally(&self) -> String {
        let (name, seconds) = (&self.problem.problem().name, self.time_left().as_secs());
        let Tally { killed, survivors, untried, .. } = &self.state().tally;
        format!(
            "{name}: mutants: {killed} killed, {} alive, {untried} to go, {seconds} s left",
            survivors.len()
        )
    }

    fn fate_of(&self, mutant: &Mutant) -> Result<Fate> {
        if self.problem.problem().kind.suite().is_some() {
            return self.fate_in_suite(mutant);
        }
        let program = self.problem.examine(&mutant.submission);
        let executable = match program.and_then(|program| self.judge.builder().build(&program)) {
            Ok(Build::Ready(executable)) => executable,
            Err(error) if Blame::of(&error) != Blame::Files => return Err(error),
            _ => return Ok(Fate::Uncompiled),
        };
        let tests = &self.problem.problem().tests;
        for (index, expected) in self.order_of_tests(mutant.original) {
            if self.time_left().is_zero() {
                return Ok(Fate::OutOfTime);
            }
            let result = self.problem.run(&executable, &tests[index], &self.problem.cases[index])?;
            if result.verdict != Verdict::Ac || result.score < expected - 1e-6 {
                return Ok(Fate::KilledBy(index));
            }
        }
        let findings = self.search(&executable, self.first_search_time(), None)?;
        Ok(Fate::Survived(Some(executable), findings.into()))
    }

    fn fate_in_suite(&self, mutant: &Mutant) -> Result<Fate> {
        let options = Options { extent: Extent::FirstFailure, ..Options::default() };
        let judgement = match self.judge.judge(self.problem, &mutant.submission, &options, &|_| ()) {
            Err(error) if Blame::of(&error) == Blame::Files => return Ok(Fate::Uncompiled),
            judged => judged?,
        };
        let tests = &self.problem.problem().tests;
        let killer =
            judgement.first_failure().and_then(|failed| tests.iter().position(|it| it.name == failed.name));
        match judgement.error {
            Some(error) => Err(anyhow::Error::msg(error)),
            None if judgement.verdict == Verdict::Ce => Ok(Fate::Uncompiled),
            None => Ok(killer.map_or_else(|| Fate::Survived(None, Box::default()), Fate::KilledBy)),
        }
    }

    /// Each test with the original's score on it: first those that kill most for their time, then the quickest.
    fn order_of_tests(&self, original: &Original) -> Vec<(usize, f64)> {
        let kills = self.state().kills.clone();
        let mut results = original.judgement.tests.iter().peekable();
        let mut ranked = Vec::new();
        for (index, test) in self.problem.problem().tests.iter().enumerate() {
            if let Some(result) = results.next_if(|result| result.name == test.name) {
                let promise = (kills[index] as f64 + 0.1) / (result.cpu_ms + 5.0);
                ranked.push((promise, index, result.score));
            }
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, index, score)| (index, score)).collect()
    }

    fn first_search_time(&self) -> Duration {
        (self.budget / SEARCH_SHARE).clamp(SEARCH_TIME[0], SEARCH_TIME[1])
    }

    fn search(&self, survivor: &Executable, budget: Duration, seed: Option<u64>) -> Result<Findings> {
        match self.can_search {
            true => shrink::stress(
                self.problem,
                survivor,
                &Search { budget, seed, hidden_tests: true, ..Search::default() },
            ),
            false => Ok(Findings::default()),
        }
    }

    /// Once every mutant is judged, the survivors share what is left of the budget, on other inputs.
    fn search_again(&self, jobs: usize, progress: &(dyn Fn(Step) + Sync)) -> Result<()> {
        let suspects = std::mem::take(&mut self.state().suspects);
        let share = self.time_left() / suspects.len().div_ceil(jobs).max(1) as u32;
        if share < SEARCH_TIME[0] {
            return Ok(());
        }
        try_in_parallel(&suspects, jobs, |(place, executable)| {
            progress(Step::Doing(&self.tally()));
            let findings = self.search(executable, share, Some(1))?;
            self.state().tally.survivors[*place].note(findings);
            Ok(())
        })
        .map(drop)
    }
}

impl State<'_> {
    fn record(&mut self, mutant: &Mutant, fate: Fate, cost: Duration) {
        self.pool.charge(mutant, cost);
        match fate {
            Fate::OutOfTime => return,
            Fate::Uncompiled => self.tally.uncompiled += 1,
            Fate::KilledBy(test) => {
                self.kills[test] += 1;
                self.tally.killed += 1;
            }
            Fate::Survived(executable, findings) => {
                let mut survivor = mutant.as_survivor();
                survivor.note(*findings);
                if let Some(executable) = executable.filter(|_| survivor.input.is_none()) {
                    self.suspects.push((self.tally.survivors.len(), executable));
                }
                self.tally.survivors.push(survivor);
            }
        }
        self.tally.untried -= 1;
    }
}
