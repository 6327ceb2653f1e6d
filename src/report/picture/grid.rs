//! One frame of cells: walls, labels, a route and the step at which it goes wrong.

use super::paths::{self, Runs};
use super::scene::{Cell, Fault, Frame, Place, Role};
use super::search::Timing;
use super::style::{
    self, Drawing, FAULT, FINE_WALL, FLOOR, GOAL, INK, Point, ROUTE, RULE, START, TILE, WALL,
};

/// In pixels: the side of a cell in a picture of one frame, and in a strip.
const CELL_ALONE: f64 = 44.0;
const CELL_IN_STRIP: f64 = 30.0;
/// Cells shrink so that the longer side fits in this.
const SIDE_ALONE: f64 = 1000.0;
const SIDE_MODEST: f64 = 720.0;
const SIDE_IN_STRIP: f64 = 240.0;
/// Smaller cells get no rules, labels or arrowheads.
const LEGIBLE: f64 = 14.0;
/// Smaller cells get paler walls, among which a thin route still stands out.
const FINE: f64 = 6.0;
/// The start, the goal and the fault are never smaller, so that they can be found on a large grid.
const LEAST_MARK: f64 = 8.0;
const MOST_MARKS: usize = 200;
const MOST_ARROWHEADS: usize = 2_000;

/// Where cells fall in the drawing.
#[derive(Clone, Copy)]
pub struct Scale {
    pub cell: f64,
    /// Around the grid, for marks that stick out.
    border: f64,
}

impl Scale {
    fn of(frame: &Frame, alone: bool) -> Self {
        let longest = frame.rows.max(frame.columns) as f64;
        let cell = match alone {
            true => (SIDE_MODEST / longest).floor().clamp((SIDE_ALONE / longest).min(2.0), CELL_ALONE),
            false => (SIDE_IN_STRIP / longest).min(CELL_IN_STRIP),
        };
        let widest_label = style::width_of("n", CELL_IN_STRIP / 2.0) * (frame.longest_label() + 1) as f64;
        let cell = if cell >= CELL_IN_STRIP { cell.max(widest_label.ceil()) } else { cell };
        let steps_off = matches!(frame.fault, Some(Fault::Step(_, to)) if !frame.holds(to));
        Self {
            cell,
            border: if steps_off || !alone { (cell * 0.6).clamp(LEAST_MARK, 24.0).round() } else { 0.0 },
        }
    }

    pub fn centre(self, (row, column): Place) -> Point {
        let pixel = |index: usize| self.border + (index as f64 - 0.5) * self.cell;
        (pixel(column), pixel(row))
    }

    /// Puts shapes that are measured in cells, with whole numbers at the centres, into the drawing.
    pub fn in_cells(self, shapes: &str) -> String {
        let (origin, cell) = (self.centre((0, 0)).0, self.cell);
        format!("<g transform=\"translate({origin} {origin}) scale({cell})\" fill=\"none\">\n{shapes}</g>\n")
    }

    fn mark(self) -> f64 {
        (self.cell * 0.33).clamp(LEAST_MARK, 15.0)
    }
}

pub fn draw(frame: &Frame, alone: bool, animated: bool) -> Drawing {
    let scale = Scale::of(frame, alone);
    let timing = Timing::of(frame, animated);
    let (rows, columns) = (frame.rows, frame.columns);
    let outline =
        |paint: &str| format!("<rect x=\".5\" y=\".5\" width=\"{columns}\" height=\"{rows}\" {paint}/>\n");
    let ground = [
        outline(&format!("fill=\"{FLOOR}\"")),
        timing.waves(frame),
        cells_with(frame, Role::Tile).stroked(TILE, ""),
        rules(frame, scale),
        cells_with(frame, Role::Wall).stroked(if scale.cell < FINE { FINE_WALL } else { WALL }, ""),
        outline(&format!("stroke=\"{WALL}\" stroke-width=\"{:.3}\"", 1.5 / scale.cell)),
        route(frame, scale, &timing),
    ];
    let body = scale.in_cells(&ground.concat())
        + &timing.numbers(frame, scale)
        + &timing.at_the_end(&bad_step(frame, scale))
        + &labels(frame, scale)
        + &timing.at_the_end(&fault_mark(frame, scale));
    let side = |cells: usize| cells as f64 * scale.cell + 2.0 * scale.border;
    Drawing { width: side(columns), height: side(rows), body }
}

fn cells_with(frame: &Frame, role: Role) -> Runs {
    let places: Vec<Place> =
        frame.cells().filter(|(_, cell)| cell.role == role).map(|(place, _)| place).collect();
    let mut runs = Runs::default();
    for run in places.chunk_by(|left, right| (left.0, left.1 + 1) == *right) {
        runs.add(run[0], run[0].1 + run.len() - 1);
    }
    runs
}

