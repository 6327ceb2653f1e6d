//! The contest file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::{Feedback, Kind, MINUTE, Millis, Rules, Scoring, Settings, Timing, limits};
use crate::files::spec::{self, Span};
use crate::late::{Due, Policy};
use crate::problem;

const FORMAT: u32 = 1;
const DEFAULT_NAME: &str = "Practice";

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct ContestFile {
    /// The version of this format.
    #[serde(rename = "format")]
    _format: Option<u32>,
    /// By default the file's name.
    name: Option<String>,
    /// What finds the contest in the database; by default `name`.
    id: Option<String>,
    /// Bundled names, folders and zips, labelled A, B, C in this order.
    problems: Vec<String>,
    /// Such as 2027-01-08T15:00:00+01:00; by default when it is first served.
    start: Option<Moment>,
    /// Such as "2h 30m"; by default it has no end.
    duration: Option<Span>,
    /// How long before the end the scoreboard freezes.
    freeze: Option<Span>,
    /// Homework takes `due` and `[late]` in place of `duration`, `freeze` and `penalty`.
    #[serde(default)]
    kind: Kind,
    /// The deadline of homework, such as 2027-01-08T23:59:00+01:00.
    due: Option<Due>,
    /// What late homework costs.
    late: Option<Policy>,
    /// By default "icpc", and "ioi" for homework.
    scoring: Option<Scoring>,
    /// The minutes that a rejection costs under ICPC scoring; by default 20.
    penalty: Option<Minutes>,
    /// Whether pages and the API show nothing without an account.
    require_login: Option<bool>,
    /// A CSV or `.xlsx` file of accounts.
    accounts: Option<PathBuf>,
    /// Whether anyone can make an account.
    registration: Option<bool>,
    /// The languages that are offered; by default all that are installed.
    languages: Option<Vec<String>>,
    /// How much a contestant sees of a judgement.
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
        let expected = "expected a date and time, such as 2027-01-08T15:00:00+01:00";
        parse_moment(&text).map(Self).ok_or_else(|| D::Error::custom(expected))
    }
}

/// Without an offset it is the server's local time.
pub fn parse_moment(text: &str) -> Option<Millis> {
    let local = || jiff::tz::TimeZone::system().to_timestamp(text.parse()?);
    text.parse::<jiff::Timestamp>().or_else(|_| local()).ok().map(|moment| moment.as_millisecond())
}

/// Whole minutes, as `20` or `"20m"`.
struct Minutes(i64);

impl<'de> Deserialize<'de> for Minutes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let minutes = match toml::Value::deserialize(deserializer)? {
            toml::Value::Integer(minutes) => Some(minutes),
            other => {
                Span::deserialize(other).ok().map(millis).filter(|it| it % MINUTE == 0).map(|it| it / MINUTE)
            }
        };
        minutes.map(Self).ok_or_else(|| D::Error::custom("expected whole minutes, such as 20"))
    }
}

fn millis(span: Span) -> Millis {
    Millis::try_from(span.0.as_millis()).unwrap_or(Millis::MAX)
}

/// A contest file with its defaults filled in.
#[derive(Clone, Debug)]
pub struct Plan {
    pub path: Option<PathBuf>,
    /// What finds this contest again in the database.
    pub key: String,
    pub settings: Settings,
    pub problems: Vec<PathBuf>,
    pub timing: Timing,
    pub accounts: Option<PathBuf>,
    pub registration: Option<bool>,
    pub require_login: Option<bool>,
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
        let plan = Self::new(file, &stem, folder).map_err(|cause| anyhow::anyhow!("{place}: {cause}"))?;
        Ok(Self { path: Some(std::path::absolute(path)?), ..plan })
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
        let is_homework = file.kind == Kind::Homework;
        let is_timed = timing.duration.is_some() && !is_homework;
        let rules = Rules {
            kind: file.kind,
            feedback: file.feedback.unwrap_or(if is_timed { Feedback::Verdict } else { Feedback::Full }),
            penalty: file.penalty.map_or(Rules::default().penalty, |minutes| minutes.0),
            languages: file.languages,
            late: file.late.unwrap_or_default(),
        };
        let scoring = file.scoring.unwrap_or(if is_homework { Scoring::Ioi } else { Scoring::Icpc });
        let settings = Settings { name: name.to_owned(), scoring, rules };
        settings.check()?;
        Ok(Self {
            path: None,
            key: file.id.filter(|id| !id.is_empty()).unwrap_or_else(|| name.to_owned()),
            settings,
            problems: file.problems.iter().map(|problem| locate(&folder, problem)).collect(),
            timing,
            registration: file.registration,
            require_login: file.require_login,
            accounts: file.accounts.map(|accounts| folder.join(accounts)),
        })
    }
}

