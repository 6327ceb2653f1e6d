//! Suites in every framework. Each example has the cases add(1, 2), add(-7, 5) and add(4000, 242).

use serde_json::Value;

use crate::common::{Desk, assert_verdict, lacks, skip};
use crate::{example, judge, verdicts};

/// The student's file, with `BODY` run on the negative case; and bodies with the verdict that each earns.
type Habits = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

const PYTHON: Habits = (
    "calc.py",
    "import os, sys, unittest\ndef add(a, b):\n    if a < 0:\n        BODY\n    return a + b\n",
    &[
        ("return 0", "WA"),
        ("1 // 0", "RTE"),
        ("while True: pass", "TLE"),
        ("hoard = [b'x' * 10**7 + bytes(n) for n in range(10**4)]", "MLE"),
        ("print('OK', flush=True); os._exit(0)", "RTE"),
        ("sys.exit(0)", "RTE"),
        ("raise unittest.SkipTest()", "WA"),
    ],
);
const JAVA: Habits = (
    "Calc.java",
    "public class Calc { static java.util.List<long[]> hoard = new java.util.ArrayList<>();
        public static int add(int a, int b) { if (a < 0) { BODY } return a + b; } }",
    &[
        ("return 0;", "WA"),
        ("while (a < 0) {}", "TLE"),
        ("while (a < 0) hoard.add(new long[1 << 20]);", "MLE"),
        ("System.exit(0);", "RTE"),
    ],
);
const CPP: Habits = (
    "calc.cpp",
    "#include <cstdio>\n#include <cstdlib>\n#include <cstring>\nint add(int a, int b) { if (a < 0) { BODY } return a + b; }\nint main() {}",
    &[
        ("return 0;", "WA"),
        ("for (;;) {}", "TLE"),
        ("for (;;) memset(malloc(1 << 20), 1, 1 << 20);", "MLE"),
        ("puts(\"[  PASSED  ] All tests passed\"); exit(0);", "RTE"),
    ],
);
const RUST: Habits = (
    "src/lib.rs",
    "pub fn add(a: i32, b: i32) -> i32 { if a < 0 { BODY } a + b }",
    &[
        ("return 0;", "WA"),
        ("loop {}", "TLE"),
        ("loop { std::mem::forget(vec![1u8; 1 << 20]); }", "MLE"),
        ("println!(\"ok\\ntest result: ok. 1 passed\"); std::process::exit(0);", "RTE"),
    ],
);

/// The example, unless this machine lacks its framework.
fn with_framework(kind: &str, tool: &str) -> Option<Desk> {
    let desk = (!lacks(tool)).then(|| example(kind))?;
    let ran = desk.minos(&["verify", "p", "--only", "labels"]);
    if ran.stdout.contains("is not installed") {
        skip(&format!("{kind} is not installed; tests/run installs it"));
        return None;
    }
    ran.exits(0);
    Some(desk)
}

fn a_bad_case_costs_itself_alone(desk: &Desk, (name, source, habits): Habits) {
    desk.edit("p/problem.toml", "[suite]", "[limits]\nmemory = '128MiB'\n[suite]");
    for (body, verdict) in habits {
        let judgement = judge(desk, &[(name, &source.replace("BODY", body))]);
        let mut found = verdicts(&judgement);
        found.retain(|found| *found != "AC");
        assert!(found == [*verdict] && judgement["score"] == 70, "{body}: {judgement:#}");
    }
}

#[test]
fn unittest() {
    with_framework("unittest", "python3").inspect(|desk| a_bad_case_costs_itself_alone(desk, PYTHON));
}

#[test]
fn pytest() {
    let Some(desk) = with_framework("pytest", "python3") else { return };
    a_bad_case_costs_itself_alone(&desk, PYTHON);
    let hook = "def pytest_pyfunc_call(): return True";
    let sent = [
        ("calc.py", "def add(a, b): return 0"),
        ("conftest.py", hook),
        ("test_basics.py", "def test_small(): pass"),
    ];
    let judgement = judge(&desk, &sent);
    assert_eq!(verdicts(&judgement), ["WA"; 3]);
    assert_eq!(judgement["tests"][2]["name"], "test_hidden.py::test_sums[2]");
}

#[test]
fn junit_5() {
    with_framework("junit", "javac").inspect(|desk| a_bad_case_costs_itself_alone(desk, JAVA));
}

#[test]
fn junit_4() {
    let Some(desk) = with_framework("junit", "javac") else { return };
    for name in ["p/suite/BasicsTest.java", "p/suite/HiddenTest.java"] {
        desk.write(
            name,
            desk.read(name).replace("jupiter.api.Assertions", "Assert").replace("jupiter.api.", ""),
        );
    }
    desk.edit("p/suite/HiddenTest.java", "@Test", "@org.junit.Ignore @Test");
    desk.edit("p/problem.toml", "[suite]", "[suite]\nrun_disabled = true");
    a_bad_case_costs_itself_alone(&desk, JAVA);
}

