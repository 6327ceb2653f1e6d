//! The class as a whole: how totals spread, which tests fail, and who fails in the same way.

use std::collections::HashMap;

use crate::class::grade::{Grade, Status};
use crate::class::judging::Grader;
use crate::class::records::Record;
use crate::files::text::shorten;
use crate::problem::Verdict;

pub const BINS: usize = 10;
const LONGEST_CAUSE: usize = 200;
const MOST_TESTS_NAMED: usize = 6;

/// The totals of those who were graded, in rising order.
pub fn totals(grades: &[Grade]) -> Vec<f64> {
    let graded = grades.iter().filter(|grade| grade.status == Status::Graded);
    let mut totals: Vec<f64> = graded.filter_map(|grade| grade.total).collect();
    totals.sort_by(f64::total_cmp);
    totals
}

pub fn median(sorted: &[f64]) -> Option<f64> {
    Some((sorted.get(sorted.len() / 2)? + sorted[(sorted.len() - 1) / 2]) / 2.0)
}

pub fn histogram(totals: &[f64], most: f64) -> [usize; BINS] {
    let mut counts = [0; BINS];
    for total in totals {
        counts[((total * BINS as f64 / most) as usize).min(BINS - 1)] += 1;
    }
    counts
}

pub struct ProblemStatistics<'a> {
    pub task: usize,
    /// How many students' programs compiled.
    pub ran: usize,
    pub tests: Vec<TestRate<'a>>,
    /// The commonest first.
    pub lessons: Vec<Lesson<'a>>,
}

impl ProblemStatistics<'_> {
    pub fn some_test_failed(&self) -> bool {
        self.tests.iter().any(|test| test.failed > 0)
    }
}

pub struct TestRate<'a> {
    pub name: &'a str,
    pub passed: usize,
    pub failed: usize,
}

/// Students who fail the same tests, or with the same compile error. It holds only what is true of them all.
pub struct Lesson<'a> {
    pub verdict: Option<Verdict>,
    pub tests: Vec<String>,
    pub cause: Option<String>,
    /// The record of the first of them.
    pub example: &'a str,
    pub students: Vec<&'a Grade>,
}

pub fn of_problem<'a>(grader: &'a Grader, grades: &'a [Grade], task: usize) -> ProblemStatistics<'a> {
    let tests = grader.problems[task].problem().tests.iter();
    let mut tests: Vec<_> = tests.map(|test| TestRate { name: &test.name, passed: 0, failed: 0 }).collect();
    let places: HashMap<&str, usize> =
        tests.iter().enumerate().map(|(index, test)| (test.name, index)).collect();
    let (mut ran, mut lessons) = (0, HashMap::new());
    for grade in grades {
        let Some(name) = grade.problems[task].record.as_deref() else { continue };
        let Some(record) = grader.records.get(name) else { continue };
        ran += usize::from(record.judgement.verdict != Verdict::Ce);
        for result in &record.judgement.tests {
            let Some(&index) = places.get(&*result.name) else { continue };
            *if result.verdict == Verdict::Ac {
                &mut tests[index].passed
            } else {
                &mut tests[index].failed
            } += 1;
        }
        if let Some(lesson) = Lesson::of(&record, name) {
            let (verdict, cause) = (lesson.verdict, lesson.cause.clone());
            let likeness = (lesson.tests.clone(), cause.clone().filter(|_| lesson.tests.is_empty()));
            let shared = lessons.entry(likeness).or_insert(lesson);
            shared.verdict.take_if(|it| Some(*it) != verdict);
            shared.cause.take_if(|it| Some(&*it) != cause.as_ref());
            shared.students.push(grade);
        }
    }
    let mut lessons: Vec<Lesson> = lessons.into_values().collect();
    lessons.sort_by_key(|lesson| (std::cmp::Reverse(lesson.students.len()), &lesson.students[0].id));
    ProblemStatistics { task, ran, tests, lessons }
}

impl<'a> Lesson<'a> {
    /// Such as "small/1, small/4 and 7 more".
    pub fn test_names(&self) -> String {
        let (named, rest) = self.tests.split_at(self.tests.len().min(MOST_TESTS_NAMED));
        named.join(", ") + &if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) }
    }

    fn of(Record { judgement, .. }: &Record, example: &'a str) -> Option<Self> {
        let cause = match judgement.verdict {
            Verdict::Ce => first_error(&judgement.compile_log),
            _ => &judgement.first_failure()?.message,
        };
        let failed = judgement.tests.iter().filter(|test| test.verdict != Verdict::Ac);
        let mut tests: Vec<String> = failed.map(|test| test.name.clone()).collect();
        if tests.is_empty() {
            tests.extend(judgement.first_failure().map(|test| test.name.clone()));
        }
        Some(Self {
            verdict: Some(judgement.verdict),
            tests,
            cause: Some(shorten(cause, LONGEST_CAUSE)),
            example,
            students: Vec::new(),
        })
    }
}

/// Without the file's name and the line, which differ from student to student.
fn first_error(log: &str) -> &str {
    let after_mark =
        log.lines().find_map(|line| line.split_once("rror: ").or_else(|| line.split_once("]: ")));
    after_mark.map_or_else(|| log.lines().next().unwrap_or_default(), |(_, error)| error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn full_marks_and_bonuses_fall_into_the_last_bin() {
        let totals = [0.0, 19.99, 20.0, 180.0, 200.0, 210.0];
        assert_eq!(histogram(&totals, 200.0), [2, 1, 0, 0, 0, 0, 0, 0, 0, 3]);
        assert_eq!((median(&totals), median(&totals[..3]), median(&[])), (Some(100.0), Some(19.99), None));
    }
}
