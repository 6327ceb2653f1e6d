//! The class list, which adds those who sent nothing. A platform's own sheet also takes the grades back.

mod dates;
mod join;
mod worksheet;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

pub use self::worksheet::Worksheet;
use super::intake::{Platform, Student};
use crate::files::table::{Table, letters};

const NAME: [&str; 5] = ["full name", "name", "student name", "student", "display name"];
const FIRST_NAME: [&str; 3] = ["first name", "given name", "first"];
const LAST_NAME: [&str; 4] = ["last name", "surname", "family name", "last"];
const EMAIL: [&str; 2] = ["email", "email address"];
const ID: [&str; 10] = [
    "id",
    "username",
    "student id",
    "sid",
    "id number",
    "student number",
    "login",
    "sis login id",
    "github username",
    "identifier",
];

pub struct Roster {
    pub path: PathBuf,
    pub table: Table,
    pub kind: Kind,
}

pub enum Kind {
    Plain,
    Canvas,
    Moodle(Worksheet),
    Blackboard,
}

impl Roster {
    pub fn read(path: &Path, platform: Platform, senders: &[Student]) -> Result<Self> {
        let mut table = Table::read(path)?;
        if lacks_header(&table, senders) {
            let blank = vec![String::new(); table.header.len()];
            table.rows.insert(0, std::mem::replace(&mut table.header, blank));
        }
        ensure!(!table.rows.is_empty(), "{}: lists nobody; add a row for each student", path.display());
        let kind = if let Some(worksheet) = Worksheet::find(&table, platform) {
            Kind::Moodle(worksheet.map_err(|cause| anyhow!("{}: {cause}", path.display()))?)
        } else if table.header.iter().any(|title| blackboard_title(title).is_some()) {
            Kind::Blackboard
        } else if is_canvas_gradebook(&table) {
            Kind::Canvas
        } else {
            Kind::Plain
        };
        Ok(Self { path: path.to_owned(), table, kind })
    }

    /// The rows that are students, with their indices. Canvas has others above them.
    fn people(&self) -> impl Iterator<Item = (usize, &[String])> {
        let id = self.table.column(&["id"]).filter(|_| matches!(self.kind, Kind::Canvas));
        let rows = self.table.rows.iter().map(Vec::as_slice).enumerate();
        rows.filter(move |(_, row)| id.is_none_or(|id| !row[id].is_empty()))
    }

    /// Under unknown titles, the first column of words that is not the id's.
    fn likely_name_column(&self, id_column: Option<usize>) -> Option<usize> {
        let is_name =
            |cell: &str| !cell.is_empty() && !cell.contains(|it: char| it.is_ascii_digit() || it == '@');
        let has_names = |&column: &usize| {
            let names: HashSet<&str> =
                self.people().map(|(_, row)| &*row[column]).filter(|it| is_name(it)).collect();
            Some(column) != id_column && names.len() * 2 > self.table.rows.len()
        };
        (0..self.table.header.len()).find(has_names).filter(|_| matches!(self.kind, Kind::Plain))
    }

    fn name_columns(&self) -> Vec<usize> {
        let column = |names: &[&str]| self.table.column(names);
        match (&self.kind, column(&FIRST_NAME), column(&LAST_NAME)) {
            (Kind::Moodle(worksheet), ..) => worksheet.name.into_iter().collect(),
            (_, Some(first), Some(last)) => vec![first, last],
            // Its headers may be translated, but not moved.
            (Kind::Blackboard, ..) if self.table.header.len() > 3 => vec![1, 0],
            _ => column(&NAME).into_iter().collect(),
        }
    }
}

/// Whether the first line is a student: it has no known title, and is a bare list's or holds an id.
fn lacks_header(table: &Table, senders: &[Student]) -> bool {
    let is_id = |cell: &String| {
        cell.parse::<u64>().is_ok() || cell.contains('@') || senders.iter().any(|sender| sender.id == *cell)
    };
    let titles = [&NAME[..], &FIRST_NAME, &LAST_NAME, &ID, &EMAIL].concat();
    table.column(&titles).is_none() && (table.header.len() == 1 || table.header.iter().any(is_id))
}

fn is_canvas_gradebook(table: &Table) -> bool {
    let has_points = table.rows.iter().take(3).any(|row| is_points_row(row));
    has_points && table.column(&["id"]).is_some() && table.column(&["section"]).is_some()
}

pub fn is_points_row(row: &[String]) -> bool {
    letters(&row[0]) == "pointspossible"
}

/// `Quiz 3` of `Quiz 3 [Total Pts: 10 Score] |664617`.
pub fn blackboard_title(header: &str) -> Option<&str> {
    let (title, id) = header.rsplit_once('|')?;
    id.trim().parse::<u64>().ok()?;
    Some(title.rsplit_once('[').map_or(title, |(title, _)| title).trim())
}

/// The most points of a column, as a platform writes it: `10`, `100.00`, `1,000.00` or `100,00`.
pub fn parse_points(text: &str) -> Option<f64> {
    let decimal_mark = text.rfind([',', '.']).filter(|&at| text.len() - at != ",000".len());
    let (whole, fraction) = decimal_mark.map_or((text, "0"), |at| (&text[..at], &text[at + 1..]));
    let number = format!("{}.{fraction}", whole.replace([',', '.', ' ', '\u{a0}'], "")).parse().ok();
    number.filter(|number: &f64| *number > 0.0 && number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_read_with_either_decimal_mark() {
        let read = ["10", "12.5", "100,00", "1,000.00", "1.000,00", "1,000", "(read only)", "0", ""]
            .map(parse_points);
        assert_eq!(
            read,
            [Some(10.0), Some(12.5), Some(100.0), Some(1e3), Some(1e3), Some(1e3), None, None, None]
        );
    }
}
