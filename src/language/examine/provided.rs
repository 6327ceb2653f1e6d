//! What a problem adds to a submission: its files, its flags and its forbidden names.

use std::collections::BTreeSet;

use super::entry::{self, Start};
use super::text::Text;
use super::{Draft, c, names};
use crate::base::{Blame, Fault};
use crate::language::{Family, Language, lexer};

/// A provided file of such a name is the entry point, where several could be.
const DRIVER_NAMES: [&str; 5] = ["main", "__main__", "grader", "driver", "stub"];
const SET_ASIDE: &str = "student_main";

#[derive(Default)]
pub struct Setting {
    /// The names of the submission's files that are the problem's.
    pub provided: BTreeSet<String>,
    pub flags: Vec<String>,
    pub forbid: Vec<String>,
    /// Whether a suite's harness starts the program, so that it needs no entry point.
    pub is_library: bool,
    /// What Minos calls, in a function task.
    pub functions: Vec<crate::grammar::Function>,
}

/// Returns whether the problem has the entry point. Any `main` of the student's is then set aside.
pub fn take_entry(draft: &mut Draft, language: &Language, is_library: bool) -> Result<bool, Fault> {
    if !is_library && !draft.sources.iter().any(|source| source.is_provided) {
        return Ok(false);
    }
    let starts = entry::starts(&draft.sources, language);
    let is_driver = |index: &usize| DRIVER_NAMES.contains(&&*draft.sources[*index].stem().to_lowercase());
    // A script of such a name is meant to be run, even if all that it does is to import.
    let is_script = matches!(language.family, Family::Python | Family::JavaScript);
    let mut options: Vec<usize> =
        (0..starts.len()).filter(|&index| draft.sources[index].is_provided).collect();
    options.retain(|index| starts[*index] >= Start::Likely || is_script && is_driver(index));
    if options.iter().any(is_driver) {
        options.retain(is_driver);
    }
    match options[..] {
        _ if is_library => {}
        [] => return Ok(false),
        [only] => draft.entry = Some(only),
        _ => {
            let names = names::list(options.iter().map(|&index| draft.sources[index].own_name.as_str()));
            let message =
                format!("the problem provides several entry points: {names}; name one of them `main`");
            return Err(Fault::new(Blame::Problem, message));
        }
    }
    let included = c::included_names(draft.sources.iter());
    for (index, source) in draft.sources.iter_mut().enumerate() {
        let is_included = included.contains(&source.file_name().to_lowercase());
        if Some(index) == draft.entry || source.is_provided && !is_library {
            continue;
        }
        match language.family {
            Family::C if !c::has_main(&source.code) => {}
            // The linker then prefers the other, and this one still compiles as a `main`.
            Family::C if !is_included => {
                source.text += "\n#pragma weak main\n";
                source.code = source.code.replace("main", "____");
            }
            Family::C | Family::Go => rename(source, "main", language.family),
            Family::Plain if language.main.is_some() && starts[index] != Start::No => {
                rename(source, "Main", language.family);
            }
            _ => {}
        }
    }
    Ok(true)
}

/// Renames the function `name`, and its calls.
pub fn rename(source: &mut Text, name: &str, family: Family) {
    let is_it = |span: &std::ops::Range<usize>| {
        source.text[span.clone()] == *name && source.text[span.end..].trim_start().starts_with('(')
    };
    let spans: Vec<_> = lexer::spans(&source.text, family).into_iter().filter(is_it).collect();
    spans.into_iter().rev().for_each(|span| source.text.replace_range(span, SET_ASIDE));
    source.code = lexer::code_only(&source.text, family);
}
