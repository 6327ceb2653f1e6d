//! Damaged copies of outputs and inputs, and the tests that they are made from.

use std::collections::HashSet;

use anyhow::Result;

use super::Subject;
use crate::files::{KIB, MIB, text};
use crate::judge::Case;
use crate::problem::Test;

const MOST_SPECIMENS: usize = 10;
const LARGEST_ANSWER: u64 = 256 * KIB;
const LARGEST_INPUT: u64 = 4 * MIB;
const JUNK: &[u8] = b"\xff\0?junk?\n";
/// Each move beside the one that undoes it.
const COMPASSES: [&str; 4] = ["UDLR", "udlr", "NSWE", "nswe"];

/// A test whose answer is small enough to work on.
pub(super) struct Specimen<'a> {
    pub test: &'a Test,
    pub case: &'a Case,
    pub answer: String,
}

/// Tests with different answers, spread over the whole problem.
pub(super) fn specimens<'a>(subject: &'a Subject) -> Result<Vec<Specimen<'a>>> {
    let (mut seen, mut usable) = (HashSet::new(), Vec::new());
    for (test, case) in subject.tests() {
        let is_small = case.answer.size()? <= LARGEST_ANSWER && case.input.size()? <= LARGEST_INPUT;
        if is_small && seen.insert(case.answer.hash()?) {
            usable.push((test, case));
        }
    }
    let count = usable.len().min(MOST_SPECIMENS);
    let spread = (0..count).map(|number| usable[number * usable.len() / count]);
    spread.map(|(test, case)| Ok(Specimen { test, case, answer: case.answer.text()? })).collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Damage {
    Empty,
    Junk,
    TrailingJunk,
    CutShort,
    Doubled,
    OtherAnswer,
    ChangedFirst,
    ChangedLast,
    HugeNumber,
    GoesNowhere,
    Detour,
}

impl Damage {
    pub const ALL: [Self; 11] = [
        Self::Empty,
        Self::Junk,
        Self::TrailingJunk,
        Self::CutShort,
        Self::Doubled,
        Self::OtherAnswer,
        Self::ChangedFirst,
        Self::ChangedLast,
        Self::HugeNumber,
        Self::GoesNowhere,
        Self::Detour,
    ];

    pub fn words(self) -> &'static str {
        match self {
            Self::Empty => "an empty output",
            Self::Junk => "bytes that are not text",
            Self::TrailingJunk => "the answer followed by junk",
            Self::CutShort => "the answer cut short",
            Self::Doubled => "the answer twice",
            Self::OtherAnswer => "another test's answer",
            Self::ChangedFirst => "the answer with its first number or move changed",
            Self::ChangedLast => "the answer with its last number or move changed",
            Self::HugeNumber => "the answer with a huge number in it",
            Self::GoesNowhere => "a route of the right length that goes nowhere near the goal",
            Self::Detour => "the route with a detour",
        }
    }

    /// The damaged output, where this damage applies to `answer` and changes more than its spacing.
    pub fn apply(self, answer: &str, other_answer: &str) -> Option<Vec<u8>> {
        let words: Vec<&str> = answer.split_whitespace().collect();
        let with_last = |new: &str| Some(replace_word(answer, words.len().checked_sub(1)?, new));
        let damaged = match self {
            Self::Junk => return Some(JUNK.to_vec()),
            Self::TrailingJunk => return Some([answer.as_bytes(), b"\n", JUNK].concat()),
            Self::Empty => String::new(),
            Self::CutShort => with_last(shortened(words.last()?))?,
            Self::Doubled => format!("{}\n{answer}", answer.trim_end()),
            Self::OtherAnswer => other_answer.to_owned(),
            Self::ChangedFirst => replace_word(answer, 0, &changed(words.first()?, &words, false)),
            Self::ChangedLast => with_last(&changed(words.last()?, &words, true))?,
            Self::HugeNumber => {
                replace_word(answer, words.iter().position(|word| is_number(word))?, &"9".repeat(30))
            }
            Self::GoesNowhere => going_nowhere(answer, &words)?,
            Self::Detour => {
                let (first, back) = first_move_and_back(words.last()?)?;
                let detoured = with_last(&format!("{first}{back}{}", words.last()?))?;
                let count = words[0].parse::<u32>().ok();
                count.map_or(detoured.clone(), |count| {
                    replace_word(&detoured, 0, &(u64::from(count) + 2).to_string())
                })
            }
        };
        damaged.split_whitespace().ne(words).then(|| damaged.into_bytes())
    }
}

