//! What the parts share: a fair way to time, and programs and problems to time.

use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::common::Desk;

pub const ROUNDS: usize = 9;

pub fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The seconds of each round of each work. They take turns, so that a busy spell hits all alike.
pub fn rounds<const N: usize>(works: [&dyn Fn(); N]) -> Vec<[f64; N]> {
    works.iter().for_each(|warm_up| warm_up());
    (0..ROUNDS).map(|_| works.map(seconds)).collect()
}

pub fn medians<const N: usize>(works: [&dyn Fn(); N]) -> [f64; N] {
    let rounds = rounds(works);
    std::array::from_fn(|work| median(rounds.iter().map(|round| round[work]).collect()))
}

pub fn succeed(command: &mut Command) {
    let status = command.stdout(Stdio::null()).status().unwrap();
    assert!(status.success(), "{command:?}: {status}");
}

/// Builds with `g++ -O2`, as one would by hand.
pub fn build(desk: &Desk, source: &str, flags: &[&str]) -> PathBuf {
    let program = desk.path(&format!("{source}{}.bin", flags.concat()));
    succeed(Command::new("g++").arg("-O2").args(flags).arg(desk.path(source)).arg("-o").arg(&program));
    program
}

/// Starts a command `count` times, on the problem's first input.
pub fn start_bare(desk: &Desk, problem: &str, command: &mut Command, count: usize) {
    let input = desk.path(&format!("{problem}/tests/0.in"));
    (0..count).for_each(|_| succeed(command.stdin(File::open(&input).unwrap())));
}

/// A problem whose tests each ask for the sum of two numbers.
pub fn sum_problem(desk: &Desk, name: &str, tests: usize) {
    desk.write(&format!("{name}/problem.toml"), "title = \"Sum\"\n");
    for test in 0..tests {
        desk.write(&format!("{name}/tests/{test}.in"), format!("{test} 7\n"));
        desk.write(&format!("{name}/tests/{test}.ans"), format!("{}\n", test + 7));
    }
}

pub fn judge(desk: &Desk, problem: &str, source: &str, jobs: usize) {
    succeed(&mut desk.command(&["judge", problem, source, "--jobs", &jobs.to_string()]));
}

/// The interpreter behind any shim.
pub fn real_python() -> String {
    let printed = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output().unwrap();
    String::from_utf8(printed.stdout).unwrap().trim().into()
}
