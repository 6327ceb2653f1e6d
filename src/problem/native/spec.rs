//! `problem.toml`, as it is typed.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::files::spec::{Size, Span};
use crate::problem::described::{FunctionSpec, InputSpec};
use crate::problem::{BuildRules, Protocol};

pub const FORMAT: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub title: String,
    pub languages: Option<Vec<String>>,
    #[serde(default)]
    pub stress: StressSpec,
    #[serde(default)]
    pub build: BTreeMap<String, BuildRules>,
    #[serde(default)]
    pub io: IoSpec,
    pub suite: Option<SuiteSpec>,
    pub input: Option<InputSpec>,
    #[serde(default)]
    pub functions: BTreeMap<String, FunctionSpec>,
    #[serde(default)]
    pub limits: LimitsSpec,
    pub model: Option<ModelSpec>,
    #[serde(default)]
    pub checker: CheckerSpec,
    #[serde(default)]
    pub programs: ProgramsSpec,
    #[serde(default)]
    pub portable: PortableSpec,
    #[serde(default)]
    pub bounds: BTreeMap<String, [i64; 2]>,
    #[serde(default)]
    pub groups: Vec<GroupSpec>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LimitsSpec {
    pub time: Option<Span>,
    pub memory: Option<Size>,
    pub output: Option<Size>,
    pub passes: Option<u32>,
    pub code: Option<Size>,
    pub multipliers: Option<bool>,
    #[serde(default)]
    pub processes: bool,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IoSpec {
    pub input: Option<String>,
    pub output: Option<String>,
    pub submit: Option<Submit>,
    pub outputs: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Submit {
    Program,
    Outputs,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SuiteSpec {
    pub framework: Option<String>,
    pub command: Vec<String>,
    pub run_disabled: bool,
    pub exclude: Vec<String>,
    /// The list of cases, for a copy that has no accepted solution to take it from.
    pub cases: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StressSpec {
    #[serde(default)]
    pub calls: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelSpec {
    pub name: Option<String>,
    pub file: Option<String>,
    #[serde(default)]
    pub options: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckerSpec {
    pub kind: Option<CheckerKind>,
    pub ignore_case: Option<bool>,
    pub tolerance: Option<f64>,
    pub exact_integers: Option<bool>,
    pub accept: Option<Accept>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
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
#[serde(rename_all = "lowercase")]
pub enum Accept {
    Shortest,
    Valid,
    Partial,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProgramsSpec {
    pub generator: Option<String>,
    pub validator: Option<String>,
    pub solver: Option<String>,
    pub checker: Option<String>,
    pub interactor: Option<String>,
    #[serde(default)]
    pub protocol: Protocol,
    /// Headers and modules that the programs share.
    #[serde(default)]
    pub shared: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PortableSpec {
    pub checker: Option<String>,
    pub validator: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupSpec {
    pub name: String,
    pub points: Option<f64>,
    pub scoring: Option<Scoring>,
    #[serde(default)]
    pub requires: Vec<String>,
    /// Patterns of a suite's cases.
    #[serde(default)]
    pub cases: Vec<String>,
    pub public: Option<bool>,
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
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    All,
    Each,
}
