//! What is not a program, or is too much of one, is named as such with exit status 2.

use crate::teacher::{PYTHON, Teacher, zip};

#[test]
fn each_kind_is_named_whatever_its_extension() {
    let teacher = Teacher::new();
    let word = zip(&[("[Content_Types].xml", "<Types/>"), ("word/document.xml", "<document/>")]);
    let unmarked: Vec<u8> = PYTHON.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes, kind) in [
        ("a.py", &b""[..], "is empty"),
        ("a.cpp", b"\xef\xbb\xbf \r\n", "is empty"),
        ("a.pdf", b"%PDF-1.7\n", "is a PDF"),
        ("a.java", b"%PDF-1.7\n", "is a PDF"),
        ("a.docx", &word, "is a Word file"),
        ("b.py", &word, "is a Word file"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "is a Word"),
        ("c.py", b"{\\rtf1\\ansi print(1)}", "is a rich text"),
        ("a.out", b"\x7fELF\x02\x01\x01\0", "is an executable"),
        ("a.exe", b"MZ\x90\0\x03\0", "is an executable"),
        ("a.ipynb", b"{\"cells\": []}", "is a notebook with no Python code"),
    ] {
        teacher.judge(name, bytes).refused().says(&format!("{name}: {kind}"));
    }
    teacher.judge("d.py", &unmarked).verdict("CE").says("name its encoding");
    teacher.judge("a.zip", zip(&[("hw/a.exe", b"MZ\x90\0")])).refused().says("hw/a.exe: is an executable");
    teacher.judge("b.zip", zip(&[(".DS_Store", "x")])).refused().says("is empty");
}

#[test]
fn limits_are_stated() {
    let teacher = Teacher::new();
    teacher.judge("a.py", "#".repeat(5 << 20)).refused().says("a.py").says("4.0 MiB");
    teacher.judge("a.zip", zip(&[("a.txt", vec![b' '; 17 << 20])])).refused().says("a.zip").says("16.0 MiB");
    let many: Vec<(String, &str)> = (0..1001).map(|number| (format!("{number}.py"), "")).collect();
    teacher.judge("b.zip", zip(&many)).refused().says("1000 files");
    let nested = (0..4).fold(PYTHON.as_bytes().to_vec(), |inner, _| zip(&[("inner.zip", inner)]));
    teacher.judge("c.zip", nested).refused().says("3 zips deep");
}

#[test]
fn a_path_or_a_link_that_leads_out_is_refused() {
    let teacher = Teacher::new();
    teacher.judge("a.zip", zip(&[("../a.py", PYTHON)])).refused().says("leads out");
    teacher.judge("b.zip", b"PK\x03\x04cut short").refused().says("b.zip: is a broken zip");
    teacher.write("work/a.py", PYTHON);
    std::os::unix::fs::symlink(teacher.path("sum/tests/1.ans"), teacher.path("work/answer.txt")).unwrap();
    teacher.judge_with("work", &[]).refused().says("answer.txt: is a link");
}
