//! Finds the source files to compare, and whose each one is.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bytesize::ByteSize;

use super::fragments::{self, Fragment};
use super::{FILE_COUNT_LIMIT, Skipped, TOTAL_SIZE_LIMIT};
use crate::class::intake::{HandedFile, Intake, Platform, Student};
use crate::files::{self, MIB, archive, text};
use crate::language::{Family, HEADERS, Languages};

const FILE_SIZE_LIMIT: u64 = MIB;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Submission,
    Reference,
    Starter,
}

pub struct Document {
    pub path: String,
    pub role: Role,
    /// Several for the work of a group, and none for what no student of the class handed in.
    pub owners: Vec<usize>,
    pub owner_names: Vec<String>,
    pub family: Family,
    pub text: String,
    /// Sorted, and each only once.
    pub fragments: Vec<Fragment>,
}

pub struct Collector<'a> {
    languages: &'a Languages,
    pub documents: Vec<Document>,
    pub skipped: Vec<Skipped>,
    size: usize,
}

impl<'a> Collector<'a> {
    pub fn new(languages: &'a Languages) -> Self {
        Self { languages, documents: Vec::new(), skipped: Vec::new(), size: 0 }
    }

    pub fn add_class(&mut self, path: &Path, platform: Option<Platform>, without: &[PathBuf]) -> Result<()> {
        let intake = Intake::open_as(path, platform, without, text::UTF_8)?;
        let mut by_path = HashMap::new();
        for (owner, student) in intake.students.iter().enumerate() {
            for file in self.sources(&intake, student) {
                // The members of a group each hand in the same file.
                let index = *by_path.entry(file.path.clone()).or_insert(self.documents.len());
                if index == self.documents.len() {
                    self.add(file.path, &file.bytes, Role::Submission)?;
                }
                self.documents[index].owners.push(owner);
                self.documents[index].owner_names.push(student.name.clone());
            }
        }
        Ok(())
    }

    /// Adds one source file, or all those of a folder or a zip.
    pub fn add_others(&mut self, path: &Path, role: Role) -> Result<()> {
        let before = self.documents.len();
        if path.is_dir() || archive::is_zip(&files::read_start(path, 4)?) {
            let intake = Intake::open(path)?;
            let skipped_before = self.skipped.len();
            let below = |name: &str| path.join(name).display().to_string();
            for student in &intake.students {
                for file in self.sources(&intake, student) {
                    self.add(below(&file.path), &file.bytes, role)?;
                }
            }
            self.skipped[skipped_before..].iter_mut().for_each(|skipped| skipped.path = below(&skipped.path));
        } else if self.family_of(&files::name_of(path)).is_some() {
            self.add(path.display().to_string(), &files::read(path, FILE_SIZE_LIMIT)?, role)?;
        }
        ensure!(
            self.documents.len() > before,
            "{}: holds no source code in a known language; give a program, or a folder or a zip of them",
            path.display()
        );
        Ok(())
    }

    /// The source files of all attempts. Of those that are equal, the last attempt's is kept.
    fn sources(&mut self, intake: &Intake, student: &Student) -> Vec<HandedFile> {
        let skipped_before = self.skipped.len();
        let mut sources = Vec::new();
        let mut seen = HashSet::new();
        for (number, attempt) in student.attempts.iter().rev().enumerate() {
            let mut files = intake.load(attempt).unwrap_or_else(|error| {
                self.skip(&student.name, format!("{error:#}"));
                Vec::new()
            });
            files.retain(|file| self.family_of(&file.path).is_some());
            for file in files {
                let is_new = seen.insert(blake3::hash(&file.bytes));
                if file.bytes.len() as u64 > FILE_SIZE_LIMIT {
                    self.skip(&file.path, format!("larger than the limit of {}", ByteSize(FILE_SIZE_LIMIT)));
                } else if is_new || number == 0 {
                    sources.push(file);
                }
            }
        }
        if sources.is_empty() && self.skipped.len() == skipped_before {
            let first = student.attempts.iter().flat_map(|attempt| &attempt.uploads).next();
            self.skip(
                first.map_or(&student.name, |upload| &upload.path),
                "no source code in a known language".into(),
            );
        }
        sources
    }

    fn skip(&mut self, path: &str, reason: String) {
        self.skipped.push(Skipped { path: path.to_owned(), reason });
    }

    fn family_of(&self, name: &str) -> Option<Family> {
        let name = name.to_lowercase();
        let name = name.trim_end_matches(".txt");
        let is_header = name.rsplit_once('.').is_some_and(|(_, extension)| HEADERS.contains(&extension));
        self.languages.for_file(name).map(|language| language.family).or(is_header.then_some(Family::C))
    }

    fn add(&mut self, path: String, bytes: &[u8], role: Role) -> Result<()> {
        self.size += bytes.len();
        ensure!(
            self.documents.len() < FILE_COUNT_LIMIT && self.size <= TOTAL_SIZE_LIMIT,
            "{path}: takes the source code past {FILE_COUNT_LIMIT} files or {}; compare one assignment at a time",
            ByteSize(TOTAL_SIZE_LIMIT as u64)
        );
        let family = self.family_of(&path).unwrap_or_default();
        let text = text::decode(bytes);
        let mut fragments: Vec<Fragment> =
            fragments::of(&text, family).into_iter().map(|(fragment, _)| fragment).collect();
        fragments.sort_unstable();
        fragments.dedup();
        let (owners, owner_names) = Default::default();
        self.documents.push(Document { path, role, owners, owner_names, family, text, fragments });
        Ok(())
    }
}
