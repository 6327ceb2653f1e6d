//! Search algorithms and the puzzles that Minos judges with them.
//!
//! A [`Puzzle`] states its start, its moves and its goal. [`bfs`] and [`astar`] solve any puzzle,
//! and [`model`] turns any puzzle into a problem's generator, validator, solver, checker, shrinker
//! and picture. The library uses only `std` and does no I/O.
//!
//! ```
//! use minos_judge::{Maze, Puzzle, bfs};
//!
//! let maze = Maze::parse("2 3\nS#E\n...\n")?;
//! let route = bfs(&maze, |_, _| {}).expect("the wall has a way round");
//! let word: String = route.moves.iter().map(ToString::to_string).collect();
//! assert_eq!(word, "DRRU");
//! # Ok::<(), String>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod judging;
pub mod model;
mod puzzle;
mod puzzles;
pub mod scene;
mod search;
mod toolkit;

pub use puzzle::{Puzzle, Route};
pub use puzzles::{Jugs, Maze, SlidingPuzzle};
pub use search::{astar, bfs};
pub use toolkit::{Cell, Direction, Grid, Options, Reader, Rng};
