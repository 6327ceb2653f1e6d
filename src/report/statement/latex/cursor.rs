//! Reads arguments and bodies from tokens. Whatever is never closed runs to the end, so nothing is read twice.

use super::tokens::{Token, source_of};

/// How far to look for the `]` of an optional argument.
const OPTION_LIMIT: usize = 300;

#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a [Token]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self) -> Option<&'a Token> {
        self.0.split_off_first()
    }

    pub fn eat(&mut self, character: char) -> bool {
        self.0.first() == Some(&Token::Char(character)) && self.take().is_some()
    }

    pub fn skip_spaces(&mut self) {
        while self.eat(' ') || self.eat('\n') || self.eat('\t') {}
    }

    /// The tokens before the first one outside any group or environment that `is_end`, which is skipped.
    pub fn until(&mut self, is_end: impl Fn(&Token) -> bool) -> &'a [Token] {
        let end = self.find(is_end).unwrap_or(self.0.len());
        let taken;
        (taken, self.0) = self.0.split_at(end);
        self.take();
        taken
    }

    fn find(&self, is_end: impl Fn(&Token) -> bool) -> Option<usize> {
        let mut depth = 0_usize;
        self.0.iter().position(|token| {
            let found = depth == 0 && is_end(token);
            match token {
                Token::Open | Token::Begin(_) => depth += 1,
                Token::Close | Token::End(_) => depth = depth.saturating_sub(1),
                _ => {}
            }
            found
        })
    }

    /// The rest of a group whose `{` has been taken.
    pub fn group(&mut self) -> &'a [Token] {
        self.balanced(&Token::Open, &Token::Close)
    }

    /// The rest of an environment whose `\begin` has been taken.
    pub fn body(&mut self, name: &str) -> &'a [Token] {
        self.balanced(&Token::Begin(name.into()), &Token::End(name.into()))
    }

    fn balanced(&mut self, open: &Token, close: &Token) -> &'a [Token] {
        let mut depth = 1;
        let end = self.0.iter().position(|token| {
            depth += i32::from(token == open) - i32::from(token == close);
            depth == 0
        });
        let taken;
        (taken, self.0) = self.0.split_at(end.unwrap_or(self.0.len()));
        self.take();
        taken
    }

    /// A group, or else one token.
    pub fn argument(&mut self) -> &'a [Token] {
        self.skip_spaces();
        match self.take() {
            Some(Token::Open) => self.group(),
            token => token.map_or(&[], std::slice::from_ref),
        }
    }

    /// An argument that is a name or a number.
    pub fn word(&mut self) -> String {
        source_of(self.argument()).trim().replace("\\_", "_")
    }

    /// An argument in square brackets, if one comes next.
    pub fn option(&mut self) -> Option<&'a [Token]> {
        let mut ahead = *self;
        ahead.skip_spaces();
        let is_end = |token: &Token| *token == Token::Char(']');
        ahead.eat('[').then_some(())?;
        Cursor(&ahead.0[..ahead.0.len().min(OPTION_LIMIT)]).find(is_end)?;
        *self = ahead;
        Some(self.until(is_end))
    }

    /// Skips a star, options and `count` arguments.
    pub fn skip_arguments(&mut self, count: usize) {
        for _ in 0..count {
            self.eat('*');
            while self.option().is_some() {}
            self.argument();
        }
    }

    /// The parts between separators that stand outside any group or environment.
    pub fn split(mut self, is_separator: impl Fn(&Token) -> bool) -> Vec<&'a [Token]> {
        let mut parts = Vec::new();
        while !self.0.is_empty() {
            parts.push(self.until(&is_separator));
        }
        parts
    }
}

pub fn is_command(token: &Token, wanted: &str) -> bool {
    matches!(token, Token::Command(name) if name == wanted)
}
