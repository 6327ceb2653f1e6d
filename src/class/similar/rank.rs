//! What each fragment is worth, and the pairs of files that share the most.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use super::collect::{Document, Role};
use super::fragments::Fragment;
use crate::language::Family;

/// A file counts as weighing at least this much, so that a few shared fragments make no high score.
const LEAST_WEIGHT: f64 = 6.0;
/// And at least this much a fragment, so that a file of common code alone is not found inside all others.
const LEAST_MEAN_WEIGHT: f64 = 0.05;
/// The larger file's part in a score. It is small, so that padding a copy does not hide it.
const LARGER_PART: f64 = 0.1;
/// Fewer other students than this cannot prove a fragment to be common.
const LEAST_WITNESSES: usize = 3;
const SCORE_STEPS: f64 = 10_000.0;

#[derive(Default)]
pub struct Weights {
    /// Of the fragments in students' files.
    rarity: HashMap<Fragment, f64>,
    starter: HashSet<Fragment>,
}

impl Weights {
    pub fn of(documents: &[Document]) -> Self {
        let mut students = HashMap::<Family, HashSet<usize>>::new();
        let mut holders = HashMap::<Fragment, (Family, Vec<usize>)>::new();
        for document in documents {
            let Some(&owner) = document.owners.first() else { continue };
            students.entry(document.family).or_default().insert(owner);
            for &fragment in &document.fragments {
                let (_, owners) = holders.entry(fragment).or_insert((document.family, Vec::new()));
                // One student's files follow each other.
                if owners.last() != Some(&owner) {
                    owners.push(owner);
                }
            }
        }
        // The two students of a pair say nothing on how common their fragment is.
        let rarity = |family: Family, holders: usize| {
            let others = students[&family].len().saturating_sub(2).max(LEAST_WITNESSES);
            (1.0 - holders.saturating_sub(2) as f64 / others as f64).powi(2)
        };
        let starters = documents.iter().filter(|document| document.role == Role::Starter);
        Self {
            rarity: holders
                .into_iter()
                .map(|(key, (family, owners))| (key, rarity(family, owners.len())))
                .collect(),
            starter: starters.flat_map(|document| document.fragments.iter().copied()).collect(),
        }
    }

    /// What a fragment is worth in a pair whose second file has this role.
    pub fn weight(&self, fragment: Fragment, partner: Role) -> f64 {
        match partner {
            _ if self.starter.contains(&fragment) => 0.0,
            Role::Submission => self.rarity.get(&fragment).copied().unwrap_or(1.0),
            Role::Reference => 1.0,
            Role::Starter => 0.0,
        }
    }

    fn size(&self, document: &Document, partner: Role) -> f64 {
        let own = document.fragments.iter().filter(|fragment| !self.starter.contains(fragment));
        let total: f64 = own.clone().map(|&fragment| self.weight(fragment, partner)).sum();
        total.max(LEAST_WEIGHT).max(LEAST_MEAN_WEIGHT * own.count() as f64)
    }
}

/// The `top` best scores with their two documents, and the number of pairs that have a score.
/// The submissions come first in `documents`.
pub fn best_pairs(documents: &[Document], weights: &Weights, top: usize) -> (Vec<(f64, [usize; 2])>, usize) {
    let submissions = documents.partition_point(|document| document.role == Role::Submission);
    let sizes: Vec<f64> = documents.iter().map(|document| weights.size(document, document.role)).collect();
    let index = index(documents);
    let mut worst_first = BinaryHeap::new();
    let mut found = 0;
    for (a, document) in documents[..submissions].iter().enumerate() {
        let mut shared = vec![0.0; documents.len()];
        for &fragment in &document.fragments {
            let holders = &index[&fragment];
            let later = &holders[holders.partition_point(|&b| b <= a)..];
            let (classmates, others) = later.split_at(later.partition_point(|&b| b < submissions));
            for (partners, role) in [(classmates, Role::Submission), (others, Role::Reference)] {
                let weight = weights.weight(fragment, role);
                if weight > 0.0 {
                    partners.iter().for_each(|&b| shared[b] += weight);
                }
            }
        }
        let undiscounted_size = weights.size(document, Role::Reference);
        for (b, partner) in documents.iter().enumerate().skip(a + 1) {
            let size = if b < submissions { sizes[a] } else { undiscounted_size };
            let steps = (score(shared[b], size, sizes[b]) * SCORE_STEPS).round() as u32;
            if steps > 0 && !document.owners.iter().any(|owner| partner.owners.contains(owner)) {
                found += 1;
                worst_first.push((Reverse(steps), [a, b]));
                if worst_first.len() > top {
                    worst_first.pop();
                }
            }
        }
    }
    let best = worst_first.into_sorted_vec().into_iter();
    (best.map(|(Reverse(steps), pair)| (f64::from(steps) / SCORE_STEPS, pair)).collect(), found)
}

/// The documents that hold each fragment, in order.
fn index(documents: &[Document]) -> HashMap<Fragment, Vec<usize>> {
    let mut index = HashMap::<Fragment, Vec<usize>>::new();
    for (number, document) in documents.iter().enumerate() {
        document.fragments.iter().for_each(|&fragment| index.entry(fragment).or_default().push(number));
    }
    index
}

fn score(shared: f64, a: f64, b: f64) -> f64 {
    shared / ((1.0 - LARGER_PART) * a.min(b) + LARGER_PART * a.max(b))
}
