//! From a submission to a program: decode it, adapt it, and choose its language and entry point.
//! Nothing here needs a toolchain.

mod c;
mod entry;
mod go;
mod jvm;
mod names;
mod notebook;
mod rust;
mod scripts;
mod text;

pub use c::HEADERS;

use std::collections::BTreeMap;

use bytesize::ByteSize;

pub(super) use self::entry::several_entries;
use self::text::Text;
use super::{Family, Lack, Language, Languages, SourceFile, Submission, not_source};
use crate::files::MIB;
use crate::files::text::printable;

const SOURCE_LIMIT: u64 = 4 * MIB;

/// A submission that cannot be judged as it stands, and why. It is no verdict.
#[derive(Debug, thiserror::Error)]
#[error("{}", printable(.0))]
pub struct Unjudgeable(pub String);

/// A submission that is ready to build.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub language: String,
    /// The files as adapted. A caller may add more for them to include.
    pub files: Vec<SourceFile>,
    /// What had to be adapted.
    pub notes: Vec<String>,
    /// Extra flags. One such as `--edition=2024` or `-std=c++20` settles the dialect.
    pub flags: Vec<String>,
    /// The file that the program starts in. On the JVM, that may be known only after the build.
    pub entry: Option<String>,
    /// The class that `--entry` named.
    pub(super) main_class: Option<String>,
    /// The files that the compiler is given.
    pub(super) units: Vec<String>,
    /// The student's own name for each file that is built under another.
    pub(super) own_names: BTreeMap<String, String>,
    /// Likely causes, to be said if the program is rejected.
    pub(super) hints: Vec<String>,
    /// Likely causes, to be said if it does not compile.
    pub(super) compile_hints: Vec<String>,
    /// What may explain any failed test.
    pub lack: Option<Lack>,
    /// What may explain a compile error.
    pub(super) compile_lack: Option<Lack>,
    /// Whether every unit starts with `#include <bits/stdc++.h>`.
    pub(super) starts_with_all_headers: bool,
}

/// The files of a program in the making.
struct Draft {
    /// Sources in the chosen language.
    sources: Vec<Text>,
    /// Other text: headers, manifests and data.
    others: Vec<Text>,
    /// An index into `sources`.
    entry: Option<usize>,
    program: Program,
}

impl Languages {
    pub fn examine(&self, submission: &Submission) -> Result<Program, Unjudgeable> {
        names::check(&submission.source.files)?;
        let wanted = submission.language.as_deref().map(|id| self.get(id)).transpose();
        let wanted = wanted.map_err(|cause| Unjudgeable(cause.to_string()))?;
        let mut texts = text::decode_all(submission, self)?;
        names::restore_extensions(&mut texts, self, wanted);
        check_size(texts.iter().filter(|text| self.for_file(&text.name).is_some()))?;
        let language = entry::choose_language(self, &texts, wanted, submission)?;

        let (mut sources, others): (Vec<Text>, _) =
            texts.into_iter().partition(|text| entry::belongs(text, language));
        if sources.iter().all(Text::is_empty) {
            return Err(no_source(submission, &sources, self));
        }
        sources.iter_mut().for_each(|source| source.read_as(language.family));
        let program = Program { language: language.id.clone(), ..Program::default() };
        let mut draft = Draft { sources, others, entry: None, program };
        entry::choose_entry(&mut draft, language.family, submission.entry.as_deref())?;
        draft.arrange(language)?;
        Ok(draft.finish())
    }
}

impl Draft {
    /// Decides which sources the compiler is given, and under what names.
    fn arrange(&mut self, language: &Language) -> Result<(), Unjudgeable> {
        self.sources.iter_mut().for_each(|source| source.is_unit = true);
        match language.family {
            Family::C => c::arrange(self),
            Family::Rust => rust::arrange(self),
            Family::Go => go::arrange(self),
            Family::Java => jvm::arrange_java(self)?,
            Family::Kotlin => jvm::arrange_kotlin(self),
            Family::Python | Family::JavaScript | Family::Plain => {}
        }
        Ok(())
    }

    /// Gives a source a new name in its folder, or a numbered one if that is taken.
    fn rename(&mut self, index: usize, stem: &str) {
        let source = &self.sources[index];
        if source.stem() == stem {
            return;
        }
        let numbered = (2..).map(|number| source.with_stem(&format!("{stem}{number}")));
        let is_free =
            |name: &String| self.sources.iter().chain(&self.others).all(|other| other.name != *name);
        let free = std::iter::once(source.with_stem(stem)).chain(numbered).find(is_free);
        self.sources[index].name = free.unwrap_or_default();
    }

    /// Renames the units to what every compiler takes.
    fn simplify_names(&mut self, keep: &[char]) {
        for index in 0..self.sources.len() {
            if self.sources[index].is_unit {
                self.rename(index, &names::plain(self.sources[index].stem(), keep));
            }
        }
    }

    fn finish(self) -> Program {
        let Draft { sources, others, entry, mut program } = self;
        program.entry = entry.map(|index| sources[index].name.clone());
        for text in sources.into_iter().chain(others) {
            text.add_to(&mut program);
        }
        program
    }
}

fn check_size<'a>(sources: impl Iterator<Item = &'a Text>) -> Result<(), Unjudgeable> {
    let mut total = 0;
    for source in sources {
        total += source.text.len() as u64;
        if total > SOURCE_LIMIT {
            let (name, limit) = (&source.own_name, ByteSize(SOURCE_LIMIT));
            return Err(Unjudgeable(format!(
                "{name}: takes the source code past the limit of {limit}; send less"
            )));
        }
    }
    Ok(())
}

/// Says what was sent, when none of it is a program.
fn no_source(submission: &Submission, empty_sources: &[Text], languages: &Languages) -> Unjudgeable {
    const REMEDY: &str = "send the program's source code, saved as plain text";
    let files = &submission.source.files;
    let described =
        |file: &SourceFile| not_source::describe(file).map(|kind| format!("{}: is {kind}", file.name));
    let mut causes: Vec<String> =
        empty_sources.iter().map(|text| format!("{}: is empty", text.own_name)).collect();
    causes.extend(files.iter().filter_map(described));
    causes.truncate(5);
    Unjudgeable(match &files[..] {
        _ if !causes.is_empty() => format!("{}; {REMEDY}", causes.join("; ")),
        [] => format!("the submission is empty; {REMEDY}"),
        [file] if file.bytes.trim_ascii().is_empty() => format!("{}: is empty; {REMEDY}", file.name),
        _ => {
            let names = names::list(files.iter().map(|file| file.name.as_str()));
            match &submission.language {
                Some(language) => format!("{names}: none is a source file in {language}; check --lang"),
                None => format!(
                    "{names}: unknown language; give the source its usual extension, or choose with --lang from {}",
                    languages.ids()
                ),
            }
        }
    })
}

#[cfg(test)]
mod tests;
