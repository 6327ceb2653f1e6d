//! A model's scene as SVG, still or animated.
//!
//! A picture brings its own pale background, so it reads the same on light and dark pages. It has
//! no style sheet, script or id, so any number of them can be inlined under a strict CSP.

mod grid;
mod paths;
pub mod scene;
mod search;
mod style;
mod vessels;

use anyhow::Result;

use self::scene::{Fault, Frame};
use self::style::{Clock, Drawing, FAULT, INK, PAPER, RULE};

const MARGIN: f64 = 14.0;
const GAP: f64 = 14.0;
const STRIP_WIDTH: f64 = 720.0;
const FONT: f64 = 13.0;
const LINE: f64 = 18.0;
/// Room for a sentence under a tiny picture.
const CAPTION_WIDTH: f64 = 280.0;
const SECONDS_A_FRAME: f64 = 0.45;

pub fn svg(scene: &str) -> Result<String> {
    Ok(draw(&scene::parse(scene)?, false))
}

/// Plays in a loop, also inside an `<img>`. A viewer that cannot animate shows the end.
pub fn animation(scene: &str) -> Result<String> {
    Ok(draw(&scene::parse(scene)?, true))
}

fn draw(frames: &[Frame], animated: bool) -> String {
    let (picture, note) = match frames {
        [frame] => (one(frame, true, animated), frame.caption.as_str()),
        _ => (strip(frames, animated), frames.last().map_or("", |last| last.split_caption().1)),
    };
    let inner = picture.width.max(CAPTION_WIDTH.min(style::width_of(note, FONT)));
    let colour = if frames.iter().any(|frame| frame.fault.is_some()) { FAULT } else { INK };
    let caption = paragraph(note, inner, colour);
    let (width, height) =
        ((inner + 2.0 * MARGIN).ceil(), (picture.height + caption.height + 2.0 * MARGIN).ceil());
    let title = style::escape(if note.is_empty() { "a picture of the input" } else { note });
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" font-family=\"system-ui, sans-serif\" \
         text-anchor=\"middle\">\n<title>{title}</title>\n\
         <rect x=\".5\" y=\".5\" width=\"{}\" height=\"{}\" rx=\"8\" fill=\"{PAPER}\" stroke=\"{RULE}\"/>\n{}{}</svg>\n",
        width - 1.0,
        height - 1.0,
        picture.at((width - picture.width) / 2.0, MARGIN),
        caption.at(MARGIN, MARGIN + picture.height),
    )
}

fn one(frame: &Frame, alone: bool, animated: bool) -> Drawing {
    let mut drawing =
        if frame.levels.is_empty() { grid::draw(frame, alone, animated) } else { vessels::draw(frame) };
    if frame.fault == Some(Fault::Somewhere) {
        drawing.body += &format!(
            "<rect x=\"-4\" y=\"-4\" width=\"{}\" height=\"{}\" rx=\"5\" fill=\"none\" stroke=\"{FAULT}\" \
             stroke-width=\"2\" stroke-dasharray=\"6 3\"/>\n{}",
            drawing.width + 8.0,
            drawing.height + 8.0,
            style::cross((drawing.width + 2.0, -2.0), 9.0),
        );
    }
    drawing
}

/// Frames in rows, like a comic strip. In an animation they appear in turn.
fn strip(frames: &[Frame], animated: bool) -> Drawing {
    let drawings: Vec<Drawing> = frames.iter().map(|frame| one(frame, false, false)).collect();
    let headings = frames.iter().map(|frame| frame.split_caption().0);
    let widest_heading = headings.clone().map(|heading| style::width_of(heading, FONT)).fold(0.0, f64::max);
    let width =
        drawings.iter().map(|drawing| drawing.width).fold(widest_heading.min(CAPTION_WIDTH), f64::max);
    let captions: Vec<Drawing> = headings.map(|heading| paragraph(heading, width, INK)).collect();
    let tallest = |drawings: &[Drawing]| drawings.iter().map(|drawing| drawing.height).fold(0.0, f64::max);
    let (above, height) = (tallest(&drawings), tallest(&drawings) + tallest(&captions));
    let across = ((STRIP_WIDTH / (width + GAP)) as usize).clamp(1, frames.len());
    let clock = Clock::resting_after(frames.len() as f64 * SECONDS_A_FRAME);
    let mut body = String::new();
    for (index, (drawing, caption)) in drawings.iter().zip(&captions).enumerate() {
        let (x, y) = ((index % across) as f64 * (width + GAP), (index / across) as f64 * (height + GAP));
        let panel = drawing.at(x + (width - drawing.width) / 2.0, y + (above - drawing.height) / 2.0)
            + &caption.at(x, y + above);
        body += &if animated { clock.reveal(&panel, index as f64 * SECONDS_A_FRAME) } else { panel };
    }
    let down = frames.len().div_ceil(across);
    Drawing { width: across as f64 * (width + GAP) - GAP, height: down as f64 * (height + GAP) - GAP, body }
}

fn paragraph(words: &str, width: f64, colour: &str) -> Drawing {
    let columns = (width / style::width_of("n", FONT)).round() as usize;
    let mut drawing = Drawing { width, height: 0.0, body: String::new() };
    for line in textwrap::wrap(words, columns).iter().filter(|line| !line.is_empty()) {
        drawing.height += LINE;
        drawing.body += &style::text((width / 2.0, drawing.height - FONT / 4.0), FONT, colour, line);
    }
    drawing.height += if words.is_empty() { 0.0 } else { FONT / 4.0 };
    drawing
}
