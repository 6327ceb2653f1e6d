//! The rules of an ICPC package, scores apart.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::common::{assert_verdict, lacks, peak_kib};
use crate::{ECHO, package, verify};

const NEW: &str = "problem_format_version: 2025-09\n";

#[test]
fn a_bare_package_is_judged_by_its_own_rules() {
    if lacks("python3") {
        return;
    }
    let desk = package("", &[("secret/10", "Yes\r\n"), ("secret/2", "Yes\r\n")]);
    let judgement =
        desk.judge("p", "a.py", "import sys; print('YES' if sys.stdin.buffer.read() == b'Yes\\r\\n' else 0)");
    assert_verdict(&judgement, "AC");
    assert_eq!(
        (&judgement["time_limit_ms"], &judgement["tests"][0]["name"]),
        (&json!(1000), &json!("secret/10"))
    );
}

#[test]
fn one_test_linked_into_two_groups_meets_the_flags_of_each() {
    if lacks("python3") {
        return;
    }
    for (version, file, flags) in [
        ("", "testdata.yaml", "output_validator_flags: float_tolerance 1e-1"),
        (NEW, "test_group.yaml", "output_validator_args: [float_tolerance, 1e-1]"),
    ] {
        let desk = package(version, &[("secret/a/1", "1.0\n")]);
        desk.write_all(&[
            (&format!("p/data/secret/a/{file}"), flags),
            (&format!("p/data/secret/b/{file}"), ""),
        ]);
        for name in ["1.in", "1.ans"] {
            symlink(format!("../a/{name}"), desk.path("p/data/secret/b").join(name)).unwrap();
        }
        let tests = &desk.judge("p", "a.py", "print(1.05)")["tests"];
        assert_eq!((&tests[0]["verdict"], &tests[1]["verdict"]), (&json!("AC"), &json!("WA")));
    }
}

#[test]
fn a_validator_that_crashes_hangs_or_exits_0_is_a_judge_error() {
    if lacks("python3") {
        return;
    }
    for validator in ["import os; os.abort()", "import time; time.sleep(100)", "while True: pass", "exit(0)"]
    {
        let desk = package("validation: custom\nlimits:\n  validation_time: 1", &[("secret/1", "1\n")]);
        desk.write("p/output_validators/v/v.py", validator);
        assert_verdict(&desk.judge("p", "a.py", ECHO), "JE");
    }
}

#[test]
fn a_validator_may_bring_build_and_run_scripts() {
    if lacks("python3") || lacks("cc") {
        return;
    }
    let desk = package(NEW, &[("secret/1", "1\n")]);
    desk.write_all(&[
        ("p/output_validator/build", "#!/bin/sh\ncc v.c -o v\n"),
        ("p/output_validator/run", "#!/bin/sh\nexec \"$(dirname \"$0\")/v\"\n"),
        (
            "p/output_validator/v.c",
            "#include <stdio.h>\nint main(void) { return getchar() == '1' ? 42 : 43; }",
        ),
    ]);
    assert_verdict(&desk.judge("p", "a.py", ECHO), "AC");
    assert_verdict(&desk.judge("p", "a.py", "print(2)"), "WA");
}

#[test]
fn included_files_arguments_test_files_and_constants_reach_the_submission() {
    if lacks("python3") {
        return;
    }
    let desk = package(&format!("{NEW}constants:\n  c: three"), &[("secret/1", "one two three own\n")]);
    desk.write_all(&[
        ("p/data/secret/1.yaml", "args: [one]"),
        ("p/data/secret/1.files/word.txt", "two"),
        (
            "p/include/python3/main.py",
            "import sys, mine\nprint(sys.argv[1], open('word.txt').read(), '{{c}}', mine.WORD)",
        ),
    ]);
    assert_verdict(&desk.judge("p", "mine.py", "WORD = 'own'"), "AC");
}

#[test]
fn a_missing_time_limit_is_derived_from_the_accepted_submissions() {
    if lacks("python3") {
        return;
    }
    let desk = package("limits:\n  time_multiplier: 20", &[("secret/1", "1\n")]);
    fs::remove_file(desk.path("p/.timelimit")).unwrap();
    assert!(desk.judge("p", "a.py", ECHO)["error"].as_str().unwrap().contains(".timelimit"));
    desk.write(
        "p/submissions/accepted/slow.py",
        "import time\nwhile time.process_time() < 0.21: pass\nprint(1)",
    );
    let limit = desk.judge("p", "a.py", ECHO)["time_limit_ms"].as_u64().unwrap();
    assert!(limit >= 5000 && limit.is_multiple_of(1000), "{limit}");
    desk.write("p/domjudge-problem.ini", "name='Echo'\ntimelimit='2.5'\n");
    assert_eq!(desk.judge("p", "a.py", ECHO)["time_limit_ms"], 2500);
}

