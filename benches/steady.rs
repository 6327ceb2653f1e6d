//! Steady verdicts: with four busy loops on two cores, a program that needs half its limit is always
//! AC, and a sleeping one is still TLE. An argument replaces the 100 runs.

#[path = "../tests/common/mod.rs"]
mod common;

use std::time::Instant;

use serde_json::Value;

use common::Desk;

const BUSY_LOOPS: usize = 4;
const LIMIT_MS: f64 = 1000.0;
/// A fixed amount of work, so that a busy machine can make it cost more.
const WORKER: &str = r#"#include <stdio.h>
int main(void) {
    long steps;
    unsigned long state = 1;
    if (scanf("%ld", &steps) != 1) return 1;
    while (steps--) state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state == 0;
}"#;
const SLEEPER: &str = "#include <unistd.h>\nint main(void) { sleep(600); }";

fn main() {
    let runs = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(100);
    pin_to_two_cores();
    let desk = Desk::new();
    let trial_steps = 50_000_000;
    let trial_ms = range(&judge(&desk, WORKER, trial_steps, 5), "cpu_ms").0;
    let steps = (trial_steps as f64 * LIMIT_MS / 2.0 / trial_ms) as u64;

    for _ in 0..BUSY_LOOPS {
        // They end with this process.
        std::thread::spawn(|| {
            loop {
                std::hint::black_box(0);
            }
        });
    }
    let started = Instant::now();
    let results = judge(&desk, WORKER, steps, runs);
    let elapsed = started.elapsed();
    let sleeper = judge(&desk, SLEEPER, 0, 1).remove(0);

    let accepted = results.iter().filter(|result| result["verdict"] == "AC").count();
    let (least, most) = range(&results, "cpu_ms");
    println!("{BUSY_LOOPS} busy loops on two cores, a limit of {LIMIT_MS} ms");
    println!("half the limit: {accepted} of {runs} AC in {elapsed:.1?}; CPU time {least:.0} to {most:.0} ms");
    println!("sleeping: {} after {} ms", sleeper["verdict"].as_str().unwrap(), sleeper["wall_ms"]);
    assert_eq!(accepted, runs);
    assert_eq!(sleeper["verdict"], "TLE");
}

fn judge(desk: &Desk, source: &str, steps: u64, runs: usize) -> Vec<Value> {
    let problem = format!("{steps}-steps");
    desk.write(
        &format!("{problem}/problem.toml"),
        format!("title = 'Steady'\n[limits]\ntime = '{LIMIT_MS}ms'"),
    );
    for run in 0..runs {
        desk.write(&format!("{problem}/tests/{run}.in"), format!("{steps}\n"));
        desk.write(&format!("{problem}/tests/{run}.ans"), "");
    }
    desk.write("main.c", source);
    let judgement = desk.minos(&["judge", &problem, "main.c", "--json", "--all", "--jobs", "2"]).json();
    let results = judgement["tests"].as_array().cloned().unwrap_or_default();
    assert_eq!(results.len(), runs, "{judgement:#}");
    results
}

fn range(results: &[Value], field: &str) -> (f64, f64) {
    let values = results.iter().filter_map(|result| result[field].as_f64());
    values.fold((f64::INFINITY, 0.0), |(least, most), value| (least.min(value), most.max(value)))
}

/// Threads and processes started afterwards inherit the choice.
fn pin_to_two_cores() {
    #[cfg(target_os = "linux")]
    {
        use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
        let (allowed, mut chosen) = (sched_getaffinity(None).unwrap(), CpuSet::new());
        (0..CpuSet::MAX_CPU).filter(|&cpu| allowed.is_set(cpu)).take(2).for_each(|cpu| chosen.set(cpu));
        sched_setaffinity(None, &chosen).unwrap();
    }
}
