//! A part that the teacher's command scores: each line that it prints about a line of the student's is a finding.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;

use super::{LineComment, Mark, Marked};
use crate::class::Concern;
use crate::class::assignment::{Linter, MarkedPart};
use crate::class::grade::{points, round};
use crate::class::judging::Grader;
use crate::class::records::Record;
use crate::files::archive::NamedFile;
use crate::files::text;

/// The student's files are kept below this, so that none can pass for a setting or a module of the linter.
const FOLDER: &str = "submission/";
/// A page shows no more of one part's findings.
const MOST_SHOWN: usize = 200;

pub fn mark(
    grader: &Grader,
    part: &MarkedPart,
    linter: &Linter,
    records: &[Option<Record>],
    mark: &mut Mark,
    marked: &mut Marked,
) {
    let tasks = grader
        .class
        .assignment
        .tasks
        .iter()
        .zip(records)
        .enumerate()
        .filter(|(task, _)| part.is_about(*task));
    let judged = Vec::from_iter(tasks.filter_map(|(_, (task, record))| Some((&task.name, record.as_ref()?))));
    let of_problem = |&(problem, record): &(&String, &Record)| {
        let comment = |(file, line, text)| LineComment {
            problem: problem.clone(),
            file,
            line,
            text,
            part: Some(part.name.clone()),
            is_outdated: false,
        };
        Ok(Vec::from_iter(findings(grader, linter, record)?.into_iter().map(comment)))
    };
    let found = judged.iter().map(of_problem).collect::<Result<Vec<_>>>().and_then(|found| {
        ensure!(!found.is_empty(), "there is no source to run it on");
        Ok(found.concat())
    });
    match found {
        Ok(found) => {
            let cost = found.len().saturating_sub(linter.free_findings) as f64 * linter.per_finding;
            let free = if linter.free_findings > 0 {
                format!(" after the first {}", linter.free_findings)
            } else {
                String::new()
            };
            mark.score = Some(round((part.weight - cost).max(0.0)));
            mark.reasons = vec![format!(
                "{}; each costs {}{free}",
                text::count(found.len(), "finding"),
                points(linter.per_finding)
            )];
            marked.line_comments.extend(found.into_iter().take(MOST_SHOWN));
        }
        Err(why) => {
            let text = format!("{}: {why:#}; correct the part, or set the student's `scores`", part.name);
            marked.concerns.push(Concern::alone(text));
        }
    }
}

/// Each as the file, the line and the message.
fn findings(grader: &Grader, linter: &Linter, record: &Record) -> Result<Vec<(String, usize, String)>> {
    static FINDING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^[:(](\d+)(?:[:,]\d+)?\)?:?\s+(\S.*)").expect("it is valid"));
    let language = &record.judgement.language;
    let command =
        linter.command_for(language).with_context(|| format!("it has no command for {language}"))?;
    ensure!(record.source.iter().all(|file| !file.text.ends_with('…')), "the source is too long to check");
    let sources = Vec::from_iter(
        record.source.iter().map(|file| NamedFile::new(format!("{FOLDER}{}", file.name), &*file.text)),
    );
    let names = Vec::from_iter(sources.iter().map(|file| file.name.clone()));
    let mut argv = Vec::from_iter(
        command.iter().flat_map(|word| if word == "{files}" { names.clone() } else { vec![word.clone()] }),
    );
    argv.extend(names.iter().filter(|_| !command.iter().any(|word| word == "{files}")).cloned());
    let (status, said) = grader.judge.run_command(&argv, &[&linter.files[..], &sources].concat())?;
    let finding = |line: &str| {
        let (name, rest) = names.iter().find_map(|name| {
            Some((name, line.split_once(name.as_str())?.1)).filter(|it| FINDING.is_match(it.1))
        })?;
        let (_, [number, message]) = FINDING.captures(rest)?.extract();
        // A compiler's note belongs to the warning before it.
        let message = Some(message).filter(|it| !it.starts_with("note:"))?;
        Some((name[FOLDER.len()..].to_owned(), number.parse().ok()?, text::shorten(message, 400)))
    };
    let mut found = Vec::from_iter(said.lines().filter_map(finding));
    found.sort();
    found.dedup();
    let last = text::shorten(said.trim().lines().last().unwrap_or("it said nothing"), 200);
    // Either would otherwise be full marks for work that nothing has checked.
    ensure!(
        status == 0 || !found.is_empty(),
        "`{}` failed with no line like FILE:LINE: MESSAGE ({last})",
        command[0]
    );
    let names_a_line = |line: &str| {
        names.iter().any(|name| {
            line.split_once(name.as_str())
                .is_some_and(|(_, rest)| rest.contains(|it: char| it.is_ascii_digit()))
        })
    };
    ensure!(
        !found.is_empty() || !said.lines().any(names_a_line),
        "`{}` printed no line like FILE:LINE: MESSAGE ({last})",
        command[0]
    );
    Ok(found)
}
