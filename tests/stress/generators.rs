//! Problems with no model, and faults of the problem's own programs.

use crate::*;

const CALLS: &str = "many = \"50\"\nfew = \"3\"\none = \"1\"";
const FIRST_TWO: &str = "print(sum(map(int, input().split()[:2])))\n";

#[test]
fn the_smallest_failing_input_of_the_generator_is_kept() {
    let found = counterexample(&with_generator(CALLS), FIRST_TWO);
    let numbers: Vec<u32> = text(&found, "input").split_whitespace().map(|it| it.parse().unwrap()).collect();
    assert_eq!(numbers.len(), 3, "{found:#}");
    assert_eq!(text(&found, "expected"), format!("{}\n", numbers.iter().sum::<u32>()));
    assert_eq!(text(&found, "output"), format!("{}\n", numbers[0] + numbers[1]));
}

#[test]
fn with_no_generator_the_smallest_failing_test_is_shown() {
    let desk = Desk::with_sum();
    desk.write_all(&[
        ("sum/tests/secret/0.in", "1000 2000\n"),
        ("sum/tests/secret/0.ans", "3000\n"),
        ("three.py", "print(3)"),
        ("right.py", SUM_PY),
    ]);
    let found = desk.minos(&["stress", "sum", "three.py", "--json", AMPLE]).exits(1).json();
    assert_eq!((text(&found, "input"), text(&found, "origin")), ("40 2\n", "test secret/1"));
    desk.minos(&["stress", "sum", "right.py", AMPLE])
        .exits(0)
        .says("no failure found in 3 inputs; with no generator");
}

#[test]
fn an_interactive_problem_shows_its_transcript() {
    let desk = with_generator("one = \"1\"");
    let spec = desk.read("p/problem.toml").replace("solver = \"sum.py\"", "interactor = \"talk.py\"");
    let interactor = "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\n\
                      sys.exit(42 if int(input()) == 2 * n else 43)\n";
    desk.write_all(&[("p/problem.toml", &spec), ("p/talk.py", interactor)]);
    let found = counterexample(&desk, "n = int(input())\nprint(2 * n if n % 7 else 0)\n");
    let number: u32 = text(&found, "input").trim().parse().unwrap();
    assert_eq!((number % 7, text(&found, "transcript")), (0, &*format!("< {number}\n> 0\n")));
}

/// Each of these programs works on the problem's one test, and breaks on fresh inputs.
#[test]
fn a_fault_of_the_problem_is_never_the_students() {
    let sound = with_generator("few = \"3\"");
    sound.minos(&["gen", "p"]).exits(0);
    let (input, answer) = (sound.read("p/tests/secret/few.in"), sound.read("p/tests/secret/few.ans"));
    let faults = [
        ("generator", "raise SystemExit(3)", "exited with status 3"),
        ("solver", "raise SystemExit(3)", "exited with status 3"),
        ("checker", "raise SystemExit(3)", "exited with status 3"),
        ("validator", "print('too odd'); raise SystemExit(43)", "too odd; correct the generator"),
    ];
    for (role, source, cause) in faults {
        let desk = with_generator("few = \"3\"");
        let spec = desk.read("p/problem.toml").replace(&format!("\n{role} = "), "\n# ");
        desk.write_all(&[
            ("p/problem.toml", &spec.replace("[programs]", &format!("[programs]\n{role} = \"bad.py\""))),
            ("p/bad.py", source),
            ("p/tests/secret/few.in", &input),
            ("p/tests/secret/few.ans", &answer),
        ]);
        let found = stress(&desk, SUM_PY, &["--json", AMPLE]).exits(2).json();
        assert_verdict(&found, "JE");
        let error = text(&found, "error");
        assert!(found["found"] == false && error.contains("bad.py") && error.contains(cause), "{found:#}");
        assert!(error.contains("the generator call `3` with seed"), "{error}");
    }
}

#[test]
fn a_generator_that_runs_dry_ends_the_search() {
    let desk = with_generator("few = \"3\"");
    desk.write("p/gen.py", "print(1, 2)\n");
    stress(&desk, SUM_PY, &["--budget=24h"]).exits(0).says("no failure found in 1 input");
}
