//! Several problems, and what the assignment file decides.

use crate::common::{Desk, SUM_PY};
use crate::{HALF_PY, zip};

const ECHO_PY: &str = "print(input())\n";

fn two_problems(more: &str) -> Desk {
    let desk = Desk::with_halves();
    desk.write_all(&[
        ("hw/echo-it/problem.toml", "title = \"Echo\"\n[[groups]]\nname = \"all\"\n"),
        ("hw/echo-it/tests/all/1.in", "1\n"),
        ("hw/echo-it/tests/all/1.ans", "1\n"),
        ("hw/echo-it/tests/all/2.in", "3\n"),
        ("hw/echo-it/tests/all/2.ans", "3\n"),
    ]);
    let problems =
        "[[problems]]\nproblem = \"../sum\"\nweight = 30\n[[problems]]\nproblem = \"echo-it\"\nweight = 10\n";
    desk.write("hw/hw.toml", format!("{problems}{more}"));
    desk
}

fn grade(desk: &Desk) -> Vec<String> {
    desk.minos(&["grade", "in", "--assignment", "hw/hw.toml", "--out", "out"]).exits(0);
    desk.columns("out/grades.csv", &["id", "sum", "echo-it", "total", "status"])
}

#[test]
fn files_are_matched_by_name_and_never_guessed() {
    let desk = two_problems("");
    desk.write_all(&[
        ("in/al/Sum.py", "import adder\n"),
        ("in/al/adder.py", SUM_PY),
        ("in/al/EchoIt.py", ECHO_PY),
        ("in/bo/echo_it/main.py", ECHO_PY),
        ("in/bo/README.md", "No time for the other."),
        ("in/cy/sum.py", HALF_PY),
        ("in/cy/second.py", ECHO_PY),
    ]);
    desk.write("in/di/sum.zip", zip(&[("main.py", SUM_PY)]));
    desk.write("in/di/echo-it.zip", zip(&[("main.py", HALF_PY)]));
    assert_eq!(
        grade(&desk),
        ["al|30|10|40|graded", "bo|0|10|10|graded", "cy|15|||review", "di|30|0|30|graded"]
    );
    desk.assert_noted("bo", "sum: no file");
    desk.assert_noted("cy", "second.py");
}

#[test]
fn patterns_credit_and_overrides_apply() {
    let desk = two_problems(
        "patterns = [\"q2*\"]\ncredit = \"test\"\n\
         [students.bo]\nfiles = { sum = \"new.py\" }\n\
         [students.cy]\nscores = { sum = 12.5 }\ncomment = \"Send code, not <b>a PDF</b>.\"\n\
         [students.di]\ntotal = 33\n",
    );
    desk.write_all(&[
        ("in/al/Q2_final.py", HALF_PY),
        ("in/bo/sum.py", HALF_PY),
        ("in/bo/new.py", SUM_PY),
        ("in/bo/q2.py", ECHO_PY),
        ("in/cy/sum.pdf", "%PDF-"),
        ("in/di.pdf", "%PDF-"),
    ]);
    assert_eq!(
        grade(&desk),
        ["al|0|5|5|graded", "bo|30|10|40|graded", "cy|12.5|0|12.5|graded", "di|||33|graded"]
    );
    let page = desk.read("out/feedback/cy.html");
    assert!(page.contains("Send code, not") && !page.contains("<b>"));
}

#[test]
fn a_language_that_is_not_allowed_goes_to_the_teacher() {
    let desk = Desk::with_halves();
    desk.write_all(&[("hw.toml", "languages = [\"c\", \"C++\"]\n"), ("in/al.py", SUM_PY)]);
    desk.grade("in", &["--assignment", "hw.toml"]);
    assert_eq!(desk.grades(), ["al||review"]);
    desk.assert_noted("al", "only C, C++");
}

