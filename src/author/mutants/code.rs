//! A source as tokens with their places, and the little structure that mutation needs.

use std::ops::Range;

use crate::language::{Family, lexer};

const OPERATORS: [&str; 19] = [
    "..=", "===", "!==", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=", "-=", "<<", ">>", "->", "=>",
    "::", "..",
];
const PREAMBLE: [&str; 7] =
    ["#include", "#pragma", "import ", "from ", "use ", "using namespace", "package "];
/// What a condition's operand never runs past.
const BOUNDARIES: [&str; 23] = [
    "&&", "||", "and", "or", "if", "elif", "else", "while", "for", "return", "assert", "lambda", ";", ",",
    ":", "?", "=", "+=", "-=", "=>", "{", "}", "\n",
];

pub struct Token {
    pub text: String,
    pub span: Range<usize>,
}

/// Without comments, imports and what literals hold. In Python, the end of a statement is a token.
pub struct Code {
    tokens: Vec<Token>,
    pub family: Family,
}

impl Code {
    pub fn read(source: &str, family: Family) -> Self {
        let code = lexer::code_only(source, family);
        let (mut tokens, mut start, mut end, mut depth) = (Vec::new(), 0, 0, 0_i32);
        for line in code.split_inclusive('\n') {
            end += line.len();
            let is_preamble = PREAMBLE.iter().any(|word| line.trim_start().starts_with(word));
            while let Some(token) = next_token(source, &code[..end], start, family).filter(|_| !is_preamble) {
                depth += nesting(&token.text) + i32::from(token.text == "{") - i32::from(token.text == "}");
                start = token.span.end;
                tokens.push(token);
            }
            // A literal that goes on to a later line leaves `start` past the end of this one.
            if family == Family::Python && depth == 0 && start <= end {
                tokens.push(Token { text: "\n".into(), span: end..end });
            }
            start = end.max(start);
        }
        Self { tokens, family }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// The token at a place, or nothing past either end.
    pub fn at(&self, place: usize) -> &str {
        self.tokens.get(place).map_or("", |token| &token.text)
    }

    pub fn before(&self, place: usize) -> &str {
        self.at(place.wrapping_sub(1))
    }

    /// The bytes that a run of tokens covers; none if the run is empty.
    pub fn span(&self, places: Range<usize>) -> Option<Range<usize>> {
        let tokens = self.tokens.get(places)?;
        Some(tokens.first()?.span.start..tokens.last()?.span.end)
    }

    /// The operand of a condition that starts at `first`.
    pub fn operand_from(&self, first: usize) -> Range<usize> {
        first..first + self.reach(first..self.len(), 1)
    }

    /// The operand of a condition that ends just before `end`.
    pub fn operand_until(&self, end: usize) -> Range<usize> {
        end - self.reach((0..end).rev(), -1)..end
    }

    fn reach(&self, places: impl Iterator<Item = usize>, direction: i32) -> usize {
        let mut depth = 0;
        let is_within = |&place: &usize| {
            let is_boundary = depth == 0 && BOUNDARIES.contains(&self.at(place));
            depth += direction * nesting(self.at(place));
            !is_boundary && depth >= 0
        };
        places.take_while(is_within).count()
    }

    /// Whether the `<` or `>` at a place encloses type arguments, as in `vector<int>`.
    pub fn is_angle_bracket(&self, place: usize) -> bool {
        if matches!(self.family, Family::Python | Family::JavaScript | Family::Go) {
            return false;
        }
        let fits_a_type = |text: &&str| {
            text.starts_with(lexer::is_word) && !["and", "or"].contains(text)
                || [",", "::", "(", ")", "[", "]", "&", "*", "<", ">", ">>", "."].contains(text)
        };
        match self.at(place) {
            "<" => (place + 1..self.len())
                .map(|at| self.at(at))
                .take_while(fits_a_type)
                .any(|text| text.starts_with('>')),
            _ => (0..place).rev().map(|at| self.at(at)).take_while(fits_a_type).any(|text| text == "<"),
        }
    }
}

fn nesting(token: &str) -> i32 {
    i32::from(matches!(token, "(" | "[")) - i32::from(matches!(token, ")" | "]"))
}

/// The first token of `code` from `start` on. A literal is one token, `"`, that spans all of it.
fn next_token(source: &str, code: &str, start: usize, family: Family) -> Option<Token> {
    let rest = code.get(start..)?.trim_start();
    let start = code.len() - rest.len();
    let operator = OPERATORS.into_iter().find(|operator| rest.starts_with(operator));
    let text = operator.or_else(|| lexer::tokens(rest).next())?;
    let length = lexer::literal(&source[start..], family).filter(|_| text == "\"").unwrap_or(text.len());
    Some(Token { text: text.to_owned(), span: start..start + length })
}
