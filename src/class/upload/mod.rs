//! The file that an LMS takes grades from. It never takes away what the LMS already has.

mod sheets;

use std::collections::HashMap;

use askama::filters::{Html, escape};

use super::Class;
use super::grade::{Grade, Move, Status, Uploaded, points, round};
use super::intake::Platform;
use super::member::{Member, Work};
use super::roster::points::{self as written, Thousands};
use crate::files::table::Table;
use crate::files::text::letters;

/// How each LMS marks a student who need not do the assignment.
const EXCUSED: [&str; 5] = ["ex", "excused", "exempt", "isexempt", "na"];

pub struct Upload {
    pub platform: Platform,
    table: Table,
    /// Whether the table is the LMS's own, and so shows what it already has.
    is_sheet: bool,
    /// For each row, the id of the student whose grade goes into it.
    owners: Vec<Option<String>>,
    grade: usize,
    comments: Option<usize>,
    /// What the LMS's column is out of, if that is known.
    out_of: Option<f64>,
    max_total: f64,
    decimal_mark: &'static str,
    pub warning: Option<String>,
}

fn is_excused(cell: &str) -> bool {
    EXCUSED.contains(&letters(cell).as_str())
}

fn number_in(cell: &str) -> Option<f64> {
    written::parse(cell, Thousands::Unmarked)
}

impl Upload {
    pub fn file_name(&self) -> String {
        format!("{}-grades.csv", self.platform.name().to_lowercase())
    }

    pub fn purpose(&self) -> String {
        let scale = match self.out_of {
            Some(out_of) if out_of != self.max_total => {
                format!("scaled from {} to {out_of} points", points(self.max_total))
            }
            Some(out_of) => format!("out of {out_of}"),
            None => format!(
                "out of {}; grades are not scaled, as the column's maximum is unknown",
                points(self.max_total)
            ),
        };
        format!("for {}: fills \"{}\", {scale}", self.platform.name(), self.table.header[self.grade])
    }

    /// What the sheet has for each student.
    fn held(&self) -> HashMap<&str, &str> {
        let rows = self.table.rows.iter().zip(&self.owners);
        rows.filter_map(|(row, owner)| Some((owner.as_deref()?, row[self.grade].as_str()))).collect()
    }

    /// Notes in each grade what the LMS will have after the upload. Returns the values that this changes.
    pub fn reconcile(&self, grades: &mut [Grade]) -> Vec<Move> {
        let (held, mut changes) = (self.held(), Vec::new());
        let scale = self.out_of.map_or(1.0, |out_of| out_of / self.max_total);
        for grade in grades {
            let Some(&held) = held.get(&*grade.id) else { continue };
            // One who sent nothing may have been graded by hand.
            let stays = is_excused(held)
                || !held.is_empty() && (grade.total.is_none() || grade.status == Status::Missing);
            let value = grade.total.filter(|_| !stays).map(|total| self.written(total * scale));
            // Blackboard's words, such as "Needs Grading", only stand in for a grade.
            if let Some(value) = &value
                && (number_in(held).is_some() || self.platform != Platform::Blackboard && !held.is_empty())
                && number_in(held) != number_in(value)
            {
                changes.push(Move {
                    student: grade.student.clone(),
                    id: grade.id.clone(),
                    from: held.into(),
                    to: value.clone(),
                });
            }
            if stays && grade.status == Status::Missing && (is_excused(held) || number_in(held).is_some()) {
                grade.total = number_in(held).map(|held| round(held / scale));
            }
            grade.upload = value.or(stays.then(|| held.to_owned())).map(|value| Uploaded {
                platform: self.platform,
                value,
                out_of: self.out_of.filter(|_| scale != 1.0),
                kept: stays,
                excused: is_excused(held),
            });
        }
        changes
    }

    /// Rounding never takes full marks past a maximum such as 3.125.
    fn written(&self, points: f64) -> String {
        let is_full = self.out_of.filter(|out_of| round(points) == round(*out_of));
        is_full.unwrap_or(round(points)).to_string().replace('.', self.decimal_mark)
    }

    /// The table with reconciled grades in it. `comment` gives the text for an empty comment field.
    pub fn fill(&self, grades: &[Grade], comment: impl Fn(&Grade) -> String) -> Table {
        let grades: HashMap<&str, &Grade> = grades.iter().map(|grade| (&*grade.id, grade)).collect();
        let mut rows = Vec::new();
        for (mut row, owner) in self.table.rows.iter().cloned().zip(&self.owners) {
            let grade = owner.as_deref().and_then(|id| grades.get(id));
            match grade.and_then(|grade| Some((grade, grade.upload.as_ref().filter(|upload| !upload.kept)?)))
            {
                Some((grade, upload)) => {
                    row[self.grade].clone_from(&upload.value);
                    if let Some(column) = self.comments.filter(|&column| row[column].is_empty()) {
                        // Moodle shows a comment as HTML.
                        let Ok(comment) = escape(comment(grade), Html);
                        row[column] = comment.to_string();
                    }
                }
                // With no sheet, an empty cell might erase a grade that Minos cannot see.
                None if owner.is_some() && !self.is_sheet => continue,
                None => (),
            }
            rows.push(row);
        }
        Table { header: self.table.header.clone(), rows }
    }
}

impl Class {
    /// Each work of the download whose owner is certain, once, with the member who stands for it.
    pub(super) fn works(&self) -> Vec<(&Work, &Member)> {
        let is_certain = |member: &&Member| {
            member.has_work() && member.student.doubt.is_none() && member.candidates.is_empty()
        };
        let (mut works, mut places) = (Vec::<(&Work, &Member)>::new(), HashMap::new());
        for (work, member) in
            self.members.iter().filter(is_certain).filter_map(|it| Some((it.work.as_ref()?, it)))
        {
            let place = *places.entry(&work.id).or_insert(works.len());
            match works.get_mut(place) {
                Some(earlier) if member.student.id == work.id => earlier.1 = member,
                Some(_) => (),
                None => works.push((work, member)),
            }
        }
        works
    }
}
