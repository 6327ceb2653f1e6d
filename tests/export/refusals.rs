//! What a package cannot hold is refused by name, and nothing is written.

use crate::common::{Desk, lacks};
use crate::export;

#[test]
fn a_lost_feature_is_named() {
    if lacks("python3") || lacks("node") {
        return;
    }
    let checker = |name: &str| format!("[programs]\nchecker = \"{name}\"\n");
    let thirds = "[[groups]]\nname = \"secret\"\npoints = 33.5\n";
    for (settings, kind, flags, cause) in [
        (checker("check.js"), "icpc", &[][..], "the checker check.js"),
        (checker("partial.py"), "icpc", &[], "partial scores"),
        (checker("partial.py"), "icpc-legacy", &["--scoring"], "partial scores"),
        (checker("check.py") + "[limits]\npasses = 2\n", "icpc-legacy", &[], "multi-pass"),
        (thirds.into(), "icpc", &["--scoring"], "whole numbers"),
        (
            "[[groups]]\nname = 'sample'\npoints = 1\n[[groups]]\nname = 'secret'".into(),
            "icpc",
            &["--scoring"],
            "points for the samples",
        ),
        ("[io]\ninput = 'sum.in'".into(), "icpc", &[], "named files"),
        ("[build.c]\nforbid = ['qsort']".into(), "icpc", &[], "forbidden names"),
    ] {
        let desk = Desk::with_sum();
        desk.write("sum/problem.toml", format!("title = \"Sum\"\n{settings}"));
        desk.write_all(&[("sum/check.js", "process.exit(42)"), ("sum/check.py", "exit(42)")]);
        desk.write("sum/partial.py", "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write('1')\nexit(42)");
        export(&desk, "sum", kind, "out", flags).exits(2).says(cause);
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn a_model_needs_a_portable_checker() {
    let desk = Desk::new();
    desk.write("p/problem.toml", "title = \"P\"\n[model]\nname = \"jugs\"\n");
    desk.write("p/tests/1.in", "3 5 4\n");
    export(&desk, "p", "icpc", "out.zip", &[]).exits(2).says("`path` checker").says("[portable]");
}

#[test]
fn nothing_is_overwritten() {
    let desk = Desk::with_sum();
    export(&desk, "sum", "icpc", "sum", &[]).exits(2).says("choose another --out");
    assert_eq!(desk.read("sum/problem.toml"), "title = \"Sum\"\n");
}
