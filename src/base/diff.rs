//! The differences between two lists.
//!
//! Items are numbered first, and each algorithm is called by name. The library's general entry points
//! compile every algorithm for every type of item, which came to a tenth of this whole program.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::Instant;

use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, myers, patience};

#[derive(Clone, Copy)]
pub enum Algorithm {
    /// The fewest changes.
    Myers,
    /// Holds on to items that occur once, which suits source code.
    Patience,
}

/// Past the deadline, the result is still right but coarser.
pub fn between<T: Eq + Hash>(algorithm: Algorithm, old: &[T], new: &[T], deadline: Instant) -> Vec<DiffOp> {
    let mut numbers = HashMap::new();
    let mut number = |item| {
        let next = numbers.len();
        *numbers.entry(item).or_insert(next)
    };
    let all: Vec<usize> = old.iter().chain(new).map(&mut number).collect();
    let (old, new) = all.split_at(old.len());
    let mut hook = Compact::new(Replace::new(Capture::new()), old, new);
    let (olds, news, deadline) = (0..old.len(), 0..new.len(), Some(deadline));
    let Ok(()) = match algorithm {
        Algorithm::Myers => myers::diff_deadline(&mut hook, old, olds, new, news, deadline),
        Algorithm::Patience => patience::diff_deadline(&mut hook, old, olds, new, news, deadline),
    };
    hook.into_inner().into_inner().into_ops()
}
