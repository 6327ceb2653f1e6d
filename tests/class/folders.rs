//! A file or a folder for each student, with all that can be wrong in them.

use std::io::Cursor;

use crate::common::{self, Desk, SUM_PY};
use crate::{HALF_PY, zip};

#[test]
fn every_student_gets_one_row() {
    let desk = Desk::with_halves();
    desk.write_all(&[
        ("in/ana.py", SUM_PY),
        ("in/bo/src/main.py", HALF_PY),
        ("in/bo/.git/hooks/hook.py", "print(0)"),
        ("in/bo/venv/lib/site.py", "print(0)"),
        ("in/bo/README.md", "# Sum"),
        ("in/cy.py", "print(3"),
        ("in/di.pdf", "%PDF-1.4"),
        ("in/ed/a.py", SUM_PY),
        ("in/ed/b.py", HALF_PY),
        ("in/flo/.DS_Store", ""),
        ("in/__MACOSX/._ana.py", ""),
        ("in/marks.csv", "a,b"),
    ]);
    let inner = zip(&[("hw/main.py", SUM_PY)]);
    desk.write("in/gus.zip", zip(&[("again.zip", &inner)]));
    desk.write("in/hal/hw.zip", &inner);
    desk.write("in/hal/hw/main.py", SUM_PY);
    desk.write("in/hal/talk.mp4", vec![0; 70 << 20]);
    desk.grade("in", &[]).says("2 to review").says("marks.csv").says("out/overview.html");

    assert!(desk.read("out/grades.csv").starts_with("\u{feff}student,id,sum,total,status,notes\r\n"));
    assert_eq!(
        desk.grades(),
        [
            "ana|100|graded",
            "bo|50|graded",
            "cy|0|graded",
            "di||review",
            "ed||review",
            "flo|0|missing",
            "gus|100|graded",
            "hal|100|graded"
        ]
    );
    desk.assert_noted("cy", "compile error");
    desk.assert_noted("di", "is a PDF");
    desk.assert_noted("ed", "a.py and b.py");
    assert!(desk.read("out/feedback/cy.html").contains("SyntaxError"));
    let results: serde_json::Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
    assert_eq!(results["students"][1]["problems"][0]["judgement"]["tests"][1]["verdict"], "WA");
    assert!(results["students"][3]["total"].is_null());
}

#[test]
fn a_bad_archive_or_link_holds_up_only_its_sender() {
    let desk = Desk::with_halves();
    let mut linked = zip::ZipWriter::new(Cursor::new(Vec::new()));
    linked.add_symlink("main.py", "../ana.py", zip::write::SimpleFileOptions::default()).unwrap();
    let names: Vec<String> = (0..2100).map(|number| format!("{number}.py")).collect();
    desk.write("in/ana.py", SUM_PY);
    desk.write("in/bomb.zip", zip(&[("main.py", vec![b' '; 20 << 20])]));
    desk.write("in/broken.zip", &zip(&[("main.py", SUM_PY)])[..40]);
    desk.write("in/climber.zip", zip(&[("../../main.py", SUM_PY)]));
    desk.write("in/deep.zip", (0..5).fold(zip(&[("main.py", SUM_PY)]), |inner, _| zip(&[("a.zip", inner)])));
    desk.write("in/linked.zip", linked.finish().unwrap().into_inner());
    desk.write("in/many.zip", zip(&names.iter().map(|name| (&**name, "")).collect::<Vec<_>>()));
    std::os::unix::fs::symlink("ana.py", desk.path("in/thief.py")).unwrap();
    desk.grade("in", &[]).says("1 graded, 0 missing, 7 to review");
    for (id, cause) in [
        ("bomb", "takes the total past"),
        ("broken", "broken zip"),
        ("climber", "leads out"),
        ("deep", "zips deep"),
        ("linked", "is a link"),
        ("many", "more than"),
        ("thief", "is a link"),
    ] {
        desk.assert_noted(id, cause);
    }
}

