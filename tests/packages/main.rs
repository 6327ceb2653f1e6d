//! ICPC and Polygon packages, read unconverted.

#[path = "../common/mod.rs"]
mod common;
mod icpc;
mod icpc_scoring;
mod juries;
mod polygon;
mod untrusted;

use common::Desk;

const ECHO: &str = "print(input())";

/// An ICPC package `p` whose answers repeat its inputs, with a time limit of one second.
fn package(yaml: &str, tests: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    desk.write_all(&[("p/problem.yaml", yaml), ("p/.timelimit", "1\n")]);
    for (name, text) in tests {
        desk.write_all(&[(&format!("p/data/{name}.in"), text), (&format!("p/data/{name}.ans"), text)]);
    }
    desk
}

/// Each labelled solution has passed `verify`.
fn verify(desk: &Desk) -> common::Ran {
    desk.minos(&["verify", "p", "--only", "labels"])
}
