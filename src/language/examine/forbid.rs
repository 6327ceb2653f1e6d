//! Finds a call or an import of a name that the problem forbids, and tells what a source defines.

use std::collections::BTreeSet;

use super::text::Text;
use crate::language::lexer;

const DEFINERS: [&str; 14] = [
    "def",
    "class",
    "fn",
    "func",
    "fun",
    "function",
    "procedure",
    "struct",
    "enum",
    "interface",
    "record",
    "trait",
    "namespace",
    "type",
];
const IMPORTERS: [&str; 8] = ["import", "include", "use", "using", "uses", "require", "extern", "define"];
/// A word before a call, where any other word would be a definition's type.
const NOT_TYPES: [&str; 9] = ["return", "new", "else", "in", "if", "while", "match", "for", "await"];
/// A student's own `sort` does not excuse these.
const LIBRARIES: [&str; 5] = ["std", "Arrays", "Collections", "Math", "builtins"];

fn is_name(token: &str) -> bool {
    token.starts_with(lexer::is_word)
}

/// The functions and types that `code` defines. A prototype defines nothing.
pub fn defined_in(code: &str) -> BTreeSet<&str> {
    let tokens: Vec<&str> = lexer::tokens(code).collect();
    let has_body = |parameters: &[&str]| {
        let mut depth = 0;
        let end = parameters.iter().take(200).position(|token| {
            depth += i32::from(*token == "(") - i32::from(*token == ")");
            depth == 0
        });
        let mut rest = parameters[end.map_or(parameters.len(), |end| end + 1)..].iter();
        matches!(rest.next(), Some(&("{" | "const" | "noexcept" | "throws" | "override")))
    };
    let defined = (1..tokens.len()).filter(|&at| {
        let (before, rest) = (tokens[at - 1], &tokens[at + 1..]);
        let is_type =
            is_name(before) && !NOT_TYPES.contains(&before) || ["*", "&", ">", "]", ":"].contains(&before);
        let is_bound = ["const", "let", "var", "val"].contains(&before) && rest.first() == Some(&"=");
        DEFINERS.contains(&before) || is_bound || is_type && rest.first() == Some(&"(") && has_body(rest)
    });
    let lambdas = tokens.windows(3).filter(|it| it[1..] == ["=", "lambda"]).map(|it| it[0]);
    defined.map(|at| tokens[at]).chain(lambdas).filter(|name| is_name(name)).collect()
}

/// The compile error for the first use of a forbidden name in the student's own files.
pub fn first_use<'a>(own: impl Iterator<Item = &'a Text> + Clone, forbid: &[String]) -> Option<String> {
    let defined: BTreeSet<&str> =
        own.clone().filter(|_| !forbid.is_empty()).flat_map(|text| defined_in(&text.code)).collect();
    let uses = |text: &Text, name: &String| {
        let wanted: Vec<&str> = lexer::tokens(name).collect();
        let is_own_file = own.clone().any(|file| file.stem() == name);
        let is_own = wanted.len() == 1 && defined.contains(wanted[0]);
        let number = text.code.lines().zip(text.text.lines()).position(|(code, written)| {
            let tokens: Vec<&str> = lexer::tokens(code).collect();
            let imports = tokens.iter().any(|token| IMPORTERS.contains(token) || *token == "__import__");
            let is_quoted =
                ['"', '\''].iter().any(|quote| written.contains(&format!("{quote}{name}{quote}")));
            let is_use = |at: usize| {
                let (before, after) = (&tokens[..at], &tokens[at + wanted.len()..]);
                let is_called = matches!(after, ["(", ..] | ["!", "(" | "[", ..] | [":", ":", "<", ..]);
                let owner = before.iter().rev().take(3).find(|token| ![".", ":"].contains(token));
                let is_library = before.last() != owner && owner.is_some_and(|it| LIBRARIES.contains(it));
                let is_used =
                    is_called || wanted.len() > 1 || before.last() == Some(&"new") || imports && !is_own_file;
                is_used && (!is_own || is_library)
            };
            let mut places = tokens.windows(wanted.len().max(1)).enumerate().filter(|(_, it)| **it == wanted);
            imports && is_quoted && !is_own_file || places.any(|(at, _)| is_use(at))
        })?;
        Some(format!(
            "{}:{}: `{name}` is forbidden in this problem; write that part yourself\n",
            text.own_name,
            number + 1
        ))
    };
    own.clone().find_map(|text| forbid.iter().find_map(|name| uses(text, name)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Family::{self, C, Java, JavaScript, Python, Rust};

    fn is_refused(family: Family, name: &str, source: &str) -> bool {
        let mut text = Text::new("a", source.into());
        text.read_as(family);
        first_use([&text].into_iter(), &[name.into()]).is_some()
    }

    #[test]
    fn a_call_or_an_import_is_refused() {
        for (family, name, source) in [
            (C, "qsort", "int main() { qsort(a, n, 4, f); }"),
            (C, "qsort", "void qsort(void *, int, int, void *);\nint main() { return 0; }"),
            (C, "qsort", "#define q qsort"),
            (C, "algorithm", "#include <algorithm>"),
            (C, "sort", "void sort(int *a) {\nstd::sort(a, a + 2); }"),
            (Python, "sorted", "for x in sorted(xs): pass"),
            (Python, "sort", "xs.sort()"),
            (Python, "heapq", "from heapq import heappush as push"),
            (Java, "Arrays.sort", "class A { void f() { Arrays . sort(a); } }"),
            (Java, "HashMap", "class A { Object m = new HashMap<>(); }"),
            (Rust, "sort", "fn main() { if v.sort() {} }"),
            (JavaScript, "fs", "const f = require('fs');"),
        ] {
            assert!(is_refused(family, name, source), "{source}");
        }
    }

    #[test]
    fn a_mention_or_an_own_definition_is_not() {
        for (family, name, source) in [
            (C, "qsort", "// qsort(a)\nint main() { puts(\"qsort(a)\"); my_qsort(a); }"),
            (C, "qsort", "static void qsort(int *a, int (*f)(int))\n{ qsort(a, f); }"),
            (Python, "sorted", "sorted = True\nif sorted: pass"),
            (Python, "sorted", "def sorted(xs): return xs\nsorted([])"),
            (Java, "sort", "class A { static int[] sort(int[] a) throws E { return sort(a); } }"),
        ] {
            assert!(!is_refused(family, name, source), "{source}");
        }
    }
}
