//! What a student may see of a judgement. Pages, feeds and exports take these types and no others.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::shrink::Counterexample;
use super::{Judgement, Snapshot, TestResult};
use crate::files::MIB;
use crate::problem::Verdict;

/// A larger input is not put into a page.
const WHOLE_INPUT_LIMIT: u64 = 8 * MIB;

/// How much a reader may see, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Access {
    /// The verdict and the compiler's log.
    Verdict,
    /// Each group's points too.
    Points,
    /// Each test's verdict, and all about the public ones.
    PublicTests,
    /// Hidden tests too, as the teacher has chosen.
    AllTests,
    /// Also what is for the jury: judge errors, and the checker's private messages.
    Jury,
}

impl Access {
    pub fn to_tests(show_hidden: bool) -> Self {
        if show_hidden { Self::AllTests } else { Self::PublicTests }
    }

    /// Whether the reader may see this test's input and output.
    pub fn shows(self, test: &TestResult) -> bool {
        self >= Self::AllTests || self == Self::PublicTests && test.public
    }
}

/// A judgement from which everything that its reader may not see has been removed.
#[derive(Clone, Serialize)]
pub struct StudentView(Judgement);

/// One run, from a [`StudentView`] or a search.
#[derive(Clone, Copy)]
pub struct TestView<'a>(&'a TestResult);

/// A run with what only its problem can add.
pub struct Exhibit {
    result: TestResult,
    /// The shapes that picture it.
    pub scene: Option<String>,
    pub whole_input: Option<Vec<u8>>,
}

impl StudentView {
    pub fn new(mut judgement: Judgement, access: Access) -> Self {
        if access < Access::Jury {
            (judgement.error, judgement.lack, judgement.snapshot) = Default::default();
        }
        if access >= Access::AllTests {
            judgement.reveal_log();
        }
        judgement.hidden_log.clear();
        if access < Access::PublicTests {
            judgement.tests.clear();
        }
        if access < Access::Points {
            // Points would tell how far the submission got.
            judgement.score = if judgement.is_solved() { judgement.max_score } else { 0.0 };
            judgement.groups.clear();
        }
        let limit_ms = judgement.time_limit_ms as f64;
        judgement.tests.iter_mut().for_each(|test| redact(test, access, limit_ms));
        Self(judgement)
    }

    pub fn runs(&self) -> impl Iterator<Item = TestView<'_>> {
        self.0.tests.iter().map(TestView)
    }

    pub fn failed_run(&self) -> Option<TestView<'_>> {
        self.0.first_failure().map(TestView)
    }
}

fn redact(test: &mut TestResult, access: Access, limit_ms: f64) {
    if access < Access::Jury {
        test.jury_message.clear();
    }
    if !access.shows(test) || test.verdict == Verdict::Je && access < Access::Jury {
        (test.message, test.hints, test.evidence) = Default::default();
        // A program can spell out its input in the time and the memory that it uses.
        test.cpu_ms = if test.cpu_ms <= limit_ms / 2.0 { limit_ms / 2.0 } else { limit_ms };
        (test.wall_ms, test.memory_kib) = (test.cpu_ms, 0);
    }
}

impl Exhibit {
    /// A run whose input the student has already. It has no picture, whose caption would check the output.
    pub fn bare(mut result: TestResult) -> Self {
        result.jury_message.clear();
        Self { result, scene: None, whole_input: None }
    }
}

impl Snapshot {
    pub fn exhibit(&self, TestView(result): TestView) -> Exhibit {
        let whole_input = result.evidence.as_deref().and_then(|seen| {
            if seen.input.complete {
                return Some(seen.input.text.clone().into_bytes());
            }
            // The judgement may be of an earlier snapshot, whose test of this name was another.
            let is_same =
                |test: &crate::problem::Test| test.name == result.name && test.public == result.public;
            let input = &self.cases[self.problem().tests.iter().position(is_same)?].input;
            let fits = || Ok(input.size()? <= WHOLE_INPUT_LIMIT && input.excerpt()?.text == seen.input.text);
            self.reading(|_| fits().and_then(|fits| fits.then(|| input.read()).transpose())).ok()?
        });
        self.exhibit_of(result.clone(), whole_input)
    }

    /// The caller has searched with or without hidden tests, as suits the reader.
    pub fn exhibit_found(&self, found: &Counterexample, access: Access) -> Exhibit {
        let mut result = found.result.clone();
        redact(&mut result, access.max(Access::AllTests), 0.0);
        let fits = found.input.len() as u64 <= WHOLE_INPUT_LIMIT;
        self.exhibit_of(result, fits.then(|| found.input.clone().into_bytes()))
    }

    fn exhibit_of(&self, result: TestResult, whole_input: Option<Vec<u8>>) -> Exhibit {
        let scene = self.programs.model().scene(&result);
        Exhibit { result, scene, whole_input }
    }
}

impl Deref for StudentView {
    type Target = Judgement;

    fn deref(&self) -> &Judgement {
        &self.0
    }
}

impl Deref for TestView<'_> {
    type Target = TestResult;

    fn deref(&self) -> &TestResult {
        self.0
    }
}

impl Deref for Exhibit {
    type Target = TestResult;

    fn deref(&self) -> &TestResult {
        &self.result
    }
}
