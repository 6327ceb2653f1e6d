//! The small changes that turn a right program into one with a likely mistake.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::code::Code;
use crate::files::text;
use crate::language::Family;

/// Each of these tokens, and what it is easily mistaken for.
const SLIPS: [(&str, &str); 28] = [
    ("<", "<="),
    ("<=", "<"),
    (">", ">="),
    (">=", ">"),
    ("==", "!="),
    ("!=", "=="),
    ("===", "!=="),
    ("!==", "==="),
    ("..", "..="),
    ("..=", ".."),
    ("+", "-"),
    ("-", "+"),
    ("+=", "-="),
    ("-=", "+="),
    ("&&", "||"),
    ("||", "&&"),
    ("and", "or"),
    ("or", "and"),
    ("min", "max"),
    ("max", "min"),
    ("true", "false"),
    ("false", "true"),
    ("True", "False"),
    ("False", "True"),
    ("continue", "break"),
    ("break", "continue"),
    ("popleft", "pop"),
    ("pop_front", "pop_back"),
];
const NARROWER: [(&str, &str); 16] = [
    ("long", "int"),
    ("int", "short"),
    ("short", "signed char"),
    ("double", "float"),
    ("int64_t", "int32_t"),
    ("uint64_t", "uint32_t"),
    ("size_t", "unsigned short"),
    ("i64", "i32"),
    ("i32", "i16"),
    ("u64", "u32"),
    ("u32", "u16"),
    ("u16", "u8"),
    ("f64", "f32"),
    ("int64", "int32"),
    ("Long", "Int"),
    ("Double", "Float"),
];
const KEYWORDS: [&str; 10] = ["int", "long", "char", "bool", "in", "if", "is", "fn", "mut", "_"];
const MOST_PARTNERS: usize = 2;
const CONTEXT_TOKENS: usize = 2;

pub struct Change {
    span: Range<usize>,
    replacement: String,
    pub line: usize,
    /// The changed code with a little around it, as it was and as it becomes.
    pub before: String,
    pub after: String,
}

impl Change {
    pub fn apply(&self, source: &str) -> String {
        [&source[..self.span.start], &self.replacement, &source[self.span.end..]].concat()
    }
}

/// A run of tokens, and the text to put in its place.
type Edit = (Range<usize>, String);

pub fn all(source: &str, family: Family) -> Vec<Change> {
    let code = Code::read(source, family);
    let partners = partners(&code);
    let mut edits: Vec<Edit> = Vec::new();
    for place in 0..code.len() {
        let swaps = slip(&code, place)
            .into_iter()
            .chain(off_by_one(&code, place))
            .chain(swapped_names(&code, place, &partners));
        edits.extend(swaps.map(|text| (place..place + 1, text)));
        edits.extend(narrower_type(&code, place));
        edits.extend(dropped_conditions(&code, place));
    }
    let mut seen = BTreeSet::new();
    edits.retain(|(places, text)| seen.insert((places.start, places.end, text.clone())));
    edits.into_iter().filter_map(|edit| describe(source, &code, edit)).collect()
}

fn describe(source: &str, code: &Code, (places, replacement): Edit) -> Option<Change> {
    let span = code.span(places.clone())?;
    let wider =
        code.span(places.start.saturating_sub(CONTEXT_TOKENS)..code.len().min(places.end + CONTEXT_TOKENS))?;
    let left = source[wider.start..span.start].rsplit('\n').next()?;
    let right = source[span.end..wider.end].split('\n').next()?;
    let quote = |middle: &str| {
        let words: Vec<String> =
            [left, middle, right].concat().split_whitespace().map(String::from).collect();
        text::shorten(&words.join(" "), 80)
    };
    let (before, after) = (quote(&source[span.clone()]), quote(&replacement));
    let line = source[..span.start].matches('\n').count() + 1;
    (source[span.clone()] != replacement).then_some(Change { span, replacement, line, before, after })
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_') && !KEYWORDS.contains(&token)
}

