//! What a student may be told of a judgement, whether on a page or as plain text.

use crate::class::assignment::Credit;
use crate::class::credit;
use crate::class::grade::{Grade, Part, Status, points};
use crate::files::text::{printable, shorten};
use crate::judge::shrink::Counterexample;
use crate::judge::{Access, Exhibit, Judgement, Snapshot, StudentView};
use crate::problem::{Aggregate, Group, Verdict};
use crate::report::failure;

const MOST_FAILED_TESTS: usize = 2;
const MOST_FAILED_CASES: usize = 20;
const LONGEST_LOG: usize = 20_000;
const ALL_HIDDEN: &str = "The tests that it fails are hidden.";
const NOTHING_FOUND: &str = "A search for a small input that it fails on found none.";

pub struct Explanation {
    pub judgement: StudentView,
    searched_in_vain: bool,
    pub groups: Vec<GroupRow>,
    /// A suite's cases that failed, each with its verdict.
    pub failed_cases: Vec<String>,
    pub log: String,
    /// Each with its heading.
    pub failures: Vec<(String, Exhibit)>,
}

pub struct GroupRow {
    pub name: String,
    pub verdict: Option<Verdict>,
    pub tests: String,
    /// Whether it lost all its points to a failure, because it is scored as a whole.
    pub lost_as_a_whole: bool,
    pub score: f64,
    pub max_score: f64,
}

/// How a problem is scored, and how much of it students see.
pub struct Terms<'a> {
    pub snapshot: &'a Snapshot,
    pub weight: f64,
    pub credit: Credit,
    pub access: Access,
}

impl Explanation {
    /// `search` is `None` if there has been none, and else what it found.
    pub fn new(judgement: &Judgement, search: Option<Option<&Counterexample>>, terms: &Terms) -> Self {
        let (view, counterexample) = (StudentView::new(judgement.clone(), terms.access), search.flatten());
        let (judgement, problem) = (&view, terms.snapshot.problem());
        let scale = if judgement.max_score > 0.0 { terms.weight / judgement.max_score } else { 0.0 };
        let groups = judgement.groups.iter().zip(credit::group_scores(problem, judgement, terms.credit)).map(
            |(group, score)| {
                let run = judgement.tests.iter().filter(|test| test.group == group.name).count();
                let tests = match group.total.saturating_sub(run) {
                    0 => format!("{} of {} passed", group.passed, group.total),
                    _ if run == 0 => "not run".into(),
                    skipped => format!("{} of {} passed, {skipped} not run", group.passed, group.total),
                };
                let is_whole = |it: &Group| it.name == group.name && it.aggregate == Aggregate::Least;
                let lost_as_a_whole = terms.credit == Credit::Group
                    && group.total > 1
                    && run > group.passed
                    && group.max_score > 0.0
                    && problem.groups.iter().any(is_whole);
                let (score, max_score) = (score * scale, group.max_score * scale);
                GroupRow {
                    lost_as_a_whole,
                    name: group.name.clone(),
                    verdict: group.verdict,
                    tests,
                    score,
                    max_score,
                }
            },
        );
        let shown = judgement.runs().filter(|test| test.evidence.is_some());
        let most = if problem.kind.suite().is_some() { MOST_FAILED_CASES } else { MOST_FAILED_TESTS };
        let room = most - usize::from(counterexample.is_some());
        let tests =
            shown.take(room).map(|test| (format!("Test {}", test.name), terms.snapshot.exhibit(test)));
        let small = counterexample.map(|found| {
            (
                "A small input that your program fails on".to_owned(),
                terms.snapshot.exhibit_found(found, terms.access),
            )
        });
        let cases = judgement
            .tests
            .iter()
            .filter(|test| problem.kind.suite().is_some() && test.verdict != Verdict::Ac);
        Self {
            failed_cases: cases
                .map(|test| format!("{}: {}", printable(&test.name), test.verdict.words()))
                .collect(),
            searched_in_vain: matches!(search, Some(None)),
            groups: groups.collect(),
            log: shorten(&printable(judgement.compile_log.trim_end()), LONGEST_LOG),
            failures: small.into_iter().chain(tests).collect(),
            judgement: view,
        }
    }

