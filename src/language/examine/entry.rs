//! Chooses the language of a submission, and the file that it starts in.

use super::text::Text;
use super::{Draft, c, go, jvm, names, no_source, plain, rust, scripts};
use crate::base::Fault;
use crate::language::{Family, Language, Languages, Submission};

/// How sure it is that a program starts in a file. The surest files are the candidates.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Start {
    No,
    /// A test, a build script, or a `main` that may be compiled out.
    Unlikely,
    Likely,
    /// Named by the language's own convention.
    Declared,
}

/// Whether a file is one of a language's sources. A C++ program may have parts in C.
pub fn belongs(text: &Text, language: &Language) -> bool {
    language.owns(&text.name) || language.family == Family::C && text.name.ends_with(".c")
}

pub fn starts(sources: &[Text], language: &Language) -> Vec<Start> {
    match language.family {
        Family::C => c::starts(sources),
        Family::Python => scripts::python_starts(sources),
        Family::JavaScript => scripts::javascript_starts(sources),
        Family::Rust => sources.iter().map(rust::start).collect(),
        Family::Go => sources.iter().map(go::start).collect(),
        Family::Java | Family::Kotlin => sources.iter().map(jvm::start).collect(),
        Family::Plain => plain::starts(sources, language),
    }
}

fn surest<T>(options: impl IntoIterator<Item = (T, Start)>) -> Vec<T> {
    let options: Vec<_> = options.into_iter().collect();
    let best = options.iter().map(|(_, start)| *start).max();
    options.into_iter().filter(|(_, start)| Some(*start) == best).map(|(option, _)| option).collect()
}

pub fn several_entries<'a>(names: impl Iterator<Item = &'a str>) -> Fault {
    Fault::files(format!("more than one possible entry point: {}", names::list(names)))
        .with_flag_remedy("choose one with --entry")
}

/// The files that `--entry` may mean: by their whole name, or else by its last parts or its stem.
pub fn named(texts: &[Text], entry: &str) -> Vec<usize> {
    let entry = entry.trim_start_matches("./").replace('\\', "/");
    let matching =
        |test: &dyn Fn(&Text) -> bool| (0..texts.len()).filter(|&index| test(&texts[index])).collect();
    let ways: [Vec<usize>; 3] = [
        matching(&|text| text.own_name == entry),
        matching(&|text| {
            text.own_name.ends_with(&format!("/{entry}")) || entry.ends_with(&format!("/{}", text.own_name))
        }),
        matching(&|text| text.stem() == entry),
    ];
    ways.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
}

pub fn choose_language<'a>(
    languages: &'a Languages,
    texts: &[Text],
    wanted: Option<&'a Language>,
    submission: &Submission,
) -> Result<&'a Language, Fault> {
    if let Some(language) = wanted {
        return Ok(language);
    }
    let language_of = |text: &Text| languages.for_file(&text.name);
    let mut present: Vec<&Language> = languages.all().iter().collect();
    present.retain(|language| texts.iter().filter_map(language_of).any(|found| found.id == language.id));
    let has_cpp = present.iter().any(|language| language.family == Family::C && !language.owns("main.c"));
    present.retain(|language| !(has_cpp && language.owns("main.c")));

    let chosen = submission.entry.as_deref().map(|entry| named(texts, entry)).unwrap_or_default();
    if let Some(language) = chosen.iter().find_map(|&index| language_of(&texts[index])) {
        return Ok(language);
    }
    match present[..] {
        [] => Err(no_source(submission, &[], languages)),
        [only] => Ok(only),
        _ => language_with_entry(&present, texts),
    }
}

fn language_with_entry<'a>(present: &[&'a Language], texts: &[Text]) -> Result<&'a Language, Fault> {
    let mut options = Vec::new();
    for &language in present {
        let mut sources: Vec<Text> = texts.iter().filter(|text| belongs(text, language)).cloned().collect();
        sources.iter_mut().for_each(|source| source.read_as(language.family));
        let starts = starts(&sources, language).into_iter().map(|start| start.min(Start::Likely));
        options.extend(sources.into_iter().map(|source| (language, source.own_name)).zip(starts));
    }
    let options = surest(options);
    match options.first() {
        Some(&(first, _)) if options.iter().all(|(language, _)| language.id == first.id) => Ok(first),
        _ => Err(several_entries(options.iter().map(|(_, name)| name.as_str()))),
    }
}

pub fn choose_entry(draft: &mut Draft, language: &Language, entry: Option<&str>) -> Result<(), Fault> {
    let (sources, family) = (&draft.sources, language.family);
    let is_jvm = matches!(family, Family::Java | Family::Kotlin);
    let starts = starts(sources, language);
    let options = match entry {
        Some(entry) => named(sources, entry),
        None => surest(starts.iter().copied().enumerate().filter(|(index, _)| !sources[*index].is_provided)),
    };
    match (&options[..], entry) {
        ([only], _) => draft.entry = Some(*only),
        ([], Some(class)) if is_jvm => draft.program.main_class = Some(class.to_owned()),
        ([], _) => {
            let names = names::list(sources.iter().map(|source| source.own_name.as_str()));
            return Err(Fault::files(format!(
                "--entry {}: no such source; choose from {names}",
                entry.unwrap_or_default()
            )));
        }
        // The compiled classes will tell.
        (_, None) if is_jvm => {}
        // The linker will tell, should a macro hide `main`.
        (_, None) if family == Family::C && starts[options[0]] == Start::No => {}
        _ => return Err(several_entries(options.iter().map(|&index| sources[index].own_name.as_str()))),
    }
    Ok(())
}
