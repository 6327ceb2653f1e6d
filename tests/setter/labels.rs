//! The checks `labels` and `time`.

use crate::common::{SUM_PY, run};
use crate::*;

/// Right, after it has used `seconds` of CPU time in all.
fn burning(seconds: f64) -> String {
    format!("import time\nwhile time.process_time() < {seconds}:\n    pass\n{SUM_PY}")
}

/// The problem `sum`, on which Python may take one second.
fn sum_with(solutions: &[(&str, &str)]) -> Option<Desk> {
    let desk = (!lacks("python3")).then(Desk::with_sum)?;
    desk.write("sum/problem.toml", "title = \"Sum\"\n[limits]\ntime = \"250ms\"\n");
    for (name, source) in solutions {
        desk.write(&format!("sum/solutions/{name}"), source);
    }
    Some(desk)
}

#[test]
fn each_solution_is_held_to_its_label() {
    let solutions = [
        ("accepted/right.py", SUM_PY),
        ("accepted/three.py", "print(3)"),
        ("accepted/typo.py", "print("),
        ("accepted/other.hs", "main = print 3"),
        ("wrong_answer/three.py", "print(3)"),
        ("wrong_answer/right.py", SUM_PY),
        ("wrong_answer/crash.py", "1 / 0"),
    ];
    let Some(desk) = sum_with(&solutions) else { return };
    let report = verify(&desk, "sum", "labels", "failed");
    let outcomes = solutions.map(|(name, _)| report.solution(name)["outcome"].clone());
    assert_eq!(
        outcomes,
        ["got_label", "broke_rule", "broke_rule", "skipped", "got_label", "broke_rule", "broke_rule"]
    );
    let three = report.solution("wrong_answer/three.py");
    assert_eq!(
        [&three["label"], &three["verdict"], &three["groups"][0]["verdict"]],
        ["wrong_answer", "WA", "AC"]
    );
    assert_eq!(three["score"], 0);
    desk.minos(&["verify", "sum", "--only", "labels"])
        .says("solution               sample  secret  points")
        .says("wrong_answer/three.py  AC      WA           0")
        .says("skipped accepted/other.hs: its language is unknown")
        .says("wrong_answer/right.py: is accepted, where its label says WA");
}

#[test]
fn a_language_that_is_not_installed_is_skipped_and_named() {
    let Some(desk) = sum_with(&[("accepted/right.py", SUM_PY), ("accepted/right.c", "int main() {}")]) else {
        return;
    };
    let table = desk.write("languages.toml", "[languages.c]\ncompiler = \"/no/such/compiler\"\n");
    run(desk.command(&["verify", "sum", "--only", "labels"]).env("MINOS_LANGUAGES", table))
        .exits(0)
        .says("skipped accepted/right.c")
        .says("1 of 1 solution as labelled");
}

#[test]
fn a_limit_with_room_on_both_sides_passes() {
    let solutions = [("accepted/right.py", SUM_PY), ("time_limit_exceeded/endless.py", "while True: pass")];
    let Some(desk) = sum_with(&solutions) else { return };
    verify(&desk, "sum", "time", "passed");
}

#[test]
fn a_slow_accepted_solution_gets_a_higher_limit_suggested() {
    let Some(desk) = sum_with(&[("accepted/slow.py", &burning(0.62))]) else { return };
    verify(&desk, "sum", "time", "warning").says("accepted/slow.py takes").says("set the time limit to 0.4s");
}

#[test]
fn a_solution_that_barely_times_out_gets_a_lower_limit_suggested() {
    let solutions = [("accepted/right.py", SUM_PY), ("time_limit_exceeded/barely.py", &burning(1.1))];
    let Some(desk) = sum_with(&solutions) else { return };
    verify(&desk, "sum", "time", "warning")
        .says("barely.py needs only 1.")
        .says("set the time limit to 0.1s");
}
