//! One student's feedback: a self-contained page, or plain text for Canvas.

use std::collections::BTreeSet;

use askama::Template;

use super::explain::{self, Explanation, Terms, out_of};
use crate::class::grade::{Grade, Part, Status, points};
use crate::class::judging::Grader;
use crate::class::marking::{LineComment, Mark};
use crate::class::records::{Listing, Record};
use crate::files::text::printable;

use crate::problem::Verdict;
use crate::report::{failure, highlight};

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

    /// Such as "Python, 3s a test".
    conditions: Option<String>,
    explanation: Option<Explanation>,
    source: Vec<Source<'a>>,
}

/// A file, in runs of lines that each end where there are comments.
struct Source<'a> {
    name: &'a str,
    /// The lines are HTML.
    runs: Vec<(Vec<String>, Vec<&'a LineComment>)>,
    has_comments: bool,
}

impl<'a> Source<'a> {
    fn new(name: &'a str, text: &str, comments: impl Iterator<Item = &'a LineComment>) -> Self {
        let mut lines = highlight::lines(name, text).into_iter();
        let (comments, count, mut done) =
            (Vec::from_iter(comments.filter(|it| it.file == name)), lines.len(), 0);
        let mut runs = Vec::from_iter(
            comments.chunk_by(|one, next| one.line.min(count) == next.line.min(count)).map(|run| {
                let length = run[0].line - std::mem::replace(&mut done, run[0].line);
                (lines.by_ref().take(length).collect(), run.to_vec())
            }),
        );
        runs.push((lines.collect(), Vec::new()));
        Self { name, runs, has_comments: !comments.is_empty() }
    }

    /// The student's files, and any that has comments but is gone.
    fn all(listings: &'a [Listing], comments: impl Iterator<Item = &'a LineComment> + Clone) -> Vec<Self> {
        let gone = comments
            .clone()
            .map(|it| it.file.as_str())
            .filter(|name| listings.iter().all(|it| it.name != *name));
        let files = listings
            .iter()
            .map(|it| (&*it.name, &*it.text))
            .chain(BTreeSet::from_iter(gone).into_iter().map(|name| (name, "")));
        files.map(|(name, text)| Self::new(name, text, comments.clone())).collect()
    }
}

/// Who or what it is from, where that is not simply the teacher.
fn origin(comment: &LineComment) -> Option<String> {
    comment.part.clone().or(comment.is_outdated.then(|| "on an earlier version".into()))
}

pub fn page(grader: &Grader, grade: &Grade) -> String {
    Page::new(grader, grade, &records(grader, grade)).to_string()
}

pub fn plain(grader: &Grader, grade: &Grade) -> String {
    let records = records(grader, grade);
    let page = Page::new(grader, grade, &records);
    let total = page.total().map(|total| format!("\nGrade: {}", out_of(total, page.max_total)));
    let mut paragraphs = vec![format!("Feedback on {}{}", page.title, total.unwrap_or_default())];
    paragraphs.extend(page.notices().into_iter().chain(grade.comment.clone()));
    for Section { title, part, explanation, .. } in &page.sections {
        let score =
            part.score.map(|score| format!(", {}", out_of(score, part.max_score))).unwrap_or_default();
        let mut lines = vec![format!("== {title}: {}{score} ==", explain::state(grade, part))];
        lines.extend(page.unjudged(part).into_iter().chain(&part.reasons).cloned());
        let groups = explanation.iter().flat_map(|explanation| &explanation.groups);
        lines.extend(groups.map(|group| {
            format!("{}: {} ({})", group.name, out_of(group.score, group.max_score), group.tests)
        }));
        paragraphs.push(lines.join("\n"));
        paragraphs.extend(explanation.iter().flat_map(Explanation::details));
        let remark = |it: &LineComment| {
            let line = if it.line > 0 { format!(", line {}", it.line) } else { String::new() };
            format!(
                "{}{line}{}: {}",
                it.file,
                origin(it).map(|from| format!(" ({from})")).unwrap_or_default(),
                it.text
            )
        };
        let remarks =
            Vec::from_iter(grade.line_comments.iter().filter(|it| it.problem == part.name).map(remark));
        paragraphs
            .extend((!remarks.is_empty()).then(|| format!("Comments on your code:\n{}", remarks.join("\n"))));
    }
    for mark in &grade.marks {
        let heading = format!("== {}: {} ==", mark.name, page.standing(mark));
        paragraphs
            .push(Vec::from_iter(std::iter::once(heading).chain(mark.reasons.iter().cloned())).join("\n"));
    }
    printable(&paragraphs.join("\n\n")) + "\n"
}

