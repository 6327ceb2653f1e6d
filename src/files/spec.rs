//! TOML files that people type: errors with the file, the line and the nearest known key.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use bytesize::ByteSize;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use super::{MIB, text};

const SIZE_LIMIT: u64 = 4 * MIB;

/// Reads a spec whose `format` is at most `newest`. `T` denies unknown fields, and has one named `format`.
pub fn read<T: DeserializeOwned>(path: &Path, newest: u32) -> Result<T> {
    parse(path, &read_text(path)?, newest)
}

pub fn read_text(path: &Path) -> Result<String> {
    let bytes = super::read(path, SIZE_LIMIT)?;
    let (text, _, is_garbled) = text::UTF_8.decode(&bytes);
    let text = text::unix_lines(&text);
    ensure!(
        !is_garbled,
        "{}, line {}: is not in UTF-8, as TOML must be; save the file as UTF-8",
        path.display(),
        line_of(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default())
    );
    Ok(text)
}

pub fn parse<T: DeserializeOwned>(path: &Path, text: &str, newest: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format: Option<toml::Spanned<u32>>,
    }
    // The number comes first, because a newer format may have keys that look like slips.
    let versioned: Versioned = toml::from_str(text).map_err(|error| explain(path, text, &error))?;
    if let Some(format) = versioned.format {
        let (number, line) = (*format.get_ref(), line_of(text, format.span().start));
        let place = format!("{}, line {line}", path.display());
        ensure!(number > 0, "{place}: formats count from 1; write `format = {newest}`");
        ensure!(
            number <= newest,
            "{place}: format {number} is newer than this Minos reads ({newest}); upgrade Minos"
        );
    }
    toml::from_str(text).map_err(|error| explain(path, text, &error))
}

fn line_of(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

fn explain(path: &Path, text: &str, error: &toml::de::Error) -> anyhow::Error {
    let line = line_of(text, error.span().map_or(0, |span| span.start));
    let typed = text.lines().nth(line - 1).unwrap_or_default();
    let cause =
        error.message().trim_end().replace(" field `", " key `").replace("unknown variant", "unknown value");
    anyhow!(
        "{}, line {line}: {cause}; {}\n    {}",
        path.display(),
        remedy(&cause, typed),
        text::shorten(typed.trim(), 100)
    )
}

fn remedy(cause: &str, typed: &str) -> String {
    // An unknown word is quoted first, and then each word that is known.
    let mut quoted = cause.split('`').skip(1).step_by(2);
    let mistyped = quoted.next().filter(|word| typed.contains(word));
    let value = typed.split_once('=').map_or("", |(_, value)| value.trim());
    if let Some(meant) = mistyped.and_then(|word| text::near_miss(word, quoted)) {
        format!("did you mean `{meant}`?")
    } else if typed.contains(['“', '”', '‘', '’']) {
        "replace the curly quotes with straight ones".into()
    } else if typed.contains('\u{a0}') {
        "replace the no-break spaces with plain ones".into()
    } else if typed.starts_with('[')
        && !typed.contains(['"', '\'', '#'])
        && (typed.trim().contains(' ') || !typed.is_ascii())
    {
        r#"quote a name that has spaces or accents, as in [table."two words"]"#.into()
    } else if value.contains('\\') && value.contains('"') {
        "write / in place of \\ in a path, or put the text in 'single quotes'".into()
    } else if value.starts_with(|digit: char| digit.is_ascii_digit())
        && value.matches(['/', '.']).count() == 2
    {
        "write a date with the year first, as in 2027-01-08T23:59:00".into()
    } else {
        "correct this line".into()
    }
}

/// A length of time, written like `"1s"`, `"500ms"` or `"2h 30m"`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span(pub Duration);

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let parse = |text: &str| humantime::parse_duration(text).ok().map(Span);
        with_unit(deserializer, parse, r#"a time with its unit, such as "1s", "500ms" or "2h 30m""#)
    }
}

/// A number of bytes, written like `"256MiB"`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size(pub u64);

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let parse = |text: &str| {
            let size = text.parse::<ByteSize>().ok()?;
            text.ends_with(char::is_alphabetic).then_some(Size(size.as_u64()))
        };
        with_unit(deserializer, parse, r#"a size with its unit, such as "256MiB""#)
    }
}

fn with_unit<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    parse: impl Fn(&str) -> Option<T>,
    expected: &str,
) -> Result<T, D::Error> {
    let text = String::deserialize(deserializer).ok();
    text.and_then(|text| parse(text.trim())).ok_or_else(|| D::Error::custom(format!("expected {expected}")))
}
