//! Promise 5: nothing outlives a run, however the judge ends.

use std::fs;
use std::os::unix::process::CommandExt;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::arena::{Arena, eventually, sandboxed, unprotected};

pub const PATIENCE: Duration = Duration::from_secs(40);

/// A process name that only one attempt of this test run has.
pub fn unique_name() -> String {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    format!("m{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed))
}

/// The living processes that `matches` accepts, given a folder in `/proc`.
fn processes(matches: impl Fn(&std::path::Path) -> bool) -> Vec<Pid> {
    let folders = fs::read_dir("/proc").unwrap().flatten().filter(|entry| matches(&entry.path()));
    let living =
        folders.filter(|entry| fs::read(entry.path().join("cmdline")).is_ok_and(|line| !line.is_empty()));
    living.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)).collect()
}

pub fn named(name: &str) -> Vec<Pid> {
    processes(|folder| fs::read_to_string(folder.join("comm")).is_ok_and(|comm| comm.trim() == name))
}

/// The judge and its helpers, known by the temporary folder that they were given.
fn belonging_to(arena: &Arena) -> Vec<Pid> {
    let variable = format!("TMPDIR={}", arena.path("tmp").display());
    let has_variable = |environment: Vec<u8>| String::from_utf8_lossy(&environment).contains(&variable);
    processes(|folder| fs::read(folder.join("environ")).is_ok_and(has_variable))
}

#[test]
fn a_daemon_ends_with_its_run() {
    let survivors = |arena: Arena| {
        let name = unique_name();
        arena.probe_as_checker().expect("yes", &[format!("leave_daemon {name}")]);
        let survivors = named(&name);
        survivors.iter().for_each(|&id| kill_process(id, Signal::KILL).unwrap());
        survivors.len()
    };
    sandboxed().for_each(|arena| assert_eq!(survivors(arena), 0));
    assert_eq!(survivors(unprotected()), 1);
}

/// Signals the judge's whole group, as a terminal does, once `count` processes linger.
fn assert_nothing_is_left(arena: &Arena, signal: Signal, count: usize) {
    let name = unique_name();
    arena.pose("yes", &[format!("linger {name}")]);
    let judge = arena.start(arena.judge("probe").process_group(0));
    assert!(eventually(PATIENCE, || named(&name).len() == count));
    assert!(belonging_to(arena).len() > 1);
    kill_process_group(Pid::from_child(&judge), signal).unwrap();
    arena.finish(judge);
    let is_over = || named(&name).is_empty() && belonging_to(arena).is_empty();
    assert!(eventually(Duration::from_secs(10), is_over), "{signal:?}");
    assert_eq!(fs::read_dir(arena.path("tmp")).unwrap().count(), 1, "a scratch folder is left");
}

#[test]
fn ending_the_judge_ends_a_submission() {
    for arena in sandboxed() {
        assert_nothing_is_left(&arena, Signal::KILL, 1);
        assert_nothing_is_left(&arena, Signal::INT, 1);
    }
}

#[test]
fn ending_the_judge_ends_a_checker_and_its_daemon() {
    for arena in sandboxed().map(Arena::probe_as_checker) {
        assert_nothing_is_left(&arena, Signal::KILL, 2);
        assert_nothing_is_left(&arena, Signal::INT, 2);
    }
}
