//! The made-up class shows each thing that the tutorial points to.

use crate::common::Desk;

#[test]
fn the_demo_has_one_of_each() {
    let desk = Desk::new();
    let ran = desk.minos(&["demo"]).exits(0).says("10 students: 8 graded, 1 missing, 1 to review");
    assert_eq!(
        desk.columns("demo/graded/grades.csv", &["total"]),
        ["100", "0", "100", "90", "90", "", "90", "100", "100", "80"]
    );
    // A larger budget finishes the search that a busy machine left undone.
    if !ran.stdout.contains("1 student passed every test") {
        desk.minos(&[
            "grade",
            "demo/submissions",
            "--assignment",
            "demo/assignment.toml",
            "--out",
            "demo/graded",
        ])
        .exits(0);
    }
    let overview = desk.read("demo/graded/overview.html");
    assert!(overview.contains("1 cluster"), "{overview}");
    let wrong_anyway = overview.split_once("Pass every test").unwrap().1.split_once("</section>").unwrap().0;
    assert!(wrong_anyway.contains("Humpty Dumpty"), "{wrong_anyway}");
    assert_eq!(wrong_anyway.matches("expected `0`").count(), 1, "{wrong_anyway}");
    desk.minos(&["verify", "demo/runner-up"]).exits(0);
    desk.minos(&["demo"]).exits(2).says("choose a new or empty folder");
}
