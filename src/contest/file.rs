//! The contest file.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::limits;
use super::schedule::{Millis, Timing};
use crate::files::spec::{self, Span};
use crate::problem;

const FORMAT: u32 = 1;
const DEFAULT_NAME: &str = "Practice";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    #[default]
    Icpc,
    Ioi,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Feedback {
    Verdict,
    Full,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct ContestFile {
    #[serde(rename = "format")]
    _format: Option<u32>,
    name: Option<String>,
    id: Option<String>,
    problems: Vec<String>,
    start: Option<Moment>,
    duration: Option<Span>,
    freeze: Option<Span>,
    #[serde(default)]
    scoring: Scoring,
    accounts: Option<PathBuf>,
    registration: Option<bool>,
    languages: Option<Vec<String>>,
    feedback: Option<Feedback>,
}

/// A date and time, quoted or not. Without an offset it is the server's local time.
struct Moment(Millis);

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text,
            toml::Value::Datetime(moment) => moment.to_string(),
            _ => String::new(),
        };
        let local = || {
            let civil: jiff::civil::DateTime = text.parse()?;
            jiff::tz::TimeZone::system().to_timestamp(civil)
        };
        let moment = text.parse::<jiff::Timestamp>().or_else(|_| local());
        let expected = "expected a date and time, such as 2027-01-08T15:00:00+01:00";
        moment.map(|moment| Self(moment.as_millisecond())).map_err(|_| D::Error::custom(expected))
    }
}

/// A contest file with its defaults filled in.
#[derive(Clone, Debug)]
pub struct Plan {
    pub name: String,
    /// What finds this contest again in the database.
    pub key: String,
    pub problems: Vec<PathBuf>,
    pub timing: Timing,
    pub scoring: Scoring,
    pub accounts: Option<PathBuf>,
    pub registration: bool,
    pub languages: Option<Vec<String>>,
    pub feedback: Feedback,
    /// What paths are relative to.
    folder: PathBuf,
}

impl Plan {
    /// The bundled problems, open to all, with no end.
    pub fn practice() -> Result<Self> {
        let problems = problem::bundled_names().into_iter().map(str::to_owned).collect();
        Self::new(ContestFile { problems, ..ContestFile::default() }, DEFAULT_NAME, std::env::current_dir()?)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let place = path.display();
        ensure!(
            path.is_file() || path.extension().is_some() && !path.is_dir(),
            "{place}: is not a file; give a contest file, which can be as short as `problems = [\"{place}\"]`"
        );
        let file = spec::read(path, FORMAT)?;
        let folder = std::path::absolute(path)?.with_file_name("");
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::new(file, &stem, folder).map_err(|cause| anyhow::anyhow!("{place}: {cause}"))
    }

    fn new(file: ContestFile, default_name: &str, folder: PathBuf) -> Result<Self> {
        let count = file.problems.len();
        ensure!(count > 0, "`problems` is empty; name a folder or a bundled problem");
        ensure!(
            count <= limits::PROBLEMS,
            "{count} problems are too many; list at most {}",
            limits::PROBLEMS
        );
        ensure!(
            file.languages.as_ref().is_none_or(|languages| !languages.is_empty()),
            "`languages` is empty; name some, or leave it out to offer all that are installed"
        );
        let timing = timing_of(&file)?;
        let name =
            file.name.as_deref().map(str::trim).filter(|name| !name.is_empty()).unwrap_or(default_name);
        let open_ended = if timing.duration.is_none() { Feedback::Full } else { Feedback::Verdict };
        Ok(Self {
            key: file.id.unwrap_or_else(|| name.to_owned()),
            name: name.to_owned(),
            problems: file.problems.iter().map(|problem| locate(&folder, problem)).collect(),
            timing,
            scoring: file.scoring,
            registration: file.registration.unwrap_or(file.accounts.is_none()),
            accounts: file.accounts.map(|accounts| folder.join(accounts)),
            languages: file.languages,
            feedback: file.feedback.unwrap_or(open_ended),
            folder,
        })
    }

    pub(super) fn locate(&self, problem: &str) -> PathBuf {
        locate(&self.folder, problem)
    }
}

/// A path beside the contest file, or else the name of a bundled problem.
fn locate(folder: &Path, problem: &str) -> PathBuf {
    let beside = folder.join(problem);
    if !beside.is_dir() && problem::bundled_names().contains(&problem) {
        return problem.into();
    }
    beside.components().collect()
}

fn timing_of(file: &ContestFile) -> Result<Timing> {
    let millis = |span: Span| Millis::try_from(span.0.as_millis()).unwrap_or(Millis::MAX);
    let duration = file.duration.map(millis);
    let freeze = file.freeze.map(millis).filter(|&freeze| freeze > 0);
    ensure!(
        duration.is_none_or(|duration| (1..=limits::DURATION).contains(&duration)),
        "`duration` must be more than nothing and at most ten years; leave it out for no end"
    );
    ensure!(freeze.is_none() || duration.is_some(), "`freeze` counts back from the end; add a `duration`");
    ensure!(freeze <= duration, "`freeze` is longer than `duration`; shorten it (\"30m\" is 30 minutes)");
    Ok(Timing { start: file.start.as_ref().map(|start| start.0), duration, freeze })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::{config, damaged};

    const WHOLE: &str = "name = 'Friday'\nproblems = ['jugs', './mine']\nstart = 2027-01-08T15:00:00+01:00\n\
                         duration = '3h'\nfreeze = '30m'\nscoring = 'ioi'\naccounts = 'a.csv'\n";

    fn parse(text: &str) -> Result<Plan> {
        Plan::new(spec::parse(Path::new("c.toml"), text, FORMAT)?, "c", "/contests".into())
    }

    #[test]
    fn defaults_follow_the_end_and_the_accounts_file() {
        let (whole, least) = (parse(WHOLE).unwrap(), parse("problems = ['jugs']").unwrap());
        assert_eq!((whole.feedback, whole.registration), (Feedback::Verdict, false));
        assert_eq!((least.feedback, least.registration), (Feedback::Full, true));
        assert_eq!(whole.problems, [Path::new("jugs"), Path::new("/contests/mine")]);
        assert_eq!(whole.timing.start, Some(1_799_416_800_000));
    }

    #[test]
    fn a_slip_is_named() {
        for (line, cause) in [
            ("freeze = '30m'", "add a `duration`"),
            ("duration = '1h'\nfreeze = '2h'", "longer than `duration`"),
            ("duration = 3", "line 2: expected a time with its unit"),
            ("start = 15:00:00", "line 2: expected a date and time"),
            ("durration = '1h'", "did you mean `duration`?"),
            ("scoring = 'iio'", "did you mean `ioi`?"),
        ] {
            let error = parse(&format!("problems = ['jugs']\n{line}")).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    proptest! {
        #![proptest_config(config(1000))]
        #[test]
        fn a_damaged_file_is_refused_or_has_its_times_in_order(text in damaged(&[WHOLE], &["0", "99", "d", "y"])) {
            if let Ok(plan) = parse(&text) {
                let schedule = crate::contest::Schedule::new(plan.timing, 0);
                prop_assert!(schedule.freeze.is_none_or(|freeze| schedule.covers(freeze)));
            }
        }
    }
}
