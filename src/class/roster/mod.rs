//! The class list, which adds those who sent nothing. An LMS's own sheet also takes the grades back.

mod join;
mod moodle;
pub mod points;
mod worksheet;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

pub use self::worksheet::Worksheet;
use super::intake::{Platform, Student};
use crate::files::table::Table;
use crate::files::text::{self, Encoding, letters};

const GROUP: [&str; 4] = ["group name", "group", "team name", "team"];
const NAME: [&str; 5] = ["full name", "name", "student name", "student", "display name"];
const FIRST_NAME: [&str; 3] = ["first name", "given name", "first"];
const LAST_NAME: [&str; 4] = ["last name", "surname", "family name", "last"];
const EMAIL: [&str; 2] = ["email", "email address"];
const ID: [&str; 12] = [
    "id",
    "sis user id",
    "org defined id",
    "username",
    "student id",
    "sid",
    "id number",
    "student number",
    "login",
    "sis login id",
    "identifier",
    "github username",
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
    Brightspace,
    Classroom,
}

impl Roster {
    pub fn read(
        path: &Path,
        platform: Platform,
        senders: &[Student],
        encoding: &'static Encoding,
    ) -> Result<Self> {
        let mut table = Table::read(path, encoding)?;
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
        } else if table.column(&["end-of-line indicator"]).is_some() {
            Kind::Brightspace
        } else if table.column(&["github username"]).is_some() {
            Kind::Classroom
        } else {
            Kind::Plain
        };
        Ok(Self { path: path.to_owned(), table, kind })
    }

    /// The rows that are students, with their indices. Canvas has others above them.
    fn people(&self) -> impl Iterator<Item = (usize, &[String])> {
        let id = self.table.column(&["id"]).filter(|_| matches!(self.kind, Kind::Canvas));
        let rows = self.table.rows.iter().map(Vec::as_slice).enumerate();
        // Pasted lists may repeat their header, or end in a code fence.
        let is_nobody = |row: &[String]| row == self.table.header || row[0] == "```";
        rows.filter(move |(_, row)| id.is_none_or(|id| !row[id].is_empty()) && !is_nobody(row))
    }

    /// The column that the teacher named with `key`.
    fn named_column(&self, key: &str, title: &str) -> Result<usize> {
        let header = &self.table.header;
        let column = header.iter().position(|it| it == title).or_else(|| self.table.column(&[title]));
        column.with_context(|| {
            let remedy = text::suggest(title, header.iter().map(String::as_str));
            format!("{}: has no column `{title}`, which {key} names; {remedy}", self.path.display())
        })
    }

    /// Each group's name and rows, from the column that the teacher named, or else from one that may hold groups.
    pub fn groups(&self, column: Option<&str>) -> Result<Vec<(String, Vec<usize>)>> {
        let columns = match (column, &self.kind) {
            (Some(title), _) => vec![self.named_column("--group-column", title)?],
            (None, Kind::Moodle(worksheet)) => worksheet.groups.clone(),
            (None, _) => self.table.column(&GROUP).into_iter().collect(),
        };
        let mut groups = std::collections::BTreeMap::<_, Vec<usize>>::new();
        for (index, row) in self.people() {
            for &column in columns.iter().filter(|&&column| !letters(&row[column]).is_empty()) {
                groups.entry((column, &row[column])).or_default().push(index);
            }
        }
        Ok(groups.into_iter().map(|((_, name), rows)| (name.clone(), rows)).collect())
    }

    /// Under unknown titles, the first column of whole names, or else the first two of single words.
    fn likely_name_columns(&self) -> Vec<usize> {
        let mostly = |column: usize, fits: &dyn Fn(&str) -> bool| {
            let is_name =
                |cell: &&str| !cell.is_empty() && !cell.contains(|it: char| it.is_ascii_digit() || it == '@');
            let cells = self.people().map(|(_, row)| &*row[column]);
            cells.filter(is_name).filter(|cell| fits(cell)).collect::<HashSet<_>>().len() * 2
                > self.table.rows.len()
        };
        let columns = 0..self.table.header.len();
        let whole = columns.clone().find(|&column| mostly(column, &|cell| cell.contains(' ')));
        whole.map_or_else(
            || columns.filter(|&column| mostly(column, &|_| true)).take(2).collect(),
            |it| vec![it],
        )
    }

    fn name_columns(&self) -> Vec<usize> {
        let column = |names: &[&str]| self.table.column(names);
        match (&self.kind, column(&FIRST_NAME), column(&LAST_NAME)) {
            (Kind::Moodle(worksheet), ..) => worksheet.name.into_iter().collect(),
            (_, Some(first), Some(last)) => vec![first, last],
            // Its headers may be translated, but not moved.
            (Kind::Blackboard, ..) if self.table.header.len() > 3 => vec![1, 0],
            (Kind::Plain, ..) => column(&NAME).map_or_else(|| self.likely_name_columns(), |name| vec![name]),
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
