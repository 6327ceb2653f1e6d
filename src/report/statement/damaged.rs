//! Damaged statements show safely, or are refused for a stated limit.

use std::collections::HashSet;

use proptest::prelude::*;
use quick_xml::events::Event;

use super::tests::{LATEX, saved};
use super::*;
use crate::damage::{config, damaged};
use crate::problem::StatementFormat::{Html, Latex, Markdown};

const LATEX_PIECES: &[&str] = &[
    "\\newcommand{\\pair}[2][0]{(#1, #2)}\\def\\hero#1{Zo\\\"{#1}}\\hero e has \\pair{1}.",
    "``Go''---100\\%.\\footnote{Or {\\em stay}.} % a comment\n\nPrint \\verb|<a_%| or {\\tt --x}.",
    "\\begin{itemize}\\item[a] one\n\\item \\begin{description}\\item[b] two\\end{description}\\end{itemize}",
    "\\begin{tabular}{|l|p{2cm}|}\\hline \\multicolumn{2}{c}{A} \\\\[1pt] x & 30 \\\\ \\hline\\end{tabular}",
    "\\begin{figure}[h]\\includegraphics[width=0.5\\textwidth]{map}\\caption{\\href{http://a.org/%20}{A}}\\end{figure}",
    "\\section*{Input}\\begin{lstlisting}[language=C]\n #.% <b>\n\\end{lstlisting}\\unknown[1]{x}\\input{part}",
    "\\begin{problem}{T}{in}{out}{1 s}{256 MB}\\InputFile Два.\\exmp{1 2\n}{3\n}\\exmpfile{a}{b}\\end{problem}",
    "Let $1 \\le n$.\\illustration{0.3}{map}{By Ann}",
];
#[rustfmt::skip]
const LATEX_SCRAPS: &[&str] = &[
    "\\", "{", "}", "[", "]", "$", "%", "&", "#1", "^", "_", "<", ">", "\"", "\n\n", "\\\\", "\\item", "\\verb", "\\url{",
    "\\def\\hero", "\\hero", "\\pair", "\\footnote", "\\begin{", "\\end{", "\\begin{center}", "\\begin{verbatim}", "\\'",
    "<script>", "\" onclick=\"x",
];
const FORMULAS: &[&str] = &[
    "1 \\le n < 10^{5}",
    "\\sum_{i=1}^n \\frac{a_i}{\\sqrt[3]{2}} \\not= \\text{a b}",
    "\\left\\lfloor \\operatorname{lcm}(a, b) \\right\\rfloor \\bmod \\mathbb{Z}",
    "\\begin{cases} 1 & x' > 0 \\\\ 0 \\end{cases} \\hspace{2em}",
    "\\begin{array}{c|r} a & \\color{red} b \\\\ \\hline \\big( \\end{array}",
];
const MARKDOWN: &[&str] = &[
    "# Title\nAt most $10^9$.[^1]\n\n|a|b|\n|-:|-|\n|1|`2`|\n\n```input\n1 <2\n```\n```output\n3\n```\n[^1]: Or *less*.",
    "> 1. ![a map](map.png \"t\") [a link](https://a.org) ~~x~~\n>    - <b title=\"a\">b</b>\n\n{{nextsample}}\n$$x_1$$\n",
];
const HTML: &[&str] = &[
    "<html><title>T</title><h1>T</h1><p class=\"title\">Let $$$a &lt; b$$$ cost $5.<pre>\\(x\\)</pre>",
    "<table><tr><td><img src=\"map.png\" alt=\"a\"><td><ol><li><a href=\"https://a.org\">a</a></ol></table>\\[x^2\\]",
];
#[rustfmt::skip]
const PAGE_SCRAPS: &[&str] = &[
    "<", ">", "&", "\"", "$", "$$", "\\(", "*", "`", "|", "[", "](", "\n\n", "\n```input\n", "\n> ", "<!--", "<math>", "<svg>",
    "</p>", "<h1>", "<script>x</script>", " onclick=x ", " style=x ", "javascript:", "<img src=tests/1.png>", "<![CDATA[",
];

