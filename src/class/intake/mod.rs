//! Who handed in what: the students of a folder or of a platform's download, with their files on demand.

mod blackboard;
#[cfg(test)]
mod damaged;
mod git;
mod gradescope;
mod names;
mod store;
mod typed;
mod unpack;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use jiff::{Timestamp, civil};
use serde::{Deserialize, Serialize};

use crate::files::natural_order;
use crate::files::text::{Encoding, UTF_8};
use crate::language::Languages;
use git::{Commit, Repository};
pub use names::{canvas_feedback_name, without_counter};
use store::{Kind, Store};
pub use typed::as_source;
pub use unpack::HandedFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    /// A file or a folder for each student
    Folder,
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

impl Platform {
    pub fn name(self) -> &'static str {
        match self {
            Self::Folder => "a plain folder",
            Self::Canvas => "Canvas",
            Self::Moodle => "Moodle",
            Self::Blackboard => "Blackboard",
            Self::Brightspace => "Brightspace",
            Self::Gradescope => "Gradescope",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Student {
    /// The platform's id, or the name of the file or folder. No two students share one.
    pub id: String,
    pub name: String,
    pub email: Option<String>,
    /// The oldest first. Students who worked as a group have equal ones.
    pub attempts: Vec<Attempt>,
    /// Why it is not certain whose work this is.
    pub doubt: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attempt {
    pub time: Option<Time>,
    /// Canvas says that much, though it gives no time.
    pub marked_late: bool,
    pub uploads: Vec<Upload>,
    /// In place of uploads.
    pub commit: Option<Commit>,
}

/// A file of the download, not read yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Upload {
    /// Below SUBMISSIONS.
    pub path: String,
    /// As the student named it, without what the platform put before.
    pub name: String,
    entry: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Time {
    Exact(Timestamp),
    /// On the platform's clock, whose zone it does not state.
    Local(civil::DateTime),
}

/// Everything in SUBMISSIONS, sorted by student. Several threads may load from it at once.
pub struct Intake {
    pub platform: Platform,
    /// In order of name, then id.
    pub students: Vec<Student>,
    /// The assignment's title, where the download has it.
    pub title: Option<String>,
    /// Paths that belong to no student, such as a roster.
    pub ignored: Vec<String>,
    /// Whether it comes from a system where the best attempt counts.
    pub best_counts: bool,
    store: Store,
}

/// What a path says of its file.
#[derive(Default)]
pub struct Claim {
    id: String,
    student: String,
    time: Option<Time>,
    marked_late: bool,
    /// A time that is in the name, and cannot be read.
    odd_time: Option<String>,
    /// Empty for the student's folder itself, or for a receipt.
    file: String,
}

impl Intake {
    /// Lists a folder or a zip, reading only the platform's own records.
    pub fn open(submissions: &Path) -> Result<Self> {
        Self::open_as(submissions, None, &[], UTF_8)
    }

    /// The same, for a known platform, and without some paths that may lie in the folder.
    pub fn open_as(
        submissions: &Path,
        platform: Option<Platform>,
        without: &[PathBuf],
        encoding: &'static Encoding,
    ) -> Result<Self> {
        let store = Store::open(submissions, without, encoding)?;
        let (platform, wrapper) = names::recognise(&store, platform);
        let mut intake = Self {
            platform,
            students: Vec::new(),
            title: None,
            ignored: Vec::new(),
            best_counts: false,
            store,
        };
        let mut students = intake.claim_all(&wrapper);
        match platform {
            Platform::Blackboard => {
                intake.title = blackboard::identify(&intake.store, &wrapper, &mut students)
            }
            Platform::Gradescope => {
                (students, intake.best_counts) = gradescope::identify(&intake.store, &wrapper, students)?
            }
            Platform::Folder => doubt_copies(&mut students),
            _ => (),
        }
        tell_apart(&mut students);
        ensure!(
            !students.is_empty(),
            "{}: holds no submissions; give your LMS's download, or a folder with a file or a folder \
             for each student",
            submissions.display()
        );
        for student in &mut students {
            student.attempts.sort_by_key(|attempt| attempt.time);
        }
        students.sort_by(order);
        intake.students = students;
        Ok(intake)
    }

    /// An attempt's files, with the student's own zips unpacked and without ignored files.
    /// An error is a fault of this attempt alone: a broken zip, a link, a limit.
    pub fn load(&self, attempt: &Attempt) -> Result<Vec<HandedFile>> {
        match &attempt.commit {
            Some(commit) => unpack::load_files(commit.files()?, self.store.encoding),
            None => unpack::load(&self.store, &attempt.uploads),
        }
    }

    /// Where a student's folder is a clone, makes its commits the attempts, back to the last by `deadline`.
    /// Returns the sources that differ from the last commit.
    pub fn read_commits(
        &self,
        student: &mut Student,
        deadline: Timestamp,
        languages: &Languages,
    ) -> Result<Vec<String>> {
        let [folder] = &student.attempts[..] else { return Ok(Vec::new()) };
        let Some(repository) = Repository::holding(&self.store, &folder.uploads)? else {
            return Ok(Vec::new());
        };
        let commits = repository.commits(deadline)?.into_iter().rev();
        let attempt = |(time, commit)| Attempt {
            time: Some(Time::Exact(time)),
            commit: Some(commit),
            ..Attempt::default()
        };
        let attempts: Vec<Attempt> = commits.map(attempt).collect();
        let committed = attempts.last().map(|last| self.load(last)).transpose()?.unwrap_or_default();
        let mut changed = self.load(folder)?;
        // Git may have converted the line ends.
        let lines = |file: &HandedFile| crate::files::text::decode(&file.bytes);
        changed.retain(|file| {
            languages.is_source(&file.name)
                && !committed.iter().any(|it| it.name == file.name && lines(it) == lines(file))
        });
        student.attempts = attempts;
        Ok(changed.into_iter().map(|file| file.name).collect())
    }

    fn claim_all(&mut self, wrapper: &str) -> Vec<Student> {
        let mut students = BTreeMap::<String, Student>::new();
        for (index, entry) in self.store.entries.iter().enumerate() {
            let below = entry.path.strip_prefix(wrapper).unwrap_or_default();
            let fitting = names::claim(self.platform, below);
            let misfit = fitting.is_none();
            if self.platform == Platform::Brightspace && below == names::BRIGHTSPACE_INDEX {
                continue;
            }
            let Some(claim) = fitting.or_else(|| names::claim(Platform::Folder, below)) else {
                if entry.kind != Kind::Folder && below != gradescope::METADATA {
                    self.ignored.push(entry.path.clone());
                }
                continue;
            };
            let student = students.entry(claim.id.clone()).or_insert_with(|| Student {
                id: claim.id.clone(),
                name: claim.student.clone(),
                doubt: misfit
                    .then(|| format!("{below} is not named as {} names files", self.platform.name())),
                ..Student::default()
            });
            if entry.kind == Kind::Folder {
                continue;
            }
            if let Some(time) = claim.odd_time {
                student.doubt =
                    Some(format!("its time `{time}` cannot be read; download it again in English"));
            }
            let attempt = student.attempt_at(claim.time);
            attempt.marked_late |= claim.marked_late;
            if !claim.file.is_empty() {
                attempt.uploads.push(Upload { path: entry.path.clone(), name: claim.file, entry: index });
            }
        }
        students.into_values().collect()
    }
}

impl Student {
    fn attempt_at(&mut self, time: Option<Time>) -> &mut Attempt {
        let index = self.attempts.iter().position(|attempt| attempt.time == time).unwrap_or_else(|| {
            self.attempts.push(Attempt { time, ..Attempt::default() });
            self.attempts.len() - 1
        });
        &mut self.attempts[index]
    }
}

/// Browsers and file managers save a second `ana.py` as `ana (1).py` or `ana - Copy.py`.
fn doubt_copies(students: &mut [Student]) {
    let places: BTreeMap<String, usize> =
        students.iter().map(|student| student.id.clone()).zip(0..).collect();
    for (copy, &place) in &places {
        let numbered = copy.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
        let numbered = numbered.filter(|(_, number)| number.parse::<u8>().is_ok()).map(|(name, _)| name);
        let name = numbered.or_else(|| copy.strip_suffix(" - Copy")).or_else(|| copy.strip_suffix(" copy"));
        if let Some((name, &original)) = name.and_then(|name| places.get_key_value(name.trim_end())) {
            let doubt = format!("`{name}` and `{copy}` may be one student's; remove or rename one");
            students[place].doubt = Some(doubt.clone());
            students[original].doubt = Some(doubt);
        }
    }
}

/// A stray file may be named like the id that a platform's records give a student. The student keeps it.
fn tell_apart(students: &mut [Student]) {
    students.sort_by_key(|student| student.doubt.is_some());
    let mut taken = HashSet::new();
    for student in students {
        while !taken.insert(student.id.clone()) {
            student.id += "-stray";
        }
    }
}

/// By name, then by id.
pub fn order(a: &Student, b: &Student) -> std::cmp::Ordering {
    natural_order(&a.name.to_lowercase(), &b.name.to_lowercase()).then_with(|| natural_order(&a.id, &b.id))
}