fn records(grader: &Grader, grade: &Grade) -> Vec<Option<Record>> {
    grade.problems.iter().map(|part| grader.records.get(part.record.as_ref()?)).collect()
}

impl<'a> Page<'a> {
    fn new(grader: &'a Grader, grade: &'a Grade, records: &'a [Option<Record>]) -> Self {
        let assignment = &grader.class.assignment;
        let section = |(index, (part, record)): (usize, (&'a Part, &'a Option<Record>))| {
            let task = &assignment.tasks[index];
            let terms = Terms {
                snapshot: &grader.problems[index],
                weight: task.weight,
                credit: task.credit,
                access: grader.access(),
            };
            let conditions = record.as_ref().and_then(|Record { judgement, .. }| {
                let language = grader.judge.languages().get(&judgement.language).ok()?;
                Some(format!("{}, {} s a test", language.name, points(judgement.time_limit_ms as f64 / 1e3)))
            });
            Section {
                title: &task.problem.title,
                part,

                conditions,
                explanation: record.as_ref().map(|it| {
                    Explanation::new(
                        &it.judgement,
                        it.search(assignment.show_hidden).map(|it| it.found.as_ref()),
                        &terms,
                    )
                }),
                source: Source::all(
                    record.as_ref().map_or(&[], |record| &record.source),
                    grade.line_comments.iter().filter(|comment| comment.problem == part.name),
                ),
            }
        };
        let sections = grade.problems.iter().zip(records).enumerate().map(section).collect();
        Self { title: grader.class.title(), grade, max_total: assignment.max_total(), sections }
    }

    fn standing(&self, mark: &Mark) -> String {
        mark.score.map_or("not marked yet".into(), |score| out_of(score, mark.max_score))
    }

    /// No total counts for one who is excused.
    fn total(&self) -> Option<f64> {
        self.grade.total.filter(|_| !self.grade.upload.as_ref().is_some_and(|upload| upload.excused))
    }

    /// Why there is no total, how it comes about where it is not simply the sum, and what the LMS gets.
    fn notices(&self) -> Vec<String> {
        let Grade { status, total, raw_total, late_penalty, ref upload, .. } = *self.grade;
        let own = match (status, raw_total) {
            (Status::Review, _) => Some(WAITING.into()),
            (Status::Missing, _) => {
                Some("No submission of yours was found. If you sent one, tell your teacher.".into())
            }
            _ if self.grade.is_set_by_hand() => Some("Your teacher set this grade.".into()),
            (_, Some(raw)) if total.is_some() && late_penalty > 0.0 => {
                Some(format!("You scored {}, less a late penalty of {}.", points(raw), points(late_penalty)))
            }
            _ => None,
        };
        own.into_iter()
            .chain(self.grade.bonuses.iter().map(|bonus| format!("{bonus}.")))
            .chain(upload.iter().filter_map(|it| Some(it.note()? + ".")))
            .collect()
    }

    /// Why a problem was not judged, unless the teacher has graded it since.
    fn unjudged<'b>(&self, part: &'b Part) -> Option<&'b String> {
        part.unjudged.as_ref().filter(|_| !part.overridden && !self.grade.is_set_by_hand())
    }
}

impl Section<'_> {
    fn facts(&self) -> String {
        let submitted = self.part.submitted.as_ref().map(|time| format!("submitted {time}"));
        let set = self.part.overridden.then(|| "score set by your teacher".to_owned());
        let facts = [self.conditions.clone(), submitted, self.part.late.clone(), set];
        facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}
