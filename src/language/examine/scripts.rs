//! Python and JavaScript have no `main`: a program starts in the file that does something and is not imported.

use std::collections::HashSet;

use super::entry::Start;
use super::text::Text;
use crate::language::lexer;

fn is_support(source: &Text) -> bool {
    let stem = source.stem();
    matches!(stem, "setup" | "conftest" | "__init__" | "test" | "tests")
        || stem.starts_with("test_")
        || ["_test", ".test", ".spec", ".config"].iter().any(|end| stem.ends_with(end))
        || source.is_within(&["test", "tests"])
}

/// Ranks each file, given what the files import and whether one does more than define things.
fn starts(sources: &[Text], imports: fn(&Text) -> Vec<&str>, acts: fn(&Text) -> bool) -> Vec<Start> {
    let programs = sources.iter().filter(|source| !is_support(source) || source.stem() == "__init__");
    let imported: HashSet<&str> = programs
        .flat_map(|source| imports(source).into_iter().filter(|name| *name != source.stem()))
        .collect();
    let start = |source: &Text| match source.stem() {
        _ if source.is_empty() || !acts(source) => Start::No,
        "__main__" => Start::Declared,
        stem if is_support(source) || imported.contains(stem) => Start::Unlikely,
        _ => Start::Likely,
    };
    sources.iter().map(start).collect()
}

pub fn python_starts(sources: &[Text]) -> Vec<Start> {
    starts(sources, python_imports, python_acts)
}

/// Every word of an import statement; any of them may be a module.
fn python_imports(source: &Text) -> Vec<&str> {
    let lines = source.code.lines().filter(|line| lexer::tokens(line).any(|token| token == "import"));
    lines.flat_map(|line| lexer::tokens(line).take_while(|token| *token != ";")).collect()
}

fn python_acts(source: &Text) -> bool {
    source.code.lines().filter(|line| line.starts_with(lexer::is_word)).any(|line| {
        match lexer::tokens(line).next() {
            Some("def" | "class" | "async") => false,
            Some("import" | "from") => line.contains(';'),
            Some("if" | "for" | "while" | "try" | "with") => true,
            _ => line.split('=').next().is_some_and(|start| start.contains('(')) || line.contains("input("),
        }
    })
}

pub fn javascript_starts(sources: &[Text]) -> Vec<Start> {
    // A browser's scripts come along with generated documentation, such as Javadoc.
    let is_for_node = |source: &Text| !["document.", "window."].iter().any(|it| source.code.contains(it));
    starts(sources, javascript_imports, is_for_node)
}

/// The stems of the relative paths in quotes, and `index`, which importing a folder means.
fn javascript_imports(source: &Text) -> Vec<&str> {
    let literals = source.code.match_indices('"').filter_map(|(quote, _)| source.text.get(quote + 1..));
    let paths = literals.filter(|it| it.starts_with("./") || it.starts_with("../"));
    let names = paths.filter_map(|path| path.split(['"', '\'', '`', '\n']).next()?.rsplit('/').next());
    names.flat_map(|name| name.rsplit_once('.').map_or([name, "index"], |(stem, _)| [stem, name])).collect()
}
