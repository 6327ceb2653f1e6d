//! Finds the sources to compare, whose each one is, and which of them belong together.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};
use bytesize::ByteSize;

use super::fragments::{self, Fragment, Prints};
use super::{FILE_COUNT_LIMIT, Skipped, TOTAL_SIZE_LIMIT};
use crate::base::parallel::{cores, map_in_parallel};
use crate::class::Grade;
use crate::class::intake::{HandedFile, Intake, Student};
use crate::class::matching::{self, Match, Sought};
use crate::class::records::Records;
use crate::files::{self, MIB, archive, text};
use crate::language::{Family, HEADERS, Languages};
use crate::problem::Verdict;

const FILE_SIZE_LIMIT: u64 = MIB;
/// A file of so many fragments is also compared by itself, so that a large project cannot dilute it.
const LEAST_IN_PART: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Submission,
    Reference,
    Starter,
}

/// A student, a group, or one source from outside the class.
pub struct Author {
    pub name: String,
    pub role: Role,
    ids: Vec<String>,
    /// The indices of each attempt's documents, the newest attempt first.
    pub attempts: Vec<Vec<usize>>,
    /// Each as the test's name and the output.
    pub wrong_outputs: Vec<(String, String)>,
}

pub struct Document {
    pub path: String,
    /// The end of the path that the student chose.
    pub name: String,
    pub author: usize,
    pub family: Family,
    pub text: String,
    /// The same for files that are equal.
    content: usize,
}

/// What is compared: an author's files for one problem, in one attempt and one language.
pub struct Work {
    pub author: usize,
    /// `None` where its name does not tell.
    pub problem: Option<usize>,
    pub family: Family,
    pub documents: Vec<usize>,
    /// Whether it is one file of a larger work.
    pub is_part: bool,
    pub prints: Prints,
}

/// Students come first among the authors and the works, and starter code last.
#[derive(Default)]
pub struct Collection {
    pub authors: Vec<Author>,
    pub documents: Vec<Document>,
    pub works: Vec<Work>,
    pub skipped: Vec<Skipped>,
    /// By content.
    short_fragments: Vec<Vec<Fragment>>,
    contents: HashMap<(blake3::Hash, Family), usize>,
    size: usize,
}

fn family_of(name: &str, languages: &Languages) -> Option<Family> {
    let name = name.to_lowercase();
    let name = name.trim_end_matches(".txt");
    let is_header = name.rsplit_once('.').is_some_and(|(_, extension)| HEADERS.contains(&extension));
    languages.for_file(name).map(|language| language.family).or(is_header.then_some(Family::C))
}

impl Collection {
    pub fn add_class(&mut self, intake: &Intake, students: &[&Student], languages: &Languages) -> Result<()> {
        let mut by_upload = HashMap::new();
        for student in students {
            // The members of a group have the very same attempts.
            let last = student
                .attempts
                .last()
                .map(|it| (it.uploads.first().map(|it| &it.path), it.commit.as_ref().map(|it| &it.id)));
            let key = (last, last.is_none_or(|(path, _)| path.is_none()).then_some(&student.id));
            let index = *by_upload.entry(key).or_insert(self.authors.len());
            match self.authors.get_mut(index) {
                Some(group) => group.name += &format!(", {}", student.name),
                None => self.add_student(intake, student, Path::new(""), Role::Submission, languages)?,
            }
            self.authors[index].ids.push(student.id.clone());
        }
        Ok(())
    }

    /// Adds one source file, or all those of a folder or a zip.
    pub fn add_others(&mut self, path: &Path, role: Role, languages: &Languages) -> Result<()> {
        let before = self.documents.len();
        if path.is_dir() || archive::is_zip(&files::read_start(path, 4)?) {
            let intake = Intake::open(path)?;
            intake
                .students
                .iter()
                .try_for_each(|student| self.add_student(&intake, student, path, role, languages))?;
        } else if family_of(&files::name_of(path), languages).is_some() {
            let (name, bytes) = (files::name_of(path), files::read(path, FILE_SIZE_LIMIT)?);
            self.add_author(
                path.display().to_string(),
                role,
                vec![vec![HandedFile { path: path.display().to_string(), name, bytes }]],
                languages,
            )?;
        }
        ensure!(
            self.documents.len() > before,
            "{}: holds no source code in a known language; give a program, or a folder or a zip of them",
            path.display()
        );
        Ok(())
    }

