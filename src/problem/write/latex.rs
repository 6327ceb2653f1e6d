//! Markdown as LaTeX, since neither the legacy format nor BAPCtools takes Markdown.

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Alignment, Event, HeadingLevel, Tag};

use super::Version;
use crate::problem::markdown::{self, NEXT_SAMPLE};

pub fn can_show(picture: &str) -> bool {
    // No escape works in a file's name.
    !picture.contains(['\\', '{', '}', '%', '#', '$'])
        && [".png", ".jpg", ".jpeg", ".pdf"].iter().any(|ending| picture.to_lowercase().ends_with(ending))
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
            Event::Text(text) if matches!(open.last(), Some((_, true))) => {
                latex += &text.replace("\\end{verbatim}", "\\end {verbatim}");
            }
            Event::Text(text) if &*text == NEXT_SAMPLE => latex += sample,
            Event::Text(text) => latex += &escape(&text),
            Event::Code(code) => latex += &format!("\\texttt{{{}}}", escape(&code).replace("--", "-{}-")),
            Event::InlineMath(formula) => latex += &format!("${formula}$"),
            Event::DisplayMath(formula) => latex += &format!("\\[{formula}\\]"),
            Event::FootnoteReference(label) => latex += &raised(&label),
            Event::SoftBreak => latex += "\n",
            // The braces keep `\\` from taking a `[` or `*` on the next line as its own.
            Event::HardBreak => latex += "\\\\{}\n",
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
            let address =
                dest_url.replace('\\', "%5C").replace('{', "%7B").replace('}', "%7D").replace('$', "%24");
            return (format!("\\href{{{}}}{{", address.replace('%', "\\%").replace('#', "\\#")), "}");
        }
        Tag::Image { dest_url, .. }
            if let file = percent_decode_str(dest_url).decode_utf8_lossy()
                && can_show(&file) =>
        {
            let picture = format!("\\includegraphics[width=0.6\\textwidth]{{{file}}}");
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::{config, damaged};

    const MARKDOWN: &[&str] = &[
        "## Input\n100% of *a_b* is `x--{y}`,  \nor ~~less~~.[^1]\n\n|a|b|\n|-:|-|\n|1|**2**|\n\n[^1]: A & B.",
        "> 1. ![a map](map.png) [a link](https://a.org/%20#b)\n>    - <b>b</b>\n\n{{nextsample}}\n```\n#.}\n```\n",
    ];
    const SCRAPS: &[&str] = &[
        "\\",
        "{",
        "}",
        "[",
        "]",
        "%",
        "#",
        "&",
        "^",
        "$",
        "*",
        "`",
        "|",
        "\n\n",
        "\n    ",
        "\\end{verbatim}",
    ];
    const COMMANDS: &str = "problemname section subsection begin end item emph textbf sout texttt href hline \
        includegraphics textwidth textsuperscript medskip nextsample textbackslash textasciitilde \
        textasciicircum textless textgreater";

    /// The text from the first place at which TeX would read something that the writer did not mean.
    fn misread(mut latex: &str) -> Option<&str> {
        let mut open = Vec::new();
        while let Some(at) = latex.find(['\\', '{', '}', '%', '#', '$', '&']) {
            let (here, rest) = (&latex[at..], &latex[at + 1..]);
            let name = rest.split(|next: char| !next.is_ascii_alphabetic()).next().unwrap();
            let environment = rest.split(['{', '}']).nth(1);
            latex = rest;
            let is_meant = match (&here[..1], name) {
                ("\\", "begin") if environment == Some("verbatim") => {
                    latex = rest.split_once("\\end{verbatim}").unwrap().1;
                    true
                }
                ("\\", "") => {
                    latex = rest.get(1..).unwrap_or_default();
                    let takes_option = rest.starts_with('\\') && latex.trim_start().starts_with(['[', '*']);
                    rest.starts_with(['\\', '#', '$', '%', '&', '_', '{', '}']) && !takes_option
                }
                ("\\", "begin") | ("{", _) => {
                    open.push(environment.filter(|_| here.starts_with('\\')));
                    true
                }
                ("\\", "end") => open.pop() == Some(environment),
                ("\\", _) => COMMANDS.split(' ').any(|command| command == name),
                ("}", _) => open.pop() == Some(None),
                // Addresses and file names are read as they stand.
                ("&", _) => !open.is_empty(),
                _ => false,
            };
            if !is_meant {
                return Some(here);
            }
        }
        (!open.is_empty()).then_some("the end")
    }

    #[test]
    fn text_never_becomes_a_command_or_a_comment() {
        for (source, expected) in [
            ("a  \n[1] b", "a\\\\{}\n[1] b"),
            ("![](my%20map.png)", "{my map.png}"),
            ("![a](100%.png)", "[Picture: a]"),
            ("[a](http://a.org/}\\\\)", "\\href{http://a.org/\\%7D\\%5C}{a}"),
            ("```\n\\end{verbatim}\n```", "\n\\end {verbatim}\n\\end{verbatim}"),
        ] {
            let latex = from_markdown("T", source, Version::Current);
            assert!(latex.contains(expected), "{latex}");
        }
    }

    proptest! {
        #![proptest_config(config(2000))]

        #[test]
        fn damaged_markdown_becomes_sound_latex(source in damaged(MARKDOWN, SCRAPS)) {
            // A formula is the author's own TeX, and is passed on unread.
            let is_formula = |event| matches!(event, Event::InlineMath(_) | Event::DisplayMath(_));
            let source = if markdown::parser(&source).any(is_formula) { source.replace('$', "") } else { source };
            let latex = from_markdown("A & B", &source, Version::Current);
            prop_assert_eq!(misread(&latex), None, "{}", latex);
        }
    }
}
