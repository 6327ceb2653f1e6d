//! What verifying a problem finds. This is also the JSON of `minos verify`.

use std::fmt;

use serde::Serialize;

use super::labels::Row;
use crate::author::mutants::Tally;

/// In the order in which the checks run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum CheckName {
    Build,
    Inputs,
    Answers,
    Lock,
    Samples,
    Bounds,
    Checker,
    Portable,
    Constant,
    Labels,
    Time,
    Mutants,
    Class,
}

impl fmt::Display for CheckName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// From the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Skipped,
    Passed,
    Warning,
    Failed,
}

#[derive(Serialize)]
pub struct Report {
    pub name: String,
    /// Whether it could be read, and no check failed.
    pub passed: bool,
    /// Why it could not be read.
    pub error: Option<String>,
    pub checks: Vec<Check>,
    pub solutions: Vec<Row>,
    pub mutants: Option<Tally>,
}

impl Report {
    pub(super) fn of(name: &str) -> Self {
        let name = name.to_owned();
        Self { name, passed: true, error: None, checks: Vec::new(), solutions: Vec::new(), mutants: None }
    }

    pub fn unreadable(name: &str, error: &anyhow::Error) -> Self {
        Self { passed: false, error: Some(format!("{error:#}")), ..Self::of(name) }
    }

    pub(super) fn add(&mut self, check: Check) {
        self.passed &= check.outcome.status != Status::Failed;
        self.checks.push(check);
    }
}

#[derive(Serialize)]
pub struct Check {
    pub name: CheckName,
    #[serde(flatten)]
    pub outcome: CheckResult,
}

#[derive(Serialize)]
pub struct CheckResult {
    /// That of the gravest finding.
    pub status: Status,
    /// What was examined, or why nothing was.
    pub summary: String,
    pub findings: Vec<Finding>,
}

#[derive(Serialize)]
pub struct Finding {
    pub status: Status,
    pub message: String,
    /// Empty where the message holds it, or none is needed.
    pub remedy: String,
}

impl CheckResult {
    pub fn examined(summary: impl Into<String>) -> Self {
        Self { status: Status::Passed, summary: summary.into(), findings: Vec::new() }
    }

    pub fn skipped(why: impl Into<String>) -> Self {
        Self { status: Status::Skipped, ..Self::examined(why) }
    }

    /// A check that a fault of the problem cut short.
    pub fn broken(error: &anyhow::Error) -> Self {
        Self::examined("a fault of the problem").with(Status::Failed, [format!("{error:#}")], "")
    }

    /// Adds findings that have one remedy.
    pub fn with(mut self, status: Status, messages: impl IntoIterator<Item = String>, remedy: &str) -> Self {
        for message in messages {
            self.status = self.status.max(status);
            self.findings.push(Finding { status, message, remedy: remedy.to_owned() });
        }
        self
    }
}
