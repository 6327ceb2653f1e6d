//! Bytes to text, and text that is safe to show.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use anyhow::{Result, anyhow};
pub use encoding_rs::{Encoding, UTF_8};

/// Decodes UTF-8, or what a byte-order mark announces, and ends every line with `\n` alone.
pub fn decode(bytes: &[u8]) -> String {
    unix_lines(&UTF_8.decode(bytes).0)
}

/// The encoding that `--encoding` names, or else UTF-8.
pub fn encoding(label: Option<&str>) -> Result<&'static Encoding> {
    let label = label.unwrap_or("utf-8");
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        anyhow!("`{label}` is not a known encoding; name one like windows-1252, gbk or shift_jis")
    })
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

/// Like [`printable`], for an output: characters that look like nothing or like a space are spelled out too.
pub fn visible(text: &str) -> String {
    let is_unseen = |character: char| {
        character.is_whitespace() && !character.is_ascii()
            || matches!(character, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{3164}' | '\u{feff}')
            || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}')
    };
    let show = |it: char| if is_unseen(it) { it.escape_default().to_string() } else { it.into() };
    printable(text).chars().map(show).collect()
}

/// A line of a diff, with its tabs and the spaces at its end made visible.
pub fn visible_line(line: &str) -> String {
    let kept = line.trim_end_matches(' ');
    visible(kept).replace('\t', "\\t") + &"␣".repeat(line.len() - kept.len())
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

/// The letters and digits of a text, in lower case.
pub fn letters(text: &str) -> String {
    text.nfc().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The known word that `word` is a slip for: at most a third of it is mistyped, or one begins the other.
pub fn near_miss<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = letters(word);
    let slips = |known: &'a str| {
        let right = letters(known);
        let (slips, shorter) = (strsim::osa_distance(&word, &right), word.len().min(right.len()));
        let is_cut = shorter >= 4 && (word.starts_with(&right) || right.starts_with(&word));
        (slips * 3 <= word.len().max(right.len()) || is_cut).then_some((slips, known))
    };
    known.into_iter().filter_map(slips).min_by_key(|(slips, _)| *slips).map(|(_, known)| known)
}

/// The remedy for an unknown word: its near miss, or else the words to choose from.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match near_miss(word, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("choose from {}", shorten(&known.join(", "), 300)),
    }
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
    fn only_near_misses_are_suggested() {
        let known = ["name", "points", "scoring", "public"];
        assert_eq!(
            ["pionts", "Name", "point_values"].map(|it| near_miss(it, known)),
            [Some("points"), Some("name"), None]
        );
        assert_eq!(suggest("depends", known), "choose from name, points, scoring, public");
    }

    #[test]
    fn escape_codes_are_spelled_out() {
        assert_eq!(printable("\x1b[2J\u{9b}é\r\n"), "\\u{1b}[2J\\u{9b}é\n");
        assert_eq!(printable_line("a\nb"), "a\\nb");
    }
}
