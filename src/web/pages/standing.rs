//! How an account stands with one problem, by the rules of the scoreboard or the gradebook.

use super::shown::Badge;
use crate::contest::scoreboard::{Cell, points};
use crate::contest::{AccountId, Column, Round, Scoring, Submitted};
use crate::problem::FULL_MARKS;

#[derive(Default)]
pub struct Standing {
    /// What counts, as on the scoreboard or in the gradebook.
    pub counted: Option<Badge>,
    /// With practice too, where that is better.
    pub practice: Option<Badge>,
    /// The better of the two, in a few characters.
    pub brief: String,
    /// At any time, and whatever lateness has cost.
    pub solved: bool,
}

impl Standing {
    pub fn of(round: &Round, account: AccountId, column: &Column) -> Self {
        Self::new(round, account, column, false)
    }

    /// With `replays`, only what was sent in the virtual contest shows.
    pub fn new(round: &Round, account: AccountId, column: &Column, replays: bool) -> Self {
        let counts = |it: &Submitted| if replays { round.is_virtual(it) } else { round.counts(it) };
        let own = || round.sent_by(account).filter(|it| it.problem == column.id);
        if own().next().is_none() {
            return Self::default();
        } else if round.is_homework() && round.takes_part(account) {
            let mark = round.mark(account, column);
            let class = class_of(mark.points() >= FULL_MARKS, mark.pending, mark.points());
            let solved = own().filter_map(Submitted::outcome).any(|outcome| outcome.solved);
            let brief = if mark.pending > 0 { "?".into() } else { points(mark.points()) };
            let text = if mark.pending > 0 { "Judging".into() } else { format!("{brief} / {FULL_MARKS}") };
            return Self { counted: Some(Badge { class, text }), practice: None, brief, solved };
        }
        let badge = |cell: &Cell| {
            let text = match round.scoring {
                Scoring::Ioi if column.max_score > 0.0 && (cell.pending == 0 || cell.score > 0.0) => {
                    format!("{} / {}", points(cell.score), points(column.max_score))
                }
                _ if cell.solved => "Accepted".into(),
                _ if cell.pending > 0 => "Judging".into(),
                _ => "Not solved".into(),
            };
            Badge { class: class_of(cell.solved, cell.pending, cell.score), text }
        };
        let (counted, all) = (round.cell(account, column, counts), round.cell(account, column, |_| true));
        let has_counted = own().any(counts);
        let is_better =
            !replays && (!has_counted || (all.solved, all.score) > (counted.solved, counted.score));
        let best = if is_better { &all } else { &counted };
        let brief = match round.scoring {
            Scoring::Ioi if best.score > 0.0 => points(best.score),
            _ => (if best.solved {
                "✓"
            } else if best.pending > 0 {
                "?"
            } else {
                "✗"
            })
            .into(),
        };
        Self {
            counted: has_counted.then(|| badge(&counted)),
            practice: is_better.then(|| badge(&all)),
            brief,
            solved: best.solved,
        }
    }

    pub fn best(&self) -> Option<&Badge> {
        self.practice.as_ref().or(self.counted.as_ref())
    }
}

fn class_of(solved: bool, pending: usize, score: f64) -> &'static str {
    match pending {
        _ if solved => "AC",
        1.. => "pending",
        0 if score > 0.0 => "partial",
        0 => "WA",
    }
}
