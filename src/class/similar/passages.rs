//! The passages that two files have in common, in whatever order each has them.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::DiffOp;

use super::fragments::{self, Fragment, SHORT};
use crate::base::diff::{self, Algorithm};
use crate::language::Family;

/// In fragments. Shorter passages match by chance too often to be worth a look.
const SHORTEST: usize = 4;
/// A diff keeps order, so each round finds what the rounds before it passed over.
const ROUNDS: usize = 12;
const TIME_LIMIT: Duration = Duration::from_secs(1);
const FRAGMENT_LIMIT: usize = 20_000;
/// A passage whose fragments weigh less than this on average is starter code or common code.
const TELLING_WEIGHT: f32 = 0.1;

pub struct Passage {
    /// Its bytes in each of the two files.
    pub spans: [Range<usize>; 2],
    pub is_discounted: bool,
}

/// In the order of the first file.
pub fn passages(pair: [&str; 2], family: Family, weight: impl Fn(Fragment) -> f32) -> Vec<Passage> {
    let fragments = pair.map(|text| Vec::from_iter(fragments::runs(&fragments::tokens(text, family), SHORT)));
    let mut unmatched = fragments
        .each_ref()
        .map(|side| side.iter().take(FRAGMENT_LIMIT).map(|(fragment, _)| *fragment).collect::<Vec<_>>());
    let deadline = Instant::now() + TIME_LIMIT;
    let mut passages = Vec::new();
    for _ in 0..ROUNDS {
        let runs = equal_runs(&unmatched, deadline);
        if runs.is_empty() {
            break;
        }
        for run in runs {
            let total: f32 = unmatched[0][run[0].clone()].iter().copied().map(&weight).sum();
            let span = |side: usize| {
                fragments[side][run[side].start].1.start..fragments[side][run[side].end - 1].1.end
            };
            passages.push(Passage {
                spans: [span(0), span(1)],
                is_discounted: total < TELLING_WEIGHT * run[0].len() as f32,
            });
            // Each side gets a filler of its own, which matches nothing on the other.
            for (side, filler) in [(0, 0), (1, 1)] {
                unmatched[side][run[side].clone()].fill(filler);
            }
        }
    }
    passages.sort_by_key(|passage| passage.spans[0].start);
    passages
}

/// The longer runs of a diff. Short ones wait, lest they take a piece out of a long one that moved.
fn equal_runs([a, b]: &[Vec<Fragment>; 2], deadline: Instant) -> Vec<[Range<usize>; 2]> {
    let mut operations = diff::between(Algorithm::Patience, a, b, deadline);
    operations.retain(|operation| matches!(operation, DiffOp::Equal { .. }));
    let longest = operations.iter().map(|operation| operation.old_range().len()).max().unwrap_or(0);
    let runs = operations.iter().map(|operation| [operation.old_range(), operation.new_range()]);
    runs.filter(|[run, _]| run.len() >= SHORTEST.max(longest / 4)).collect()
}
