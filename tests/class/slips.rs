//! A hurried teacher's slips, and what is said of each.

use crate::common::{Desk, SUM_PY};

fn class(source: &str) -> Desk {
    let desk = Desk::with_sum();
    desk.write_all(&[("in/Hall, Hal.py", source), ("in/Kim, Kay.py", source)]);
    desk
}

#[test]
fn a_slip_in_the_file_comes_with_its_remedy() {
    let desk = class(SUM_PY);
    for (typed, remedy) in [
        ("[late]\ndue = 2027-01-08T23:59:00Z", "expected one of `grace`"),
        (r#"roster = "C:\Users\list.csv""#, "write / in place of \\"),
        ("[late]\nper_dya = '1%'", "did you mean `per_day`?"),
        ("[students.Kay Kim]", "quote a name"),
        ("due = 12/20/2026", "year first"),
        ("due = 20.12.2026", "year first"),
        ("[students.Kay]", "did you mean `Kim, Kay`?"),
        ("[students.999]", "--dry-run lists"),
    ] {
        desk.write("hw.toml", typed);
        desk.try_grade("in", &["--assignment", "hw.toml"]).exits(2).says("hw.toml").says(remedy);
    }
}

#[test]
fn more_than_full_marks_is_given_with_a_warning() {
    let desk = class(SUM_PY);
    desk.write("hw.toml", "[students.hallhal]\ntotal = 500\n[students.kimkay]\nscores = { sum = 101 }");
    desk.grade("in", &["--assignment", "hw.toml"])
        .says("`total` is 500 out of 100")
        .says("`sum` is 101 out of 100");
    assert_eq!(desk.columns("out/grades.csv", &["total"]), ["500", "101"]);
}

#[test]
fn a_class_of_zeros_is_doubted() {
    class("print('jugs')").grade("in", &[]).says("Nobody earned a point on sum");
    assert!(!class(SUM_PY).grade("in", &[]).stdout.contains("Nobody"));
}

#[test]
fn a_problem_with_nothing_to_show_is_named() {
    let desk = class(SUM_PY);
    assert!(!desk.grade("in", &[]).stderr.contains("no public test"));
    std::fs::remove_dir_all(desk.path("sum/tests/sample")).unwrap();
    desk.grade("in", &[]).says("sum has no public test");
    assert!(!desk.grade("in", &["--show-hidden"]).stderr.contains("no public test"));
}
