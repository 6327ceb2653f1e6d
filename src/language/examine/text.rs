//! One text file of a submission: decoded, and cleaned of what pasting left in it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Program, notebook};
use crate::base::Fault;
use crate::files::text::{self, Encoding, UTF_8, printable_line, unix_lines};
use crate::language::{Family, Lack, Languages, SourceFile, Submission, lexer, not_source};

const ODD_SPACES: [char; 6] = ['\u{a0}', '\u{2002}', '\u{2003}', '\u{2007}', '\u{202f}', '\u{3000}'];
const ZERO_WIDTH: [char; 3] = ['\u{200b}', '\u{2060}', '\u{feff}'];
const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

#[derive(Clone, Default)]
pub struct Text {
    /// The name that the student gave it.
    pub own_name: String,
    /// The name that it is built under.
    pub name: String,
    pub text: String,
    /// A source's text before Minos added to it.
    pub typed: String,
    /// The text without comments and literals; empty until it is read as code.
    pub code: String,
    /// Whether the compiler is given it by name.
    pub is_unit: bool,
    /// Whether it is the problem's, and not the student's.
    pub is_provided: bool,
    pub notes: Vec<String>,
    has_replaced_bytes: bool,
    garbled: Garbled,
}

/// The worst place at which a source has bytes that could not be decoded.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Garbled {
    #[default]
    Nowhere,
    /// It may change what the program prints.
    InLiteral,
    /// It may also keep the program from compiling.
    InCode,
}

/// The files as text, without documents and executables. A notebook counts only where no source was sent.
pub fn decode_all(
    submission: &Submission,
    languages: &Languages,
    provided: &BTreeSet<String>,
) -> Result<Vec<Text>, Fault> {
    let encoding =
        text::encoding(submission.encoding.as_deref()).map_err(|cause| Fault::files(cause.to_string()))?;
    let files = &submission.source.files;
    let plain = files.iter().filter(|file| not_source::describe(file).is_none());
    let decode = |file: &SourceFile| match provided.contains(&file.name) {
        true => Text { is_provided: true, ..Text::decode(file, UTF_8) },
        false => Text::decode(file, encoding),
    };
    let mut texts: Vec<Text> = plain.map(decode).collect();
    if texts.iter().all(|text| text.is_provided || languages.for_file(&text.name).is_none()) {
        texts.extend(files.iter().filter_map(|file| {
            let text = Text::new(&file.name, notebook::python(file)?);
            Some(Text { name: format!("{}{}.py", text.folder(), text.stem()), ..text })
        }));
    }
    Ok(texts)
}

impl Text {
    fn decode(file: &SourceFile, encoding: &'static Encoding) -> Self {
        let (text, used, has_replaced_bytes) =
            declared_encoding(file).unwrap_or(encoding).decode(&file.bytes);
        let mut decoded = Self { has_replaced_bytes, ..Self::new(&file.name, unix_lines(&text)) };
        if used != UTF_8 {
            decoded.notes.push(format!("read as {}", used.name()));
        } else if Encoding::for_bom(&file.bytes).is_some() {
            decoded.notes.push("byte-order mark removed".into());
        }
        if has_replaced_bytes {
            decoded.notes.push(format!("bytes that are not {} were replaced", used.name()));
        }
        decoded
    }

