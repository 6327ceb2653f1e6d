//! Labelled solutions, and what each label demands.

use std::ops::RangeInclusive;

use super::{JuryProgram, Verdict};

#[derive(Clone, Debug)]
pub struct Solution {
    /// Such as `accepted/bfs.py`.
    pub name: String,
    /// The format's own word, such as `wrong_answer`.
    pub label: String,
    pub program: JuryProgram,
    pub rules: Vec<Rule>,
    /// A verdict that ends the judging, in a format that does not run every test.
    pub settled_by: Option<Verdict>,
    /// The tests on which its running time counts towards a derived time limit.
    pub timed_tests: Vec<usize>,
}

impl Solution {
    /// One in a folder that its format does not know has nothing to be held to.
    pub fn is_labelled(&self) -> bool {
        !self.rules.is_empty()
    }

    pub fn is_accepted(&self) -> bool {
        self.label == "accepted"
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    /// The indices of the tests that it speaks of; all of them if `None`.
    pub tests: Option<Vec<usize>>,
    pub demand: Demand,
}

impl From<Demand> for Rule {
    fn from(demand: Demand) -> Self {
        Self { tests: None, demand }
    }
}

#[derive(Clone, Debug)]
pub enum Demand {
    /// The first test that fails has one of these verdicts; `Ac` stands for no failure.
    First(Vec<Verdict>),
    /// Every test has one of these verdicts.
    Only(Vec<Verdict>),
    /// Some test has one of these verdicts.
    Any(Vec<Verdict>),
    /// The named group, or else the whole problem, earns this many points.
    Score(Option<String>, RangeInclusive<f64>),
    /// The checker says this on some test.
    Message(String),
}