fn is_number(word: &str) -> bool {
    word.contains(|digit: char| digit.is_ascii_digit()) && word.parse::<f64>().is_ok()
}

/// Rewrites the words of `text`, given their places, and keeps the spacing.
fn map_words(text: &str, mut rewrite: impl FnMut(usize, &str) -> String) -> String {
    let mut places = 0..;
    let piece = |piece: &str| match piece.trim_end() {
        "" => piece.to_owned(),
        word => rewrite(places.next().unwrap_or_default(), word) + &piece[word.len()..],
    };
    text.split_inclusive(char::is_whitespace).map(piece).collect()
}

fn replace_word(text: &str, place: usize, new: &str) -> String {
    map_words(text, |at, word| if at == place { new } else { word }.to_owned())
}

/// A word of letters loses one, and any other word goes whole: a decimal may be right with a digit less.
fn shortened(word: &str) -> &str {
    if word.bytes().all(|byte| byte.is_ascii_alphabetic()) { &word[..word.len() - 1] } else { "" }
}

/// Another number, another of the answer's moves, or the word with the letter at one end changed.
fn changed(word: &str, words: &[&str], at_end: bool) -> String {
    if let Ok(number) = word.parse::<i32>() {
        return (i64::from(number) + 1).to_string();
    } else if is_number(word) {
        return format!("7{}", word.trim_start_matches(['-', '+']));
    } else if let Some(other) = words.iter().rev().find(|other| **other != word && !is_number(other)) {
        return (*other).to_owned();
    }
    let mut letters: Vec<char> = word.chars().collect();
    let place = if at_end { letters.len() - 1 } else { 0 };
    let known = letters.iter().copied().chain(['x', 'y']);
    // Going back the way that one came is legal in most puzzles, so only a goal test can object.
    let back =
        letters.len().checked_sub(2).filter(|_| at_end).and_then(|before| opposite(word, letters[before]));
    let other = back.into_iter().chain(known).find(|&other| other != letters[place]);
    letters[place] = other.unwrap_or('x');
    letters.into_iter().collect()
}

/// The move that undoes `letter`, if `route` is a word of compass moves.
fn opposite(route: &str, letter: char) -> Option<char> {
    let compass = COMPASSES.iter().find(|compass| route.chars().all(|known| compass.contains(known)))?;
    compass.chars().nth(compass.find(letter)? ^ 1)
}

fn first_move_and_back(route: &str) -> Option<(char, char)> {
    let first = route.chars().next()?;
    Some((first, opposite(route, first)?))
}

/// As many moves as the answer has: the first one and back again, or in a counted list of named moves, the first alone.
fn going_nowhere(answer: &str, words: &[&str]) -> Option<String> {
    let counted = usize::from(is_number(words.first()?));
    match &words[counted..] {
        [route] if route.len() > 2 => {
            let (first, back) = first_move_and_back(route)?;
            let pacing: String = [first, back].into_iter().cycle().take(route.len()).collect();
            Some(replace_word(answer, counted, &pacing))
        }
        moves @ [first, _, _, ..] if !moves.iter().any(|word| is_number(word)) => {
            let back = first_move_and_back(first).filter(|_| first.len() == 1);
            // Other lists of words, such as the rows of a grid, may well be right when all are alike.
            if back.is_none() && words[0] != moves.len().to_string() {
                return None;
            }
            let pacing =
                [(*first).to_owned(), back.map_or((*first).to_owned(), |(_, back)| back.to_string())];
            Some(map_words(answer, |at, word| match at.checked_sub(counted) {
                Some(step) => pacing[step % 2].clone(),
                None => word.to_owned(),
            }))
        }
        _ => None,
    }
}

