//! `problem.toml`, as it is typed.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::files::spec::{Size, Span};
use crate::problem::described::{FunctionSpec, InputSpec};
use crate::problem::{BuildRules, Protocol};

pub const FORMAT: u32 = 1;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Spec {
    /// The version of this format.
    #[serde(rename = "format")]
    _format: Option<u32>,
    /// Heads the statement and the pages.
    pub title: String,
    /// The languages that a submission may be in; by default all.
    pub languages: Option<Vec<String>>,
    /// How `minos stress` makes inputs.
    #[serde(default)]
    pub stress: StressSpec,
    /// Compiler flags and forbidden names, by language.
    #[serde(default)]
    pub build: BTreeMap<String, BuildRules>,
    /// Named files in place of the standard streams, or outputs in place of a program.
    #[serde(default)]
    pub io: IoSpec,
    /// Judges by a test suite.
    pub suite: Option<SuiteSpec>,
    /// A description of the input, which validates, generates and shrinks.
    pub input: Option<InputSpec>,
    /// The functions that a submission defines, by name.
    #[serde(default)]
    pub functions: BTreeMap<String, FunctionSpec>,
    /// What a submission may use on each test.
    #[serde(default)]
    pub limits: LimitsSpec,
    /// The puzzle that generates, validates, solves and checks.
    pub model: Option<ModelSpec>,
    /// How an output is compared with the answer.
    #[serde(default)]
    pub checker: CheckerSpec,
    /// The problem's own programs.
    #[serde(default)]
    pub programs: ProgramsSpec,
    /// Programs that stand in for the model in an exported package.
    #[serde(default)]
    pub portable: PortableSpec,
    /// The least and the greatest value that the tests must reach, by name.
    #[serde(default)]
    pub bounds: BTreeMap<String, [i64; 2]>,
    /// The groups of tests, in the order in which they are judged.
    #[serde(default)]
    pub groups: Vec<GroupSpec>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct LimitsSpec {
    /// CPU time, times the language's time multiplier; by default "1s".
    pub time: Option<Span>,
    /// By default "256MiB".
    pub memory: Option<Size>,
    /// The size of standard output; by default "8MiB".
    pub output: Option<Size>,
    /// Makes the problem multi-pass, with at most so many passes.
    pub passes: Option<u32>,
    /// The size of a submission.
    pub code: Option<Size>,
    /// With `false`, every language has the same time.
    pub multipliers: Option<bool>,
    /// Whether a submission may start processes.
    #[serde(default)]
    pub processes: bool,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct IoSpec {
    /// The file that the program reads.
    pub input: Option<String>,
    /// The file that the program writes.
    pub output: Option<String>,
    /// What is handed in.
    pub submit: Option<Submit>,
    /// What each submitted output is named.
    pub outputs: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Submit {
    Program,
    Outputs,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SuiteSpec {
    /// Such as "pytest", "junit" or "gtest".
    pub framework: Option<String>,
    /// In place of a framework, a command that writes JUnit XML to the path in `MINOS_REPORT`.
    pub command: Vec<String>,
    /// Also run the cases that are marked as skipped.
    pub run_disabled: bool,
    /// Patterns of cases to leave out.
    pub exclude: Vec<String>,
    /// The list of cases, for a copy that has no accepted solution to take it from.
    pub cases: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct StressSpec {
    /// Generator calls that make small inputs.
    #[serde(default)]
    pub calls: Vec<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ModelSpec {
    /// A bundled model.
    pub name: Option<String>,
    /// Or a model of your own.
    pub file: Option<String>,
    /// Handed to the model with every question.
    #[serde(default)]
    pub options: Vec<String>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CheckerSpec {
    /// What counts as a right output.
    pub kind: Option<CheckerKind>,
    /// Whether capitals and small letters are the same.
    pub ignore_case: Option<bool>,
    /// The absolute or relative error that `floats` allows; by default 1e-6.
    pub tolerance: Option<f64>,
    /// With `false`, `floats` allows the error between two integers too.
    pub exact_integers: Option<bool>,
    /// Which routes `path` accepts.
    pub accept: Option<Accept>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum CheckerKind {
    Tokens,
    Exact,
    Floats,
    Lines,
    Path,
    Program,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Accept {
    Shortest,
    Valid,
    Partial,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ProgramsSpec {
    /// Prints an input, given arguments and a seed.
    pub generator: Option<String>,
    /// Says whether an input is valid.
    pub validator: Option<String>,
    /// Prints the answer, for tests that have none.
    pub solver: Option<String>,
    /// Rules on an output.
    pub checker: Option<String>,
    /// Talks with the submission, then rules as a checker does.
    pub interactor: Option<String>,
    /// How the checker, the validator and the interactor are called.
    #[serde(default)]
    pub protocol: Protocol,
    /// Headers and modules that the programs share.
    #[serde(default)]
    pub shared: Vec<String>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct PortableSpec {
    /// Rules on an output as the model does.
    pub checker: Option<String>,
    /// Rules on an input as the model does.
    pub validator: Option<String>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct GroupSpec {
    /// Its folder in `tests/`.
    pub name: String,
    /// Groups without points share what the others leave of 100.
    pub points: Option<f64>,
    /// With "all" the group earns what its worst test does; with "each" every test earns a share.
    pub scoring: Option<Scoring>,
    /// Earlier groups that must pass for this one to earn anything.
    #[serde(default)]
    pub requires: Vec<String>,
    /// Patterns of a suite's cases.
    #[serde(default)]
    pub cases: Vec<String>,
    /// Whether feedback pages and contests show its tests; by default only for `sample`.
    pub public: Option<bool>,
    /// With `false`, generated tests stay in the cache, out of the folder.
    pub stored: Option<bool>,
    /// How many tests Minos is to choose from the description.
    pub generate: Option<usize>,
    /// Narrower types, by name.
    #[serde(default)]
    pub values: BTreeMap<String, String>,
    /// The only functions that its tests call.
    #[serde(default)]
    pub functions: Vec<String>,
    /// Generator calls, by the name of the test that each makes.
    #[serde(default)]
    pub tests: BTreeMap<String, String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    All,
    Each,
}

#[cfg(test)]
mod schemas {
    use super::*;
    use crate::files::schema::assert_current;

    #[test]
    fn the_schema_is_current() {
        assert_current::<Spec>("problem", FORMAT);
    }
}
