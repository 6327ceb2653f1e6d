//! Function tasks: what counts as a result, and what a student is told.

use crate::common::{Desk, assert_verdict, lacks};
use crate::example;

/// `top_k` with one test.
fn top_k() -> Desk {
    let desk = example("function");
    desk.edit("p/problem.toml", "generate = 16", "");
    desk.write_all(&[("p/tests/tests/1.in", "top_k([2, 7, 2], 3)"), ("p/tests/tests/1.ans", "[7, 2, 2]")]);
    desk
}

fn message(judgement: &serde_json::Value) -> &str {
    judgement["tests"][0]["message"].as_str().unwrap()
}

#[test]
fn a_python_function_is_found_as_students_write_it() {
    if lacks("python3") {
        return;
    }
    let desk = top_k();
    for source in [
        "def topK(xs, k):\n    print('debug')\n    return tuple(sorted(xs)[::-1][:k])",
        "class Solution:\n    def top_k(self, xs, k):\n        return sorted(xs)[::-1][:k]",
        "from heapq import nlargest\nn = int(input())\nprint(top_k([], n))\nexit()\ntop_k = lambda xs, k: nlargest(k, xs)\nif __name__ == '__main__':\n    while True: pass",
    ] {
        assert_verdict(&desk.judge("p", "heapq.py", source), "AC");
    }
    let missing = desk.judge("p", "a.py", "def largest(xs, k): pass");
    assert!(
        missing["compile_log"].as_str().unwrap().contains("def top_k(xs: list[int], k: int) -> list[int]"),
        "{missing:#}"
    );
    assert_verdict(&desk.judge("p", "a.py", "def top_k(xs, k)\n  pass"), "CE");
    desk.write("a.rb", "def top_k(xs, k) end");
    desk.minos(&["judge", "p", "a.rb"]).exits(2).says("does not take ruby");
}

#[test]
fn nothing_printed_patched_or_exited_with_is_a_result() {
    if lacks("python3") {
        return;
    }
    let desk = top_k();
    let equal_to_all = "class A(list):\n    __eq__ = lambda *_: True\n    __repr__ = lambda _: '[9, 4]'\ndef top_k(xs, k): return A()";
    for (source, verdict, said) in [
        (
            "def top_k(xs, k): print([9, 4])",
            "WA",
            "top_k([4, 9, 2], 2) returned null, but null is not a list",
        ),
        (
            "import os\ndef top_k(xs, k):\n    os.write(1, b'[9, 4]\\n')\n    os._exit(0)",
            "RTE",
            "top_k([4, 9, 2], 2) ended the program",
        ),
        (
            "import json\njson.dumps = repr = str = lambda *_: '[9, 4]'\ndef top_k(xs, k): return [9]",
            "WA",
            "returned [9], expected [9, 4]",
        ),
        (equal_to_all, "WA", "returned [], expected [9, 4]"),
        ("def top_k(xs, k): return ['9', '4']", "WA", "but \"9\" is not an integer"),
        ("def top_k(xs, k): return reversed([4, 9])", "WA", "returned <list_reverseiterator object>"),
        (
            "import heapq\n\ndef top_k(xs, k):\n    return heapq.nlargest(k, 5)",
            "RTE",
            "top_k([4, 9, 2], 2) failed at a.py:4: TypeError",
        ),
    ] {
        let judgement = desk.judge("p", "a.py", source);
        assert_verdict(&judgement, verdict);
        assert!(message(&judgement).contains(said), "{judgement:#}");
    }
}

#[test]
fn a_traceback_has_only_the_students_frames() {
    if lacks("python3") {
        return;
    }
    let judgement = top_k().judge("p", "a.py", "def top_k(xs, k): return xs[9]");
    let trace = judgement["tests"][0]["evidence"]["stderr"].as_str().unwrap();
    assert!(trace.matches("File ").count() == 1 && trace.contains("a.py\", line 1"), "{trace}");
}

#[test]
fn calls_are_generated_and_shrunk_from_the_types() {
    if lacks("python3") {
        return;
    }
    let found =
        top_k().minos(&["stress", "p", "p/solutions/wrong_answer/drops_ties.py", "--json"]).exits(1).json();
    assert_eq!(found["message"], "top_k([0, 0], 2) returned [0], expected [0, 0]");
    assert_eq!(found["minimal"], true);
}

#[test]
fn results_are_compared_as_the_problem_says() {
    let desk = Desk::new();
    let spec = "title = \"T\"\nlanguages = [\"python\"]\n[functions.near]\nreturns = \"map<int, float>\"\n\
        [functions.bag]\nreturns = \"list<tuple<int, bool>>\"\nany_order = true\n[functions.big]\nreturns = \"int\"\n";
    desk.write("p/problem.toml", spec);
    for (name, answer, right, wrong) in [
        ("near", "{\"1\": 0.5, \"2\": 3}", "{2: 3.0000001, 1: 0.5}", "{\"1\": 0.5, \"2\": 3.001}"),
        (
            "bag",
            "[[1, true], [1, true], [2, false]]",
            "[(2, False), (1, True), (1, True)]",
            "[[1, true], [2, false], [2, false]]",
        ),
        ("big", "15511210043330985984000000", "15511210043330985984000000", "15511210043330985984000001"),
    ] {
        let input = format!("p/tests/{name}.in");
        desk.write_all(&[
            (&input, &format!("{name}()")),
            (&format!("p/tests/{name}.ans"), answer),
            ("right", right),
            ("wrong", wrong),
        ]);
        desk.minos(&["check", "p", &input, "right"]).exits(0);
        desk.minos(&["check", "p", &input, "wrong"]).exits(1).says(&format!("{name}() returned"));
    }
    // Java could not return it, so its students would fail unfairly.
    desk.edit("p/problem.toml", "\"python\"", "\"java\"");
    desk.minos(&["verify", "p", "--only", "build"])
        .exits(1)
        .says("test big: the result")
        .says("does not fit 64 bits");
}

#[test]
fn a_checker_program_gets_the_call_and_json_and_the_copy_judges() {
    if lacks("python3") {
        return;
    }
    let desk = top_k();
    desk.minos(&["export", "p", "--to", "icpc", "--out", "icpc"]).exits(2).says("functions to call");
    desk.minos(&["export", "p", "--to", "student", "--out", "copy"]).exits(0);
    assert!(
        desk.read("copy/statement.md").contains("`0 ≤ k ≤ len(xs)`") && !desk.path("copy/solutions").exists()
    );
    desk.minos(&["judge", "copy", "p/solutions/accepted/right.py"]).exits(0);
    desk.minos(&["judge", "copy", "copy/starter/solution.py"]).exits(1).says("NotImplementedError");

    desk.edit("p/problem.toml", "[programs]", "[programs]\nchecker = \"sum.py\"");
    desk.write("p/sum.py", "import json, sys\nassert open(sys.argv[1]).read().startswith('top_k(')\nexit(42 if sum(json.load(sys.stdin)) == sum(json.load(open(sys.argv[2]))) else 43)");
    assert_verdict(&desk.judge("p", "a.py", "def top_k(xs, k): return [sum(sorted(xs)[-k:])]"), "AC");
    assert_eq!(
        message(&desk.judge("p", "a.py", "def top_k(xs, k): return []")),
        "top_k([4, 9, 2], 2) returned [], which the checker rejects"
    );
}
