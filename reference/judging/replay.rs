//! Reads an answer and replays its moves, in one pass and constant memory.

use std::fmt;

use super::format::{Format, Names, Output, YES};
use crate::toolkit::{counted, quote, whole_number};
use crate::{Puzzle, Route};

/// What a well-formed answer says.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    Impossible,
    Possible,
    /// The least cost, with no route to show for it.
    Count(u64),
    /// A legal route that ends at a goal.
    Route(Length),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Length {
    pub moves: usize,
    pub cost: u64,
}

impl Length {
    pub fn of<Move>(route: &Route<Move>) -> Self {
        Length { moves: route.moves.len(), cost: route.cost }
    }

    /// Whether speaking of moves tells the whole story.
    pub fn is_plain(self) -> bool {
        self.cost == self.moves as u64
    }

    /// "has 3 moves" or "costs 7".
    pub fn in_words(self, plain: bool) -> String {
        if plain { format!("has {}", counted(self.moves, "move")) } else { format!("costs {}", self.cost) }
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.in_words(self.is_plain()))
    }
}

/// Why an answer is wrong whatever the right one may be.
pub struct Fault<Move> {
    pub message: String,
    pub kind: FaultKind<Move>,
}

pub enum FaultKind<Move> {
    Text,
    Illegal(Move),
    NotTheGoal,
}

fn text_fault<T, Move>(message: String) -> Result<T, Fault<Move>> {
    Err(Fault { message, kind: FaultKind::Text })
}

/// Reads `text` as an answer. `visit` sees each legal move and the state that it leads to.
pub fn replay<P: Puzzle>(
    puzzle: &P,
    format: Format,
    text: &str,
    visit: impl FnMut(P::Move, &P::State),
) -> Result<Claim, Fault<P::Move>> {
    let text = text.trim_ascii();
    let first = text.split_ascii_whitespace().next().unwrap_or_default();
    let rest = text[first.len()..].trim_ascii_start();
    if first.eq_ignore_ascii_case(format.none) {
        return nothing_after(rest).map(|()| Claim::Impossible);
    }
    let claim = match (format.output, whole_number(first)) {
        (Output::YesNo, _) if first.eq_ignore_ascii_case(YES) => Claim::Possible,
        (Output::Count, Some(count)) => Claim::Count(count),
        (Output::CountAndRoute, Some(count)) => {
            return Walk::new(puzzle, format, Some(count)).follow(rest, visit);
        }
        (Output::Route, _) if !text.is_empty() || puzzle.is_goal(&puzzle.start()) => {
            return Walk::new(puzzle, format, None).follow(text, visit);
        }
        _ => return unreadable(format, first),
    };
    nothing_after(rest).map(|()| claim)
}

fn unreadable<T, Move>(format: Format, word: &str) -> Result<T, Fault<Move>> {
    let wanted = match format.output {
        Output::YesNo => YES,
        Output::Route => "a route",
        Output::Count | Output::CountAndRoute => "a whole number",
    };
    let problem = match word {
        "" => "the output is empty".into(),
        _ => format!("cannot read {}", quote(word)),
    };
    text_fault(format!("{problem}: expected {wanted} or {}", format.none))
}

fn nothing_after<Move>(rest: &str) -> Result<(), Fault<Move>> {
    match rest.lines().next() {
        Some(extra) => text_fault(format!("extra text after the answer: {}", quote(extra))),
        None => Ok(()),
    }
}

/// A route that is being replayed.
struct Walk<'a, P: Puzzle> {
    puzzle: &'a P,
    format: Format<'a>,
    names: Names<P::Move>,
    /// The count that the answer began with.
    stated: Option<u64>,
    state: P::State,
    length: Length,
    /// How many moves had been made on first leaving a goal.
    left_goal: Option<usize>,
}

impl<'a, P: Puzzle> Walk<'a, P> {
    fn new(puzzle: &'a P, format: Format<'a>, stated: Option<u64>) -> Self {
        Walk {
            puzzle,
            format,
            names: Names::of(puzzle),
            stated,
            state: puzzle.start(),
            length: Length::default(),
            left_goal: None,
        }
    }

    fn follow(
        mut self,
        mut text: &str,
        mut visit: impl FnMut(P::Move, &P::State),
    ) -> Result<Claim, Fault<P::Move>> {
        while let Some(action) = self.names.find(self.names.first(text)) {
            self.make(action)?;
            visit(action, &self.state);
            text = &text[self.names.first(text).len()..];
            if !self.names.one_word {
                text = text.trim_ascii_start();
            }
        }
        self.check_leftover(text)?;
        self.check_count()?;
        self.check_goal()?;
        Ok(Claim::Route(self.length))
    }

    fn make(&mut self, action: P::Move) -> Result<(), Fault<P::Move>> {
        let number = self.length.moves + 1;
        let Some(next) = self.puzzle.step(&self.state, action) else {
            let why = self.puzzle.why_illegal(&self.state, action);
            let message = format!("move {number} ({action}) {why}");
            return Err(Fault { message, kind: FaultKind::Illegal(action) });
        };
        if self.left_goal.is_none() && self.puzzle.is_goal(&self.state) {
            self.left_goal = Some(self.length.moves);
        }
        let cost = self.puzzle.cost(&self.state, action, &next);
        self.length = Length { moves: number, cost: self.length.cost.saturating_add(cost) };
        self.state = next;
        Ok(())
    }

    fn count_agrees(&self) -> bool {
        self.stated.is_none_or(|count| count == self.length.cost)
    }

    /// `text` is what follows the last readable move.
    fn check_leftover(&self, text: &str) -> Result<(), Fault<P::Move>> {
        let rest = text.trim_ascii_start();
        let at_goal = self.puzzle.is_goal(&self.state);
        if rest.is_empty() || (at_goal && self.count_agrees()) {
            return nothing_after(rest);
        }
        let (written, made) = (self.names.first(rest), self.length.moves);
        if self.names.find(written).is_some() {
            return text_fault(format!(
                "the route breaks off after move {made}: print it as one word, with no spaces"
            ));
        }
        let mut message =
            format!("cannot read move {}: {} is not one of {}", made + 1, quote(written), self.names.list());
        if made == 0 && self.stated.is_none() {
            message += &format!("; print only the route, or {} if there is none", self.format.none);
        }
        text_fault(message)
    }

    fn check_count(&self) -> Result<(), Fault<P::Move>> {
        match self.stated {
            Some(count) if !self.count_agrees() => {
                text_fault(format!("the count says {count}, but the route {}", self.length))
            }
            _ => Ok(()),
        }
    }

    fn check_goal(&self) -> Result<(), Fault<P::Move>> {
        if self.puzzle.is_goal(&self.state) {
            return Ok(());
        }
        let place = self.puzzle.describe(&self.state);
        let mut message = format!("the route ends {place}, which is not the goal");
        if let Some(moves) = self.left_goal {
            message += &format!("; it was at the goal after {}", counted(moves, "move"));
        }
        Err(Fault { message, kind: FaultKind::NotTheGoal })
    }
}
