//! What the juries of real packages take for granted.

use crate::common::{assert_verdict, lacks};
use crate::{ECHO, package, verify};

#[test]
fn a_python_time_out_is_judged_again_under_pypy() {
    if lacks("python3") || lacks("pypy3") {
        return;
    }
    let desk = package("name: Echo", &[("secret/1", "1\n")]);
    let slow = format!("import sys\nwhile sys.implementation.name != 'pypy': pass\n{ECHO}");
    let judgement = desk.judge("p", "a.py", slow);
    assert_verdict(&judgement, "AC");
    assert!(judgement["language"] == "pypy" && judgement["notes"].to_string().contains("PyPy"));
    let judgement = desk.judge("p", "a.py", "import sys\nwhile sys.implementation.name != 'pypy': pass");
    assert!(judgement["verdict"] == "TLE" && judgement["language"] == "python");
}

#[test]
fn a_domjudge_export_names_its_own_validator() {
    if lacks("python3") {
        return;
    }
    let desk = package("name: Echo\nvalidation: custom", &[("secret/1", "1\n")]);
    desk.write_all(&[
        ("p/domjudge-problem.ini", "special_compare='echo_cmp'"),
        ("p/output_validators/cmp/v.py", "exit(42)"),
    ]);
    assert_verdict(&desk.judge("p", "a.py", "print('any')"), "AC");
}

#[test]
fn an_input_validator_sees_the_tests_files() {
    if lacks("python3") {
        return;
    }
    let desk = package("problem_format_version: 2025-09\nname: Echo", &[("secret/1", "1\n")]);
    desk.write_all(&[
        ("p/data/secret/1.files/map.txt", "42"),
        ("p/input_validators/v.py", "exit(int(open('map.txt').read()))"),
    ]);
    desk.minos(&["verify", "p", "--only", "inputs"]).exits(0);
    desk.write("p/data/secret/1.files/map.txt", "43");
    desk.minos(&["verify", "p", "--only", "inputs"]).exits(1);
}

#[test]
fn a_partial_score_under_accepted_is_a_warning() {
    if lacks("python3") {
        return;
    }
    let desk = package("name: Echo\ntype: scoring", &[("secret/1", "1\n"), ("secret/2", "2\n")]);
    desk.write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: accept_if_any_accepted");
    desk.write("p/submissions/accepted/a.py", "print(1)");
    verify(&desk).exits(0).says("scores 1 of 2");
    desk.write("p/submissions/accepted/a.py", "print(0)");
    verify(&desk).exits(1);
}
