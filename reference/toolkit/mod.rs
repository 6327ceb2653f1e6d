//! The parts that puzzles are built from: reading, random choice, grids and shrinking.

mod grid;
mod options;
mod reader;
mod rng;
mod shrink_grid;
mod shrink_text;
mod wording;

pub use grid::{Cell, Direction, FLOOR, Grid, WALL};
pub use options::Options;
pub use reader::{Reader, whole_number};
pub use rng::Rng;
pub use shrink_text::{halvings, smaller_texts};
pub use wording::{counted, quote};
