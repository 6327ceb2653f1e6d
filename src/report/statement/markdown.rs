//! Markdown with tables, footnotes, `$maths$` and fenced samples.

use anyhow::{Result, bail, ensure};
use pulldown_cmark::{Event, Parser, TagEnd};

use super::{maths, preformatted};
use crate::problem::markdown::{NEXT_SAMPLE, parser, sample_side};

const DEPTH_LIMIT: usize = 40;
/// Where an ICPC statement asks for samples, which Minos shows after it.
const SAMPLE_MARKS: [&str; 2] = [NEXT_SAMPLE, "{{remainingsamples}}"];

pub fn to_html(source: &str) -> Result<String> {
    let mut events = parser(source);
    let mut converted = Vec::new();
    let mut depth = 0;
    while let Some(event) = events.next() {
        if let Some(side) = sample_side(&event) {
            let block = preformatted(&format!("sample-{side}"), &block_text(&mut events));
            converted.push(Event::Html(block.into()));
            continue;
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        ensure!(depth <= DEPTH_LIMIT, "nests more than {DEPTH_LIMIT} deep; flatten its lists and quotes");
        converted.push(match event {
            Event::InlineMath(formula) => Event::InlineHtml(maths::to_html(&formula, false).into()),
            Event::DisplayMath(formula) => Event::InlineHtml(maths::to_html(&formula, true).into()),
            Event::Text(text) if SAMPLE_MARKS.contains(&text.trim()) => continue,
            other => other,
        });
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, converted.into_iter());
    // The sanitiser drops styles, but keeps `align`.
    Ok(html
        .replace("<td style=\"text-align: ", "<td align=\"")
        .replace("<th style=\"text-align: ", "<th align=\""))
}

pub fn samples(source: &str) -> Result<Vec<(String, String)>> {
    let mut events = parser(source);
    let mut samples = Vec::new();
    let mut input = None;
    while let Some(event) = events.next() {
        let Some(side) = sample_side(&event) else { continue };
        let text = block_text(&mut events);
        match (side, input.take()) {
            ("input", None) => input = Some(text),
            ("output", Some(input)) => samples.push((input, text)),
            ("output", None) => bail!("sample {} has no `input` block; add one", samples.len() + 1),
            (_, unanswered) => {
                input = unanswered;
                break;
            }
        }
    }
    ensure!(input.is_none(), "sample {} has no `output` block; add one", samples.len() + 1);
    Ok(samples)
}

fn block_text(events: &mut Parser) -> String {
    let inside = events.take_while(|event| !matches!(event, Event::End(TagEnd::CodeBlock)));
    inside
        .filter_map(|event| if let Event::Text(text) = event { Some(text.into_string()) } else { None })
        .collect()
}
