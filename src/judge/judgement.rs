//! What judging a submission finds. This is also the JSON of `minos judge`.

use serde::{Deserialize, Serialize, Serializer};

use super::check::REJECTED;
use crate::base::Blame;
use crate::language::Lack;
use crate::problem::{Group, Test, Verdict, round_points};
use crate::sandbox::Isolation;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    /// That of the first failing test.
    pub verdict: Verdict,
    #[serde(serialize_with = "plain_number")]
    pub score: f64,
    #[serde(serialize_with = "plain_number")]
    pub max_score: f64,
    pub language: String,
    /// The name of the snapshot that it was judged on.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub snapshot: String,
    pub isolation: Isolation,
    /// The CPU time allowed on each test, with the language's time multiplier.
    pub time_limit_ms: u64,
    /// How the source had to be adapted.
    pub notes: Vec<String>,
    pub compile_log: String,
    /// The log of a build that held hidden cases, which it may quote.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub hidden_log: String,
    /// The cause of a JE. It may quote hidden tests, so it is for the teacher or the admin.
    pub error: Option<String>,
    /// What this machine lacks, where that may explain the failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lack: Option<Lack>,
    pub groups: Vec<GroupResult>,
    /// The tests that were run, in test order.
    pub tests: Vec<TestResult>,
}

impl Judgement {
    pub(super) fn with_error(self, error: &anyhow::Error) -> Self {
        Self { verdict: Verdict::Je, error: Some(format!("{error:#}")), ..self }
    }

    pub(super) fn in_language(self, language: &str) -> Self {
        if self.language.is_empty() { Self { language: language.to_owned(), ..self } } else { self }
    }

    /// Shows all that is for the jury, for the command line.
    pub fn reveal(&mut self) {
        self.tests.iter_mut().for_each(TestResult::reveal);
        self.reveal_log();
    }

    pub(super) fn reveal_log(&mut self) {
        if !self.hidden_log.is_empty() {
            self.compile_log = std::mem::take(&mut self.hidden_log);
        }
    }

    /// Whose fault its failure is, if it has one.
    pub fn blame(&self) -> Option<Blame> {
        match self.verdict {
            Verdict::Je => Some(Blame::Problem),
            _ if self.lack.is_some() => Some(Blame::Machine),
            _ => (!self.is_solved()).then_some(Blame::Program),
        }
    }

    /// Accepted, with all the points.
    pub fn is_solved(&self) -> bool {
        self.verdict == Verdict::Ac && self.score >= self.max_score
    }

    /// The test that decided the verdict, or else the first that lost points.
    pub fn first_failure(&self) -> Option<&TestResult> {
        let decisive =
            self.tests.iter().find(|test| test.verdict == self.verdict && test.verdict != Verdict::Ac);
        decisive.or_else(|| self.tests.iter().find(|test| test.evidence.is_some()))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub public: bool,
    /// `None` if none of its tests was run.
    pub verdict: Option<Verdict>,
    #[serde(serialize_with = "plain_number")]
    pub score: f64,
    #[serde(serialize_with = "plain_number")]
    pub max_score: f64,
    /// How many of its tests were accepted, and how many it has.
    pub passed: usize,
    pub total: usize,
}

impl GroupResult {
    pub(super) fn not_run(group: &Group) -> Self {
        Self {
            name: group.name.clone(),
            public: group.public,
            verdict: None,
            score: 0.0,
            max_score: round_points(group.points),
            passed: 0,
            total: group.tests().len(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub group: String,
    /// If not, students see only its verdict, and its time roughly.
    pub public: bool,
    pub verdict: Verdict,
    /// The points that it brings to its group.
    #[serde(serialize_with = "plain_number")]
    pub score: f64,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub message: String,
    /// What a checker program tells the jury alone. It may give the answer away, so students never see it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub jury_message: String,
    /// Familiar causes that fit this failure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    /// What it crashed for want of. The judgement takes it over.
    #[serde(skip)]
    pub lack: Option<Lack>,
    /// Kept for the first test that loses points in each group, and for public ones that do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

impl TestResult {
    pub(super) fn of(test: &Test, verdict: Verdict, message: String) -> Self {
        Self {
            name: test.name.clone(),
            group: String::new(),
            public: test.public,
            verdict,
            score: 0.0,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            message,
            jury_message: String::new(),
            hints: Vec::new(),
            lack: None,
            evidence: None,
        }
    }

    /// Moves the jury's message into `message`, for the command line, where everything shows.
    pub fn reveal(&mut self) {
        let for_jury = std::mem::take(&mut self.jury_message);
        if self.message.is_empty() || (self.message == REJECTED && !for_jury.is_empty()) {
            self.message = for_jury;
        } else if !for_jury.is_empty() && for_jury != self.message {
            self.message = format!("{}; {for_jury}", self.message);
        }
    }
}

/// What went into a run, and what came out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub input: Excerpt,
    pub output: Excerpt,
    /// One right output.
    pub expected: Excerpt,
    /// Whether `expected` is the only right output.
    pub unique: bool,
    pub stderr: String,
    /// What an interactive program and its interactor said, as `> ` and `< ` lines.
    pub transcript: String,
    /// Quoted as in a shell.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub arguments: String,
    /// The first of the test's files, by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<(String, Excerpt)>,
    /// How a case of a suite failed. Such a case has no input and no answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<String>,
}

/// The start of a text that may be long.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Excerpt {
    pub text: String,
    pub complete: bool,
}

/// Writes 30 rather than 30.0.
pub fn plain_number<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    let whole = *number as i64;
    if whole as f64 == *number { serializer.serialize_i64(whole) } else { serializer.serialize_f64(*number) }
}
