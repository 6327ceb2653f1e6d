//! Rectangles of characters, and steps between their cells.

use std::fmt;

use super::Rng;
use crate::scene::{Frame, Role};

pub const WALL: char = '#';
pub const FLOOR: char = '.';

/// A place on a grid. It counts from 0 at the top left, and is displayed counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    /// How many rows are above it.
    pub row: usize,
    /// How many columns are left of it.
    pub column: usize,
}

impl Cell {
    /// The cell at this row and column.
    pub const fn new(row: usize, column: usize) -> Self {
        Cell { row, column }
    }

    /// The next cell in a direction, if a grid of this size has one.
    #[inline]
    pub(crate) fn towards(self, direction: Direction, rows: usize, columns: usize) -> Option<Cell> {
        let (down, right) = direction.offset();
        // A step off the top or the left wraps to a huge number, which fails the same test.
        let row = self.row.wrapping_add_signed(down);
        let column = self.column.wrapping_add_signed(right);
        (row < rows && column < columns).then_some(Cell { row, column })
    }

    /// The Manhattan distance: the number of steps to `other` when nothing is in the way.
    pub const fn distance(self, other: Cell) -> usize {
        self.row.abs_diff(other.row) + self.column.abs_diff(other.column)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "row {}, column {}", self.row + 1, self.column + 1)
    }
}

/// A step to a neighbouring cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Written `U`.
    Up,
    /// Written `D`.
    Down,
    /// Written `L`.
    Left,
    /// Written `R`.
    Right,
}

impl Direction {
    /// All four.
    pub const ALL: [Direction; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The change of row and of column.
    #[inline]
    pub(crate) fn offset(self) -> (isize, isize) {
        match self {
            Self::Up => (-1, 0),
            Self::Down => (1, 0),
            Self::Left => (0, -1),
            Self::Right => (0, 1),
        }
    }

    /// The edge that lies this way.
    pub(crate) fn edge(self) -> &'static str {
        ["top", "bottom", "left", "right"][self as usize]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["U", "D", "L", "R"][*self as usize])
    }
}

/// A rectangle of ASCII characters, in which `#` is a wall, `.` is bare floor and capital letters
/// are marks such as `S` and `E`. It is displayed as an input: `ROWS COLUMNS`, then the rows.
#[derive(Clone, Debug)]
pub struct Grid {
    rows: usize,
    columns: usize,
    cells: Vec<u8>,
    /// The line and column at which each row starts in the input, for errors. Empty if it was not read.
    row_starts: Vec<(usize, usize)>,
}

impl Grid {
    pub(crate) fn from_input(
        rows: usize,
        columns: usize,
        cells: Vec<u8>,
        row_starts: Vec<(usize, usize)>,
    ) -> Self {
        Grid { rows, columns, cells, row_starts }
    }

    /// A grid in which each cell holds the ASCII character that `symbol` gives it.
    pub fn from_fn(rows: usize, columns: usize, symbol: impl FnMut(Cell) -> char) -> Self {
        let cells = every_cell(rows, columns).map(symbol).map(|c| c as u8);
        Grid::from_input(rows, columns, cells.collect(), Vec::new())
    }

    /// A grid drawn from `symbols`, with each of the `marks` in one cell as far as there is room.
    /// Repeat a symbol to make it likelier.
    pub fn random(rows: usize, columns: usize, symbols: &str, marks: &str, rng: &mut Rng) -> Self {
        let symbols: Vec<char> = symbols.chars().collect();
        let mut grid = Grid::from_fn(rows, columns, |_| *rng.pick(&symbols).unwrap_or(&FLOOR));
        for (cell, mark) in grid.cells.iter_mut().zip(marks.bytes()) {
            *cell = mark;
        }
        rng.shuffle(&mut grid.cells);
        grid
    }

    /// The height.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The width.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        every_cell(self.rows, self.columns)
    }

    /// The cell's place in reading order, which suits [`Puzzle::index`](crate::Puzzle::index).
    #[inline]
    pub fn index(&self, cell: Cell) -> usize {
        cell.row * self.columns + cell.column
    }

    /// The character in a cell, which must lie on the grid.
    #[inline]
    pub fn at(&self, cell: Cell) -> char {
        self.cells[self.index(cell)].into()
    }

    /// Puts an ASCII character in a cell, which must lie on the grid.
    pub fn set(&mut self, cell: Cell, symbol: char) {
        let index = self.index(cell);
        self.cells[index] = symbol as u8;
    }

    /// The one cell that holds `mark`. It is an error if there is none, or a second.
    pub fn only(&self, mark: char) -> Result<Cell, String> {
        let mut found = (0..self.cells.len())
            .filter(|&index| char::from(self.cells[index]) == mark)
            .map(|index| Cell::new(index / self.columns, index % self.columns));
        let (cell, fault) = match (found.next(), found.next()) {
            (Some(cell), None) => return Ok(cell),
            (_, Some(second)) => (second, "a second"),
            (None, None) => (Cell::new(0, 0), "no"),
        };
        let (line, first_column) = self.row_starts.get(cell.row).copied().unwrap_or((cell.row + 2, 1));
        let column = first_column + cell.column;
        Err(format!("line {line}, column {column}: the grid has {fault} {mark}; it needs exactly one"))
    }

    #[inline]
    pub(crate) fn neighbour(&self, from: Cell, direction: Direction) -> Option<Cell> {
        from.towards(direction, self.rows, self.columns)
    }

    /// The next cell in a direction, unless that is a wall or off the grid.
    #[inline]
    pub fn step(&self, from: Cell, direction: Direction) -> Option<Cell> {
        self.neighbour(from, direction).filter(|&to| self.at(to) != WALL)
    }

    /// Why [`step`](Self::step) refused, in words for [`why_illegal`](crate::Puzzle::why_illegal).
    pub fn why_blocked(&self, from: Cell, direction: Direction) -> String {
        match self.neighbour(from, direction) {
            Some(wall) => format!("walks into the wall at {wall}"),
            None => format!("walks off the {} edge from {from}", direction.edge()),
        }
    }

    /// A picture with `S` as the start, `E` as the goal and other characters as labels.
    pub fn draw(&self) -> Frame {
        let mut frame = Frame::new(self.rows, self.columns);
        for cell in self.cells() {
            match self.at(cell) {
                FLOOR => {}
                WALL => frame.cell(cell, Role::Wall, ""),
                'S' => frame.cell(cell, Role::Start, 'S'),
                'E' => frame.cell(cell, Role::Goal, 'E'),
                label => frame.cell(cell, Role::Floor, label),
            }
        }
        frame
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} {}", self.rows, self.columns)?;
        let mut rows = self.cells.chunks(self.columns.max(1));
        rows.try_for_each(|row| writeln!(f, "{}", String::from_utf8_lossy(row)))
    }
}

fn every_cell(rows: usize, columns: usize) -> impl Iterator<Item = Cell> {
    (0..rows * columns).map(move |index| Cell::new(index / columns, index % columns))
}
