//! What students may be shown owes nothing to a hidden test.

use crate::*;

const FLAGS: [&str; 3] = ["--json", "--no-hidden-tests", "--budget=4s"];

/// A program that adds up numbers, and is wrong on this input alone.
fn wrong_only_on(input: &str) -> String {
    format!("line = input()\nprint(sum(map(int, line.split())) + (line == {:?}))\n", input.trim())
}

#[test]
fn a_hidden_call_is_not_run_with_its_own_seed() {
    let desk = with_generator("some = \"9\"");
    desk.minos(&["gen", "p"]).exits(0);
    let program = wrong_only_on(&desk.read("p/tests/secret/some.in"));
    assert_eq!(counterexample(&desk, &program)["origin"], "test secret/some");
    assert_eq!(stress(&desk, &program, &FLAGS).exits(0).json()["found"], false);
}

#[test]
fn a_call_that_ignores_its_seed_is_left_out_even_if_its_file_was_edited() {
    let desk = with_generator("fixed = \"9\"");
    desk.write("p/gen.py", "print(31, 41, 59)\n");
    assert_eq!(stress(&desk, "print(0)", &FLAGS).exits(0).json()["tried"], 0);
    desk.write("p/tests/secret/fixed.in", "31 41 58\n");
    assert_eq!(stress(&desk, "print(0)", &FLAGS).exits(0).json()["tried"], 0);
}

#[test]
fn a_hidden_test_that_equals_the_least_input_changes_nothing() {
    let desk = with_model("jugs", "count", "3 5 4\n");
    desk.write("p/tests/secret/least.in", "1 1 0\n");
    let found = stress(&desk, "print(1)", &["--json", "--no-hidden-tests", AMPLE]).exits(1).json();
    assert_eq!(text(&found, "input"), "1 1 0\n");
}

#[test]
fn public_tests_are_still_used() {
    let desk = Desk::with_sum();
    desk.write_all(&[("three.py", "print(3)"), ("42.py", "print(42)")]);
    let run = |source| desk.minos(&["stress", "sum", source, "--json", "--no-hidden-tests", AMPLE]);
    assert_eq!(run("42.py").exits(1).json()["origin"], "test sample/1");
    assert_eq!(run("three.py").exits(0).json()["tried"], 1);
}
