//! The forms that an answer takes, and the spelling of its moves.

use crate::toolkit::quote;
use crate::{Options, Puzzle, Route};

/// What an answer holds when there is a route.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    YesNo,
    Count,
    Route,
    CountAndRoute,
}

/// Each value of `output=`, with its usual word for "there is no route".
const OUTPUTS: [(&str, (Output, &str)); 4] = [
    ("count-and-route", (Output::CountAndRoute, "impossible")),
    ("route", (Output::Route, "X")),
    ("count", (Output::Count, "-1")),
    ("yes-no", (Output::YesNo, "NO")),
];

pub const YES: &str = "YES";

#[derive(Clone, Copy)]
pub struct Format<'a> {
    pub output: Output,
    /// The whole answer when there is no route.
    pub none: &'a str,
}

impl<'a> Format<'a> {
    pub fn from_options(options: &mut Options<'a>) -> Result<Self, String> {
        let (output, usual) = options.choice("output", &OUTPUTS)?;
        let none = options.text("none").unwrap_or(usual);
        let is_unseen = |c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}';
        if none.is_empty() || none.contains(is_unseen) {
            return Err(format!("none is {}; give one word", quote(none)));
        }
        if output == Output::YesNo && none.eq_ignore_ascii_case(YES) {
            return Err(format!(
                "none is {}, which says that there is a route; give another word",
                quote(none)
            ));
        }
        Ok(Format { output, none })
    }

    pub fn write<P: Puzzle>(&self, puzzle: &P, route: Option<&Route<P::Move>>) -> String {
        let Some(route) = route else {
            return format!("{}\n", self.none);
        };
        let moves = || Names::of(puzzle).write(&route.moves);
        match self.output {
            Output::YesNo => format!("{YES}\n"),
            Output::Count => format!("{}\n", route.cost),
            Output::Route => moves(),
            Output::CountAndRoute => format!("{}\n{}", route.cost, moves()),
        }
    }
}

/// A puzzle's moves by name.
pub struct Names<Move> {
    moves: Vec<(String, Move)>,
    /// Every name is one letter, so a route is one word.
    pub one_word: bool,
}

impl<Move: Copy + ToString> Names<Move> {
    pub fn of<P: Puzzle<Move = Move>>(puzzle: &P) -> Self {
        let named = puzzle.moves().iter().map(|&action| (action.to_string(), action));
        let moves: Vec<_> = named.collect();
        let one_word = moves.iter().all(|(name, _)| name.chars().count() == 1);
        Names { moves, one_word }
    }

    fn write(&self, route: &[Move]) -> String {
        if route.is_empty() {
            return String::new();
        }
        let names: Vec<String> = route.iter().map(ToString::to_string).collect();
        names.join(if self.one_word { "" } else { "\n" }) + "\n"
    }

    /// The text of the first move in `text`: a letter, or a word that runs on past spaces in brackets.
    pub fn first<'t>(&self, text: &'t str) -> &'t str {
        if self.one_word {
            return &text[..text.chars().next().map_or(0, char::len_utf8)];
        }
        let mut in_brackets = false;
        let end = text.find(|c: char| {
            in_brackets = (in_brackets || c == '(') && !matches!(c, ')' | '\r' | '\n');
            c.is_ascii_whitespace() && !in_brackets
        });
        &text[..end.unwrap_or(text.len())]
    }

    /// Case matters only between two names that differ in nothing else.
    pub fn find(&self, text: &str) -> Option<Move> {
        if let Some((_, action)) = self.moves.iter().find(|(name, _)| name == text) {
            return Some(*action);
        }
        let same = |(name, _): &&(String, Move)| {
            let mut written = pieces(text);
            let matches = |piece: &str| written.next().is_some_and(|w| w.eq_ignore_ascii_case(piece));
            pieces(name).all(matches) && written.next().is_none()
        };
        self.moves.iter().find(same).map(|&(_, action)| action)
    }

    /// The first few names, for a message.
    pub fn list(&self) -> String {
        const MOST: usize = 8;
        let names: Vec<&str> = self.moves.iter().take(MOST).map(|(name, _)| &**name).collect();
        names.join(" ") + if self.moves.len() > MOST { " ..." } else { "" }
    }
}

/// The punctuation of a name and the parts between, without the spaces around them.
fn pieces(name: &str) -> impl Iterator<Item = &str> {
    const PUNCTUATION: [char; 3] = ['(', ',', ')'];
    name.split_inclusive(PUNCTUATION).flat_map(|piece| {
        let (part, mark) = piece.split_at(piece.trim_end_matches(PUNCTUATION).len());
        [part.trim_ascii(), mark]
    })
}
