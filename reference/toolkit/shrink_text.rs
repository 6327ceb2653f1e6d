//! Smaller neighbours of any input, guessed from its text. The validator weeds out bad guesses.

use std::iter::successors;
use std::ops::Range;

use super::shrink_grid::smaller_grids;
use super::{Grid, Reader, whole_number};

/// Edits are tried only this far into a text, which bounds the work.
const MOST_PLACES: usize = 2_000;

/// Neighbours that have a smaller grid, fewer lines, fewer words or a lower number.
pub fn smaller_texts(text: &str) -> impl Iterator<Item = String> + use<> {
    let lines = Lines::new(text);
    let grid = lines.leading_grid();
    let grid_lines = grid.as_ref().map_or(0..0, |grid| 1..grid.rows() + 1);
    let edits = lines.edits(&grid_lines);
    let (after_sizes, after_grid) = lines.around(&grid_lines);
    let grids = grid
        .into_iter()
        .flat_map(smaller_grids)
        .map(move |grid| grid.to_string().replacen('\n', &after_sizes, 1) + &after_grid);
    grids.chain(edits.into_iter().map(move |edit| lines.edited(&edit)))
}

/// `amount`, then half of it, and so on down to 1.
pub fn halvings(amount: usize) -> impl Iterator<Item = usize> {
    successors(Some(amount), |&last| (last > 1).then_some(last.div_ceil(2))).filter(|&step| step > 0)
}

/// A word's line, and its place on that line.
type Place = (usize, usize);

/// Lowers one number, and drops as many of the lines or words that it may be counting.
struct Edit {
    number: Place,
    lowered: usize,
    dropped: Dropped,
}

enum Dropped {
    Nothing,
    Lines(Range<usize>),
    Words(usize, Range<usize>),
}

#[derive(Clone)]
struct Lines(Vec<Vec<String>>);

impl Lines {
    fn new(text: &str) -> Self {
        let words = |line: &str| line.split_ascii_whitespace().map(String::from).collect();
        let lines = text.trim_start_matches('\u{feff}').trim_ascii().lines();
        Lines(lines.map(words).collect())
    }

    fn text(&self, lines: Range<usize>) -> String {
        self.0[lines].iter().map(|words| words.join(" ") + "\n").collect()
    }

    fn number(&self, (line, word): Place) -> Option<usize> {
        whole_number(self.0.get(line)?.get(word)?)
    }

    /// The grid of an input that starts with `ROWS COLUMNS` and has the rows on the next lines.
    fn leading_grid(&self) -> Option<Grid> {
        let (rows, columns) = (self.number((0, 0))?, self.number((0, 1))?);
        if rows == 0 || rows >= self.0.len() {
            return None;
        }
        let printable: String = ('!'..='~').collect();
        let text = self.text(1..rows + 1);
        Reader::strict(&text).grid(rows, columns, &printable).ok()
    }

    /// What follows a grid's sizes on the first line, and what follows its rows.
    fn around(&self, grid_lines: &Range<usize>) -> (String, String) {
        let rest = self.0.iter().take(1).flatten().skip(2);
        let after_sizes: String = rest.map(|word| format!(" {word}")).collect();
        (after_sizes + "\n", self.text(grid_lines.end..self.0.len()))
    }

    /// The edits of numbers outside the grid. Those that drop something come first.
    fn edits(&self, grid_lines: &Range<usize>) -> Vec<Edit> {
        let is_grid_size = |&(line, word): &Place| !grid_lines.is_empty() && line == 0 && word < 2;
        let numbers = (0..self.0.len())
            .filter(|line| !grid_lines.contains(line))
            .flat_map(|line| (0..self.0[line].len()).map(move |word| (line, word)))
            .filter(|place| !is_grid_size(place))
            .filter_map(|place| Some((place, self.number(place)?)));
        let (mut drops, mut lowerings) = (Vec::new(), Vec::new());
        for (number, value) in numbers.take(MOST_PLACES) {
            for amount in halvings(value) {
                let edit = |dropped| Edit { number, lowered: value - amount, dropped };
                let room = MOST_PLACES - drops.len();
                drops.extend(self.counted_by(number.0, value, amount).take(room).map(edit));
                lowerings.push(edit(Dropped::Nothing));
            }
        }
        drops.append(&mut lowerings);
        drops
    }

    /// Runs of `amount` out of `count` things: the last lines, or the words of the next line.
    fn counted_by(&self, line: usize, count: usize, amount: usize) -> impl Iterator<Item = Dropped> {
        let runs = move |first: usize| {
            (0..count / amount).map(move |run| first + run * amount..first + (run + 1) * amount)
        };
        let first_line = self.0.len().checked_sub(count).filter(|&first| first > line);
        let counts_words = self.0.get(line + 1).is_some_and(|words| words.len() == count);
        let lines = first_line.into_iter().flat_map(runs).map(Dropped::Lines);
        let words = counts_words.then_some(0).into_iter().flat_map(runs);
        lines.chain(words.map(move |run| Dropped::Words(line + 1, run)))
    }

    fn edited(&self, edit: &Edit) -> String {
        let mut lines = self.clone();
        lines.0[edit.number.0][edit.number.1] = edit.lowered.to_string();
        match &edit.dropped {
            Dropped::Nothing => {}
            Dropped::Lines(run) => drop(lines.0.drain(run.clone())),
            Dropped::Words(line, run) => drop(lines.0[*line].drain(run.clone())),
        }
        lines.text(0..lines.0.len())
    }
}