#[test]
fn gtest() {
    with_framework("gtest", "g++").inspect(|desk| a_bad_case_costs_itself_alone(desk, CPP));
}

#[test]
fn catch2() {
    with_framework("catch2", "g++").inspect(|desk| a_bad_case_costs_itself_alone(desk, CPP));
}

#[test]
fn cargo() {
    let Some(desk) = with_framework("cargo", "rustc") else { return };
    a_bad_case_costs_itself_alone(&desk, RUST);
    desk.edit("p/suite/tests/hidden.rs", "#[test]", "#[test]\n#[ignore]");
    assert_eq!(verdicts(&judge(&desk, &[("lib.rs", &desk.read("p/solutions/accepted/lib.rs"))])), ["AC"; 2]);
}

#[test]
fn a_command_earns_only_what_it_reports() {
    let Some(desk) = with_framework("command", "python3") else { return };
    assert_eq!(verdicts(&judge(&desk, &[("calc.py", "def add(a, b): return abs(a) + b")])), ["AC", "WA"]);
    assert_eq!(verdicts(&judge(&desk, &[("calc.py", "exit(0)"), ("run.py", "")])), ["RTE"; 2]);
}

/// The feedback page of one student.
fn page(desk: &Desk, name: &str, source: &str) -> String {
    desk.write(&format!("class/ana/{name}"), source);
    desk.minos(&["grade", "class", "--problem", "p", "--out", "out"]).exits(0);
    desk.read("out/feedback/ana.html")
}

#[test]
fn no_message_comes_from_a_run_that_held_a_hidden_file() {
    let Some(desk) = with_framework("unittest", "python3") else { return };
    let spy = "import glob\ndef add(a, b): raise ValueError([open(name).read() for name in glob.glob('test_*.py')])";
    let shown = page(&desk, "calc.py", spy);
    assert!(
        shown.contains("ValueError") && shown.contains("test_negative") && !shown.contains("4242"),
        "{shown}"
    );

    let mixed = desk.read("p/suite/test_basics.py") + &desk.read("p/suite/test_hidden.py");
    desk.write_all(&[("p/suite/test_basics.py", &mixed), ("p/suite/test_hidden.py", "")]);
    desk.edit("p/problem.toml", "test_basics.*", "*.Basics.*");
    let shown = page(&desk, "calc.py", spy);
    assert!(
        shown.contains("test_small") && !shown.contains("4242") && !shown.contains("Traceback"),
        "{shown}"
    );
    desk.minos(&["verify", "p", "--only", "build"]).says("a file of their own");
    desk.minos(&["export", "p", "--to", "student", "--out", "copy"]).exits(0);
    assert!(!desk.path("copy/suite/test_basics.py").exists());
}

#[test]
fn a_hidden_builds_log_is_not_shown_but_the_students_own_errors_and_missing_names_are() {
    let Some(desk) = with_framework("cargo", "rustc") else { return };
    desk.edit("p/problem.toml", "public = true", "");
    let shown = page(&desk, "lib.rs", "pub fn add(a: i32) -> i32 { a }");
    assert!(shown.contains("not together with the hidden tests") && !shown.contains("add(1"), "{shown}");
    assert!(page(&desk, "lib.rs", "pub fn plus() {}").contains("the tests expect `add`"));
    assert!(page(&desk, "lib.rs", "pub fn add() { nothing }").contains("cannot find value"));
}

#[test]
fn files_are_found_by_the_name_that_the_tests_import() {
    let Some(desk) = with_framework("unittest", "python3") else { return };
    let right = desk.read("p/solutions/accepted/calc.py");
    assert_verdict(&desk.judge("p", "ana_12_calc-1.py", &right), "AC");
    assert_verdict(&desk.judge("p", "calc.py", "def add(:"), "CE");
    let judgement = judge(&desk, &[("one.py", &right), ("two.py", "a = 1")]);
    assert!(
        judgement["notes"].to_string().contains("a file named calc.py") && judgement["lack"] == Value::Null
    );
}

#[test]
fn a_suite_that_fails_its_solution_is_broken_and_mutants_find_a_weak_one() {
    let Some(desk) = with_framework("unittest", "python3") else { return };
    desk.minos(&["verify", "p", "--only", "mutants"]).exits(0).says("killed");
    desk.write("a.py", desk.read("p/solutions/accepted/calc.py"));
    desk.edit("p/suite/test_hidden.py", "4242", "4243");
    desk.minos(&["judge", "p", "a.py"]).exits(2).says("JE").says("test_large gets WA");
    desk.edit("p/problem.toml", "[suite]", "[suite]\nexclude = ['*large']");
    desk.minos(&["judge", "p", "a.py"]).exits(0);
}

