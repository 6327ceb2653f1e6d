//! Rules that the project holds itself to.

#[path = "../common/mod.rs"]
mod common;
mod structure;
