//! A model's scene in ASCII. Every mark has a shape of its own, so colour only adds to it.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use anstyle::{AnsiColor, Style};

use super::style::{BAD, FAINT, GOOD, STRONG, paint};
use crate::report::picture::scene::{self, Fault, Frame, Level, Place, Role};

const ROUTE: Style = AnsiColor::Cyan.on_default().bold();
const INDENT: &str = "    ";
/// Of the terminal, after the indent.
const COLUMNS: usize = 76;
const MOST_ROWS: usize = 20;
/// The start, and the last moves.
const MOST_FRAMES: usize = 9;
const LONGEST_BAR: usize = 16;

pub fn picture(scene: &str) -> Option<String> {
    let mut frames = scene::parse(scene).ok()?;
    frames.drain(1..frames.len().saturating_sub(MOST_FRAMES - 1).max(1));
    let (note, lines) = match &frames[..] {
        [frame] if frame.levels.is_empty() => (frame.caption.as_str(), Panel::of(frame).lines),
        [.., last] if last.levels.is_empty() => (last.split_caption().1, side_by_side(&frames)),
        [.., last] => (last.split_caption().1, levels(&frames)),
        [] => return None,
    };
    // The checker's message has just described the fault, so its mark is explained instead.
    let heading = match frames.last()?.fault {
        Some(Fault::Step(..)) => "the output's route, with [X] where its illegal move leads",
        Some(Fault::At(_)) => "the output's route, with [ ] where it goes wrong",
        Some(Fault::Somewhere) => "the output's route, step by step",
        None => note,
    };
    let body: String =
        lines.iter().map(|line| format!("{INDENT}{line}").trim_end().to_owned() + "\n").collect();
    Some(format!("{}\n{body}", paint(FAINT, heading)))
}

/// A grid in its border, or the part of it around the place that matters.
struct Panel {
    lines: Vec<String>,
    width: usize,
}

impl Panel {
    fn of(frame: &Frame) -> Self {
        let grid = Grid::of(frame);
        let focus = match frame.fault {
            Some(Fault::At(place) | Fault::Step(place, _)) => place,
            _ => frame.route.last().copied().unwrap_or((1, 1)),
        };
        let rows = window(focus.0, MOST_ROWS, frame.rows);
        let columns = window(focus.1, COLUMNS / grid.cell_width - 2, frame.columns);
        let line = |row: usize| columns.clone().map(|column| grid.symbol((row, column))).collect();
        let mut lines: Vec<String> = rows.clone().map(line).collect();
        let shown =
            |all: &RangeInclusive<usize>, last: usize| ((*all.start()).max(1), (*all.end()).min(last));
        let ((top, bottom), (left, right)) = (shown(&rows, frame.rows), shown(&columns, frame.columns));
        if (top, left, bottom, right) != (1, 1, frame.rows, frame.columns) {
            lines.push(paint(FAINT, &format!("(only rows {top} to {bottom} and columns {left} to {right})")));
        }
        Self { lines, width: columns.count() * grid.cell_width }
    }
}

/// About `most` rows or columns around `focus`. The border counts as 0 and `last + 1`.
fn window(focus: usize, most: usize, last: usize) -> RangeInclusive<usize> {
    let most = most.max(1);
    if last <= most {
        return 0..=last + 1;
    }
    let first = focus.saturating_sub(most / 2).min(last + 1 - most);
    first..=first + most
}

struct Grid<'a> {
    frame: &'a Frame,
    cell_width: usize,
    /// The way in which the route last leaves each of its cells.
    arrows: HashMap<Place, char>,
}

impl<'a> Grid<'a> {
    fn of(frame: &'a Frame) -> Self {
        let mut arrows: HashMap<_, _> = frame.route.last().map(|&end| (end, '*')).into_iter().collect();
        arrows.extend(frame.route.windows(2).map(|step| (step[0], arrow(step[0], step[1]))));
        if let Some(Fault::Step(from, to)) = frame.fault {
            arrows.insert(from, arrow(from, to));
        }
        Self { frame, cell_width: frame.longest_label().max(1) + 2, arrows }
    }

    fn symbol(&self, place: Place) -> String {
        let (style, symbol) = match self.frame.fault {
            Some(Fault::Step(_, to)) if to == place => (BAD, "[X]".to_owned()),
            _ if !self.frame.holds(place) => (FAINT, self.border(place)),
            Some(Fault::At(at)) if at == place => (BAD, format!("[{}]", self.content(place, None).1)),
            _ => self.content(place, self.arrows.get(&place).copied()),
        };
        // Padding stays unstyled, so that it can be trimmed from the end of a line.
        let padded = format!("{symbol:^0$}", self.cell_width);
        match symbol.trim() {
            "" => padded,
            core => padded.replacen(core, &paint(style, core), 1),
        }
    }

    fn content(&self, place: Place, arrow: Option<char>) -> (Style, String) {
        let cell = self.frame.cell(place);
        let label = &cell.label;
        match (cell.role, arrow) {
            (Role::Wall, _) => (Style::new(), "#".repeat(self.cell_width)),
            (_, Some(arrow)) if label.is_empty() => (ROUTE, arrow.into()),
            (Role::Start | Role::Goal, None | Some('*')) => (GOOD, label.to_string()),
            (Role::Start | Role::Goal, Some(arrow)) => (GOOD, with_arrow(label, arrow)),
            (_, Some(arrow)) => (ROUTE, with_arrow(label, arrow)),
            (Role::Blank, None) => (STRONG, "_".into()),
            (_, None) if label.is_empty() => (FAINT, ".".into()),
            (_, None) => (Style::new(), label.to_string()),
        }
    }

