//! Tests, and the groups that score them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{JuryProgram, Narrowing};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Test {
    /// With its group, such as `small/03`.
    pub name: String,
    pub public: bool,
    /// What it earns when accepted in full.
    pub points: f64,
    /// The scores that a checker may give in place of `points`; with `None`, they are ignored.
    pub checker_scores: Option<RangeInclusive<f64>>,
    /// Where this is missing, `recipe` makes the input.
    pub input: Option<PathBuf>,
    /// Where this is missing, the solver makes the answer.
    pub answer: Option<PathBuf>,
    pub recipe: Option<Recipe>,
    pub checker_args: Vec<String>,
    /// By the validator's name; those under `""` serve the other validators.
    pub validator_args: BTreeMap<String, Vec<String>>,
    #[serde(default, skip_serializing_if = "Narrowing::is_empty")]
    pub narrowing: Narrowing,
    /// Arguments for the submission itself.
    pub program_args: Vec<String>,
    /// A folder whose files the submission finds in its working directory.
    pub files: Option<PathBuf>,
    /// The exit status that is right.
    pub exit_status: i32,
    /// A folder of the files that the submission must leave.
    pub expected: Option<PathBuf>,
    /// In a suite, the framework's name for it.
    pub case: Option<String>,
    /// Whether it has no answer, since only its files or its exit status count.
    pub ignores_output: bool,
    /// What a statement shows of a sample in place of its input and answer.
    pub shown_input: Option<PathBuf>,
    pub shown_output: Option<PathBuf>,
}

impl Test {
    /// Whether it has no arguments, and no files to give or to expect.
    pub fn is_only_input(&self) -> bool {
        self.program_args.is_empty() && self.files.is_none() && self.expected.is_none()
    }

    pub fn is_sample(&self) -> bool {
        self.name.starts_with("sample/")
    }

    pub fn is_chosen(&self) -> bool {
        self.recipe.as_ref().is_some_and(|recipe| recipe.chosen.is_some())
    }

    /// The best score that its checker may give, where that is stated.
    pub fn most_points(&self) -> f64 {
        let stated = self.checker_scores.as_ref().map(|scores| *scores.end());
        stated.filter(|most| most.is_finite()).unwrap_or(self.points)
    }
}

/// A generator call, or a test that Minos chooses from the description.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recipe {
    /// A generator that takes `args` alone. Otherwise the problem's own is called, with a seed.
    pub program: Option<JuryProgram>,
    pub args: Vec<String>,
    /// Whether `minos gen` keeps the test in the problem's folder.
    pub stored: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chosen: Option<Chosen>,
}

/// A test's place among those that Minos chooses for its group.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Chosen {
    pub index: usize,
    pub count: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub public: bool,
    /// The most that it can earn.
    pub points: f64,
    pub aggregate: Aggregate,
    /// Whether a rejected member ends the group.
    pub stops_at_failure: bool,
    pub passes_if: PassesIf,
    /// Earlier groups that must pass, as must those that they require, for this one to earn anything.
    pub requires: Vec<String>,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Member {
    /// An index into the problem's tests.
    Test(usize),
    Group(Group),
}

/// When a group counts as accepted within the group above it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PassesIf {
    #[default]
    AllPass,
    AnyPasses,
    Always,
}

/// Drops the noise that adding equal shares leaves, so that full marks equal the maximum.
pub fn round_points(points: f64) -> f64 {
    // Adding zero turns the negative zero of an empty sum into a plain one.
    (points * 1e6).round() / 1e6 + 0.0
}

/// How a group's score follows from those of its members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aggregate {
    #[default]
    Least,
    Greatest,
    Sum,
    Mean,
}

impl Aggregate {
    pub fn of(self, scores: &[f64]) -> f64 {
        let fold = |combine: fn(f64, f64) -> f64| scores.iter().copied().reduce(combine).unwrap_or(0.0);
        match self {
            Self::Least => fold(f64::min),
            Self::Greatest => fold(f64::max),
            Self::Sum => fold(|a, b| a + b),
            Self::Mean => fold(|a, b| a + b) / scores.len().max(1) as f64,
        }
    }
}

impl Group {
    /// The indices of its tests at any depth, in order.
    pub fn tests(&self) -> Vec<usize> {
        self.members.iter().flat_map(Member::tests).collect()
    }

    pub fn subgroups(&self) -> Vec<&Group> {
        self.members
            .iter()
            .filter_map(|member| if let Member::Group(group) = member { Some(group) } else { None })
            .collect()
    }
}

impl Member {
    pub fn tests(&self) -> Vec<usize> {
        match self {
            Self::Test(index) => vec![*index],
            Self::Group(group) => group.tests(),
        }
    }
}
