//! The assignments that courses set: provided code, files and arguments, outputs, and suites of unit tests.

#[path = "../common/mod.rs"]
mod common;
mod described;
mod files;
mod functions;
mod languages;
mod provided;
mod suites;

use common::Desk;
use serde_json::Value;

/// A desk with `minos new`'s problem of this kind, as `p`.
fn example(kind: &str) -> Desk {
    let desk = Desk::new();
    desk.minos(&["new", "p", "--kind", kind]).exits(0);
    desk
}

/// Judges the files as a folder.
fn judge(desk: &Desk, files: &[(&str, &str)]) -> Value {
    let _ = std::fs::remove_dir_all(desk.path("work"));
    files.iter().for_each(|(name, text)| drop(desk.write(&format!("work/{name}"), text)));
    desk.minos(&["judge", "p", "work", "--json", "--all"]).json()
}

fn verdicts(judgement: &Value) -> Vec<&str> {
    judgement["tests"].as_array().unwrap().iter().map(|test| test["verdict"].as_str().unwrap()).collect()
}
