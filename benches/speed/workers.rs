//! What a second worker gains, against what a second bare copy of the same work does.

use std::process::Command;

use crate::common::{Desk, lacks};
use crate::timing::{build, judge, median, rounds, start_bare, sum_problem};

const TESTS: usize = 100;
/// Adds two numbers, after some ten milliseconds of work.
const SLOW_SUM: &str = r#"#include <cstdio>
int main() {
    long a, b;
    if (scanf("%ld %ld", &a, &b) != 2) return 1;
    unsigned long state = a + 1;
    for (int step = 0; step < 5000000; step++) state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    printf("%ld\n", a + b + !state);
}"#;

pub fn run() {
    if lacks("g++") {
        return;
    }
    let desk = Desk::new();
    desk.write("slow.cpp", SLOW_SUM);
    sum_problem(&desk, "p", TESTS);
    let program = build(&desk, "slow.cpp", &["-static"]);
    let bare = |copies: usize| {
        std::thread::scope(|scope| {
            for _ in 0..copies {
                scope.spawn(|| start_bare(&desk, "p", &mut Command::new(&program), TESTS / copies));
            }
        });
    };
    let rounds = rounds([&|| bare(1), &|| judge(&desk, "p", "slow.cpp", 1), &|| bare(2), &|| {
        judge(&desk, "p", "slow.cpp", 2)
    }]);
    let gain = |one: usize, two: usize| median(rounds.iter().map(|round| round[one] / round[two]).collect());
    let (bare, minos) = (gain(0, 2), gain(1, 3));
    println!("  two bare copies gain {bare:.2}×, two workers {minos:.2}×: {:.2} of it", minos / bare);
}
