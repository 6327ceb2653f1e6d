//! Each kind of checker, through `minos check` and `minos judge`.

use serde_json::json;

use crate::common::{Desk, Ran, SUM_PY, assert_verdict, lacks};

fn check(checker: &str, answer: &str, output: &str) -> Ran {
    let desk = Desk::new();
    let spec = format!("title = \"T\"\n[checker]\n{checker}\n");
    desk.write_all(&[
        ("p/problem.toml", &spec),
        ("p/tests/1.in", "\n"),
        ("p/tests/1.ans", answer),
        ("output", output),
    ]);
    desk.minos(&["check", "p", "p/tests/1.in", "output"])
}

#[test]
fn built_in_checkers_accept_and_explain() {
    check("", "a b\n", "a\r\n\r\n  b").exits(0);
    check("", "yes\n", "YES").exits(1).says("case");
    check("ignore_case = true", "yes\n", "YES").exits(0);
    check("", "1\n", "1\n2\n").exits(1).says("line 2: extra text");
    check("", "1 2\n", "1").exits(1).says("ends early");
    check("kind = \"exact\"", "a b\n", "a b").exits(0);
    check("kind = \"exact\"", "a b\n", "a  b\n").exits(1).says("column 3");
    check("kind = \"floats\"\ntolerance = 0.01", "x 100\n", "x 100.9").exits(0);
    check("kind = \"floats\"\ntolerance = 0.01", "x 100\n", "x 101.1").exits(1);
    check("kind = \"floats\"", "1\n", "nan").exits(1);
    check("kind = \"lines\"", "a\nb\nb\n", "b \n\na\nb").exits(0);
    check("kind = \"lines\"", "a\nb\nb\n", "b\na\na\n").exits(1).says("once too often");
    check("kind = \"lines\"", "a\nb\n", "b\n").exits(1).says("`a` is missing");
    check("kind = \"exact\"\ntolerance = 0.1", "1\n", "1\n").exits(2).says("`tolerance` has no effect");
}

fn maze(accept: &str, answer: &str) -> Desk {
    let desk = Desk::new();
    let model = "[model]\nname = \"maze\"\noptions = [\"output=route\"]";
    let spec = format!("title = \"T\"\n{model}\n[checker]\nkind = \"path\"\naccept = \"{accept}\"\n");
    desk.write_all(&[
        ("p/problem.toml", &spec),
        ("p/tests/1.in", "2 2\nSE\n..\n"),
        ("p/tests/1.ans", answer),
    ]);
    desk
}

#[test]
fn a_longer_route_earns_what_the_spec_says() {
    if lacks("python3") {
        return;
    }
    let judge = |accept| maze(accept, "R\n").judge("p", "a.py", "print('DRU')");
    assert_verdict(&judge("shortest"), "WA");
    assert_eq!(judge("valid")["score"], json!(100));
    assert!((1.0..99.0).contains(&judge("partial")["score"].as_f64().unwrap()));
}

#[test]
fn a_route_that_beats_the_stored_answer_is_a_judge_error() {
    let desk = maze("shortest", "DRU\n");
    desk.write("output", "R\n");
    desk.minos(&["check", "p", "p/tests/1.in", "output"]).exits(2).says("data is wrong");
}

fn with_checker(body: &str) -> Desk {
    let desk = Desk::with_sum();
    desk.write("sum/problem.toml", "title = \"Sum\"\n[programs]\nchecker = \"checker.py\"\n");
    let start = "import sys\nright = sys.stdin.read().split() == open(sys.argv[2]).read().split()\n\
                 def say(name, text): open(sys.argv[3] + name, 'w').write(text)\n";
    desk.write("sum/checker.py", format!("{start}{body}"));
    desk
}

#[test]
fn a_checker_program_rules_scores_and_speaks() {
    if lacks("python3") {
        return;
    }
    let desk = with_checker(
        "say('judgemessage.txt', 'too odd') if not right else say('score_multiplier.txt', '0.5')\nexit(42 if right else 43)",
    );
    assert_eq!(desk.judge("sum", "a.py", SUM_PY)["score"], json!(50));
    assert_eq!(desk.judge("sum", "a.py", "print(1)")["tests"][0]["message"], "too odd");
}

#[test]
fn a_faulty_checker_is_a_judge_error_also_in_json() {
    if lacks("python3") {
        return;
    }
    for (body, cause) in [
        ("exit(0)", "status 0"),
        ("1 // 0", "ZeroDivisionError"),
        ("def", "does not compile"),
        ("say('score.txt', 'lots'); exit(42)", "`lots`"),
        ("say('score.txt', '101'); exit(42)", "101 points"),
    ] {
        let desk = with_checker(body);
        desk.write("a.py", SUM_PY);
        assert_verdict(&desk.minos(&["judge", "sum", "a.py", "--json"]).exits(2).says(cause).json(), "JE");
    }
}
