//! The assignment file, as it is typed.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::files::spec::Span;
use crate::late::{Due, Exception, Percent, Policy};

pub const FORMAT: u32 = 1;
const MOST_POINTS: f64 = 1e6;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spec {
    #[serde(rename = "format")]
    _format: u32,
    pub title: Option<String>,
    pub column: Option<String>,
    pub roster: Option<PathBuf>,
    pub id_column: Option<String>,
    pub group_column: Option<String>,
    pub out_of: Option<Points>,
    pub languages: Option<Vec<String>>,
    pub credit: Credit,
    pub attempt: Option<Counted>,
    pub missing: Missing,
    pub show_hidden: bool,
    pub seed: Option<String>,
    pub encoding: Option<String>,
    pub due: Option<Due>,
    pub zone: Option<String>,
    pub late: Policy,
    pub problems: Vec<ProblemSpec>,
    pub parts: Vec<super::parts::PartSpec>,
    pub students: BTreeMap<String, Adjustment>,
    pub groups: BTreeMap<String, Vec<StudentName>>,
    pub owners: BTreeMap<String, StudentName>,
    pub settle: BTreeMap<String, Settlement>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProblemSpec {
    pub problem: PathBuf,
    pub name: Option<String>,
    pub weight: Option<Points>,
    #[serde(default)]
    pub patterns: Vec<Pattern>,
    pub languages: Option<Vec<String>>,
    pub credit: Option<Credit>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// As the problem scores itself.
    #[default]
    Group,
    /// Each test that passes earns its share of its group.
    Test,
}

/// Which of a student's attempts counts.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Counted {
    /// The last one on time, unless a late one earns more after its penalty.
    Last,
    /// The one that earns most after its penalty.
    Best,
}

/// The grade of a student who sent nothing.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Missing {
    #[default]
    Zero,
    Blank,
}

/// The teacher's decision for all who wait for one cause.
#[derive(Clone, Copy, PartialEq)]
pub enum Settlement {
    /// What the tests gave stands.
    Judged,
    Share(Percent),
}

impl<'de> Deserialize<'de> for Settlement {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer).unwrap_or_default();
        let settlement =
            Percent::parse(&text).map(Self::Share).or((text == "judged").then_some(Self::Judged));
        settlement
            .ok_or_else(|| D::Error::custom(r#"expected "judged", or a share of the points such as "50%""#))
    }
}

/// What the teacher decided for one student.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adjustment {
    pub extension: Option<Span>,
    pub due: Option<Due>,
    pub late_penalty: Option<Percent>,
    pub total: Option<Points>,
    /// Added to the total, or taken from it.
    pub bonus: Option<Points>,
    pub deduction: Option<Points>,
    pub reason: Option<String>,
    /// By the name of a problem or of a part. `files` is by the problem's.
    pub scores: BTreeMap<String, Points>,
    pub files: BTreeMap<String, Pattern>,
    pub language: Option<String>,
    pub encoding: Option<String>,
    pub comment: Option<String>,
}

impl Adjustment {
    pub fn exception(&self) -> Exception {
        Exception { due: self.due, extension: self.extension, penalty: self.late_penalty }
    }
}

/// An id, a name or an e-mail address. An id that is a number needs no quotes.
#[derive(Clone)]
pub struct StudentName(pub String);

impl<'de> Deserialize<'de> for StudentName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(deserializer)? {
            toml::Value::String(name) => Ok(Self(name)),
            toml::Value::Integer(id) => Ok(Self(id.to_string())),
            _ => Err(D::Error::custom("expected a student's id or name")),
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Points(pub f64);

impl TryFrom<f64> for Points {
    type Error = String;

    fn try_from(points: f64) -> Result<Self, String> {
        let in_range = (0.0..=MOST_POINTS).contains(&points);
        in_range.then_some(Self(points)).ok_or_else(|| format!("expected from 0 to {MOST_POINTS} points"))
    }
}

/// A file name with `*`, `?`, `[…]` and `{…}`.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(globset::GlobMatcher);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let text = text.replace('\\', "/");
        let mut builder = globset::GlobBuilder::new(text.trim_end_matches('/'));
        let glob = builder.case_insensitive(true).literal_separator(true).build();
        glob.map(|glob| Self(glob.compile_matcher()))
            .map_err(|cause| format!("is not a pattern ({})", cause.kind()))
    }
}

impl Pattern {
    /// Whether it matches the file's name, a folder above it, or any longer stretch of its path.
    pub fn matches(&self, path: &str) -> bool {
        let parts: Vec<&str> = path.split('/').collect();
        let mut stretches = (1..=parts.len()).flat_map(|length| parts.windows(length));
        stretches.any(|stretch| self.0.is_match(stretch.join("/")))
    }
}
