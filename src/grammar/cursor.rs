//! A place in a line of the grammar.

use super::{Result, excerpt};

const LONGEST: usize = 2_000;
const DEEPEST: usize = 16;

pub struct Cursor<'a> {
    pub rest: &'a str,
    depth: usize,
}

pub fn is_name_part(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_name_part)
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        match text.len() <= LONGEST {
            true => Ok(Self { rest: text.trim(), depth: 0 }),
            false => Err(format!("is longer than {LONGEST} characters; shorten it")),
        }
    }

    pub fn advance(&mut self, bytes: usize) -> &'a str {
        let taken = &self.rest[..bytes];
        self.rest = self.rest[bytes..].trim_start();
        taken
    }

    pub fn eat(&mut self, mark: &str) -> bool {
        self.rest.starts_with(mark) && !self.advance(mark.len()).is_empty()
    }

    pub fn expect(&mut self, mark: &str) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.wants(&format!("`{mark}`"))) }
    }

    pub fn peek_word(&self) -> &'a str {
        &self.rest[..self.rest.find(|next| !is_name_part(next)).unwrap_or(self.rest.len())]
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.peek_word() == word && self.eat(word)
    }

    pub fn name(&mut self) -> Result<&'a str> {
        let word = self.peek_word();
        if is_name(word) { Ok(self.advance(word.len())) } else { Err(self.wants("a name")) }
    }

    /// Whether a type ends here.
    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty() || self.depth > 0 && self.rest.starts_with([',', '>'])
    }

    /// An alphabet or a choice, and whether it was quoted.
    pub fn chunk(&mut self) -> Result<(&'a str, bool)> {
        if let Some(quote @ ('\'' | '"')) = self.rest.chars().next() {
            let length = self.rest[1..].find(quote).ok_or("leaves a quote open; close it")?;
            return Ok((&self.advance(length + 2)[1..=length], true));
        }
        let ends = |next: char| next.is_whitespace() || self.depth > 0 && [',', '>'].contains(&next);
        Ok((self.advance(self.rest.find(ends).unwrap_or(self.rest.len())), false))
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= DEEPEST {
            return Err(format!("is nested more than {DEEPEST} deep; simplify it"));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    pub fn finish(&self) -> Result<()> {
        match self.rest {
            "" => Ok(()),
            rest => Err(format!("`{}` makes no sense here; correct or remove it", excerpt(rest))),
        }
    }

    pub fn wants(&self, what: &str) -> String {
        match self.rest {
            "" => format!("ends too soon; add {what}"),
            rest => format!("at `{}`: write {what}", excerpt(rest)),
        }
    }
}
