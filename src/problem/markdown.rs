//! The Markdown of statements: CommonMark with tables, footnotes, `$maths$` and fenced samples.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use crate::files::MIB;

/// Of a statement in any format but PDF.
pub const SIZE_LIMIT: u64 = 2 * MIB;
/// Where an ICPC statement asks for its next sample.
pub const NEXT_SAMPLE: &str = "{{nextsample}}";

pub fn parser(source: &str) -> Parser<'_> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_MATH
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH;
    Parser::new_ext(source, options)
}

/// `input` or `output`, where the event opens a sample block.
pub fn sample_side(event: &Event) -> Option<&'static str> {
    let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else { return None };
    ["input", "output"].into_iter().find(|side| info.trim().eq_ignore_ascii_case(side))
}
