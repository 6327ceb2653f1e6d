//! The files of a grading folder.

mod canvas;
pub mod explain;
mod feedback;
mod folder;
mod gradebook;
mod overview;
mod statistics;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;

pub use self::folder::Folder;
use super::intake::Platform;
use super::judging::Grader;
use super::{Changes, Grade, Progress, marking, similar};
use crate::base::parallel::map_in_parallel;
use crate::files::archive::{self, NamedFile};
use crate::files::cache::Key;
use crate::files::{self, MIB};
use crate::judge::shrink::audit::Audit;

const PAGES: &str = "feedback/";
const SIMILAR: &str = "similar.html";
const NEW_TESTS: &str = "new-tests/";
const LONGEST_PAGE_NAME: usize = 50;
const PAGE_LIMIT: u64 = 256 * MIB;
const CSS: [&str; 4] = [
    crate::report::BASE_CSS,
    crate::report::failure::CSS,
    crate::report::highlight::CSS,
    include_str!("pages.css"),
];

/// A file for the teacher to open, and what it is for.
pub type Written = (PathBuf, String);

/// What a run finds out beside the grades.
#[derive(Default)]
pub struct News {
    pub warnings: Vec<String>,
    /// How many clusters of similar work there are, if the class was compared.
    pub clusters: Option<usize>,
    /// Empty until the programs that passed have been searched.
    pub audits: Vec<Audit>,
}

pub struct Output<'a> {
    grader: &'a Grader<'a>,
    folder: &'a Folder,
    grades: &'a [Grade],
    /// The name of each student's page, by id.
    pages: HashMap<&'a str, String>,
}

impl<'a> Output<'a> {
    pub fn new(grader: &'a Grader<'a>, folder: &'a Folder, grades: &'a [Grade]) -> Self {
        let stems = file_stems(grades.iter().map(|grade| grade.id.as_str()));
        Self {
            grader,
            folder,
            grades,
            pages: stems.into_iter().map(|(id, stem)| (id, format!("{PAGES}{stem}.html"))).collect(),
        }
    }

    pub fn write_gradebooks(&self) -> Result<Vec<Written>> {
        let class = self.grader.class;
        let table = self.folder.write("grades.csv", gradebook::table(class, self.grades).to_csv())?;
        let mut written = vec![(table, "every student's grade".into())];
        if let Some(upload) = &class.upload {
            let sheet = upload.fill(self.grades, explain::in_brief);
            written.push((self.folder.write(&upload.file_name(), sheet.to_csv())?, upload.purpose()));
        }
        let results = gradebook::results(self);
        let results = self
            .folder
            .write_with("results.json", |file| Ok(serde_json::to_writer_pretty(file, &results)?))?;
        written.push((results, "every test of every student".into()));
        Ok(written)
    }

    pub fn write_pages(&self, grades: &[&Grade]) -> Result<()> {
        (self.grader.progress)(Progress::Stage("writing feedback", grades.len()));
        let written = map_in_parallel(grades, self.grader.jobs, |grade| {
            (self.grader.progress)(Progress::Step);
            self.folder.write(&self.pages[&*grade.id], feedback::page(self.grader, grade)).map(drop)
        });
        written.into_iter().collect()
    }

    /// The page of similar submissions, with the number of its clusters. A large class is left to `minos similar`.
    pub fn write_similar(&self) -> Result<Option<(Written, usize)>> {
        let senders = self.grader.class.members.iter().filter(|member| member.has_work()).count();
        if !(2..=similar::MOST_WHEN_GRADING).contains(&senders) {
            return Ok(None);
        }
        (self.grader.progress)(Progress::Stage("comparing submissions", 1));
        let failed = |cause| {
            (self.grader.progress)(Progress::Warning(format!("the submissions were not compared: {cause:#}")))
        };
        let Ok(comparison) = similar::compare_class(self.grader, self.grades).map_err(failed) else {
            return Ok(None);
        };
        let path = self.folder.write(SIMILAR, similar::page::html(&comparison))?;
        Ok(Some(((path, "similar submissions, side by side".into()), comparison.clusters.len())))
    }

    pub fn write_overview(&self, changes: &Changes, news: &News) -> Result<Written> {
        let path = self.folder.write("overview.html", overview::page(self, changes, news))?;
        Ok((path, "who needs attention, and what went wrong most".into()))
    }

    fn new_tests_folder(&self, task: usize) -> String {
        let tasks = &self.grader.class.assignment.tasks;
        format!("{NEW_TESTS}{}/", file_stems(tasks.iter().map(|task| task.name.as_str()))[&*tasks[task].name])
    }

    pub fn write_new_tests(&self, audits: &[Audit]) -> Result<Vec<Written>> {
        let mut names = HashSet::new();
        for (task, audit) in audits.iter().enumerate() {
            for (index, input) in audit.new_tests.iter().enumerate() {
                let name = format!("{}{}.in", self.new_tests_folder(task), index + 1);
                self.folder.write(&name, input)?;
                names.insert(name);
            }
        }
        self.folder
            .remove_own(|name| !audits.is_empty() && name.starts_with(NEW_TESTS) && !names.contains(name));
        let purpose = "new tests for wrong programs that passed";
        Ok(Vec::from_iter((!names.is_empty()).then(|| (self.folder.path(NEW_TESTS), purpose.into()))))
    }

