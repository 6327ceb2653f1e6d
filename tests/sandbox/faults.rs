//! Promise 11: a failure of the sandbox is the judge's, and it is never left off silently.

use std::fs;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};

use crate::arena::{eventually, sandboxed, started_afresh, with_namespaces};
use crate::common::{MINOS, repository, run};
use crate::lifetime::{PATIENCE, named, unique_name};

fn parent_of(process: Pid) -> Pid {
    let status = fs::read_to_string(format!("/proc/{}/status", process.as_raw_pid())).unwrap();
    let parent = status.lines().find_map(|line| line.strip_prefix("PPid:")).unwrap();
    Pid::from_raw(parent.trim().parse().unwrap()).unwrap()
}

#[test]
fn a_helper_that_is_killed_is_je_and_takes_its_program_along() {
    for arena in sandboxed() {
        let name = unique_name();
        arena.pose("yes", &[format!("linger {name}")]);
        let judge = arena.start(&mut arena.judge("probe"));
        assert!(eventually(PATIENCE, || named(&name).len() == 1));
        kill_process(parent_of(named(&name)[0]), Signal::KILL).unwrap();
        let (judgement, _) = arena.finish(judge);
        assert_eq!(judgement["verdict"], "JE", "{judgement:#}");
        assert!(eventually(PATIENCE, || named(&name).is_empty()));
    }
}

#[test]
fn a_program_that_cannot_be_started_is_je() {
    for arena in started_afresh() {
        let table = arena.write("languages.toml", "[languages.c]\nrun = ['{build}/absent']");
        arena.pose("yes", &["signal_self"]);
        let judgement = arena.judgement(arena.judge("probe").env("MINOS_LANGUAGES", table));
        assert_eq!(judgement["verdict"], "JE", "{judgement:#}");
        assert!(judgement.to_string().contains("absent: cannot start this program"), "{judgement:#}");
    }
}

#[test]
fn no_setting_falls_back_to_no_sandbox() {
    let Some(arena) = sandboxed().next() else { return };
    let marker = arena.path("home/marker");
    arena.pose("yes", &[format!("write {}", marker.display())]);
    for (level, folder, words) in [
        ("none", "tmp", "--no-sandbox"),
        ("chroot", "tmp", "is not a level"),
        ("landlock", "absent", "the sandbox does not work here"),
    ] {
        let mut judge = arena.judge("probe");
        judge.env("MINOS_ISOLATION", level).env("TMPDIR", arena.path(folder));
        let (judgement, errors) = arena.finish(arena.start(&mut judge));
        assert!(format!("{judgement}{errors}").contains(words), "{judgement}{errors}");
        assert!(!marker.exists());
    }
}

const JUDGE: [&str; 4] = ["judge", "problem", "probe", "--json"];

#[test]
fn landlock_takes_over_where_namespaces_are_denied() {
    let Some(mut arena) = with_namespaces() else { return };
    arena.level = "landlock";
    arena.pose("no", &["read /etc/passwd"]);
    let mut judge = arena.minos_after("echo 0 > /proc/sys/user/max_pid_namespaces", &JUDGE);
    assert_eq!(arena.judgement(judge.env_remove("MINOS_ISOLATION"))["verdict"], "AC");
}

#[test]
fn a_full_disk_is_je_and_says_so() {
    let Some(mut arena) = with_namespaces() else { return };
    arena.pose("yes", &["signal_self"]);
    for (level, folder) in [("namespaces", "cache"), ("landlock", "cache"), ("landlock", "tmp")] {
        arena.level = level;
        let small_disk = format!("mkdir -p {folder} && mount -t tmpfs -o size=64k tmpfs {folder}");
        let judgement = arena.judgement(&mut arena.minos_after(&small_disk, &JUDGE));
        let text = judgement.to_string();
        assert_eq!(judgement["verdict"], "JE", "{level}, {folder}: {text}");
        assert!(text.contains("disk is full") || text.contains("No space left"), "{text}");
    }
}

#[test]
fn doctor_names_the_remedy_where_a_seccomp_listener_is_in_place() {
    let Some(arena) = with_namespaces() else { return };
    let (source, listener) = (repository().join("tests/sandbox/listener.c"), arena.path("listener"));
    run(Command::new("gcc").args(["-Wall", "-Wextra", "-Werror", "-o"]).args([&listener, &source])).exits(0);
    let mut doctor = Command::new(listener);
    doctor.args([MINOS, "doctor", "--json"]).env("PATH", "/nowhere").env("MINOS_CACHE", arena.path("cache"));
    let report = run(&mut doctor).exits(1).json();
    for level in &report["levels"].as_array().unwrap()[..2] {
        assert!(level["cause"].as_str().unwrap().contains("already holds"), "{level}");
        assert!(level["remedy"].as_str().unwrap().contains("`networkingMode=nat`"), "{level}");
    }
}
