//! The parts of `problem.xml` that bear on judging.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Descriptor {
    #[serde(default)]
    pub names: List<Name>,
    #[serde(default)]
    pub statements: List<Statement>,
    pub judging: Judging,
    #[serde(default)]
    pub files: Files,
    pub assets: Assets,
}

/// An element that only wraps others.
#[derive(Deserialize)]
pub struct List<T> {
    #[serde(rename = "$value", default = "Vec::new")]
    pub items: Vec<T>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new() }
    }
}

#[derive(Deserialize)]
pub struct Name {
    #[serde(rename = "@language")]
    pub language: String,
    #[serde(rename = "@value")]
    pub value: String,
}

#[derive(Deserialize)]
pub struct Statement {
    #[serde(rename = "@language")]
    pub language: String,
    #[serde(rename = "@path")]
    pub path: String,
}

#[derive(Deserialize)]
pub struct Judging {
    #[serde(rename = "@input-file", default)]
    pub input_file: String,
    #[serde(rename = "@output-file", default)]
    pub output_file: String,
    #[serde(rename = "@run-count")]
    pub run_count: Option<u32>,
    #[serde(rename = "@treat-points-from-checker-as-percent", default)]
    pub points_as_percent: bool,
    #[serde(rename = "testset")]
    pub testsets: Vec<Testset>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Testset {
    #[serde(rename = "@name", default)]
    pub name: String,
    pub time_limit: u64,
    pub memory_limit: u64,
    pub test_count: Option<usize>,
    pub input_path_pattern: String,
    pub answer_path_pattern: String,
    #[serde(default)]
    pub tests: List<Test>,
    #[serde(default)]
    pub groups: List<Group>,
}

#[derive(Clone, Default, Deserialize)]
pub struct Test {
    #[serde(rename = "@cmd")]
    pub command: Option<String>,
    #[serde(rename = "@from-file")]
    pub from_file: Option<String>,
    #[serde(rename = "@sample", default)]
    pub sample: bool,
    #[serde(rename = "@group")]
    pub group: Option<String>,
    #[serde(rename = "@points")]
    pub points: Option<f64>,
}

#[derive(Deserialize)]
pub struct Group {
    #[serde(rename = "@name")]
    pub name: String,
    #[serde(rename = "@points")]
    pub points: Option<f64>,
    #[serde(rename = "@points-policy", default)]
    pub points_policy: String,
    #[serde(default)]
    pub dependencies: List<Dependency>,
}

#[derive(Deserialize)]
pub struct Dependency {
    #[serde(rename = "@group")]
    pub group: String,
}

#[derive(Default, Deserialize)]
pub struct Files {
    #[serde(default)]
    pub resources: List<Resource>,
    #[serde(default)]
    pub executables: List<SourceEntry>,
}

#[derive(Deserialize)]
pub struct Resource {
    #[serde(rename = "@path")]
    pub path: String,
    /// The languages that it is for, such as `cpp.*`.
    #[serde(rename = "@for-types", default)]
    pub for_types: String,
    /// The kinds of program that it is built into, beyond the jury's own.
    #[serde(default)]
    pub assets: List<Asset>,
}

#[derive(Deserialize)]
pub struct Asset {
    #[serde(rename = "@name")]
    pub name: String,
}

#[derive(Deserialize)]
pub struct Assets {
    pub checker: Option<SourceEntry>,
    pub interactor: Option<SourceEntry>,
    pub validator: Option<SourceEntry>,
    pub scorer: Option<SourceEntry>,
    #[serde(default)]
    pub validators: List<SourceEntry>,
    #[serde(default)]
    pub solutions: List<SourceEntry>,
}

#[derive(Deserialize)]
pub struct SourceEntry {
    #[serde(rename = "@tag", default)]
    pub tag: String,
    pub source: Source,
}

#[derive(Deserialize)]
pub struct Source {
    #[serde(rename = "@path")]
    pub path: String,
    #[serde(rename = "@type", default)]
    pub kind: String,
}
