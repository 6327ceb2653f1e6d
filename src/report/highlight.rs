//! Source code as highlighted HTML.

use quick_xml::escape::escape;

use crate::files::text::printable;
use crate::language::{Family, lexer};

/// Goes after [`super::BASE_CSS`]. The editor on the server's pages uses the same classes.
pub const CSS: &str = "
.tok-keyword { color: #8a2fb8; }
.tok-string, .tok-string2 { color: #17713a; }
.tok-number, .tok-bool, .tok-atom { color: #a04a00; }
.tok-meta, .tok-typeName { color: #1d5fbf; }
.tok-comment { color: var(--muted); font-style: italic; }
@media screen and (prefers-color-scheme: dark) {
  .tok-keyword { color: #d3a6f5; }
  .tok-string, .tok-string2 { color: #8fd9a4; }
  .tok-number, .tok-bool, .tok-atom { color: #f2b36e; }
  .tok-meta, .tok-typeName { color: #8dbaff; }
}
";

const SHARED: &str = "if else for while return break continue";
const C: &str = "auto bool case catch char class const constexpr default delete do double enum extern false float \
    friend goto inline int long namespace new nullptr operator private protected public short signed sizeof static \
    struct switch template this throw true try typedef typename union unsigned using virtual void volatile";
const JAVA: &str = "abstract boolean byte case catch char class default do double enum extends false final finally \
    float implements import instanceof int interface long new null package private protected public record short \
    static super switch this throw throws true try var void";
const C_SHARP: &str = "bool case catch char class const default do double enum false finally float foreach in int \
    interface is long namespace new null out override private protected public readonly ref static string struct \
    switch this throw true try using var void";
const KOTLIN: &str = "as catch class data do enum false finally fun import in interface is null object override \
    package private this throw true try val var when";
const PYTHON: &str = "False None True and as assert async await class def del elif except finally from global import \
    in is lambda nonlocal not or pass raise try with yield";
const JAVASCRIPT: &str = "async await case catch class const default delete do export extends false finally function \
    import in instanceof let new null of switch this throw true try typeof undefined var yield";
const RUST: &str = "Self as const crate dyn enum false fn impl in let loop match mod move mut pub ref self static \
    struct super trait true type use where";
const GO: &str = "case chan const default defer false func go import interface map nil package range select struct \
    switch true type var";
const RUBY: &str = "and begin case class def do elsif end ensure false in module next nil not or rescue self then true \
    unless until when yield";
const PASCAL: &str = "and array begin case const div do downto end false function mod not of or procedure program \
    record repeat then to true type until uses var";

/// The family whose comments and literals a file has, and its keywords.
fn syntax(name: &str) -> Option<(Family, &'static str)> {
    Some(match &*name.rsplit_once('.')?.1.to_lowercase() {
        "c" | "h" | "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" => (Family::C, C),
        "java" => (Family::Java, JAVA),
        "cs" => (Family::Java, C_SHARP),
        "kt" => (Family::Kotlin, KOTLIN),
        "py" | "py3" | "pyw" => (Family::Python, PYTHON),
        "js" | "mjs" | "cjs" => (Family::JavaScript, JAVASCRIPT),
        "rs" => (Family::Rust, RUST),
        "go" => (Family::Go, GO),
        "rb" => (Family::Python, RUBY),
        "pas" | "pp" | "dpr" | "lpr" => (Family::Go, PASCAL),
        _ => return None,
    })
}

/// One string of HTML for each line, with control characters spelled out. A file of an unknown kind is
/// only escaped.
pub fn lines(file_name: &str, source: &str) -> Vec<String> {
    let text = printable(source);
    let Some((family, keywords)) = syntax(file_name) else {
        return text.lines().map(|line| escape(line).into_owned()).collect();
    };
    let keywords: std::collections::HashSet<&str> =
        SHARED.split(' ').chain(keywords.split_whitespace()).collect();
    let (mut html, mut end) = (String::new(), 0);
    for span in lexer::spans(&text, family) {
        // Between two tokens there are only spaces and comments.
        add(&mut html, &text[end..span.start], Some("comment"));
        let token = &text[span.clone()];
        let class = match token {
            _ if lexer::literal(&text[span.start..], family).is_some() => Some("string"),
            _ if token.starts_with(|first: char| first.is_ascii_digit()) => Some("number"),
            _ if family == Family::C && (token == "#" || text[..span.start].ends_with('#')) => Some("meta"),
            _ => keywords.contains(token).then_some("keyword"),
        };
        add(&mut html, token, class);
        end = span.end;
    }
    add(&mut html, &text[end..], Some("comment"));
    html.lines().map(str::to_owned).collect()
}

/// No element reaches over the end of a line.
fn add(html: &mut String, text: &str, class: Option<&str>) {
    for (number, line) in text.split('\n').enumerate() {
        html.extend((number > 0).then_some('\n'));
        match class.filter(|_| !line.trim().is_empty()) {
            Some(class) => *html += &format!("<span class=\"tok-{class}\">{}</span>", escape(line)),
            None => *html += &escape(line),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::{config, damaged};

    #[test]
    fn each_line_stands_alone() {
        let expected = [
            r#"<span class="tok-keyword">if</span> a&lt;<span class="tok-number">1</span><span class="tok-comment"> /* if</span>"#,
            r#"<span class="tok-comment">*/</span><span class="tok-string">&quot;&lt;b&gt;&quot;</span>"#,
        ];
        assert_eq!(lines("a.CPP", "if a<1 /* if\r\n*/\"<b>\"\n"), expected);
        assert_eq!(lines("notes", "if <b>"), ["if &lt;b&gt;"]);
    }

    proptest! {
        #![proptest_config(config(300))]
        #[test]
        fn damaged_code_keeps_its_text(text in damaged(&["#include <a>\nint n = 1; /* é\n */ s = \"<\\\"\" # '''\n"], &["'", "\"", "\\", "\n"])) {
            let tags = regex_lite::Regex::new("<span class=\"tok-[a-z]+\">|</span>").unwrap();
            for name in ["a.c", "a.py", "a.rs", "a.js"] {
                let plain = Vec::from_iter(lines(name, &text).iter().map(|line| tags.replace_all(line, "").into_owned()));
                prop_assert_eq!(plain, lines("a.txt", &text));
            }
        }
    }
}