    /// The command that adds a problem's new tests, if it has any. It works from any folder.
    pub fn command_to_add(&self, task: usize, audit: &Audit) -> Option<String> {
        let problem = self.grader.problems[task].original();
        let inputs = std::path::absolute(self.folder.path(&self.new_tests_folder(task))).ok()?;
        let (inputs, origin) = (inputs.to_string_lossy(), problem.origin.to_string_lossy());
        let add = |problem: &str| shlex::try_join(["minos", "gen", problem, "--add", &inputs]).ok();
        audit.new_tests.first()?;
        if problem.unpacked.is_none() {
            return add(&origin);
        }
        // A bundled or zipped problem is never changed, so a copy takes them.
        let (copy, from) = (
            format!("./{}-copy", problem.name),
            if problem.origin.is_file() { &*origin } else { &problem.name },
        );
        Some(format!("{} && {}", shlex::try_join(["minos", "new", &copy, "--from", from]).ok()?, add(&copy)?))
    }

    /// The pages' folder, and the zip that the platform takes back.
    pub fn pack_feedback(&self) -> Result<Vec<Written>> {
        let mut written = vec![(self.folder.path(PAGES), "a page for each student".into())];
        let class = self.grader.class;
        let (name, purpose) = match class.intake.platform {
            Platform::Canvas => ("canvas-feedback.zip", "for Canvas: Re-Upload Submissions"),
            Platform::Moodle => {
                ("moodle-feedback.zip", "for Moodle: Upload multiple feedback files in a zip")
            }
            _ => return Ok(written),
        };
        let grades: HashMap<&str, &Grade> = self.grades.iter().map(|grade| (&*grade.id, grade)).collect();
        let entries = class.works().into_iter().filter_map(|(work, member)| {
            let (grade, sent) = (*grades.get(&*member.student.id)?, &member.student.attempts.last()?.uploads);
            let group = || {
                let members =
                    class.members.iter().filter(|it| it.work.as_ref().is_some_and(|it| it.id == work.id));
                of_group(&work.name, members.filter_map(|it| grades.get(&*it.student.id).copied()).collect())
            };
            let group = if work.is_groups { Some(group()?) } else { None };
            if class.intake.platform == Platform::Canvas {
                let text = feedback::plain(self.grader, group.as_ref().unwrap_or(grade));
                return canvas::feedback(sent, &text, self.grader.judge.languages());
            }
            let owner = group.as_ref().unwrap_or(grade).student.replace(['_', '/', '\\'], " ");
            let name = format!("{owner}_{}_assignsubmission_file/feedback.html", work.id);
            if let Some(group) = group {
                return Some(Ok(NamedFile::new(name, feedback::page(self.grader, &group))));
            }
            let page = Some(self.folder.path(&self.pages[&*grade.id])).filter(|page| page.is_file())?;
            Some(files::read(&page, PAGE_LIMIT).map(|bytes| NamedFile::new(name, bytes)))
        });
        written.push((
            self.folder.write_with(name, |file| archive::pack(file, entries).map(drop))?,
            purpose.into(),
        ));
        Ok(written)
    }

    /// Pages of students who are gone, and files for a platform that would hold old grades.
    pub fn remove_stale(&self, written: &[Written]) {
        let current: HashSet<&str> = self.pages.values().map(String::as_str).collect();
        let is_written = |name: &str| written.iter().any(|(path, _)| *path == self.folder.path(name));
        self.folder.remove_own(|name| {
            !current.contains(name)
                && !is_written(name)
                && ![NEW_TESTS, marking::FOLDER].iter().any(|it| name.starts_with(it))
        });
    }
}

/// Every member reads a group's feedback, so it shows nothing that is true of only one.
fn of_group(name: &str, members: Vec<&Grade>) -> Option<Grade> {
    let mut grade = Grade { student: name.to_owned(), ..(*members.first()?).clone() };
    let personal =
        |it: &Grade| format!("{:?}", (it.total, it.status, &it.upload, &it.problems, &it.marks, &it.bonuses));
    if members.iter().any(|member| personal(member) != personal(&grade)) {
        (grade.total, grade.raw_total, grade.upload, grade.overridden) = (None, None, None, false);
        (grade.status, grade.marks, grade.bonuses) = (super::Status::Graded, Vec::new(), Vec::new());
        for part in &mut grade.problems {
            (part.score, part.late, part.overridden, part.reasons) = (None, None, false, Vec::new());
        }
    }
    grade.comment.take_if(|comment| members.iter().any(|member| member.comment.as_ref() != Some(comment)));
    Some(grade)
}

/// A file's name for each id: the id itself where every file system takes it, and otherwise a likeness of it with a hash.
pub fn file_stems<'a>(ids: impl Iterator<Item = &'a str> + Clone) -> HashMap<&'a str, String> {
    let mut spellings = HashMap::<String, usize>::new();
    ids.clone().for_each(|id| *spellings.entry(id.to_lowercase()).or_default() += 1);
    let is_safe = |character: &char| character.is_alphanumeric() || " -_.@()".contains(*character);
    let stem = |id: &'a str| {
        let safe: String =
            id.trim_start_matches('.').chars().filter(is_safe).take(LONGEST_PAGE_NAME).collect();
        let is_plain = safe == id && spellings[&id.to_lowercase()] == 1 && !id.ends_with(".new");
        (id, if is_plain { safe } else { format!("{safe}-{}", &Key::new().with(id).hex()[..8]) })
    };
    ids.map(stem).collect()
}
