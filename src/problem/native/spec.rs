//! `problem.toml`, as it is typed.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::files::spec::{Size, Span};

pub const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub title: String,
    pub languages: Option<Vec<String>>,
    #[serde(default)]
    pub stress: StressSpec,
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
    #[serde(default)]
    pub scoring: Scoring,
    pub public: Option<bool>,
    pub stored: Option<bool>,
    /// Generator calls, by the name of the test that each makes.
    #[serde(default)]
    pub tests: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    #[default]
    All,
    Each,
}
