//! Encodings, line ends, and what pasting from a web page leaves behind.

use crate::needs;
use crate::teacher::{CPP, JAVA, PYTHON, Teacher};

const SOURCES: [(&str, &str, &str); 3] =
    [("a.cpp", CPP, "//"), ("Main.java", JAVA, "//"), ("a.py", PYTHON, "#")];

#[test]
fn windows_files_are_accepted_and_left_unchanged() {
    needs!("g++", "javac", "python3");
    let teacher = Teacher::new();
    for (name, source, _) in SOURCES {
        let windows = format!("\u{feff}{}", source.replace('\n', "\r\n"));
        teacher.judge(name, &windows).accepted().noted("byte-order mark");
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let utf16: Vec<u8> = windows.encode_utf16().flat_map(to_bytes).collect();
            teacher.judge(name, &utf16).accepted().noted("UTF-16");
            assert_eq!(std::fs::read(teacher.path(name)).unwrap(), utf16);
        }
    }
}

#[test]
fn a_clean_file_needs_no_note() {
    needs!("python3");
    assert_eq!(Teacher::new().judge("a.py", PYTHON).accepted().json["notes"], serde_json::json!([]));
}

#[test]
fn comments_in_a_legacy_encoding_are_replaced() {
    needs!("g++", "javac", "python3");
    let teacher = Teacher::new();
    for (name, source, comment) in SOURCES {
        let saved = [comment.as_bytes(), b" caf\xe9 \x94\n", source.as_bytes()].concat();
        teacher.judge(name, saved).accepted().noted("replaced");
    }
}

#[test]
fn a_rejection_after_replaced_bytes_suggests_the_option_that_fixes_it() {
    needs!("python3");
    let teacher = Teacher::new();
    let source = b"print(sum(map(int, input().split())) + ord('\xe9') - 233)\n";
    teacher.judge("a.py", [b"# coding: latin-1\n", &source[..]].concat()).accepted();
    teacher.judge("a.py", source).verdict("WA").says("name its encoding");
    teacher.judge_with("a.py", &["--encoding", "latin1"]).accepted().noted("windows-1252");
    teacher.judge_with("a.py", &["--encoding", "klingon"]).refused().says("klingon");
    teacher.judge("b.py", b"caf\xe9 = 1\n").verdict("CE").says("name its encoding");
}

#[test]
fn no_break_spaces_are_accepted_with_a_note() {
    needs!("g++", "javac", "python3");
    let teacher = Teacher::new();
    for (name, source, _) in SOURCES {
        teacher.judge(name, source.replace(' ', "\u{a0}")).accepted().noted("no-break");
    }
}

#[test]
fn a_no_break_space_that_is_meant_is_kept() {
    needs!("python3");
    Teacher::new().judge("a.py", "print(sum(map(int, input().split())) + ord('\u{a0}') - 160)").accepted();
}

#[test]
fn curly_quotes_are_pointed_at() {
    needs!("g++", "python3");
    let teacher = Teacher::new();
    teacher
        .judge("a.py", "# it’s fine here\nprint(“é”)\n")
        .verdict("CE")
        .says("a.py:2:7: “ is a curly quote");
    teacher
        .judge("a.cpp", "int main() {\n  char c = ‘a’;\n}")
        .verdict("CE")
        .says("a.cpp:2:12: ‘ is a curly quote");
    teacher.judge("b.py", format!("quote = '“fine”'\n{PYTHON}")).accepted();
}

#[test]
fn the_teachers_windows_files_judge_as_clean_ones() {
    needs!("python3");
    let teacher = Teacher::new();
    teacher.write("sum/problem.toml", "\u{feff}title = \"Sum\"\r\n");
    teacher.write("sum/tests/1.in", "\u{feff}20 22\r\n1");
    teacher.write("sum/tests/1.ans", "\u{feff}42\r\n");
    teacher
        .judge("a.py", "import sys\nprint(42 if sys.stdin.buffer.read() == b'20 22\\n1\\n' else 0)")
        .accepted();
}
