//! The checks `checker` and `portable`.

use crate::*;

const CHECKER: &str = "robot/programs/check.py";

#[test]
fn a_checker_that_forgets_the_goal_is_caught() {
    let Some(desk) = robot() else { return };
    desk.edit(CHECKER, "if end != goal", "if len(route) < shortest");
    verify(&desk, "robot", "checker", "failed").says("goes nowhere near the goal");
}

#[test]
fn a_checker_that_crashes_is_caught() {
    let Some(desk) = robot() else { return };
    desk.edit(CHECKER, "errors=\"replace\"", "");
    verify(&desk, "robot", "checker", "failed")
        .says("fails on bytes that are not text")
        .says("UnicodeDecodeError");
}

#[test]
fn a_checker_that_stops_reading_is_caught() {
    let Some(desk) = robot() else { return };
    desk.edit(CHECKER, "buffer.read()", "buffer.readline()");
    verify(&desk, "robot", "checker", "failed").says("the answer followed by junk").says("the answer twice");
}

/// A problem with the inputs 3 to 9, whose checker holds `words` and `n` to a Python condition.
fn problem_with(condition: &str, answer: fn(usize) -> String) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.toml", "title = \"P\"\n[programs]\nchecker = \"check.py\"\n");
    let reading = "import sys\nn = int(open(sys.argv[1]).read())\nwords = sys.stdin.buffer.read().split()";
    desk.write("p/check.py", format!("{reading}\nsys.exit(42 if {condition} else 43)\n"));
    for n in 3..=9 {
        desk.write(&format!("p/tests/{n}.in"), n.to_string());
        desk.write(&format!("p/tests/{n}.ans"), answer(n));
    }
    desk
}

#[test]
fn damage_that_leaves_an_output_right_fails_no_checker() {
    if lacks("python3") {
        return;
    }
    // Any word of n letters: every changed letter is right.
    let any_word =
        problem_with("[len(w) for w in words] == [n] and words[0].isalpha()", |n| "abcabcabc"[..n].into());
    verify(&any_word, "p", "checker", "warning").says("unless such outputs are always right");
    // Any multiples of n: doubled and cut short are right.
    let multiples = "words and all(w.isdigit() and int(w) % n == 0 for w in words)";
    verify(&problem_with(multiples, |n| format!("{n} {}", 2 * n)), "p", "checker", "warning");
    // Any of the divisors of n: another test's answer is sometimes right.
    let divisor =
        "len(words) == 1 and words[0].isdigit() and int(words[0]) > 1 and n * 12 % int(words[0]) == 0";
    verify(&problem_with(divisor, |n| n.to_string()), "p", "checker", "passed");
}

#[test]
fn a_model_knows_which_damaged_outputs_are_wrong() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::new();
    let spec = "title = \"P\"\n[model]\nname = \"maze\"\noptions = [\"output=route\"]\n[programs]\nchecker = \"check.py\"";
    desk.write_all(&[("p/problem.toml", spec), ("p/tests/1.in", "1 3\nS.E\n")]);
    desk.write(
        "p/check.py",
        "import sys\nsys.exit(42 if sys.stdin.buffer.read().strip() in (b'R', b'RR') else 43)",
    );
    verify(&desk, "p", "checker", "failed").says("accepts the answer cut short (`R`), but the route ends");
    desk.edit("p/check.py", "b'R', ", "b'RLRR', ");
    verify(&desk, "p", "checker", "passed");
}

#[test]
fn the_second_checker_and_validator_must_agree_with_the_first() {
    let Some(desk) = robot() else { return };
    desk.write("robot/second_check.py", desk.read(CHECKER));
    desk.write("robot/second_validate.py", desk.read("robot/programs/validate.py"));
    let portable = "[portable]\nchecker = \"second_check.py\"\nvalidator = \"second_validate.py\"\n[bounds]";
    desk.edit("robot/problem.toml", "[bounds]", portable);
    desk.edit("robot/second_check.py", "len(route) > shortest", "False");
    desk.edit("robot/second_validate.py", "(0|-?[1-9][0-9]*)", "(-?[0-9]+)");
    verify(&desk, "robot", "portable", "failed")
        .says("the second checker accepts the route with a detour, but the first rejects it")
        .says("the second validator accepts the input with word 1 as `02`");
}