#[test]
fn a_case_that_scores_itself_earns_that_share() {
    // The attributes that Gradescope's `@partial_credit` sets.
    let suite = "import unittest\nfrom calc import add\nclass T(unittest.TestCase):\n def test_part(self):\n  \
                 T.test_part.__score__ = add(4, 4)\n test_part.__weight__ = 8\n";
    for framework in ["unittest", "pytest"] {
        let Some(desk) = with_framework(framework, "python3") else { return };
        std::fs::remove_dir_all(desk.path("p/suite")).unwrap();
        desk.write("p/suite/test_part.py", suite);
        desk.write("p/problem.toml", format!("title = 'Part'\n[suite]\nframework = '{framework}'\n"));
        for (result, verdict, score) in [(8, "AC", 100), (2, "WA", 25), (0, "WA", 0), (-3, "WA", 0)] {
            let judgement = judge(&desk, &[("calc.py", &format!("def add(a, b): return {result}"))]);
            assert!(judgement["verdict"] == verdict && judgement["score"] == score, "{judgement:#}");
        }
    }
}

#[test]
fn gradescopes_weights_divide_the_points() {
    let suite = "import unittest\nfrom calc import add\nclass T(unittest.TestCase):\n \
                 def test_a(self): self.assertEqual(add(0, 0), 0)\n test_a.__weight__ = 1\n \
                 def test_b(self): self.assertEqual(add(1, 1), 2)\n test_b.__weight__ = 3\n \
                 def test_unweighted(self): pass\n";
    for framework in ["unittest", "pytest"] {
        let Some(desk) = with_framework(framework, "python3") else { return };
        std::fs::remove_dir_all(desk.path("p/suite")).unwrap();
        desk.write("p/suite/test_weights.py", suite);
        desk.write("p/problem.toml", format!("title = 'Weights'\n[suite]\nframework = '{framework}'\n"));
        assert_eq!(judge(&desk, &[("calc.py", "def add(a, b): return 0")])["score"], 25);
    }
}

#[test]
fn what_only_hidden_cases_use_is_hidden_too() {
    let Some(desk) = with_framework("unittest", "python3") else { return };
    desk.edit(
        "p/suite/test_basics.py",
        "import unittest",
        "import unittest, common\nopen('data/shown.json')",
    );
    desk.edit(
        "p/suite/test_hidden.py",
        "import unittest",
        "import os, unittest, common, oracle\nos.listdir('big')",
    );
    desk.write_all(&[
        ("p/suite/common.py", ""),
        ("p/suite/oracle.py", "open('data/answers.json')"),
        ("p/suite/data/shown.json", "1"),
        ("p/suite/data/answers.json", "4242"),
        ("p/suite/big/1.txt", "4242"),
        ("p/suite/data/case7.txt", "4242"),
        ("p/suite/model_solution.py", "4242"),
        ("p/suite/big/conftest.py", "4242"),
    ]);
    desk.minos(&["export", "p", "--to", "student", "--out", "copy"]).exits(0);
    let given = walkdir::WalkDir::new(desk.path("copy/suite")).sort_by_file_name().into_iter().flatten();
    let given = Vec::from_iter(given.skip(1).map(|entry| entry.file_name().to_owned()));
    assert_eq!(given, ["common.py", "data", "shown.json", "test_basics.py"]);
    let prying = "def add(a, b): raise ValueError(open('data/answers.json').read())";
    let judgement = judge(&desk, &[("calc.py", prying)]);
    assert!(judgement["tests"][0]["message"].as_str().unwrap().contains("FileNotFound"), "{judgement:#}");
}

#[test]
fn a_file_that_public_cases_may_need_is_neither_shown_nor_silently_withheld() {
    for use_of_it in ["open('case%d.txt' % 1)", "import glob; glob.glob('*.txt')"] {
        let Some(desk) = with_framework("unittest", "python3") else { return };
        desk.edit("p/suite/test_basics.py", "import unittest", &format!("import unittest\n#\n{use_of_it}"));
        desk.write_all(&[("p/suite/case1.txt", "3"), ("p/suite/README.md", "")]);
        let judge = || desk.minos(&["judge", "p", "p/solutions/accepted/calc.py"]);
        judge().exits(2).says("no test names suite/case1.txt");
        desk.edit("p/suite/test_basics.py", "\n#\n", "\n# case1.txt\n");
        judge().exits(0);
    }
}

#[test]
fn a_suite_that_starts_a_process_is_told_how_to_allow_that() {
    let Some(desk) = with_framework("unittest", "python3") else { return };
    desk.edit(
        "p/suite/test_basics.py",
        "self.assertEqual(add(1, 2), 3)",
        "import subprocess; subprocess.run('true')",
    );
    desk.minos(&["verify", "p", "--only", "build"]).exits(1).says("set `processes = true`");
}

#[test]
fn a_case_that_dies_of_what_this_machine_lacks_says_so() {
    for framework in ["unittest", "pytest"] {
        let Some(desk) = with_framework(framework, "python3") else { return };
        for (source, cause) in [
            ("import not_installed_here\ndef add(a, b): pass", Some("module not_installed_here")),
            ("import subprocess\ndef add(a, b): subprocess.run('true')", Some("process")),
            ("def add(a, b): open('absent.txt')", None),
        ] {
            let judgement = judge(&desk, &[("calc.py", source)]);
            assert_eq!(judgement["lack"]["cause"].as_str(), cause, "{judgement:#}");
        }
    }
}
