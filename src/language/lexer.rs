//! Tells code from comments and literals, well enough to find entry points and pasted characters.

use std::ops::Range;

use super::Family;

/// `text` with every comment, and the inside of every literal, turned to spaces.
/// Lines and byte offsets stay as they were.
pub fn code_only(text: &str, family: Family) -> String {
    let mut code = String::with_capacity(text.len());
    while let Some(first) = text[code.len()..].chars().next() {
        let rest = &text[code.len()..];
        if let Some(length) = comment(rest, family) {
            blank(&rest[..length], &mut code);
        } else if let Some(length) = literal(rest, family) {
            code.push('"');
            blank(&rest[1..length], &mut code);
        } else if is_word(first) {
            code += &rest[..word_length(rest, family)];
        } else {
            code.push(first);
        }
    }
    code
}

/// Where each word, literal and single mark of `text` lies. Comments and spaces have no place in it.
pub fn spans(text: &str, family: Family) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        if let Some(length) = comment(rest, family).or(first.is_whitespace().then_some(first.len_utf8())) {
            at += length;
            continue;
        }
        let word = || is_word(first).then(|| word_length(rest, family));
        let length = literal(rest, family).or_else(word).unwrap_or(first.len_utf8());
        spans.push(at..at + length);
        at += length;
    }
    spans
}

fn blank(hidden: &str, code: &mut String) {
    code.extend(hidden.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
}

pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

fn word_length(rest: &str, family: Family) -> usize {
    let separates_digits = family == Family::C && rest.starts_with(|first: char| first.is_ascii_digit());
    rest.find(|next| !(is_word(next) || separates_digits && next == '\'')).unwrap_or(rest.len())
}

/// The length of `rest` up to and including the first `end` from `start` on.
fn through(rest: &str, start: usize, end: &str) -> usize {
    rest[start..].find(end).map_or(rest.len(), |at| start + at + end.len())
}

fn comment(rest: &str, family: Family) -> Option<usize> {
    match family {
        Family::Plain => None,
        Family::Python => rest.starts_with('#').then(|| through(rest, 0, "\n")),
        _ if rest.starts_with("//") => Some(through(rest, 0, "\n")),
        Family::Rust | Family::Kotlin if rest.starts_with("/*") => Some(nested_comment(rest)),
        _ => rest.starts_with("/*").then(|| through(rest, 2, "*/")),
    }
}

fn nested_comment(rest: &str) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < rest.len() {
        (depth, at) = match rest.as_bytes().get(at..at + 2) {
            Some(b"/*") => (depth + 1, at + 2),
            Some(b"*/") => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// The length of the literal that `rest` starts with, if it starts with one.
pub fn literal(rest: &str, family: Family) -> Option<usize> {
    use Family::*;
    match (family, rest.as_bytes()) {
        (Plain, _) => None,
        (C, [b'R', b'"', ..]) => {
            let open = rest.bytes().take(19).position(|byte| byte == b'(')?;
            Some(through(rest, open, &format!("){}\"", &rest[2..open])))
        }
        (Rust, [b'r', b'"' | b'#', ..]) => {
            let quote = 1 + rest[1..].find(|next| next != '#')?;
            rest[quote..]
                .starts_with('"')
                .then(|| through(rest, quote + 1, &format!("\"{}", &rest[1..quote])))
        }
        (Rust, [b'"', ..]) | (JavaScript, [b'`', ..]) => Some(quoted(rest, &rest[..1], true)),
        // A lifetime has no closing quote.
        (Rust, [b'\'', next, ..]) if *next != b'\\' && rest.chars().nth(2) != Some('\'') => None,
        (Go, [b'`', ..]) => Some(through(rest, 1, "`")),
        (Kotlin, [b'"', b'"', b'"', ..]) => Some(through(rest, 3, "\"\"\"")),
        (Python | Java, [b'"', b'"', b'"', ..]) | (Python, [b'\'', b'\'', b'\'', ..]) => {
            Some(quoted(rest, &rest[..3], true))
        }
        (_, [b'"' | b'\'', ..]) => Some(quoted(rest, &rest[..1], false)),
        _ => None,
    }
}

fn quoted(rest: &str, quote: &str, spans_lines: bool) -> usize {
    let mut at = quote.len();
    while at < rest.len() {
        match &rest.as_bytes()[at..] {
            [b'\\', ..] => at += 2,
            [b'\n', ..] if !spans_lines => return at,
            tail if tail.starts_with(quote.as_bytes()) => return at + quote.len(),
            _ => at += 1,
        }
    }
    rest.len()
}

/// The words and single marks of code, in order.
pub fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        code = code.trim_start();
        let first = code.chars().next()?;
        let length = if is_word(first) { word_length(code, Family::Plain) } else { first.len_utf8() };
        let token;
        (token, code) = code.split_at(length);
        Some(token)
    })
}

/// The tokens that lie within no braces.
pub fn outermost(code: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let is_outermost = |token: &&str| {
        match *token {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    };
    tokens(code).filter(is_outermost).collect()
}

pub fn has_sequence(tokens: &[&str], sequence: &[&str]) -> bool {
    tokens.windows(sequence.len()).any(|window| window == sequence)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::{config, damaged};

    #[test]
    fn comments_and_literals_hide_what_they_hold() {
        for (family, text) in [
            (Family::C, "1'000 /* no */ '\"' R\"x(no)\" no)x\" \"\\\" no\" // no\nyes"),
            (Family::Rust, "&'a /* /* */ no */ r#\"no \" no\"# '\"' \"\nno\" yes"),
            (Family::Python, "# no '\n'''\nno''' \"no\" 1 // yes"),
            (Family::Java, "\"\"\"\nno \" no\"\"\" '\\'' yes"),
            (Family::Go, "`no\\` yes"),
        ] {
            let code = code_only(text, family);
            assert!(code.ends_with("yes") && !code.contains("no"), "{code}");
        }
    }

    const SOURCES: &[&str] = &[
        "int n = 1'000; /* é */ char c = '\"'; auto s = R\"x(a)\" b)x\"; // done\n",
        "fn f<'a>() { /* /* */ */ r#\"a \" b\"#; 'é'; \"\n\\\"\" }\n",
        "# it's\ns = '''\na''' + \"b\" + `c\\`` + \"\"\"d\"\"\"\n",
    ];

    proptest! {
        #![proptest_config(config(1000))]

        #[test]
        fn damaged_code_keeps_its_lines_and_offsets(
            text in damaged(SOURCES, &["R\"", "r#", "#", "/*", "*/", "//", "'", "\"", "`", "(", ")", "\\"]),
        ) {
            use Family::*;
            for family in [C, Rust, Java, Kotlin, Python, JavaScript, Go, Plain] {
                let code = code_only(&text, family);
                prop_assert_eq!(code.len(), text.len());
                prop_assert!(code.match_indices('\n').eq(text.match_indices('\n')));
                prop_assert!(code.bytes().zip(text.bytes()).all(|(shown, typed)| [typed, b' ', b'"'].contains(&shown)));
                // The spans lie in order, and between them there is no code.
                let mut end = 0;
                for span in spans(&text, family) {
                    prop_assert!(code[end..span.start].trim().is_empty() && !code[span.clone()].trim().is_empty());
                    end = span.end;
                }
                prop_assert!(code[end..].trim().is_empty());
            }
        }
    }
}