    fn border(&self, (row, column): Place) -> String {
        let (half, is_side) = (self.cell_width / 2, (1..=self.frame.rows).contains(&row));
        let (upright, fill) = if is_side { ('|', " ") } else { ('+', "-") };
        let (outer, inner) = (" ".repeat(self.cell_width - half - 1), fill.repeat(half));
        match column {
            0 => format!("{outer}{upright}{inner}"),
            _ if column > self.frame.columns => format!("{inner}{upright}{outer}"),
            _ => fill.repeat(self.cell_width),
        }
    }
}

fn with_arrow(label: &str, arrow: char) -> String {
    if arrow == '<' { format!("<{label} ") } else { format!(" {label}{arrow}") }
}

fn arrow(from: Place, to: Place) -> char {
    match (to.0.cmp(&from.0) as i8, to.1.cmp(&from.1) as i8) {
        (-1, 0) => '^',
        (1, 0) => 'v',
        (0, -1) => '<',
        (0, 1) => '>',
        _ => '*',
    }
}

fn side_by_side(frames: &[Frame]) -> Vec<String> {
    let panels: Vec<(&str, Panel)> =
        frames.iter().map(|frame| (frame.split_caption().0, Panel::of(frame))).collect();
    let width = panels
        .iter()
        .map(|(heading, panel)| panel.width.max(heading.chars().count() + 2))
        .fold(1, usize::max);
    let mut lines = Vec::new();
    for row in panels.chunks((COLUMNS / width).max(1)) {
        lines.push(row.iter().map(|(heading, _)| format!(" {heading:0$}", width - 1)).collect());
        for line in 0..row.iter().map(|(_, panel)| panel.lines.len()).max().unwrap_or(0) {
            let padded = |(_, panel): &(&str, Panel)| match panel.lines.get(line) {
                Some(line) => line.clone() + &" ".repeat(width - panel.width),
                None => " ".repeat(width),
            };
            lines.push(row.iter().map(padded).collect());
        }
    }
    lines
}

/// A line for each frame, with a bar for each vessel.
fn levels(frames: &[Frame]) -> Vec<String> {
    let width = frames.iter().map(|frame| frame.split_caption().0.chars().count()).max().unwrap_or(0);
    let largest =
        frames.iter().flat_map(|frame| &frame.levels).map(|level| level.capacity).fold(1, usize::max);
    let line = |frame: &Frame| {
        let bars: String = frame.levels.iter().map(|level| bar(level, largest)).collect();
        let mark = frame.fault.map(|_| paint(BAD, "  <- it goes wrong here")).unwrap_or_default();
        format!("{:width$}{bars}{mark}", frame.split_caption().0)
    };
    let target = frames.iter().find_map(|frame| frame.target).map(|target| format!("target: {target}"));
    target.into_iter().chain(frames.iter().map(line)).collect()
}

fn bar(&Level { value, capacity, .. }: &Level, largest: usize) -> String {
    let unit = largest.div_ceil(LONGEST_BAR);
    let (filled, length) = (value.div_ceil(unit), capacity.div_ceil(unit));
    let (water, air) = (paint(ROUTE, &"=".repeat(filled)), " ".repeat(length - filled));
    format!("  [{water}{air}] {value:>0$}/{capacity}", capacity.to_string().len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::picture;
    use crate::damage::{config, damaged};
    use crate::report::picture::{animation, svg};

    const SCENES: &[&str] = &[
        "frame 2 3 a <7>\ncell 1 1 start S\ncell 2 2 wall\nwave 1 1\nwave 1 2 2 1\nroute 1 1 1 2\nfault 1 2 0 2\n",
        "frame 1 2 start\nlevel 1 0 3\nlevel 2 5 5\nframe 1 2 move 1; a & b\nlevel 1 3 3\nfault\n",
        "frame 2 2\ncell 1 1 tile <7>\ncell 1 2 blank\nframe 2 2 move 1\ncell 2 2 goal E\nfault 2 2\n",
    ];
    const SCRAPS: &[&str] =
        &[" ", " 1", " 1 1", "<&", "\nframe 3 1", "\nlevel 1 0 0", "\nroute", "\nwave", "\nfault 1 1"];

    proptest! {
        #![proptest_config(config(1000))]

        #[test]
        fn a_damaged_scene_is_drawn_safely_or_refused(scene in damaged(SCENES, SCRAPS)) {
            prop_assert_eq!(picture(&scene).is_some(), svg(&scene).is_ok());
            for drawn in [svg(&scene), animation(&scene)] {
                match drawn {
                    Ok(drawn) => {
                        prop_assert!(["<7>", "<&", "\x1b", "\0", "\u{ffff}"].iter().all(|bad| !drawn.contains(bad)), "{drawn}");
                        let mut tags = drawn.split('<').filter_map(|piece| piece.split('>').next());
                        prop_assert!(tags.all(|tag| !tag.replace("indefinite", "").contains("inf") && !tag.contains("NaN")));
                    }
                    Err(error) => prop_assert!(error.to_string().ends_with("; correct the model"), "{error}"),
                }
            }
        }
    }
}
