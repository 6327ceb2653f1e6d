//! Answers: how they are written, replayed, judged and drawn, for any puzzle.

mod check;
mod format;
mod illustrate;
mod replay;

pub use check::{ACCEPT, check};
pub use format::Format;
pub use illustrate::illustrate;
