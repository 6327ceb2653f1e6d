//! Runs the program on one input at a time, and believes only the failures that repeat.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use parking_lot::{Mutex, MutexGuard};

use super::{Search, UNSTEADY_CAUSES};
use crate::base::parallel::try_in_parallel;
use crate::files::{KIB, text};
use crate::judge::warm::{Glance, Warm};
use crate::judge::{Case, Data, Evidence, Snapshot, TestResult};
use crate::language::Executable;
use crate::problem::Verdict;

/// Most runs get this share of the time limit, so that an endless loop costs little.
const SHORT_SHARE: f64 = 0.125;
const SHORTEST_LIMIT: Duration = Duration::from_millis(100);
const CALLS_AT_ONCE: usize = 100;
const LARGEST_SCREENED: u64 = 64 * KIB;
const CONFIRMATIONS: usize = 4;
/// Confirmations beyond the first must fit in this time.
const CONFIRMATION_TIME: Duration = Duration::from_secs(1);
const UNSTEADY: &str = "the program passes this input on some runs and fails on others";

#[derive(Clone)]
pub struct Candidate {
    pub input: Data,
    pub hash: String,
    pub bytes: u64,
    pub origin: String,
    /// Its index, if it is one of the problem's tests.
    pub test: Option<usize>,
}

impl Candidate {
    pub fn new(input: Data, origin: String) -> Result<Self> {
        Ok(Self { hash: input.hash()?, bytes: input.size()?, input, origin, test: None })
    }
}

#[derive(Clone)]
pub struct Failure {
    pub case: Candidate,
    pub result: TestResult,
    pub minimal: bool,
}

impl Failure {
    /// Whether the program went on until a limit stopped it, which makes each such run dear.
    pub fn ran_away(&self) -> bool {
        matches!(self.result.verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole)
    }

    /// The least is the easiest to follow by hand: a short input, and then a short answer.
    pub fn rank(&self) -> (u64, bool, usize, bool, String) {
        let seen = self.result.evidence.clone().unwrap_or_default();
        (self.case.bytes, self.ran_away(), seen.expected.text.len(), !self.minimal, seen.input.text)
    }
}

pub struct Trials<'a> {
    pub problem: &'a Snapshot,
    pub search: &'a Search<'a>,
    executable: &'a Executable,
    start: Instant,
    /// By the input's hash: its failure, or `None` if it passed.
    known: Mutex<HashMap<String, Option<Failure>>>,
    /// The hashes of calls that gave a wrong result among others.
    suspects: Mutex<HashSet<String>>,
    unrepeated: AtomicUsize,
    warm: Warm<'a>,
    /// Whether an ordinary run has borne out a failure in a warm process. Then the steps from it need none.
    is_borne_out: AtomicBool,
    /// The tests that have passed in a warm process, and whether each still awaits an ordinary run.
    glanced: Mutex<BTreeMap<usize, bool>>,
}

impl<'a> Trials<'a> {
    pub fn new(problem: &'a Snapshot, executable: &'a Executable, search: &'a Search) -> Self {
        let (known, suspects, unrepeated, is_borne_out, glanced) = Default::default();
        let warm = Warm::new(problem, executable);
        Self {
            problem,
            search,
            executable,
            start: Instant::now(),
            known,
            suspects,
            unrepeated,
            warm,
            is_borne_out,
            glanced,
        }
    }

    /// Goes on with ordinary runs alone, and returns whether anything was learnt in another way.
    pub fn cool_down(&self) -> bool {
        self.warm.turn_off();
        let was_warm = self.is_borne_out.swap(false, Ordering::Relaxed);
        self.known().retain(|_, failure| !was_warm || failure.is_none());
        was_warm
    }

    /// A test that has passed only in a warm process. Its next attempt is an ordinary run.
    pub fn take_glanced(&self) -> Option<usize> {
        self.glanced.lock().iter_mut().find_map(|(index, awaits)| std::mem::take(awaits).then_some(*index))
    }

    /// The moment at which this share of the budget is spent.
    pub fn after(&self, share: f64) -> Instant {
        self.start + self.search.budget.mul_f64(share)
    }

    pub fn jobs(&self) -> usize {
        self.search.jobs.max(1)
    }

    /// How many inputs are best tried at once.
    pub fn width(&self) -> usize {
        if self.problem.problem().functions().is_empty() { self.jobs() } else { CALLS_AT_ONCE }
    }