#[test]
fn slips_in_the_file_are_named() {
    let desk = Desk::with_halves();
    desk.write("in/anna.py", SUM_PY);
    for (file, message) in [
        ("\ndeu = 2027-01-08T23:59:00Z", "line 2: unknown key `deu`"),
        ("due = 2027-01-08T23:59:00", "no time zone"),
        ("due = 2027-01-08", "a date and a time"),
        ("zone = \"Mars/Olympus\"", "not a known time zone"),
        ("[late]\nper_day = 0.1", "a percentage"),
        ("[late]\nper_day = \"10%\"", "no `due`"),
        ("[students.ana]\ntotal = 1", "did you mean `anna`"),
        ("[students.anna]\nscores = { summ = 1 }", "did you mean `sum`"),
        ("[students.anna]\ntotal = nan", "from 0 to"),
        ("[[problems]]\nproblem = \"sum\"\nname = \"Total\"", "cannot head a column"),
        ("[[problems]]\nproblem = \"sum\"\npatterns = [\"[a\"]", "not a pattern"),
        ("languages = [\"cobol\"]", "not a known language"),
        ("format = 2", "upgrade Minos"),
    ] {
        desk.write("hw.toml", file);
        desk.try_grade("in", &["--assignment", "hw.toml"]).exits(2).says("hw.toml").says(message);
    }
    assert!(!desk.path("out").exists());
}

#[test]
fn the_documented_example_is_accepted() {
    let page = std::fs::read_to_string(crate::common::repository().join("docs/reference/assignment-file.md"))
        .unwrap();
    let desk = Desk::with_halves();
    desk.write("hw.toml", page.split("```").nth(1).unwrap().trim_start_matches("toml"));
    desk.write_all(&[
        ("in/48213/maze_a.py", ""),
        ("in/48377/q2.py", SUM_PY),
        ("roster.csv", "id\n48213\n48377\n"),
    ]);
    desk.minos(&["grade", "in", "--assignment", "hw.toml", "--dry-run"]).exits(0).says("sum: q2.py");
}

#[test]
fn credit_by_test_keeps_a_checkers_partial_scores() {
    let checker = "import sys\nshare = input()\n\
                   open(sys.argv[3] + 'score_multiplier.txt', 'w').write(share)\nexit(43 if share == '0' else 42)";
    let desk = Desk::new();
    desk.write_all(&[
        ("hw.toml", "credit = \"test\"\n"),
        ("sum/check.py", checker),
        ("sum/tests/all/1.in", "1\n"),
        ("sum/tests/all/1.ans", ""),
        ("sum/tests/all/2.in", "0\n"),
        ("sum/tests/all/2.ans", ""),
        ("in/al.py", "print(1)"),
        ("in/bo.py", "print(0.5)"),
        ("in/cy.py", "print(0.5 if input() == '1' else 0)"),
    ]);
    for scoring in ["all", "each"] {
        let group = format!("[[groups]]\nname = \"all\"\nscoring = \"{scoring}\"\n");
        desk.write(
            "sum/problem.toml",
            format!("title = \"Sum\"\n[programs]\nchecker = \"check.py\"\n{group}"),
        );
        desk.grade("in", &["--assignment", "hw.toml"]);
        assert_eq!(desk.grades(), ["al|100|graded", "bo|50|graded", "cy|25|graded"]);
    }
}

#[test]
fn a_score_beyond_the_problems_maximum_goes_to_the_teacher() {
    let desk = Desk::new();
    desk.write_all(&[
        ("sum/problem.yaml", "type: scoring\nvalidation: custom score"),
        ("sum/.timelimit", "2"),
        (
            "sum/output_validators/v.py",
            "import sys; open(sys.argv[3] + 'score.txt', 'w').write(input()); exit(42)",
        ),
        ("sum/data/secret/1.in", "\n"),
        ("sum/data/secret/1.ans", "\n"),
        ("in/al.py", "print(40)"),
        ("in/bo.py", "print(-3)"),
    ]);
    desk.grade("in", &[]);
    assert_eq!(desk.grades(), ["al||review", "bo||review"]);
    desk.assert_noted("al", "40 points out of 1");
    desk.write("sum/data/testdata.yaml", "range: -10 50");
    desk.grade("in", &[]);
    assert_eq!(desk.grades(), ["al|80|graded", "bo||review"]);
}

#[test]
fn a_long_source_in_utf16_without_its_mark_is_read_whole() {
    let desk = Desk::with_halves();
    let source = format!("import sys\n{}{SUM_PY}", "# A long comment.\n".repeat(300));
    desk.write("in/al.py", source.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    desk.write("hw.toml", "[students.al]\nencoding = \"utf-16le\"\n");
    desk.grade("in", &["--assignment", "hw.toml"]);
    assert_eq!(desk.grades(), ["al|100|graded"]);
}
