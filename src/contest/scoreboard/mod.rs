//! The scoreboard, as a pure function of the submissions and their outcomes.

#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

use super::{AccountId, AttemptResult, Column, Config, MINUTE, Millis, Scoring};
use crate::problem::Verdict;

/// A submission that counts.
pub struct Try<'a> {
    /// Settles which of two in the same millisecond came first.
    pub order: i64,
    pub team: AccountId,
    pub column: usize,
    pub elapsed: Millis,
    /// Whether the freeze hides it. If so it has no outcome here, which therefore cannot leak.
    pub sealed: bool,
    pub outcome: Option<&'a AttemptResult>,
}

#[derive(Debug, PartialEq)]
pub struct Standings {
    pub scoring: Scoring,
    pub columns: Vec<Column>,
    /// The best first; those who share a rank, by name.
    pub rows: Vec<Row>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Row {
    pub rank: usize,
    pub team: AccountId,
    pub name: String,
    pub solved: usize,
    pub penalty: i64,
    /// The minute of the last gain.
    pub last: i64,
    /// Problems solved under ICPC rules, and points under IOI rules.
    pub score: f64,
    pub cells: Vec<Cell>,
    /// The score after each gain, with its time.
    pub progress: Vec<(Millis, f64)>,
}

/// One team's tries at one problem, up to the one that solved it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    /// Compile errors are left out.
    pub judged: usize,
    pub pending: usize,
    pub sealed: bool,
    pub solved: bool,
    pub first: bool,
    pub score: f64,
    /// The minute of the last gain.
    pub minute: i64,
    best_by_group: BTreeMap<String, f64>,
}

/// A team whose rank changes. One that was not on the board has no `from`.
pub struct Moved {
    pub name: String,
    pub from: Option<usize>,
    pub to: usize,
}

impl Standings {
    pub fn moves_from(&self, before: &Self) -> Vec<Moved> {
        let ranks: HashMap<AccountId, usize> = before.rows.iter().map(|row| (row.team, row.rank)).collect();
        let moved =
            |row: &Row| Moved { name: row.name.clone(), from: ranks.get(&row.team).copied(), to: row.rank };
        self.rows.iter().map(moved).filter(|it| it.from != Some(it.to)).collect()
    }

    /// The cell that a reveal opens next: the leftmost sealed one of the lowest team that has any.
    pub fn next_sealed(&self) -> Option<(AccountId, &Column)> {
        self.rows.iter().rev().find_map(|row| {
            row.cells.iter().position(|cell| cell.sealed).map(|index| (row.team, &self.columns[index]))
        })
    }
}

pub fn compute(
    config: &Config,
    columns: Vec<Column>,
    teams: impl IntoIterator<Item = (AccountId, String)>,
    mut tries: Vec<Try>,
) -> Standings {
    let blank =
        |(team, name)| Row { team, name, cells: vec![Cell::default(); columns.len()], ..Row::default() };
    let mut rows: Vec<Row> = teams.into_iter().map(blank).collect();
    let row_of: HashMap<AccountId, usize> = rows.iter().enumerate().map(|(at, row)| (row.team, at)).collect();
    // A first solve is certain only while no earlier try at that problem is solved or pending.
    let mut first_is_open = vec![true; columns.len()];
    tries.sort_by_key(|attempt| (attempt.elapsed, attempt.order));
    for attempt in &tries {
        let Some(&at) = row_of.get(&attempt.team) else { continue };
        let (row, open) = (&mut rows[at], &mut first_is_open[attempt.column]);
        if row.cells[attempt.column].solved {
            continue;
        }
        row.add(config, attempt, columns[attempt.column].max_score);
        let cell = &mut row.cells[attempt.column];
        cell.first = cell.solved && *open;
        *open &= !cell.solved && cell.pending == 0;
    }
    rank(config.scoring, &mut rows);
    Standings { scoring: config.scoring, columns, rows }
}

impl Row {
    fn add(&mut self, config: &Config, attempt: &Try, max_score: f64) {
        let cell = &mut self.cells[attempt.column];
        if !cell.add(config.scoring, attempt, max_score) {
            return;
        }
        self.last = cell.minute;
        if cell.solved {
            self.solved += 1;
            self.penalty += cell.minute + config.rules.penalty * (cell.judged as i64 - 1);
        }
        self.score = rounded(self.cells.iter().map(|cell| cell.score).sum());
        self.progress.push((attempt.elapsed, self.score));
    }
}

impl Cell {
    pub fn of(scoring: Scoring, max_score: f64, mut tries: Vec<Try>) -> Self {
        tries.sort_by_key(|attempt| (attempt.elapsed, attempt.order));
        let mut cell = Self::default();
        for attempt in &tries {
            if !cell.solved {
                cell.add(scoring, attempt, max_score);
            }
        }
        cell
    }

    /// Returns whether the try gains anything.
    fn add(&mut self, scoring: Scoring, attempt: &Try, max_score: f64) -> bool {
        let Some(outcome) = attempt.outcome.filter(|outcome| outcome.verdict != Verdict::Je) else {
            self.pending += 1;
            self.sealed |= attempt.sealed;
            return false;
        };
        if outcome.verdict == Verdict::Ce {
            return false;
        }
        self.judged += 1;
        let (score, solved) = match (scoring, rounded(max_score)) {
            (Scoring::Icpc, _) => (f64::from(outcome.solved), outcome.solved),
            (Scoring::Ioi, full) if full <= 0.0 => (0.0, outcome.solved),
            (Scoring::Ioi, full) => {
                let score = self.keep_best(&outcome.group_scores).min(full);
                (score, score >= full)
            }
        };
        let gains = solved || score > self.score;
        if gains {
            (self.score, self.minute, self.solved) = (score, attempt.elapsed / MINUTE, solved);
        }
        gains
    }

    /// Takes in one submission's group scores, and returns the sum of the best in each of its groups.
    /// A group that has been renamed since does not count twice.
    fn keep_best(&mut self, scores: &BTreeMap<String, f64>) -> f64 {
        let best_with = |(name, score): (&String, &f64)| {
            let best = self.best_by_group.entry(name.clone()).or_default();
            *best = best.max(*score);
            *best
        };
        rounded(scores.iter().map(best_with).sum())
    }
}

/// Drops the noise of adding fractions, which would otherwise split a tie.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}

fn rank(scoring: Scoring, rows: &mut [Row]) {
    let better = |a: &Row, b: &Row| {
        b.score.total_cmp(&a.score).then(match scoring {
            Scoring::Icpc => (a.penalty, a.last).cmp(&(b.penalty, b.last)),
            Scoring::Ioi => Ordering::Equal,
        })
    };
    rows.sort_by_cached_key(|row| row.name.to_lowercase());
    rows.sort_by(better);
    for at in 0..rows.len() {
        let ties = at > 0 && better(&rows[at - 1], &rows[at]).is_eq();
        rows[at].rank = if ties { rows[at - 1].rank } else { at + 1 };
    }
}

/// A, B, … Z, AA, AB…
pub fn label(position: usize) -> String {
    let letter = char::from(b'A' + (position % 26) as u8);
    match position / 26 {
        0 => letter.to_string(),
        rounds => format!("{}{letter}", label(rounds - 1)),
    }
}

/// Points with at most two decimals, and none that are needless.
pub fn points(score: f64) -> String {
    ((score * 100.0).round() / 100.0).to_string()
}
