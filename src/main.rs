//! The `minos` command.

mod files;

fn main() {}
