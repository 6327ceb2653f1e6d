//! Usernames, and names that can be seen and told apart.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::contest::{Refusal, limits};
use crate::files::text;

/// A username as it is stored: phones capitalise, and add a space.
pub fn fold(username: &str) -> String {
    username.trim().to_lowercase()
}

pub fn checked_username(typed: &str) -> Result<String, Refusal> {
    let username = fold(typed);
    let allowed = |c: char| c.is_alphanumeric() && !is_invisible(c) || "._-@+".contains(c);
    let fits = username.starts_with(char::is_alphanumeric)
        && username.chars().all(allowed)
        && username.chars().count() <= limits::USERNAME;
    let shown = text::printable_line(&text::shorten(typed, limits::USERNAME));
    let rule =
        format!("use up to {} letters, digits and . _ - @ +, with a letter or digit first", limits::USERNAME);
    Refusal::unless(fits, format!("`{shown}` cannot be a username; {rule}"))?;
    Ok(username)
}

/// A name on one line. A blank one becomes the username.
pub fn checked_name(typed: &str, username: &str) -> Result<String, Refusal> {
    let name = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    let too_long = format!("a name may have at most {} characters; shorten it", limits::NAME);
    Refusal::unless(name.chars().count() <= limits::NAME, too_long)?;
    let name = if name.is_empty() { username } else { &name };
    let is_seen = look(name).chars().any(|it| !is_combining_mark(it));
    Refusal::unless(is_seen, "the name has nothing that can be seen; type one")?;
    Ok(text::printable_line(name))
}

/// Two names with the same look cannot be told apart on a scoreboard.
pub fn look(name: &str) -> String {
    // Cyrillic and Greek letters that are drawn like Latin ones.
    const TWINS: [&str; 2] =
        ["аеорсухіјѕАВЕКМНОРСТХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "aeopcyxijsABEKMHOPCTXIJSoABEZHIKMNOPTYX"];
    let latin = |it: char| {
        TWINS[0].chars().zip(TWINS[1].chars()).find(|(twin, _)| *twin == it).map_or(it, |pair| pair.1)
    };
    let seen = name.chars().filter(|it| !is_invisible(*it)).nfkc().filter(|it| !it.is_whitespace());
    let seen: String = seen.collect();
    // A name wholly in another script keeps its case-blind look.
    let is_like_latin = seen.chars().all(|it| !it.is_alphabetic() || latin(it).is_ascii())
        || seen.chars().any(|it| it.is_ascii_alphabetic());
    seen.chars().map(|it| if is_like_latin { latin(it) } else { it }).flat_map(char::to_lowercase).collect()
}

/// Unicode's default-ignorable characters, and the blank Braille pattern.
fn is_invisible(character: char) -> bool {
    matches!(character,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{2800}' | '\u{3164}'
        | '\u{feff}' | '\u{ffa0}' | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{fff0}'..='\u{fffb}' | '\u{1bca0}'..='\u{1bca3}'
        | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_look_alike_are_one_and_invisible_ones_are_none() {
        for twin in ["zoë a", "ZOË  A", "Zoe\u{308} A", "Zo\u{200b}ë A\u{3164}", "Ｚoë A", "Zоë А"] {
            assert_eq!(look(twin), look("Zoë A"), "{twin}");
        }
        assert_eq!(look("ИВАН"), look("иван"));
        assert_ne!(look("Zoe A"), look("Zoë A"));
        for blank in ["\u{200b}", "\u{3164}", "\u{2800} \u{feff}", "\u{301}", "\u{e0041}"] {
            assert!(checked_name(blank, "ana").is_err(), "{blank:?}");
        }
        assert!(checked_name("🦀", "ana").is_ok() && checked_username("\u{3164}").is_err());
    }
}
