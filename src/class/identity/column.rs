//! Which of a roster's columns holds the ids that the download uses.

use std::collections::{BTreeSet, HashSet};

use super::Sender;
use super::spelling::{Index, id_keys, names_agree, number};

/// One column, with a cell for each row.
pub struct Column<'a> {
    pub cells: Vec<&'a str>,
    /// Whether its title says that it holds ids.
    pub is_titled: bool,
}

/// How a column fits the download.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fit {
    /// How many senders it holds the id of.
    pub found: usize,
    /// For how many of those the row's name is theirs, and for how many it is not.
    pub agreeing: usize,
    contradicting: usize,
}

/// The columns that fit better than by chance, the best first. `names` has each row's name, or is empty there.
pub fn fitting(columns: &[Column], names: &[String], senders: &[Sender]) -> Vec<(usize, Fit)> {
    let fits =
        columns.iter().enumerate().filter_map(|(index, column)| Some((index, column.fit(names, senders)?)));
    let mut fits: Vec<_> = fits.collect();
    fits.sort_by_key(|&(index, fit)| {
        std::cmp::Reverse((fit.found - fit.contradicting, columns[index].is_titled))
    });
    fits
}

impl Column<'_> {
    fn fit(&self, names: &[String], senders: &[Sender]) -> Option<Fit> {
        let filled: Vec<&str> = self.cells.iter().copied().filter(|cell| !cell.is_empty()).collect();
        let index = Index::new(self.cells.iter().map(|cell| id_keys(cell, false)));
        let (mut fit, mut by_text) = (Fit::default(), false);
        for sender in senders {
            let Some((_, rows)) = index.closest(&sender.id_keys) else { continue };
            fit.found += 1;
            by_text |= rows.iter().any(|&row| number(self.cells[row]).is_none());
            let mut listed = rows.iter().map(|&row| &names[row]).filter(|name| !name.is_empty()).peekable();
            if let (Some(name), Some(_)) = (sender.name, listed.peek()) {
                *if listed.any(|it| names_agree(name, it)) {
                    &mut fit.agreeing
                } else {
                    &mut fit.contradicting
                } += 1;
            }
        }
        let has_names = fit.agreeing + fit.contradicting > 0;
        // Row numbers, grades and sections are small or repeat, and so meet some ids by chance.
        let numbers: Option<BTreeSet<u128>> = filled.iter().map(|cell| number(cell)).collect();
        let is_serial =
            numbers.is_some_and(|it| it.last().is_some_and(|last| *last <= 2 * self.cells.len() as u128));
        let people =
            self.cells.iter().zip(names).filter(|(cell, _)| !cell.is_empty()).collect::<HashSet<_>>().len();
        let repeats = filled.iter().collect::<HashSet<_>>().len() < people;
        let possible = senders.iter().filter(|sender| number(sender.id).is_some()).count().min(filled.len());
        let is_beyond_chance =
            by_text || fit.found * 2 >= possible && (fit.found > 1 || self.is_titled && possible <= 1);
        let is_decoy = is_serial && (has_names || !self.is_titled) || repeats && !self.is_titled;
        let is_believed = !has_names || fit.agreeing > fit.contradicting;
        (fit.found > 0 && is_beyond_chance && !is_decoy && is_believed).then_some(fit)
    }
}
