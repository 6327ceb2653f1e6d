//! The bundled puzzles.

mod jugs;
mod maze;
mod maze_generator;
mod maze_walls;
mod sliding;

pub use jugs::Jugs;
pub use maze::Maze;
pub use sliding::SlidingPuzzle;

use crate::toolkit::quote;

fn unknown_generator(kind: &str, known: &str) -> String {
    format!("unknown generator {}; use one of sample, {known}", quote(kind))
}
