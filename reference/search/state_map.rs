//! A value for each state: in an array where the puzzle numbers its states, else in a hash table.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use crate::Puzzle;

pub struct StateMap<'a, P: Puzzle, Value> {
    puzzle: &'a P,
    initial: Value,
    numbered: Vec<Value>,
    hashed: HashMap<P::State, Value, BuildHasherDefault<MultiplyHasher>>,
}

impl<'a, P: Puzzle, Value: Copy> StateMap<'a, P, Value> {
    /// A map in which every state has the value `initial`.
    pub fn new(puzzle: &'a P, initial: Value) -> Self {
        StateMap { puzzle, initial, numbered: Vec::new(), hashed: HashMap::default() }
    }

    #[inline]
    pub fn entry(&mut self, state: &P::State) -> &mut Value {
        let Some(index) = self.puzzle.index(state) else {
            return self.hashed.entry(state.clone()).or_insert(self.initial);
        };
        if index >= self.numbered.len() {
            self.numbered.resize(2 * index + 1, self.initial);
        }
        &mut self.numbered[index]
    }
}

/// One multiplication for each word. The standard hasher is slower because it resists chosen keys,
/// and a contestant never chooses the states of a search.
#[derive(Default)]
struct MultiplyHasher(u64);

impl Hasher for MultiplyHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.write_u64(u64::from_le_bytes(word));
        }
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        // Folding the two halves of the product lets every input bit reach every output bit.
        let product = u128::from(self.0 ^ word) * 0x9E37_79B9_7F4A_7C15;
        self.0 = (product >> 64) as u64 ^ product as u64;
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