#[test]
fn each_version_holds_labels_by_its_own_rules() {
    if lacks("python3") {
        return;
    }
    let wrong_then_slow = "if input() == '1': print(0)\nelse:\n  while True: pass";
    for (version, status) in [("", 0), (NEW, 1)] {
        let desk = package(version, &[("secret/1", "1\n"), ("secret/2", "2\n")]);
        desk.write_all(&[
            ("p/submissions/accepted/two/main.py", "import helper"),
            ("p/submissions/accepted/two/helper.py", ECHO),
            ("p/submissions/time_limit_exceeded/a.py", wrong_then_slow),
            ("p/submissions/unofficial/a.py", "print(0)"),
        ]);
        verify(&desk).exits(status);
    }
}

#[test]
fn submissions_yaml_adds_demands() {
    if lacks("python3") {
        return;
    }
    let desk = package(NEW, &[("secret/1-easy", "1\n"), ("secret/2-hard", "2\n")]);
    desk.write_all(&[("p/submissions/accepted/a.py", ECHO), ("p/submissions/rejected/one.py", "print(1)")]);
    for (pattern, status) in [("*-easy", 0), ("*-{easy, hard}", 1)] {
        desk.write(
            "p/submissions/submissions.yaml",
            format!("rejected/o*:\n  secret/{pattern}:\n    permitted: [AC]"),
        );
        verify(&desk).exits(status);
    }
}

#[test]
fn a_feature_that_is_lacking_is_refused_by_name() {
    for (file, contents, name) in [
        ("problem.yaml", "problem_format_version: 2031-01", "2031-01"),
        ("problem.yaml", "problem_format_version: 2025-09\ntype: quiz", "quiz"),
        ("problem.yaml", "type: scoring\ngrading:\n  objective: min", "objective: min"),
        ("problem.yaml", "validator_flags: fuzzy", "`fuzzy`"),
        ("problem.yaml", "limits:\n  stack: 8", "`stack`"),
        ("problem.yaml", "name: [", "problem.yaml"),
        ("data/testdata.yaml", "grading: custom", "custom graders"),
        ("data/testdata.yaml", "reject_score: 1", "reject_score"),
        ("static_validator/v.py", "", "static validators"),
        ("domjudge-problem.ini", "special_compare=float", "special_compare"),
    ] {
        let desk = package("", &[("secret/1", "1\n")]);
        desk.write_all(&[(&format!("p/{file}"), contents), ("a.py", ECHO)]);
        desk.minos(&["judge", "p", "a.py"]).exits(2).says(name);
    }
}

#[test]
fn tests_and_flags_that_are_still_to_be_generated_are_not_passed_over() {
    if lacks("python3") {
        return;
    }
    let desk = package(NEW, &[("sample/1", "1\n")]);
    desk.write_all(&[("p/generators/generators.yaml", "data: {}"), ("a.py", ECHO)]);
    desk.minos(&["judge", "p", "a.py"]).exits(0).says("has only its samples");
    desk.write("p/generators/generators.yaml", "test_group.yaml: {output_validator_args: [case_sensitive]}");
    desk.minos(&["judge", "p", "a.py"]).exits(2).says("bt generate");
}

#[test]
fn a_huge_test_is_streamed() {
    if lacks("gcc") {
        return;
    }
    let desk = package("limits:\n  output: 400\n  time_limit: 20", &[("secret/1", "")]);
    let mut input = fs::File::create(desk.path("p/data/secret/1.in")).unwrap();
    let block = "1234567\n".repeat(1 << 17);
    (0..300).for_each(|_| input.write_all(block.as_bytes()).unwrap());
    fs::remove_file(desk.path("p/data/secret/1.ans")).unwrap();
    symlink("1.in", desk.path("p/data/secret/1.ans")).unwrap();
    let copy = "#include <unistd.h>\nchar b[65536]; int main(void) { for (long n; (n = read(0, b, sizeof b)) > 0;) write(1, b, n); }";
    desk.write("a.c", copy);
    let peak_kib = peak_kib(&mut desk.command(&["judge", "p", "a.c"]));
    assert!((1..100_000).contains(&peak_kib), "{peak_kib} KiB");
}

#[test]
fn an_input_validator_is_built_by_its_own_script() {
    if lacks("python3") {
        return;
    }
    let desk = package("", &[("secret/1", "1\n")]);
    desk.write_all(&[
        ("p/input_validators/v/build", "printf '#!/bin/sh\\nexit 43\\n' > run"),
        ("p/input_validators/v/template.py", "not Python at all"),
    ]);
    desk.minos(&["verify", "p", "--only", "inputs"]).says("exited with status 43");
}

#[test]
fn a_package_with_constants_keeps_its_validator_and_its_caveat() {
    if lacks("python3") {
        return;
    }
    let desk = package(&format!("{NEW}constants:\n  status: 43"), &[("sample/1", "1\n")]);
    desk.write_all(&[
        ("p/output_validators/v/v.py", "exit({{status}})"),
        ("p/generators/generators.yaml", ""),
    ]);
    let judgement = desk.judge("p", "a.py", ECHO);
    assert_verdict(&judgement, "WA");
    assert!(judgement["notes"].to_string().contains("only its samples"), "{judgement:#}");
}
