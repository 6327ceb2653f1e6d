//! Code that a student typed into Moodle's page, which the download holds as HTML.

use std::collections::HashSet;

use regex_lite::Regex;

use super::HandedFile;
use crate::files::text;
use crate::language::{Language, Languages};

const FILE: &str = "onlinetext.html";
/// What a whole program in each language has, by extension. Those that others' programs have too come last.
const SIGNS: [(&str, &str); 8] = [
    ("cpp", r"#\s*include\s*<(\w+|bits/stdc\+\+\.h)>"),
    ("c", r"#\s*include\s*<"),
    ("java", r"\bvoid\s+main\s*\(\s*(final\s+)?String"),
    ("rs", r"\bfn\s+main\s*\("),
    ("kt", r"\bfun\s+main\s*\("),
    ("go", r"\bpackage\s+main\b"),
    ("js", r"\b(console\.log|process\.stdout\.write)\("),
    ("py", r"\b(print|sys\.stdout\.write) ?\("),
];

/// Turns online text into a source file, unless a source was uploaded too: the text is then a remark.
/// Returns whether the language had to be told from the code, for want of a `given` one.
pub fn as_source(files: &mut [HandedFile], given: Option<&Language>, languages: &Languages) -> bool {
    let has_source = files.iter().any(|file| languages.is_source(&file.name));
    let Some(file) = files.iter_mut().find(|file| file.name == FILE && !has_source) else { return false };
    let code = code_in(&text::decode(&file.bytes));
    let shown = SIGNS.iter().find(|(_, sign)| Regex::new(sign).is_ok_and(|sign| sign.is_match(&code)));
    let Some(&(extension, _)) = shown else { return false };
    let extension = given.map_or(extension, |language| &language.extensions[0]);
    (file.name, file.bytes) = (format!("onlinetext.{extension}"), code.into_bytes());
    given.is_none()
}

/// The text as the editor showed it. Its indentation is made of no-break spaces.
fn code_in(html: &str) -> String {
    let blocks = HashSet::from(["p", "div", "br", "pre", "li"]);
    let mut cleaner = ammonia::Builder::empty();
    let html =
        cleaner.tags(blocks).generic_attributes(HashSet::new()).add_clean_content_tags(["title"]).clean(html);
    let html = html.to_string();
    let (mut code, mut is_preformatted) = (String::new(), !html.contains('<'));
    for (index, piece) in html.split('<').enumerate() {
        let (tag, text) = piece.split_once('>').filter(|_| index > 0).unwrap_or(("", piece));
        is_preformatted = (is_preformatted || tag == "pre") && tag != "/pre";
        if tag == "br" || !code.is_empty() && !code.ends_with('\n') {
            code.push('\n');
        }
        match is_preformatted {
            true => code += text,
            false if text.contains('\n') && text.trim().is_empty() => (),
            false => code += &text.trim_matches('\n').replace('\n', " "),
        }
    }
    code.replace("&nbsp;", " ").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&") + "\n"
}

#[cfg(test)]
mod tests {
    use super::code_in;

    #[test]
    fn each_editors_markup_gives_the_same_code() {
        for html in [
            "<p>if a &lt; b:</p>\n<p>&nbsp; print(\"&amp;lt;\")</p>",
            "<!DOCTYPE html><html><body><p dir=\"ltr\">if <b>a</b> &lt; b:<br>&nbsp;&nbsp;print(&quot;&amp;lt;&quot;)<br></p>",
            "<pre class=\"language-python\"><code>if a &lt; b:\n  print(\"&amp;lt;\")</code></pre>",
            "<div>if a &lt; b:<br />\n  print(\"&amp;lt;\")</div>",
        ] {
            assert_eq!(code_in(html).trim_end(), "if a < b:\n  print(\"&lt;\")", "{html}");
        }
    }
}
