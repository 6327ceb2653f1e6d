//! Gets a problem ready to judge: every test as a pair of files, the checker built, the time limit known.

use std::time::Duration;

use anyhow::Result;

use super::{Case, Events, Sample, Tools, time_limit};
use crate::problem::Problem;

#[derive(Clone)]
pub struct Prepared {
    pub tools: Tools,
    /// One for each of the problem's tests.
    pub cases: Vec<Case>,
    /// Before any language's allowance.
    pub time_limit: Duration,
}

impl Prepared {
    pub fn problem(&self) -> &Problem {
        &self.tools.problem
    }

    pub fn time_limit_for(&self, language: &str) -> Result<Duration> {
        let allowance = self.tools.judge.languages().get(language)?.time_allowance;
        Ok(if self.problem().limits.allowances {
            self.time_limit.mul_f64(allowance)
        } else {
            self.time_limit
        })
    }

    pub fn samples(&self) -> Result<Vec<Sample>> {
        self.tools.samples()
    }
}

impl Tools {
    pub fn prepare(self, events: Events) -> Result<Prepared> {
        // A broken checker is found now, not on the first student.
        self.checker_key()?;
        let cases = self.cases(events)?;
        time_limit::settle(Prepared { tools: self, cases, time_limit: Duration::ZERO }, events)
    }
}
