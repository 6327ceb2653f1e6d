//! Grading a class: an LMS's download in, a gradebook and feedback out.
//!
//! [`Class::open`] gathers who sent what, [`Class::plan`] matches files to problems, and [`run`]
//! judges what has changed, works out the grades and writes the grading folder.

pub mod assignment;
mod audit;
mod credit;
mod dates;
mod deadline;
mod enrol;
pub mod export;
mod grade;
mod identity;
pub mod intake;
mod judging;
mod marking;
mod matching;
mod member;
mod output;
mod plan;
mod records;
mod roster;
mod run;
mod shrinking;
#[cfg(test)]
mod shuffled;
pub mod similar;
mod spool;
pub mod terminal;
mod upload;
mod warnings;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::assignment::{Assignment, Counted};
pub use self::grade::{Grade, Move, Status, points};
use self::intake::{Intake, Platform};
use self::member::{Concern, Member};
use self::roster::Roster;
pub use self::run::{Changes, Progress, Settings, Summary, audit, run};
use self::upload::Upload;
use crate::files::text;
use crate::language::Languages;

/// An assignment with everyone who did it, or should have.
pub struct Class {
    pub assignment: Assignment,
    pub intake: Intake,
    /// Those who sent something and those on the roster, in order of name.
    pub members: Vec<Member>,
    /// Which of the roster's columns was used, and why.
    pub matching: Option<String>,
    /// The file that the LMS takes grades from.
    pub upload: Option<Upload>,
    pub warnings: Vec<String>,
}

impl Class {
    /// Reads the download's list of files and the roster. `out` may lie within `submissions`.
    pub fn open(
        submissions: &Path,
        platform: Option<Platform>,
        mut assignment: Assignment,
        out: Option<&Path>,
        languages: &Languages,
    ) -> Result<Self> {
        let own = assignment.tasks.iter().map(|task| task.problem.root.as_path());
        let own: Vec<PathBuf> =
            own.chain(out).chain(assignment.roster.as_deref()).map(Path::to_owned).collect();
        let encoding = text::encoding(assignment.encoding.as_deref())?;
        let mut intake = Intake::open_as(submissions, platform, &own, encoding)?;
        assignment.attempt = assignment.attempt.or(intake.best_counts.then_some(Counted::Best));
        let students = std::mem::take(&mut intake.students);
        let read_roster = |path| Roster::read(path, intake.platform, &students, encoding);
        let roster = assignment.roster.as_deref().map(read_roster).transpose()?;
        let (mut members, matching) = enrol::enrol(students, intake.platform, roster.as_ref(), &assignment)?;
        members.sort_by(|a, b| intake::order(&a.student, &b.student));
        let mut class = Self { assignment, intake, members, matching, upload: None, warnings: Vec::new() };
        class.hand_out_adjustments()?;
        if let Some(roster) = &roster {
            roster.add_moodles_facts(&mut class.members, &class.assignment.late)?;
        }
        class.read_commits(languages);
        class.doubt_the_untimed();
        class.upload = Upload::new(&class, roster)?;

        class.warnings = class.find_warnings();
        Ok(class)
    }

    pub fn title(&self) -> String {
        let titles = self.assignment.tasks.iter().map(|task| task.problem.title.as_str());
        let named = [&self.assignment.title, &self.assignment.column, &self.intake.title];
        named.into_iter().flatten().next().cloned().unwrap_or_else(|| titles.collect::<Vec<_>>().join(", "))
    }

    pub fn find(&self, wanted: &str) -> Result<usize> {
        member::find(&self.members, wanted)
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

    fn read_commits(&mut self, languages: &Languages) {
        for member in self.members.iter_mut().filter(|_| self.intake.platform == Platform::Folder) {
            let Some(deadline) = self.assignment.late.last_moment(member.adjustment.exception()) else {
                return;
            };
            match self.intake.read_commits(&mut member.student, deadline, languages) {
                Ok(changed) if changed.is_empty() => (),
                Ok(changed) => {
                    let names = text::shorten(&changed.join(", "), 200);
                    let text = format!("has uncommitted work, which has no time and was not judged: {names}");
                    member.concerns.push(Concern::of("uncommitted", text));
                }
                Err(cause) => member
                    .concerns
                    .push(Concern::of("no time", format!("its commits cannot be read: {cause:#}"))),
            }
        }
    }

    /// Where others' work has a time, work without one cannot be taken to be on time.
    fn doubt_the_untimed(&mut self) {
        let is_timed = |member: &Member| member.student.attempts.iter().all(|attempt| attempt.time.is_some());
        if !self.assignment.late.costs_points()
            || !self.members.iter().any(|it| it.has_work() && is_timed(it))
        {
            return;
        }
        let is_open = |it: &&mut Member| {
            !is_timed(it) && it.adjustment.late_penalty.is_none() && it.concerns.is_empty()
        };
        for member in self.members.iter_mut().filter(is_open) {
            member
                .concerns
                .push(Concern::of("no time", "has no time, so it may be late; set `late_penalty`".into()));
        }
    }
}
