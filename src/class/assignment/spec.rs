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
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Spec {
    /// The version of this format.
    #[serde(rename = "format")]
    _format: u32,
    /// Heads the pages.
    pub title: Option<String>,
    /// The assignment's title in the gradebook of Canvas, Blackboard or Brightspace.
    pub column: Option<String>,
    /// The class list, or the sheet of the LMS.
    pub roster: Option<PathBuf>,
    /// The roster's column of ids.
    pub id_column: Option<String>,
    /// The roster's column of groups.
    pub group_column: Option<String>,
    /// The points of the gradebook's column, to which the upload is scaled.
    pub out_of: Option<Points>,
    /// The languages that are allowed; by default the problem's.
    pub languages: Option<Vec<String>>,
    /// How tests earn points.
    pub credit: Credit,
    /// Which of a student's attempts counts.
    pub attempt: Option<Counted>,
    /// The grade for sending nothing.
    pub missing: Missing,
    /// Lets feedback show hidden tests.
    pub show_hidden: bool,
    /// Makes the generated tests private.
    pub seed: Option<String>,
    /// The encoding of sources that are not UTF-8.
    pub encoding: Option<String>,
    /// The deadline, such as 2027-01-08T23:59:00+01:00.
    pub due: Option<Due>,
    /// The time zone that the LMS shows, such as "America/Chicago".
    pub zone: Option<String>,
    /// What late work costs.
    pub late: Policy,
    /// The problems that are graded.
    pub problems: Vec<ProblemSpec>,
    /// Parts that are marked by hand or by a command.
    pub parts: Vec<super::parts::PartSpec>,
    /// What you decided for single students, by id.
    pub students: BTreeMap<String, Adjustment>,
    /// Who works together, by the group's name.
    pub groups: BTreeMap<String, Vec<StudentName>>,
    /// The student that a submission belongs to, by the submission's name.
    pub owners: BTreeMap<String, StudentName>,
    /// One decision for all who wait for the same cause.
    pub settle: BTreeMap<String, Settlement>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ProblemSpec {
    /// A folder, a zip or a bundled name.
    pub problem: PathBuf,
    /// Heads the column, and is what files are matched by; by default the folder's name.
    pub name: Option<String>,
    /// The points that it is out of; by default 100.
    pub weight: Option<Points>,
    /// Match files in place of the name, with `*`, `?`, `[ab]` and `{a,b}`.
    #[serde(default)]
    pub patterns: Vec<Pattern>,
    /// The languages that are allowed for this problem.
    pub languages: Option<Vec<String>>,
    /// How this problem's tests earn points.
    pub credit: Option<Credit>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Counted {
    /// The last one on time, unless a late one earns more after its penalty.
    Last,
    /// The one that earns most after its penalty.
    Best,
}

/// The grade of a student who sent nothing.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Adjustment {
    /// Added to the deadline, such as "2d".
    pub extension: Option<Span>,
    /// Their own deadline.
    pub due: Option<Due>,
    /// The percentage for their late work, in place of the policy.
    pub late_penalty: Option<Percent>,
    /// The final grade, out of the sum of the weights.
    pub total: Option<Points>,
    /// Points to add to the total.
    pub bonus: Option<Points>,
    /// Points to take from the total.
    pub deduction: Option<Points>,
    /// Why there is a bonus or a deduction.
    pub reason: Option<String>,
    /// Points by the name of a problem or of a part.
    pub scores: BTreeMap<String, Points>,
    /// A pattern for the files of each problem, by its name.
    pub files: BTreeMap<String, Pattern>,
    /// For a source whose name misleads.
    pub language: Option<String>,
    /// For a source whose bytes mislead.
    pub encoding: Option<String>,
    /// Shown on their page and in the gradebook.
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

#[cfg(test)]
mod schemas {
    use super::*;
    use crate::files::schema::{assert_current, written_as};

    written_as!(Settlement, {"type": "string", "pattern": r"^judged$|[0-9.]\s*%\s*$"});
    written_as!(StudentName, {"type": ["string", "integer"]});
    written_as!(Points, {"type": "number", "minimum": 0, "maximum": MOST_POINTS});
    written_as!(Pattern, {"type": "string"});

    #[test]
    fn the_schema_is_current() {
        assert_current::<Spec>("assignment", FORMAT);
    }
}
