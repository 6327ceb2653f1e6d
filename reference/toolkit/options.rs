//! The words that come with a question, such as a test's generator arguments.

use std::ops::RangeInclusive;

use super::{Rng, quote};

/// Settings of the form `NAME=VALUE`. Asking for one uses it up, and one that nobody asks for is an
/// error, so a misspelling never passes unseen. Where a name is repeated, the last value counts.
#[derive(Debug)]
pub struct Options<'a> {
    unused: Vec<&'a str>,
    known: Vec<&'static str>,
}

impl<'a> Options<'a> {
    pub(crate) fn new(words: &[&'a str]) -> Self {
        Options { unused: words.to_vec(), known: Vec::new() }
    }

    /// The value of `name`, if it is given.
    pub fn text(&mut self, name: &'static str) -> Option<&'a str> {
        self.known.push(name);
        let value_of = |word: &'a str| word.strip_prefix(name)?.strip_prefix('=');
        let value = self.unused.iter().rev().find_map(|word| value_of(word));
        self.unused.retain(|word| value_of(word).is_none());
        value
    }

    /// A number within `allowed`. `rows=7` gives 7, `rows=5..9` draws from 5 to 9 inclusive, and
    /// with no `rows` it is drawn from all of `allowed`.
    pub fn number(
        &mut self,
        name: &'static str,
        allowed: RangeInclusive<usize>,
        rng: &mut Rng,
    ) -> Result<usize, String> {
        let range = self.range(name, allowed.clone())?;
        Ok(rng.between(range.unwrap_or(allowed)))
    }

    pub(crate) fn range(
        &mut self,
        name: &'static str,
        allowed: RangeInclusive<usize>,
    ) -> Result<Option<RangeInclusive<usize>>, String> {
        let Some(value) = self.text(name) else {
            return Ok(None);
        };
        let (low, high) = value.split_once("..").unwrap_or((value, value));
        let bound = |text: &str| text.parse().ok().filter(|bound| allowed.contains(bound));
        match (bound(low), bound(high)) {
            (Some(low), Some(high)) if low <= high => Ok(Some(low..=high)),
            _ => Err(format!(
                "{name} is {}; give a number or a range LOW..HIGH within {}..{}",
                quote(value),
                allowed.start(),
                allowed.end()
            )),
        }
    }

    /// The meaning of the word that `name` is set to. The first choice is the default.
    pub(crate) fn choice<T: Copy>(&mut self, name: &'static str, choices: &[(&str, T)]) -> Result<T, String> {
        let value = self.text(name).unwrap_or(choices[0].0);
        let found = choices.iter().find(|(word, _)| *word == value);
        found.map(|&(_, meaning)| meaning).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|&(word, _)| word).collect();
            format!("{name} is {}; use one of {}", quote(value), words.join(", "))
        })
    }

    /// Takes the first word that is not a setting.
    pub(crate) fn bare_word(&mut self) -> Option<&'a str> {
        let position = self.unused.iter().position(|word| !word.contains('='))?;
        Some(self.unused.remove(position))
    }

    /// Takes `word`, and says whether it was there.
    pub(crate) fn flag(&mut self, word: &str) -> bool {
        let present = self.unused.contains(&word);
        self.unused.retain(|other| *other != word);
        present
    }

    pub(crate) fn finish(&self) -> Result<(), String> {
        match self.unused.first() {
            Some(word) => Err(format!(
                "unknown option {}; the settings here are {}",
                quote(word),
                self.known.join(", ")
            )),
            None => Ok(()),
        }
    }
}