    /// Tries the cases in order until some fail in a way that `counts`, and returns those with their indices.
    pub fn first_failures(
        &self,
        cases: &[Candidate],
        limit_for: &(dyn Fn(&Candidate) -> Duration + Sync),
        counts: &dyn Fn(&Failure) -> bool,
        deadline: Instant,
    ) -> Result<Vec<(usize, Failure)>> {
        let mut next = 0;
        while next < cases.len() && (next == 0 || Instant::now() < deadline) {
            let rest = &cases[next..];
            let are_calls = self.width() > self.jobs()
                && rest.iter().all(|it| it.test.is_none() && it.bytes <= LARGEST_SCREENED);
            let start = next + if are_calls { self.screen(rest, limit_for(&rest[0]))? } else { 0 };
            next = cases.len().min(start + if are_calls { 1 } else { self.jobs() });
            let outcomes = try_in_parallel(&cases[start..next], self.jobs(), |case| {
                self.attempt(case, limit_for(case))
            })?;
            let failures = Vec::from_iter(
                (start..).zip(outcomes).filter_map(|(index, it)| Some((index, it.filter(counts)?))),
            );
            if !failures.is_empty() {
                return Ok(failures);
            }
        }
        Ok(Vec::new())
    }

    /// Makes the calls in one process, and returns how many pass before the first that needs a run of its own.
    fn screen(&self, cases: &[Candidate], limit: Duration) -> Result<usize> {
        let has_passed = |case: &Candidate| matches!(self.known().get(&case.hash), Some(None));
        let open = cases.iter().filter(|case| !has_passed(case)).take_while(|case| !self.has_tried(case));
        let open = Vec::from_iter(open);
        if open.len() > 1 {
            let inputs = Vec::from_iter(open.iter().map(|case| &case.input));
            let results =
                self.problem.with_time_limit(limit).screen(self.executable, &inputs, self.jobs())?;
            for (case, is_right) in open.into_iter().zip(results) {
                match is_right {
                    true => drop(self.known().insert(case.hash.clone(), None)),
                    false => drop(self.suspects.lock().insert(case.hash.clone())),
                }
            }
        }
        Ok(cases.iter().take_while(|case| has_passed(case)).count())
    }

    pub fn tried(&self) -> usize {
        self.known().len()
    }

    pub fn unrepeated(&self) -> usize {
        self.unrepeated.load(Ordering::Relaxed)
    }

    pub fn has_tried(&self, case: &Candidate) -> bool {
        self.known().contains_key(&case.hash)
    }

    pub fn short_limit(&self) -> Duration {
        self.problem.time_limit.mul_f64(SHORT_SHARE).max(SHORTEST_LIMIT).min(self.problem.time_limit)
    }

    /// The CPU time of a run, without its language's time multiplier, and so on the scale of the limits here.
    pub fn time_of(&self, result: &TestResult) -> Result<Duration> {
        let allowed = self.problem.time_limit_for(&self.executable.language)?;
        Ok(self.problem.time_limit.mul_f64(result.cpu_ms / 1000.0 / allowed.as_secs_f64().max(1e-3)))
    }

    /// A TLE here proves nothing until [`Self::confirm`] has seen it under the real limit.
    pub fn attempt(&self, case: &Candidate, limit: Duration) -> Result<Option<Failure>> {
        if let Some(known) = self.known().get(&case.hash).filter(|_| case.test.is_none()) {
            return Ok(known.clone());
        }
        if let Some(index) = case.test.filter(|index| !self.glanced.lock().contains_key(index))
            && self.warm.passes(
                &self.problem.problem().tests[index],
                &self.problem.cases[index],
                self.short_limit(),
            )
        {
            self.glanced.lock().insert(index, true);
            self.known().insert(case.hash.clone(), None);
            return Ok(None);
        }
        let glance = || self.warm.glance(&case.input, limit);
        let seen = case.test.is_none().then(glance).flatten();
        let failure = match &seen {
            Some(Glance::Passes) => None,
            Some(Glance::Fails(verdict @ (Verdict::Wa | Verdict::Rte), answer))
                if self.is_borne_out.load(Ordering::Relaxed)
                    && matches!(glance(), Some(Glance::Fails(..))) =>
            {
                let evidence = Evidence {
                    input: case.input.excerpt()?,
                    expected: answer.excerpt()?,
                    ..Evidence::default()
                };
                let result = TestResult::of(&self.problem.programs.fresh_test(), *verdict, String::new());
                let result = TestResult { evidence: Some(evidence.into()), ..result };
                Some(Failure { case: case.clone(), result, minimal: false })
            }
            _ => return self.attempt_alone(case, limit, seen.is_some()),
        };
        self.known().insert(case.hash.clone(), failure.clone());
        Ok(failure)
    }

