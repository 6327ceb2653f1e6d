//! Marks by hand, comments on lines, and parts that a command scores.

use serde_json::Value;

use crate::common::{Desk, Ran, lacks};

const RIGHT: &str = "a, b = map(int, input().split())\n\nprint(a + b)  # @@ mine\n";
const STYLE: &str = "[[problems]]\nproblem = 'sum'\nweight = 80\n[[parts]]\nname = 'style'\nweight = 20\nrubric = { names = 4, layout = 6 }\n";

fn class(assignment: &str) -> Desk {
    let desk = Desk::with_sum();
    desk.write_all(&[
        ("hw.toml", assignment),
        ("class/007.py", RIGHT),
        ("class/bo.py", "print(3)\n"),
        ("class/cy.py", "print(42)\n"),
    ]);
    desk
}

fn grade(desk: &Desk) -> Ran {
    desk.minos(&["grade", "class", "--assignment", "hw.toml", "--out", "out"]).exits(0)
}

fn students(desk: &Desk) -> Vec<Value> {
    serde_json::from_str::<Value>(&desk.read("out/results.json")).unwrap()["students"]
        .as_array()
        .unwrap()
        .clone()
}

fn totals(desk: &Desk) -> Vec<Option<f64>> {
    students(desk).iter().map(|student| student["total"].as_f64()).collect()
}

/// A copy of the sheet, with the last five cells of some rows filled in.
fn filled(desk: &Desk, rows: &[(&str, &str)]) -> String {
    let fill = |line: &str| match rows.iter().find(|(id, _)| line.starts_with(id)) {
        Some((_, cells)) => format!("{},{cells}\n", line.trim_end_matches(',')),
        None => format!("{line}\n"),
    };
    desk.read("out/marks/sheet.csv").lines().map(fill).collect()
}

#[test]
fn two_assistants_marks_and_comments_survive_a_corrected_test() {
    if lacks("python3") {
        return;
    }
    let desk = class(STYLE);
    grade(&desk).says("0 to review, 3 to mark by hand");
    assert!(
        desk.read("out/marks/sheet.csv")
            .contains("sources,style: names (of 4),style: layout (of 6),bonus,reason,comment")
    );
    assert_eq!(totals(&desk), [None; 3]);

    // As a German Excel saves it: semicolons, a decimal comma, and no leading zeros.
    let first = filled(&desk, &[("007", "4,5.5,-2,Sent by mail,Tidy."), ("bo", "1,,,,")]);
    desk.write("out/marks/ta-1.csv", first.replace(',', ";").replace("5.5", "5,5").replace("007;007", "7;7"));
    desk.write("out/marks/ta-2.csv", filled(&desk, &[("bo", "1,2,,,")]) + "Zed,zed,,,1,1,,,\n");
    desk.edit(
        "out/marks/sources/007/007.py",
        "split())\n",
        "split())  # @@ Name <these>.\n@@ Both of them.\n",
    );
    grade(&desk)
        .says("marks/ta-2.csv: `Zed (zed)` does not match exactly one student")
        .says("1 to mark by hand");
    assert_eq!(totals(&desk), [Some(97.0), Some(6.0), None]);

    desk.write("sum/tests/secret/1.in", "1 2\n");
    desk.write("sum/tests/secret/1.ans", "3\n");
    grade(&desk).says("bo: 6 -> 86");
    let page = desk.read("out/feedback/007.html");
    let order =
        ["split())</span></pre>", "Name &#60;these&#62;.\nBoth of them.", "# @@ mine", "layout: 5.5 / 6"]
            .map(|it| page.find(it));
    assert!(
        order.is_sorted()
            && order[0].is_some()
            && page.contains("Deduction of 2: Sent by mail.")
            && page.contains("Tidy."),
        "{order:?}"
    );
    assert_eq!(students(&desk)[0]["line_comments"].as_array().unwrap().len(), 1);
    assert!(desk.read("out/grades.csv").contains("007,007,80,19,99,-2,97,graded"));
}

