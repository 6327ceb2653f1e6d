//! A program as overlapping runs of tokens, blind to its names, comments and layout.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use crate::language::{Family, spans};

/// Tokens in a fragment. Short ones survive edits; their rarity tells chance from copying.
const LENGTH: usize = 4;
const KEYWORDS: &str = "break continue else for if return while";

/// A hash of the tokens and of their language's family.
pub type Fragment = u64;

#[derive(Hash)]
enum Shape<'a> {
    Fixed(&'a str),
    /// A name that the author chose, known only by where in the fragment it first stands.
    Name(Option<usize>),
}

struct Token<'a> {
    text: &'a str,
    span: Range<usize>,
    is_name: bool,
}

/// Each fragment in order, with the bytes that it covers.
pub fn of(text: &str, family: Family) -> Vec<(Fragment, Range<usize>)> {
    let fragment = |window: &[Token]| {
        let mut hasher = DefaultHasher::new();
        family.hash(&mut hasher);
        for token in window {
            let first = || window.iter().position(|other| other.is_name && other.text == token.text);
            if token.is_name { Shape::Name(first()) } else { Shape::Fixed(token.text) }.hash(&mut hasher);
        }
        (hasher.finish(), window[0].span.start..window[LENGTH - 1].span.end)
    };
    tokens(text, family).windows(LENGTH).map(fragment).collect()
}

fn tokens(text: &str, family: Family) -> Vec<Token<'_>> {
    let spans = telling_spans(text, family);
    let words: Vec<&str> = spans.iter().map(|span| &text[span.clone()]).collect();
    // A word that only ever follows a dot, such as `append`, is a library's and cannot be renamed.
    let is_own = |index: usize| {
        matches!(words[..index], [.., "self" | "this", "."]) || !words[..index].ends_with(&["."])
    };
    let mut names: HashSet<&str> =
        (0..words.len()).filter(|&index| is_own(index)).map(|index| words[index]).collect();
    names.retain(|word| {
        word.starts_with(|first: char| first.is_alphabetic() || "_$".contains(first)) && !word.contains('"')
    });
    for keyword in KEYWORDS.split(' ').chain(keywords(family).split_whitespace()) {
        names.remove(keyword);
    }
    let token = |(span, word)| Token { is_name: names.contains(word), text: without_quotes(word), span };
    spans.into_iter().zip(words.iter().copied()).map(token).collect()
}

/// Which quotes a string has is a matter of style.
fn without_quotes(word: &str) -> &str {
    word.trim_matches(['"', '\''])
}

/// The tokens without imports, docstrings, and semicolons where they are optional.
fn telling_spans(text: &str, family: Family) -> Vec<Range<usize>> {
    let needs_semicolons = matches!(family, Family::C | Family::Java | Family::Rust);
    let mut kept = Vec::new();
    let mut import_depth: Option<usize> = None;
    let (mut previous, mut previous_end) = (";", 0);
    for span in spans(text, family) {
        let word = &text[span.clone()];
        let starts_statement = previous == ";" || text[previous_end..span.start].contains('\n');
        if starts_statement && import_depth.unwrap_or(0) == 0 {
            import_depth = starts_import(word, &text[span.end..], family).then_some(0);
        }
        let is_docstring = family == Family::Python
            && starts_statement
            && (word.starts_with("\"\"\"") || word.starts_with("'''"));
        (previous, previous_end) = (word, span.end);
        match (&mut import_depth, word) {
            (Some(depth), "(" | "{") => *depth += 1,
            (Some(depth), ")" | "}") => *depth = depth.saturating_sub(1),
            (Some(_), _) => {}
            (None, ";") if !needs_semicolons => {}
            (None, _) if is_docstring => {}
            (None, _) => kept.push(span),
        }
    }
    kept
}

fn starts_import(word: &str, after: &str, family: Family) -> bool {
    match (family, word) {
        (Family::C, "#") => after.trim_start().starts_with("include"),
        (Family::C, "using") => after.trim_start().starts_with("namespace"),
        (Family::Rust, "use") | (Family::Python, "from") => true,
        (Family::Java | Family::Kotlin | Family::Go, "package") => true,
        (Family::Java | Family::Kotlin | Family::Go | Family::Python | Family::JavaScript, "import") => true,
        _ => false,
    }
}

/// The reserved words and basic types beyond [`KEYWORDS`].
fn keywords(family: Family) -> &'static str {
    match family {
        Family::C => {
            "auto bool case catch char class const default define delete do double enum false float goto int \
             long new nullptr operator private public short sizeof static struct switch template this throw \
             true try typedef typename unsigned using void"
        }
        Family::Java => {
            "String boolean byte case catch char class default do double enum extends false final float \
             implements instanceof int interface long new null private protected public short static super \
             switch this throw throws true try var void"
        }
        Family::Kotlin => {
            "Boolean Char Double Int Long String as catch class do false fun in is null object override \
             private this throw true try val var when"
        }
        Family::Python => {
            "False None True and as assert class def del elif except finally float global in int is lambda \
             nonlocal not or pass print raise range try with yield"
        }
        Family::JavaScript => {
            "async await case catch class const default do false function in instanceof let new null of \
             switch this throw true try typeof undefined var yield"
        }
        Family::Rust => {
            "None Self Some String Vec as bool char const enum f64 false fn i32 i64 impl in let loop match \
             move mut pub ref self static str struct trait true type u32 u64 u8 usize where"
        }
        Family::Go => {
            "append bool byte case chan const default defer false float64 func go int int64 interface make \
             map nil range rune select string struct switch true type var"
        }
        Family::Plain => "",
    }
}
