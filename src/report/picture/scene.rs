//! Reads the text in which a model describes a picture. `minos_judge::scene` states the format.

use anyhow::{Context, Result, bail, ensure};

use crate::files::text;

const MOST_FRAMES: usize = 100;
/// Over all frames.
const MOST_CELLS: usize = 4_000_000;
const LONGEST_LABEL: usize = 24;
const LONGEST_CAPTION: usize = 300;

/// A row and a column, counted from 1. Only the end of an illegal step lies off the grid.
pub type Place = (usize, usize);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Floor,
    Wall,
    Start,
    Goal,
    Tile,
    Blank,
}

#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub role: Role,
    pub label: Box<str>,
}

#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub column: usize,
    pub value: usize,
    pub capacity: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Somewhere,
    At(Place),
    Step(Place, Place),
}

/// Its caption and labels are printable.
#[derive(Debug, Default)]
pub struct Frame {
    pub rows: usize,
    pub columns: usize,
    pub caption: String,
    cells: Vec<Cell>,
    pub levels: Vec<Level>,
    pub target: Option<usize>,
    pub waves: Vec<Vec<Place>>,
    pub route: Vec<Place>,
    pub fault: Option<Fault>,
}

impl Frame {
    pub fn index(&self, (row, column): Place) -> usize {
        (row - 1) * self.columns + column - 1
    }

    pub fn cell(&self, place: Place) -> &Cell {
        &self.cells[self.index(place)]
    }

    /// In reading order.
    pub fn cells(&self) -> impl Iterator<Item = (Place, &Cell)> {
        let place = |index: usize| (index / self.columns + 1, index % self.columns + 1);
        self.cells.iter().enumerate().map(move |(index, cell)| (place(index), cell))
    }

    pub fn holds(&self, (row, column): Place) -> bool {
        (1..=self.rows).contains(&row) && (1..=self.columns).contains(&column)
    }

    pub fn longest_label(&self) -> usize {
        self.cells.iter().map(|cell| cell.label.chars().count()).max().unwrap_or(0)
    }

    /// In a strip, what goes with the frame itself, and what is said of the whole route.
    pub fn split_caption(&self) -> (&str, &str) {
        self.caption.split_once("; ").unwrap_or((&self.caption, ""))
    }

    fn add(&mut self, shape: &str, fields: &str) -> Result<()> {
        match shape {
            "cell" => self.add_cell(fields)?,
            "level" => self.add_level(fields)?,
            "target" => self.target = Some(*numbers(fields)?.first().context("a target takes a number")?),
            "wave" => self.waves.push(self.places(fields)?),
            "route" => self.route = self.places(fields)?,
            "fault" => self.fault = Some(self.fault_at(fields)?),
            _ => bail!("the shape is unknown"),
        }
        Ok(())
    }

    fn add_cell(&mut self, fields: &str) -> Result<()> {
        let (place, rest) = leading_pair(fields)?;
        let (role, label) = rest.split_once(' ').unwrap_or((rest, ""));
        let role = match role {
            "floor" => Role::Floor,
            "wall" => Role::Wall,
            "start" => Role::Start,
            "goal" => Role::Goal,
            "tile" => Role::Tile,
            "blank" => Role::Blank,
            _ => bail!("the role is unknown"),
        };
        let index = self.index(self.on_grid(place)?);
        self.cells[index] = Cell { role, label: shown(label, LONGEST_LABEL).into() };
        Ok(())
    }

    fn add_level(&mut self, fields: &str) -> Result<()> {
        let [column, value, capacity] = numbers(fields)?[..] else { bail!("a level takes three numbers") };
        self.on_grid((1, column))?;
        ensure!(value <= capacity, "the vessel holds more than its capacity");
        self.levels.push(Level { column, value, capacity });
        Ok(())
    }

    fn fault_at(&self, fields: &str) -> Result<Fault> {
        Ok(match numbers(fields)?[..] {
            [] => Fault::Somewhere,
            [row, column] => Fault::At(self.on_grid((row, column))?),
            [row, column, to_row, to_column] if to_row <= self.rows + 1 && to_column <= self.columns + 1 => {
                Fault::Step(self.on_grid((row, column))?, (to_row, to_column))
            }
            _ => bail!("a fault takes up to two cells, on the grid or next to it"),
        })
    }

    fn places(&self, fields: &str) -> Result<Vec<Place>> {
        let numbers = numbers(fields)?;
        let (pairs, rest) = numbers.as_chunks();
        ensure!(rest.is_empty(), "a row lacks its column");
        pairs.iter().map(|&[row, column]| self.on_grid((row, column))).collect()
    }

    fn on_grid(&self, place: Place) -> Result<Place> {
        ensure!(self.holds(place), "row {}, column {} is off the frame", place.0, place.1);
        Ok(place)
    }
}

/// At least one frame.
pub fn parse(scene: &str) -> Result<Vec<Frame>> {
    let mut frames = Vec::new();
    for (number, line) in (1..).zip(scene.lines()).filter(|(_, line)| !line.is_empty()) {
        add_line(&mut frames, line).map_err(|cause| {
            anyhow::anyhow!("line {number} of the model's scene: {cause}; correct the model")
        })?;
    }
    ensure!(!frames.is_empty(), "the model's scene is empty; correct the model");
    Ok(frames)
}

fn add_line(frames: &mut Vec<Frame>, line: &str) -> Result<()> {
    let (shape, fields) = line.split_once(' ').unwrap_or((line, ""));
    if shape != "frame" {
        return frames.last_mut().context("a shape comes before any frame")?.add(shape, fields);
    }
    let ((rows, columns), caption) = leading_pair(fields)?;
    let room = MOST_CELLS - frames.iter().map(|frame| frame.cells.len()).sum::<usize>();
    let area = rows.saturating_mul(columns);
    ensure!((1..=room).contains(&area), "a frame needs a cell, and all together may have {MOST_CELLS}");
    ensure!(frames.len() < MOST_FRAMES, "there are more than {MOST_FRAMES} frames");
    let (caption, cells) = (shown(caption, LONGEST_CAPTION), vec![Cell::default(); area]);
    frames.push(Frame { rows, columns, caption, cells, ..Frame::default() });
    Ok(())
}

fn leading_pair(fields: &str) -> Result<(Place, &str)> {
    let mut fields = fields.splitn(3, ' ');
    let mut next = || fields.next().unwrap_or_default();
    Ok(((number(next())?, number(next())?), next()))
}

fn numbers(fields: &str) -> Result<Vec<usize>> {
    fields.split_ascii_whitespace().map(number).collect()
}

fn number(field: &str) -> Result<usize> {
    field.parse().ok().with_context(|| format!("{:?} is not a whole number", text::shorten(field, 20)))
}

/// Captions quote what programs print. XML forbids the two characters that are replaced here.
fn shown(words: &str, most: usize) -> String {
    text::shorten(&text::printable_line(words), most).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
