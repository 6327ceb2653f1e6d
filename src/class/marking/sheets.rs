//! The sheet for marks: an empty one to copy, and the copies that assistants have filled in.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use unicode_normalization::UnicodeNormalization;

use super::{Bonus, Marked};
use crate::class::grade::points;
use crate::class::{Class, Concern, Grade};
use crate::files::table::Table;
use crate::files::text::{self, letters, printable_line};

const LEADING: [&str; 4] = ["student", "id", "version", "sources"];
const TRAILING: [&str; 3] = ["bonus", "reason", "comment"];

/// One filled cell.
pub struct Entry {
    pub sheet: String,
    /// That of its row.
    pub version: String,
    cell: String,
    /// For a bonus.
    reason: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Column {
    /// The indices of a part and of an item of its rubric.
    Item(usize, usize),
    Bonus,
    Comment,
}

#[derive(Default)]
pub struct Sheets(HashMap<(String, Column), Vec<Entry>>);

pub fn is_sheet(name: &str) -> bool {
    [".csv", ".tsv", ".xlsx", ".xls", ".ods"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

/// Each item's column, title and points.
fn items(class: &Class) -> Vec<(Column, String, f64)> {
    let mut all = Vec::new();
    for (index, part) in class.assignment.parts.iter().enumerate() {
        for (item, (name, most)) in part.items().iter().enumerate() {
            let title = if name.is_empty() { part.name.clone() } else { format!("{}: {name}", part.name) };
            all.push((Column::Item(index, item), title, *most));
        }
    }
    all
}

pub fn empty(class: &Class, grades: &[&Grade], stems: &HashMap<&str, String>) -> Table {
    let titles = items(class).into_iter().map(|(_, title, most)| format!("{title} (of {})", points(most)));
    let header =
        Vec::from_iter(LEADING.map(String::from).into_iter().chain(titles).chain(TRAILING.map(String::from)));
    let row = |grade: &&Grade| {
        let sources = if grade.records().next().is_some() {
            format!("sources/{}", stems[&*grade.id])
        } else {
            "none".into()
        };
        let mut row =
            vec![printable_line(&grade.student), printable_line(&grade.id), grade.version.clone(), sources];
        row.resize(header.len(), String::new());
        row
    };
    Table { rows: grades.iter().map(row).collect(), header }
}

/// Without the mark that keeps a spreadsheet from running it, and with wide digits and split accents made plain.
fn plain(cell: &str) -> String {
    cell.trim_start_matches('\'').nfkc().collect()
}

fn number(cell: &str) -> Option<f64> {
    plain(cell).replace('−', "-").replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// The points that all entries give. `None` if there are none.
pub fn agreed(entries: &[&Entry], range: RangeInclusive<f64>) -> Result<Option<f64>, String> {
    let said = |entry: &Entry| format!("{} has `{}`", entry.sheet, text::shorten(&entry.cell, 40));
    let Some(first) = entries.first() else { return Ok(None) };
    for entry in entries {
        if !number(&entry.cell).is_some_and(|number| range.contains(&number)) {
            return Err(format!(
                "{}; write a number from {} to {}",
                said(entry),
                points(*range.start()),
                points(*range.end())
            ));
        } else if (number(&entry.cell), &entry.reason) != (number(&first.cell), &first.reason) {
            let reasons = if entry.reason == first.reason { "" } else { " for another reason" };
            return Err(format!("{}, but {}{reasons}; correct one of them", said(first), said(entry)));
        }
    }
    Ok(number(&first.cell))
}

/// A spreadsheet drops an id's leading zeros and rounds a long one, so the name helps. The two must not disagree.
fn owner<'a>(class: &'a Class, id: &str, name: &str) -> Result<&'a str, String> {
    let (id, name) = (&*plain(id), &*plain(name));
    let all = |is_meant: &dyn Fn(&str, &str) -> bool| {
        let students = class.members.iter().map(|member| &member.student);
        Vec::from_iter(students.filter(|it| is_meant(&it.id, &it.name)).map(|it| it.id.as_str()))
    };
    let by_name = all(&|_, known| !name.is_empty() && letters(known) == letters(name));
    let exact = all(&|known, _| known == id || !known.is_ascii() && plain(known) == id);
    let by_id = if exact.is_empty() {
        all(&|known, _| !id.is_empty() && known.trim_start_matches('0') == id)
    } else {
        exact
    };
    let is_mangled = id.is_empty() || number(id).is_some() && id.contains(['E', 'e', '.']);
    match (&by_id[..], &by_name[..]) {
        ([only], names) if names.is_empty() || names.contains(only) => Ok(only),
        ([_], _) => Err(format!("the id `{id}` is not that of `{name}`; correct one of them")),
        ([], [only]) if is_mangled => Ok(only),
        _ => Err(format!(
            "`{}` does not match exactly one student; correct the row",
            crate::class::member::label(name, id)
        )),
    }
}

impl Sheets {
    pub fn read(
        &mut self,
        path: &Path,
        sheet: &str,
        class: &Class,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let table = Table::read(path, text::UTF_8)?;
        let [name, id, version, _] = LEADING.map(|title| table.column(&[title]));
        let [bonus, reason, comment] = TRAILING.map(|title| table.column(&[title]));
        name.or(id).with_context(|| {
            format!("{}: has no column `id`; copy sheet.csv, or move this file out of marks/", path.display())
        })?;
        let (items, mut columns) = (items(class), Vec::from_iter(bonus.map(|at| (at, Column::Bonus))));
        columns.extend(comment.map(|at| (at, Column::Comment)));
        for (at, title) in table
            .header
            .iter()
            .enumerate()
            .filter(|(_, it)| !LEADING.iter().chain(&TRAILING).any(|known| *known == letters(it)))
        {
            let lower = plain(title).to_lowercase();
            let split = lower.strip_suffix(')').and_then(|it| it.rsplit_once("(of "));
            let (item, most) = split.map_or((&*lower, None), |it| (it.0, number(it.1)));
            let is_filled = table.rows.iter().any(|row| !row[at].is_empty());
            match items.iter().find(|(_, known, _)| letters(known) == letters(item)) {
                Some((column, _, known)) => {
                    ensure!(
                        !is_filled || most.is_none_or(|most| points(most) == points(*known)),
                        "{}: `{title}` is now out of {}; correct its marks, and then its heading",
                        path.display(),
                        points(*known)
                    );
                    columns.push((at, *column));
                }
                None => warnings.extend(is_filled.then(|| {
                    format!(
                        "{sheet}: the column `{title}` is not a part of the assignment, so it is not used"
                    )
                })),
            }
        }
        for row in table.rows.iter().filter(|row| columns.iter().any(|(at, _)| !row[*at].is_empty())) {
            let cell = |column: Option<usize>| column.map_or("", |at| &row[at]);
            let Ok(owner) =
                owner(class, cell(id), cell(name)).map_err(|why| warnings.push(format!("{sheet}: {why}")))
            else {
                continue;
            };
            for &(at, column) in columns.iter().filter(|(at, _)| !row[*at].is_empty()) {
                let reason = if column == Column::Bonus { cell(reason) } else { "" }.into();
                let entry = Entry {
                    sheet: sheet.into(),
                    version: cell(version).into(),
                    cell: row[at].clone(),
                    reason,
                };
                self.0.entry((owner.into(), column)).or_default().push(entry);
            }
        }
        Ok(())
    }

    fn of(&self, id: &str, column: Column) -> std::slice::Iter<'_, Entry> {
        self.0.get(&(id.into(), column)).map_or(&[][..], Vec::as_slice).iter()
    }

    pub fn entries(&self, id: &str, part: usize, item: usize) -> std::slice::Iter<'_, Entry> {
        self.of(id, Column::Item(part, item))
    }

    pub fn add_bonus_and_remarks(&self, id: &str, marked: &mut Marked) {
        let entries =
            Vec::from_iter(self.of(id, Column::Bonus).filter(|entry| number(&entry.cell) != Some(0.0)));
        match agreed(&entries, -1e6..=1e6) {
            Ok(Some(_)) if entries[0].reason.is_empty() => {
                marked.concerns.push(Concern::alone(format!(
                    "bonus: {} has no reason for it; add one",
                    entries[0].sheet
                )));
            }
            Ok(points) => marked
                .bonuses
                .extend(points.map(|points| Bonus { points, reason: entries[0].reason.clone() })),
            Err(why) => marked.concerns.push(Concern::alone(format!("bonus: {why}"))),
        }
        for entry in self.of(id, Column::Comment) {
            marked.remarks.extend((!marked.remarks.contains(&entry.cell)).then(|| entry.cell.clone()));
        }
    }
}
