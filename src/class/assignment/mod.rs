//! What was set: the problems, their weights, the deadline and the teacher's own decisions.

mod parts;
mod spec;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use jiff::tz::TimeZone;

pub use self::parts::{Linter, MarkedPart, Way};
pub use self::spec::{Adjustment, Counted, Credit, Missing, Pattern, Settlement, StudentName};
use self::spec::{ProblemSpec, Spec};
use super::deadline::Rules;
use crate::files::text::letters;
use crate::files::{self, text};
use crate::language::Languages;
use crate::problem::{self, Problem};

const DEFAULT_WEIGHT: f64 = 100.0;
/// The columns of `grades.csv` beside the problems' own.
pub const FIXED_COLUMNS: [&str; 8] =
    ["student", "id", "raw_total", "late_penalty", "bonus", "total", "status", "notes"];

/// What `[settle]` takes.
const CAUSES: [&str; 12] = [
    "changed source",
    "module NAME",
    "newer NAME",
    "process",
    "/tmp",
    "encoding",
    "online text",
    "draft",
    "uncommitted",
    "no time",
    "not downloaded",
    "unowned work",
];

pub struct Assignment {
    /// Of the assignment file; empty without one.
    pub path: PathBuf,
    pub title: Option<String>,
    /// The platform's gradebook column to fill.
    pub column: Option<String>,
    pub roster: Option<PathBuf>,
    /// The roster's columns that hold the download's ids, and each student's group.
    pub id_column: Option<String>,
    pub group_column: Option<String>,
    /// What the gradebook's column is out of, in place of what its sheet says.
    pub out_of: Option<f64>,
    pub tasks: Vec<Task>,
    pub parts: Vec<MarkedPart>,
    /// Unset, it is the last, unless the download says otherwise.
    pub attempt: Option<Counted>,
    pub missing: Missing,
    pub show_hidden: bool,
    pub seed: Option<String>,
    pub encoding: Option<String>,
    pub(super) late: Rules,
    pub(super) adjustments: BTreeMap<String, Adjustment>,
    pub(super) groups: BTreeMap<String, Vec<StudentName>>,
    /// Whose each work is, by its id. An empty name stands for nobody in this class.
    pub(super) owners: BTreeMap<String, StudentName>,
    /// By cause.
    pub(super) settlements: BTreeMap<String, Settlement>,
}

/// A problem as this assignment uses it.
pub struct Task {
    /// Heads its column, and is what files are matched by.
    pub name: String,
    pub problem: Problem,
    pub weight: f64,
    pub patterns: Vec<Pattern>,
    pub credit: Credit,
    /// Their ids, where not all are allowed.
    pub languages: Option<Vec<String>>,
}

impl Assignment {
    /// The file's problems come first, then those of `problems` that it does not have.
    pub fn load(file: Option<&Path>, problems: &[PathBuf], languages: &Languages) -> Result<Self> {
        let mut spec: Spec =
            file.map(|path| files::spec::read(path, spec::FORMAT)).transpose()?.unwrap_or_default();
        let path = file.map(Path::to_owned).unwrap_or_default();
        let in_file = |cause: anyhow::Error| {
            if file.is_some() { anyhow!("{}: {cause:#}", path.display()) } else { cause }
        };
        let folder = path.parent().unwrap_or(Path::new(""));

        for language in spec.languages.iter().flatten() {
            languages.get(language).map_err(in_file)?;
        }
        let mut tasks = Vec::new();
        for listed in std::mem::take(&mut spec.problems) {
            tasks.push(Task::load(listed, folder, &spec, languages).map_err(in_file)?);
        }
        for problem in problems {
            let listed = ProblemSpec { problem: problem.clone(), ..ProblemSpec::default() };
            let task = Task::load(listed, Path::new(""), &spec, languages)?;
            if tasks.iter().all(|other| other.problem.root != task.problem.root) {
                tasks.push(task);
            }
        }
        let load = |part: parts::PartSpec| {
            let place = part.place();
            MarkedPart::load(part, folder, &tasks, languages).context(place).map_err(in_file)
        };
        let parts = std::mem::take(&mut spec.parts).into_iter().map(load).collect::<Result<_>>()?;
        let assignment = Self {
            parts,
            late: late_rules(&spec).map_err(in_file)?,
            roster: spec.roster.map(|roster| folder.join(roster)),
            path: path.clone(),
            title: spec.title,
            column: spec.column,
            tasks,
            attempt: spec.attempt,
            missing: spec.missing,
            show_hidden: spec.show_hidden,
            seed: spec.seed,
            encoding: spec.encoding,
            adjustments: spec.students,
            id_column: spec.id_column,
            group_column: spec.group_column,
            out_of: spec.out_of.map(|points| points.0),
            groups: spec.groups,
            owners: spec.owners,
            settlements: spec.settle,
        };
        assignment.check(languages).map_err(in_file)?;
        Ok(assignment)
    }

    pub fn max_total(&self) -> f64 {
        self.columns().map(|(_, weight)| weight).sum()
    }

    /// The name and the weight of each problem, and then of each other part.
    pub fn columns(&self) -> impl Iterator<Item = (&str, f64)> + Clone {
        let tasks = self.tasks.iter().map(|task| (task.name.as_str(), task.weight));
        tasks.chain(self.parts.iter().map(|part| (part.name.as_str(), part.weight)))
    }

