//! Grading a class: a platform's download in, a gradebook and feedback out.
//!
//! [`Class::open`] gathers who sent what, [`Class::plan`] matches files to problems, and [`run`]
//! judges what has changed, works out the grades and writes the grading folder.

pub mod assignment;
mod credit;
pub mod export;
mod grade;
pub mod intake;
mod judging;
mod late;
mod matching;
mod output;
mod plan;
mod records;
mod roster;
mod run;
mod shrinking;
pub mod similar;
pub mod terminal;
mod warnings;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use self::assignment::{Adjustment, Assignment};
pub use self::grade::{Grade, Move, Status, points};
use self::intake::{Intake, Platform, Student};
use self::output::import::Import;
use self::roster::Roster;
pub use self::run::{Progress, Settings, Summary, run};
use crate::files::table::letters;
use crate::files::text;

/// An assignment with everyone who did it, or should have.
pub struct Class {
    pub assignment: Assignment,
    pub intake: Intake,
    /// Those who sent something and those on the roster, in order of name.
    pub members: Vec<Member>,
    /// The file that the platform takes grades from.
    pub import: Option<Import>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Member {
    pub student: Student,
    /// What the teacher decided for this student alone.
    pub adjustment: Adjustment,
    /// The indices of their rows in the roster.
    rows: Vec<usize>,
    /// For the teacher to know, though it holds up no grade.
    remark: Option<String>,
}

impl Class {
    /// Reads the download's list of files and the roster. `out` may lie within `submissions`.
    pub fn open(
        submissions: &Path,
        platform: Option<Platform>,
        assignment: Assignment,
        out: Option<&Path>,
    ) -> Result<Self> {
        let own = assignment.tasks.iter().map(|task| task.problem.root.as_path());
        let own: Vec<PathBuf> =
            own.chain(out).chain(assignment.roster.as_deref()).map(Path::to_owned).collect();
        let mut intake = Intake::open_as(submissions, platform, &own)?;
        let students = std::mem::take(&mut intake.students);
        let roster = assignment
            .roster
            .as_deref()
            .map(|path| Roster::read(path, intake.platform, &students))
            .transpose()?;
        let members = match &roster {
            Some(roster) => roster.join(students, assignment.late.due.is_some())?,
            None => students.into_iter().map(|student| Member { student, ..Member::default() }).collect(),
        };
        let mut class = Self { assignment, intake, members, import: None, warnings: Vec::new() };
        class.members.sort_by(|a, b| intake::order(&a.student, &b.student));
        class.hand_out_adjustments()?;
        class.import = Import::new(&class, roster)?;
        class.warnings = class.find_warnings();
        Ok(class)
    }

    pub fn title(&self) -> String {
        let titles = self.assignment.tasks.iter().map(|task| task.problem.title.as_str());
        let named = [&self.assignment.title, &self.assignment.column, &self.intake.title];
        named.into_iter().flatten().next().cloned().unwrap_or_else(|| titles.collect::<Vec<_>>().join(", "))
    }

    /// The index of the member with this id, or else of the only one with this name or e-mail address.
    pub fn find(&self, wanted: &str) -> Result<usize> {
        let students = || self.members.iter().map(|member| &member.student);
        if let Some(index) = students().position(|student| student.id == wanted) {
            return Ok(index);
        }
        let is_meant = |student: &Student| {
            let known_as = [&student.id, &student.name].into_iter().chain(&student.email);
            known_as.map(|text| letters(text)).any(|text| text == letters(wanted))
        };
        let found: Vec<_> = students().enumerate().filter(|(_, student)| is_meant(student)).collect();
        match found[..] {
            [(index, _)] => Ok(index),
            [] => {
                let known = students().flat_map(|student| [student.id.as_str(), &student.name]);
                let holds_it = |known: &&str| letters(known).contains(&letters(wanted));
                match known.clone().find(holds_it).or_else(|| text::alike(wanted, known)) {
                    Some(like) => bail!("no student is `{wanted}`; did you mean `{like}`?"),
                    None => bail!("no student is `{wanted}`; --dry-run lists their names and ids"),
                }
            }
            _ => {
                let ids: Vec<&str> = found.iter().map(|(_, student)| student.id.as_str()).collect();
                bail!("{} students are called `{wanted}`; give one of the ids {}", ids.len(), ids.join(", "))
            }
        }
    }

    /// The members with these indices, or everyone if there are none.
    fn chosen(&self, only: &[usize]) -> Vec<&Member> {
        let members = self.members.iter().enumerate();
        members
            .filter(|(index, _)| only.is_empty() || only.contains(index))
            .map(|(_, member)| member)
            .collect()
    }

    fn hand_out_adjustments(&mut self) -> Result<()> {
        let mut adjusted = Vec::new();
        for (key, adjustment) in std::mem::take(&mut self.assignment.adjustments) {
            let place = format!("{}, [students.\"{key}\"]", self.assignment.path.display());
            let index = self.find(&key).context(place.clone())?;
            ensure!(!adjusted.contains(&index), "{place}: is a second table for one student; join the two");
            adjusted.push(index);
            self.members[index].adjustment = adjustment;
        }
        Ok(())
    }
}