fn rules(frame: &Frame, scale: Scale) -> String {
    if scale.cell < LEGIBLE {
        return String::new();
    }
    let across = (1..frame.rows).map(|row| format!("M.5 {row}.5h{}", frame.columns));
    let down = (1..frame.columns).map(|column| format!("M{column}.5 .5v{}", frame.rows));
    let data: String = across.chain(down).collect();
    format!("<path d=\"{data}\" stroke=\"{RULE}\" stroke-width=\"{:.3}\"/>\n", 1.0 / scale.cell)
}

/// Drawn from its end, which is how a search traces it back.
fn route(frame: &Frame, scale: Scale, timing: &Timing) -> String {
    if frame.route.len() < 2 {
        return String::new();
    }
    let (data, length) = paths::line(&frame.route.iter().rev().copied().collect::<Vec<_>>());
    let width = (2.0 / scale.cell).clamp(0.11, 0.8);
    let mut shapes = format!(
        "<path d=\"{data}\" stroke=\"{ROUTE}\" stroke-width=\"{width:.2}\" stroke-linejoin=\"round\">{}</path>\n",
        timing.trace(length)
    );
    if scale.cell >= LEGIBLE && frame.route.len() <= MOST_ARROWHEADS {
        shapes += &timing
            .at_the_end(&format!("<path d=\"{}\" fill=\"{ROUTE}\"/>\n", paths::arrowheads(&frame.route)));
    }
    shapes
}

fn labels(frame: &Frame, scale: Scale) -> String {
    let is_mark = |cell: &Cell| matches!(cell.role, Role::Start | Role::Goal);
    let mut shapes = String::new();
    if scale.cell >= LEGIBLE {
        for (place, cell) in frame.cells().filter(|(_, cell)| !is_mark(cell) && !cell.label.is_empty()) {
            shapes += &label(frame, scale, place, cell);
        }
    }
    let marks = frame.cells().filter(|(_, cell)| is_mark(cell)).take(MOST_MARKS);
    shapes.extend(marks.map(|(place, cell)| mark(scale, place, cell)));
    shapes
}

fn label(frame: &Frame, scale: Scale, place: Place, cell: &Cell) -> String {
    let (x, y) = scale.centre(place);
    let size = (scale.cell / 2.0).clamp(10.0, if frame.longest_label() > 1 { 15.0 } else { 18.0 });
    let text = style::text((x, y), size, if cell.role == Role::Wall { FLOOR } else { INK }, &cell.label);
    if !frame.route.contains(&place) {
        return text;
    }
    let radius = size * 0.62;
    format!(
        "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" fill=\"{FLOOR}\" stroke=\"{ROUTE}\"/>\n{text}"
    )
}

/// The start is round and dark, and the goal square and pale.
fn mark(scale: Scale, place: Place, cell: &Cell) -> String {
    let ((x, y), radius) = (scale.centre(place), scale.mark());
    let (corner, fill, colour) =
        if cell.role == Role::Start { (radius, START, FLOOR) } else { (2.0, GOAL, INK) };
    format!(
        "<rect x=\"{:.1}\" y=\"{:.1}\" width=\"{side:.1}\" height=\"{side:.1}\" rx=\"{corner:.1}\" fill=\"{fill}\" \
         stroke=\"{colour}\"/>\n{}",
        x - radius,
        y - radius,
        style::text((x, y), radius * 1.3, colour, &cell.label),
        side = 2.0 * radius,
    )
}

/// Where the cross goes. It leaves the cell's own label in sight.
fn place_of_cross(frame: &Frame, scale: Scale) -> Option<Point> {
    match frame.fault? {
        Fault::Somewhere => None,
        Fault::Step(from, to) => {
            let ((x, y), (to_x, to_y)) = (scale.centre(from), scale.centre(to));
            let reach = if frame.holds(to) { 1.0 } else { 0.5 + (scale.border / 2.0 / scale.cell).min(0.5) };
            Some((x + (to_x - x) * reach, y + (to_y - y) * reach))
        }
        Fault::At(place) => {
            let (x, y) = scale.centre(place);
            let aside = if frame.cell(place).label.is_empty() { 0.0 } else { scale.mark() };
            Some((x + aside, y - aside))
        }
    }
}

fn bad_step(frame: &Frame, scale: Scale) -> String {
    let (Some(Fault::Step(from, _)), Some((to_x, to_y))) = (frame.fault, place_of_cross(frame, scale)) else {
        return String::new();
    };
    let (x, y) = scale.centre(from);
    format!(
        "<path d=\"M{x:.1} {y:.1}L{to_x:.1} {to_y:.1}\" stroke=\"{FAULT}\" stroke-width=\"4\" stroke-dasharray=\"5 3\"/>\n"
    )
}

fn fault_mark(frame: &Frame, scale: Scale) -> String {
    let radius = (scale.mark() * 0.75).max(LEAST_MARK);
    place_of_cross(frame, scale).map(|point| style::cross(point, radius)).unwrap_or_default()
}
