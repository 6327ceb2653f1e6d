//! A model of the setter's own, when it goes wrong. The guide shows one that goes right.

use crate::common::assert_verdict;
use crate::*;

const MODEL: &str = "calc/model.rs";
const GOAL: &str = "*shown == self.target";

/// The model template with one change, and the line that the change is on.
fn calculator(old: &str, new: &str) -> Option<(Desk, usize)> {
    let desk = (!lacks("rustc")).then(Desk::new)?;
    desk.minos(&["new", "calc", "--model"]).exits(0);
    let line = desk.read(MODEL).lines().position(|line| line.contains(old)).unwrap() + 1;
    desk.edit(MODEL, old, new);
    Some((desk, line))
}

fn judge_error(desk: &Desk) -> String {
    let judgement =
        desk.minos(&["judge", "calc", "calc/solutions/accepted/bfs.rs", "--json"]).exits(2).json();
    assert_verdict(&judgement, "JE");
    judgement["error"].as_str().unwrap().to_owned()
}

#[test]
fn a_compile_error_names_the_setters_file_and_line() {
    let Some((desk, line)) = calculator(GOAL, "shown == self.target") else { return };
    let error = judge_error(&desk);
    assert!(error.contains(&format!("--> calc/model.rs:{line}:")), "{error}");
}

#[test]
fn a_file_with_no_model_is_told_what_to_add() {
    let Some((desk, _)) = calculator("pub const MODEL", "// ") else { return };
    desk.minos(&["gen", "calc"]).exits(2).says("pub const MODEL: Model = answer::<YourPuzzle>;");
}

#[test]
fn a_panic_is_a_judge_error_with_its_place() {
    let Some((desk, line)) = calculator("shown.checked_sub(1)?", "shown - 1") else { return };
    let error = judge_error(&desk);
    assert!(error.contains(&format!("panicked at calc/model.rs:{line}:")), "{error}");
}

#[test]
fn a_hang_is_a_judge_error() {
    let Some((desk, _)) = calculator(GOAL, "loop { std::thread::park() }") else { return };
    let error = judge_error(&desk);
    assert!(error.contains("calc/model.rs: was still sleeping or waiting"), "{error}");
}

#[test]
fn printing_and_windows_line_ends_do_no_harm() {
    let Some((desk, _)) = calculator(GOAL, &format!("println!(\"at {{shown}}\"); {GOAL}")) else { return };
    desk.write(MODEL, format!("\u{feff}{}", desk.read(MODEL).replace('\n', "\r\n")));
    desk.minos(&["gen", "calc"]).exits(0);
    assert_eq!(desk.read("calc/tests/small/overshoot.ans"), "3\nTTM\n");
}

#[test]
fn only_the_librarys_public_items_can_be_used() {
    for (private, said) in
        [("Reader::strict(\"\")", "is private"), ("minos_judge::toolkit::quote", "toolkit")]
    {
        let Some((desk, _)) = calculator(GOAL, &format!("let _ = {private}; {GOAL}")) else { return };
        let error = judge_error(&desk);
        assert!(error.contains("does not compile") && error.contains(said), "{error}");
    }
}
