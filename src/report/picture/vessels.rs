//! One frame of vessels, each filled to its level.

use super::ink::{self, Drawing, FLOOR, INK, WALL, WATER};
use super::scene::{Frame, Level};

// In pixels.
const WIDTH: f64 = 32.0;
const TALLEST: f64 = 72.0;
const LOWEST: f64 = 10.0;
const FONT: f64 = 12.0;
const TOP: f64 = 4.0;

pub fn draw(frame: &Frame) -> Drawing {
    let largest = frame.levels.iter().map(|level| level.capacity).fold(1, usize::max);
    let pitch = ink::width_of(&format!("{largest}/{largest} "), FONT).max(WIDTH + 14.0).ceil();
    let body = frame.levels.iter().map(|level| vessel(level, (level.column as f64 - 0.5) * pitch, largest));
    Drawing { width: frame.columns as f64 * pitch, height: TOP + TALLEST + 1.6 * FONT, body: body.collect() }
}

fn vessel(level: &Level, centre: f64, largest: usize) -> String {
    let height = (TALLEST * level.capacity as f64 / largest as f64).max(LOWEST);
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
        ink::text((centre, bottom + FONT), FONT, INK, &format!("{}/{}", level.value, level.capacity)),
    ]
    .concat()
}
