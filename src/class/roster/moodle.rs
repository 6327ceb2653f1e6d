//! What Moodle's worksheet says of each student's work: its time, its own deadline, and whether it is a draft.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use jiff::civil::DateTime;

use super::{Kind, Roster, Worksheet};
use crate::class::dates;
use crate::class::deadline::Rules;
use crate::class::intake::Time;
use crate::class::member::{Concern, Member};
use crate::late::{Due, Exception};

impl Roster {
    pub fn add_moodles_facts(&self, members: &mut [Member], late: &Rules) -> Result<()> {
        let Kind::Moodle(worksheet) = &self.kind else { return Ok(()) };
        let due = late.deadline(Exception::default()).map(|due| late.zone.to_datetime(due));
        let usual = due.map(|due| self.usual_deadline(worksheet, due));
        for member in members {
            let Some(row) = member.rows.first().map(|&row| &self.table.rows[row]) else { continue };
            let time_in = |text: &str| self.time(text, &member.student.name, due.is_some());
            let cell = |column: Option<usize>| column.map_or("", |column| &row[column]);
            let (submitted, own_due) = (time_in(cell(worksheet.submitted))?, time_in(cell(worksheet.due))?);
            // Such as "Submitted for grading - Extension granted until: Friday, 15 January 2027, 11:59 PM".
            let statuses = || worksheet.status.iter().map(|&column| row[column].split(" - "));
            let extension =
                statuses().flatten().filter(|part| has_year(part)).map(time_in).next().transpose()?.flatten();
            // In each language a draft is "Draft (not submitted)", the only status with brackets.
            let draft = statuses().filter_map(|mut parts| parts.next()).find(|it| it.ends_with([')', '）']));

            let is_decided = member.adjustment.due.is_some() || member.adjustment.extension.is_some();
            // A later `due` in the assignment file extends everyone's time, but for those who were given less.
            let own = extension.or(own_due).filter(|own| Some(*own) > due || Some(*own) < usual);
            if let Some(clock) = own.filter(|own| !is_decided && due.is_some_and(|due| due != *own)) {
                member.adjustment.due = Some(Due { clock, offset: None });
                member.notes.push(format!("Moodle gives them until {}", late.show(Time::Local(clock))));
            }
            if !member.student.attempts.is_empty() {
                member
                    .student
                    .attempts
                    .iter_mut()
                    .for_each(|attempt| attempt.time = submitted.map(Time::Local));
                let text =
                    |status| format!("Moodle has it as a draft, which was never submitted: \"{status}\"");
                member.concerns.extend(draft.map(|status| Concern::of("draft", text(status))));
            } else if submitted.is_some() {
                let text = "the worksheet shows a submission, but the download has none; download it again";
                member.concerns.push(Concern::of("not downloaded", text.into()));
            }
        }
        Ok(())
    }

    /// The deadline of those with no override: the assignment's if any row has it, or else the commonest.
    fn usual_deadline(&self, worksheet: &Worksheet, due: DateTime) -> DateTime {
        let mut counts = BTreeMap::<DateTime, usize>::new();
        let cells = self.table.rows.iter().filter_map(|row| dates::parse(&row[worksheet.due?]));
        cells.for_each(|time| *counts.entry(time).or_default() += 1);
        let commonest = counts.iter().rev().max_by_key(|(time, count)| (**time == due, **count));
        commonest.map_or(due, |(time, _)| *time)
    }

    /// A time must be readable only if it is `needed`.
    fn time(&self, text: &str, student: &str, needed: bool) -> Result<Option<DateTime>> {
        let time = dates::parse(text);
        (time.is_some() || !needed || matches!(text, "" | "-")).then_some(time).with_context(|| {
            format!(
                "{}: {student}'s time `{text}` could mean more than one thing; download the worksheet again in \
                 English and leave it unedited, or write times like 2027-01-08 23:59",
                self.path.display()
            )
        })
    }
}

/// Whether a text holds a year and a time of day, and so is meant for a date.
fn has_year(text: &str) -> bool {
    let numbers: Vec<&str> =
        text.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty()).collect();
    numbers.len() >= 4 && numbers.iter().any(|number| number.len() == 4)
}