fn is_comparison(code: &Code, place: usize) -> bool {
    matches!(code.at(place), "<=" | ">=")
        || matches!(code.at(place), "<" | ">") && !code.is_angle_bracket(place)
}

fn slip(code: &Code, place: usize) -> Option<String> {
    let (token, other) = SLIPS.iter().find(|(known, _)| *known == code.at(place))?;
    (!matches!(*token, "<" | ">") || is_comparison(code, place)).then(|| (*other).to_owned())
}

/// A number, or a name that bounds a comparison or a range, made one more and one less.
fn off_by_one(code: &Code, place: usize) -> Vec<String> {
    let (token, before, next) = (code.at(place), code.before(place), code.at(place + 1));
    if let Ok(number) = token.parse::<u64>() {
        let neighbours = [number.checked_add(1), number.checked_sub(1)].into_iter().flatten();
        return neighbours.filter(|_| before != "." && next != ".").map(|other| other.to_string()).collect();
    }
    let in_range =
        matches!(before, ".." | "..=") || before == "(" && code.at(place.wrapping_sub(2)) == "range";
    let is_bound = in_range || is_comparison(code, place.wrapping_sub(1));
    match is_bound && is_name(token) && !["(", "[", ".", "::", "->"].contains(&next) {
        true => vec![format!("{token} - 1"), format!("{token} + 1")],
        false => Vec::new(),
    }
}

/// Names that are easily confused: those listed side by side, as in `n, m`, or one letter apart, as `dr` and `dc`.
fn partners(code: &Code) -> BTreeMap<&str, Vec<&str>> {
    let is_variable =
        |place: usize| is_name(code.at(place)) && code.at(place + 1) != "(" && code.before(place) != ".";
    let variables = || (0..code.len()).filter(|&place| is_variable(place));
    let is_listed =
        |&place: &usize| code.at(place + 1) == "," && is_variable(place + 2) && !is_name(code.at(place + 3));
    let mut pairs: Vec<(&str, &str)> =
        variables().filter(is_listed).map(|place| (code.at(place), code.at(place + 2))).collect();
    let mut by_stem = BTreeMap::<&str, BTreeSet<&str>>::new();
    for name in variables().map(|place| code.at(place)) {
        let stem = &name[..name.char_indices().last().map_or(0, |(last, _)| last)];
        by_stem.entry(stem).or_default().extend((!stem.is_empty()).then_some(name));
    }
    pairs.extend(by_stem.values().flat_map(|names| names.iter().copied().zip(names.iter().copied().skip(1))));

    let mut partners = BTreeMap::<&str, Vec<&str>>::new();
    for (name, other) in pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
        let known = partners.entry(name).or_default();
        if name != other && known.len() < MOST_PARTNERS && !known.contains(&other) {
            known.push(other);
        }
    }
    partners
}

fn swapped_names(code: &Code, place: usize, partners: &BTreeMap<&str, Vec<&str>>) -> Vec<String> {
    // A changed declaration leaves the name undefined, which no test is needed to find.
    let is_declared =
        code.at(place + 1) == "=" || ["int", "long", "let", "mut", "for"].contains(&code.before(place));
    let others = partners.get(code.at(place)).filter(|_| !is_declared);
    others.into_iter().flatten().map(|&other| other.to_owned()).collect()
}

fn narrower_type(code: &Code, place: usize) -> Option<Edit> {
    let (_, narrower) = NARROWER.iter().find(|(wide, _)| *wide == code.at(place))?;
    let has_types = !matches!(code.family, Family::Python | Family::JavaScript);
    let words = if code.at(place + 1) == "long" { 2 } else { 1 };
    let applies = has_types && code.before(place) != "long" && code.at(place + 1) != "main";
    applies.then(|| (place..place + words, (*narrower).to_owned()))
}

