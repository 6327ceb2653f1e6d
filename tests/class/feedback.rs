//! What pages show, and what they keep back.

use crate::common::{Desk, SUM_PY};

#[test]
fn a_page_shows_no_hidden_test_unless_the_teacher_says_so() {
    let desk = Desk::with_sum();
    desk.write_all(&[
        ("sum/tests/secret/1.in", "987654 1\n"),
        ("sum/tests/secret/1.ans", "987655\n"),
        (
            "in/alma.py",
            "line = input()\nif line != '1 2': raise ValueError(line)\nprint(3)  # </pre><script>\n",
        ),
        ("in/bruno.py", "print(4)\n"),
    ]);
    desk.grade("in", &[]);
    let page = desk.read("out/feedback/alma.html");
    assert!(page.contains("raise</span> ValueError(line)") && page.contains("are hidden"));
    for unwanted in ["98765", "bruno", "<script", "http://", "https://"] {
        assert!(!page.contains(unwanted), "{unwanted}");
    }
    assert!(desk.read("out/feedback/bruno.html").contains("<mark>4</mark>"));

    desk.grade("in", &["--show-hidden"]).says("Judged 0 programs");
    assert!(desk.read("out/feedback/alma.html").contains("987654 1"));
    desk.grade("in", &[]);
    assert_eq!(desk.read("out/feedback/alma.html"), page);
}

#[test]
fn the_overview_groups_students_by_their_failure() {
    let desk = Desk::with_sum();
    desk.write_all(&[
        ("in/al.py", "print(4)"),
        ("in/bo.py", "print(5)"),
        ("in/cy.py", "print(9 // (input() == '40 2') + 33)"),
        ("in/di.py", SUM_PY),
        ("in/zed.pdf", "%PDF-"),
    ]);
    desk.grade("in", &[]);
    let page = desk.read("out/overview.html");
    let place = |text: &str| page.find(text).unwrap_or_else(|| panic!("no `{text}` in {page}"));
    assert!(place("feedback/zed.html") < place("feedback/al.html"));
    assert!(place("<strong>2 students</strong>") < place("<strong>1 student</strong>"));
    assert!(place("ZeroDivisionError") < place("1 of 4"));
}

#[test]
fn a_failure_is_shrunk_and_drawn_unless_that_is_turned_off() {
    let desk = Desk::new();
    desk.write("in/al.py", "print('U')\n");
    let grade = |more: &[&str]| {
        desk.minos(&[&["grade", "in", "--problem", "maze-a", "--out", "out"], more].concat()).exits(0)
    };
    grade(&["--budget", "0"]);
    assert!(!desk.read("out/feedback/al.html").contains("A small input"));
    grade(&[]).says("Judged 0 programs").says("small failing input for 1 program");
    let page = desk.read("out/feedback/al.html");
    assert!(page.contains("A small input") && page.contains("<svg"));
    grade(&["--seed", "mine", "--budget", "0"]).says("Judged 1 program;");
}

#[test]
fn the_overview_says_only_what_is_true_of_all_and_links_to_the_current_page() {
    let desk = Desk::with_sum();
    desk.write_all(&[("in/a.py", "print(12)"), ("in/b.py", "print('x')"), ("in/c.pdf", "%PDF-")]);
    desk.grade("in", &[]);
    desk.write("out/feedback/a.html", "Edited");
    desk.write("hw.toml", "[students.c]\ntotal = 70");
    desk.grade("in", &["--assignment", "hw.toml"]);
    let overview = desk.read("out/overview.html");
    let lesson =
        overview.split_once("<strong>2 students</strong>").unwrap().1.split_once("An example").unwrap().0;
    assert!(lesson.contains("sample/1, secret/1") && !lesson.contains("got"), "{lesson}");
    assert!(overview.contains("feedback/a.new.html") && !overview.contains("feedback/a.html"));
    assert!(!desk.read("out/feedback/c.html").to_lowercase().contains("not judged"));
}