    pub fn counts_best(&self) -> bool {
        self.attempt == Some(Counted::Best)
    }

    pub fn is_marked_by_hand(&self) -> bool {
        self.parts.iter().any(|part| !part.items().is_empty())
    }

    pub(super) fn settlement_of(&self, cause: &Option<String>) -> Option<Settlement> {
        self.settlements.get(cause.as_ref()?).copied()
    }

    fn check(&self, languages: &Languages) -> Result<()> {
        ensure!(!self.tasks.is_empty(), "has no problems; add a [[problems]] table, or give --problem");
        ensure!(self.max_total() > 0.0, "every weight is 0; give a problem some points");
        for (index, (name, _)) in self.columns().enumerate() {
            let earlier = self.columns().take(index).map(|(name, _)| name);
            // A problem may be named `bonus`; that column is then `adjustment`.
            let fixed =
                FIXED_COLUMNS.into_iter().filter(|fixed| *fixed != "bonus" || index >= self.tasks.len());
            ensure!(
                earlier.chain(fixed).chain([""]).all(|other| letters(other) != letters(name)),
                "`{name}` cannot head a column of its own; give it another `name` in an assignment file"
            );
        }
        ensure!(self.out_of != Some(0.0), "`out_of` is 0; give the points of the gradebook's column");
        text::encoding(self.encoding.as_deref())?;
        for cause in self.settlements.keys() {
            ensure!(
                CAUSES.iter().any(|known| known
                    .strip_suffix("NAME")
                    .map_or(cause == known, |kind| cause.starts_with(kind))),
                "[settle]: `{cause}` is not a cause; {}",
                text::suggest(cause, CAUSES)
            );
        }
        for (student, adjustment) in &self.adjustments {
            self.check_adjustment(adjustment, languages)
                .with_context(|| format!("[students.\"{student}\"]"))?;
        }
        Ok(())
    }

    fn check_adjustment(&self, adjustment: &Adjustment, languages: &Languages) -> Result<()> {
        let names = || self.tasks.iter().map(|task| task.name.as_str());
        let is_part = |name: &&String| self.parts.iter().any(|part| part.name == **name);
        ensure!(
            (adjustment.bonus.is_some() || adjustment.deduction.is_some()) == adjustment.reason.is_some(),
            "a `bonus` or a `deduction` goes with a `reason`, which the student reads; give both"
        );
        for name in adjustment.scores.keys().filter(|name| !is_part(name)).chain(adjustment.files.keys()) {
            ensure!(
                names().any(|known| known == name),
                "no problem is named `{name}`; {}",
                text::suggest(name, names())
            );
        }
        let extended = [adjustment.due.is_some(), adjustment.extension.is_some()];
        ensure!(extended != [true, true], "has both `due` and `extension`; keep one");
        ensure!(
            extended == [false, false] || self.late.due.is_some(),
            "moves a deadline, but the assignment has no `due`; add it at the top"
        );
        adjustment.language.as_deref().map(|id| languages.get(id)).transpose()?;
        text::encoding(adjustment.encoding.as_deref()).map(drop)
    }
}

fn late_rules(spec: &Spec) -> Result<Rules> {
    let named = spec.zone.as_deref().map(|name| {
        TimeZone::get(name)
            .map_err(|_| anyhow!("`{name}` is not a known time zone; name one like \"Europe/Berlin\""))
    });
    let zone = named.transpose()?.or_else(|| spec.due?.offset.map(TimeZone::fixed));
    ensure!(
        spec.due.is_none() || zone.is_some(),
        "`due` has no time zone; add a line like `zone = \"Europe/Berlin\"`, or end it with an offset like +01:00"
    );
    ensure!(
        spec.due.is_some() || !spec.late.needs_times(),
        "[late] counts from a deadline, but there is no `due`; add it at the top"
    );
    Ok(Rules { due: spec.due, zone: zone.unwrap_or(TimeZone::UTC), policy: spec.late.clone() })
}

impl Task {
    fn load(listed: ProblemSpec, folder: &Path, spec: &Spec, languages: &Languages) -> Result<Self> {
        let beside = folder.join(&listed.problem);
        let is_bundled = !beside.exists() && listed.problem.components().count() == 1;
        let problem = problem::load(if is_bundled { &listed.problem } else { &beside })?;
        problem.ensure_complete()?;
        let ids = |names: &Vec<String>| -> Result<Vec<String>> {
            ensure!(!names.is_empty(), "`languages` is empty; list some, or leave it out");
            names.iter().map(|name| Ok(languages.get(name)?.id.clone())).collect()
        };
        let allowed = listed.languages.as_ref().or(spec.languages.as_ref()).map(ids).transpose()?;
        Ok(Self {
            name: listed.name.unwrap_or_else(|| problem.name.clone()),
            weight: listed.weight.map_or(DEFAULT_WEIGHT, |weight| weight.0),
            patterns: listed.patterns,
            credit: listed.credit.unwrap_or(spec.credit),
            languages: allowed.or_else(|| problem.languages.clone()),
            problem,
        })
    }
}
