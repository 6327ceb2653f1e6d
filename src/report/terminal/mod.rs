//! Text for a terminal, with colour codes that printing strips where they are not wanted.

mod failure;
mod judgement;
mod problem;
pub mod style;

pub use failure::failure;
pub use judgement::{judgement, ruling};
pub use problem::problem;
