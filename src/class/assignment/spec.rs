//! The assignment file, as it is typed.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::value::Datetime;

use crate::files::spec::Span;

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
    pub languages: Option<Vec<String>>,
    pub credit: Credit,
    pub missing: Missing,
    pub show_hidden: bool,
    pub seed: Option<String>,
    pub encoding: Option<String>,
    pub due: Option<Due>,
    pub zone: Option<String>,
    pub late: Policy,
    pub problems: Vec<ProblemSpec>,
    pub students: BTreeMap<String, Adjustment>,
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

/// The grade of a student who sent nothing.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Missing {
    #[default]
    Zero,
    Blank,
}

/// What lateness costs.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    pub grace: Option<Span>,
    pub flat: Percent,
    pub per_day: Percent,
    pub per_hour: Percent,
    pub max: Option<Percent>,
    pub cutoff: Option<Span>,
    pub of: Base,
}

/// What a penalty is a percentage of.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Base {
    #[default]
    Score,
    Weight,
}

/// What the teacher decided for one student.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adjustment {
    pub extension: Option<Span>,
    pub due: Option<Due>,
    pub late_penalty: Option<Percent>,
    pub total: Option<Points>,
    /// By the problem's name, as is `files`.
    pub scores: BTreeMap<String, Points>,
    pub files: BTreeMap<String, Pattern>,
    pub language: Option<String>,
    pub encoding: Option<String>,
    pub comment: Option<String>,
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

/// Written with its sign, since a bare 0.1 might mean a tenth or a thousandth.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Percent(pub f64);

impl<'de> Deserialize<'de> for Percent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer).unwrap_or_default();
        let number = text.trim().strip_suffix('%').and_then(|number| number.trim().parse().ok());
        let percent = number.filter(|number| (0.0..=100.0).contains(number)).map(Self);
        percent.ok_or_else(|| D::Error::custom(r#"expected a percentage up to 100, such as "10%""#))
    }
}

/// A date with its time of day, and perhaps an offset; quoted or not.
#[derive(Clone, Copy)]
pub struct Due {
    pub clock: jiff::civil::DateTime,
    pub offset: Option<jiff::tz::Offset>,
}

impl<'de> Deserialize<'de> for Due {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let typed = match toml::Value::deserialize(deserializer)? {
            toml::Value::Datetime(typed) => Some(typed),
            other => other.as_str().and_then(|text| text.parse().ok()),
        };
        let due = typed.and_then(Self::from_toml);
        due.ok_or_else(|| D::Error::custom("expected a date and a time, such as 2027-01-08T23:59:00+01:00"))
    }
}

impl Due {
    fn from_toml(typed: Datetime) -> Option<Self> {
        typed.date.and(typed.time)?;
        let offset = match typed.offset {
            Some(toml::value::Offset::Custom { minutes }) => {
                Some(jiff::tz::Offset::from_seconds(i32::from(minutes) * 60).ok()?)
            }
            Some(toml::value::Offset::Z) => Some(jiff::tz::Offset::UTC),
            None => None,
        };
        Some(Self { clock: Datetime { offset: None, ..typed }.to_string().parse().ok()?, offset })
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
