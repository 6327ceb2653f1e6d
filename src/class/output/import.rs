//! The file that a platform takes grades from: Canvas's gradebook, or the teacher's own sheet filled in.

use std::collections::HashMap;

use anyhow::{Result, anyhow, bail, ensure};
use askama::filters::{Html, escape};

use crate::class::grade::{Grade, Status, points};
use crate::class::intake::Platform;
use crate::class::roster::{self, Kind, Roster, Worksheet};
use crate::class::{Class, Member};
use crate::files::table::{Table, letters};

pub struct Import {
    platform: Platform,
    table: Table,
    /// For each row, the id of the student whose grade goes into it.
    owners: Vec<Option<String>>,
    grade: usize,
    comments: Option<usize>,
    /// What the platform's column is out of.
    out_of: f64,
    decimal_mark: &'static str,
    pub warning: Option<String>,
}

impl Import {
    /// `None` where the platform imports nothing, or needs a sheet of its own that was not given.
    pub fn new(class: &Class, roster: Option<Roster>) -> Result<Option<Self>> {
        let Some(Roster { path, table, kind }) = roster else { return Ok(Self::for_canvas_alone(class)) };
        let import = match kind {
            Kind::Plain => return Ok(Self::for_canvas_alone(class)),
            Kind::Canvas => Self::for_canvas(class, table),
            Kind::Moodle(worksheet) => Ok(Self::for_moodle(class, table, &worksheet)),
            Kind::Blackboard => Self::for_blackboard(class, table),
        };
        let mut import = import.map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
        let unlisted = class.members.iter().filter(|member| member.rows.is_empty()).count();
        import.warning = (unlisted > 0).then(|| {
            format!(
                "{} has no row for {unlisted} of those who sent work, and so neither has {}",
                path.display(),
                import.file_name()
            )
        });
        Ok(Some(import))
    }

    fn of_sheet(platform: Platform, class: &Class, table: Table, grade: usize, out_of: Option<f64>) -> Self {
        let mut owners = vec![None; table.rows.len()];
        for member in &class.members {
            member.rows.iter().for_each(|&row| owners[row] = Some(member.student.id.clone()));
        }
        let out_of = out_of.unwrap_or(class.assignment.max_total());
        Self { platform, table, owners, grade, comments: None, out_of, decimal_mark: ".", warning: None }
    }

    fn for_canvas_alone(class: &Class) -> Option<Self> {
        // A roster from elsewhere knows those who sent nothing by numbers that Canvas may give to others.
        let is_known = |Member { student, .. }: &&Member| {
            let sent = student.attempts.iter().flat_map(|attempt| &attempt.uploads).next();
            student.doubt.is_none()
                && student.id.parse::<u64>().is_ok()
                && student.name != "anon"
                && sent.is_some()
        };
        let students = class.members.iter().filter(is_known).map(|member| &member.student);
        let (title, out_of) =
            (class.assignment.column.clone().unwrap_or_else(|| class.title()), class.assignment.max_total());
        let mut rows = vec![vec!["    Points Possible".into(), String::new(), String::new(), points(out_of)]];
        rows.extend(
            students
                .clone()
                .map(|student| vec![student.name.clone(), student.id.clone(), String::new(), String::new()]),
        );
        let is_named = class.assignment.column.is_some() || class.assignment.title.is_some();
        (class.intake.platform == Platform::Canvas && rows.len() > 1).then(|| Self {
            platform: Platform::Canvas,
            owners: std::iter::once(None).chain(students.map(|student| Some(student.id.clone()))).collect(),
            grade: 3,
            comments: None,
            out_of,
            decimal_mark: ".",
            warning: (!is_named).then(|| {
                format!("Canvas will take \"{title}\" for a new assignment unless that is its exact title; give --column, or Canvas's gradebook as --roster")
            }),
            table: Table { header: vec!["Student".into(), "ID".into(), "Section".into(), title], rows },
        })
    }

    /// Other assignments' columns are left out, so that no older grade overwrites a newer one.
    fn for_canvas(class: &Class, mut table: Table) -> Result<Self> {
        let section = table.column(&["section"]).unwrap_or_default();
        let column = choose_column(class, &table, canvas_title)?;
        let possible = table.rows.iter().find(|row| roster::is_points_row(row));
        let out_of = possible.and_then(|row| roster::parse_points(&row[column]));
        for row in std::iter::once(&mut table.header).chain(&mut table.rows) {
            let cell = row[column].clone();
            row.truncate(section + 1);
            row.push(cell);
        }
        Ok(Self::of_sheet(Platform::Canvas, class, table, section + 1, out_of))
    }

