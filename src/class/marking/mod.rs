//! Marks beyond the tests: from the assistants' sheets, from comments in the sources, and from the teacher's commands.

mod comments;
mod linter;
mod sheets;

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use self::comments::Annotated;
use self::sheets::{Entry, Sheets};
use super::assignment::{MarkedPart, Settlement, Way};
use super::grade::{Part, points, round};
use super::judging::Grader;
use super::output::{Folder, Written, file_stems};
use super::records::Record;
use super::{Class, Concern, Grade, Member};
use crate::files::cache::Key;
use crate::files::{self, text};
use crate::judge::plain_number;

/// Below the grading folder.
pub const FOLDER: &str = "marks/";
const CHANGED_SOURCE: &str = "changed source";

/// One student on one part that no test judges. It is also JSON in `results.json`, as are the next two.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mark {
    pub name: String,
    /// Before the late penalty. `None` until it is marked.
    pub score: Option<f64>,
    #[serde(serialize_with = "plain_number")]
    pub max_score: f64,
    #[serde(serialize_with = "plain_number")]
    pub late_penalty: f64,
    pub overridden: bool,
    /// For the student: each item of the rubric, or how the findings were counted.
    pub reasons: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bonus {
    /// Negative for a deduction.
    pub points: f64,
    pub reason: String,
}

impl std::fmt::Display for Bonus {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let kind = if self.points < 0.0 { "Deduction" } else { "Bonus" };
        write!(out, "{kind} of {}: {}", points(self.points.abs()), self.reason.trim_end_matches('.'))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LineComment {
    pub problem: String,
    pub file: String,
    /// From 1; 0 is for the file as a whole.
    pub line: usize,
    pub text: String,
    /// The part whose command found it.
    pub part: Option<String>,
    /// Whether it was written on a version of the file that has since changed.
    pub is_outdated: bool,
}

/// All that marking adds to a grade.
#[derive(Default)]
pub struct Marked {
    pub marks: Vec<Mark>,
    pub bonuses: Vec<Bonus>,
    pub line_comments: Vec<LineComment>,
    pub remarks: Vec<String>,
    /// What holds up the grade, and what only explains it.
    pub concerns: Vec<Concern>,
    pub notes: Vec<String>,
    /// Of the sources that count, for each problem.
    pub version: String,
}

/// What the assistants have put in the grading folder.
pub struct Marking {
    sheets: Sheets,
    /// By the student's id.
    annotated: HashMap<String, Vec<Annotated>>,
    /// What belongs to nobody, or to no part.
    pub warnings: Vec<String>,
}

impl Marking {
    pub fn read(class: &Class, folder: &Folder) -> Result<Self> {
        let stems = file_stems(class.members.iter().map(|member| member.student.id.as_str()));
        let ids: HashMap<&str, &str> = stems.iter().map(|(id, stem)| (stem.as_str(), *id)).collect();
        let mut marking = Self { sheets: Sheets::default(), annotated: HashMap::new(), warnings: Vec::new() };
        for path in files::descendants(&folder.path(FOLDER))? {
            let name = files::relative(&path, &folder.path(""));
            if files::name_of(&path).starts_with("~$") || name.ends_with('~') || folder.is_own(&name) {
                continue;
            } else if sheets::is_sheet(&name) {
                marking.sheets.read(&path, &name, class, &mut marking.warnings)?;
                continue;
            }
            match Annotated::read(&path, &name, &ids, class) {
                Ok(Some((id, file))) => marking.annotated.entry(id.into()).or_default().push(file),
                Ok(None) => {}
                Err(why) => marking.warnings.push(format!("{name}: {why:#}")),
            }
        }
        Ok(marking)
    }

    /// `problems` are the student's results on the tests.
    pub fn of(&self, grader: &Grader, member: &Member, problems: &[Part]) -> Marked {
        let (class, id) = (grader.class, &member.student.id);
        let is_wanted = !class.assignment.parts.is_empty() || !self.annotated.is_empty();
        let records = Vec::from_iter(
            problems.iter().map(|part| grader.records.get(part.record.as_ref().filter(|_| is_wanted)?)),
        );
        let mut marked = Marked {
            version: if is_wanted { version(&records) } else { String::new() },
            ..Marked::default()
        };
        // One member's marks and comments serve the whole group.
        let work = member.work.as_ref().map(|work| &work.id).filter(|_| is_wanted);
        let mates = class
            .members
            .iter()
            .filter(|it| work.is_some() && it.work.as_ref().map(|it| &it.id) == work && it.student.id != *id);
        let team =
            Vec::from_iter(std::iter::once(id).chain(mates.map(|it| &it.student.id)).map(String::as_str));
        for (index, part) in class.assignment.parts.iter().enumerate() {
            let mut mark = Mark { name: part.name.clone(), max_score: part.weight, ..Mark::default() };
            let is_sent = problems
                .iter()
                .enumerate()
                .any(|(task, it)| part.is_about(task) && (it.verdict.is_some() || it.unjudged.is_some()));
            match (member.adjustment.scores.get(&part.name), &part.way) {
                (Some(score), _) => (mark.score, mark.overridden) = (Some(score.0), true),
                (None, Way::Command(linter)) if is_sent => {
                    linter::mark(grader, part, linter, &records, &mut mark, &mut marked)
                }
                (None, _) => self.by_hand(class, (index, part), &team, is_sent, &mut mark, &mut marked),
            }
            marked.marks.push(mark);
        }
        self.sheets.add_bonus_and_remarks(id, &mut marked);
        let adjustment = &member.adjustment;
        let points = adjustment.bonus.map_or(0.0, |it| it.0) - adjustment.deduction.map_or(0.0, |it| it.0);
        marked.bonuses.extend(adjustment.reason.clone().map(|reason| Bonus { points, reason }));
        let annotated = team.iter().filter_map(|id| self.annotated.get(*id)).flatten();
        marked.line_comments.extend(
            annotated.flat_map(|file| file.comments(&problems[file.task], records[file.task].as_ref())),
        );
        marked.line_comments.sort();
        marked.line_comments.dedup();
        let outdated = marked.line_comments.iter().filter(|comment| comment.is_outdated).count();
        marked.notes.extend(
            (outdated > 0)
                .then(|| format!("{} on a source that has since changed", text::count(outdated, "comment"))),
        );
        marked
    }

