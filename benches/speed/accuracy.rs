//! Measured CPU time and memory, against the kernel's figures for a bare run.

use std::process::Command;

use crate::common::{Desk, lacks};
use crate::timing::{ROUNDS, build, median, sum_problem};

/// Works and holds 64 MiB, then prints its own CPU milliseconds and peak KiB.
const WORKER: &str = r#"#include <cstdio>
#include <vector>
#include <sys/resource.h>
int main() {
    std::vector<unsigned long> cells(8 << 20);
    unsigned long state = 1;
    for (int pass = 0; pass < 12; pass++)
        for (auto &cell : cells) state ^= state << 13, state ^= state >> 7, cell += state ^= state << 17;
    rusage used;
    getrusage(RUSAGE_SELF, &used);
    timeval user = used.ru_utime, system = used.ru_stime;
    printf("%f %ld\n", (user.tv_sec + system.tv_sec) * 1e3 + (user.tv_usec + system.tv_usec) / 1e3, used.ru_maxrss);
    return cells[state % cells.size()] == 0;
}"#;

pub fn run() {
    if lacks("g++") {
        return;
    }
    let desk = Desk::new();
    sum_problem(&desk, "p", 1);
    desk.write("worker.cpp", WORKER);
    let program = build(&desk, "worker.cpp", &["-static"]);
    let round = |_| {
        // A peak survives `exec`, so a small shell stands between this process and the program.
        let printed = Command::new("sh").args(["-c", "\"$0\"; true"]).arg(&program).output().unwrap().stdout;
        let bare: Vec<f64> =
            String::from_utf8(printed).unwrap().split_whitespace().map(|it| it.parse().unwrap()).collect();
        let test = &desk.judge("p", "worker.cpp", WORKER)["tests"][0];
        [bare[0], test["cpu_ms"].as_f64().unwrap(), bare[1], test["memory_kib"].as_f64().unwrap()]
    };
    let rounds: Vec<[f64; 4]> = (0..ROUNDS).map(round).collect();
    let [bare_ms, ms, bare_kib, kib] =
        std::array::from_fn(|figure| median(rounds.iter().map(|round| round[figure]).collect()));
    println!("  CPU time: {ms:.0} ms against {bare_ms:.0} ms bare, or {:.3}×", ms / bare_ms);
    println!("  memory: {kib} KiB against {bare_kib} KiB bare, or {:.3}×", kib / bare_kib);
}
