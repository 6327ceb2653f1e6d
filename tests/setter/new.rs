//! `minos new`

use crate::*;

#[test]
fn each_template_verifies_at_once_with_no_warning() {
    for (tool, flags) in [("python3", &[][..]), ("rustc", &["--model"])] {
        if lacks(tool) {
            continue;
        }
        let desk = Desk::new();
        desk.minos(&[&["new", "deep/down"], flags].concat()).exits(0).says("minos verify deep/down");
        let report =
            Report(desk.minos(&["verify", "deep/down", "--json"]).exits(0).json()["problems"][0].clone());
        for check in
            ["build", "inputs", "answers", "samples", "bounds", "checker", "constant", "labels", "time"]
        {
            assert_eq!(report.check(check)["status"], "passed", "{:#}", report.0);
        }
    }
}

#[test]
fn a_copy_is_the_same_problem() {
    let desk = Desk::new();
    desk.minos(&["new", "mine", "--from", "jugs"]).exits(0);
    assert!(desk.path("mine/statement.zh.md").exists());
    desk.minos(&["gen", "mine", "--check"]).exits(0);
}

#[test]
fn nothing_is_overwritten() {
    let desk = Desk::new();
    desk.write("mine/problem.toml", "precious");
    desk.minos(&["new", "mine"]).exits(2).says("mine: holds other files");
    desk.minos(&["new", "mine/problem.toml"]).exits(2).says("is a file");
    assert_eq!(desk.read("mine/problem.toml"), "precious");
}

#[test]
fn a_fresh_repository_counts_as_empty() {
    let desk = Desk::new();
    desk.write(".git/HEAD", "");
    desk.minos(&["new", "."]).exits(0);
    assert!(desk.path("problem.toml").exists());
}

#[test]
fn a_wrong_original_leaves_no_folder() {
    let desk = Desk::new();
    desk.minos(&["new", "mine", "--from", "mazec"]).exits(2).says("did you mean `maze-c`");
    desk.minos(&["new", "mine", "--from", "jugs", "--model"]).exits(2);
    assert!(!desk.path("mine").exists());
}
