//! `--save`

use std::fs;

use crate::*;

fn names_in(desk: &Desk, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(desk.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_saved_case_rejects_the_program_and_keeps_the_lock_in_step() {
    let desk = with_maze();
    desk.write("p/tests/secret/1.in", "1 2\nSE\n");
    desk.minos(&["gen", "p"]).exits(0);
    let program = maze_py("answer = \"X\"", "answer = \"\"");
    assert_verdict(&desk.judge("p", "a.py", &program), "AC");

    let found = stress(&desk, &program, &["--json", "--save", AMPLE])
        .exits(1)
        .says("saved as test secret/stress-")
        .json();
    let saved = names_in(&desk, "p/tests/secret");
    assert_eq!(desk.read(&format!("p/tests/secret/{}", saved[2])), "X\n");
    assert_eq!(desk.read(&format!("p/tests/secret/{}", saved[3])), text(&found, "input"));
    desk.minos(&["gen", "p", "--check"]).exits(0).says("all 3 tests match");
    assert_verdict(&desk.judge("p", "a.py", &program), "WA");
}

#[test]
fn a_case_goes_to_the_group_that_is_named_and_only_once() {
    let desk = with_model("jugs", "count", "3 5 4\n");
    desk.write_all(&[("p/tests/easy/1.in", "2 2 2\n"), ("p/tests/hard/1.in", "9 7 1\n")]);
    let flags = ["--save", "--group=easy", AMPLE];
    stress(&desk, "print(1)", &flags).exits(1).says("saved as test easy/stress-");
    stress(&desk, "print(1)", &flags).exits(1).says("not saved: test easy/stress-");
    assert_eq!(names_in(&desk, "p/tests/easy").len(), 3);
    stress(&desk, "print(1)", &["--save", "--group=eazy"]).exits(2).says("did you mean `easy`?");
}

#[test]
fn a_bundled_problem_is_not_changed() {
    let desk = Desk::new();
    desk.write("a.py", "print(1)");
    desk.minos(&["stress", "jugs", "a.py", "--save"]).exits(2).says("--from jugs");
}
