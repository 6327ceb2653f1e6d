//! What a student is shown owes nothing to the hidden tests.

use crate::common::{Desk, SUM_PY, assert_verdict, lacks};

const GENERATOR: &str =
    "import random, sys\nrandom.seed(sys.argv[-1])\nprint(*random.sample(sys.argv[1:-1], 2))\n";

fn with_calls(more: &str, hidden: &str) -> Desk {
    let desk = Desk::new();
    let spec = format!(
        "title = 'Sum'\n[programs]\ngenerator = 'gen.py'\nsolver = 'solve.py'\n{more}\n\
         [[groups]]\nname = 'secret'\n[groups.tests]\n{hidden}\n"
    );
    desk.write_all(&[("sum/problem.toml", &spec), ("sum/gen.py", GENERATOR), ("sum/solve.py", SUM_PY)]);
    desk.write("in/ana.py", "print(0)");
    desk
}

#[test]
fn the_shown_input_stays_the_same_when_the_hidden_tests_change() {
    if lacks("python3") {
        return;
    }
    let shown = |hidden: &str, seed: &str| {
        let desk = with_calls("[stress]\ncalls = ['71 71']", hidden);
        let words =
            ["stress", "sum", "in/ana.py", "--no-hidden-tests", "--json", "--budget", "5s", "--seed", seed];
        let found = desk.minos(&words).json();
        (found["input"].clone(), found["origin"].clone())
    };
    let first = shown("a = '8 9'", "one");
    assert_eq!(first.0, "71 71\n");
    assert_eq!(first, shown("b = '71 71'\nc = '1 2 3'", "two"));

    let desk = with_calls("", "a = '8101 8303'");
    desk.grade("in", &["--budget", "5s"]).says("[stress]");
    assert!(!desk.read("out/feedback/ana.html").contains("8303"));
}

#[test]
fn a_fruitless_search_says_so_and_a_larger_budget_tries_again() {
    if lacks("python3") {
        return;
    }
    let desk = with_calls("[stress]\ncalls = ['0 0']", "a = '8 9'");
    let searches = |budget: &str| {
        desk.grade("in", &["--budget", budget]);
        let records = walkdir::WalkDir::new(desk.path("out")).into_iter().flatten();
        let texts = records.filter_map(|entry| std::fs::read_to_string(entry.path()).ok());
        texts
            .filter_map(|text| Some(text.split_once("\"budget\":{\"secs\":")?.1[..1].to_owned()))
            .collect::<String>()
    };
    assert_eq!([searches("3s"), searches("2s"), searches("4s")], ["3", "3", "4"]);
    assert!(desk.read("out/feedback/ana.html").contains("found none"));
}

#[test]
fn a_checker_that_rejects_the_solver_stops_the_search() {
    if lacks("python3") {
        return;
    }
    let desk = with_calls("checker = 'check.py'", "a = '8 9'");
    desk.write("sum/check.py", "exit(43)");
    desk.minos(&["stress", "sum", "sum/solve.py", "--budget", "5s"])
        .exits(2)
        .says("rejects the solver's answer");
}

#[test]
fn the_students_copy_has_the_limits_and_attachments_but_no_secret() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::new();
    let yaml = "problem_format_version: 2025-09\nname: Sum\nlimits:\n  time_limit: 1\n  code: 1\n";
    desk.write_all(&[
        ("p/problem.yaml", yaml),
        ("p/attachments/tool.py", "pass\n"),
        ("p/data/sample/1.in", "1 2\n"),
        ("p/data/sample/1.ans", "3\n"),
        ("p/data/secret/test_group.yaml", "full_feedback: true\n"),
        ("p/data/secret/1.in", "40 2\n"),
        ("p/data/secret/1.ans", "42\n"),
    ]);
    desk.minos(&["export", "p", "--to", "student", "--out", "copy"]).exits(0);
    assert!(desk.path("copy/attachments/tool.py").exists() && !desk.path("copy/tests/secret").exists());
    let judgement = desk.judge("copy", "a.py", SUM_PY);
    assert_verdict(&judgement, "AC");
    assert_eq!(judgement["time_limit_ms"], 1000);
    desk.write("long.py", format!("{SUM_PY}{}", "#".repeat(2000)));
    desk.minos(&["judge", "copy", "long.py"]).exits(2).says("limit");

    desk.write_all(&[
        ("p/problem.yaml", &format!("{yaml}type: interactive")),
        ("p/output_validator/v.py", "exit(42)"),
    ]);
    desk.minos(&["export", "p", "--to", "student", "--out", "talk"]).exits(0);
    assert!(!desk.path("talk/tests").exists());
}
