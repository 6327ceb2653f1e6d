//! Long lists, a page at a time.

use std::ops::Range;

use crate::web::visitor::Visitor;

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
    pub fn new(visitor: &Visitor, total: usize, query: String) -> Self {
        Self::of_size(PAGE_SIZE, visitor, total, query)
    }

    pub fn of_size(size: usize, visitor: &Visitor, total: usize, query: String) -> Self {
        let last = total.div_ceil(size).max(1);
        let number = visitor.form.text("page").parse().unwrap_or(1).clamp(1, last);
        Self { number, last, range: (number - 1) * size..total.min(number * size), query }
    }
}
