//! The Gradescope autograder, run by its own scripts, and the students' copy of a problem.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::Value;

use crate::HALF_PY;
use crate::common::{self, Desk, SUM_PY, assert_verdict};

#[test]
fn the_autograder_runs_in_gradescopes_layout() {
    let desk = Desk::with_halves();
    desk.minos(&["export", "sum", "--to", "gradescope", "--out", "autograder.zip"]).exits(0);
    let zip = std::fs::File::open(desk.path("autograder.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(desk.path("autograder/source")).unwrap();
    std::fs::copy(desk.path("autograder/source/run_autograder"), desk.path("autograder/run_autograder"))
        .unwrap();

    // A PATH with no compiler, and an apt-get that only says what it is asked.
    let apt = desk.write("bin/apt-get", "#!/bin/sh\necho \"apt-get $*\"\n");
    std::fs::set_permissions(apt, std::fs::Permissions::from_mode(0o755)).unwrap();
    for tool in ["dirname", "chmod", "find", "grep"] {
        std::os::unix::fs::symlink(format!("/usr/bin/{tool}"), desk.path(&format!("bin/{tool}"))).unwrap();
    }
    let mut setup = Command::new(desk.path("autograder/source/setup.sh"));
    common::run(setup.env("PATH", desk.path("bin"))).exits(0).says("apt-get install").says("g++");

    let results = |name: &str, source: &str| -> Value {
        let file = desk.write(&format!("autograder/submission/{name}"), source);
        let mut script = Command::new(desk.path("autograder/run_autograder"));
        common::run(script.current_dir("/").env("MINOS_CACHE", common::shared_cache())).exits(0);
        std::fs::remove_file(file).unwrap();
        serde_json::from_str(&desk.read("autograder/results/results.json")).unwrap()
    };
    assert_eq!(results("sum.py", SUM_PY)["score"], 100.0);
    let half = results("sum.py", HALF_PY);
    assert_eq!((&half["score"], &half["tests"][1]["status"]), (&50.0.into(), &"failed".into()));
    assert!(!half.to_string().contains("42"), "{half}");
    assert!(results("sum.pdf", "%PDF-")["output"].as_str().unwrap().contains("is a PDF"));
}

#[test]
fn students_can_judge_on_the_public_tests_alone() {
    let desk = Desk::with_halves();
    desk.write_all(&[
        ("sum/statement.md", "Add. ![](plus.svg)"),
        ("sum/plus.svg", "<svg/>"),
        ("sum/answer.svg", "<svg/>"),
    ]);
    desk.minos(&["export", "sum", "--to", "student", "--out", "kit.zip"]).exits(0);
    let names: Vec<String> = desk.unzip("kit.zip").into_keys().collect();
    assert_eq!(
        names,
        ["README.md", "plus.svg", "problem.toml", "statement.md", "tests/sample/1.ans", "tests/sample/1.in"]
    );
    assert_verdict(&desk.judge("kit.zip", "a.py", HALF_PY), "AC");
    assert_verdict(&desk.judge("kit.zip", "a.py", "print(4)"), "WA");
    desk.minos(&["export", "sum", "--to", "student", "--out", "kit.zip"]).exits(2).says("exists already");
}

#[test]
fn a_bundled_checker_still_takes_any_right_answer() {
    let desk = Desk::new();
    desk.minos(&["export", "jugs", "--to", "student", "--out", "kit"]).exits(0);
    let solution =
        std::fs::read(common::repository().join("problems/jugs/solutions/accepted/two_ways.py")).unwrap();
    assert_verdict(&desk.judge("kit", "a.py", solution), "AC");
    assert!(desk.read("kit/problem.toml").contains("[model]") && !desk.path("kit/solutions").exists());
}

#[test]
fn the_setters_own_checker_goes_out_only_when_asked_for() {
    let desk = Desk::with_halves();
    desk.write_all(&[
        ("sum/problem.toml", "title = \"Sum\"\n[programs]\nchecker = \"check.py\"\n"),
        ("sum/check.py", "raise SystemExit(42)\n"),
    ]);
    desk.minos(&["export", "sum", "--to", "student", "--out", "bare"]).exits(0).says("--with-checker");
    assert!(!desk.path("bare/check.py").exists() && !desk.path("bare/problem.toml").exists());
    desk.minos(&["export", "sum", "--to", "student", "--out", "kit", "--with-checker"]).exits(0);
    assert_verdict(&desk.judge("kit", "a.py", "print('anything')"), "AC");
}
