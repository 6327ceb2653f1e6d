//! The small commands, on the bundled problems.

use std::fs::File;

use crate::common::{Desk, lacks, repository, run};

const BUNDLED: [&str; 5] = ["maze-a", "maze-b", "maze-c", "eight-puzzle", "jugs"];

#[test]
fn list_names_every_folder_of_problems() {
    let listed = Desk::new().minos(&["list"]).exits(0).stdout;
    let names: Vec<&str> = listed.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, BUNDLED);
    assert_eq!(repository().join("problems").read_dir().unwrap().count(), BUNDLED.len());
}

#[test]
fn show_gives_limits_samples_and_translations() {
    let desk = Desk::with_sum();
    desk.minos(&["show", "eight-puzzle"]).exits(0).says("2 s of CPU").says("256.0 MiB").says("7 5 8");
    desk.minos(&["show", "jugs", "--translation", "zh"]).exits(0).says("输入");
    desk.minos(&["show", "jugs", "--translation", "fr"]).exits(2).says("en, zh");
    assert!(!desk.minos(&["show", "sum"]).exits(0).says("1 2").stdout.contains("40 2"));
}

#[test]
fn solve_answers_valid_input_and_refuses_the_rest() {
    let desk = Desk::new();
    let solve = |input: &str| {
        run(desk.command(&["solve", "maze-b"]).stdin(File::open(desk.write("in", input)).unwrap()))
    };
    assert_eq!(solve("3 6\r\n.S#...\r\n.##.#.\r\n....#E").exits(0).stdout, "12\n");
    solve("1 2\nSS\n").exits(2).says("not a valid input");
}

#[test]
fn check_asks_the_solver_where_there_is_no_answer() {
    let desk = Desk::new();
    desk.write_all(&[("1.in", "2 3\nS.#\n..E\n"), ("right", "rdr"), ("1.out", "RRD\n")]);
    desk.minos(&["check", "maze-c", "1.in", "1.out"]).exits(1).says("move 2 (R)").says("row 1, column 3");
    std::fs::remove_file(desk.path("1.out")).unwrap();
    desk.minos(&["check", "maze-c", "1.in", "right"]).exits(0).says("AC");
}

#[test]
fn the_bundled_tests_match_their_locks() {
    for name in BUNDLED {
        let ran = Desk::new().minos(&["gen", name, "--check"]).exits(0);
        assert_eq!(ran.stderr, "");
    }
}

#[test]
fn a_bundled_solution_is_accepted_in_an_empty_folder() {
    if lacks("rustc") {
        return;
    }
    let source = repository().join("problems/maze-c/solutions/accepted/bfs.rs");
    Desk::new().minos(&["judge", "maze-c", source.to_str().unwrap()]).exits(0).says("100/100");
}

#[test]
fn completions_name_the_commands() {
    Desk::new().minos(&["completions", "bash"]).exits(0).says("judge");
}

#[test]
fn a_stray_argument_gives_away_no_password_and_gets_no_odd_tip() {
    let desk = Desk::new();
    let ran = desk.minos(&["worker", "nats://minos:hunter2@127.0.0.1:1"]).exits(2).says("127.0.0.1:1");
    assert!(!ran.stderr.contains("hunter2"), "{}", ran.stderr);
    let ran = desk.minos(&["serve", "--port", "1"]).exits(2).says("--port");
    assert!(!ran.stderr.contains("-- --port"), "{}", ran.stderr);
}
