//! Languages that the table alone describes, by the patterns `main` and `module`.

use regex_lite::Regex;

use super::Draft;
use super::entry::Start;
use super::text::Text;
use crate::language::Language;

/// The table has checked the patterns.
fn pattern(text: &Option<String>) -> Option<Regex> {
    Regex::new(text.as_ref()?).ok()
}

pub fn starts(sources: &[Text], language: &Language) -> Vec<Start> {
    let (main, module) = (pattern(&language.main), pattern(&language.module));
    let start = |source: &Text| {
        let is_named = |other: &Text| {
            let quoted =
                ['"', '\'', '/'].into_iter().flat_map(|open| ['"', '\'', '.'].map(|close| (open, close)));
            let mut names = quoted.map(|(open, close)| format!("{open}{}{close}", source.stem()));
            other.name != source.name && names.any(|name| other.text.contains(&name))
        };
        match &main {
            Some(main) if main.is_match(&source.text) => Start::Likely,
            Some(_) => Start::No,
            None if module.as_ref().is_some_and(|module| module.is_match(&source.text)) => Start::No,
            None if sources.iter().any(is_named) => Start::Unlikely,
            None => Start::Likely,
        }
    };
    sources.iter().map(start).collect()
}

/// A compiler finds a module by its file's name.
pub fn arrange(draft: &mut Draft, language: &Language) {
    let Some(module) = pattern(&language.module) else { return };
    for index in 0..draft.sources.len() {
        let name = module
            .captures(&draft.sources[index].text)
            .and_then(|it| Some(it.get(1)?.as_str().to_lowercase()));
        let name = name.unwrap_or_else(|| super::names::plain(draft.sources[index].stem(), &['_']));
        draft.rename(index, &name);
    }
}
