//! TeX formulas as MathML, which browsers draw with no script. One that cannot be read shows as its source.

use pulldown_latex::config::DisplayMode;
use pulldown_latex::event::{Content, Event};
use pulldown_latex::{Parser, RenderConfig, Storage};

use super::escape;

const LENGTH_LIMIT: usize = 4000;
/// Each command, script or group may nest one deeper.
const COMMAND_LIMIT: usize = 400;
const STACK_SIZE: usize = 128 << 20;
/// These could make a short formula expand to a huge one.
const DEFINITIONS: [&str; 8] =
    ["\\def", "\\edef", "\\gdef", "\\xdef", "\\let", "\\futurelet", "newcommand", "providecommand"];
/// How pages written for MathJax mark a formula, and whether it stands on a line of its own.
const HTML_DELIMITERS: [(&str, &str, bool); 5] = [
    ("$$$$$$", "$$$$$$", true),
    ("$$$", "$$$", false),
    ("$$", "$$", true),
    ("\\[", "\\]", true),
    ("\\(", "\\)", false),
];

pub fn to_html(formula: &str, display: bool) -> String {
    // The converter recurses with large frames and asserts things about its input, which may come from anyone.
    let converted = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE);
        thread.spawn_scoped(scope, || mathml(formula, display)).ok()?.join().ok()?
    });
    converted.unwrap_or_else(|| format!("<code class=\"source\">${}$</code>", escape(formula)))
}

fn mathml(formula: &str, display: bool) -> Option<String> {
    let is_huge =
        formula.len() > LENGTH_LIMIT || formula.matches(['\\', '{', '^', '_']).count() > COMMAND_LIMIT;
    if is_huge || DEFINITIONS.iter().any(|command| formula.contains(command)) {
        return None;
    }
    // Fonts draw ≠ better than a stroke laid over =.
    let formula = formula.replace("\\not=", "\\ne ").replace("\\mbox", "\\text").replace('~', "\\ ");
    let storage = Storage::new();
    let events: Vec<_> = Parser::new(&formula, &storage).collect::<Result<_, _>>().ok()?;
    // The converter writes the name of an operator unescaped.
    if events
        .iter()
        .any(|event| matches!(event, Event::Content(Content::Function(name)) if name.contains('<')))
    {
        return None;
    }
    let display_mode = if display { DisplayMode::Block } else { DisplayMode::Inline };
    let mut html = String::new();
    let events = events.into_iter().map(Ok::<_, std::convert::Infallible>);
    pulldown_latex::push_mathml(&mut html, events, RenderConfig { display_mode, ..Default::default() })
        .ok()?;
    let html = html.replace("><<", ">&lt;<").replace("><\u{338}", ">&lt;\u{338}");
    is_well_formed(&html).then_some(html)
}

/// The converter garbles its tags on some odd formulas, such as one with a script after `\\`.
fn is_well_formed(mathml: &str) -> bool {
    let mut reader = quick_xml::Reader::from_str(mathml);
    reader.config_mut().allow_dangling_amp = true;
    loop {
        match reader.read_event() {
            Ok(quick_xml::events::Event::Eof) => return true,
            Ok(_) => {}
            Err(_) => return false,
        }
    }
}

/// Converts the formulas in an HTML statement, but none in its code.
pub fn within_html(html: &str) -> String {
    let mut converted = String::new();
    let mut in_code = false;
    for piece in html.split_inclusive('>') {
        let (text, tag) = piece.split_at(piece.rfind('<').unwrap_or(piece.len()));
        converted += &if in_code { text.to_owned() } else { within_text(text) };
        converted += tag;
        let name = tag.trim_start_matches(['<', '/']).split([' ', '>']).next().unwrap_or_default();
        if ["pre", "code"].contains(&name.to_lowercase().as_str()) {
            in_code = !tag.starts_with("</");
        }
    }
    converted
}

fn within_text(mut text: &str) -> String {
    let mut converted = String::new();
    while let Some(start) = text.find(['$', '\\']) {
        converted += &text[..start];
        text = &text[start..];
        let Some((open, close, display)) = HTML_DELIMITERS.iter().find(|(open, ..)| text.starts_with(open))
        else {
            converted += &text[..1];
            text = &text[1..];
            continue;
        };
        let Some((formula, rest)) = text[open.len()..].split_once(close) else { break };
        converted += &to_html(&quick_xml::escape::unescape(formula).unwrap_or(formula.into()), *display);
        text = rest;
    }
    converted + text
}
