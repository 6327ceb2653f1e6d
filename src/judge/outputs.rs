//! Output-only tasks: which sent file is for which test, and its check.

use anyhow::{Result, bail};

use super::{Case, Data, Evidence, Snapshot, TestResult, clean};
use crate::base::Fault;
use crate::files::text;
use crate::language::{Executable, Program, SourceFile, Submission};
use crate::problem::{Problem, Test, Verdict};

/// A test's file in the build. Test names may hold anything.
fn name_in_build(test: &Test) -> String {
    blake3::hash(test.name.as_bytes()).to_hex().to_string()
}

pub fn examine(problem: &Problem, submission: &Submission) -> Result<Program> {
    let names = Vec::from_iter(problem.tests.iter().filter_map(|test| problem.kind.output_name(test)));
    let ending_in = |path: &str, end: &str| {
        format!("/{path}").to_lowercase().ends_with(&format!("/{end}").to_lowercase())
    };
    let mut files = Vec::new();
    for (test, name) in problem.tests.iter().zip(&names) {
        // The shortest end of its name that no other test has. Samples yield, since they need not be sent.
        let rivals = || {
            problem
                .tests
                .iter()
                .zip(&names)
                .filter(|(other, _)| other.name != test.name && (test.is_sample() || other.points > 0.0))
        };
        let ends = name.rmatch_indices('/').map(|(slash, _)| &name[slash + 1..]);
        let end =
            ends.into_iter().find(|end| !rivals().any(|(_, other)| ending_in(other, end))).unwrap_or(name);
        let is_for = |file: &&SourceFile| {
            let is_anothers = names
                .iter()
                .any(|other| other != name && other.len() > end.len() && ending_in(&file.name, other));
            ending_in(&file.name, end) && !is_anothers
        };
        match Vec::from_iter(submission.source.files.iter().filter(is_for))[..] {
            [] => {}
            [only] => files.push(SourceFile::new(name_in_build(test), &*only.bytes)),
            [one, other, ..] => {
                bail!(Fault::files(format!(
                    "{} and {} are both for test {}; send one",
                    one.name, other.name, test.name
                )))
            }
        }
    }
    if files.is_empty() {
        let names = text::shorten(&names.join(", "), 200);
        bail!(Fault::files(format!("this task takes outputs, not a program; send files named {names}")));
    }
    Ok(Program::of_outputs(files))
}

pub fn check(problem: &Snapshot, sent: &Executable, test: &Test, case: &Case) -> Result<TestResult> {
    let (path, name) =
        (sent.file(&name_in_build(test)), problem.problem().kind.output_name(test).unwrap_or_default());
    if !path.exists() {
        let verdict = if test.points > 0.0 { Verdict::Wa } else { Verdict::Ac };
        return Ok(TestResult::of(test, verdict, format!("no file named {name} was sent")));
    }
    // It has been through an editor, as a program's output has not.
    let output = clean(Data::from(path), problem.programs.judge.cache())?;
    let ruling = problem.programs.checker().check(test, case, &output)?;
    let evidence = Evidence {
        input: case.input.excerpt()?,
        output: output.excerpt()?,
        expected: case.answer.excerpt()?,
        unique: problem.problem().has_unique_answers(),
        ..Evidence::default()
    };
    Ok(TestResult {
        score: ruling.score,
        evidence: (!ruling.accepted || ruling.score < test.points).then(|| evidence.into()),
        jury_message: ruling.jury_message,
        ..TestResult::of(test, if ruling.accepted { Verdict::Ac } else { Verdict::Wa }, ruling.message)
    })
}