/// The same answer as programs really print it, each with its description.
pub(super) fn respellings(answer: &str) -> [(&'static str, String); 4] {
    [
        ("the answer in lower case", answer.to_lowercase()),
        ("the answer in upper case", answer.to_uppercase()),
        ("the answer with CRLF, spaces and blank lines", answer.replace('\n', " \r\n\r\n")),
        ("the answer with no last newline", answer.trim_end().to_owned()),
    ]
}

/// Inputs that a validator should think twice about, each with its description.
pub(super) fn damaged_inputs(input: &str) -> Vec<(String, String)> {
    let words: Vec<&str> = input.split_whitespace().collect();
    let whole = [
        ("emptied", String::new()),
        ("doubled", input.repeat(2)),
        ("with no last newline", input.trim_end().to_owned()),
        ("with a blank line added", format!("{input}\n")),
        ("with CRLF", input.replace('\n', "\r\n")),
        ("with a space added", input.replacen('\n', " \n", 1)),
    ];
    let mut damaged: Vec<_> = whole.into_iter().map(|(how, text)| (how.to_owned(), text)).collect();
    let mut places = vec![0, 1, words.len().saturating_sub(1)];
    places.dedup();
    for (place, word) in places.into_iter().filter_map(|place| Some((place, *words.get(place)?))) {
        let others = match is_number(word) {
            true => vec![
                changed(word, &[], true),
                "0".into(),
                format!("0{word}"),
                format!("-{word}"),
                format!("{word}00"),
            ],
            false => vec![changed(word, &[], true), changed(word, &[], false), shortened(word).to_owned()],
        };
        let describe = |other: &str| format!("with word {} as `{}`", place + 1, text::shorten(other, 20));
        damaged.extend(others.iter().map(|other| (describe(other), replace_word(input, place, other))));
    }
    damaged
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn damaged(damage: Damage, answer: &str) -> Option<String> {
        damage.apply(answer, "").map(|bytes| String::from_utf8(bytes).unwrap())
    }

    #[test]
    fn routes_keep_their_form() {
        assert_eq!(damaged(Damage::ChangedLast, "3\nRRD\n").unwrap(), "3\nRRL\n");
        assert_eq!(damaged(Damage::GoesNowhere, "3\nRRD\n").unwrap(), "3\nRLR\n");
        assert_eq!(damaged(Damage::GoesNowhere, "N E E\n").unwrap(), "N S N\n");
        assert_eq!(damaged(Damage::GoesNowhere, "3\nA(1)\nB(2)\nC\n").unwrap(), "3\nA(1)\nA(1)\nA(1)\n");
        assert_eq!(damaged(Damage::Detour, "1\nU\n").unwrap(), "3\nUDU\n");
        assert_eq!(damaged(Damage::GoesNowhere, "impossible\n"), None);
    }

    #[test]
    fn what_changes_nothing_is_no_damage() {
        assert_eq!(damaged(Damage::Empty, "\n"), None);
        assert_eq!(damaged(Damage::Doubled, "\n"), None);
        assert_eq!(damaged(Damage::ChangedLast, "0.333333\n").unwrap(), "70.333333\n");
    }

    proptest! {
        #![proptest_config(crate::damage::config(500))]
        #[test]
        fn any_text_can_be_damaged(text in crate::damage::damaged(&["3\nRRD\n", "2\nA(1)\nB\n", "0.5 -7"], &["U", "("])) {
            for damage in Damage::ALL {
                prop_assert_ne!(damage.apply(&text, "other"), Some(text.clone().into_bytes()));
            }
            prop_assert!(damaged_inputs(&text).len() >= 6);
        }
    }
}
