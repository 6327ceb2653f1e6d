//! Compact path data, in cells. A large grid has too many cells for an element each.

use super::scene::Place;

/// Runs of cells along rows. Stroked one cell wide with square caps, they cover exactly those cells.
#[derive(Clone, Default)]
pub struct Runs {
    data: String,
    pen: Place,
}

impl Runs {
    pub fn add(&mut self, (row, first): Place, last: usize) {
        let (down, right) = offset(self.pen, (row, first));
        self.data += &format!("m{right} {down}h{}", last - first);
        self.pen = (row, last);
    }

    /// The element, with `inside` as its content.
    pub fn stroked(&self, colour: &str, inside: &str) -> String {
        if self.data.is_empty() {
            return String::new();
        }
        format!(
            "<path d=\"{}\" stroke=\"{colour}\" stroke-linecap=\"square\" shape-rendering=\"crispEdges\">{inside}</path>\n",
            self.data
        )
    }
}

/// Rows down and columns right.
pub fn offset(from: Place, to: Place) -> (isize, isize) {
    (to.0 as isize - from.0 as isize, to.1 as isize - from.1 as isize)
}

/// A line through the centres of cells, and its length.
pub fn line(places: &[Place]) -> (String, f64) {
    let steps: Vec<_> = places.windows(2).map(|pair| offset(pair[0], pair[1])).collect();
    let mut data = places.first().map(|(row, column)| format!("M{column} {row}")).unwrap_or_default();
    let mut length = 0.0;
    for straight in steps.chunk_by(PartialEq::eq) {
        let count = straight.len() as isize;
        let (down, right) = (straight[0].0 * count, straight[0].1 * count);
        data += &match (down, right) {
            (0, _) => format!("h{right}"),
            (_, 0) => format!("v{down}"),
            _ => format!("l{right} {down}"),
        };
        length += (down as f64).hypot(right as f64);
    }
    (data, length)
}

/// An arrowhead halfway along each different step.
pub fn arrowheads(places: &[Place]) -> String {
    let mut steps: Vec<_> = places.windows(2).filter(|pair| pair[0] != pair[1]).collect();
    steps.sort_unstable();
    steps.dedup();
    let arrowhead = |pair: &[Place]| {
        let (down, right) = offset(pair[0], pair[1]);
        let (down, right) = (down as f64, right as f64);
        let (x, y) = (pair[0].1 as f64 + right / 2.0, pair[0].0 as f64 + down / 2.0);
        let size = 0.15 / down.hypot(right);
        let (dx, dy) = (right * size, down * size);
        let corners = [(x + dx, y + dy), (x - dx - dy, y - dy + dx), (x - dx + dy, y - dy - dx)];
        format!("M{}z", corners.map(|(x, y)| format!("{x:.2} {y:.2}")).join(" "))
    };
    steps.into_iter().map(arrowhead).collect()
}
