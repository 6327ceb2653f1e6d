//! Students whose work is alike, in clusters and in pairs. It reports resemblance, and changes no grade.

mod clusters;
mod collect;
mod evidence;
mod fragments;
mod habits;
pub mod page;
mod passages;
mod problems;
mod rank;
mod weights;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;

pub use self::clusters::Cluster;
use self::collect::{Collection, Role};
pub use self::evidence::Evidence;
use self::rank::Match;
use self::weights::Weights;
use super::Grade;
use super::intake::{Intake, Platform};
use super::judging::Grader;
use super::matching::Sought;
use super::output::Folder;
use crate::files::{MIB, text};
use crate::language::Languages;

const FILE_COUNT_LIMIT: usize = 20_000;
const TOTAL_SIZE_LIMIT: usize = 200 * MIB as usize;
/// So many of the best pairs come with their evidence, as do those that the page shows.
const MOST_EXPLAINED: usize = 100;
pub const SHOWN_BY_DEFAULT: usize = 20;
/// `grade` compares a class of up to so many students. The time grows with the square of their number.
pub const MOST_WHEN_GRADING: usize = 1_500;

pub struct Request<'a> {
    pub submissions: &'a Path,
    pub platform: Option<Platform>,
    /// Code that everyone was given.
    pub starter: &'a [PathBuf],
    /// Earlier years, or published solutions.
    pub against: &'a [PathBuf],
    /// A grading folder of the same class.
    pub grades: Option<&'a Path>,
    /// The most pairs to keep.
    pub top: usize,
}

#[derive(Serialize)]
pub struct Comparison {
    /// The largest first.
    pub clusters: Vec<Cluster>,
    /// The best first.
    pub pairs: Vec<Pair>,
    /// The pairs to read: those that hold each cluster together, and then the best of the others.
    #[serde(skip)]
    pub shown: Vec<Pair>,
    /// How many pairs of students have a score, kept or not.
    pub pairs_found: usize,
    /// How many of the class's files were compared.
    pub files: usize,
    /// The names of the problems that were told apart.
    pub problems: Vec<String>,
    pub skipped: Vec<Skipped>,
    /// Each student's highest score.
    #[serde(skip)]
    highest: Vec<f64>,
    #[serde(skip)]
    collection: Collection,
    #[serde(skip)]
    weights: Weights,
}

#[derive(Serialize)]
pub struct Pair {
    /// Of each side's files, the one that has most in common with the other side.
    pub a: String,
    pub b: String,
    pub score: f64,
    /// Whether `b` comes from `--against`.
    pub against: bool,
    pub students: [String; 2],
    pub problem: Option<String>,
    /// The part of the score that the code alone gives.
    pub code: f64,
    /// A third student whom both resemble more than they do each other, which raised the score.
    pub through: Option<String>,
    /// The other problems on which the two are as alike as a cluster's members.
    pub also: Vec<String>,
    pub evidence: Vec<Evidence>,
    #[serde(skip)]
    works: [usize; 2],
}

/// Work that could not be compared.
#[derive(Serialize)]
pub struct Skipped {
    pub path: String,
    pub reason: String,
}

pub fn compare(request: &Request) -> Result<Comparison> {
    let (languages, mut collection) = (Languages::load()?, Collection::default());
    let without = Vec::from_iter(
        request.starter.iter().chain(request.against).cloned().chain(request.grades.map(Path::to_owned)),
    );
    let intake = Intake::open_as(request.submissions, request.platform, &without, text::UTF_8)?;
    collection.add_class(&intake, &Vec::from_iter(&intake.students), &languages)?;
    ensure!(
        !collection.documents.is_empty(),
        "{}: holds no source code in a known language; give the folder or the zip with the students' programs",
        request.submissions.display()
    );
    for (paths, role) in [(request.against, Role::Reference), (request.starter, Role::Starter)] {
        paths.iter().try_for_each(|path| collection.add_others(path, role, &languages))?;
    }
    if let Some(folder) = request.grades {
        let records = Folder::records_in(folder)?;
        collection.add_wrong_outputs(&records.grades(), &records);
    }
    let names = problems::infer(&collection);
    let sought = Vec::from_iter(names.iter().map(|name| Sought { name, patterns: &[] }));
    Ok(Comparison::of(collection, &sought, request.top))
}

/// The class that is being graded. What its problems hand out is starter code.
pub(super) fn compare_class(grader: &Grader, grades: &[Grade]) -> Result<Comparison> {
    let (class, languages, mut collection) = (grader.class, grader.judge.languages(), Collection::default());
    let students = class.members.iter().filter(|member| member.has_work()).map(|member| &member.student);
    collection.add_class(&class.intake, &Vec::from_iter(students), languages)?;
    for problem in &grader.problems {
        let provided =
            problem.original().provided.values().flatten().map(|path| crate::files::descendants(path));
        let mut paths = provided.collect::<Result<Vec<_>>>()?.concat();
        paths.extend(problem.original().attachments.iter().map(|(_, path)| path.clone()));
        // One that holds no source is simply no starter code.
        paths.iter().for_each(|path| drop(collection.add_others(path, Role::Starter, languages)));
        for starter in problem.programs.starters() {
            collection.add_starter(&starter.file_name, starter.text.as_bytes(), languages)?;
        }
    }
    collection.add_wrong_outputs(grades, grader.records);
    let sought =
        class.assignment.tasks.iter().map(|task| Sought { name: &task.name, patterns: &task.patterns });
    Ok(Comparison::of(collection, &Vec::from_iter(sought), SHOWN_BY_DEFAULT))
}

impl Comparison {
    fn of(mut collection: Collection, sought: &[Sought], top: usize) -> Self {
        collection.make_works(sought);
        let weights = Weights::of(&collection);
        let (matches, pairs_found) = rank::matches(&collection, &weights, top);
        let (clusters, shown) = clusters::of(&collection, &matches, top.min(MOST_EXPLAINED));
        let mut highest = vec![0.0_f64; collection.authors.len()];
        matches.iter().for_each(|it| {
            it.authors.iter().for_each(|&author| highest[author] = highest[author].max(it.score))
        });
        highest.truncate(collection.authors.partition_point(|author| author.role == Role::Submission));
        let problem =
            |index: usize| sought.get(index).filter(|_| sought.len() > 1).map(|it| it.name.to_owned());
        let pair = |(place, found): (usize, &Match)| {
            let [a, b] = [0, 1]
                .map(|side| collection.nearest_file(found.works[side], found.works[1 - side]).path.clone());
            let name = |author: usize| collection.authors[author].name.clone();
            Pair {
                a,
                b,
                score: found.score,
                against: collection.authors[found.authors[1]].role == Role::Reference,
                students: found.authors.map(name),
                problem: found.problem.and_then(problem),
                code: found.code,
                through: found.through.map(name),
                also: found.also.iter().copied().filter_map(problem).collect(),
                evidence: if place < MOST_EXPLAINED {
                    evidence::of(&collection, &weights, found)
                } else {
                    Vec::new()
                },
                works: found.works,
            }
        };
        Self {
            clusters,
            pairs: matches.iter().take(top).enumerate().map(pair).collect(),
            shown: shown.into_iter().enumerate().map(pair).collect(),
            pairs_found,
            files: collection
                .documents
                .iter()
                .filter(|it| collection.authors[it.author].role == Role::Submission)
                .count(),
            problems: (0..sought.len()).filter_map(problem).collect(),
            skipped: std::mem::take(&mut collection.skipped),
            highest,
            collection,
            weights,
        }
    }
}
