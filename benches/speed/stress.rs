//! How many inputs a second `stress` tries on a right program, against a fresh process for each.
//!
//! Minos also makes each input, has the solver answer it, and checks the output. The baseline only runs the program.

use std::process::Command;

use crate::common::{Desk, lacks};
use crate::timing::{median, real_python, seconds, start_bare, succeed};

const ROUNDS: usize = 3;
const STARTS: usize = 20;

const STREAMS: &str = r#"title = "Largest"
[input]
layout = "n\nxs"
[input.values]
n = "int 1..100"
xs = "list<int -1000..1000> n"
[programs]
solver = "solver.py"
"#;
const PYTHON: &str = "input()\nprint(max(map(int, input().split())))\n";
const JAVA: &str = r#"import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int best = Integer.MIN_VALUE;
        for (int left = in.nextInt(); left > 0; left--) best = Math.max(best, in.nextInt());
        System.out.println(best);
    }
}
"#;

const FUNCTION: &str = r#"title = "Largest"
[functions.largest]
parameters = ["xs: list<int -1000..1000> 1..100"]
returns = "int"
[programs]
solver = "solver.py"
"#;
const PYTHON_FUNCTION: &str = "def largest(xs):\n    return max(xs)\n";
const JAVA_FUNCTION: &str = r#"public class Main {
    static int largest(int[] xs) {
        int best = xs[0];
        for (int x : xs) best = Math.max(best, x);
        return best;
    }

    public static void main(String[] args) {
        System.out.println(largest(new int[] {4, 9, 2}));
    }
}
"#;

pub fn inputs() {
    compare(STREAMS, PYTHON, JAVA);
}

pub fn calls() {
    compare(FUNCTION, PYTHON_FUNCTION, JAVA_FUNCTION);
}

fn compare(problem: &str, python: &str, java: &str) {
    if lacks("python3") || lacks("javac") {
        return;
    }
    let desk = Desk::new();
    desk.write_all(&[
        ("p/problem.toml", problem),
        ("p/solver.py", python),
        ("main.py", python),
        ("Main.java", java),
    ]);
    desk.write("bare/tests/0.in", "3\n4 9 2\n");
    succeed(Command::new("javac").arg(desk.path("Main.java")));
    let mut bare = [real_python(), "java".into()].map(Command::new);
    bare[0].arg("-IS").arg(desk.path("main.py"));
    bare[1].arg("-cp").arg(desk.root()).arg("Main");
    for (source, bare) in ["main.py", "Main.java"].into_iter().zip(&mut bare) {
        let stress =
            |budget| desk.minos(&["stress", "p", source, "--json", "--jobs", "1", "--budget", budget]);
        stress("1s").exits(0);
        let mut round = || {
            let mut tried = 0.0;
            let time = seconds(|| tried = stress("10s").exits(0).json()["tried"].as_f64().unwrap());
            [tried / time, STARTS as f64 / seconds(|| start_bare(&desk, "bare", bare, STARTS))]
        };
        let rounds = Vec::from_iter((0..ROUNDS).map(|_| round()));
        let [minos, fresh] = [0, 1].map(|side| median(rounds.iter().map(|round| round[side]).collect()));
        println!("  {source}: {minos:.0} a second against {fresh:.0}, {:.0}× as many", minos / fresh);
    }
}
