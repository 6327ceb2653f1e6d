//! A program as sets of fragments: overlapping runs of its tokens, and its author's habits.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::habits;
use crate::language::{Family, spans};

/// Tokens in a fragment. Short ones survive edits, and long ones seldom match by chance.
pub const SHORT: usize = 4;
const LONG: usize = 16;
const KEYWORDS: &str = "break continue else for if return while";

/// A hash of some part of a program.
pub type Fragment = u64;

/// What is compared. The first three are blind to names, comments and layout.
#[derive(Clone, Copy, PartialEq)]
pub enum Aspect {
    Short,
    Long,
    /// How each variable is used, which moving other statements about does not change.
    Uses,
    Names,
    Layout,
    Words,
}

pub const ASPECTS: [Aspect; 6] =
    [Aspect::Short, Aspect::Long, Aspect::Uses, Aspect::Names, Aspect::Layout, Aspect::Words];

/// For each aspect, its fragments: sorted, and each only once.
pub struct Prints(pub [Vec<Fragment>; ASPECTS.len()]);

pub struct Token<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
    pub is_name: bool,
    /// Of its text and its language's family.
    pub hash: Fragment,
}

pub fn hash(of: impl Hash) -> Fragment {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    hasher.finish()
}

impl Prints {
    fn new(mut all: [Vec<Fragment>; ASPECTS.len()]) -> Self {
        for fragments in &mut all {
            fragments.sort_unstable();
            fragments.dedup();
            fragments.shrink_to_fit();
        }
        Self(all)
    }

    pub fn union<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Self {
        Self::new(
            ASPECTS.map(|aspect| parts.clone().flat_map(|part| &part.0[aspect as usize]).copied().collect()),
        )
    }

    pub fn short(&self) -> &[Fragment] {
        &self.0[Aspect::Short as usize]
    }
}

pub fn prints(text: &str, family: Family) -> Prints {
    let tokens = tokens(text, family);
    let runs = |length| runs(&tokens, length).map(|(fragment, _)| fragment).collect();
    let names = tokens
        .windows(3)
        .filter(|run| run.iter().any(|it| it.is_name))
        .map(|run| hash([0, 1, 2].map(|at| run[at].hash)));
    let names = names.chain(tokens.iter().filter(|token| token.is_name).map(|token| token.hash));
    let layout = habits::layout(text, &tokens).map(|(fragment, _)| fragment).collect();
    Prints::new([
        runs(SHORT),
        runs(LONG),
        uses(&tokens),
        names.collect(),
        layout,
        habits::words(text, family),
    ])
}

/// Each three successive uses of one name, known by the tokens on either side. Braces are a matter of style.
fn uses(tokens: &[Token]) -> Vec<Fragment> {
    let tokens = Vec::from_iter(tokens.iter().filter(|token| !["{", "}"].contains(&token.text)));
    let mut by_name = HashMap::<Fragment, Vec<[Fragment; 2]>>::new();
    for run in tokens.windows(3).filter(|run| run[1].is_name) {
        by_name
            .entry(run[1].hash)
            .or_default()
            .push([run[0], run[2]].map(|it| if it.is_name { 0 } else { it.hash }));
    }
    by_name.values().flat_map(|uses| uses.windows(3)).map(hash).collect()
}

/// Each run of `length` tokens in order, with the bytes that it covers. A shorter program is one run.
pub fn runs<'a>(tokens: &'a [Token], length: usize) -> impl Iterator<Item = (Fragment, Range<usize>)> + 'a {
    tokens.windows(length.min(tokens.len()).max(1)).map(|run| {
        // A name that the author chose is known only by where in the run it first stands.
        let first = |token: &Token| run.iter().position(|other| other.hash == token.hash).unwrap_or(0) as u64;
        let shapes = run.iter().map(|token| if token.is_name { first(token) } else { token.hash });
        let fragment = shapes
            .fold(1, |all: u64, shape| (all.rotate_left(23) ^ shape).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        (fragment, run[0].span.start..run[run.len() - 1].span.end)
    })
}

pub fn tokens(text: &str, family: Family) -> Vec<Token<'_>> {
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
    let token = |(span, word)| Token {
        is_name: names.contains(word),
        hash: hash((family, without_quotes(word))),
        text: word,
        span,
    };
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
