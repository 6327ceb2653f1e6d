//! Prepares a problem, then builds, runs, checks and scores a submission. Emits events, never prints.

mod built;
mod cases;
mod check;
mod clean;
mod data;
mod hints;
mod judgement;
mod keys;
mod labels;
mod needs;
mod own_model;
mod parallel;
mod prepare;
mod program;
mod run;
mod schedule;
mod score;
mod script;
pub mod shrink;
mod time_limit;
mod tools;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use cases::{Case, Sample};
pub use check::Ruling;
pub use clean::clean;
pub use data::Data;
pub use judgement::{Evidence, Excerpt, GroupResult, Judgement, TestResult, plain_number};
pub use labels::{broken_rule, extent_for};
pub use parallel::{cores, map_in_parallel, try_in_parallel};
pub use prepare::Prepared;
pub use program::submission_of;
pub use tools::Tools;

use crate::files::cache::Cache;
use crate::language::{Build, Builder, Languages, MissingToolchain, Program, Submission, Unjudgeable};
use crate::problem::{Problem, Verdict};
use crate::sandbox::{Isolation, Sandbox};

/// Told of progress. `&|_| ()` ignores it.
pub type Events<'a> = &'a (dyn Fn(Event) + Sync);

pub enum Event {
    Preparing {
        done: usize,
        total: usize,
    },
    /// The jury's solutions are being timed, to derive the time limit.
    Timing,
    Building,
    Running {
        total: usize,
    },
    Tested,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Options {
    /// How many tests may run at once.
    pub jobs: usize,
    pub extent: Extent,
    /// The indices of the only tests to run.
    pub only: Option<Vec<usize>>,
}

/// How far judging goes on after a failure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Extent {
    FirstFailure,
    /// As far as the score can still change.
    #[default]
    Scoring,
    /// Until a test gets this verdict.
    Until(Verdict),
    All,
}

#[derive(Clone)]
pub struct Judge {
    sandbox: Arc<Sandbox>,
    builder: Arc<Builder>,
    cache: Cache,
    /// Whether other machines judge too, so that a checker need not build on this one.
    delegates: bool,
}

impl Judge {
    pub fn open(no_sandbox: bool) -> Result<Self> {
        let cache = Cache::open()?;
        let sandbox = Arc::new(Sandbox::open(no_sandbox)?);
        sandbox.hide(cache.root());
        let builder = Arc::new(Builder::new(Languages::load()?, sandbox.clone(), cache.clone()));
        Ok(Self { sandbox, builder, cache, delegates: false })
    }

    /// A judge that prepares a problem even if it lacks the toolchain for its checker.
    pub fn delegating(self) -> Self {
        Self { delegates: true, ..self }
    }

    pub fn builder(&self) -> &Builder {
        &self.builder
    }

    pub fn languages(&self) -> &Languages {
        self.builder.languages()
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn isolation(&self) -> Isolation {
        self.sandbox.isolation()
    }

    /// Makes a file or folder unreadable to programs, even if it is stored among the system's.
    pub fn hide(&self, path: &Path) {
        self.sandbox.hide(path);
    }

    /// The problem's own programs, each built when it is first needed.
    pub fn tools(&self, problem: Problem) -> Tools {
        self.hide(&problem.origin);
        Tools::new(self.clone(), problem)
    }

    /// Builds the checker, makes the tests that are not files, and settles the time limit.
    pub fn prepare(&self, problem: Problem, events: Events) -> Result<Prepared> {
        self.tools(problem).prepare(events)
    }

    /// The one judging path. It fails only with [`Unjudgeable`] or [`MissingToolchain`]; other faults are a JE.
    pub fn judge(
        &self,
        problem: &Prepared,
        submission: &Submission,
        options: &Options,
        events: Events,
    ) -> Result<Judgement> {
        let mut judgement = self.unjudged(problem.problem());
        match self.fill_in(&mut judgement, problem, submission, options, events) {
            Err(error) if error.is::<Unjudgeable>() || error.is::<MissingToolchain>() => Err(error),
            Err(error) => Ok(judgement.spoiled_by(&error)),
            Ok(()) => Ok(judgement),
        }
    }

    /// How a program that always prints `output` would fare. It is no use for an interactive problem.
    pub fn judge_constant(&self, problem: &Prepared, output: &Data, options: &Options) -> Judgement {
        let results = schedule::run_each(problem, options, &|_| (), |test, case| {
            let Ruling { accepted, score, message, .. } = problem.tools.check(test, case, output)?;
            let verdict = if accepted { Verdict::Ac } else { Verdict::Wa };
            Ok(TestResult { score, ..TestResult::of(test, verdict, message) })
        });
        let mut judgement = self.unjudged(problem.problem());
        score::add_up(&mut judgement, problem.problem(), results);
        judgement
    }

    /// The JE of a submission that a fault kept from being judged at all.
    pub fn judge_error(&self, problem: &Problem, error: &anyhow::Error) -> Judgement {
        self.unjudged(problem).spoiled_by(error)
    }

    /// Builds a submission together with the files that the problem adds to it.
    pub fn build(&self, problem: &Problem, submission: &Submission) -> Result<(Program, Build)> {
        let program = program::examine(self.languages(), problem, submission)?;
        let build = self.builder.build(&program)?;
        Ok((program, build))
    }

    fn fill_in(
        &self,
        judgement: &mut Judgement,
        problem: &Prepared,
        submission: &Submission,
        options: &Options,
        events: Events,
    ) -> Result<()> {
        events(Event::Building);
        let (program, build) = self.build(problem.problem(), submission)?;
        judgement.time_limit_ms = problem.time_limit_for(&program.language)?.as_millis() as u64;
        (judgement.language, judgement.notes) = (program.language, program.notes);
        judgement
            .notes
            .extend(problem.problem().missing_tests.iter().map(|missing| format!("the problem {missing}")));
        let executable = match build {
            Build::Ready(executable) => executable,
            Build::Failed { log, lack } => {
                (judgement.verdict, judgement.compile_log, judgement.lack) = (Verdict::Ce, log, lack);
                return Ok(());
            }
        };
        judgement.compile_log.clone_from(&executable.log);
        let results = schedule::run_tests(problem, &executable, options, events);
        score::add_up(judgement, problem.problem(), results);
        if !judgement.is_solved() {
            judgement.lack = judgement.tests.iter().find_map(|test| test.lack.clone()).or(program.lack);
        }
        Ok(())
    }

    fn unjudged(&self, problem: &Problem) -> Judgement {
        Judgement {
            verdict: Verdict::Je,
            score: 0.0,
            max_score: problem.max_score(),
            language: String::new(),
            isolation: self.isolation(),
            time_limit_ms: 0,
            notes: Vec::new(),
            compile_log: String::new(),
            error: None,
            lack: None,
            groups: problem.groups.iter().map(GroupResult::not_run).collect(),
            tests: Vec::new(),
        }
    }
}
