//! With a model, a failure ends as a small input from which no step still fails.

use minos_judge::model::{Question, find};

use crate::*;

fn cells(found: &Value) -> usize {
    text(found, "input").lines().skip(1).map(str::len).sum()
}

#[test]
fn typical_mistakes_end_on_a_dozen_cells() {
    let mistakes = [
        ("queue.popleft()", "queue.pop()"),
        ("0 <= y < n", "0 < y < n"),
        ("0 <= x < m", "-m <= x < m"),
        ("routes[r, c] + letter", "letter + routes[r, c]"),
        (" and grid[y][x] != \"#\"", ""),
    ];
    for (right, wrong) in mistakes {
        let found = counterexample(&with_maze(), &maze_py(right, wrong));
        assert!(cells(&found) <= 12 && found["minimal"] == true, "{wrong}: {found:#}");
        assert_ne!(found["output"], found["expected"]);
    }
}

#[test]
fn the_result_fails_and_no_step_from_it_does() {
    let desk = with_maze();
    let found = counterexample(&desk, &maze_py("queue.popleft()", "queue.pop()"));
    let question = Question { verb: "shrink", input: text(&found, "input"), ..Question::default() };
    let steps = find("maze").unwrap()(&question).unwrap();
    for (number, step) in steps.split('\x0c').enumerate() {
        desk.write(&format!("p/tests/steps/{number}.in"), step);
    }
    desk.write("p/tests/sample/1.in", text(&found, "input"));
    let judged = desk.minos(&["judge", "p", "a.py", "--all", "--json"]).json();
    let (least, steps) = judged["tests"].as_array().unwrap().split_first().unwrap();
    assert_eq!((&least["verdict"], &least["message"]), (&found["verdict"], &found["message"]));
    assert!(!steps.is_empty() && steps.iter().all(|step| step["verdict"] == "AC"), "{judged:#}");
}

#[test]
fn a_crash_shrinks_too() {
    let found = counterexample(&with_maze(), &maze_py("0 <= y < n", "0 <= y <= n"));
    assert_verdict(&found, "RTE");
    assert!(cells(&found) == 2 && text(&found, "stderr").contains("IndexError"), "{found:#}");
}

#[test]
fn a_failure_that_only_a_test_has_is_shrunk_from_it() {
    let desk = with_maze();
    desk.write("p/tests/secret/long.in", format!("1 200\nS{}E\n", ".".repeat(198)));
    let found = counterexample(&desk, &maze_py("print(answer)", "print(answer if m < 40 else 'X')"));
    assert_eq!((cells(&found), text(&found, "origin")), (40, "test secret/long"));
}

#[test]
fn numbers_are_lowered_and_slides_undone() {
    let jugs = with_model("jugs", "count", "3 5 4\n");
    assert_eq!(counterexample(&jugs, "print(1)")["input"], "1 1 0\n");
    let board = with_model("sliding-puzzle", "count", "1 2 3\n4 0 6\n7 5 8\n");
    assert_eq!(counterexample(&board, "print(-1)")["input"], "1 2 3\n4 5 6\n7 8 0\n");
}

#[test]
fn shrinking_keeps_to_the_problems_own_validator() {
    let desk = with_maze();
    add_to_spec(&desk, "[programs]\nvalidator = \"valid.py\"\n");
    desk.write("p/valid.py", "import sys\nsys.exit(42 if int(input().split()[0]) >= 3 else 43)\n");
    let found = counterexample(&desk, "print('?')");
    assert!(text(&found, "input").starts_with("3 1\n"), "{found:#}");
}

#[test]
fn a_right_program_is_cleared() {
    let found = stress(&with_maze(), MAZE_PY, &["--json", "--budget=4s"]).exits(0).json();
    assert!(found["found"] == false && found["tried"].as_u64() > Some(0), "{found:#}");
}

#[test]
fn a_compile_error_is_reported_as_one() {
    let desk = with_maze();
    stress(&desk, "print(", &[]).exits(1).says("CE  compile error").says("SyntaxError");
    let found = stress(&desk, "print(", &["--json"]).exits(1).json();
    assert_verdict(&found, "CE");
    assert!(found["found"] == false && text(&found, "compile_log").contains("SyntaxError"));
}

#[test]
fn a_budget_must_be_a_sensible_time() {
    for budget in ["--budget=0s", "--budget=1000years", "--budget=soon"] {
        stress(&with_maze(), MAZE_PY, &[budget]).exits(2).says("--budget");
    }
}
