//! One text file of a submission: decoded, and cleaned of what pasting left in it.

use encoding_rs::{Encoding, UTF_8};

use super::{Program, Unjudgeable};
use crate::files::text::{printable_line, unix_lines};
use crate::language::{Family, SourceFile, Submission, lexer, not_source};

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
    /// The text without comments and literals; empty until it is read as code.
    pub code: String,
    /// Whether the compiler is given it by name.
    pub is_unit: bool,
    pub notes: Vec<String>,
    has_replaced_bytes: bool,
}

/// The files that are text. Documents and other binary files play no part in a build.
pub fn decode_all(submission: &Submission) -> Result<Vec<Text>, Unjudgeable> {
    let encoding = match &submission.encoding {
        None => UTF_8,
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            Unjudgeable(format!(
                "`{label}` is not a known encoding; try one like windows-1252, gbk or shift_jis"
            ))
        })?,
    };
    let files = submission.source.files.iter().filter(|file| not_source::describe(file).is_none());
    let (binary, texts): (Vec<Text>, Vec<Text>) =
        files.map(|file| Text::decode(file, encoding)).partition(Text::is_binary);
    match binary.first() {
        Some(file) if texts.is_empty() => Err(Unjudgeable(format!(
            "{}: is a binary file, or UTF-16 without its mark; send the source code as UTF-8, or try --encoding utf-16le",
            file.own_name
        ))),
        _ => Ok(texts),
    }
}

impl Text {
    fn decode(file: &SourceFile, encoding: &'static Encoding) -> Self {
        let (text, used, has_replaced_bytes) = encoding.decode(&file.bytes);
        let mut decoded = Self { has_replaced_bytes, ..Self::new(&file.name, unix_lines(&text)) };
        if used != UTF_8 {
            decoded.notes.push(format!("read as {}", used.name()));
        } else if Encoding::for_bom(&file.bytes).is_some() {
            decoded.notes.push("byte-order mark removed".into());
        }
        if has_replaced_bytes {
            decoded.notes.push(format!("bytes that are not {} were replaced", used.name()));
            // Half of a Shift JIS or GBK character can be a backslash, which would join the next line to a comment.
            decoded.text = decoded.text.replace("\u{fffd}\\\n", "\u{fffd}\n");
        }
        decoded
    }

    pub fn new(name: &str, text: String) -> Self {
        Self { own_name: name.into(), name: name.into(), text, ..Self::default() }
    }

    fn is_binary(&self) -> bool {
        self.text.bytes().take(64).any(|byte| byte == 0) || self.text.matches('\0').count() > 8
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
        if !self.code.is_empty() {
            program.notes.extend(self.notes.iter().map(|note| format!("{own_name}: {note}")));
            program.compile_hints.extend(self.curly_quote());
            if self.has_replaced_bytes {
                let hint = format!(
                    "{own_name} has bytes that could not be decoded; save it as UTF-8, \
                     or name its encoding with --encoding (such as windows-1252 or gbk)"
                );
                program.compile_hints.push(hint.clone());
                program.hints.push(hint);
            }
        }
        if self.is_unit {
            program.units.push(self.name.clone());
        }
        if self.name != self.own_name {
            program.own_names.insert(self.name.clone(), self.own_name);
        }
        program.files.push(SourceFile::new(self.name, self.text));
    }
}