    fn attempt_alone(&self, case: &Candidate, limit: Duration, failed_warm: bool) -> Result<Option<Failure>> {
        let mut failure = self.run(case, limit)?;
        if failure.as_ref().is_some_and(|failure| failure.result.verdict == Verdict::Tle) {
            return Ok(failure);
        } else if failed_warm && failure.is_some() {
            self.is_borne_out.store(true, Ordering::Relaxed);
        } else if failed_warm {
            self.warm.doubt();
        }
        let has_repeated = failed_warm || self.suspects.lock().contains(&case.hash);
        if failure.as_ref().is_some_and(|failure| !failure.ran_away() && !has_repeated)
            && self.run(case, limit)?.is_none()
        {
            self.unrepeated.fetch_add(1, Ordering::Relaxed);
            failure = None;
        }
        self.known().insert(case.hash.clone(), failure.clone());
        Ok(failure)
    }

    /// Runs a failure again, alone and under the real limits.
    pub fn confirm(&self, failure: Failure) -> Result<Option<Failure>> {
        self.ensure_solver_passes(&failure).with_context(|| describe(&failure.case))?;
        let (start, mut runs) = (Instant::now(), Vec::new());
        let most = if failure.ran_away() { 1 } else { CONFIRMATIONS };
        while runs.is_empty() || (runs.len() < most && start.elapsed() < CONFIRMATION_TIME) {
            runs.push(self.run(&failure.case, self.problem.time_limit)?);
        }
        let is_steady = runs.iter().all(Option::is_some);
        let mut confirmed = runs.into_iter().flatten().next();
        if let Some(confirmed) = &mut confirmed {
            confirmed.minimal = failure.minimal && is_steady;
            confirmed.result.hints.extend((!is_steady).then(|| format!("{UNSTEADY}; {UNSTEADY_CAUSES}")));
        } else if !failure.ran_away() {
            self.unrepeated.fetch_add(1, Ordering::Relaxed);
        }
        self.known().insert(failure.case.hash, confirmed.clone());
        Ok(confirmed)
    }

    /// A checker that rejects the solver too says nothing about the program.
    fn ensure_solver_passes(&self, failure: &Failure) -> Result<()> {
        let (programs, problem) = (&self.problem.programs, self.problem.problem());
        let is_plain = problem.interactor.is_none() && problem.passes.is_none() && programs.can_solve();
        if failure.result.verdict != Verdict::Wa || !is_plain || problem.has_unique_answers() {
            return Ok(());
        }
        let solved = programs.maker().solve(&failure.case.input)?;
        let (test, case) = match failure.case.test {
            Some(index) => (problem.tests[index].clone(), self.problem.cases[index].clone()),
            None => {
                (programs.fresh_test(), Case { input: failure.case.input.clone(), answer: solved.clone() })
            }
        };
        let ruling = programs.checker().check(&test, &case, &solved)?;
        ensure!(
            ruling.accepted,
            "the checker rejects the solver's answer ({}); correct one of them",
            ruling.message
        );
        Ok(())
    }

    fn run(&self, case: &Candidate, time_limit: Duration) -> Result<Option<Failure>> {
        let hurried = self.problem.with_time_limit(time_limit);
        let (result, points) = match case.test {
            Some(index) => {
                let test = &self.problem.problem().tests[index];
                (hurried.run(self.executable, test, &self.problem.cases[index]), test.points)
            }
            None => (
                hurried.try_input(self.executable, &case.input.read()?),
                hurried.programs.fresh_test().points,
            ),
        };
        let result = result.with_context(|| describe(case))?;
        let failed = result.verdict != Verdict::Ac || result.score < points;
        Ok(failed.then(|| Failure { case: case.clone(), result, minimal: false }))
    }

    fn known(&self) -> MutexGuard<'_, HashMap<String, Option<Failure>>> {
        self.known.lock()
    }
}

/// Names an input, so that the setter can repeat a fault of the problem's own programs.
pub fn describe(case: &Candidate) -> String {
    let start = case.input.excerpt().unwrap_or_default().text;
    format!("on the input {:?}, which comes from {}", text::shorten(&start, 200), case.origin)
}
