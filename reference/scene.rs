//! Pictures as a few plain shapes, which can be drawn with no knowledge of the puzzle.
//!
//! A scene is text with one shape on a line and single spaces between its fields. Rows and columns
//! count from 1 at the top left. A caption or label is the rest of its line, and may be missing.
//!
//! | line | meaning |
//! | --- | --- |
//! | `frame ROWS COLUMNS CAPTION` | Starts a picture, a grid of bare floor. The lines up to the next `frame` belong to it. Frames are read in order, like a comic strip. |
//! | `cell ROW COLUMN ROLE LABEL` | One cell. The [role](Role) is `wall`, `floor`, `start`, `goal`, `tile` or `blank`. |
//! | `level COLUMN VALUE CAPACITY` | A vessel that stands in this column and holds `VALUE` out of `CAPACITY`. |
//! | `target VALUE` | The level that one of the vessels is to reach. |
//! | `wave ROW COLUMN ROW COLUMN …` | Cells that the search visits in one step. Waves come in the order of the search. |
//! | `route ROW COLUMN ROW COLUMN …` | Every cell of a walk, first to last. It may cross itself. |
//! | `fault ROW COLUMN ROW COLUMN` | An illegal step from the first cell to the second, which may lie just off the grid: in row 0, say. |
//! | `fault ROW COLUMN` | The cell at which the answer goes wrong. |
//! | `fault` | The answer goes wrong in this frame, at no one cell. |
//!
//! A walk on a grid is one frame, with at most 300,000 cells of its route. Any other puzzle has a
//! frame for the start and for each of the last 31 moves, or the last 7 where there is a fault.
//!
//! ```
//! use minos_judge::model::{Question, find};
//!
//! let maze = find("maze").expect("it is bundled");
//! let scene = maze(&Question {
//!     verb: "scene",
//!     options: &["output=route"],
//!     input: "2 2\nS.\nE#\n",
//!     output: "RD\n",
//!     answer: "",
//! })?;
//! assert_eq!(scene, "\
//! frame 2 2 move 2 (D) walks into the wall at row 2, column 2
//! cell 1 1 start S
//! cell 2 1 goal E
//! cell 2 2 wall
//! route 1 1 1 2
//! fault 1 2 2 2
//! ");
//! # Ok::<(), String>(())
//! ```

use std::fmt::Display;

use crate::{Cell, Direction};

/// What a cell is, which decides how it looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It cannot be entered.
    Wall,
    /// It can be entered.
    Floor,
    /// A walk begins here.
    Start,
    /// A walk should end here.
    Goal,
    /// A piece that can move.
    Tile,
    /// The gap among the pieces. An illegal move is marked here.
    Blank,
}

/// One picture of a puzzle.
#[derive(Clone, Debug)]
pub struct Frame {
    rows: usize,
    columns: usize,
    shapes: String,
    blank: Option<Cell>,
}

impl Frame {
    /// A grid of bare floor.
    pub fn new(rows: usize, columns: usize) -> Self {
        Frame { rows, columns, shapes: String::new(), blank: None }
    }

    /// Gives a cell a role and a short label, which may be empty.
    pub fn cell(&mut self, cell: Cell, role: Role, label: impl Display) {
        let name = match role {
            Role::Wall => "wall",
            Role::Floor => "floor",
            Role::Start => "start",
            Role::Goal => "goal",
            Role::Tile => "tile",
            Role::Blank => "blank",
        };
        if role == Role::Blank {
            self.blank = Some(cell);
        }
        self.shapes += &line(&format!("cell{} {name} {label}", fields(cell)));
    }

    /// Stands a vessel in a column, counted from 0, filled to `value` out of `capacity`.
    pub fn level(&mut self, column: usize, value: usize, capacity: usize) {
        self.shapes += &format!("level {} {value} {capacity}\n", column + 1);
    }

    /// Marks on the vessels the level that one of them is to reach.
    pub fn target(&mut self, value: usize) {
        self.shapes += &format!("target {value}\n");
    }

    /// Adds a `route` or a `wave`.
    pub(crate) fn cells(&mut self, shape: &str, cells: impl Iterator<Item = Cell>) {
        self.shapes += shape;
        self.shapes.extend(cells.map(fields));
        self.shapes.push('\n');
    }

    /// Marks a fault at the walker's cell or else the blank, and the way of the illegal step.
    pub(crate) fn fault(&mut self, walker: Option<Cell>, direction: Option<Direction>) {
        self.shapes += "fault";
        if let Some(cell) = walker.or(self.blank) {
            self.shapes += &fields(cell);
            if let Some((down, right)) = direction.map(Direction::offset) {
                let row = (cell.row + 1).saturating_add_signed(down);
                let column = (cell.column + 1).saturating_add_signed(right);
                self.shapes += &format!(" {row} {column}");
            }
        }
        self.shapes.push('\n');
    }

    pub(crate) fn captioned(&self, caption: &str) -> String {
        line(&format!("frame {} {} {caption}", self.rows, self.columns)) + &self.shapes
    }
}

fn fields(cell: Cell) -> String {
    format!(" {} {}", cell.row + 1, cell.column + 1)
}

/// A line break in a label or caption would start a shape of its own.
fn line(text: &str) -> String {
    text.trim_end().replace(['\n', '\r'], " ") + "\n"
}
