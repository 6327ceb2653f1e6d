//! Each check of the data fails when it should, and is skipped where it makes no sense.

use crate::*;

#[test]
fn an_invalid_input_is_named() {
    let Some(desk) = robot() else { return };
    desk.write_all(&[("robot/tests/far/odd.in", "1  0\n"), ("robot/tests/far/odd.ans", "R\n")]);
    verify(&desk, "robot", "inputs", "failed").says("far/odd").says("expected one line");
}

#[test]
fn an_answer_may_differ_from_the_solvers_only_if_it_is_right() {
    let Some(desk) = robot() else { return };
    desk.write("robot/tests/sample/1.ans", "URR\n");
    verify(&desk, "robot", "answers", "passed");
    for wrong in ["RRD\n", "RRUUD\n", "R\n"] {
        desk.write("robot/tests/sample/1.ans", wrong);
        verify(&desk, "robot", "answers", "failed").says("sample/1");
    }
}

#[test]
fn every_statement_must_show_the_samples() {
    let Some(desk) = robot() else { return };
    let statement = desk.read("robot/statement.md");
    desk.write("robot/statement.md", format!("\u{feff}{}", statement.replace('\n', "\r\n")));
    verify(&desk, "robot", "samples", "passed");
    desk.write("robot/statement.de.md", statement.replace("\nRRU\n", "\nRRD\n"));
    verify(&desk, "robot", "samples", "failed").says("statement.de.md: the output of sample 1 differs");
    desk.write("robot/tests/sample/2.in", "5 5\n");
    verify(&desk, "robot", "samples", "failed").says("shows 1 sample, but the problem has 2");
}

#[test]
fn bounds_are_reached_and_not_passed() {
    let Some(desk) = robot() else { return };
    desk.edit("robot/problem.toml", "x = [-1000, 1000]", "x = [-1001, 999]\nz = [0, 1]");
    verify(&desk, "robot", "bounds", "failed")
        .says("no test has x = -1001; the nearest is -1000, in far/top-left")
        .says("far/bottom-right has x = 1000, past the bound 999")
        .says("nothing measures `z`");
}

#[test]
fn a_constant_output_may_earn_a_tenth_and_no_more() {
    let desk = Desk::new();
    desk.write("p/problem.toml", "title = \"P\"\n");
    let add = |name: u32, answer: u32| {
        desk.write(&format!("p/tests/{name}.in"), name.to_string());
        desk.write(&format!("p/tests/{name}.ans"), answer.to_string());
    };
    (0..10).for_each(|number| add(number, number));
    verify(&desk, "p", "constant", "passed").says("earns 10 of 100");
    add(0, 9);
    verify(&desk, "p", "constant", "failed").says("always printing `9` earns 20 points");
}

#[test]
fn what_a_problem_lacks_is_skipped() {
    let desk = Desk::with_sum();
    for check in ["inputs", "answers", "lock", "samples", "bounds", "portable", "labels", "time", "mutants"] {
        verify(&desk, "sum", check, "skipped");
    }
}

#[test]
fn an_interactive_problem_has_no_outputs_to_damage() {
    let Some(desk) = robot() else { return };
    desk.edit("robot/problem.toml", "checker = ", "interactor = ");
    for check in ["answers", "checker", "constant"] {
        verify(&desk, "robot", check, "skipped").says("interactive");
    }
}

#[test]
fn a_package_is_warned_of_rules_of_thumb_and_told_what_is_skipped() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write_all(&[
        ("sum/problem.yaml", "name: Sum\n"),
        ("sum/data/secret/1.in", "1 2\n"),
        ("sum/data/secret/1.ans", "3\n"),
        ("sum/input_validators/format.viva", "<a b>;"),
        ("sum/submissions/accepted/sum.py", common::SUM_PY),
        ("sum/submissions/accepted/sum.hs", "main = print 3"),
    ]);
    let report = Report(desk.minos(&["verify", "sum", "--json"]).exits(0).json()["problems"][0].clone());
    assert_eq!(report.check("constant")["status"], "warning");
    assert_eq!(report.check("inputs")["status"], "skipped");
    assert_eq!(report.solution("accepted/sum.py")["outcome"], "got_label");
    assert_eq!(report.solution("accepted/sum.hs")["outcome"], "skipped");
    report.says("format.viva: its language is unknown");
}

#[test]
fn a_problem_that_cannot_be_read_does_not_stop_the_others() {
    let desk = Desk::with_sum();
    let json = desk.minos(&["verify", "nowhere", "sum", "--only", "checker", "--json"]).exits(2).json();
    assert_eq!(
        [&json["passed"], &json["problems"][0]["passed"], &json["problems"][1]["passed"]],
        [false, false, true]
    );
    assert!(json["problems"][0]["error"].as_str().unwrap().contains("no such folder"));
    desk.minos(&["verify", "sum", "--only", "lables"]).exits(2).says("labels");
}

#[test]
fn a_checker_that_does_not_build_fails_whatever_was_asked() {
    let Some(desk) = robot() else { return };
    desk.write("robot/programs/check.py", "def (");
    desk.minos(&["verify", "robot", "--only", "labels"])
        .exits(1)
        .says("robot/programs/check.py: does not compile");
}

#[test]
fn generated_tests_that_share_answers_only_warn() {
    let Some(desk) = robot() else { return };
    let keys = "title = 'Sign'\n[input]\nlayout = 'a'\nvalues.a = 'int -9..9'\n[programs]\nsolver = 'right.py'\n\
                [[groups]]\nname = 'tests'\ngenerate = 6\nscoring = 'each'";
    desk.write_all(&[("p/problem.toml", keys), ("p/right.py", "print(int(input()) > 0)")]);
    verify(&desk, "p", "constant", "warning").says("share answers");
    desk.write("p/right.py", "print(True)");
    verify(&desk, "p", "constant", "failed").says("earns 100 points");
}
