//! The five bundled problems keep their verdicts as packages.

use std::fs;

use crate::common::{Desk, lacks, repository};
use crate::{KINDS, export};

/// A copy with one right and one wrong solution. Slow solutions would take minutes to try.
fn trimmed_copy(desk: &Desk, problem: &str) -> [String; 2] {
    desk.minos(&["new", problem, "--from", problem]).exits(0);
    fs::remove_dir_all(desk.path(problem).join("solutions")).unwrap();
    let solutions = repository().join("problems").join(problem).join("solutions");
    ["accepted", "wrong_answer"].map(|label| {
        let names = fs::read_dir(solutions.join(label)).unwrap().map(|entry| entry.unwrap().file_name());
        let name = names
            .flat_map(|name| name.into_string())
            .min_by_key(|name| (!name.ends_with(".cpp"), name.clone()))
            .unwrap();
        let copy = format!("{problem}/solutions/{label}/{name}");
        desk.write(&copy, fs::read(solutions.join(label).join(name)).unwrap());
        copy
    })
}

fn keeps_its_verdicts(problem: &str) {
    if lacks("g++") || lacks("python3") {
        return;
    }
    let desk = Desk::new();
    let solutions = trimmed_copy(&desk, problem);
    let verdicts = |problem: &str| {
        solutions.each_ref().map(|solution| {
            let judgement = desk.minos(&["judge", problem, solution, "--json"]).json();
            let tests = judgement["tests"].as_array().unwrap().iter();
            (judgement["verdict"].clone(), tests.take_while(|test| test["verdict"] == "AC").count())
        })
    };
    let expected = verdicts(problem);
    assert_eq!(expected.each_ref().map(|(verdict, _)| verdict.as_str().unwrap()), ["AC", "WA"]);
    for (kind, out) in KINDS.into_iter().zip(["current.zip", "legacy"]) {
        export(&desk, problem, kind, out, &[]).exits(0).says("2 solutions");
        assert_eq!(verdicts(out), expected, "{kind}");
        desk.minos(&["show", out]).exits(0).says("Output\n------");
    }
}

#[test]
fn maze_a() {
    keeps_its_verdicts("maze-a");
}

#[test]
fn maze_b() {
    keeps_its_verdicts("maze-b");
}

#[test]
fn maze_c() {
    keeps_its_verdicts("maze-c");
}

#[test]
fn eight_puzzle() {
    keeps_its_verdicts("eight-puzzle");
}

#[test]
fn jugs() {
    keeps_its_verdicts("jugs");
}
