//! A teacher's files as they are really saved, and what is said of broken ones.

use std::fs;

use crate::common::{Desk, SUM_PY, assert_verdict, lacks};

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn files_saved_on_windows_judge_as_clean_ones() {
    if lacks("python3") {
        return;
    }
    let savings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.trim_end().into(),
        |text| utf16(&text.replace('\n', "\r\n")),
    ];
    for save in savings {
        let desk = Desk::new();
        desk.write("p/problem.toml", save("title = \"Café\"\n[checker]\nkind = \"exact\"\n"));
        desk.write("p/tests/1.in", save("é\n2\n"));
        desk.write("p/tests/1.ans", save("c3a90a320a\n"));
        assert_verdict(&desk.judge("p", "a.py", "import sys; print(sys.stdin.buffer.read().hex())"), "AC");
    }
}

#[test]
fn a_broken_spec_names_the_file_the_line_and_the_remedy() {
    for (spec, said) in [
        ("title = \"T\"\n[limits]\ntme = \"1s\"", "line 3: unknown key `tme`"),
        ("title = \"T\"\n[limit]", "did you mean `limits`?"),
        ("title = \"T\"\n[limits]\ntime = 1", "such as \"1s\""),
        ("title = \"T\"\n[limits]\nmemory = \"256\"", "such as \"256MiB\""),
        ("title = \"T\"\n[limits]\ntime = \"0s\"", "out of range"),
        ("title = “T”", "curly quotes"),
        ("", "missing key `title`"),
        ("format = 2\nnew_key = 1", "upgrade Minos"),
        ("title = \"T\"\n[checker]\nkind = \"float\"", "did you mean `floats`?"),
        ("title = \"T\"\n[model]\nname = \"mase\"", "choose one of maze"),
        ("title = \"T\"\n[programs]\nchecker = \"../check.py\"", "not in the problem's folder"),
        ("title = \"T\"\n[[groups]]\nname = \"other\"", "add a group named `secret`"),
    ] {
        let desk = Desk::with_sum();
        desk.write_all(&[("sum/problem.toml", spec), ("a.py", SUM_PY)]);
        desk.minos(&["judge", "sum", "a.py"]).exits(2).says("problem.toml").says(said);
    }
}

#[test]
fn half_a_test_is_refused() {
    for (removed, said) in [("1.ans", "1.in: has no answer"), ("1.in", "1.ans: has no input")] {
        let desk = Desk::with_sum();
        desk.write("a.py", SUM_PY);
        fs::remove_file(desk.path("sum/tests/secret").join(removed)).unwrap();
        desk.minos(&["judge", "sum", "a.py"]).exits(2).says(said);
    }
}

#[test]
fn files_past_their_limits_are_refused() {
    for (name, size) in [("sum/problem.toml", 1 << 23), ("sum/tests/secret/1.in", 1 << 32), ("a.py", 1 << 30)]
    {
        let desk = Desk::with_sum();
        desk.write("a.py", SUM_PY);
        fs::File::options().write(true).open(desk.path(name)).unwrap().set_len(size).unwrap();
        desk.minos(&["judge", "sum", "a.py"]).exits(2).says(name).says("larger than the limit");
    }
}
