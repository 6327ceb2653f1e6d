//! Runs input after input in one process of a program. What comes of it guides a search, and is never a verdict.
//!
//! The process says `ready` on a line. It then reads an input's length on a line, and the input, and writes
//! the exit status and the output's length on a line, and the output.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;

use super::named_files::NamedFiles;
use super::{Case, Data, Programs, Snapshot, run};
use crate::files::{KIB, MIB};
use crate::language::{Executable, Looping};
use crate::problem::{Kind, Test, Verdict};
use crate::sandbox::{Limits, Request, Session};

const LARGEST_INPUT: u64 = 64 * KIB;
const LONGEST_OUTPUT: u64 = MIB;
const TIME_TO_START: Duration = Duration::from_secs(10);
const TIME_TO_LOAD: Duration = Duration::from_millis(300);
const TIME_TO_SOLVE: Duration = Duration::from_secs(1);
const LIFETIME: Duration = Duration::from_secs(600);
/// A loop is given up after so many misses, and one more for each so many inputs that it has run.
const MOST_MISSES: usize = 3;
const RUNS_FOR_A_MISS: usize = 100;

/// One program's processes, one for each thread that uses it.
struct Loop<'a> {
    programs: &'a Programs,
    executable: Executable,
    looping: Looping,
    idle: Mutex<Vec<BufReader<Session<'a>>>>,
    runs: AtomicUsize,
    misses: AtomicUsize,
}

impl<'a> Loop<'a> {
    fn of(programs: &'a Programs, executable: &Executable, limits: Limits) -> Option<Self> {
        let limits = Limits { cpu: LIFETIME, wall: LIFETIME, ..limits };
        let looping = programs.judge.builder().looping(executable, limits)?;
        let (idle, runs, misses) = Default::default();
        Some(Self { programs, executable: executable.clone(), looping, idle, runs, misses })
    }

    fn is_trusted(&self) -> bool {
        self.misses.load(Relaxed) < MOST_MISSES + self.runs.load(Relaxed) / RUNS_FOR_A_MISS
    }

    /// The exit status and the output, unless the process ended or took too long.
    fn run(&self, input: &Data, time: Duration) -> Option<(i32, Data)> {
        (self.is_trusted() && input.size().ok()? <= LARGEST_INPUT).then_some(())?;
        let reply = self.exchange(input, time).ok();
        if reply.is_some() { &self.runs } else { &self.misses }.fetch_add(1, Relaxed);
        reply
    }

    fn exchange(&self, input: &Data, time: Duration) -> Result<(i32, Data)> {
        let idle = self.idle.lock().pop();
        // The first input also loads the libraries.
        let time = if idle.is_some() { time } else { time + TIME_TO_LOAD };
        let (mut process, input) = (idle.map_or_else(|| self.start(), Ok)?, input.read()?);
        process.get_mut().deadline = Instant::now() + time;
        process.get_mut().write_all(&[format!("{}\n", input.len()).into_bytes(), input].concat())?;
        let header = line(&mut process)?;
        let (status, length) = header.split_once(' ').context("no reply")?;
        let (status, length) = (status.parse()?, length.parse::<u64>()?);
        ensure!(length <= LONGEST_OUTPUT, "too long");
        let mut output = vec![0; length as usize];
        process.read_exact(&mut output)?;
        self.idle.lock().push(process);
        Ok((status, output.into()))
    }

    fn start(&self) -> Result<BufReader<Session<'a>>> {
        let Executable { language, data, .. } = &self.executable;
        let files = NamedFiles::of(&self.programs.problem, &self.programs.fresh_test(), language, data)?;
        let mut request: Request = self.looping.request.clone();
        files.add_to(&mut request);
        let mut process = BufReader::new(self.programs.judge.sandbox.session(&request)?);
        process.get_mut().deadline = Instant::now() + TIME_TO_START;
        ensure!(line(&mut process)? == "ready", "not ready");
        Ok(process)
    }
}

