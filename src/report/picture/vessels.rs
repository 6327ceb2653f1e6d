//! One frame of vessels, each filled to its level.

use super::scene::{Frame, Level};
use super::style::{self, Drawing, FLOOR, INK, START, WALL, WATER};

// In pixels.
const WIDTH: f64 = 32.0;
const TALLEST: f64 = 72.0;
const LOWEST: f64 = 10.0;
const FONT: f64 = 12.0;
const TOP: f64 = 4.0;

pub fn draw(frame: &Frame) -> Drawing {
    let largest = frame.levels.iter().map(|level| level.capacity).fold(1, usize::max);
    let pitch = style::width_of(&format!("{largest}/{largest} "), FONT).max(WIDTH + 14.0).ceil();
    let centre = |level: &Level| (level.column as f64 - 0.5) * pitch;
    let mut body: String = frame.levels.iter().map(|level| vessel(level, centre(level), largest)).collect();
    let (width, mut height) = (frame.columns as f64 * pitch, TOP + TALLEST + 1.6 * FONT);
    if let Some(target) = frame.target {
        for level in frame.levels.iter().filter(|level| level.capacity >= target) {
            let y = TOP + TALLEST - height_of(level, largest) * target as f64 / level.capacity.max(1) as f64;
            body += &format!(
                "<path d=\"M{:.1} {y:.1}h{}\" stroke=\"{START}\" stroke-width=\"2\" stroke-dasharray=\"4 2\"/>\n",
                centre(level) - WIDTH / 2.0 - 4.0,
                WIDTH + 8.0
            );
        }
        body += &style::text((width / 2.0, height + 0.6 * FONT), FONT, START, &format!("target {target}"));
        height += 1.2 * FONT;
    }
    Drawing { width, height, body }
}

fn height_of(level: &Level, largest: usize) -> f64 {
    (TALLEST * level.capacity as f64 / largest as f64).max(LOWEST)
}

fn vessel(level: &Level, centre: f64, largest: usize) -> String {
    let height = height_of(level, largest);
    let depth = height * level.value as f64 / level.capacity.max(1) as f64;
    let (left, bottom) = (centre - WIDTH / 2.0, TOP + TALLEST);
    let up_to = |height: f64, paint: &str| {
        format!("<path d=\"M{left:.1} {:.1}V{bottom}h{WIDTH}v-{height:.1}\" {paint}/>\n", bottom - height)
    };
    [
        up_to(height, &format!("fill=\"{FLOOR}\"")),
        up_to(depth, &format!("fill=\"{WATER}\"")),
        up_to(
            height,
            &format!("fill=\"none\" stroke=\"{WALL}\" stroke-width=\"2\" stroke-linejoin=\"round\""),
        ),
        style::text((centre, bottom + FONT), FONT, INK, &format!("{}/{}", level.value, level.capacity)),
    ]
    .concat()
}
