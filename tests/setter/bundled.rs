//! `verify` passes on each bundled problem, with every solution judged.

use crate::*;

fn verifies(problem: &str) {
    if ["python3", "g++", "rustc", "javac"].into_iter().any(lacks) {
        return;
    }
    let report =
        Report(Desk::new().minos(&["verify", problem, "--json"]).exits(0).json()["problems"][0].clone());
    // Not `time`, whose warnings depend on the machine.
    for check in
        ["inputs", "answers", "lock", "samples", "bounds", "checker", "portable", "constant", "labels"]
    {
        assert_eq!(report.check(check)["status"], "passed", "{:#}", report.check(check));
    }
    let solutions = report.0["solutions"].as_array().unwrap();
    assert!(solutions.iter().all(|solution| solution["outcome"] == "got_label"), "{solutions:#?}");
    let is_subtle =
        |solution: &&Value| solution["label"] != "accepted" && solution["groups"][0]["verdict"] == "AC";
    assert!(solutions.iter().filter(is_subtle).count() >= 10, "too few wrong solutions pass the samples");
    let groups = solutions[0]["groups"].as_array().unwrap();
    assert!(groups.iter().map(|group| group["total"].as_u64().unwrap()).sum::<u64>() <= 150);
}

#[test]
fn maze_a() {
    verifies("maze-a");
}

#[test]
fn maze_b() {
    verifies("maze-b");
}

#[test]
fn maze_c() {
    verifies("maze-c");
}

#[test]
fn eight_puzzle() {
    verifies("eight-puzzle");
}

#[test]
fn jugs() {
    verifies("jugs");
}