    pub fn add_starter(&mut self, name: &str, bytes: &[u8], languages: &Languages) -> Result<()> {
        let file = HandedFile { path: name.into(), name: name.into(), bytes: bytes.into() };
        self.add_author(name.into(), Role::Starter, vec![vec![file]], languages)
    }

    fn add_student(
        &mut self,
        intake: &Intake,
        student: &Student,
        folder: &Path,
        role: Role,
        languages: &Languages,
    ) -> Result<()> {
        let below = |name: &str| folder.join(name).display().to_string();
        let (mut skipped, mut attempts) = (Vec::new(), Vec::new());
        for attempt in student.attempts.iter().rev() {
            let mut files = intake
                .load(attempt)
                .map_err(|error| skipped.push((below(&student.name), format!("{error:#}"))))
                .unwrap_or_default();
            files.retain(|file| family_of(&file.path, languages).is_some());
            files.iter_mut().for_each(|file| file.path = below(&file.path));
            let large = files.extract_if(.., |file| file.bytes.len() as u64 > FILE_SIZE_LIMIT);
            skipped.extend(
                large.map(|file| {
                    (file.path, format!("larger than the limit of {}", ByteSize(FILE_SIZE_LIMIT)))
                }),
            );
            attempts.push(files);
        }
        if attempts.iter().all(Vec::is_empty) && skipped.is_empty() {
            let first = student.attempts.iter().flat_map(|attempt| &attempt.uploads).next();
            skipped.push((
                below(first.map_or(&student.name, |it| &it.path)),
                "no source code in a known language".into(),
            ));
        }
        self.skipped.extend(
            skipped
                .into_iter()
                .filter(|_| role != Role::Starter)
                .map(|(path, reason)| Skipped { path, reason }),
        );
        self.add_author(below(&student.name), role, attempts, languages)
    }

    fn add_author(
        &mut self,
        name: String,
        role: Role,
        sent: Vec<Vec<HandedFile>>,
        languages: &Languages,
    ) -> Result<()> {
        let (author, mut attempts, mut known) = (self.authors.len(), Vec::new(), HashMap::new());
        for files in sent {
            let mut attempt = Vec::new();
            for HandedFile { path, name, bytes } in files {
                let (family, text) = (family_of(&path, languages).unwrap_or_default(), text::decode(&bytes));
                let next = self.contents.len();
                let content = *self.contents.entry((blake3::hash(text.as_bytes()), family)).or_insert(next);
                attempt.push(*known.entry((name.clone(), content)).or_insert(self.documents.len()));
                if attempt.last() == Some(&self.documents.len()) {
                    self.size += bytes.len();
                    ensure!(
                        self.documents.len() < FILE_COUNT_LIMIT && self.size <= TOTAL_SIZE_LIMIT,
                        "{path}: takes the source code past {FILE_COUNT_LIMIT} files or {}; compare one assignment at a time",
                        ByteSize(TOTAL_SIZE_LIMIT as u64)
                    );
                    self.documents.push(Document { path, name, author, family, text, content });
                }
            }
            attempts.push(attempt);
        }
        self.authors.push(Author { name, role, ids: Vec::new(), attempts, wrong_outputs: Vec::new() });
        Ok(())
    }