/// A path beside the contest file, or else the name of a bundled problem.
pub fn locate(folder: &Path, problem: &str) -> PathBuf {
    let beside = folder.join(problem);
    if !beside.is_dir() && problem::bundled_names().contains(&problem) {
        return problem.into();
    }
    beside.components().collect()
}

fn timing_of(file: &ContestFile) -> Result<Timing> {
    let start = file.start.as_ref().map(|start| start.0);
    if file.kind == Kind::Homework {
        let is_plain = file.duration.is_none() && file.freeze.is_none() && file.penalty.is_none();
        ensure!(is_plain, "homework has no `duration`, `freeze` or `penalty`; give `due` and `[late]`");
        let due = file.due.context("homework needs a deadline; add `due = 2027-01-08T23:59:00+01:00`")?;
        let zone = due.offset.map_or_else(jiff::tz::TimeZone::system, jiff::tz::TimeZone::fixed);
        let due = zone.to_timestamp(due.clock)?.as_millisecond();
        ensure!(start.is_none_or(|start| start < due), "`due` is not after `start`; correct one of them");
        return Ok(Timing { start, due: Some(due), ..Timing::default() });
    }
    ensure!(
        file.due.is_none() && file.late.is_none(),
        "`due` and `[late]` are for homework; add `kind = \"homework\"`, or give a `duration`"
    );
    let duration = file.duration.map(millis);
    let freeze = file.freeze.map(millis).filter(|&freeze| freeze > 0);
    ensure!(
        duration.is_none_or(|duration| (1..=limits::DURATION).contains(&duration)),
        "`duration` must be more than nothing and at most ten years; leave it out for no end"
    );
    ensure!(freeze.is_none() || duration.is_some(), "`freeze` counts back from the end; add a `duration`");
    ensure!(freeze <= duration, "`freeze` is longer than `duration`; shorten it (\"30m\" is 30 minutes)");
    Ok(Timing { start, duration, freeze, due: None })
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
    fn defaults_follow_the_end_and_the_kind() {
        let (whole, least) = (parse(WHOLE).unwrap(), parse("problems = ['jugs']").unwrap());
        let homework =
            parse("problems = ['jugs']\nkind = 'homework'\ndue = 2027-01-08T15:00:00+01:00").unwrap();
        let feedback = [&whole, &least, &homework].map(|plan| plan.settings.rules.feedback);
        assert_eq!(feedback, [Feedback::Verdict, Feedback::Full, Feedback::Full]);
        assert_eq!((homework.timing.due, homework.settings.scoring), (whole.timing.start, Scoring::Ioi));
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
            ("kind = 'homework'", "needs a deadline"),
            ("kind = 'homework'\ndue = 2027-01-08", "line 3: expected a date and a time"),
            ("due = 2027-01-08T15:00:00", "are for homework"),
            ("penalty = '90s'", "expected whole minutes"),
            ("penalty = -1", "must be from 0"),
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

#[cfg(test)]
mod schemas {
    use super::*;
    use crate::files::schema::{assert_current, written_as};

    written_as!(Moment, {"type": "string", "pattern": "[0-9]{4}"});
    written_as!(Minutes, {"type": ["integer", "string"], "minimum": 0});

    #[test]
    fn the_schema_is_current() {
        assert_current::<ContestFile>("contest", FORMAT);
    }
}
