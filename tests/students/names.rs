//! No file name changes how a program builds or runs.

use crate::needs;
use crate::teacher::{C, CPP, GO, JAVA, JAVASCRIPT, PYTHON, RUST, Teacher};

#[test]
fn odd_names_work_in_each_language() {
    needs!("gcc", "rustc", "javac", "python3", "node", "go");
    let teacher = Teacher::new();
    for (extension, source) in
        [("C", C), ("RS", RUST), ("JAVA", JAVA), ("PY", PYTHON), ("JS", JAVASCRIPT), ("GO", GO)]
    {
        teacher.judge(&format!("-o José's [v1.2] $(x) {{flags}} \"(1)\".{extension}"), source).accepted();
    }
}

#[test]
fn names_that_mean_something_to_a_toolchain_do_not() {
    needs!("g++", "python3", "go");
    let teacher = Teacher::new();
    teacher.judge("@args.cpp", CPP).accepted();
    teacher.judge("_sum_test.go", GO).accepted();
    teacher.judge("heapq.py", format!("import heapq\nheapq.heapify([])\n{PYTHON}")).accepted();
    teacher.judge("marshal.py", PYTHON).accepted();
}

#[test]
fn a_txt_that_an_editor_added_is_seen_through() {
    needs!("python3");
    Teacher::new().judge("main.py.txt", PYTHON).accepted().noted("main.py.txt: read as a .py file");
}

#[test]
fn lang_judges_a_file_of_any_name() {
    needs!("g++");
    let teacher = Teacher::new();
    teacher.judge("answer", CPP).refused().says("--lang");
    teacher.judge_with("answer", &["--lang", "cpp"]).accepted();
    teacher.judge_with("answer", &["--lang", "cobol"]).refused().says("cobol").says("kotlin");
}

#[test]
fn a_compile_error_names_the_students_file_and_the_version() {
    needs!("g++", "javac", "python3");
    let teacher = Teacher::new();
    teacher
        .judge("my sum (1).CPP", "int main() { oops; }")
        .verdict("CE")
        .says("my sum (1).CPP:1:14")
        .says("g++");
    teacher
        .judge("Main-1.java", "public class Main { oops }")
        .verdict("CE")
        .says("Main-1.java:1")
        .says("with javac ");
    teacher
        .judge("a b.py", "print(\n")
        .verdict("CE")
        .says("a b.py")
        .says("SyntaxError")
        .says("with Python 3");
}

#[test]
fn escape_codes_in_a_name_never_reach_the_terminal() {
    needs!("python3");
    let teacher = Teacher::new();
    for (name, source) in [("\x1b[2J.py", "print("), ("\x1b[2J.py.txt", PYTHON), ("\x1b[2J.pdf", "%PDF-")] {
        teacher.write(name, source);
        let output = teacher.minos(&["judge", "sum", name]);
        let shown = output.stdout + &output.stderr;
        assert!(shown.contains("[2J") && !shown.contains('\x1b'), "{shown:?}");
    }
}