fn line(process: &mut impl BufRead) -> Result<String> {
    let mut line = String::new();
    process.take(64).read_line(&mut line)?;
    Ok(line.trim_end().into())
}

/// What a quick look at one input shows.
pub enum Glance {
    Passes,
    /// With the right answer.
    Fails(Verdict, Data),
}

/// The loops of a submission and of the solver, where their languages have one.
pub struct Warm<'a> {
    problem: &'a Snapshot,
    executable: &'a Executable,
    submission: Option<Loop<'a>>,
    solver: Option<Loop<'a>>,
}

impl<'a> Warm<'a> {
    pub fn new(problem: &'a Snapshot, executable: &'a Executable) -> Self {
        let (programs, spec) = (&problem.programs, problem.problem());
        let is_plain =
            matches!(spec.kind, Kind::Streams) && spec.interactor.is_none() && spec.passes.is_none();
        let submission = || Loop::of(programs, executable, run::limits(spec, LIFETIME));
        let solver = || match programs.built(spec.solver.as_ref()?).ok()? {
            super::built::Built::Compiled(solver) => Loop::of(programs, &solver, programs.limits()),
            super::built::Built::Scripted(_) => None,
        };
        let (submission, solver) = if is_plain { (submission(), solver()) } else { (None, None) };
        Self { problem, executable, submission, solver }
    }

    fn loops(&self) -> impl Iterator<Item = &Loop<'a>> {
        self.submission.iter().chain(&self.solver).filter(|it| it.is_trusted())
    }

    pub fn is_on(&self) -> bool {
        self.loops().next().is_some()
    }

    /// Notes that an ordinary run did not bear a glance out.
    pub fn doubt(&self) {
        self.loops().for_each(|it| _ = it.misses.fetch_add(1, Relaxed));
    }

    pub fn turn_off(&self) {
        self.loops().for_each(|it| it.misses.store(usize::MAX / 2, Relaxed));
    }

    /// Whether one of the problem's tests passes in the submission's loop.
    pub fn passes(&self, test: &Test, case: &Case, time_limit: Duration) -> bool {
        let is_plain = test.is_only_input() && test.exit_status == 0 && !test.ignores_output;
        let warm = self.submission.as_ref().filter(|_| is_plain);
        let result = warm.and_then(|warm| self.run(warm, test, case, time_limit));
        result.is_some_and(|(verdict, score)| verdict == Verdict::Ac && score >= test.points)
    }

    /// `None` if only an ordinary run can tell, as with any fault of the problem.
    pub fn glance(&self, input: &Data, time_limit: Duration) -> Option<Glance> {
        self.is_on().then_some(())?;
        let (programs, test) = (&self.problem.programs, self.problem.programs.fresh_test());
        let solved = || self.solver.as_ref()?.run(input, TIME_TO_SOLVE).filter(|it| it.0 == 0).map(|it| it.1);
        let answer = solved().or_else(|| programs.maker().solve(input).ok())?;
        let case = Case { input: input.clone(), answer };
        let (verdict, score) = match self.submission.as_ref().filter(|it| it.is_trusted()) {
            Some(warm) => self.run(warm, &test, &case, time_limit)?,
            None => {
                let result =
                    self.problem.with_time_limit(time_limit).run(self.executable, &test, &case).ok()?;
                (result.verdict, result.score)
            }
        };
        let passes = verdict == Verdict::Ac && score >= test.points;
        Some(if passes { Glance::Passes } else { Glance::Fails(verdict, case.answer) })
    }

    fn run(&self, warm: &Loop, test: &Test, case: &Case, time_limit: Duration) -> Option<(Verdict, f64)> {
        let programs = &self.problem.programs;
        let (0, output) =
            warm.run(&case.input, programs.multiplied(time_limit, &self.executable.language).ok()?)?
        else {
            return Some((Verdict::Rte, 0.0));
        };
        let ruling = programs.checker().check(test, case, &output).ok()?;
        Some((if ruling.accepted { Verdict::Ac } else { Verdict::Wa }, ruling.score))
    }
}
