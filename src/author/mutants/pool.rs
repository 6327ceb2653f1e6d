//! The mutants that wait to be judged. Solutions whose mutants are cheap get more of the time.

use std::time::Duration;

use anyhow::Result;
use minos_judge::Rng;

use super::change::{self, Change};
use super::{Original, Survivor};
use crate::files::{KIB, text};
use crate::judge::submission_of;
use crate::language::{Languages, Submission};

/// A larger file is a library or a table, and would swamp the rest.
const LARGEST_SOURCE: u64 = 64 * KIB;
/// Until it is known, a mutant is taken to cost this share of judging its original.
const FIRST_GUESS: f64 = 0.1;

pub struct Mutant<'a> {
    pub original: &'a Original<'a>,
    pub submission: Submission,
    stock: usize,
    file: usize,
    change: Change,
}

impl Mutant<'_> {
    pub fn as_survivor(&self) -> Survivor {
        Survivor {
            solution: self.original.solution.name.clone(),
            file: self.submission.source.files[self.file].name.clone(),
            line: self.change.line,
            before: self.change.before.clone(),
            after: self.change.after.clone(),
            input: None,
            verdict: None,
            message: None,
            tried: 0,
        }
    }
}

/// The mutants of one solution.
struct Stock<'a> {
    original: &'a Original<'a>,
    submission: Submission,
    /// Each with the index of its file.
    changes: Vec<(usize, Change)>,
    seconds_spent: f64,
    taken: usize,
}

impl Stock<'_> {
    /// The least goes next, so that a solution's share of the time falls as its mutants' cost rises.
    fn burden(&self) -> f64 {
        self.seconds_spent * self.seconds_spent / (self.taken + 1) as f64
    }
}

pub struct Pool<'a>(Vec<Stock<'a>>);

impl<'a> Pool<'a> {
    pub fn of(languages: &Languages, originals: &'a [Original<'a>]) -> Result<Self> {
        let stock = |original: &'a Original<'a>| {
            let submission = submission_of(&original.solution.program)?;
            let language = languages.get(&original.judgement.language)?;
            let mut changes = Vec::new();
            for (index, file) in submission.source.files.iter().enumerate() {
                if language.owns(&file.name) && file.bytes.len() as u64 <= LARGEST_SOURCE {
                    let found = change::all(&text::decode(&file.bytes), language.family);
                    changes.extend(found.into_iter().map(|change| (index, change)));
                }
            }
            // Whatever the budget allows is then a fair sample, and the same one each time.
            Rng::new(0).shuffle(&mut changes);
            let seconds: f64 = original.judgement.tests.iter().map(|test| test.cpu_ms / 1000.0).sum();
            Ok(Stock { original, submission, changes, seconds_spent: seconds * FIRST_GUESS, taken: 0 })
        };
        originals.iter().map(stock).collect::<Result<_>>().map(Self)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|stock| stock.changes.len()).sum()
    }

    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|stock| stock.changes.clear());
    }

    pub fn take(&mut self) -> Option<Mutant<'a>> {
        let stocked = self.0.iter_mut().enumerate().filter(|(_, stock)| !stock.changes.is_empty());
        let (place, stock) = stocked.min_by(|(_, a), (_, b)| a.burden().total_cmp(&b.burden()))?;
        let (file, change) = stock.changes.pop()?;
        let mut submission = stock.submission.clone();
        let bytes = &mut submission.source.files[file].bytes;
        *bytes = change.apply(&text::decode(bytes)).into_bytes();
        Some(Mutant { original: stock.original, submission, stock: place, file, change })
    }

    pub fn charge(&mut self, mutant: &Mutant, cost: Duration) {
        let stock = &mut self.0[mutant.stock];
        stock.seconds_spent += cost.as_secs_f64();
        stock.taken += 1;
    }
}
