//! What works in a student's own terminal works here.

use crate::needs;
use crate::teacher::{CPP, GO, JAVA, JAVASCRIPT, PYTHON, RUST, Teacher};

#[test]
fn c_habits() {
    needs!("gcc");
    let source = r#"#include <math.h>
#include <stdio.h>
#include <stdlib.h>
int main() {
#ifndef ONLINE_JUDGE
    freopen("in.txt", "r", stdin);
#endif
    double a, b;
    fscanf(fopen("/dev/stdin", "r"), "%lf %lf", &a, &b);
    printf("%.0f\n", cbrt(pow(a + b, 3)));
    for (int i = 0; i < 3000; i++) fprintf(stderr, "%1000d\n", i);
    system("pause");
    exit(0);
}"#;
    Teacher::new().judge("a.c", source).accepted();
}

#[test]
fn cpp_threads_and_deep_recursion() {
    needs!("g++");
    let source = "#include <thread>
int down(int n) { volatile char frame[64] = {}; return n ? down(n - 1) + frame[n % 64] : 0; }
int deep = (std::thread([] { down(1000); }).join(), down(1000000));\n";
    Teacher::new().judge("a.cpp", format!("{source}{CPP}")).accepted();
}

#[test]
fn cpp_of_any_standard() {
    needs!("g++");
    let teacher = Teacher::new();
    teacher.judge("new.cpp", format!("template <class T> concept Any = true;\n{CPP}")).accepted();
    teacher
        .judge("old.cpp", format!("{CPP}using namespace std;\nint size;\nint get() {{ return size; }}"))
        .accepted();
    let log = teacher.judge("slip.cpp", "template <class T> concept Any = true;\nint main() { oops; }");
    assert!(!log.verdict("CE").says("oops").json["compile_log"].to_string().contains("concept"));
}

#[test]
fn rust_of_any_edition() {
    needs!("rustc");
    let teacher = Teacher::new();
    teacher.judge("old.rs", format!("{RUST}fn async() {{}}")).accepted();
    teacher
        .judge("new.rs", format!("{RUST}fn f(a: Option<bool>) {{ if let Some(b) = a && b {{}} }}"))
        .accepted();
}

#[test]
fn python_habits() {
    needs!("python3", "pypy3");
    let source = "import os, sys, threading
sys.setrecursionlimit(10 ** 6)
def down(n): return n and down(n - 1)
def main():
    down(50000)
    print(sum(map(int, open('/dev/stdin').read().split())))
threading.stack_size(1 << 27)
thread = threading.Thread(target=main)
thread.start()
thread.join()
sys.stderr.write('debug\\n' * 500000)
assert __name__ == '__main__' and os.path.exists(__file__) and sys.modules['__main__'].main is main
os.system('pause')
exit()
print('too late')";
    let teacher = Teacher::new();
    teacher.judge("a.py", source).accepted();
    teacher.judge_with("a.py", &["--lang", "pypy"]).accepted();
}

#[test]
fn an_installed_numpy_imports() {
    needs!("/usr/lib/python3/dist-packages/numpy/__init__.py");
    let teacher = Teacher::new().with_languages("[languages.python]\nruntime = '/usr/bin/python3'");
    teacher
        .judge("a.py", "import numpy\nprint(int(numpy.array(input().split(), float) @ numpy.ones(2)))")
        .accepted();
}

#[test]
fn java_threads_and_deep_recursion() {
    needs!("javac");
    let deep = "class Main { static int down(int n) { return n == 0 ? 0 : down(n - 1) + 1; }";
    let calls =
        "down(1000000); new Thread(null, () -> new java.awt.Point(), \"deep\", 1 << 28).start(); System.out";
    Teacher::new()
        .judge("Main.java", JAVA.replace("class Main {", deep).replace("System.out", calls))
        .accepted();
}

#[test]
fn deep_recursion_in_the_other_languages() {
    needs!("node", "go", "rustc");
    let teacher = Teacher::new();
    teacher
        .judge("a.js", format!("const down = n => n && down(n - 1) + 1;\ndown(500000);\n{JAVASCRIPT}"))
        .accepted();
    teacher.judge("a.go", format!("{GO}func down(n int) int {{ if n == 0 {{ return 0 }}; return down(n-1) + 1 }}\nvar _ = down(1000000)")).accepted();
    let down = "fn down(n: u32) -> u32 { if n == 0 { 0 } else { std::hint::black_box(down(n - 1)) + 1 } }";
    teacher
        .judge("a.rs", RUST.replace("fn main() {", &format!("{down} fn main() {{ down(1000000);")))
        .accepted();
}

#[test]
fn a_refused_allocation_is_mle() {
    needs!("python3");
    Teacher::new().judge("a.py", format!("big = [0] * 10 ** 15\n{PYTHON}")).verdict("MLE");
}

#[test]
fn python_recurses_as_deep_as_in_a_terminal() {
    needs!("python3");
    let teacher = Teacher::new();
    let source = "def down(n):\n    try: return down(n + 1)\n    except RecursionError: return n\n";
    let alone = teacher.write("alone.py", format!("{source}print(down(0))"));
    let depth = crate::common::run(std::process::Command::new("python3").arg(alone)).exits(0).stdout;
    teacher.judge("a.py", format!("{source}print(42 if down(0) >= {} else 0)", depth.trim())).accepted();
}