    /// Why some groups earn nothing, though only one of their tests failed.
    pub fn all_or_nothing(&self) -> Option<String> {
        let names: Vec<&str> =
            self.groups.iter().filter(|it| it.lost_as_a_whole).map(|it| &*it.name).collect();
        let rule = match self.failed_cases.is_empty() {
            true => {
                "a group earns its points only if every test passes, so its tests stop at the first failure"
            }
            false => "a group earns its points only if every case passes",
        };
        (!names.is_empty()).then(|| format!("All or nothing ({}): {rule}.", names.join(", ")))
    }

    /// Why no failure, or no small one, is shown.
    pub fn not_shown(&self) -> Option<String> {
        let is_hidden = self.failures.is_empty() && self.judgement.first_failure().is_some();
        let sentences = [is_hidden.then_some(ALL_HIDDEN), self.searched_in_vain.then_some(NOTHING_FOUND)];
        Some(Vec::from_iter(sentences.into_iter().flatten()).join(" ")).filter(|text| !text.is_empty())
    }

    /// All but the groups, as paragraphs of plain text.
    pub fn details(&self) -> Vec<String> {
        let mut paragraphs: Vec<String> =
            self.judgement.notes.iter().map(|note| format!("Note: {}", printable(note))).collect();
        paragraphs.extend(self.all_or_nothing());
        paragraphs.extend(
            (!self.failed_cases.is_empty()).then(|| format!("Failed:\n{}", self.failed_cases.join("\n"))),
        );
        paragraphs.extend((!self.log.is_empty()).then(|| format!("Compiler output:\n{}", self.log)));
        let failure = |(heading, result): &(String, Exhibit)| {
            format!("{heading}: {}\n{}", result.verdict.words(), failure::plain(result))
        };
        paragraphs.extend(self.failures.iter().map(failure));
        paragraphs.extend(self.not_shown());
        paragraphs
    }
}

pub fn out_of(score: f64, most: f64) -> String {
    format!("{} / {}", points(score), points(most))
}

/// What became of one problem, in a few words.
pub fn state(grade: &Grade, part: &Part) -> &'static str {
    match (part.verdict, &part.unjudged) {
        (Some(verdict), _) => verdict.words(),
        _ if part.overridden || grade.is_set_by_hand() => "graded by your teacher",
        (None, None) if grade.status == Status::Review && part.score.is_none() => "not found yet",
        (None, Some(_)) => "not judged",
        (None, None) => "nothing sent",
    }
}

/// One line for a platform's comment field.
pub fn in_brief(grade: &Grade) -> String {
    let part = |part: &Part| {
        Some(format!("{}: {} ({}).", part.name, out_of(part.score?, part.max_score), state(grade, part)))
    };
    let mut sentences = Vec::new();
    if grade.status == Status::Graded {
        sentences.extend(grade.problems.iter().filter_map(part));
        sentences.extend(
            grade
                .marks
                .iter()
                .filter_map(|it| Some(format!("{}: {}.", it.name, out_of(it.score?, it.max_score)))),
        );
        sentences.extend(grade.bonuses.iter().map(|bonus| format!("{bonus}.")));
        sentences.extend(
            (grade.late_penalty > 0.0).then(|| format!("Late penalty: {}.", points(grade.late_penalty))),
        );
        sentences.extend(grade.overridden.then(|| "Your teacher adjusted the grade.".into()));
        sentences.extend(
            grade
                .upload
                .iter()
                .filter_map(|it| Some(format!("Scaled to {} out of {}.", it.value, it.out_of?))),
        );
    }
    sentences.extend(grade.comment.clone());
    sentences.join(" ")
}
