//! `minos gen`

use crate::*;

const GENERATOR: &str = "robot/programs/generate.py";
const SPEC: &str = "robot/problem.toml";

#[test]
fn only_what_changed_is_written_again() {
    let Some(desk) = robot() else { return };
    desk.minos(&["gen", "robot"]).exits(0).says("21 files changed");
    assert_eq!(desk.read("robot/tests/far/top-left.in"), "-1000 1000\n");
    desk.minos(&["gen", "robot"]).exits(0).says("0 files changed");
    desk.edit(SPEC, "\"1 9 1 9\"", "\"3 3 5 5\"");
    desk.minos(&["gen", "robot", "--check"]).exits(1).says("near/north-east: is now generated differently");
    verify(&desk, "robot", "lock", "warning").says("near/north-east");
    desk.minos(&["gen", "robot"]).exits(0).says("2 files changed");
    assert_eq!(desk.read("robot/tests/near/north-east.ans"), "RRRUUUUU\n");
    verify(&desk, "robot", "lock", "passed");
}

#[test]
fn a_removed_call_takes_its_files_unless_they_were_edited() {
    let Some(desk) = robot() else { return };
    desk.minos(&["gen", "robot"]).exits(0);
    desk.edit(SPEC, "anywhere-1", "# ");
    desk.edit(SPEC, "anywhere-2", "# ");
    desk.write_all(&[("robot/tests/far/anywhere-2.in", "0 1\n"), ("robot/tests/far/anywhere-2.ans", "U\n")]);
    desk.minos(&["gen", "robot"]).exits(0).says("11 tests");
    assert!(!desk.path("robot/tests/far/anywhere-1.in").exists());
    assert_eq!(desk.read("robot/tests/far/anywhere-2.in"), "0 1\n");
}

#[test]
fn an_edited_input_is_not_left_with_its_old_answer_unnoticed() {
    let Some(desk) = robot() else { return };
    desk.minos(&["gen", "robot"]).exits(0);
    desk.write("robot/tests/near/home.in", "0 2\n");
    desk.minos(&["gen", "robot"]).exits(0).says("warning: test near/home: the checker rejects");
    std::fs::remove_file(desk.path("robot/tests/near/home.ans")).unwrap();
    desk.minos(&["gen", "robot"]).exits(0);
    assert_eq!(desk.read("robot/tests/near/home.ans"), "UU\n");
}

#[test]
fn an_invalid_input_is_refused_and_nothing_is_written() {
    let Some(desk) = robot() else { return };
    desk.edit(SPEC, "\"1000 1000 ", "\"1001 1001 ");
    desk.minos(&["gen", "robot"]).exits(2).says("far/bottom-right").says("x is 1001");
    assert!(!desk.path("robot/tests/far").exists());
    verify(&desk, "robot", "build", "failed").says("x is 1001");
}

#[test]
fn a_validator_that_exits_with_0_is_told_the_protocol() {
    let Some(desk) = robot() else { return };
    desk.write("robot/programs/validate.py", "print('x 4')");
    desk.minos(&["gen", "robot"]).exits(2).says("exited with status 0, where 42 means valid");
}

#[test]
fn a_generator_that_is_not_repeatable_is_refused() {
    let Some(desk) = robot() else { return };
    desk.edit(GENERATOR, "Random(seed)", "Random()");
    desk.minos(&["gen", "robot"]).exits(2).says("not repeatable");
}

#[test]
fn a_generator_that_crashes_is_named() {
    let Some(desk) = robot() else { return };
    desk.edit(GENERATOR, "Random(seed)", "Random(sead)");
    desk.minos(&["gen", "robot"]).exits(2).says("robot/programs/generate.py").says("NameError");
}

#[test]
fn duplicates_earn_a_warning() {
    let Some(desk) = robot() else { return };
    desk.write("robot/tests/near/again.in", "2 1\r\n");
    desk.minos(&["gen", "robot"]).exits(0).says("near/again has the same input as sample/1");
}

#[test]
fn a_seed_makes_a_private_set_and_leaves_the_problem_alone() {
    let Some(desk) = robot() else { return };
    desk.minos(&["gen", "robot"]).exits(0);
    let public = desk.read("robot/tests/far/anywhere-1.in");
    for (seed, out) in [("one", "a"), ("one", "b"), ("two", "c")] {
        desk.minos(&["gen", "robot", "--seed", seed, "--out", out]).exits(0);
    }
    let [a, b, c] = ["a", "b", "c"].map(|out| desk.read(&format!("{out}/tests/far/anywhere-1.in")));
    assert!(a == b && a != c && a != public);
    assert_eq!(desk.read("a/tests/sample/1.in"), "2 1\n");
    desk.minos(&["gen", "a", "--check"]).exits(0);
    desk.minos(&["gen", "robot", "--check"]).exits(0);

    // This fails on one private test alone.
    let solver = desk.read("robot/solutions/accepted/walk.py");
    desk.write("picky.py", format!("{solver}assert f'{{x}} {{y}}' != '{}'\n", a.trim()));
    desk.minos(&["judge", "robot", "picky.py"]).exits(0);
    desk.minos(&["judge", "robot", "picky.py", "--seed", "one"]).exits(1).says("far/anywhere-1");
}

#[test]
fn programs_may_be_in_any_language() {
    let Some(desk) = robot().filter(|_| !lacks("gcc")) else { return };
    let generator =
        "#include <stdio.h>\nint main(int n, char **words) { printf(\"%s %s\\n\", words[1], words[4]); }";
    desk.write("robot/programs/corner/main.c", generator);
    desk.edit(SPEC, "programs/generate.py", "programs/corner");
    desk.minos(&["gen", "robot"]).exits(0);
    assert_eq!(desk.read("robot/tests/near/north-east.in"), "1 9\n");
}
