//! Judges a program, and makes sure that a failure is its own and not the result of how Minos ran it.

use std::cell::Cell;

use anyhow::Result;

use super::{Event, Events, Extent, Judge, Judgement, Options, Snapshot, TestResult};
use crate::language::{Build, Program};
use crate::problem::Verdict;

/// Another way to run a program that would be just as right.
#[derive(Clone, Copy)]
enum Alternative {
    OrdinaryLink,
    /// Some programs read a file in place of standard input, if it is there.
    WithoutData,
    PyPy,
}

impl Alternative {
    /// The changed program with its note, if this could explain the failures.
    fn of(self, program: &Program, problem: &Snapshot, judged: &Judged) -> Option<(Program, &'static str)> {
        match self {
            Self::OrdinaryLink if judged.has_fast_link => Some((
                program.with_ordinary_link(),
                "its result depends on how it is linked, as with an uninitialised variable; the better one stands",
            )),
            Self::WithoutData if program.has_sent_data() => Some((
                program.without_data(),
                "it does better without the data files that were sent with it, so it was judged without them",
            )),
            Self::PyPy if program.language == "python" && problem.problem().assumes_pypy => {
                let timed_out = judged.judgement.tests.iter().any(|test| test.verdict == Verdict::Tle);
                (timed_out && problem.programs.judge.builder().toolchain("pypy").is_ok()).then_some(())?;
                let mut changed = program.clone();
                changed.language = "pypy".into();
                Some((
                    changed,
                    "it ran out of time under CPython, so it was judged under PyPy, which ICPC juries use",
                ))
            }
            _ => None,
        }
    }
}

struct Judged {
    judgement: Judgement,
    has_fast_link: bool,
}

fn judge_once(problem: &Snapshot, program: &Program, options: &Options, events: Events) -> Result<Judged> {
    let has_fast_link = Cell::new(false);
    let mut judgement = problem.with_build(program, |build| {
        has_fast_link.set(matches!(build, Build::Ready(executable) if executable.has_fast_link));
        Judge::judge_build(problem, build, options, events)
    })?;
    judgement.time_limit_ms = problem.time_limit_for(&program.language)?.as_millis() as u64;
    judgement.language.clone_from(&program.language);
    Ok(Judged { judgement, has_fast_link: has_fast_link.get() })
}

pub fn judge(problem: &Snapshot, program: &Program, options: &Options, events: Events) -> Result<Judgement> {
    events(Event::Building);
    let mut best = judge_once(problem, program, options, events)?;
    let mut variant = None;
    for alternative in [Alternative::WithoutData, Alternative::OrdinaryLink, Alternative::PyPy] {
        let failed = failed_tests(problem, &best.judgement);
        let changed = alternative.of(variant.as_ref().unwrap_or(program), problem, &best);
        let Some((mut changed, note)) = changed.filter(|_| !failed.is_empty()) else { continue };
        let retry = Options { extent: Extent::All, only: Some(failed), ..options.clone() };
        let again = judge_once(problem, &changed, &retry, &|_| ())?.judgement;
        let before =
            |test: &TestResult| best.judgement.tests.iter().find(|it| it.name == test.name).map(merit);
        if again.verdict == Verdict::Je {
            return Ok(again);
        } else if again.tests.iter().any(|test| Some(merit(test)) > before(test)) {
            let whole = judge_once(problem, &changed, options, events)?;
            if whole.judgement.verdict == Verdict::Je
                || standing(&whole.judgement) > standing(&best.judgement)
            {
                changed.notes.push(note.into());
                (best, variant) = (whole, Some(changed));
            }
        }
    }
    let (mut judgement, program) = (best.judgement, variant.as_ref().unwrap_or(program));
    judgement.notes.clone_from(&program.notes);
    judgement.notes.extend(problem.problem().missing_tests.iter().map(|it| format!("the problem {it}")));
    let is_expected = judgement.lack.as_ref().is_some_and(|lack| problem.problem().expects(&lack.cause));
    if judgement.is_solved() || is_expected {
        judgement.lack = None;
    } else if judgement.verdict != Verdict::Ce {
        judgement.lack = judgement.lack.or_else(|| program.lack.clone());
    }
    let is_shown = |test: &&mut TestResult| {
        test.evidence.is_some() && options.reader.is_some_and(|reader| reader.shows(test))
    };
    if let Some(result) = judgement.tests.iter_mut().find(is_shown)
        && let Some(index) = problem.problem().tests.iter().position(|test| test.name == result.name)
    {
        problem.add_sanitizer_hint(program, &problem.problem().tests[index], &problem.cases[index], result);
    }
    Ok(judgement)
}

fn failed_tests(problem: &Snapshot, judgement: &Judgement) -> Vec<usize> {
    let mut results = judgement.tests.iter().filter(|_| judgement.verdict != Verdict::Je).peekable();
    let tests = problem.problem().tests.iter().enumerate();
    let failed = tests.filter(|(_, test)| {
        let result = results.next_if(|result| result.name == test.name);
        result.is_some_and(|it| {
            it.verdict != Verdict::Ac || it.score < crate::problem::round_points(test.points)
        })
    });
    failed.map(|(index, _)| index).collect()
}

fn merit(test: &TestResult) -> (bool, f64) {
    (test.verdict == Verdict::Ac, test.score)
}

fn standing(judgement: &Judgement) -> (f64, bool, usize) {
    let passed = judgement.groups.iter().map(|group| group.passed).sum();
    (judgement.score, judgement.verdict == Verdict::Ac, passed)
}
