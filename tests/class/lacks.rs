//! What this machine lacks is not the student's fault.

use crate::common::{Desk, SUM_PY, lacks};

#[test]
fn a_failure_that_the_machine_explains_waits_for_the_teacher() {
    if lacks("gcc") || lacks("node") {
        return;
    }
    let desk = Desk::with_sum();
    let with_sum = |start: &str| format!("{start}\n{SUM_PY}").into_bytes();
    let pausing = b"#include <stdio.h>\n#include <stdlib.h>\nint main() { system(\"pause\"); puts(\"0\"); }";
    for (name, source) in [
        ("a.py", with_sum("import not_installed_here")),
        ("b.py", with_sum("from not_installed_here.deep import x")),
        ("c.py", with_sum("import subprocess\nsubprocess.run(['ls'])")),
        ("d.py", b"print('4\xe92')".to_vec()),
        ("e.c", b"#include <not_installed.h>\nint main() {}".to_vec()),
        ("f.js", b"require('prompt-sync')".to_vec()),
        ("w.py", b"# caf\xe9\n'''caf\xe9'''\nprint(0)".to_vec()),
        ("x.py", b"print('caf\xe9'".to_vec()),
        ("y.c", pausing.to_vec()),
        ("z.py", b"try:\n    import not_installed_here\nexcept ImportError:\n    print(1 / 0)".to_vec()),
    ] {
        desk.write(&format!("in/{name}"), source);
    }
    desk.grade("in", &[]).says("\"module not_installed_here\" = \"judged\"");
    assert_eq!(desk.totals().join(" "), "a| b| c| d| e| f| w|0 x|0 y|0 z|0");
    desk.assert_noted("a", "install it");

    desk.write(
        "hw.toml",
        "[settle]\n'module not_installed_here' = '80%'\nprocess = 'judged'\n'/tmp' = 'judged'",
    );
    desk.grade("in", &["--assignment", "hw.toml"]);
    assert_eq!(desk.totals()[..4], ["a|80", "b|80", "c|0", "d|"]);
    desk.write("hw.toml", "[settle]\nproces = 'judged'");
    desk.try_grade("in", &["--assignment", "hw.toml"]).exits(2).says("did you mean `process`?");
}