    pub fn new(name: &str, text: String) -> Self {
        Self { own_name: name.into(), name: name.into(), text, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// The folder, with its last slash; empty at the top.
    pub fn folder(&self) -> &str {
        self.name.rfind('/').map_or("", |slash| &self.name[..=slash])
    }

    pub fn file_name(&self) -> &str {
        &self.name[self.folder().len()..]
    }

    pub fn stem(&self) -> &str {
        self.file_name().rsplit_once('.').map_or(self.file_name(), |(stem, _)| stem)
    }

    pub fn with_stem(&self, stem: &str) -> String {
        format!("{}{stem}{}", self.folder(), &self.file_name()[self.stem().len()..])
    }

    /// Whether it lies, at any depth, in a folder with one of these names.
    pub fn is_within(&self, folders: &[&str]) -> bool {
        self.folder().split('/').any(|folder| folders.contains(&folder))
    }

    /// Finds the code in the text. Odd spaces there show that it was pasted, literals and all;
    /// a file that has them only in literals and comments means them.
    pub fn read_as(&mut self, family: Family) {
        self.code = lexer::code_only(&self.text, family);
        self.garbled = self.find_garbled(family);
        if matches!(family, Family::Plain | Family::JavaScript) {
            return;
        }
        if self.code.contains(ODD_SPACES) || self.code.contains(ZERO_WIDTH) {
            self.text = self.text.replace(ODD_SPACES, " ").replace(ZERO_WIDTH, "");
            self.code = lexer::code_only(&self.text, family);
            self.notes
                .push("no-break spaces and other invisible characters were read as plain spaces".into());
        }
    }

    /// Comments do not count, nor do Python's docstrings.
    fn find_garbled(&self, family: Family) -> Garbled {
        const REPLACED: char = char::REPLACEMENT_CHARACTER;
        // UTF-16 without its mark is valid UTF-8, with a zero in every other byte.
        if self.code.contains('\0') {
            return Garbled::InCode;
        } else if !self.has_replaced_bytes {
            return Garbled::Nowhere;
        }
        // Half of a character can be a backslash, which joins lines or hides a closing quote.
        let joins_lines = family == Family::C && self.text.contains("\u{fffd}\\\n");
        let of_span = |span: std::ops::Range<usize>| {
            let (before, token) = (&self.text[..span.start], &self.text[span]);
            let is_docstring = || {
                let is_long = token.starts_with("\"\"\"") || token.starts_with("'''");
                let follows = before.trim_end().chars().next_back();
                family == Family::Python
                    && is_long
                    && !matches!(follows, Some('(' | '[' | ',' | '=' | '+'))
                    && before.rsplit('\n').next().is_some_and(|line| line.trim().is_empty())
            };
            let is_character =
                token.starts_with('\'') && !matches!(family, Family::Python | Family::JavaScript);
            match token {
                _ if !token.contains(REPLACED) || is_docstring() => Garbled::Nowhere,
                _ if token.starts_with(REPLACED) || is_character || token.contains("\u{fffd}\\") => {
                    Garbled::InCode
                }
                _ => Garbled::InLiteral,
            }
        };
        let spans = lexer::spans(&self.text, family).into_iter().map(of_span);
        spans.chain(joins_lines.then_some(Garbled::InCode)).max().unwrap_or_default()
    }

    fn curly_quote(&self) -> Option<String> {
        let (number, line) = self.code.lines().enumerate().find(|(_, line)| line.contains(CURLY_QUOTES))?;
        let written = self.text.lines().nth(number)?;
        let (before, from_quote) = written.split_at_checked(line.find(CURLY_QUOTES)?)?;
        Some(format!(
            "{}:{}:{}: {} is a curly quote, as word processors and web pages make; type a straight one, \" or '",
            self.own_name,
            number + 1,
            before.chars().count() + 1,
            from_quote.chars().next()?
        ))
    }

    pub fn add_to(self, program: &mut Program) {
        let own_name = printable_line(&self.own_name);
        // What befell a README is of no interest.
        if !self.code.is_empty() && !self.is_provided {
            program.notes.extend(self.notes.iter().map(|note| format!("{own_name}: {note}")));
            program.compile_hints.extend(self.curly_quote());
            if self.garbled >= Garbled::InLiteral {
                let lack = program.lack.insert(Lack::of_encoding(&own_name));
                program.hints.push(lack.message.clone());
            }
            if self.garbled == Garbled::InCode {
                program.compile_lack = Some(Lack::of_encoding(&own_name));
                program.compile_hints.push(Lack::of_encoding(&own_name).message);
            }
        }
        if self.is_unit {
            program.units.push(self.name.clone());
        }
        if !self.typed.is_empty() && self.typed != self.text {
            program.typed.insert(self.name.clone(), self.typed);
        }
        if self.name != self.own_name {
            program.own_names.insert(self.name.clone(), self.own_name);
        }
        program.files.push(SourceFile::new(self.name, self.text));
    }
}

/// Python lets one of a file's first two lines name its encoding.
fn declared_encoding(file: &SourceFile) -> Option<&'static Encoding> {
    static CODING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\A(?:[ \t]*(?:#.*)?\r?\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")
            .expect("the pattern is valid")
    });
    file.name.to_lowercase().contains(".py").then_some(())?;
    let start = String::from_utf8_lossy(&file.bytes[..file.bytes.len().min(1000)]);
    let name = CODING.captures(&start)?[1].to_lowercase();
    // Python's names for those that the web knows by others.
    let name = match name.replace(['-', '_'], "").as_str() {
        "cp932" => "shift_jis".into(),
        "cp936" => "gbk".into(),
        "cp949" => "euc-kr".into(),
        "cp950" => "big5".into(),
        "latin9" => "iso-8859-15".into(),
        // The web reads ASCII as Windows-1252.
        "ascii" | "usascii" => "utf-8".into(),
        _ => name,
    };
    let labels = [name.clone(), name.replace('_', "-"), name.replace(['-', '_'], "")];
    labels.iter().find_map(|label| text::encoding(Some(label)).ok()).map(Encoding::output_encoding)
}
