//! `grades.csv` and `results.json`.

use serde::{Serialize, Serializer};

use super::Output;
use crate::class::Class;
use crate::class::assignment::FIXED_COLUMNS;
use crate::class::grade::{Grade, Part, points};
use crate::class::intake::Platform;
use crate::files::table::Table;
use crate::files::text::printable_line;
use crate::judge::{Judgement, plain_number};

const RESULTS_FORMAT: u32 = 1;

pub fn table(class: &Class, grades: &[Grade]) -> Table {
    let shows_lateness =
        class.assignment.late.is_set() || grades.iter().any(|grade| grade.late_penalty > 0.0);
    let shows_bonus = grades.iter().any(|grade| !grade.bonuses.is_empty());
    let row = |fixed: [String; 8], problems: Vec<String>| -> Vec<String> {
        let [student, id, raw_total, late_penalty, bonus, rest @ ..] = fixed;
        let steps = [
            (raw_total, shows_lateness || shows_bonus),
            (late_penalty, shows_lateness),
            (bonus, shows_bonus),
        ];
        let steps = steps.into_iter().filter(|(_, is_shown)| *is_shown).map(|(cell, _)| cell);
        [student, id].into_iter().chain(problems).chain(steps).chain(rest).collect()
    };
    let cell = |score: Option<f64>| score.map(points).unwrap_or_default();
    let student_row = |grade: &Grade| {
        let notes: Vec<String> =
            grade.notes.iter().cloned().chain(grade.upload.iter().flat_map(|it| it.note())).collect();
        let fixed = [
            printable_line(&grade.student),
            printable_line(&grade.id),
            cell(grade.total.and(grade.raw_total)),
            cell(grade.total.map(|_| grade.late_penalty)),
            cell(Some(grade.bonus())),
            cell(grade.total),
            grade.status.word().into(),
            printable_line(&notes.join(" | ").replace('\n', " ")),
        ];
        row(fixed, grade.scores().map(cell).collect())
    };
    let names = Vec::from_iter(class.assignment.columns().map(|(name, _)| name.to_owned()));
    let fixed =
        FIXED_COLUMNS.map(|title| if names.iter().any(|name| name == title) { "adjustment" } else { title });
    Table { header: row(fixed.map(String::from), names), rows: grades.iter().map(student_row).collect() }
}

#[derive(Serialize)]
pub struct Results<'a> {
    format: u32,
    title: String,
    platform: Platform,
    #[serde(serialize_with = "plain_number")]
    max_total: f64,
    warnings: &'a [String],
    #[serde(serialize_with = "one_at_a_time")]
    students: &'a Output<'a>,
}

#[derive(Serialize)]
struct StudentResult<'a> {
    #[serde(flatten)]
    grade: Grade,
    feedback: &'a str,
    problems: Vec<PartResult>,
}

#[derive(Serialize)]
struct PartResult {
    #[serde(flatten)]
    part: Part,
    judgement: Option<Judgement>,
}

pub fn results<'a>(output: &'a Output) -> Results<'a> {
    let class = output.grader.class;
    Results {
        format: RESULTS_FORMAT,
        title: class.title(),
        platform: class.intake.platform,
        max_total: class.assignment.max_total(),
        warnings: &class.warnings,
        students: output,
    }
}

/// The judgements of a large class are never all in memory.
fn one_at_a_time<S: Serializer>(output: &&Output, serializer: S) -> Result<S::Ok, S::Error> {
    let with_judgement = |mut part: Part| {
        let record = part.record.take().and_then(|name| output.grader.records.get(&name));
        PartResult { part, judgement: record.map(|record| record.judgement) }
    };
    serializer.collect_seq(output.grades.iter().cloned().map(|mut grade| {
        let problems = std::mem::take(&mut grade.problems).into_iter().map(with_judgement).collect();
        StudentResult { feedback: &output.pages[&*grade.id], grade, problems }
    }))
}