#[test]
fn a_conflict_a_slip_or_a_changed_source_holds_the_grade() {
    if lacks("python3") {
        return;
    }
    let desk = class(STYLE);
    grade(&desk);
    desk.write("out/marks/one.csv", filled(&desk, &[("007", "4,6,,,"), ("bo", "1,2,,,"), ("cy", "5,1,,,")]));
    desk.write("out/marks/two.csv", filled(&desk, &[("bo", "1,3,,,")]));
    desk.edit("out/marks/sources/007/007.py", "mine", "mine @@ Why?");
    desk.write("class/007.py", format!("# Second try\n{RIGHT}"));
    grade(&desk)
        .says("bo: style: layout: marks/one.csv has `2`, but marks/two.csv has `3`")
        .says("cy: style: names: marks/one.csv has `5`; write a number from 0 to 4")
        .says("007: style: was marked in marks/one.csv on a source that has since changed");
    assert_eq!(totals(&desk), [None; 3]);
    let comment = &students(&desk)[0]["line_comments"][0];
    assert!(comment["line"] == 4 && comment["is_outdated"] == true, "{comment}");
    assert!(desk.read("out/marks/sources/007/007.new.py").starts_with("# Second try"));

    desk.write("hw.toml", format!("{STYLE}[settle]\n'changed source' = 'judged'\n[students.cy]\nscores = {{ style = 3 }}\nbonus = 1\nreason = 'Early'\n"));
    grade(&desk);
    assert_eq!(totals(&desk), [Some(100.0), None, Some(84.0)]);
    desk.edit("hw.toml", "names = 4", "names = 8");
    desk.minos(&["grade", "class", "--assignment", "hw.toml", "--out", "out"])
        .exits(2)
        .says("one.csv: `style: names (of 4)` is now out of 8");
}

#[test]
fn an_unmarked_student_is_not_uploaded_and_late_work_pays_on_its_marks() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::with_sum();
    desk.write("hw.toml", format!("column = 'HW'\n{STYLE}[late]\nflat = '50%'\n"));
    desk.write_all(&[("class/ana_LATE_11_501_a.py", RIGHT), ("class/bo_12_502_a.py", RIGHT)]);
    grade(&desk);
    // Filled in where it lies.
    desk.write("out/marks/sheet.csv", filled(&desk, &[("ana", "4,6,,,")]));
    assert!(!grade(&desk).stderr.contains("was edited"));
    let upload = desk.read("out/canvas-grades.csv");
    assert!(upload.contains(",50\r\n") && !upload.contains(",12,"), "{upload}");
}

#[test]
fn a_linters_findings_cost_points_and_its_failure_is_never_a_score() {
    if lacks("python3") {
        return;
    }
    let part = "[[problems]]\nproblem = 'sum'\n[[parts]]\nname = 'lint'\nweight = 10\nper_finding = 3\nfiles = ['lint.py']\ncommand = ['python3', 'lint.py', '{files}']\n";
    let desk = class(part);
    let linter = "import sys\nfor n, line in enumerate(open(sys.argv[1]), 1):\n    assert '42' not in line\n    if 'b' in line: print(f'{sys.argv[1]}:{n}:1: E1 short name')";
    desk.write("lint.py", linter);
    grade(&desk).says("cy: lint: `python3` failed with no line like FILE:LINE: MESSAGE (AssertionError)");
    assert_eq!(totals(&desk), [Some(104.0), Some(10.0), None]);
    let page = desk.read("out/feedback/007.html");
    assert!(page.contains("2 findings; each costs 3") && page.matches("E1 short name").count() == 2);
    desk.edit("hw.toml", "'python3', 'lint.py'", "'no-such-linter'");
    grade(&desk).says("needs `no-such-linter`, which was not found");
}
