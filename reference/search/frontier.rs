//! A priority queue for the states that wait in A*.

use std::collections::BTreeMap;

/// One stack for each estimate. Many states share an estimate, so this is less work than a heap.
pub struct Frontier<T> {
    stacks: BTreeMap<u64, Vec<T>>,
}

impl<T> Frontier<T> {
    pub fn new() -> Self {
        let stacks = BTreeMap::new();
        Frontier { stacks }
    }

    pub fn push(&mut self, estimate: u64, item: T) {
        self.stacks.entry(estimate).or_default().push(item);
    }

    /// Takes the newest item with the least estimate. The newest tends to be nearest to the goal.
    pub fn pop_least(&mut self) -> Option<T> {
        loop {
            let mut least = self.stacks.first_entry()?;
            match least.get_mut().pop() {
                Some(item) => return Some(item),
                None => least.remove(),
            };
        }
    }
}
