//! Comments that assistants type into copies of the sources, after `@@`.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use similar::DiffTag;

use super::{FOLDER, LineComment};
use crate::base::diff::{self, Algorithm};
use crate::class::grade::Part;
use crate::class::judging::Grader;
use crate::class::output::{Folder, file_stems};
use crate::class::records::{Listing, Record};
use crate::class::{Class, Grade};
use crate::files::{self, MIB, text};

const MARK: &str = "@@";
const SIZE_LIMIT: u64 = 4 * MIB;
const DIFF_TIME: Duration = Duration::from_secs(1);

/// A copy of a source, taken apart.
pub struct Annotated {
    pub task: usize,
    file: String,
    /// The source as the assistant saw it.
    lines: Vec<String>,
    /// Each with the number of lines up to and including its own.
    comments: Vec<(usize, String)>,
}

/// The student's own `@@` must not pass for a comment.
fn without_marks(source: &str) -> String {
    source.replace(MARK, "@ @").replace(MARK, "@ @")
}

/// The code of a line, unless it is only a comment, and the comment.
fn split(line: &str) -> (Option<&str>, Option<&str>) {
    let Some((code, comment)) = line.split_once(MARK) else { return (Some(line.trim_end()), None) };
    // An editor is quieter if it is also a comment of the language.
    let opening = ["//", "/*", "#"].into_iter().find(|opening| code.trim_end().ends_with(opening));
    let code = code.trim_end().strip_suffix(opening.unwrap_or("")).unwrap_or(code).trim_end();
    let comment = if opening == Some("/*") { comment.trim_end().trim_end_matches("*/") } else { comment };
    (Some(code).filter(|code| !code.is_empty()), Some(comment.trim()))
}

/// A problem has a folder of its own only where there are several.
fn folder_of(class: &Class, task: usize) -> String {
    let tasks = &class.assignment.tasks;
    let stems = file_stems(tasks.iter().map(|task| task.name.as_str()));
    if tasks.len() > 1 { format!("{}/", stems[&*tasks[task].name]) } else { String::new() }
}

/// Whether the lines are those of the listing. Blank lines and blanks at the ends do not count.
fn is_same(lines: &[String], listing: &Listing) -> bool {
    let (own, source) = (lines.iter().map(|line| line.trim()), without_marks(&listing.text));
    own.filter(|line| !line.is_empty()).eq(source.lines().map(str::trim).filter(|line| !line.is_empty()))
}

impl Annotated {
    fn parse(text: &str, task: usize, file: &str) -> Self {
        let (mut lines, mut comments) = (Vec::new(), Vec::<(usize, String)>::new());
        for (code, comment) in text.lines().map(split) {
            lines.extend(code.map(String::from));
            // A comment on a line of its own is about the code above it.
            let place = lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1);
            match (comments.last_mut(), comment.filter(|comment| !comment.is_empty())) {
                (Some((last, earlier)), Some(more)) if *last == place => *earlier += &format!("\n{more}"),
                (_, comment) => comments.extend(comment.map(|comment| (place, comment.into()))),
            }
        }
        Self { task, file: file.into(), lines, comments }
    }

    /// Whose it is, and what it says. `None` if it has no comment. `ids` has each student's id by their folder.
    pub fn read<'a>(
        path: &Path,
        name: &str,
        ids: &HashMap<&str, &'a str>,
        class: &Class,
    ) -> Result<Option<(&'a str, Self)>> {
        ensure!(!name.to_lowercase().ends_with(".zip"), "is not read; unpack it there");
        let text = text::read(path, SIZE_LIMIT)?;
        if !text.contains(MARK) {
            return Ok(None);
        }
        let parts = Vec::from_iter(name.split('/'));
        // An assistant's own folder may be named like a student.
        let start = parts.iter().position(|part| *part == "sources").map_or(1, |at| at + 1);
        let at = (start..parts.len() - 1).find(|&at| ids.contains_key(parts[at]));
        let at =
            at.context("has comments, but is in no student's folder; keep the folders of marks/sources")?;
        let rest = parts[at + 1..].join("/");
        let within = |task: usize| Some((task, rest.strip_prefix(&folder_of(class, task))?));
        let (task, file) = (0..class.assignment.tasks.len())
            .find_map(within)
            .context("has comments, but is in no problem's folder; move it into one")?;
        Ok(Some((ids[parts[at]], Self::parse(&text, task, file))))
    }

    /// Where the source has changed since, each comment follows its line, or else goes to the top with that line quoted.
    pub fn comments(&self, part: &Part, record: Option<&Record>) -> Vec<LineComment> {
        let listings = record.map_or(&[][..], |record| &record.source);
        let shared = |it: &&Listing| {
            it.text
                .lines()
                .filter(|line| !line.trim().is_empty() && self.lines.iter().any(|own| own == line.trim_end()))
                .count()
        };
        let listing =
            listings.iter().find(|it| it.name == self.file).or_else(|| listings.iter().max_by_key(shared));
        let source = without_marks(listing.map_or("", |it| &it.text));
        let (old, new) = (
            Vec::from_iter(self.lines.iter().map(|it| it.trim())),
            Vec::from_iter(source.lines().map(str::trim)),
        );
        let operations = diff::between(Algorithm::Patience, &old, &new, Instant::now() + DIFF_TIME);
        let is_outdated = !listing.is_some_and(|listing| is_same(&self.lines, listing));
        let comment = |(place, text): &(usize, String)| {
            let index = place.checked_sub(1);
            let kept = operations.iter().find(|it| {
                it.tag() == DiffTag::Equal && index.is_some_and(|index| it.old_range().contains(&index))
            });
            let (line, text) = match (kept, index) {
                (Some(kept), _) => (place - kept.old_range().start + kept.new_range().start, text.clone()),
                (None, Some(index)) => (0, format!("On `{}`: {text}", text::shorten(old[index], 200))),
                (None, None) => (0, text.clone()),
            };
            let file = listing.map_or(&self.file, |it| &it.name).clone();
            LineComment { problem: part.name.clone(), file, line, text, part: None, is_outdated }
        };
        self.comments.iter().map(comment).collect()
    }
}

/// Returns the names of the copies. One that has comments stays, and gets a fresh one beside it only if it is outdated.
pub fn write_sources(grader: &Grader, folder: &Folder, grade: &Grade, stem: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for (task, part) in grade.problems.iter().enumerate() {
        for listing in part
            .record
            .as_ref()
            .and_then(|name| grader.records.get(name))
            .into_iter()
            .flat_map(|it| it.source)
        {
            let Ok(file) = files::archive::safe_name(&listing.name) else { continue };
            let name = format!("{FOLDER}sources/{stem}/{}{file}", folder_of(grader.class, task));
            let is_current = |name: &String| {
                text::read(&folder.path(name), SIZE_LIMIT)
                    .is_ok_and(|it| is_same(&Annotated::parse(&it, task, "").lines, &listing))
            };
            names.push(match folder.versions(&name).find(is_current) {
                Some(current) => current,
                None => files::relative(
                    &folder.write_beside(&name, without_marks(&listing.text))?,
                    &folder.path(""),
                ),
            });
        }
    }
    Ok(names)
}
