//! Pairs of similar submissions. It reports resemblance, and knows nothing of grades.

mod collect;
mod fragments;
mod marks;
pub mod page;
mod rank;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;

use self::collect::{Document, Role};
use self::rank::Weights;
use super::intake::Platform;
use crate::files::MIB;
use crate::language::Languages;

const FILE_COUNT_LIMIT: usize = 20_000;
const TOTAL_SIZE_LIMIT: usize = 200 * MIB as usize;

pub struct Request<'a> {
    pub submissions: &'a Path,
    pub platform: Option<Platform>,
    /// Code that everyone was given.
    pub starter: &'a [PathBuf],
    /// Earlier years, or published solutions.
    pub against: &'a [PathBuf],
    /// The most pairs to keep.
    pub top: usize,
}

#[derive(Serialize)]
pub struct Comparison {
    /// The best first.
    pub pairs: Vec<Pair>,
    /// How many pairs have a score, kept or not.
    pub pairs_found: usize,
    /// How many of the class's files were compared.
    pub files: usize,
    pub skipped: Vec<Skipped>,
    #[serde(skip)]
    documents: Vec<Document>,
    #[serde(skip)]
    weights: Weights,
}

#[derive(Serialize)]
pub struct Pair {
    pub a: String,
    pub b: String,
    pub score: f64,
    /// Whether `b` comes from `--against`.
    pub against: bool,
    #[serde(skip)]
    documents: [usize; 2],
}

/// Work that could not be compared.
#[derive(Serialize)]
pub struct Skipped {
    pub path: String,
    pub reason: String,
}

pub fn compare(request: &Request) -> Result<Comparison> {
    let languages = Languages::load()?;
    let mut collector = collect::Collector::new(&languages);
    let others = [request.starter, request.against].concat();
    collector.add_class(request.submissions, request.platform, &others)?;
    let files = collector.documents.len();
    ensure!(
        files > 0,
        "{}: holds no source code in a known language; give the folder or the zip with the students' programs",
        request.submissions.display()
    );
    for (paths, role) in [(request.against, Role::Reference), (request.starter, Role::Starter)] {
        paths.iter().try_for_each(|path| collector.add_others(path, role))?;
    }
    let collect::Collector { documents, skipped, .. } = collector;
    let weights = Weights::of(&documents);
    let (best, pairs_found) = rank::best_pairs(&documents, &weights, request.top);
    let pair = |(score, [a, b]): (f64, [usize; 2])| Pair {
        a: documents[a].path.clone(),
        b: documents[b].path.clone(),
        score,
        against: documents[b].role == Role::Reference,
        documents: [a, b],
    };
    Ok(Comparison {
        pairs: best.into_iter().map(pair).collect(),
        pairs_found,
        files,
        skipped,
        documents,
        weights,
    })
}
