//! The colours, the text and the timing that all pictures share.

use std::borrow::Cow;

pub const PAPER: &str = "#f6f4ee";
pub const FLOOR: &str = "#fff";
pub const RULE: &str = "#c9c6bc";
pub const INK: &str = "#23272f";
pub const WALL: &str = "#4a515e";
pub const FINE_WALL: &str = "#a6abb3";
pub const TILE: &str = "#f3dca6";
pub const START: &str = "#0b6b43";
pub const GOAL: &str = "#ffc83d";
pub const ROUTE: &str = "#1257d0";
pub const VISITED: &str = "#d3e6fa";
pub const FRONTIER: &str = "#f5a94b";
pub const WATER: &str = "#5aa2ee";
pub const FAULT: &str = "#c01820";

/// How long an animation rests on its end before it starts again.
const REST_SECONDS: f64 = 2.5;
/// The width of an average character, as a share of the font's size, erring on the wide side.
const CHARACTER_WIDTH: f64 = 0.56;

pub type Point = (f64, f64);

/// Shapes in pixels, with their top left corner at the origin.
pub struct Drawing {
    pub width: f64,
    pub height: f64,
    pub body: String,
}

impl Drawing {
    pub fn at(&self, x: f64, y: f64) -> String {
        format!("<g transform=\"translate({x:.0} {y:.0})\">\n{}</g>\n", self.body)
    }
}

pub fn escape(words: &str) -> Cow<'_, str> {
    quick_xml::escape::escape(words)
}

pub fn width_of(words: &str, size: f64) -> f64 {
    textwrap::core::display_width(words) as f64 * size * CHARACTER_WIDTH
}

/// One line, centred on a point.
pub fn text((x, y): Point, size: f64, colour: &str, words: &str) -> String {
    let (baseline, words) = (y + size * 0.35, escape(words));
    format!(
        "<text x=\"{x:.1}\" y=\"{baseline:.1}\" font-size=\"{size:.0}\" fill=\"{colour}\">{words}</text>\n"
    )
}

/// The mark of a fault: a cross on a disc.
pub fn cross((x, y): Point, radius: f64) -> String {
    let (arm, span) = (radius * 0.42, radius * 0.84);
    format!(
        "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" fill=\"{FAULT}\" stroke=\"{FLOOR}\" stroke-width=\"1.5\"/>\n\
         <path d=\"M{:.1} {:.1}l{span:.1} {span:.1}m0-{span:.1}l-{span:.1} {span:.1}\" stroke=\"{FLOOR}\" \
         stroke-width=\"{:.1}\" stroke-linecap=\"round\"/>\n",
        x - arm,
        y - arm,
        radius * 0.26,
    )
}

/// One loop of an animation. Every part repeats with the same period, so they stay in step.
#[derive(Clone, Copy)]
pub struct Clock {
    period: f64,
}

impl Clock {
    pub fn resting_after(seconds: f64) -> Self {
        Self { period: seconds + REST_SECONDS }
    }

    /// Gives an attribute of the enclosing element each value from its second on.
    pub fn switch(self, attribute: &str, values: &[(f64, &str)]) -> String {
        self.animate(attribute, values, "discrete")
    }

    /// Moves an attribute steadily from one value to another, between their seconds.
    pub fn glide(self, attribute: &str, from: (f64, &str), to: (f64, &str)) -> String {
        self.animate(attribute, &[(0.0, from.1), from, to, (self.period, to.1)], "linear")
    }

    pub fn reveal(self, shapes: &str, second: f64) -> String {
        format!("<g>{}\n{shapes}</g>\n", self.switch("opacity", &[(0.0, "0"), (second, "1")]))
    }

    fn animate(self, attribute: &str, values: &[(f64, &str)], mode: &str) -> String {
        let (times, values): (Vec<String>, Vec<&str>) =
            values.iter().map(|&(second, value)| (format!("{:.4}", second / self.period), value)).unzip();
        format!(
            "<animate attributeName=\"{attribute}\" values=\"{}\" keyTimes=\"{}\" calcMode=\"{mode}\" \
             dur=\"{:.2}s\" repeatCount=\"indefinite\"/>",
            values.join(";"),
            times.join(";"),
            self.period,
        )
    }
}
