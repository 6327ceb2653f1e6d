//! What each environment becomes: lists, tables, figures and displayed maths.

use anyhow::Result;

use super::cursor::{Cursor, is_command};
use super::tokens::{Token, source_of};
use super::{Converter, preformatted, vocabulary};

impl Converter<'_> {
    pub(super) fn environment(&mut self, name: &str, body: &[Token]) -> Result<()> {
        let mut cursor = Cursor(body);
        match name.trim_end_matches('*') {
            "itemize" | "compactitem" | "shortitems" => self.list("ul", cursor),
            "enumerate" | "compactenum" | "shortnums" => self.list("ol", cursor),
            "description" => self.list("dl", cursor),
            "tabular" | "tabularx" | "longtable" => {
                cursor.skip_arguments(usize::from(name == "tabularx" || name == "tabular*"));
                self.table(cursor)
            }
            "center" => self.block_element("div class=\"centred\"", body),
            "quote" | "quotation" | "verse" => self.block_element("blockquote", body),
            kind @ ("figure" | "table" | "wrapfigure" | "subfigure") => {
                cursor.option();
                cursor
                    .skip_arguments(usize::from(kind == "subfigure") + 2 * usize::from(kind == "wrapfigure"));
                self.block_element("figure", cursor.0)
            }
            kind @ ("problem" | "minipage" | "multicols") => {
                // Polygon's title, file names and limits, which Minos shows by itself.
                cursor.skip_arguments(if kind == "problem" { 5 } else { 1 });
                self.convert(cursor.0)
            }
            "document" | "example" | "examplewide" | "flushleft" | "flushright" | "small" => {
                self.convert(body)
            }
            "Input" | "Output" | "Interaction" => {
                self.block(&format!("<h2>{name}</h2>"));
                self.convert(body)
            }
            "comment" => Ok(()),
            "math" => self.formula(body, false),
            "equation" | "displaymath" => self.formula(body, true),
            "align" | "eqnarray" => self.formula(&enclosed("aligned", body), true),
            "gather" | "multline" => self.formula(&enclosed("gathered", body), true),
            _ => {
                self.block(&preformatted("source", &source_of(&enclosed(name, body))));
                Ok(())
            }
        }
    }

    fn list(&mut self, tag: &str, mut cursor: Cursor) -> Result<()> {
        cursor.until(|token| is_command(token, "item"));
        self.html.extend(["<", tag, ">"]);
        for item in cursor.split(|token| is_command(token, "item")) {
            let mut item = Cursor(item);
            let label = item.option();
            if tag == "dl" {
                self.element("dt", label.unwrap_or_default())?;
                self.element("dd", item.0)?;
                continue;
            }
            self.html += "<li><p>";
            if let Some(label) = label {
                self.element("b", label)?;
            }
            self.convert(item.0)?;
        }
        self.block(&format!("</{tag}>"));
        Ok(())
    }

    fn table(&mut self, mut cursor: Cursor) -> Result<()> {
        cursor.option();
        let columns = alignments(cursor.argument());
        self.html += "<table>";
        for row in cursor.split(|token| is_command(token, "\\") || is_command(token, "tabularnewline")) {
            let row = without_rules(row);
            if !row.0.is_empty() {
                self.row(row, &columns)?;
            }
        }
        self.block("</table>");
        Ok(())
    }

    fn row(&mut self, row: Cursor, columns: &[&'static str]) -> Result<()> {
        self.html += "<tr>";
        let mut column = 0_usize;
        for cell in row.split(|token| *token == Token::Char('&')) {
            let mut cell = Cursor(cell);
            cell.skip_spaces();
            let (mut span, mut align) = (1, columns.get(column).copied());
            if cell.0.first().is_some_and(|token| is_command(token, "multicolumn")) {
                cell.take();
                span = cell.word().parse().unwrap_or(1);
                align = alignments(cell.argument()).first().copied();
            }
            self.element(&format!("td colspan=\"{span}\" align=\"{}\"", align.unwrap_or("left")), cell.0)?;
            column = column.saturating_add(span);
        }
        Ok(())
    }
}

fn enclosed(name: &str, body: &[Token]) -> Vec<Token> {
    [&[Token::Begin(name.into())], body, &[Token::End(name.into())]].concat()
}

fn alignments(columns: &[Token]) -> Vec<&'static str> {
    let mut cursor = Cursor(columns);
    let mut alignments = Vec::new();
    while let Some(token) = cursor.take() {
        match token {
            Token::Open => drop(cursor.group()),
            Token::Char('c') => alignments.push("center"),
            Token::Char('r') => alignments.push("right"),
            Token::Char(letter) if letter.is_alphabetic() => alignments.push("left"),
            _ => {}
        }
    }
    alignments
}

/// A row without the spacing and the lines that come before its first cell.
fn without_rules(row: &[Token]) -> Cursor<'_> {
    let mut cursor = Cursor(row);
    if row.first() == Some(&Token::Char('[')) {
        cursor.option();
    }
    loop {
        cursor.skip_spaces();
        let count = match cursor.0.first() {
            Some(Token::Paragraph) => Some(0),
            Some(Token::Command(name)) => vocabulary::ignored(name),
            _ => None,
        };
        let Some(count) = count else { return cursor };
        cursor.take();
        cursor.skip_arguments(count);
    }
}
