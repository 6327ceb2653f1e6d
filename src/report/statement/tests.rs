//! Statements in each format, sound and hostile.

use std::fs;

use tempfile::TempDir;

use super::*;
use crate::problem::StatementFormat::{Html, Latex, Markdown};

pub const LATEX: &str = r#"\problemname{Hidden title}
\newcommand{\most}[1]{10^{#1}}\def\hero{Zo\"{e}}
\illustration{0.3}{map}{By \href{https://example.org/a%20b}{Ann}} % a comment
\hero{} says ``go''---100\%.\footnote{Or {\em stay}.} Print \verb|a_%| or {\tt --x}.

\section*{Input}
\begin{itemize}
\item $1 \le n < \most{5}$
\item \begin{enumerate}\item \(\frac{a+b}{2}\)\end{enumerate}
\end{itemize}
\begin{tabular}{|l|r|}\hline Group & Points \\ \hline $x_i$ & 30 \\ \hline\end{tabular}
\begin{verbatim}
 #.% <b>
\end{verbatim}
\unknown{x}
\begin{tikzpicture}\draw (0,0);\end{tikzpicture}
"#;

pub fn saved(format: StatementFormat, source: &str) -> (TempDir, Statement) {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("problem");
    fs::create_dir_all(folder.join("tests")).unwrap();
    for name in ["map.png", "my plan.pdf", "unused.png", "tests/1.png", "tests/1.ans", "../outside.png"] {
        fs::write(folder.join(name), "secret").unwrap();
    }
    std::os::unix::fs::symlink("tests/1.ans", folder.join("answer.png")).unwrap();
    std::os::unix::fs::symlink("../outside.png", folder.join("link.png")).unwrap();
    let path = folder.join("statement");
    fs::write(&path, source).unwrap();
    (root, Statement { language: "en".into(), format, path, appendix: String::new() })
}

fn render(format: StatementFormat, source: &str) -> Result<Rendered> {
    html(&saved(format, source).1, &|name| format!("/assets/{name}"))
}

fn as_text(format: StatementFormat, source: &str) -> String {
    text(&saved(format, source).1).unwrap()
}

#[test]
fn latex_reads_as_text() {
    let expected = "[picture: map.png]\n\nBy Ann\n\nZoe\u{308} says “go”—100%.^1 Print a_% or --x.\n\n\
        Input\n-----\n\n- 1 ≤ n < 10^5\n- 1. (a + b)/2\n\n  Group  Points\n  x_i    30\n\n     #.% <b>\n\n\
        \\unknown{x}\n\n    \\begin{tikzpicture}\\draw (0,0);\\end{tikzpicture}\n\n1. Or stay.\n";
    assert_eq!(as_text(Latex, LATEX), expected);
}

#[test]
fn latex_becomes_html() {
    let rendered = render(Latex, LATEX).unwrap();
    for part in [
        "<img src=\"/assets/map.png\"",
        "href=\"https://example.org/a%20b\"",
        "<mo>&lt;</mo>",
        "align=\"right\">30",
    ] {
        assert!(rendered.html.contains(part), "{part} is not in {}", rendered.html);
    }
    assert!(!rendered.has_samples);
}

#[test]
fn polygon_statements_have_sections_and_examples() {
    let source = "\\begin{problem}{T}{in}{out}{1 second}{256 megabytes}\nAdd \\t{a}.\n\\InputFile\nTwo.\n\
        \\Examples\\begin{example}\\exmp{1 2\n}{3\n}%\n\\exmpfile{tests/1.ans}{../outside.png}\\end{example}\\end{problem}";
    assert_eq!(
        as_text(Latex, source),
        "Add a.\n\nInput\n-----\n\nTwo.\n\nExamples\n--------\n\nInput:\n1 2\n\nOutput:\n3\n"
    );
    assert!(render(Latex, source).unwrap().has_samples);
}

#[test]
fn markdown_has_maths_tables_and_samples() {
    let source = "# Title\r\nAt most $10^9$.\n\n|a|\n|-:|\n|1|\n\n```input\n1 <2\n```\n```output\n3\n```\n";
    let rendered = render(Markdown, source).unwrap();
    for part in ["<msup>", "<td align=\"right\">", "<pre class=\"sample-input\">1 &lt;2\n</pre>"] {
        assert!(rendered.html.contains(part), "{part} is not in {}", rendered.html);
    }
    assert!(rendered.has_samples && !rendered.html.contains("Title"));
    assert_eq!(samples(&saved(Markdown, source).1).unwrap(), [("1 <2\n".to_owned(), "3\n".to_owned())]);
}

#[test]
fn half_a_sample_is_named() {
    for (blocks, missing) in
        [("input", "`output`"), ("output", "`input`"), ("input input output", "`output`")]
    {
        let source: String = blocks.split(' ').map(|side| format!("```{side}\n1\n```\n")).collect();
        let error = format!("{:#}", samples(&saved(Markdown, &source).1).unwrap_err());
        assert!(error.contains(&format!("sample 1 has no {missing}")), "{error}");
    }
}

#[test]
fn html_pages_lose_their_head_and_gain_maths() {
    let source = "<html><title>T</title><body><h1>T</h1><p>Let $$$a &lt; b$$$ cost $5.<pre>\\(x\\)</pre>";
    assert_eq!(as_text(Html, source), "Let a < b cost $5.\n\n    \\(x\\)\n");
}

#[test]
fn only_named_pictures_in_the_folder_are_assets() {
    let names = ["./map.png", "my%20plan.pdf", "tests/1.png", "tests/1.ans", "../outside.png", "answer.png"];
    let others = ["link.png", "/etc/passwd", "https://example.org/a.png", "//example.org/a.png"];
    let source: String = names.iter().chain(&others).map(|name| format!("![]({name})\n")).collect();
    let rendered = render(Markdown, &source).unwrap();
    let assets: Vec<&str> = rendered.assets.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(assets, ["map.png", "my plan.pdf"]);
    assert_eq!(rendered.html.matches("src=").count(), 2);
}

#[test]
fn nothing_active_survives() {
    let source = "<script>x</script><p style=\"color:red\" onclick=\"x\" class=\"banner\" id=\"a\">hi</p>\n\n\
        [a](javascript:x) [b](/logout) $\\color{red}\\operatorname{<script>x</script>}$ <form><svg onload=x>";
    for format in [Markdown, Html] {
        let html = render(format, source).unwrap().html;
        for word in ["<script", "style=", "onclick", "banner", "id=", "href", "<form", "<svg"] {
            assert!(!html.contains(word), "{word} is in {html}");
        }
    }
    assert_eq!(as_text(Markdown, "a\x1b[2J"), "a\\u{1b}[2J\n");
}

#[test]
fn runaway_statements_are_refused() {
    let doubling: String =
        ('a'..='x').zip('b'..).map(|(a, b)| format!("\\def\\x{a}{{\\x{b}\\x{b}}}")).collect();
    for (format, source, cause) in [
        (Latex, "{".repeat(1000), "nests more than"),
        (Latex, "\\def\\a{\\a}$\\a$".into(), "uses itself"),
        (Latex, doubling + "\\xa", "too long"),
        (Markdown, ">".repeat(1000), "nests more than"),
        (Html, "<div>".repeat(30_000), "more than 20000 tags"),
        (Markdown, "a".repeat(3 << 20), "larger than"),
    ] {
        let error = format!("{:#}", render(format, &source).err().unwrap());
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn deep_formulas_do_not_exhaust_the_stack() {
    for (depth, converts) in [(399, true), (900, false)] {
        for formula in ["\\sqrt", "\\hat"].map(|command| command.repeat(depth) + " x") {
            let html = render(Markdown, &format!("${formula}$")).unwrap().html;
            assert_eq!(html.contains("<math"), converts, "{html}");
        }
    }
}

#[test]
fn an_operators_name_cannot_swallow_the_statement() {
    assert_eq!(as_text(Latex, "$\\operatorname{<!--}$ and on"), "$\\operatorname{<!--}$ and on\n");
}

#[test]
fn only_a_garbled_formula_shows_as_its_source() {
    for formula in [
        r"a < b \not< c \& d > e \big(",
        r"\begin{aligned} a &= b \\ c &< d \\ \end{aligned}",
        r"\begin{array}{|c|r|} \hline a & b \\ \hline \end{array}",
        r"\begin{pmatrix} 1 & 2 \\[2pt] 3 & 4 \end{pmatrix} \binom{n}{k} \text{a < b}",
    ] {
        assert!(maths::to_html(formula, true).starts_with("<math"), "{formula}");
    }
    assert!(maths::to_html(r"\begin{cases} 1 \\^ 0 \end{cases}", true).starts_with("<code"));
}
