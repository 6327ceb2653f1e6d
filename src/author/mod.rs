//! The setter's tools: start a problem, make its tests, and prove it sound.

pub mod generate;
pub mod save;