#[test]
fn a_zipped_folder_is_unwrapped() {
    let desk = Desk::with_halves();
    let files = [("class/ana/a.py", SUM_PY), ("class/bo/a.py", SUM_PY), ("class/bo/../../../b.py", "")];
    desk.write("in.zip", zip(&files));
    desk.grade("in.zip", &[]);
    assert_eq!(desk.grades(), ["ana|100|graded", "bo||review"]);
}

#[test]
fn names_stay_text_everywhere() {
    let desk = Desk::with_halves();
    desk.write_all(&[
        ("in/=1+1.py", SUM_PY),
        ("in/<img src=x>\x1b[2J#.pdf", "%PDF-"),
        ("in/hw_1_2_a.py", SUM_PY),
    ]);
    let ran = desk.grade("in", &[]);
    assert!(!ran.stdout.contains('\x1b') && !ran.stderr.contains('\x1b'));
    assert!(desk.grades().contains(&"'=1+1|100|graded".to_owned()));
    assert!(!desk.read("out/overview.html").contains("<img"));
    assert_eq!(std::fs::read_dir(desk.path("out/feedback")).unwrap().count(), 3);
}

#[test]
fn a_dry_run_lists_everyone_and_writes_nothing() {
    let desk = Desk::with_halves();
    desk.write_all(&[("in/hw_1_2_ana.py", SUM_PY), ("in/hw_1_2_bo.pdf", "%PDF-")]);
    let ran = desk.grade("in", &["--dry-run"]).says("sum: hw_1_2_ana.py (python)").says("is a PDF");
    ran.says("2 students from a plain folder");
    assert!(!desk.path("out").exists());
}

#[test]
fn a_missing_toolchain_is_never_a_zero() {
    let desk = Desk::with_halves();
    desk.write_all(&[("in/ana.py", SUM_PY), ("in/bo.js", "console.log(3)")]);
    let table = desk.write("languages.toml", "[languages.javascript]\nruntime = \"no-such-node\"\n");
    let mut command = desk.command(&["grade", "in", "--problem", "sum", "--out", "out"]);
    common::run(command.env("MINOS_LANGUAGES", table)).exits(0);
    assert_eq!(desk.grades(), ["ana|100|graded", "bo||review"]);
    desk.assert_noted("bo", "apt install nodejs");
}

#[test]
fn a_judge_error_is_for_the_teacher_alone() {
    let desk = Desk::with_halves();
    desk.write_all(&[
        ("sum/problem.toml", "title = \"Sum\"\n[programs]\nchecker = \"check.py\"\n"),
        ("sum/check.py", "raise SystemExit('the answer is xyzzy')\n"),
        ("in/ana.py", SUM_PY),
    ]);
    desk.grade("in", &[]);
    assert_eq!(desk.grades(), ["ana||review"]);
    desk.assert_noted("ana", "xyzzy");
    assert!(!desk.read("out/feedback/ana.html").contains("xyzzy"));
    desk.grade("in", &[]).says("Judged 1 program;");
}

#[test]
fn an_encoding_can_be_named() {
    let desk = Desk::with_halves();
    desk.write("in/ana.py", b"\xba\xcd = sum(map(int, input().split()))\nprint(\xba\xcd)\n");
    desk.try_grade("in", &["--encoding", "chinese-ish"]).exits(2).says("not a known encoding");
    desk.grade("in", &["--encoding", "gbk", "--jobs", "1"]);
    assert_eq!(desk.grades(), ["ana|100|graded"]);
}

#[test]
fn the_problem_and_the_grading_folder_are_not_students() {
    let desk = Desk::with_halves();
    desk.write("ana.py", SUM_PY);
    desk.grade(".", &[]);
    desk.grade(".", &[]);
    assert_eq!(desk.grades(), ["ana|100|graded"]);
}
