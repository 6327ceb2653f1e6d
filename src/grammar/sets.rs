//! Disjoint sets.

/// Which items are joined. Each set is named by its least member.
pub struct Sets(Vec<usize>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn find(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    /// Returns whether they were apart.
    pub fn join(&mut self, pair: [usize; 2]) -> bool {
        let [one, other] = pair.map(|item| self.find(item));
        self.0[one.max(other)] = one.min(other);
        one != other
    }
}
