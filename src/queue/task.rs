//! What a job asks for, and the one function that does it on whichever machine.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use crate::judge::shrink::{self, Counterexample, Search};
use crate::judge::{Judge, Judgement, Options, Snapshot, TestResult};
use crate::language::Program;

#[derive(Clone, Serialize, Deserialize)]
pub enum Task {
    Judge(Options),
    /// Run this input, which nothing checks.
    Try(String),
    Shrink(Shrink),
}

/// The parts of a [`Search`] that a job can carry.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Shrink {
    pub budget: Duration,
    pub hidden_tests: bool,
    pub first: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Judged(Judgement),
    /// The run, or the log of a failed build.
    Tried(Result<TestResult, String>),
    Shrunk(Option<Counterexample>),
}

impl Task {
    /// A bug that one submission meets costs only that job.
    pub fn perform(&self, judge: &Judge, problem: &Snapshot, program: &Program) -> Result<Answer> {
        catch_unwind(AssertUnwindSafe(|| self.answer(judge, problem, program)))
            .unwrap_or_else(|_| Err(anyhow!("the judge crashed; see its log")))
    }

    fn answer(&self, judge: &Judge, problem: &Snapshot, program: &Program) -> Result<Answer> {
        Ok(match self {
            Self::Judge(options) => {
                Answer::Judged(judge.judge_examined(problem, program, options, &|_| ())?)
            }
            Self::Try(input) => {
                let program = program.with_ordinary_link();
                Answer::Tried(problem.run_unchecked(&program, input.as_bytes())?)
            }
            &Self::Shrink(Shrink { budget, hidden_tests, ref first }) => {
                let terms = Search { budget, hidden_tests, first, ..Search::default() };
                Answer::Shrunk(
                    shrink::explain(problem, program, &terms)?.ok().and_then(|it| it.counterexample),
                )
            }
        })
    }
}
