//! The setter's programs: start a problem, make its tests, and verify it.

mod answers;
pub mod generate;
mod mutants;
pub mod new;
pub mod package;
pub mod save;
pub mod verify;

/// How far long work has come.
pub enum Step<'a> {
    Judging(crate::judge::Event),
    /// Work of unknown length starts.
    Doing(&'a str),
    /// Work on this many items starts.
    Counting(&'a str, usize),
    /// One of the items is done.
    Done,
}
