//! Interactive and multi-pass problems in the native format.

use crate::common::{Desk, assert_verdict, lacks, repository};

const GUESS: &str = "import sys
secret = int(open(sys.argv[1]).read())
for _ in range(7):
    guess = int(input())
    print('=' if guess == secret else '<' if secret < guess else '>', flush=True)
    if guess == secret: exit(42)
exit(43)
";
const BISECT: &str = "low, high = 1, 100
while True:
    middle = (low + high) // 2
    print(middle, flush=True)
    reply = input()
    if reply == '=': break
    low, high = (low, middle - 1) if reply == '<' else (middle + 1, high)
";

fn guessing(interactor: &str) -> Desk {
    let desk = Desk::new();
    let spec = "title = \"Guess\"\n[limits]\ntime = \"250ms\"\n[programs]\ninteractor = \"interactor.py\"\n";
    desk.write_all(&[("p/problem.toml", spec), ("p/interactor.py", interactor), ("p/tests/1.in", "37\n")]);
    desk
}

#[test]
fn the_verdict_follows_from_what_was_said_not_from_who_was_faster() {
    if lacks("python3") {
        return;
    }
    let desk = guessing(GUESS);
    for (source, verdict) in [
        (BISECT.to_owned(), "AC"),
        // The program crashes on the end of its input, but only after the interactor has given up.
        ("while True: print(1, flush=True); input()".to_owned(), "WA"),
        ("while True: print(1, flush=True)".to_owned(), "WA"),
        // The interactor crashes on the end of its input, but only after the program has.
        ("print(50, flush=True); input(); 1 // 0".to_owned(), "RTE"),
        (format!("{BISECT}exit(3)"), "RTE"),
        ("while True: pass".to_owned(), "TLE"),
    ] {
        for _ in 0..3 {
            assert_verdict(&desk.judge("p", "a.py", &source), verdict);
        }
    }
}

#[test]
fn a_program_is_stopped_once_the_interactor_has_rejected_it() {
    if lacks("python3") {
        return;
    }
    let desk = guessing("input(); exit(43)");
    desk.write("p/problem.toml", desk.read("p/problem.toml").replace("250ms", "10s"));
    let judgement = desk.judge("p", "a.py", "print(1, flush=True)\nwhile True: pass");
    assert_verdict(&judgement, "WA");
    assert!(judgement["tests"][0]["cpu_ms"].as_f64() < judgement["time_limit_ms"].as_f64());
}

#[test]
fn a_missing_flush_gets_a_hint_and_a_failure_a_transcript() {
    if lacks("python3") {
        return;
    }
    let desk = guessing(GUESS);
    desk.write("quiet.py", "import sys; sys.stdout.write('50\\n'); sys.stdin.readline()");
    desk.minos(&["judge", "p", "quiet.py"]).exits(1).says("TLE").says("flush");
    desk.write("stubborn.py", "while True: print(99, flush=True); input()");
    let ran = desk.minos(&["judge", "p", "stubborn.py"]).exits(1).says("> 99").says("< <");
    assert!(!ran.stdout.contains("end of its input"), "{}", ran.stdout);
}

#[test]
fn an_interactor_that_crashes_by_itself_is_a_judge_error() {
    if lacks("python3") {
        return;
    }
    assert_verdict(&guessing("input(); 1 // 0").judge("p", "a.py", BISECT), "JE");
}

#[test]
fn a_checker_can_ask_for_further_passes_up_to_the_limit() {
    if lacks("python3") {
        return;
    }
    // It counts down from the input, and keeps a tally between passes.
    let checker = "import sys
left, folder = int(open(sys.argv[1]).read()), sys.argv[3]
if int(input()) != left: exit(43)
open(folder + 'teammessage.txt', 'a').write(str(left))
if left > 1: open(folder + 'nextpass.in', 'w').write(f'{left - 1}\\n')
exit(42)
";
    let desk = Desk::new();
    let spec = "title = \"T\"\n[limits]\npasses = 3\n[programs]\nchecker = \"checker.py\"\n";
    desk.write_all(&[
        ("p/problem.toml", spec),
        ("p/checker.py", checker),
        ("p/tests/1.in", "3"),
        ("p/tests/1.ans", ""),
    ]);
    assert_eq!(desk.judge("p", "a.py", "print(input())")["tests"][0]["message"], "321");
    let judgement = desk.judge("p", "a.py", "print(3)");
    assert_verdict(&judgement, "WA");
    assert_eq!(judgement["tests"][0]["evidence"]["transcript"], "< 3\n> 3\n---\n< 2\n> 3\n");
    desk.write("p/tests/1.in", "4");
    assert_verdict(&desk.judge("p", "a.py", "print(input())"), "JE");
}

#[test]
fn the_dark_maze_of_the_docs_is_sound() {
    if lacks("python3") {
        return;
    }
    let example = repository().join("docs/examples/dark-maze");
    Desk::new().minos(&["verify", example.to_str().unwrap()]).exits(0).says("explore.py");
}
