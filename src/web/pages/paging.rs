//! Long lists, a page at a time.

use std::ops::Range;

const PAGE_SIZE: usize = 100;

pub struct Paging {
    /// Counts from 1.
    pub number: usize,
    pub last: usize,
    pub range: Range<usize>,
    /// The rest of the address's query, ending in `&` unless it is empty.
    pub query: String,
}

impl Paging {
    pub fn new(wanted: Option<usize>, total: usize, query: String) -> Self {
        let last = total.div_ceil(PAGE_SIZE).max(1);
        let number = wanted.unwrap_or(1).clamp(1, last);
        Self { number, last, range: (number - 1) * PAGE_SIZE..total.min(number * PAGE_SIZE), query }
    }
}
