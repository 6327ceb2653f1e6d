//! A rejection with a familiar cause says it, and a crash is named in the runtime's words.

use crate::needs;
use crate::teacher::{JAVA, PYTHON, Teacher};

#[test]
fn faults_of_output() {
    needs!("python3");
    let teacher = Teacher::new();
    teacher.judge("a.py", PYTHON.replace("input()", "input('Enter n: ')")).verdict("WA").says("prompt");
    teacher.judge("a.py", "def main(): print(42)").verdict("WA").says("no output");
    teacher.judge("a.py", format!("{PYTHON}exit(1)")).verdict("RTE").says("the output is right");
}

#[test]
fn opening_a_file() {
    needs!("gcc", "javac", "python3");
    let teacher = Teacher::new();
    teacher
        .judge("a.py", "open('input.txt')")
        .verdict("RTE")
        .says("opens the file input.txt")
        .says("standard input");
    let c = "#include <stdio.h>\nint main() { freopen(\"sum.in\", \"r\", stdin); puts(\"0\"); }";
    teacher.judge("a.c", c).verdict("WA").says("opens the file sum.in");
    let java = JAVA
        .replace("System.in", "new java.io.File(\"in.txt\")")
        .replace("args) {", "args) throws Exception {");
    teacher
        .judge("Main.java", java)
        .verdict("RTE")
        .says("java.io.FileNotFoundException: in.txt")
        .says("standard input");
}

#[test]
fn a_missing_module() {
    needs!("python3", "node");
    let teacher = Teacher::new();
    teacher.judge("a.py", "import my_helpers").verdict("RTE").says("the module `my_helpers` is missing");
    teacher
        .judge("a.js", "require('prompt-sync')")
        .verdict("RTE")
        .says("the module `prompt-sync` is missing");
}

#[test]
fn a_function_with_no_return() {
    needs!("g++");
    let source = "#include <cstdio>\nint show() { puts(\"0\"); }\nint main() { show(); }";
    Teacher::new().judge("a.cpp", source).says("a function can end with no `return`");
}

#[test]
fn crashes_are_named() {
    needs!("g++", "rustc", "python3", "node", "go");
    let teacher = Teacher::new();
    for (name, source, words) in [
        ("a.py", "def f(): return [][0]\nf()", "IndexError: list index out of range"),
        (
            "a.cpp",
            "#include <vector>\nint main() { return std::vector<int>().at(0); }",
            "uncaught std::out_of_range",
        ),
        ("a.rs", "fn main() { panic!(\"oh no\") }", "panicked at a.rs:1:13: oh no"),
        ("a.js", "null.length", "TypeError: Cannot read"),
        ("a.go", "package main\nfunc main() { var a []int; a[0] = 1 }", "index out of range"),
    ] {
        let judged = teacher.judge(name, source).verdict("RTE");
        assert!(judged.json["tests"][0]["message"].as_str().unwrap().contains(words), "{}", judged.json);
    }
}

#[test]
fn endless_recursion_is_a_crash_and_not_a_time_limit() {
    needs!("javac", "python3");
    let teacher = Teacher::new();
    let java = "class Main { public static void main(String[] args) { main(args); } }";
    teacher.judge("Main.java", java).verdict("RTE").says("StackOverflowError");
    teacher.judge("a.py", "def f(): f()\nf()").verdict("RTE").says("sys.setrecursionlimit");
}
