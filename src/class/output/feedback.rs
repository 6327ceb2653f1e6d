//! One student's feedback: a self-contained page, or plain text for Canvas.

use askama::Template;

use super::explain::{self, ALL_HIDDEN, Explanation, Terms, out_of};
use crate::class::grade::{Grade, Part, Status, points};
use crate::class::judging::Bench;
use crate::class::records::{Listing, Record};
use crate::files::text::printable;
use crate::judge::{TestResult, Tools};
use crate::problem::Verdict;
use crate::report::failure;

const WAITING: &str = "There is no grade yet: your teacher will look at this submission.";

#[derive(Template)]
#[template(path = "class/output/feedback.html")]
struct Page<'a> {
    title: String,
    grade: &'a Grade,
    max_total: f64,
    sections: Vec<Section<'a>>,
}

struct Section<'a> {
    title: &'a str,
    part: &'a Part,
    tools: &'a Tools,
    /// Such as "Python, 3s a test".
    conditions: Option<String>,
    explanation: Option<Explanation<'a>>,
    source: &'a [Listing],
}

pub fn page(bench: &Bench, grade: &Grade) -> String {
    Page::new(bench, grade, &records(bench, grade)).to_string()
}

pub fn plain(bench: &Bench, grade: &Grade) -> String {
    let records = records(bench, grade);
    let page = Page::new(bench, grade, &records);
    let total = grade
        .total
        .map_or_else(|| WAITING.into(), |total| format!("Grade: {}", out_of(total, page.max_total)));
    let mut paragraphs = vec![format!("Feedback on {}\n{total}", page.title)];
    paragraphs.extend(page.reckoning().into_iter().chain(grade.comment.clone()));
    for Section { title, part, explanation, .. } in &page.sections {
        let score =
            part.score.map(|score| format!(", {}", out_of(score, part.max_score))).unwrap_or_default();
        let mut lines = vec![format!("== {title}: {}{score} ==", explain::state(part))];
        lines.extend(part.unjudged.iter().chain(&part.late).cloned());
        let groups = explanation.iter().flat_map(|explanation| &explanation.groups);
        lines.extend(groups.map(|group| {
            format!("{}: {} ({})", group.name, out_of(group.score, group.max_score), group.tests)
        }));
        paragraphs.push(lines.join("\n"));
        paragraphs.extend(explanation.iter().flat_map(Explanation::details));
    }
    printable(&paragraphs.join("\n\n")) + "\n"
}

fn records(bench: &Bench, grade: &Grade) -> Vec<Option<Record>> {
    grade.problems.iter().map(|part| bench.records.get(part.record.as_ref()?)).collect()
}

impl<'a> Page<'a> {
    fn new(bench: &'a Bench, grade: &'a Grade, records: &'a [Option<Record>]) -> Self {
        let assignment = &bench.class.assignment;
        let section = |(index, (part, record)): (usize, (&'a Part, &'a Option<Record>))| {
            let task = &assignment.tasks[index];
            let terms = Terms {
                problem: &task.problem,
                weight: task.weight,
                credit: task.credit,
                show_hidden: assignment.show_hidden,
            };
            let conditions = record.as_ref().and_then(|Record { judgement, .. }| {
                let language = bench.judge.languages().get(&judgement.language).ok()?;
                Some(format!("{}, {} s a test", language.name, points(judgement.time_limit_ms as f64 / 1e3)))
            });
            Section {
                title: &task.problem.title,
                part,
                tools: &bench.problems[index].tools,
                conditions,
                explanation: record
                    .as_ref()
                    .map(|it| Explanation::new(&it.judgement, it.counterexample(terms.show_hidden), &terms)),
                source: record.as_ref().map_or(&[], |record| &record.source),
            }
        };
        let sections = grade.problems.iter().zip(records).enumerate().map(section).collect();
        Self { title: bench.class.title(), grade, max_total: assignment.max_total(), sections }
    }

    /// How the total comes about, where it is not simply the sum.
    fn reckoning(&self) -> Option<String> {
        let Grade { total, raw_total, late_penalty, overridden, .. } = *self.grade;
        let is_worked_out =
            raw_total.is_some_and(|raw| total.map(points) == Some(points(raw - late_penalty)));
        match raw_total {
            _ if overridden && total.is_some() && !is_worked_out => {
                Some("Your teacher set this grade.".into())
            }
            Some(raw) if is_worked_out && late_penalty > 0.0 => {
                Some(format!("You scored {}, less a late penalty of {}.", points(raw), points(late_penalty)))
            }
            _ => None,
        }
    }
}

impl Section<'_> {
    fn facts(&self) -> String {
        let submitted = self.part.submitted.as_ref().map(|time| format!("submitted {time}"));
        let set = self.part.overridden.then(|| "score set by your teacher".to_owned());
        let facts = [self.conditions.clone(), submitted, self.part.late.clone(), set];
        facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    fn failure(&self, result: &TestResult) -> String {
        failure::html(self.tools, result)
    }
}
