//! Bytes to text, and text that is safe to show.

use std::path::Path;

use anyhow::Result;

/// Decodes UTF-8, or what a byte-order mark announces, and ends every line with `\n` alone.
pub fn decode(bytes: &[u8]) -> String {
    unix_lines(&encoding_rs::UTF_8.decode(bytes).0)
}

pub fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Reads a text file of at most `limit` bytes, however it was saved.
pub fn read(path: &Path, limit: u64) -> Result<String> {
    Ok(decode(&super::read(path, limit)?))
}

/// Spells out control characters other than newline and tab, so that none can drive a terminal.
pub fn printable(text: &str) -> String {
    escape_controls(&text.replace("\r\n", "\n"), &['\n', '\t'])
}

/// Like [`printable`], for a name or a message that must stay on one line.
pub fn printable_line(text: &str) -> String {
    escape_controls(text, &[])
}

fn escape_controls(text: &str, allowed: &[char]) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (character.is_control() && !allowed.contains(&character)) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Cuts text to `most` characters, marking the cut.
pub fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// "1 test", "2 tests".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The known word that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    known.into_iter().max_by(|a, b| likeness(word, a).total_cmp(&likeness(word, b)))
}

/// The nearest known word, if it is near at all.
pub fn alike<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest(word, known).filter(|nearest| likeness(word, nearest) > 0.7)
}

fn likeness(one: &str, other: &str) -> f64 {
    strsim::jaro_winkler(&one.to_lowercase(), &other.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_decodes_alike() {
        assert_eq!(decode(b"\xef\xbb\xbfa\r\nb\r"), "a\nb\n");
        assert_eq!(decode(b"\xff\xfea\0\r\0\n\0"), "a\n");
    }

    #[test]
    fn escape_codes_are_spelled_out() {
        assert_eq!(printable("\x1b[2J\u{9b}é\r\n"), "\\u{1b}[2J\\u{9b}é\n");
        assert_eq!(printable_line("a\nb"), "a\\nb");
    }
}
