//! The common subset of LaTeX, as ICPC and Polygon statements use it. The rest shows as its source.
//!
//! Paragraphs are only ever opened: the sanitiser's HTML parser closes them.

mod commands;
mod cursor;
mod environments;
mod macros;
mod tokens;
mod vocabulary;

use std::collections::HashMap;

use anyhow::{Result, ensure};

use self::cursor::{Cursor, is_command};
use self::macros::Macro;
use self::tokens::{Token, source_of, tokenise};
use super::folder::Folder;
use super::{escape, maths, preformatted};

const DEPTH_LIMIT: usize = 40;
/// In characters, each counted once more for every group or macro around it.
const WORK_LIMIT: usize = 2_000_000;
const OUTPUT_LIMIT: usize = 8 << 20;

pub fn to_html(source: &str, folder: &Folder) -> Result<String> {
    let is_cyrillic = |character: &char| ('а'..='я').contains(character);
    let mut converter = Converter {
        folder,
        html: "<p>".into(),
        macros: HashMap::new(),
        footnotes: Vec::new(),
        in_russian: source.chars().filter(is_cyrillic).count() * 10 > source.len(),
        in_code: false,
        depth: 0,
        work_left: WORK_LIMIT,
    };
    converter.convert(&tokenise(source))?;
    let Converter { mut html, footnotes, .. } = converter;
    if !footnotes.is_empty() {
        html += &format!("<ol class=\"footnotes\"><li>{}</ol>", footnotes.join("<li>"));
    }
    Ok(html)
}

struct Converter<'a> {
    folder: &'a Folder,
    html: String,
    macros: HashMap<String, Macro>,
    footnotes: Vec<String>,
    in_russian: bool,
    /// Quotes and dashes in code stay as they were typed.
    in_code: bool,
    depth: usize,
    work_left: usize,
}

impl Converter<'_> {
    /// Converts one scope: what `\bf` and its like begin in it ends with it.
    fn convert(&mut self, tokens: &[Token]) -> Result<()> {
        self.enter(tokens)?;
        let was_in_code = self.in_code;
        let mut declared = Vec::new();
        let mut cursor = Cursor(tokens);
        while let Some(token) = cursor.take() {
            match token {
                Token::Command(name) if let Some(tag) = vocabulary::declaration(name) => {
                    cursor.skip_spaces();
                    if !declared.contains(&tag) {
                        self.html.extend(["<", tag, ">"]);
                        self.in_code |= tag == "code";
                        declared.push(tag);
                    }
                }
                Token::Command(name) => self.command(name, &mut cursor)?,
                Token::Begin(name) => self.environment(name, cursor.body(name))?,
                Token::Open => self.convert(cursor.group())?,
                Token::Close | Token::End(_) => {}
                Token::Paragraph => self.html += "<p>",
                Token::Verbatim { text, block: true } => self.block(&preformatted("", text)),
                Token::Verbatim { text, .. } => self.html.extend(["<code>", &escape(text), "</code>"]),
                Token::Char('$') => self.dollars(&mut cursor)?,
                Token::Char(character) => self.character(*character, &mut cursor),
            }
        }
        self.html.extend(declared.iter().rev().flat_map(|tag| ["</", tag, ">"]));
        self.in_code = was_in_code;
        self.depth -= 1;
        Ok(())
    }

    fn enter(&mut self, tokens: &[Token]) -> Result<()> {
        self.depth += 1;
        ensure!(
            self.depth <= DEPTH_LIMIT,
            "nests more than {DEPTH_LIMIT} deep; look for an unclosed brace, or a macro that uses itself"
        );
        let bytes: usize = tokens.iter().map(Token::weight).sum();
        self.work_left = self.work_left.saturating_sub(bytes + 1);
        ensure!(
            self.work_left > 0 && self.html.len() <= OUTPUT_LIMIT,
            "is too long once its macros are expanded; shorten it, or give the statement as a PDF"
        );
        Ok(())
    }

    /// Converts `tokens` between an opening tag, given without its brackets, and its closing tag.
    fn element(&mut self, opening: &str, tokens: &[Token]) -> Result<()> {
        let tag = opening.split(' ').next().unwrap_or_default();
        let was_in_code = self.in_code;
        self.in_code |= tag == "code";
        self.html.extend(["<", opening, ">"]);
        self.convert(tokens)?;
        self.html.extend(["</", tag, ">"]);
        self.in_code = was_in_code;
        Ok(())
    }

    fn block_element(&mut self, opening: &str, tokens: &[Token]) -> Result<()> {
        self.element(opening, tokens)?;
        self.html += "<p>";
        Ok(())
    }

    fn block(&mut self, html: &str) {
        self.html.extend([html, "<p>"]);
    }

    fn character(&mut self, character: char, cursor: &mut Cursor) {
        let shown = match character {
            '~' => '\u{a0}',
            '\n' | '\t' | ' ' if self.html.ends_with("<p>") => return,
            _ if self.in_code => character,
            '-' if cursor.eat('-') => {
                if cursor.eat('-') {
                    '—'
                } else {
                    '–'
                }
            }
            '`' if cursor.eat('`') => '“',
            '\'' if cursor.eat('\'') => '”',
            '<' if cursor.eat('<') => '«',
            '>' if cursor.eat('>') => '»',
            '`' => '‘',
            '\'' => '’',
            _ => character,
        };
        self.html += &escape(shown.encode_utf8(&mut [0; 4]));
    }

    fn dollars(&mut self, cursor: &mut Cursor) -> Result<()> {
        let display = cursor.eat('$');
        // An unclosed formula spoils one paragraph and no more.
        let formula = cursor.until(|token| matches!(token, Token::Char('$') | Token::Paragraph));
        if display {
            cursor.eat('$');
        }
        self.formula(formula, display)
    }

    fn bracketed_formula(&mut self, cursor: &mut Cursor, close: &str) -> Result<()> {
        self.formula(cursor.until(|token| is_command(token, close)), close == "]")
    }

    fn formula(&mut self, tokens: &[Token], display: bool) -> Result<()> {
        let expanded = self.expand_all(tokens)?;
        self.html += &maths::to_html(&source_of(&expanded), display);
        Ok(())
    }

    /// A formula with the statement's own macros replaced, and its labels left out.
    fn expand_all(&mut self, tokens: &[Token]) -> Result<Vec<Token>> {
        self.enter(tokens)?;
        let mut expanded = Vec::new();
        let mut cursor = Cursor(tokens);
        while let Some(token) = cursor.take() {
            match token {
                Token::Command(name) if let Some(defined) = self.macros.get(name) => {
                    let body = defined.expand(&mut cursor, self.work_left);
                    expanded.extend(self.expand_all(&body)?);
                }
                Token::Command(name) if name == "label" => cursor.skip_arguments(1),
                Token::Command(name) if name == "t" => expanded.push(Token::Command("texttt".into())),
                _ => expanded.push(token.clone()),
            }
        }
        self.depth -= 1;
        Ok(expanded)
    }
}
