//! `minos similar`, driven through the binary.

mod clusters;
#[path = "../common/mod.rs"]
mod common;
mod inputs;
mod page;
mod programs;
mod ranking;

use common::Desk;

/// Each pair as `a b`, with its score; the best first.
fn pairs(desk: &Desk, args: &[&str]) -> Vec<(String, f64)> {
    let report = desk.minos(&[&["similar", "--json"], args].concat()).exits(0).json();
    let pair = |pair: &serde_json::Value| {
        let names = format!("{} {}", pair["a"].as_str().unwrap(), pair["b"].as_str().unwrap());
        (names, pair["score"].as_f64().unwrap())
    };
    report["pairs"].as_array().unwrap().iter().map(pair).collect()
}

fn score_of(pairs: &[(String, f64)], names: &str) -> f64 {
    pairs.iter().find(|(known, _)| known == names).map_or(0.0, |(_, score)| *score)
}
