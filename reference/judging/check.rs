//! The path checker. It replays the contestant's moves, and takes only a length from the stored answer.

use std::fmt;

use super::format::Format;
use super::replay::{Claim, FaultKind, Length, replay};
use crate::Puzzle;

/// What a legal route earns when it is longer than it need be.
#[derive(Clone, Copy)]
pub enum Accept {
    /// Nothing.
    Shortest,
    /// Everything.
    Valid,
    /// The least cost divided by its own.
    Partial,
}

/// The values of `accept=`.
pub const ACCEPT: [(&str, Accept); 3] =
    [("shortest", Accept::Shortest), ("valid", Accept::Valid), ("partial", Accept::Partial)];

pub enum Verdict {
    Accepted,
    Wrong(String),
    Partial(f64, String),
    /// The stored answer is at fault, not the contestant.
    Broken(String),
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Verdict::Accepted => writeln!(f, "accepted"),
            Verdict::Wrong(message) => writeln!(f, "wrong\n{message}"),
            Verdict::Partial(share, message) => writeln!(f, "partial {share}\n{message}"),
            Verdict::Broken(message) => writeln!(f, "broken\n{message}"),
        }
    }
}

pub fn check<P: Puzzle>(puzzle: &P, format: Format, accept: Accept, output: &str, answer: &str) -> Verdict {
    let answer = answer.trim_start_matches('\u{feff}');
    let stored = match replay(puzzle, format, answer, |_, _| {}) {
        Ok(claim) => claim,
        Err(fault) => return broken(&fault.message),
    };
    let claim = match replay(puzzle, format, output, |_, _| {}) {
        Ok(claim) => claim,
        Err(mut fault) => {
            if matches!((stored, fault.kind), (Claim::Impossible, FaultKind::NotTheGoal)) {
                fault.message += &format!("; {}", no_route(format));
            }
            return Verdict::Wrong(fault.message);
        }
    };
    match (claim, stored) {
        (Claim::Route(length), Claim::Route(best)) => compare_routes(length, best, accept),
        (Claim::Route(length), _) => {
            broken(&format!("it says {}, but the output is a legal route that {length}", format.none))
        }
        (_, Claim::Route(best)) => false_impossible(format, best),
        _ if claim == stored => Verdict::Accepted,
        _ => settle_by_search(puzzle, format, claim, stored),
    }
}

fn compare_routes(length: Length, best: Length, accept: Accept) -> Verdict {
    let plain = length.is_plain() && best.is_plain();
    let (theirs, least) = (length.in_words(plain), best.in_words(plain));
    if length.cost < best.cost {
        return broken(&format!("its route {least}, but the output is a legal route that {theirs}"));
    }
    let superlative = if plain { "shortest" } else { "cheapest" };
    let message = format!("the route is legal but {theirs}; the {superlative} {least}");
    match accept {
        _ if length.cost == best.cost => Verdict::Accepted,
        Accept::Valid => Verdict::Accepted,
        Accept::Shortest => Verdict::Wrong(message),
        Accept::Partial => Verdict::Partial(best.cost as f64 / length.cost as f64, message),
    }
}

/// Two answers differ and neither shows a route. A search says which is wrong, so that bad data is
/// never blamed on the contestant.
fn settle_by_search<P: Puzzle>(puzzle: &P, format: Format, claim: Claim, stored: Claim) -> Verdict {
    let Some(route) = puzzle.search(|_, _| {}) else {
        return match stored {
            Claim::Impossible => Verdict::Wrong(no_route(format)),
            _ => broken("there is no route"),
        };
    };
    let best = Length::of(&route);
    let truth = format!("the shortest route {best}");
    if stored != Claim::Possible && stored != Claim::Count(best.cost) {
        return broken(&truth);
    }
    match claim {
        Claim::Count(count) => Verdict::Wrong(format!("the output says {count}, but {truth}")),
        _ => false_impossible(format, best),
    }
}

fn false_impossible(format: Format, best: Length) -> Verdict {
    Verdict::Wrong(format!("the output says {}, but there is a route that {best}", format.none))
}

fn no_route(format: Format) -> String {
    format!("there is no route, so the answer is {}", format.none)
}

fn broken(reason: &str) -> Verdict {
    Verdict::Broken(format!("the stored answer is wrong: {reason}"))
}
