//! GitHub Classroom, and any folder of clones.

use std::process::Command;

use crate::common::{Desk, SUM_PY, lacks, run};

fn git(desk: &Desk, clone: &str, day: u8, arguments: &[&str]) {
    let mut command = Command::new("git");
    command.current_dir(desk.path(clone)).args(["-c", "user.name=S", "-c", "user.email=s@example.org"]);
    run(command.args(arguments).env("GIT_COMMITTER_DATE", format!("2027-01-{day:02}T10:00:00Z"))).exits(0);
}

fn commit(desk: &Desk, handle: &str, day: u8, name: &str, text: &str) {
    let clone = format!("in/hw1-{handle}");
    desk.write(&format!("{clone}/{name}"), text);
    for arguments in [&["init"][..], &["add", "."], &["commit", "-m", "Work"]] {
        git(desk, &clone, day, arguments);
    }
}

#[test]
fn commits_are_attempts_and_nothing_of_a_clone_is_run() {
    if lacks("git") {
        return;
    }
    let desk = Desk::with_sum();
    commit(&desk, "moon-owl", 7, "a.py", SUM_PY);
    commit(&desk, "moon-owl", 9, "a.py", "print(0)");
    commit(&desk, "owl", 1, "README.md", "Start here");
    commit(&desk, "owl", 10, "a.py", SUM_PY);
    git(&desk, "in/hw1-owl", 10, &["gc"]);
    commit(&desk, "fox", 7, "a.py", "print(0)");
    desk.write("in/hw1-fox/a.py", SUM_PY);
    desk.write("in/hw1-copy/a.py", SUM_PY);
    let trap = format!("touch {}", desk.path("trap").display());
    let config = format!(
        "[core]\nfsmonitor = {trap}\npager = {trap}\n[filter \"a\"]\nclean = {trap}\nsmudge = {trap}\n"
    );
    desk.write_all(&[
        ("in/hw1-fox/.git/config", &config),
        ("in/hw1-fox/.gitattributes", "* filter=a"),
        ("r.csv", "identifier,github_username,github_id,name\ns1,moon-owl,1,Al\ns2,owl,2,Bo\ns3,fox,3,Cy\ns4,,,\ns5,copy,5,Di\n"),
        ("hw.toml", "roster = 'r.csv'\ndue = 2027-01-08T23:59:00Z\n[late]\nper_day = '10%'"),
    ]);
    let files =
        walkdir::WalkDir::new(desk.path("in")).into_iter().flatten().filter(|it| it.file_type().is_file());
    let named = |it: walkdir::DirEntry| {
        (
            it.path().strip_prefix(desk.root()).unwrap().display().to_string(),
            std::fs::read(it.path()).unwrap(),
        )
    };
    desk.write("in.zip", crate::zip(&files.map(named).collect::<Vec<_>>()));
    for submissions in ["in", "in.zip"] {
        desk.grade(submissions, &["--assignment", "hw.toml"]).says("commit dates, which students can set");
        assert_eq!(desk.totals(), ["Al|100", "Bo|80", "Cy|", "Di|", "s4|0"], "{submissions}");
        desk.assert_noted("hw1-fox", "uncommitted work");
        desk.assert_noted("hw1-copy", "has no time");
    }
    assert!(!desk.path("trap").exists());
}
