//! Where each LMS's sheet takes a grade, and what that column is out of.

use anyhow::{Result, anyhow, bail, ensure};

use super::Upload;
use crate::class::Class;
use crate::class::grade::points;
use crate::class::intake::Platform;
use crate::class::roster::points::{self as written, Thousands};
use crate::class::roster::{self, Kind, Roster};
use crate::files::table::Table;
use crate::files::text::letters;

impl Upload {
    /// `None` where the LMS imports nothing, or needs a sheet of its own that was not given.
    pub fn new(class: &Class, roster: Option<Roster>) -> Result<Option<Self>> {
        let Some(Roster { path, table, kind }) = roster else { return Ok(Self::for_canvas_alone(class)) };
        let upload = match kind {
            Kind::Plain | Kind::Classroom => return Ok(Self::for_canvas_alone(class)),
            Kind::Canvas => Self::for_canvas(class, table),
            Kind::Moodle(worksheet) => {
                let maximum = table.rows[0][worksheet.max_grade].clone();
                let upload = Self::of_sheet(Platform::Moodle, class, table, worksheet.grade, &maximum);
                upload.map(|upload| Self { comments: worksheet.comments, ..upload })
            }
            Kind::Blackboard => Self::for_blackboard(class, table),
            Kind::Brightspace => Self::for_brightspace(class, table),
        };
        let mut upload = upload.map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
        let unlisted = class.members.iter().filter(|member| member.rows.is_empty()).count();
        upload.warning = (unlisted > 0).then(|| {
            let (sheet, own) = (path.display(), upload.file_name());
            format!("{sheet} has no row for {unlisted} of those who sent work, and so neither has {own}")
        });
        Ok(Some(upload))
    }

    /// `maximum` is as the sheet writes it, and empty if it has none.
    fn of_sheet(
        platform: Platform,
        class: &Class,
        table: Table,
        grade: usize,
        maximum: &str,
    ) -> Result<Self> {
        let mut owners = vec![None; table.rows.len()];
        for member in &class.members {
            member.rows.iter().for_each(|&row| owners[row] = Some(member.student.id.clone()));
        }
        let marks_thousands = matches!(platform, Platform::Canvas | Platform::Blackboard);
        let stated = written::parse(
            maximum,
            if marks_thousands { Thousands::MayBeMarked } else { Thousands::Unmarked },
        );
        ensure!(
            class.assignment.out_of.or(stated).is_some()
                || !maximum.starts_with(|it: char| it.is_ascii_digit()),
            "the column is out of `{maximum}`, whose mark may be for decimals or thousands; set `out_of` in an assignment file"
        );
        Ok(Self {
            out_of: class.assignment.out_of.or(stated).filter(|points| *points > 0.0),
            decimal_mark: if stated.is_some() { written::decimal_mark(maximum) } else { "." },
            max_total: class.assignment.max_total(),
            is_sheet: true,
            platform,
            table,
            owners,
            grade,
            comments: None,
            warning: None,
        })
    }

    fn for_canvas_alone(class: &Class) -> Option<Self> {
        let (out_of, max_total) = (class.assignment.out_of, class.assignment.max_total());
        let mut rows = vec![vec![
            "    Points Possible".into(),
            String::new(),
            String::new(),
            points(out_of.unwrap_or(max_total)),
        ]];
        let mut owners = vec![None];
        // Only the download's own ids are Canvas's. It gives a group's grade to each member.
        for (work, member) in class.works() {
            if work.id.parse::<u64>().is_ok() && work.name != "anon" {
                rows.push(vec![member.student.name.clone(), work.id.clone(), String::new(), String::new()]);
                owners.push(Some(member.student.id.clone()));
            }
        }
        let title = class.assignment.column.clone().unwrap_or_else(|| class.title());
        let is_named = class.assignment.column.is_some() || class.assignment.title.is_some();
        (class.intake.platform == Platform::Canvas && rows.len() > 1).then(|| Self {
            platform: Platform::Canvas,
            is_sheet: false,
            owners,
            grade: 3,
            comments: None,
            out_of,
            max_total,
            decimal_mark: ".",
            warning: (!is_named).then(|| {
                format!("Canvas will take \"{title}\" for a new assignment unless that is its exact title; give --column, or Canvas's gradebook as --roster")
            }),
            table: Table { header: vec!["Student".into(), "ID".into(), "Section".into(), title], rows },
        })
    }

    fn for_canvas(class: &Class, mut table: Table) -> Result<Self> {
        let section = table.column(&["section"]).unwrap_or_default();
        let column = choose_column(class, &table, canvas_title)?;
        let possible = table.rows.iter().find(|row| roster::is_points_row(row));
        let maximum = possible.map(|row| row[column].clone()).unwrap_or_default();
        keep_columns(&mut table, &Vec::from_iter((0..=section).chain([column])));
        Self::of_sheet(Platform::Canvas, class, table, section + 1, &maximum)
    }

    fn for_blackboard(class: &Class, mut table: Table) -> Result<Self> {
        // A total that Blackboard works out is "up to" its points.
        let column = choose_column(class, &table, |header| {
            roster::blackboard_title(header).filter(|_| !header.contains("up to"))
        })?;
        let header = table.header[column].clone();
        let details =
            header.rsplit_once('[').and_then(|(_, rest)| rest.split_once(']')).map_or("", |(it, _)| it);
        ensure!(
            !["Percentage", "Letter", "Complete"].iter().any(|display| details.contains(display)),
            "`{header}` does not hold points; set the column's primary display to Score, and download it again"
        );
        let is_kept =
            |&other: &usize| other == column || roster::blackboard_title(&table.header[other]).is_none();
        let kept: Vec<usize> = (0..table.header.len()).filter(is_kept).collect();
        keep_columns(&mut table, &kept);
        let maximum =
            details.split([' ', ':', '：']).find(|word| word.starts_with(|it: char| it.is_ascii_digit()));
        Self::of_sheet(
            Platform::Blackboard,
            class,
            table,
            kept.partition_point(|&it| it < column),
            maximum.unwrap_or(""),
        )
    }

    /// Brightspace takes only its key columns, grades, and the mark at the end of each line.
    fn for_brightspace(class: &Class, mut table: Table) -> Result<Self> {
        let column = choose_column(class, &table, |header| Some(header.split_once(" Points Grade")?.0))?;
        let maximum =
            table.header[column].split_once("MaxPoints:").and_then(|(_, rest)| rest.split([' ', '>']).next());
        let maximum = maximum.unwrap_or_default().to_owned();
        let keys: Vec<usize> =
            ["org defined id", "username"].iter().filter_map(|key| table.column(&[key])).collect();
        ensure!(!keys.is_empty(), "has no OrgDefinedId or Username; export it again with a key field");
        let end = table.column(&["end-of-line indicator"]);
        keep_columns(&mut table, &Vec::from_iter(keys.iter().copied().chain([column]).chain(end)));
        Self::of_sheet(Platform::Brightspace, class, table, keys.len(), &maximum)
    }
}

/// Other assignments' columns are left out, so that no older grade overwrites a newer one.
fn keep_columns(table: &mut Table, columns: &[usize]) {
    for row in std::iter::once(&mut table.header).chain(&mut table.rows) {
        *row = columns.iter().map(|&column| row[column].clone()).collect();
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
