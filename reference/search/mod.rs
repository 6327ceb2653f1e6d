//! The search algorithms, one to a file, and the structures that they use.

mod astar;
mod bfs;
mod frontier;
mod state_map;
mod tree;

pub use astar::astar;
pub use bfs::bfs;
