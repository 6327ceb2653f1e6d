//! Grading scales: ten times the students take at most 11 times as long, in under 200 MiB for Minos
//! itself. An argument replaces the 300 students of the smaller class.

#[path = "../tests/common/mod.rs"]
mod common;

use std::time::Instant;

use common::{Desk, SUM_PY};

const FACTOR: usize = 10;
const MOST_TIME_RATIO: f64 = 11.0;
const MOST_MIB: f64 = 200.0;

fn main() {
    let students = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(300);
    let desk = Desk::with_sum();
    // The first run prepares the toolchain.
    grade(&desk, "warm", 4);
    let (small, large) = (grade(&desk, "small", students), grade(&desk, "large", FACTOR * students));
    for (count, cost) in [(students, &small), (FACTOR * students, &large)] {
        println!("{count:>6} students: {:7.1} s, {:5.1} MiB", cost.seconds, cost.mib);
    }
    let ratio = large.seconds / small.seconds;
    println!("time ratio {ratio:.2} (at most {MOST_TIME_RATIO})");
    assert!(ratio <= MOST_TIME_RATIO && large.mib < MOST_MIB);
}

struct Cost {
    seconds: f64,
    mib: f64,
}

/// Grades a Canvas download with a roster. No two programs are equal, and every third is wrong.
fn grade(desk: &Desk, class: &str, students: usize) -> Cost {
    let file = |id: usize| {
        let code = if id.is_multiple_of(3) { "print(0)\n" } else { SUM_PY };
        (
            format!("pupil{id}_{id}_{id}_sum.py"),
            format!("# {class} {id}\n{}{code}", "# A remark.\n".repeat(200)),
        )
    };
    desk.write("class.zip", common::zip(&(1..=students).map(file).collect::<Vec<_>>()));
    let roster: String = (1..=students).map(|id| format!("Pupil {id},{id}\n")).collect();
    desk.write("roster.csv", format!("name,id\n{roster}"));

    let mut command = desk.command(&["grade", "class.zip", "--problem", "sum", "--out", class]);
    command.args(["--roster", "roster.csv", "--column", "Sum"]).env("MINOS_CACHE", desk.path("cache"));
    let start = Instant::now();
    let mib = common::peak_kib(&mut command) as f64 / 1024.0;
    let seconds = start.elapsed().as_secs_f64();

    let grades = desk.read(&format!("{class}/grades.csv"));
    assert_eq!(grades.matches(",100,graded").count(), students - students / 3);
    assert_eq!(grades.matches(",0,graded").count(), students / 3);
    Cost { seconds, mib }
}
