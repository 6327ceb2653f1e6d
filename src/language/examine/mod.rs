//! From a submission to a program: decode it, adapt it, and choose its language and entry point.
//! Nothing here needs a toolchain.

mod c;
mod data;
mod entry;
mod forbid;
mod functions;
mod go;
mod jvm;
mod names;
mod notebook;
mod plain;
mod provided;
mod rust;
mod scripts;
mod text;

pub use c::HEADERS;
pub use forbid::defined_in;
pub use provided::Setting;

use bytesize::ByteSize;

pub(super) use self::entry::several_entries;
use self::text::Text;
use super::caller::Target;
use super::{Family, Language, Languages, Program, SourceFile, Submission, not_source};
use crate::base::Fault;
use crate::files::MIB;

const SOURCE_LIMIT: u64 = 4 * MIB;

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
    pub fn examine(&self, submission: &Submission) -> Result<Program, Fault> {
        self.examine_in(submission, &Setting::default())
    }

    pub fn language_of(&self, submission: &Submission) -> Result<&Language, Fault> {
        Ok(self.decode(submission, &Setting::default())?.0)
    }

    fn decode(&self, submission: &Submission, setting: &Setting) -> Result<(&Language, Vec<Text>), Fault> {
        names::check(&submission.source.files)?;
        let wanted = submission.language.as_deref().map(|id| self.get(id)).transpose();
        let wanted = wanted.map_err(|cause| Fault::files(cause.to_string()))?;
        let mut texts = text::decode_all(submission, self, &setting.provided)?;
        names::restore_extensions(&mut texts, self, wanted);
        check_size(texts.iter().filter(|text| !text.is_provided && self.for_file(&text.name).is_some()))?;
        Ok((entry::choose_language(self, &texts, wanted, submission)?, texts))
    }

    /// Examines a submission that a problem's files have joined.
    pub fn examine_in(&self, submission: &Submission, setting: &Setting) -> Result<Program, Fault> {
        let (language, texts) = self.decode(submission, setting)?;
        let (mut sources, others): (Vec<Text>, Vec<Text>) =
            texts.into_iter().partition(|text| entry::belongs(text, language));
        let is_joined = setting.is_library || !setting.provided.is_empty();
        let headers =
            others.iter().filter(|text| is_joined && language.family == Family::C && c::is_header(text));
        if sources.iter().chain(headers).filter(|text| !text.is_provided).all(Text::is_empty) {
            sources.retain(|text| !text.is_provided);
            return Err(no_source(submission, &sources, self));
        }
        sources.iter_mut().for_each(|source| source.read_as(language.family));
        if let Some(syntax) = language.syntax {
            sources.iter_mut().for_each(|source| source.code = super::lexer::code_only(&source.text, syntax));
        }
        sources.iter_mut().for_each(|source| source.typed.clone_from(&source.text));
        let program = Program {
            language: language.id.clone(),
            provided: setting.provided.clone(),
            ..Program::default()
        };
        let mut draft = Draft { sources, others, entry: None, program };
        if !provided::take_entry(&mut draft, language, setting.is_library)? {
            entry::choose_entry(&mut draft, language, submission.entry.as_deref())?;
        }
        let target = Target::of(language, &setting.functions).filter(|_| !setting.functions.is_empty());
        if let Some(target) = target {
            functions::choose_home(&mut draft, target, &setting.functions, submission.entry.as_deref())?;
        }
        draft.arrange(language)?;
        let own = draft
            .sources
            .iter()
            .chain(&draft.others)
            .filter(|text| !text.is_provided && !text.code.is_empty());
        let is_built = |text: &&Text| text.is_unit || language.family != Family::Java;
        draft.program.rejection = forbid::first_use(own.filter(is_built), &setting.forbid);
        if let Some(target) = target {
            functions::add_caller(&mut draft, language, target, &setting.functions);
        }
        draft.program.add_flags(&setting.flags, language);
        data::set_aside(&mut draft, submission, self, language.family);
        Ok(draft.finish())
    }
}

impl Draft {
    /// Decides which sources the compiler is given, and under what names.
    fn arrange(&mut self, language: &Language) -> Result<(), Fault> {
        self.sources.iter_mut().for_each(|source| source.is_unit = true);
        match language.family {
            Family::C => c::arrange(self),
            Family::Rust => rust::arrange(self),
            Family::Go => go::arrange(self),
            Family::Java => jvm::arrange_java(self)?,
            Family::Kotlin => jvm::arrange_kotlin(self),
            Family::Plain => plain::arrange(self, language),
            Family::Python | Family::JavaScript => {}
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

fn check_size<'a>(sources: impl Iterator<Item = &'a Text>) -> Result<(), Fault> {
    let mut total = 0;
    for source in sources {
        total += source.text.len() as u64;
        if total > SOURCE_LIMIT {
            let (name, limit) = (&source.own_name, ByteSize(SOURCE_LIMIT));
            return Err(Fault::files(format!(
                "{name}: takes the source code past the limit of {limit}; send less"
            )));
        }
    }
    Ok(())
}

/// Says what was sent, when none of it is a program.
fn no_source(submission: &Submission, empty_sources: &[Text], languages: &Languages) -> Fault {
    const REMEDY: &str = "send the program's source code, saved as plain text";
    let files = &submission.source.files;
    let described =
        |file: &SourceFile| not_source::describe(file).map(|kind| format!("{}: is {kind}", file.name));
    let mut causes: Vec<String> =
        empty_sources.iter().map(|text| format!("{}: is empty", text.own_name)).collect();
    causes.extend(files.iter().filter_map(described));
    causes.truncate(5);
    let names = names::list(files.iter().map(|file| file.name.as_str()));
    match (&files[..], &submission.language) {
        _ if !causes.is_empty() => Fault::files(format!("{}; {REMEDY}", causes.join("; "))),
        ([], _) => Fault::files(format!("the submission is empty; {REMEDY}")),
        ([file], _) if file.bytes.trim_ascii().is_empty() => {
            Fault::files(format!("{names}: is empty; {REMEDY}"))
        }
        (_, Some(language)) => Fault::files(format!("{names}: none is a source file in {language}"))
            .with_flag_remedy("check --lang"),
        (_, None) => Fault::files(format!("{names}: unknown language; give the source its usual extension"))
            .with_flag_remedy(format!("or choose with --lang from {}", languages.ids())),
    }
}

#[cfg(test)]
mod tests;