    fn by_hand(
        &self,
        class: &Class,
        (index, part): (usize, &MarkedPart),
        team: &[&str],
        is_sent: bool,
        mark: &mut Mark,
        marked: &mut Marked,
    ) {
        let own_version = |version: &str| {
            Vec::from_iter(
                version
                    .split('-')
                    .enumerate()
                    .filter(|(task, _)| part.is_about(*task))
                    .map(|it| it.1.to_owned()),
            )
        };
        let is_current = |entry: &&Entry| {
            entry.version.is_empty() || own_version(&entry.version) == own_version(&marked.version)
        };
        let (mut given, mut outdated_in, mut concerns) = (Vec::new(), None, Vec::new());
        for (item, (name, most)) in part.items().iter().enumerate() {
            let title = if name.is_empty() { part.name.clone() } else { format!("{}: {name}", part.name) };
            let of = |id: &&str| self.sheets.entries(id, index, item);
            let all = Some(Vec::from_iter(of(&team[0])))
                .filter(|own| !own.is_empty())
                .unwrap_or_else(|| team.iter().flat_map(of).collect());
            let current =
                Some(Vec::from_iter(all.iter().copied().filter(is_current))).filter(|it| !it.is_empty());
            outdated_in = outdated_in.or(all.first().filter(|_| current.is_none()).map(|entry| &entry.sheet));
            match sheets::agreed(&current.unwrap_or(all), 0.0..=*most) {
                Ok(points) => given.extend(points.map(|points| (name, points, most))),
                Err(why) => concerns.push(Concern::alone(format!("{title}: {why}"))),
            }
        }
        if let Some(sheet) = outdated_in {
            let text = format!(
                "{}: was marked in {sheet} on a source that has since changed; mark it again, or empty that row's version",
                part.name
            );
            match class.assignment.settlement_of(&Some(CHANGED_SOURCE.into())) {
                Some(Settlement::Judged) => {
                    marked.notes.push(format!("{}: marked on an earlier source", part.name))
                }
                _ => concerns.push(Concern::of(CHANGED_SOURCE, text)),
            }
        }
        if given.len() == part.items().len() && !given.is_empty() {
            let (sum, most) =
                given.iter().fold((0.0, 0.0), |(sum, all), (_, points, most)| (sum + points, all + **most));
            mark.score = Some(if most > 0.0 { round(sum / most * part.weight) } else { 0.0 });
            let items = given.iter().filter(|(name, ..)| !name.is_empty());
            mark.reasons = items
                .map(|(name, given, most)| format!("{name}: {} / {}", points(*given), points(**most)))
                .collect();
        } else if given.is_empty() && concerns.is_empty() && (!is_sent || part.weight == 0.0) {
            mark.score = Some(0.0);
        }
        marked.concerns.extend(concerns);
    }
}

/// It starts with a letter, so that no spreadsheet takes it for a number.
fn version(records: &[Option<Record>]) -> String {
    let of = |record: &Option<Record>| {
        // An LMS renames a file that is sent again.
        let texts = std::collections::BTreeSet::from_iter(
            record.iter().flat_map(|it| &it.source).map(|file| file.text.trim_end()),
        );
        format!("v{}", &Key::new().with_all(texts).hex()[..6])
    };
    Vec::from_iter(records.iter().map(of)).join("-")
}

/// Writes the empty sheet and the sources to comment in, if anything is marked by hand.
pub fn write(grader: &Grader, folder: &Folder, grades: &[Grade]) -> Result<Vec<Written>> {
    let (class, mut names) = (grader.class, HashSet::new());
    if class.assignment.is_marked_by_hand() {
        let stems = file_stems(class.members.iter().map(|member| member.student.id.as_str()));
        let grades = Vec::from_iter(grades.iter().filter(|grade| stems.contains_key(&*grade.id)));
        for grade in &grades {
            names.extend(comments::write_sources(grader, folder, grade, &stems[&*grade.id])?);
        }
        // One that an assistant has filled in stays, and an empty one stands beside it.
        let path = folder
            .write_beside(&format!("{FOLDER}sheet.csv"), sheets::empty(class, &grades, &stems).to_csv())?;
        names.insert(files::relative(&path, &folder.path("")));
    }
    folder.remove_own(|name| name.starts_with(FOLDER) && !names.contains(name));
    Ok(Vec::from_iter(
        (!names.is_empty())
            .then(|| (folder.path(FOLDER), "the sheet for marks, and the sources to comment in".into())),
    ))
}