    pub fn add_wrong_outputs(&mut self, grades: &[Grade], records: &Records) {
        let by_id: HashMap<&str, &Grade> = grades.iter().map(|grade| (&*grade.id, grade)).collect();
        for author in &mut self.authors {
            let parts = author
                .ids
                .iter()
                .find_map(|id| by_id.get(id.as_str()))
                .into_iter()
                .flat_map(|grade| &grade.problems);
            for (part, record) in parts.filter_map(|part| Some((part, records.get(part.record.as_ref()?)?))) {
                let wrong = record.judgement.tests.into_iter().filter(|test| test.verdict == Verdict::Wa);
                let outputs = wrong.filter_map(|test| {
                    Some((format!("{}, test {}", part.name, test.name), test.evidence?.output.text))
                });
                author.wrong_outputs.extend(outputs.filter(|(_, output)| !output.trim().is_empty()));
            }
        }
    }

    pub fn files_of(&self, attempt: &[usize]) -> Vec<HandedFile> {
        let file = |it: &Document| HandedFile {
            path: String::new(),
            name: it.name.clone(),
            bytes: it.text.clone().into(),
        };
        attempt.iter().map(|&index| file(&self.documents[index])).collect()
    }

    /// Shares each attempt's files out among the problems.
    pub fn make_works(&mut self, sought: &[Sought]) {
        let distinct: BTreeMap<usize, &Document> = self.documents.iter().map(|it| (it.content, it)).collect();
        let prints = map_in_parallel(&Vec::from_iter(distinct.values()), cores(), |it| {
            fragments::prints(&it.text, it.family)
        });
        let (mut seen, mut works) = (HashSet::new(), Vec::new());
        for (author, attempt) in self
            .authors
            .iter()
            .enumerate()
            .flat_map(|(index, it)| it.attempts.iter().map(move |it| (index, it)))
        {
            let is_outside = self.authors[author].role != Role::Submission;
            for (problem, files) in self.by_problem(attempt, sought) {
                let mut by_family = BTreeMap::<u8, Vec<usize>>::new();
                files.iter().for_each(|&file| {
                    by_family.entry(self.documents[file].family as u8).or_default().push(file)
                });
                for whole in by_family.into_values() {
                    let own = |file: usize| &prints[self.documents[file].content];
                    let parts = whole.iter().filter(|&&file| {
                        whole.len() > 1 && (is_outside || own(file).short().len() >= LEAST_IN_PART)
                    });
                    for (index, documents) in
                        std::iter::once(whole.clone()).chain(parts.map(|&file| vec![file])).enumerate()
                    {
                        if seen.insert((
                            author,
                            problem,
                            Vec::from_iter(documents.iter().map(|&it| self.documents[it].content)),
                        )) {
                            let (family, prints) = (
                                self.documents[documents[0]].family,
                                Prints::union(documents.iter().map(|&it| own(it))),
                            );
                            works.push(Work {
                                author,
                                problem,
                                family,
                                documents,
                                is_part: index > 0 && !is_outside,
                                prints,
                            });
                        }
                    }
                }
            }
        }
        (self.works, self.short_fragments) = (works, prints.iter().map(|it| it.short().to_vec()).collect());
    }

    fn by_problem(&self, attempt: &[usize], sought: &[Sought]) -> Vec<(Option<usize>, Vec<usize>)> {
        if sought.is_empty() {
            return vec![(None, attempt.to_vec())];
        }
        let matches = matching::find(&self.files_of(attempt), sought);
        let found = matches.each.into_iter().enumerate().filter_map(|(problem, found)| match found {
            Match::Found { own, helpers } => Some((Some(problem), [own, helpers].concat())),
            _ => None,
        });
        let all = found.chain(matches.unused.into_iter().map(|file| (None, vec![file])));
        all.map(|(problem, files)| (problem, files.into_iter().map(|file| attempt[file]).collect())).collect()
    }

    /// The file of a work that has most in common with another work.
    pub fn nearest_file(&self, work: usize, other: usize) -> &Document {
        let theirs = self.works[other].prints.short();
        let shared = |it: &&Document| {
            self.short_fragments[it.content].iter().filter(|it| theirs.binary_search(it).is_ok()).count()
        };
        let mut files = self.works[work].documents.iter().rev().map(|&index| &self.documents[index]);
        let only = if files.len() == 1 { files.next() } else { files.max_by_key(shared) };
        only.expect("a work has a file")
    }
}
