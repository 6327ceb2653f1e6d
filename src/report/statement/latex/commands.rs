//! What each command becomes.

use anyhow::Result;

use super::cursor::Cursor;
use super::macros::Macro;
use super::tokens::{Token, source_of, tokenise};
use super::{Converter, escape, preformatted, vocabulary};

const PIXELS_PER_UNIT: [(&str, f64); 5] =
    [("cm", 37.8), ("mm", 3.78), ("in", 96.0), ("pt", 1.33), ("px", 1.0)];

impl Converter<'_> {
    pub(super) fn command(&mut self, name: &str, cursor: &mut Cursor) -> Result<()> {
        // TeX would swallow the space after a macro, but no reader wants two words run together.
        if let Some(defined) = self.macros.get(name) {
            return self.convert(&defined.expand(cursor, self.work_left));
        }
        match name {
            "(" => self.bracketed_formula(cursor, ")")?,
            "[" => self.bracketed_formula(cursor, "]")?,
            "ensuremath" => self.formula(cursor.argument(), false)?,
            "section" | "subsection" | "subsubsection" | "paragraph" => self.heading(name, cursor)?,
            "par" => self.html += "<p>",
            "\\" | "newline" | "linebreak" => {
                cursor.eat('*');
                if cursor.0.first() == Some(&Token::Char('[')) {
                    cursor.option();
                }
                self.html += "<br>";
            }
            "def" | "newcommand" | "renewcommand" | "providecommand" => {
                let (name, defined) = Macro::read(cursor, name == "def");
                self.macros.insert(name, defined);
            }
            "url" | "href" => self.link(name == "href", cursor)?,
            "footnote" => self.footnote(cursor.argument())?,
            "includegraphics" => {
                let options = cursor.option().map(source_of).unwrap_or_default();
                self.picture(&cursor.word(), &width_attribute(&options).unwrap_or_default());
            }
            "illustration" => self.illustration(cursor)?,
            "caption" => {
                cursor.eat('*');
                cursor.option();
                self.block_element("p class=\"caption\"", cursor.argument())?;
            }
            "centerline" => self.block_element("div class=\"centred\"", cursor.argument())?,
            "epigraph" => {
                self.element("blockquote", cursor.argument())?;
                self.block_element("p class=\"caption\"", cursor.argument())?;
            }
            "exmp" | "exmpfile" => self.example(name == "exmpfile", cursor),
            "input" | "include" => {
                let file = cursor.word();
                match self.folder.latex(&file) {
                    Some(source) => self.convert(&tokenise(&source))?,
                    None => self.source(&format!("\\{name}{{{file}}}")),
                }
            }
            _ => self.simple_command(name, cursor)?,
        }
        Ok(())
    }

    fn simple_command(&mut self, name: &str, cursor: &mut Cursor) -> Result<()> {
        if let Some(tag) = vocabulary::style(name) {
            self.element(tag, cursor.argument())?;
        } else if let Some(symbol) = vocabulary::symbol(name) {
            self.html += &escape(symbol);
            if symbol.chars().count() == 1 && symbol.starts_with(char::is_alphabetic) {
                cursor.skip_spaces();
            }
        } else if let Some(mark) = vocabulary::accent(name) {
            match cursor.argument() {
                [] => self.html += &escape(name),
                letter => {
                    self.convert(letter)?;
                    self.html.push(mark);
                }
            }
        } else if let Some(headings) = vocabulary::polygon_heading(name) {
            self.block(&format!("<h2>{}</h2>", headings[usize::from(self.in_russian)]));
        } else if let Some(count) = vocabulary::ignored(name) {
            cursor.skip_arguments(count);
        } else {
            let start = cursor.0;
            while matches!(cursor.0.first(), Some(Token::Open | Token::Char('['))) {
                if cursor.option().is_none() {
                    cursor.argument();
                }
            }
            self.source(&format!("\\{name}{}", source_of(&start[..start.len() - cursor.0.len()])));
        }
        Ok(())
    }

    fn source(&mut self, latex: &str) {
        self.html.extend(["<code class=\"source\">", &escape(latex), "</code>"]);
    }

    fn heading(&mut self, name: &str, cursor: &mut Cursor) -> Result<()> {
        cursor.eat('*');
        cursor.option();
        let tag = match name {
            "section" => "h2",
            "subsection" => "h3",
            _ => "h4",
        };
        self.block_element(tag, cursor.argument())
    }

    fn link(&mut self, has_text: bool, cursor: &mut Cursor) -> Result<()> {
        let address = cursor.argument();
        let target = match address {
            [Token::Verbatim { text, .. }] => text.clone(),
            other => source_of(other),
        };
        self.element(
            &format!("a href=\"{}\"", escape(&target)),
            if has_text { cursor.argument() } else { address },
        )
    }

    fn footnote(&mut self, tokens: &[Token]) -> Result<()> {
        let start = self.html.len();
        self.convert(tokens)?;
        self.footnotes.push(self.html.split_off(start));
        self.html += &format!("<sup>{}</sup>", self.footnotes.len());
        Ok(())
    }

    /// A browser cannot show a PDF as a picture, so that becomes a link.
    fn picture(&mut self, name: &str, width: &str) {
        match self.folder.graphic(name).as_deref().map(escape) {
            Some(file) if file.to_lowercase().ends_with(".pdf") => {
                self.html += &format!("<a href=\"{file}\">[figure: {file}]</a>");
            }
            Some(file) => self.html += &format!("<img src=\"{file}\" alt=\"{file}\"{width}>"),
            None => self.source(&format!("\\includegraphics{{{name}}}")),
        }
    }

    fn illustration(&mut self, cursor: &mut Cursor) -> Result<()> {
        cursor.skip_arguments(1);
        self.html += "<figure class=\"illustration\">";
        self.picture(&cursor.word(), "");
        self.element("figcaption", cursor.argument())?;
        self.block("</figure>");
        Ok(())
    }

    fn example(&mut self, from_files: bool, cursor: &mut Cursor) {
        for class in ["sample-input", "sample-output"] {
            let typed = source_of(cursor.argument());
            let text = if from_files { self.folder.example(&typed) } else { Some(typed) };
            if let Some(text) = text {
                self.work_left = self.work_left.saturating_sub(text.len());
                if self.work_left > 0 {
                    self.html += &preformatted(class, text.trim_matches('\n'));
                }
            }
        }
    }
}

/// The `width` option of a picture, as an attribute.
fn width_attribute(options: &str) -> Option<String> {
    let settings = options.split(',').filter_map(|setting| setting.split_once('='));
    let width = settings.into_iter().find(|(key, _)| key.trim() == "width")?.1.trim();
    let (number, unit) = width.split_at(width.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    let number: f64 = number.parse().unwrap_or(1.0);
    if unit.ends_with("width") {
        return Some(format!(" width=\"{:.0}%\"", number * 100.0));
    }
    let (_, pixels) = PIXELS_PER_UNIT.iter().find(|(name, _)| *name == unit.trim())?;
    Some(format!(" width=\"{:.0}\"", number * pixels))
}
