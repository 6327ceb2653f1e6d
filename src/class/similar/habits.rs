//! What is free to differ in a program: its comments, its messages and its layout.

use super::fragments::{Fragment, Token, hash};
use crate::language::{Family, spans};

/// The comments and the string literals, without their marks.
pub fn prose(text: &str, family: Family) -> (Vec<&str>, Vec<&str>) {
    let (mut comments, mut messages, mut end) = (Vec::new(), Vec::new(), 0);
    for span in spans(text, family).into_iter().chain(std::iter::once(text.len()..text.len())) {
        let (gap, word) = (&text[end..span.start], &text[span.clone()]);
        let is_docstring =
            family == Family::Python && (word.starts_with("\"\"\"") || word.starts_with("'''"));
        let lines = gap.lines().chain(word.lines().filter(|_| is_docstring));
        comments.extend(
            lines.map(|line| line.trim_matches(|it: char| it.is_whitespace() || "/*#\"'".contains(it))),
        );
        messages.extend((word.starts_with(['"', '\'', '`']) && !is_docstring).then_some(word));
        end = span.end;
    }
    comments.retain(|comment| comment.contains(char::is_alphanumeric));
    (comments, messages)
}

pub fn words_in(prose: &str) -> Vec<String> {
    let spaced = prose.replace("\\n", " ").replace("\\t", " ").to_lowercase();
    spaced.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// The words of a text, alone and in twos.
pub fn fragments_of(prose: &str) -> Vec<Fragment> {
    let words = words_in(prose);
    words.iter().map(hash).chain(words.windows(2).map(hash)).collect()
}

pub fn words(text: &str, family: Family) -> Vec<Fragment> {
    let (comments, messages) = prose(text, family);
    comments.into_iter().chain(messages).flat_map(fragments_of).collect()
}

/// The blanks between each two kinds of token, with the place of the second.
pub fn layout<'a>(text: &'a str, tokens: &'a [Token]) -> impl Iterator<Item = (Fragment, usize)> + 'a {
    let kind = |token: &'a Token| match token.text {
        _ if token.is_name => "name",
        word if word.starts_with(['"', '\'', '`']) => "text",
        word if word.starts_with(|first: char| first.is_ascii_digit()) => "number",
        word => word,
    };
    tokens.windows(2).map(move |pair| {
        let gap = &text[pair[0].span.end..pair[1].span.start];
        // After a comment, only the blanks that follow it count.
        let blanks = gap[gap.trim_end().len()..].replace('\u{a0}', " ");
        (hash((kind(&pair[0]), blanks, kind(&pair[1]))), pair[1].span.start)
    })
}