/// The first `<` that opens none of the converter's own tags, or one whose attributes were broken into.
fn stray_tag(html: &str) -> Option<&str> {
    const TAGS: &str = "p br b em u s sup sub span code pre h2 h3 h4 a img div blockquote figure figcaption \
        ul ol li dl dt dd table tr td";
    let is_own = |piece: &str| {
        let Some((tag, _)) = piece.trim_start_matches('/').split_once('>') else { return false };
        let (name, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
        let mut names = attributes.split('"').step_by(2).map(str::trim);
        TAGS.split(' ').any(|own| own == name)
            && names.all(|name| {
                ["", "class=", "href=", "src=", "alt=", "width=", "colspan=", "align="].contains(&name)
            })
    };
    let outside_maths = html.split("<math").map(|part| part.rsplit("</math>").next().unwrap());
    outside_maths.flat_map(|part| part.split('<').skip(1)).find(|piece| !is_own(piece))
}

fn names_a_limit(error: &anyhow::Error) -> bool {
    let message = format!("{error:#}");
    ["nests more than", "is too long"].iter().any(|limit| message.contains(limit)) && message.contains("; ")
}

fn check_pages(format: StatementFormat, sources: impl Strategy<Value = String>) {
    let (_root, statement) = saved(format, "");
    let inert: HashSet<&str> = "class lang href src alt title rel align width height colspan start"
        .split(' ')
        .chain(sanitise::MATHS_ATTRIBUTES.split_whitespace())
        .collect();
    proptest!(config(100), |(source in sources)| {
        std::fs::write(&statement.path, &source).unwrap();
        let page = match html(&statement, &str::to_owned) {
            Ok(page) => page,
            Err(error) => {
                prop_assert!(names_a_limit(&error), "{error:#}");
                return Ok(());
            }
        };
        prop_assert!(page.assets.iter().all(|(name, _)| name == "map.png"));
        let mut reader = quick_xml::Reader::from_str(&page.html);
        reader.config_mut().check_end_names = false;
        while let event = reader.read_event().unwrap() && event != Event::Eof {
            let Event::Start(tag) = event else { continue };
            prop_assert!(!["script", "style", "svg", "form"].contains(&tag.name().as_ref()));
            for attribute in tag.attributes().map(Result::unwrap) {
                let (name, value) = (attribute.key.as_ref(), &*attribute.value);
                let is_address = name == "href" || name == "src";
                prop_assert!(inert.contains(name), "{name} in {}", page.html);
                prop_assert!(!is_address || value == "map.png" || value.starts_with("http"), "{value}");
            }
        }
        match tree::parse(&page.html) {
            Ok(tree) => prop_assert!(plain::text(&tree).len() <= 100 * page.html.len()),
            Err(error) => prop_assert!(names_a_limit(&error), "{error:#}"),
        }
    });
}

#[test]
fn latex_becomes_only_the_converters_own_tags() {
    let (_root, statement) = saved(Latex, "");
    let folder = Folder::of(&statement.path).unwrap();
    proptest!(config(2000), |(source in damaged(LATEX_PIECES, LATEX_SCRAPS))| {
        match latex::to_html(&source, &folder) {
            Ok(html) => prop_assert_eq!(stray_tag(&html), None, "{}", html),
            Err(error) => prop_assert!(names_a_limit(&error), "{error}"),
        }
    });
}

#[test]
fn a_latex_page_is_inert() {
    check_pages(Latex, damaged(&[LATEX], LATEX_SCRAPS));
}

#[test]
fn a_markdown_page_is_inert() {
    check_pages(Markdown, damaged(MARKDOWN, PAGE_SCRAPS));
}

#[test]
fn an_html_page_is_inert() {
    check_pages(Html, damaged(HTML, PAGE_SCRAPS));
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn a_formula_never_spills_into_the_text_after_it(formula in damaged(FORMULAS, LATEX_SCRAPS)) {
        let html = maths::to_html(&formula, false);
        let mut open = Vec::new();
        // In HTML, any other `<` is text.
        let is_tag = |piece: &&str| piece.starts_with(|next: char| next.is_ascii_alphabetic() || "/!?".contains(next));
        for piece in html.split('<').filter(is_tag) {
            let tag = piece.split_once('>').map(|(tag, _)| tag).unwrap_or_default();
            let name = tag.split([' ', '/']).find(|name| !name.is_empty()).unwrap_or_default();
            prop_assert!(name == "code" || sanitise::MATHS_TAGS.split_whitespace().any(|it| it == name), "{html}");
            if tag.starts_with('/') {
                prop_assert_eq!(open.pop(), Some(name), "{}", html);
            } else if !tag.ends_with('/') {
                open.push(name);
            }
        }
        prop_assert!(open.is_empty(), "{html}");
    }

    #[test]
    fn markdown_samples_are_those_that_the_page_shows(source in damaged(MARKDOWN, PAGE_SCRAPS)) {
        match (markdown::samples(&source), markdown::to_html(&source)) {
            (Ok(samples), Ok(html)) => {
                prop_assert_eq!(html.matches("<pre class=\"sample-").count(), 2 * samples.len());
                for (input, output) in samples {
                    prop_assert!(html.contains(&preformatted("sample-input", &input)));
                    prop_assert!(html.contains(&preformatted("sample-output", &output)));
                }
            }
            (Err(error), _) => prop_assert!(error.to_string().ends_with("block; add one"), "{error}"),
            (_, Err(error)) => prop_assert!(names_a_limit(&error), "{error}"),
        }
    }
}
