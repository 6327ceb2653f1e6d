//! `minos verify --mutants`

use crate::*;

const SPEC: &str = r#"
title = "Is it below five?"
[programs]
generator = "generate.py"
solver = "solutions/accepted/small.py"
"#;

/// Its tests miss the one number on which `<` and `<=` differ.
fn weak_problem() -> Option<Desk> {
    let desk = (!lacks("python3")).then(Desk::new)?;
    desk.write_all(&[
        ("p/problem.toml", SPEC),
        ("p/generate.py", "import sys\nprint(5 + int(sys.argv[-1]) % 2)"),
        ("p/solutions/accepted/small.py", "spare = 0\nprint(int(input()) < 5)\n"),
        ("p/tests/4.in", "4"),
        ("p/tests/6.in", "6"),
    ]);
    Some(desk)
}

fn search(desk: &Desk, flags: &[&str], status: i32) -> Value {
    let ran = desk.minos(&[&["verify", "p", "--json", "--only", "mutants"], flags].concat());
    ran.exits(status).json()["problems"][0]["mutants"].clone()
}

#[test]
fn a_survivor_comes_with_the_test_that_kills_it() {
    let Some(desk) = weak_problem() else { return };
    let before = search(&desk, &["--save", "--budget", "4m"], 1);
    let survivors = before["survivors"].as_array().unwrap();
    let with =
        |after: &str| survivors.iter().find(|it| it["after"].as_str().unwrap().contains(after)).unwrap();
    assert_eq!((&with("<= 5")["input"], &with("<= 5")["line"]), (&"5\n".into(), &2.into()));
    assert_eq!(with("< 6")["input"], "5\n");
    assert_eq!(with("spare = 1")["input"], Value::Null);
    assert_eq!((&before["killed"], &before["untried"]), (&1.into(), &0.into()));

    desk.minos(&["verify", "p", "--only", "mutants"])
        .exits(0)
        .says("3 of 4 killed, 0 wrong but alive, 1 with no difference found")
        .says("accepted/small.py:1 with `spare = 0` as `spare = 1`: no difference found on ");
}

#[test]
fn a_mutant_that_does_not_compile_counts_for_nothing() {
    let Some(desk) = weak_problem().filter(|_| !lacks("gcc")) else { return };
    desk.write("p/problem.toml", "title = \"P\"");
    std::fs::remove_dir_all(desk.path("p/solutions")).unwrap();
    desk.write_all(&[("p/tests/4.ans", "ok"), ("p/tests/6.ans", "ok")]);
    let source = "#include <stdio.h>\n_Static_assert(1 == 1, \"\");\nint main() { puts(\"ok\"); }";
    desk.write("p/solutions/accepted/ok.c", source);
    let found = search(&desk, &[], 0);
    assert_eq!([&found["uncompiled"], &found["killed"]], [5, 0]);
    assert_eq!(found["searched"], false);
}

#[test]
fn what_the_budget_does_not_reach_is_not_called_killed() {
    let Some(desk) = weak_problem() else { return };
    let found = search(&desk, &["--budget", "0s"], 0);
    assert_eq!([&found["untried"], &found["killed"]], [4, 0]);
}

#[test]
fn a_bundled_problem_takes_no_new_test() {
    let desk = Desk::new();
    desk.minos(&["verify", "jugs", "--mutants", "--save"]).exits(2).says("minos new DIR --from jugs");
    desk.minos(&["verify", "jugs", "--save"]).exits(2).says("--save needs --mutants");
}
