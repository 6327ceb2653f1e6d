//! Markdown as LaTeX, since neither the legacy format nor BAPCtools takes Markdown.

use pulldown_cmark::{Alignment, Event, HeadingLevel, Tag};

use super::Version;
use crate::problem::markdown::{self, NEXT_SAMPLE};

pub fn can_show(picture: &str) -> bool {
    [".png", ".jpg", ".jpeg", ".pdf"].iter().any(|ending| picture.to_lowercase().ends_with(ending))
}

pub fn from_markdown(title: &str, body: &str, version: Version) -> String {
    let sample = match version {
        Version::Current => "\\nextsample",
        Version::Legacy => "\\emph{(Shown below.)}",
    };
    let mut latex = format!("\\problemname{{{}}}\n\n", escape(title));
    // For each open element: what closes it, and whether its text is taken as it stands.
    let mut open: Vec<(&str, bool)> = Vec::new();
    for event in markdown::parser(body) {
        match event {
            Event::Start(tag) => {
                let (start, end) = ends(&tag);
                latex += &start;
                open.push((end, matches!(tag, Tag::CodeBlock(_))));
            }
            Event::End(_) => {
                let (end, _) = open.pop().unwrap_or_default();
                if end == ROW_END {
                    latex.truncate(latex.len() - CELL_END.len());
                }
                latex += end;
            }
            Event::Text(text) if matches!(open.last(), Some((_, true))) => latex += &text,
            Event::Text(text) if &*text == NEXT_SAMPLE => latex += sample,
            Event::Text(text) => latex += &escape(&text),
            Event::Code(code) => latex += &format!("\\texttt{{{}}}", escape(&code).replace("--", "-{}-")),
            Event::InlineMath(formula) => latex += &format!("${formula}$"),
            Event::DisplayMath(formula) => latex += &format!("\\[{formula}\\]"),
            Event::FootnoteReference(label) => latex += &raised(&label),
            Event::SoftBreak => latex += "\n",
            Event::HardBreak => latex += "\\\\\n",
            Event::Rule => latex += "\\medskip\n\n",
            Event::Html(html) | Event::InlineHtml(html) if html.starts_with("<!--") => {}
            Event::Html(html) | Event::InlineHtml(html) => latex += &escape(&html),
            Event::TaskListMarker(_) => {}
        }
    }
    format!("{}\n", latex.trim_end())
}

const CELL_END: &str = " & ";
const ROW_END: &str = " \\\\ \\hline\n";

/// What stands before and after an element's contents.
fn ends(tag: &Tag) -> (String, &'static str) {
    let (start, end) = match tag {
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => ("\\section*{", "}\n\n"),
        Tag::Heading { .. } => ("\\subsection*{", "}\n\n"),
        Tag::Paragraph | Tag::HtmlBlock => ("", "\n\n"),
        Tag::BlockQuote(_) => ("\\begin{quote}\n", "\\end{quote}\n\n"),
        Tag::CodeBlock(_) => ("\\begin{verbatim}\n", "\\end{verbatim}\n\n"),
        Tag::List(None) => ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
        Tag::List(Some(_)) => ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
        Tag::Item => ("\\item{} ", "\n"),
        Tag::Emphasis => ("\\emph{", "}"),
        Tag::Strong => ("\\textbf{", "}"),
        Tag::Strikethrough => ("\\sout{", "}"),
        Tag::TableHead | Tag::TableRow => ("", ROW_END),
        Tag::TableCell => ("", CELL_END),
        Tag::Table(columns) => {
            let columns: String = columns.iter().map(column).collect();
            return (format!("\\begin{{tabular}}{{|{columns}}}\n\\hline\n"), "\\end{tabular}\n\n");
        }
        Tag::Link { dest_url, .. } => {
            return (format!("\\href{{{}}}{{", dest_url.replace('%', "\\%").replace('#', "\\#")), "}");
        }
        Tag::Image { dest_url, .. } if can_show(dest_url) => {
            let picture = format!("\\includegraphics[width=0.6\\textwidth]{{{dest_url}}}");
            return (format!("\\begin{{center}}\n{picture}\n\n"), "\n\\end{center}\n");
        }
        Tag::Image { .. } => ("[Picture: ", "]"),
        Tag::FootnoteDefinition(label) => return (raised(label), ""),
        _ => ("", ""),
    };
    (start.to_owned(), end)
}

fn column(alignment: &Alignment) -> &'static str {
    match alignment {
        Alignment::Center => "c|",
        Alignment::Right => "r|",
        Alignment::Left | Alignment::None => "l|",
    }
}

fn raised(label: &str) -> String {
    format!("\\textsuperscript{{{}}}", escape(label))
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            '\\' => escaped += "\\textbackslash{}",
            '~' => escaped += "\\textasciitilde{}",
            '^' => escaped += "\\textasciicircum{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            other => escaped.push(other),
        }
    }
    escaped
}
