//! Running again: after a change, a kill, an edit or a regrade request.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::HALF_PY;
use crate::common::{Desk, SUM_PY};

fn graded_pair() -> Desk {
    let desk = Desk::with_halves();
    desk.write_all(&[("in/al.py", SUM_PY), ("in/bo.py", HALF_PY)]);
    desk.grade("in", &[]).says("Judged 2 programs");
    desk
}

#[test]
fn only_what_changed_is_judged_and_moves_are_listed() {
    let desk = graded_pair();
    assert!(!desk.grade("in", &[]).says("Judged 0 programs").stdout.contains("changed:"));
    desk.write("in/bo.py", SUM_PY);
    desk.grade("in", &[]).says("Judged 1 program;").says("bo: 50 -> 100");
    desk.write("sum/tests/secret/1.ans", "43\n");
    desk.grade("in", &[]).says("Judged 2 programs").says("al: 100 -> 50");
    desk.write("sum/problem.toml", desk.read("sum/problem.toml") + "[limits]\ntime = \"2s\"\n");
    desk.grade("in", &[]).says("Judged 2 programs");

    let table = desk.write("languages.toml", "[languages.python]\ntime_allowance = 7\n");
    let mut command = desk.command(&["grade", "in", "--problem", "sum", "--out", "out"]);
    crate::common::run(command.env("MINOS_LANGUAGES", table)).says("Judged 2 programs");

    std::fs::remove_file(desk.path("in/bo.py")).unwrap();
    desk.grade("in", &[]).says("bo: 50 -> not listed");
    assert!(!desk.path("out/feedback/bo.html").exists());
}

#[test]
fn a_regrade_touches_nobody_else() {
    let desk = graded_pair();
    let page = desk.read("out/feedback/al.html");
    desk.write_all(&[("in/al.py", HALF_PY), ("in/bo.py", SUM_PY)]);
    desk.grade("in", &["--only", "bo"]).says("1 grade changed");
    assert_eq!(desk.grades(), ["al|100|graded", "bo|100|graded"]);
    assert_eq!(desk.read("out/feedback/al.html"), page);
    desk.grade("in", &["--only", "bo"]).says("Judged 1 program;");
    desk.try_grade("in", &["--only", "boo"]).exits(2).says("did you mean `bo`");
}

#[test]
fn a_first_run_for_one_student_leaves_the_others_blank() {
    let desk = Desk::with_halves();
    desk.write_all(&[("in/al.py", SUM_PY), ("in/bo.py", HALF_PY)]);
    desk.grade("in", &["--only", "bo"]);
    assert_eq!(desk.grades(), ["al||review", "bo|50|graded"]);
}

#[test]
fn the_teachers_edits_and_folders_are_kept() {
    let desk = graded_pair();
    desk.write_all(&[("out/grades.csv", "mine"), ("out/feedback/bo.html", "mine"), ("in/bo.py", SUM_PY)]);
    desk.grade("in", &[]).says("grades.csv: was edited").says("out/grades.new.csv");
    assert_eq!([desk.read("out/grades.csv"), desk.read("out/feedback/bo.html")], ["mine", "mine"]);
    assert_eq!(desk.columns("out/grades.new.csv", &["total"]), ["100", "100"]);
    assert!(desk.path("out/feedback/bo.new.html").exists());

    desk.write("thesis/grades.csv", "mine");
    desk.minos(&["grade", "in", "--problem", "sum", "--out", "thesis"]).exits(2).says("not a grading folder");
    assert_eq!(std::fs::read_dir(desk.path("thesis")).unwrap().count(), 1);
}

#[test]
fn a_killed_run_goes_on_where_it_stopped() {
    let desk = Desk::with_halves();
    for number in 0..8 {
        desk.write(&format!("in/s{number}.py"), format!("import time\ntime.sleep(0.3)\n{SUM_PY}"));
    }
    let mut command = desk.command(&["grade", "in", "--problem", "sum", "--out", "out", "--jobs", "1"]);
    let mut first = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let stored = || {
        let files = std::fs::read_dir(desk.path("out/.minos/records")).into_iter().flatten().flatten();
        files.filter(|file| file.path().extension().is_some()).count()
    };
    let start = Instant::now();
    while stored() < 2 && start.elapsed() < Duration::from_secs(120) {
        std::thread::sleep(Duration::from_millis(20));
    }
    let second = desk.try_grade("in", &[]);
    first.kill().unwrap();
    first.wait().unwrap();
    second.exits(2).says("another `minos grade`");

    let done = stored();
    desk.grade("in", &[]).says(&format!("; {done} unchanged")).says("8 graded");
    assert_eq!(desk.columns("out/grades.csv", &["total"]), ["100"; 8]);
}

#[test]
fn a_time_out_is_repeated_before_it_costs_points() {
    let desk = Desk::with_halves();
    desk.write("sum/problem.toml", "title = \"Sum\"\n[limits]\ntime = \"200ms\"\n");
    // With no sandbox, a file tells the program that it has run before.
    let slow_once = format!(
        "import os\nmark = {:?}\nif not os.path.exists(mark):\n    os.mkdir(mark)\n    while True: pass\n{SUM_PY}",
        desk.path("mark")
    );
    desk.write_all(&[("in/al.py", &slow_once), ("in/bo.py", &format!("{SUM_PY}while True: pass\n"))]);
    desk.grade("in", &["--no-sandbox"]);
    assert!(desk.path("mark").exists());
    assert_eq!(desk.grades(), ["al|100|graded", "bo|0|graded"]);
}

#[test]
fn work_is_judged_again_when_a_validators_scores_begin_to_count() {
    let desk = Desk::new();
    desk.write_all(&[
        ("sum/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 2}"),
        (
            "sum/output_validator/v.py",
            "import sys; open(sys.argv[3] + 'score.txt', 'w').write('25'); exit(42)",
        ),
        ("sum/data/secret/1.in", "1 2\n"),
        ("sum/data/secret/1.ans", "3\n"),
        ("in/al.py", SUM_PY),
    ]);
    for (mode, grade) in [("pass-fail", "al|100|graded"), ("min", "al|25|graded")] {
        desk.write("sum/data/secret/test_group.yaml", format!("score_aggregation: {mode}"));
        desk.grade("in", &[]);
        assert_eq!(desk.grades(), [grade]);
    }
}
