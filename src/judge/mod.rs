//! Prepares a problem, then builds, runs, checks and scores a submission. Emits events, never prints.

mod built;
mod calls;
mod check;
mod chosen;
mod clean;
mod command;
mod data;
mod examine;
mod fairness;
mod hints;
mod inputs;
mod join;
mod judgement;
mod labels;
mod maker;
mod model;
mod named_files;
mod needs;
mod outputs;
mod programs;
mod run;
mod schedule;
mod score;
mod script;
pub mod shrink;
mod snapshot;
mod suite;
mod time_limit;
mod view;
mod warm;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use check::{Checking, Ruling};
pub use clean::clean;
pub use data::Data;
pub use examine::{examine, submission_of};
pub use judgement::{Evidence, Excerpt, GroupResult, Judgement, TestResult, plain_number};
pub use labels::{broken_rule, extent_for};
pub use maker::{Case, Maker, Sample};
pub use model::Model;
pub use needs::Needs;
pub use programs::Programs;
pub use snapshot::Snapshot;
pub use view::{Access, Exhibit, StudentView, TestView};

use crate::base::Blame;
use crate::files::cache::Cache;
use crate::language::{Build, Builder, Languages, Program, Submission};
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
    /// Who will read the result. The first failure that they may see is run again under the sanitizers.
    pub reader: Option<Access>,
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
    pub fn programs(&self, problem: Problem) -> Programs {
        self.hide(&problem.origin);
        Programs::new(self.clone(), problem)
    }

    pub fn snapshot(&self, problem: Problem, events: Events) -> Result<Snapshot> {
        self.programs(problem).snapshot(events)
    }

    /// Examines a submission, and judges it.
    pub fn judge(
        &self,
        problem: &Snapshot,
        submission: &Submission,
        options: &Options,
        events: Events,
    ) -> Result<Judgement> {
        let program = problem.examine(submission);
        self.with_verdict(problem, program.and_then(|it| self.judge_examined(problem, &it, options, events)))
    }

    /// The one judging path. It fails only where the files or the machine are to blame; other faults are a JE.
    pub fn judge_examined(
        &self,
        problem: &Snapshot,
        program: &Program,
        options: &Options,
        events: Events,
    ) -> Result<Judgement> {
        let judged = match problem.problem().kind.suite() {
            Some(suite) => suite::judge(problem, suite, program, options, events),
            None => fairness::judge(problem, program, options, events),
        };
        let judged = self.with_verdict(problem, judged);
        judged.map(|it| Judgement { snapshot: problem.name(), ..it }.in_language(&program.language))
    }

    fn with_verdict(&self, problem: &Snapshot, judged: Result<Judgement>) -> Result<Judgement> {
        judged.or_else(|error| match Blame::of(&error).has_no_verdict() {
            true => Err(error),
            false => {
                Ok(Judgement { snapshot: problem.name(), ..self.judge_error(problem.problem(), &error) })
            }
        })
    }

    /// How a program that always prints `output` would fare. It is no use for an interactive problem.
    pub fn judge_constant(&self, problem: &Snapshot, output: &Data, options: &Options) -> Judgement {
        let results = schedule::run_each(problem, options, &|_| (), |test, case| {
            let Ruling { accepted, score, message, .. } =
                problem.programs.checker().check(test, case, output)?;
            let verdict = if accepted { Verdict::Ac } else { Verdict::Wa };
            Ok(TestResult { score, ..TestResult::of(test, verdict, message) })
        });
        let mut judgement = self.unjudged(problem.problem());
        score::add_up(&mut judgement, problem.problem(), results);
        judgement
    }

    /// The JE of a submission that a fault kept from being judged at all.
    pub fn judge_error(&self, problem: &Problem, error: &anyhow::Error) -> Judgement {
        self.unjudged(problem).with_error(error)
    }

    /// Builds one variant of a program, and runs the tests on it.
    fn judge_build(
        problem: &Snapshot,
        build: &Build,
        options: &Options,
        events: Events,
    ) -> Result<Judgement> {
        let mut judgement = problem.programs.judge.unjudged(problem.problem());
        let executable = match build {
            Build::Ready(executable) => executable,
            Build::Failed { log, lack } => {
                let (compile_log, lack) = (log.clone(), lack.clone());
                return Ok(Judgement { verdict: Verdict::Ce, compile_log, lack, ..judgement });
            }
        };
        judgement.compile_log.clone_from(&executable.log);
        let results = schedule::run_tests(problem, executable, options, events);
        score::add_up(&mut judgement, problem.problem(), results);
        judgement.lack = judgement.tests.iter().find_map(|test| test.lack.clone());
        Ok(judgement)
    }

    fn unjudged(&self, problem: &Problem) -> Judgement {
        Judgement {
            verdict: Verdict::Je,
            score: 0.0,
            max_score: problem.max_score(),
            language: String::new(),
            snapshot: String::new(),
            isolation: self.isolation(),
            time_limit_ms: 0,
            notes: Vec::new(),
            compile_log: String::new(),
            hidden_log: String::new(),
            error: None,
            lack: None,
            groups: problem.groups.iter().map(GroupResult::not_run).collect(),
            tests: Vec::new(),
        }
    }
}