    fn for_moodle(class: &Class, table: Table, worksheet: &Worksheet) -> Self {
        let maximum = &table.rows[0][worksheet.max_grade];
        // Moodle writes from none to five decimals, and never a mark between thousands.
        let decimal_mark = if maximum.rfind(',') > maximum.rfind('.') { "," } else { "." };
        let out_of = maximum.replace(',', ".").parse().ok().or_else(|| roster::parse_points(maximum));
        Self {
            comments: worksheet.comments,
            decimal_mark,
            ..Self::of_sheet(Platform::Moodle, class, table, worksheet.grade, out_of)
        }
    }

    fn for_blackboard(class: &Class, table: Table) -> Result<Self> {
        // A total that Blackboard works out is "up to" its points.
        let column = choose_column(class, &table, |header| {
            roster::blackboard_title(header).filter(|_| !header.contains("up to"))
        })?;
        let header = &table.header[column];
        let details = header
            .rsplit_once('[')
            .and_then(|(_, rest)| rest.split_once(']'))
            .map_or("", |(details, _)| details);
        ensure!(
            !["Percentage", "Letter", "Complete"].iter().any(|display| details.contains(display)),
            "`{header}` does not hold points; set the column's primary display to Score, and download it again"
        );
        let out_of = details.split(' ').find_map(roster::parse_points);
        Ok(Self::of_sheet(Platform::Blackboard, class, table, column, out_of))
    }

    pub fn file_name(&self) -> &'static str {
        match self.platform {
            Platform::Moodle => "moodle-grades.csv",
            Platform::Blackboard => "blackboard-grades.csv",
            _ => "canvas-grades.csv",
        }
    }

    pub fn purpose(&self) -> String {
        format!(
            "for {}: fills \"{}\", out of {}",
            self.platform.name(),
            self.table.header[self.grade],
            points(self.out_of)
        )
    }

    pub fn fill(&self, class: &Class, grades: &[Grade]) -> Table {
        let grades: HashMap<&str, &Grade> = grades.iter().map(|grade| (&*grade.id, grade)).collect();
        let scale = self.out_of / class.assignment.max_total();
        let mut table = self.table.clone();
        for (row, owner) in table.rows.iter_mut().zip(&self.owners) {
            let Some(grade) = owner.as_deref().and_then(|id| grades.get(id)) else { continue };
            // A student who sent nothing may have been excused, or graded by hand.
            if grade.status == Status::Missing && !row[self.grade].is_empty() {
                continue;
            }
            row[self.grade] = grade
                .total
                .map(|total| points(total * scale).replace('.', self.decimal_mark))
                .unwrap_or_default();
            if let Some(column) = self.comments.filter(|&column| row[column].is_empty()) {
                // Moodle shows a comment as HTML.
                let Ok(comment) = escape(super::explain::in_brief(grade), Html);
                row[column] = comment.to_string();
            }
        }
        table
    }
}

/// `Homework 1` of `Homework 1 (4411)`.
fn canvas_title(header: &str) -> Option<&str> {
    let (title, id) = header.strip_suffix(')')?.rsplit_once(" (")?;
    id.parse::<u64>().ok().map(|_| title)
}

/// The column that was asked for, or that has the assignment's title, or that is the only one.
fn choose_column(class: &Class, table: &Table, title_of: impl Fn(&str) -> Option<&str>) -> Result<usize> {
    let columns: Vec<(usize, &str)> =
        table.header.iter().enumerate().filter_map(|(at, it)| Some((at, title_of(it)?))).collect();
    let asked = class.assignment.column.as_ref();
    let titles = asked.map_or_else(
        || class.intake.title.iter().chain(&class.assignment.title).collect(),
        |asked| vec![asked],
    );
    let is_meant = |(column, title): &&(usize, &str)| {
        titles
            .iter()
            .any(|meant| [title, table.header[*column].as_str()].map(letters).contains(&letters(meant)))
    };
    match (&columns.iter().filter(is_meant).collect::<Vec<_>>()[..], &columns[..]) {
        ([(only, _)], _) => Ok(*only),
        ([], [(only, _)]) if asked.is_none() => Ok(*only),
        (_, []) => bail!("has no assignment's column; download it again with this assignment in it"),
        _ => {
            let headers: Vec<String> =
                columns.iter().map(|(column, _)| format!("\n    {}", table.header[*column])).collect();
            bail!(
                "it is not clear which column takes the grades; name one of these with --column:{}",
                headers.concat()
            )
        }
    }
}
