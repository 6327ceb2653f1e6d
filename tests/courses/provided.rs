//! The teacher's drivers, flags and forbidden names.

use crate::common::{Desk, assert_verdict, lacks};
use crate::{example, judge};

const LARGER: &str = "int larger(int a, int b) { return a > b ? a : b; }\n";

#[test]
fn the_provided_entry_point_wins_in_every_language() {
    for (tool, language, driver, own) in [
        (
            "gcc",
            "c",
            (
                "main.c",
                "#include <stdio.h>\nint add(int, int);\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b)); }",
            ),
            ("hw/add.c", "int add(int a, int b) { return a + b; }\nint main() { return 1; }"),
        ),
        (
            "g++",
            "cpp",
            (
                "main.cpp",
                "#include <iostream>\n#include \"add.cpp\"\nint main() { int a, b; std::cin >> a >> b; std::cout << add(a, b); }",
            ),
            ("add.cpp", "int add(int a, int b) { return a + b; }\nint main() { return 1; }"),
        ),
        (
            "python3",
            "python",
            ("main.py", "from add import add\nprint(add(*map(int, input().split())))"),
            ("hw/src/add.py", "def add(a, b): return a + b\nif __name__ == '__main__': print(0)"),
        ),
        (
            "javac",
            "java",
            (
                "Grader.java",
                "class Grader { public static void main(String[] s) { java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(Add.of(in.nextInt(), in.nextInt())); } }",
            ),
            (
                "src/Add.java",
                "public class Add { static int of(int a, int b) { return a + b; } public static void main(String[] s) {} }",
            ),
        ),
        (
            "go",
            "go",
            (
                "main.go",
                "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(add(a, b)) }",
            ),
            ("add.go", "package main\nfunc add(a, b int) int { return a + b }\nfunc main() {}"),
        ),
        (
            "mcs",
            "csharp",
            (
                "Grader.cs",
                "class G { static void Main() { var w = System.Console.ReadLine().Split(' '); System.Console.WriteLine(A.Add(int.Parse(w[0]), int.Parse(w[1]))); } }",
            ),
            (
                "A.cs",
                "class A { public static int Add(int a, int b) { return a + b; } static void Main() {} }",
            ),
        ),
        (
            "fpc",
            "pascal",
            ("grader.pas", "uses adding; var a, b: longint; begin read(a, b); writeln(add(a, b)) end."),
            (
                "mine.pas",
                "unit Adding; interface function add(a, b: longint): longint; implementation function add(a, b: longint): longint; begin add := a + b end; end.",
            ),
        ),
        (
            "ruby",
            "ruby",
            ("main.rb", "require_relative 'add'\nputs add(*gets.split.map(&:to_i))"),
            ("add.rb", "def add(a, b) a + b end"),
        ),
    ] {
        if lacks(tool) {
            continue;
        }
        let desk = Desk::with_sum();
        std::fs::rename(desk.path("sum"), desk.path("p")).unwrap();
        desk.write(&format!("p/provided/{language}/{}", driver.0), driver.1);
        assert_verdict(&judge(&desk, &[own]), "AC");
    }
}

#[test]
fn a_provided_file_replaces_the_students_copy_and_a_missing_function_is_named() {
    if lacks("gcc") {
        return;
    }
    let desk = example("provided");
    assert_verdict(&judge(&desk, &[("hw/larger.c", LARGER), ("hw/main.c", "not C")]), "AC");
    let judgement = judge(&desk, &[("a.c", &LARGER.replace("larger", "Larger"))]);
    assert!(judgement["verdict"] == "CE" && judgement["compile_log"].as_str().unwrap().contains("larger"));
    desk.write("a.py", "print(2)");
    desk.minos(&["judge", "p", "a.py"]).exits(2).says("does not take python");
}

#[test]
fn flags_and_forbidden_names_hold_and_travel() {
    if lacks("gcc") {
        return;
    }
    let desk = example("provided");
    desk.edit("p/problem.toml", "\"-Wall\"", "\"-Wall\", \"-Werror\"");
    desk.minos(&["export", "p", "--to", "student", "--out", "copy"]).exits(0);
    for problem in ["p", "copy"] {
        let log = |source: &str| desk.judge(problem, "a.c", source)["compile_log"].to_string();
        assert!(
            log("#include <math.h>\nint larger(int a, int b) { return fmax(a, b); }")
                .contains("a.c:2: `fmax` is forbidden")
        );
        assert!(log(&LARGER.replace("{", "{ int unused;")).contains("-Werror=unused"));
    }
    desk.edit("p/problem.toml", "-Werror", "--no-such-flag");
    assert_verdict(&desk.judge("p", "a.c", LARGER), "JE");
    desk.edit("p/problem.toml", "build.c", "build.cc");
    desk.minos(&["judge", "p", "a.c"]).exits(2).says("`cc` is not a language's id");
}
