//! Statements in Markdown, HTML or LaTeX, as safe HTML with MathML or as plain text.
//!
//! Each format becomes HTML that is not yet trusted, and one sanitiser has the last word on all of it.

#[cfg(test)]
mod damaged;
mod folder;
mod latex;
mod markdown;
mod maths;
mod plain;
mod sanitise;
#[cfg(test)]
mod tests;
mod tree;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use self::folder::Folder;
use crate::files;
use crate::problem::markdown::SIZE_LIMIT;
use crate::problem::{Statement, StatementFormat};

pub const CSS: &str = include_str!("statement.css");

/// An HTML parser takes time that grows with the square of the nesting, which this bounds.
const TAG_LIMIT: usize = 20_000;

pub struct Rendered {
    /// Sanitised, with no title, inline style or script.
    pub html: String,
    /// The pictures that it shows, by name: the only files that may be served.
    /// An SVG among them is the package's own, so serve it under a policy that forbids scripts.
    pub assets: Vec<(String, PathBuf)>,
    pub has_samples: bool,
}

/// Renders any statement but a PDF. `asset_url` turns the name of a picture into its address.
pub fn html(statement: &Statement, asset_url: &dyn Fn(&str) -> String) -> Result<Rendered> {
    let folder = Folder::of(&statement.path)?;
    let source = statement.source()?;
    let untrusted =
        convert(&source, statement.format, &folder).with_context(|| statement.path.display().to_string())?;
    let (body, assets) = sanitise::clean(&untrusted, &folder, asset_url);
    Ok(Rendered {
        has_samples: ["<pre class=\"sample-input\"", "<div class=\"sample-test\""]
            .iter()
            .any(|opening| body.contains(opening)),
        html: format!(
            "<div class=\"statement\" lang=\"{}\">{}</div>",
            escape(&statement.language),
            without_title(&body)
        ),
        assets,
    })
}

/// The statement as wrapped text without its title, safe to print on a terminal.
pub fn text(statement: &Statement) -> Result<String> {
    if statement.format == StatementFormat::Pdf {
        let path = files::text::printable_line(&statement.path.to_string_lossy());
        return Ok(format!("The statement is a PDF: {path}\n"));
    }
    let rendered = html(statement, &str::to_owned)?;
    Ok(files::text::printable(&plain::text(&tree::parse(&rendered.html)?)))
}

/// A section that Minos wrote in Markdown, as `text` gives a statement.
pub fn section_text(section: &str) -> Result<String> {
    Ok(files::text::printable(&plain::text(&tree::parse(&markdown::to_html(section)?)?)))
}

/// Each `input` block of a Markdown statement, with the `output` block after it.
/// Other formats have none that must match the tests.
pub fn samples(statement: &Statement) -> Result<Vec<(String, String)>> {
    if statement.format != StatementFormat::Markdown {
        return Ok(Vec::new());
    }
    markdown::samples(&files::text::read(&statement.path, SIZE_LIMIT)?)
        .with_context(|| statement.path.display().to_string())
}

fn convert(source: &str, format: StatementFormat, folder: &Folder) -> Result<String> {
    ensure!(
        source.matches('<').count() <= TAG_LIMIT,
        "holds more than {TAG_LIMIT} tags; shorten it, or give the statement as a PDF"
    );
    match format {
        StatementFormat::Markdown => markdown::to_html(source),
        StatementFormat::Html => Ok(maths::within_html(source)),
        StatementFormat::Latex => latex::to_html(source, folder),
        StatementFormat::Pdf => bail!("a PDF cannot be shown as a page; open the file itself"),
    }
}

fn without_title(html: &str) -> &str {
    let title = html.trim_start().strip_prefix("<h1>").and_then(|rest| rest.split_once("</h1>"));
    title.map_or(html, |(_, body)| body)
}

fn escape(text: &str) -> std::borrow::Cow<'_, str> {
    quick_xml::escape::escape(text)
}

/// A block of text as it was typed. A parser drops the first newline of a `<pre>`, so one is added.
fn preformatted(class: &str, text: &str) -> String {
    format!("<pre class=\"{class}\">\n{}</pre>", escape(text))
}
