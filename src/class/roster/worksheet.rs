//! Moodle's grading worksheet. Its headers are translated, so columns are also found by their places.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

use super::parse_points;
use crate::class::intake::Platform;
use crate::files::table::Table;

/// The indices of its columns. The first is always the participant's.
pub struct Worksheet {
    /// Blind marking leaves it out.
    pub name: Option<usize>,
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
        let columns = 1..table.header.len();
        // "Last modified (submission)" and "Last modified (grade)".
        let times: Vec<usize> =
            columns.filter(|&column| table.header[column].ends_with([')', '）'])).collect();
        let is_named = platform == Platform::Moodle || table.column(&["identifier"]) == Some(0);
        let has_participants = table.rows.iter().any(|row| participant(&row[0]).is_some());
        (is_named && has_participants && !times.is_empty()).then(|| Self::with_times(table, &times))
    }

    fn with_times(table: &Table, times: &[usize]) -> Result<Self> {
        let stranger = table.rows.iter().find(|row| participant(&row[0]).is_none());
        ensure!(
            stranger.is_none(),
            "`{}` is not a participant; remove that row",
            stranger.map_or("", |row| &row[0])
        );
        let (submitted, graded) = match *times {
            [.., submitted, graded] => (Some(submitted), graded),
            _ => (None, times[0]),
        };
        let cells = |column: usize| table.rows.iter().map(move |row| row[column].as_str());
        let is_maximum = |&column: &usize| {
            cells(column).all(|cell| {
                parse_points(cell).is_some() && parse_points(cell) == parse_points(&table.rows[0][column])
            })
        };
        let max_grade =
            table.column(&["maximum grade"]).filter(is_maximum).or_else(|| (2..graded).rfind(is_maximum));
        let max_grade =
            max_grade.context("has no maximum grade; grade the assignment by points, not by a scale")?;
        let names_differ = cells(1).collect::<HashSet<_>>().len() * 2 > table.rows.len();
        Ok(Self {
            name: table
                .column(&["full name"])
                .or((names_differ && table.column(&["status"]) != Some(1)).then_some(1)),
            grade: table.column(&["grade"]).unwrap_or(max_grade - 1),
            max_grade,
            submitted: table.column(&["last modified (submission)"]).or(submitted),
            comments: table
                .column(&["feedback comments"])
                .or((graded + 1 < table.header.len()).then_some(graded + 1)),
        })
    }
}
