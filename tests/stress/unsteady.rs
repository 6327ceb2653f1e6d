//! Programs that are slow, endless or left to chance.

use crate::*;

#[test]
fn an_endless_loop_is_shrunk_and_confirmed() {
    let desk = with_maze();
    add_to_spec(&desk, "[limits]\ntime = \"250ms\"\n");
    let found = counterexample(&desk, &maze_py("print(answer)", "while answer == 'X': pass\nprint(answer)"));
    assert_verdict(&found, "TLE");
    assert_eq!(found["message"], "used more than 1s of CPU time");
    assert!(found["expected"] == "X\n" && text(&found, "input").len() <= 11, "{found:#}");
}

#[test]
fn a_program_that_is_slow_but_in_time_is_cleared() {
    let slow = format!("import time\nwhile time.process_time() < 0.7: pass\n{MAZE_PY}");
    let found = stress(&with_maze(), &slow, &["--json", "--budget=5s"]).exits(0).json();
    assert!(found["found"] == false && found["tried"].as_u64() > Some(0), "{found:#}");
}

#[test]
fn a_time_out_is_not_shrunk_to_an_input_that_passes() {
    let desk = with_model("jugs", "count", "3 5 4\n");
    desk.write("p/tests/sample/1.in", "100 100 100\n");
    let program = "import time\nn, m, k = map(int, input().split())\n\
                   while time.process_time() < (99 if n == 100 else 0.7 if n > 90 else 0): pass\n\
                   todo, seen = [(0, 0, 0)], set()\n\
                   for a, b, d in todo:\n  if k in (a, b): print(d); break\n  \
                   p, q = min(a, m - b), min(b, n - a)\n  \
                   for s in {(n, b), (a, m), (0, b), (a, 0), (a - p, b + p), (a + q, b - q)} - seen:\n    \
                   seen.add(s); todo.append((*s, d + 1))\nelse: print(-1)\n";
    let found = stress(&desk, program, &["--json", "--budget=30s"]).exits(1).json();
    assert_verdict(&found, "TLE");
    assert!(text(&found, "input").starts_with("100 "), "{found:#}");
}

#[test]
fn chance_does_not_lead_the_shrinking_astray() {
    // Of the inputs with no route, which all fail, the least has three cells.
    let program = maze_py(
        "print(answer)",
        "import random\nprint('?' if answer == 'X' or random.random() < 0.02 else answer)",
    );
    let found = counterexample(&with_maze(), &program);
    assert_eq!(found["expected"], "X\n", "{found:#}");
}

#[test]
fn a_failure_that_comes_and_goes_is_named_as_such() {
    let program = maze_py("print(answer)", "import random\nprint('?' if random.random() < 0.3 else answer)");
    let desk = with_maze();
    // Once in a hundred searches, it fails on every confirming run too.
    let is_named = |_| counterexample(&desk, &program)["hints"].to_string().contains("on some runs");
    assert!((0..8).any(is_named));
}