/// Either side of an `and` or an `or` left out, or a whole condition made always true or always false.
fn dropped_conditions(code: &Code, place: usize) -> Vec<Edit> {
    match code.at(place) {
        "&&" | "||" | "and" | "or" => {
            let (left, right) = (code.operand_until(place), code.operand_from(place + 1));
            // Of a longer chain, each middle operand goes once.
            let is_last = !["&&", "||", "and", "or"].contains(&code.at(right.end));
            let sides = [Some(left.start..place + 1), is_last.then_some(place..right.end)];
            sides.into_iter().flatten().map(|side| (side, String::new())).collect()
        }
        "if" | "elif" if code.at(place + 1) != "let" => {
            let is_bracketed = !matches!(code.family, Family::Python | Family::Rust | Family::Go);
            let condition = code.operand_from(place + 1 + usize::from(is_bracketed));
            let is_whole = !["&&", "||", "and", "or"].contains(&code.at(condition.end));
            let constants = if code.family == Family::C { ["1", "0"] } else { ["1 == 1", "1 == 0"] };
            constants
                .into_iter()
                .filter(|_| is_whole)
                .map(|constant| (condition.clone(), constant.into()))
                .collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::{config, damaged};

    fn mutants(source: &str, family: Family) -> Vec<String> {
        let squeezed = |text: String| text.split_whitespace().collect::<Vec<_>>().join(" ");
        all(source, family).iter().map(|change| squeezed(change.apply(source))).collect()
    }

    #[test]
    fn each_kind_of_mistake_is_made() {
        let found = mutants("long long n, m; if (a[i] < n && s != \"x\") f(m, 10);", Family::C);
        for expected in [
            "long long n, m; if (a[i] <= n && s != \"x\") f(m, 10);",
            "long long n, m; if (a[i] < n - 1 && s != \"x\") f(m, 10);",
            "long long n, m; if (a[i] < n && s != \"x\") f(m, 9);",
            "long long n, m; if (a[i] < n ) f(m, 10);",
            "long long n, m; if ( s != \"x\") f(m, 10);",
            "long long n, m; if (a[i] < m && s != \"x\") f(m, 10);",
            "int n, m; if (a[i] < n && s != \"x\") f(m, 10);",
        ] {
            assert!(found.iter().any(|mutant| mutant == expected), "no {expected} in {found:#?}");
        }
    }

    #[test]
    fn a_python_condition_ends_with_its_statement() {
        let found = mutants("ok = a or b\nif ok:\n    go()\n", Family::Python);
        assert!(found.contains(&"ok = a if ok: go()".to_owned()), "{found:#?}");
        assert!(found.contains(&"ok = a or b if 1 == 0: go()".to_owned()), "{found:#?}");
    }

    #[test]
    fn code_after_a_literal_of_several_lines_is_changed_in_its_place() {
        let found = mutants("\"\"\"Finds\na route.\"\"\"\nok = a < b\n", Family::Python);
        assert!(found.contains(&"\"\"\"Finds a route.\"\"\" ok = a <= b".to_owned()), "{found:#?}");
    }

    #[test]
    fn comments_literals_imports_and_type_arguments_are_left_alone() {
        let source = "#include <map>\n// 1 < 2\nvector<vector<bool>> seen; puts(\"3 < 4\");";
        assert_eq!(mutants(source, Family::C), Vec::<String>::new());
    }

    proptest! {
        #![proptest_config(config(300))]
        #[test]
        fn every_change_to_damaged_code_changes_it(source in damaged(
            &["if (a[i] < n && s != \"é\") f(m, 10);", "ok = a or b # c\nif ok:\n    go(n - 1)\n"],
            &["if ", " or ", "&&", "<", ">", "(", ")", ",", "'", "/*"],
        )) {
            for family in [Family::C, Family::Rust, Family::Python, Family::Plain] {
                for change in all(&source, family) {
                    prop_assert_ne!(change.apply(&source), source.clone());
                }
            }
        }
    }
}
