//! `minos stress`, `minos draw` and the pictures of failures.

#[path = "../common/mod.rs"]
mod common;

mod advice;
mod animation;
mod draw;
mod generators;
mod hidden;
mod saving;
mod shrinking;
mod terminal;
mod unsteady;
mod warm;

use common::*;
use serde_json::Value;

const MAZE_PY: &str = include_str!("programs/maze.py");
const MAZE: &str = "3 6\n.S#...\n.##.#.\n....#E\n";
/// A search that succeeds ends long before this, also on a loaded machine.
const AMPLE: &str = "--budget=5m";

/// The maze program with one piece replaced.
fn maze_py(right: &str, wrong: &str) -> String {
    assert!(MAZE_PY.contains(right), "no `{right}` in the program");
    MAZE_PY.replace(right, wrong)
}

/// A desk with the problem `p`, which has this model and one sample.
fn with_model(name: &str, form: &str, sample: &str) -> Desk {
    let desk = Desk::new();
    let spec = format!(
        "title = \"P\"\n[model]\nname = \"{name}\"\noptions = [\"output={form}\"]\n[checker]\nkind = \"path\"\n"
    );
    desk.write_all(&[("p/problem.toml", &spec), ("p/tests/sample/1.in", sample)]);
    desk
}

fn with_maze() -> Desk {
    with_model("maze", "route", MAZE)
}

/// A desk with the problem `p`: add up some numbers. Its generator is called as `COUNT SEED`.
fn with_generator(calls: &str) -> Desk {
    let desk = Desk::new();
    let spec = format!(
        "title = \"P\"\n[programs]\ngenerator = \"gen.py\"\nsolver = \"sum.py\"\n\
         [[groups]]\nname = \"secret\"\n[groups.tests]\n{calls}\n"
    );
    let generator = "import random, sys\ncount, seed = map(int, sys.argv[1:])\nrandom.seed(seed)\n\
                     print(*(random.randint(10, 99) for _ in range(count)))\n";
    desk.write_all(&[("p/problem.toml", &spec), ("p/gen.py", generator), ("p/sum.py", SUM_PY)]);
    desk
}

fn add_to_spec(desk: &Desk, lines: &str) {
    desk.write("p/problem.toml", desk.read("p/problem.toml") + lines);
}

/// Stresses a Python program on the problem `p`.
fn stress(desk: &Desk, source: &str, flags: &[&str]) -> Ran {
    desk.write("a.py", source);
    desk.minos(&[&["stress", "p", "a.py", "--jobs=2"], flags].concat())
}

#[track_caller]
fn counterexample(desk: &Desk, source: &str) -> Value {
    let found = stress(desk, source, &["--json", AMPLE]).exits(1).json();
    assert_eq!(found["found"], true, "{found:#}");
    found
}

fn text<'a>(json: &'a Value, field: &str) -> &'a str {
    json[field].as_str().unwrap_or_else(|| panic!("no {field} in {json:#}"))
}
