//! Reads an input and validates it in the same pass.

use std::ops::RangeInclusive;

use super::{Grid, counted, quote};

/// Hands out the words of an input. Every error names its line and column.
///
/// The validator's reader is strict: one space between words, none at either end of a line, `\n`
/// after every line and nothing after the last. Other questions get a reader that forgives spacing.
#[derive(Debug)]
pub struct Reader<'a> {
    text: &'a str,
    position: usize,
    word_start: usize,
    strict: bool,
    measures: String,
}

impl<'a> Reader<'a> {
    pub(crate) fn strict(text: &'a str) -> Self {
        Reader { text, position: 0, word_start: 0, strict: true, measures: String::new() }
    }

    pub(crate) fn forgiving(text: &'a str) -> Self {
        Reader { strict: false, ..Reader::strict(text.trim_start_matches('\u{feff}')) }
    }

    /// Runs `read`, which must use up the input.
    pub(crate) fn read_all<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, String>,
    ) -> Result<T, String> {
        let value = read(self)?;
        self.skip_forgiven_space();
        if !self.rest().is_empty() {
            return Err(self.expected("the end of the input"));
        }
        Ok(value)
    }

    /// A line `NAME VALUE LEAST GREATEST` for each call of [`measure`](Self::measure).
    pub(crate) fn measures(&self) -> &str {
        &self.measures
    }

    /// The next word of the line. `name` says what it is, for errors.
    pub fn word(&mut self, name: &str) -> Result<&'a str, String> {
        self.skip_forgiven_space();
        let mid_line = self.position > 0 && !self.text[..self.position].ends_with('\n');
        if self.strict && mid_line {
            self.expect(' ', &format!("a space and then {name}"))?;
        }
        let mut words = self.rest().split(|c: char| c.is_ascii_whitespace());
        let word = words.next().unwrap_or_default();
        if word.is_empty() {
            return Err(self.expected(name));
        }
        self.word_start = self.position;
        self.position += word.len();
        Ok(word)
    }

    /// The next word, as a number within `allowed` with no sign or leading zero.
    pub fn number(&mut self, name: &str, allowed: RangeInclusive<usize>) -> Result<usize, String> {
        let word = self.word(name)?;
        let number = whole_number(word).filter(|number| allowed.contains(number));
        number.ok_or_else(|| {
            let (least, greatest) = allowed.into_inner();
            self.error(&format!(
                "{name} must be a whole number from {least} to {greatest}, not {}",
                quote(word)
            ))
        })
    }

    /// Like [`number`](Self::number), and the validator reports the value under `name`, one word,
    /// so that a problem can require tests that reach its bounds.
    pub fn measure(&mut self, name: &str, allowed: RangeInclusive<usize>) -> Result<usize, String> {
        let value = self.number(name, allowed.clone())?;
        self.measures += &format!("{name} {value} {} {}\n", allowed.start(), allowed.end());
        Ok(value)
    }

    /// Passes the end of a line.
    pub fn end_line(&mut self) -> Result<(), String> {
        if self.strict {
            self.expect('\n', "the end of the line")?;
        }
        Ok(())
    }

    /// `rows` lines, each of `columns` characters from the ASCII `alphabet`.
    pub fn grid(&mut self, rows: usize, columns: usize, alphabet: &str) -> Result<Grid, String> {
        let mut allowed = [false; 256];
        for byte in alphabet.bytes().filter(u8::is_ascii) {
            allowed[usize::from(byte)] = true;
        }
        let (mut cells, mut row_starts) = (Vec::new(), Vec::new());
        let (mut line, mut counted_to) = (1, 0);
        for row in 1..=rows {
            let word = self.word(&format!("row {row}"))?;
            if let Some(offset) = word.bytes().position(|byte| !allowed[usize::from(byte)]) {
                self.position = self.word_start + offset;
                return Err(self.expected(&format!("one of {alphabet:?}")));
            }
            if word.len() != columns {
                let found = counted(word.len(), "character");
                return Err(self.error(&format!("row {row} has {found}, not {columns}")));
            }
            line += self.text[counted_to..self.word_start].matches('\n').count();
            counted_to = self.position;
            row_starts.push((line, self.column_of(self.word_start)));
            cells.extend(word.bytes());
            self.end_line()?;
        }
        Ok(Grid::from_input(rows, columns, cells, row_starts))
    }

    /// An error about the word that was read last.
    pub fn error(&self, reason: &str) -> String {
        self.error_at(self.word_start, reason)
    }

    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    fn skip_forgiven_space(&mut self) {
        if !self.strict {
            self.position = self.text.len() - self.rest().trim_ascii_start().len();
        }
    }

    fn expect(&mut self, separator: char, name: &str) -> Result<(), String> {
        if !self.rest().starts_with(separator) {
            return Err(self.expected(name));
        }
        self.position += separator.len_utf8();
        Ok(())
    }

    fn expected(&self, name: &str) -> String {
        let found = match self.rest().chars().next() {
            None => "the end of the input".into(),
            Some('\n') => "the end of the line".into(),
            Some('\r') => "a carriage return; save the file with LF line ends".into(),
            Some(_) => quote(self.rest().lines().next().unwrap_or_default()),
        };
        self.error_at(self.position, &format!("expected {name}, found {found}"))
    }

    fn line_of(&self, position: usize) -> usize {
        self.text[..position].matches('\n').count() + 1
    }

    fn column_of(&self, position: usize) -> usize {
        self.text[..position].chars().rev().take_while(|&c| c != '\n').count() + 1
    }

    fn error_at(&self, position: usize, reason: &str) -> String {
        format!("line {}, column {}: {reason}", self.line_of(position), self.column_of(position))
    }
}

/// The value of a number in its one plain spelling: `7`, but not `07`, `+7` or `7.0`.
pub fn whole_number<T: std::str::FromStr>(word: &str) -> Option<T> {
    let plain = word == "0" || word.starts_with(|c| matches!(c, '1'..='9'));
    word.parse().ok().filter(|_| plain)
}
