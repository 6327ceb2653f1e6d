//! Each verdict, and how it is explained.

use crate::common::{Desk, SUM_PY, assert_verdict, lacks};

fn desk() -> Desk {
    let desk = Desk::with_sum();
    desk.write(
        "sum/problem.toml",
        "title = \"Sum\"\n[limits]\ntime = \"200ms\"\nmemory = \"64MiB\"\noutput = \"1MiB\"\n",
    );
    desk
}

#[test]
fn each_way_to_fail_has_its_verdict_and_its_words() {
    if lacks("g++") {
        return;
    }
    let desk = desk();
    for (body, verdict, words) in [
        ("int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b);", "AC", ""),
        ("puts(\"4\");", "WA", "line 1: expected `3`, got `4`"),
        ("for (volatile int i = 0;; i = i + 0);", "TLE", "200ms of CPU"),
        ("sleep(100);", "TLE", "sleeping"),
        ("for (;;) { volatile char *p = (char *) malloc(4096); *p = 1; }", "MLE", "64.0 MiB"),
        ("for (;;) puts(\"spam\");", "OLE", "1.0 MiB"),
        ("*(volatile int *) 0 = 1;", "RTE", "segmentation fault"),
        ("return 3;", "RTE", "status 3"),
    ] {
        let source =
            format!("#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main() {{ {body} }}");
        let judgement = desk.judge("sum", "a.cpp", source);
        assert_verdict(&judgement, verdict);
        let test = &judgement["tests"][0];
        assert!(test["message"].as_str().unwrap().contains(words), "{test}");
        assert!(
            test["wall_ms"].as_f64().unwrap() > 0.0 && test["memory_kib"].as_u64().unwrap() > 0,
            "{test}"
        );
    }
    let judgement = desk.judge("sum", "a.cpp", "int main() { oops }");
    assert_verdict(&judgement, "CE");
    assert!(judgement["compile_log"].as_str().unwrap().contains("g++"), "{judgement}");
}

#[test]
fn the_exit_status_tells_accepted_from_rejected_from_broken() {
    if lacks("python3") {
        return;
    }
    let desk = desk();
    desk.write_all(&[("right.py", SUM_PY), ("wrong.py", "print(3)")]);
    desk.minos(&["judge", "sum", "right.py"]).exits(0).says("100/100");
    desk.minos(&["judge", "sum", "wrong.py"]).exits(1).says(" 0/100").says("40 2").says("- 42").says("+ 3");
    desk.minos(&["judge", "sum", "absent.py"]).exits(2).says("absent.py");
    desk.minos(&["judge", "sum", "right.py", "--lang", "cobol"]).exits(2).says("cobol").says("python");
    desk.minos(&["judge", "maze", "right.py"]).exits(2).says("did you mean `maze-");
}

#[test]
fn a_crash_shows_its_last_traceback_line_and_no_escape_code() {
    if lacks("python3") {
        return;
    }
    let desk = desk();
    desk.write(
        "a.py",
        "import sys\nprint('\\x1b[2J', file=sys.stderr)\nprint('\\x1b]0;x\\x07\\x9b')\n1 // 0\n",
    );
    desk.write("b.py", "print('\\x1b]0;x\\x07\\x9b')");
    desk.minos(&["judge", "sum", "a.py"]).exits(1).says("RTE on sample/1: ZeroDivisionError");
    for args in
        [&["judge", "sum", "a.py"][..], &["judge", "sum", "b.py"], &["judge", "sum", "b.py", "--json"]]
    {
        let shown = crate::common::run(desk.command(args).env("CLICOLOR_FORCE", "1")).stdout;
        assert!(!["\x1b[2J", "\x1b]", "\x07", "\u{9b}"].iter().any(|code| shown.contains(code)), "{shown:?}");
    }
}

#[test]
fn familiar_causes_get_a_hint() {
    if lacks("python3") {
        return;
    }
    let desk = desk();
    for (source, hint) in [
        ("print(sum(map(int, input('Enter a and b: ').split())))", "`Enter a and b:` looks like a prompt"),
        ("input()", "printed nothing"),
        ("print(sum(map(int, input().split()))); exit(1)", "the output is right"),
    ] {
        desk.write("a.py", source);
        desk.minos(&["judge", "sum", "a.py"]).exits(1).says(hint);
    }
}
