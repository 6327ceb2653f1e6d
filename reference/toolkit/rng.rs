//! Seeded random numbers.

use std::ops::RangeInclusive;

/// SplitMix64. A seed gives the same numbers on every machine and in every version, so test data
/// can be made again byte for byte.
///
/// ```
/// let mut rng = minos_judge::Rng::new(7);
/// assert!((1..=6).contains(&rng.between(1..=6)));
/// ```
#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    /// Starts the sequence that belongs to `seed`.
    pub fn new(seed: u64) -> Self {
        Rng(seed)
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// A number in the range, or its start if the range is empty.
    pub fn between(&mut self, range: RangeInclusive<usize>) -> usize {
        let choices = range.end().saturating_sub(*range.start()) as u128 + 1;
        range.start() + ((u128::from(self.next()) * choices) >> 64) as usize
    }

    /// True `percent` times in a hundred.
    pub fn chance(&mut self, percent: usize) -> bool {
        self.between(1..=100) <= percent
    }

    /// One of the items, or `None` if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.between(0..=items.len().saturating_sub(1)))
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.between(0..=last));
        }
    }
}
