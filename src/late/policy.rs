//! A deadline and what lateness costs, as they are typed.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::value::Datetime;

use crate::files::spec::Span;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    /// Work this late is still on time.
    pub grace: Option<Span>,
    /// Taken once from any late work, such as "20%".
    pub flat: Percent,
    /// Taken for each 24 hours that have begun.
    pub per_day: Percent,
    /// Taken for each hour that has begun.
    pub per_hour: Percent,
    /// The most that `flat`, `per_day` and `per_hour` take together.
    pub max: Option<Percent>,
    /// Work later than this earns nothing.
    pub cutoff: Option<Span>,
    /// What the percentages are of.
    pub of: Base,
}

/// What a penalty is a percentage of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Base {
    #[default]
    Score,
    Weight,
}

/// How one student's terms differ from the others'.
#[derive(Clone, Copy, Default)]
pub struct Exception {
    pub due: Option<Due>,
    pub extension: Option<Span>,
    /// In place of the policy.
    pub penalty: Option<Percent>,
}

/// Written with its sign, since a bare 0.1 might mean a tenth or a thousandth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Percent(pub f64);

impl Percent {
    pub fn parse(text: &str) -> Option<Self> {
        let number = text.trim().strip_suffix('%').and_then(|number| number.trim().parse().ok());
        number.filter(|number| (0.0..=100.0).contains(number)).map(Self)
    }
}

impl<'de> Deserialize<'de> for Percent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let percent = Self::parse(&String::deserialize(deserializer).unwrap_or_default());
        percent.ok_or_else(|| D::Error::custom(r#"expected a percentage up to 100, such as "10%""#))
    }
}

impl Serialize for Percent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{}%", self.0))
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&humantime::format_duration(self.0))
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

#[cfg(test)]
mod schemas {
    use super::*;
    use crate::files::schema::written_as;

    written_as!(Percent, {"type": "string", "pattern": r"[0-9.]\s*%\s*$"});
    // Editors hand a TOML date to a schema as text.
    written_as!(Due, {"type": "string", "pattern": "^[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt ][0-9]{2}:[0-9]{2}"});
}
