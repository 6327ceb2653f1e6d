//! The teacher's page: who needs attention, how the class did, and what to teach tomorrow.

use askama::Template;

use super::statistics::{self, BINS, Lesson, ProblemStatistics};
use super::{News, Output, SIMILAR};
use crate::class::grade::{self, Grade, Status, points};
use crate::class::{Changes, Class};
use crate::files::text::count;

use crate::judge::shrink::audit::WrongAnyway;
use crate::judge::{Access, StudentView};
use crate::report::failure;

/// How many of a problem's commonest failures come with an example.
const EXAMPLES: usize = 5;
const NAMES_IN_SIGHT: usize = 8;
const TALLEST_COLUMN_REM: f64 = 8.0;

#[derive(Template)]
#[template(path = "class/output/overview.html")]
struct Page<'a> {
    output: &'a Output<'a>,
    class: &'a Class,
    changes: &'a Changes,
    news: &'a News,
    /// Those who wait only for a mark by hand.
    unmarked: Vec<&'a Grade>,
    causes: Vec<(&'a str, usize)>,
    concerns: Vec<&'a Grade>,
    missing: Vec<&'a Grade>,
    totals: Vec<f64>,
    problems: Vec<ProblemStatistics<'a>>,
}

struct Column {
    label: String,
    count: usize,
    height: f64,
}

pub fn page(output: &Output, changes: &Changes, news: &News) -> String {
    let (grader, grades) = (output.grader, output.grades);
    let mut concerns: Vec<&Grade> = grades.iter().filter(|grade| !grade.concerns.is_empty()).collect();
    concerns.sort_by_key(|grade| grade.status != Status::Review);
    let page = Page {
        output,
        class: grader.class,
        changes,
        news,
        unmarked: grades.iter().filter(|grade| grade.is_only_unmarked()).collect(),
        causes: grade::causes(grades),
        concerns,
        missing: grades.iter().filter(|grade| grade.status == Status::Missing).collect(),
        totals: statistics::totals(grades),
        problems: (0..grader.problems.len())
            .map(|task| statistics::of_problem(grader, grades, task))
            .collect(),
    };
    page.to_string()
}

impl Page<'_> {
    fn link(&self, grade: &Grade) -> String {
        self.link_to(&grade.id)
    }

    fn link_to(&self, id: &str) -> String {
        self.output.folder.current(&self.output.pages[id])
    }

    fn failure_of(&self, task: usize, wrong: &WrongAnyway) -> String {
        let run = self.output.grader.problems[task].exhibit_found(&wrong.found, Access::AllTests);
        failure::html_below(&run, &brief(&wrong.found.result.message))
    }

    fn with_status(&self, status: Status) -> usize {
        self.output.grades.iter().filter(|grade| grade.status == status).count()
    }

    fn averages(&self) -> Vec<(&str, String)> {
        let mean = self.totals.iter().sum::<f64>() / self.totals.len() as f64;
        let both = statistics::median(&self.totals)
            .map(|median| [("median", points(median)), ("mean", points(mean))]);
        both.into_iter().flatten().collect()
    }

    fn columns(&self) -> Vec<Column> {
        let most = self.class.assignment.max_total();
        let counts = statistics::histogram(&self.totals, most);
        let tallest = counts.into_iter().max().unwrap_or_default().max(1);
        let column = |(bin, count): (usize, usize)| Column {
            label: format!("{}+", points(most * bin as f64 / BINS as f64)),
            count,
            height: TALLEST_COLUMN_REM * count as f64 / tallest as f64,
        };
        counts.into_iter().enumerate().map(column).collect()
    }

    /// The shrunk input where there is one, and else the test that failed.
    fn example(&self, problem: &ProblemStatistics, place: usize, lesson: &Lesson) -> Option<String> {
        let grader = self.output.grader;
        let record = (place < EXAMPLES).then(|| grader.records.get(lesson.example))??;
        let snapshot = &grader.problems[problem.task];
        let run = match record.counterexample(self.class.assignment.show_hidden) {
            Some(found) => snapshot.exhibit_found(found, Access::AllTests),
            None => snapshot.exhibit(StudentView::new(record.judgement, Access::AllTests).failed_run()?),
        };
        Some(failure::html_below(&run, lesson.cause.as_deref().unwrap_or_default()))
    }
}

fn percent(part: &usize, whole: &usize) -> String {
    format!("{:.0}%", 100.0 * *part as f64 / (*whole).max(1) as f64)
}

fn brief(text: &str) -> String {
    crate::files::text::printable(&crate::files::text::shorten(text.trim_end(), 400))
}

fn score(score: &Option<f64>) -> String {
    score.map(points).unwrap_or_default()
}

/// The scale is stated once for the class, so only a value that stays is noted.
fn notes(grade: &Grade) -> String {
    let kept = grade.upload.iter().filter(|upload| upload.kept).filter_map(|upload| upload.note());
    grade.notes.iter().cloned().chain(kept).collect::<Vec<_>>().join(" · ")
}
