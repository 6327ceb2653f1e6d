//! The `stress` command that `judge` prints after a rejection.

use std::process::Command;

use crate::*;

#[test]
fn the_command_runs_as_it_is_printed() {
    let (desk, name) = (with_maze(), "-it's $HOME; a.txt");
    desk.write(name, "print('X')");
    let judged = desk.minos(&["judge", "p", "--lang=python", "--encoding=gbk", "--", name]).exits(1);
    let command = judged.stdout.lines().last().unwrap().trim();
    assert!(command.starts_with("minos stress p ") && command.ends_with(" --lang python --encoding gbk"));
    let script = format!("minos() {{ \"$0\" \"$@\" {AMPLE}; }}; {command}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, MINOS]).current_dir(desk.root()).env("MINOS_CACHE", shared_cache());
    run(&mut shell).exits(1).says("the output says X, but there is a route that has 1 move");
}

#[test]
fn it_is_left_out_where_it_cannot_help() {
    let (maze, sum) = (with_maze(), Desk::with_sum());
    for (desk, problem, source) in [(&maze, "p", MAZE_PY), (&maze, "p", "print("), (&sum, "sum", "print(3)")]
    {
        desk.write("a.py", source);
        let judged = desk.minos(&["judge", problem, "a.py"]).says("points");
        assert!(!judged.stdout.contains("stress"), "{}", judged.stdout);
    }
}
