//! Moodle's grading worksheet. Its headers are translated, so columns are also found by their places.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};

use super::points::{self, Thousands};
use crate::class::dates;
use crate::class::intake::Platform;
use crate::files::table::Table;
use crate::files::text::shorten;

/// The indices of its columns.
pub struct Worksheet {
    pub id: usize,
    /// Blind marking leaves it out.
    pub name: Option<usize>,
    /// Those that may name a student's group.
    pub groups: Vec<usize>,
    /// Those that may hold the submission's status.
    pub status: Vec<usize>,
    /// Present where some students have a deadline of their own.
    pub due: Option<usize>,
    pub grade: usize,
    pub max_grade: usize,
    pub submitted: Option<usize>,
    pub comments: Option<usize>,
}

/// `5512` of `Participant 5512`, in any language.
pub fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|character: char| character.is_ascii_digit());
    (!word.is_empty() && word.len() < cell.len()).then(|| &cell[word.len()..])
}

impl Worksheet {
    /// `None` if the table is not one.
    pub fn find(table: &Table, platform: Platform) -> Option<Result<Self>> {
        // "Last modified (submission)" and "Last modified (grade)".
        let is_time = |&column: &usize| table.header[column].ends_with([')', '）']);
        let times: Vec<usize> = (0..table.header.len()).filter(is_time).collect();
        let id = table.column(&["identifier"]).or((platform == Platform::Moodle).then_some(0))?;
        let has_participants = table.rows.iter().any(|row| participant(&row[id]).is_some());
        (has_participants && !times.is_empty() && table.header.len() > 3)
            .then(|| Self::with(table, id, &times))
    }

    fn with(table: &Table, id: usize, times: &[usize]) -> Result<Self> {
        if let Some(row) = table.rows.iter().find(|row| participant(&row[id]).is_none()) {
            bail!("the row `{}` has no participant's number; remove it", shorten(row.join(" ").trim(), 60));
        }
        let (submitted, graded) = match *times {
            [.., submitted, graded] => (Some(submitted), graded),
            _ => (None, times[0]),
        };
        let cells = |column: usize| table.rows.iter().map(move |row| row[column].as_str());
        let parse_points =
            |cell: &str| points::parse(cell, Thousands::Unmarked).filter(|points| *points > 0.0);
        let is_maximum = |&column: &usize| {
            let first = parse_points(&table.rows[0][column]);
            first.is_some() && cells(column).all(|cell| parse_points(cell) == first)
        };
        let named = |title: &str| table.column(&[title]);
        let max_grade = named("maximum grade").or_else(|| (2..graded).rfind(is_maximum)).filter(is_maximum);
        let max_grade = max_grade.context(
            "has no maximum grade that is one number on every row; grade by points, not by a scale, and \
             download the worksheet again",
        )?;
        let grade = named("grade").unwrap_or(max_grade.saturating_sub(1));
        let is_translated = named("grade").is_none();
        let by_place = |column: usize| (is_translated && column < table.header.len()).then_some(column);
        let names_differ = cells(1).collect::<HashSet<_>>().len() * 2 >= table.rows.len();
        let name = named("full name").or(by_place(1).filter(|_| names_differ));
        // The status is never empty. After it come three columns of dates, if any, and then the group.
        let is_dates =
            |&column: &usize| cells(column).all(|cell| cell.is_empty() || dates::parse(cell).is_some());
        let is_words = |&column: &usize| cells(column).all(|cell| !cell.is_empty() && !cell.contains('@'));
        let dated = (2..grade).find(|column| is_dates(column) && cells(*column).any(|cell| !cell.is_empty()));
        let status = dated.and_then(|dated| (1..dated).rfind(|column| !is_dates(column)));
        let statuses = (1 + usize::from(name.is_some())..grade).filter(is_words).filter(|_| is_translated);
        Ok(Self {
            status: named("status")
                .map_or_else(|| status.map_or_else(|| statuses.collect(), |it| vec![it]), |it| vec![it]),
            due: named("due date").or(status.map(|status| status + 2).and_then(by_place)),
            id,
            name,
            groups: named("group").into_iter().chain((2..grade).filter_map(by_place)).collect(),
            grade,
            max_grade,
            submitted: named("last modified (submission)").or(submitted.and_then(by_place)),
            comments: named("feedback comments").or(by_place(graded + 1)),
        })
    }
}
