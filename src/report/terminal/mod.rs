//! Text for a terminal, with colour codes that printing strips where they are not wanted.

mod failure;
mod judgement;
mod picture;
mod problem;
mod stress;
pub mod style;

pub use failure::failure;
pub use judgement::{compile_error, judge_error, judgement, points, ruling};
pub use problem::problem;
pub use stress::{findings, stress_advice};
