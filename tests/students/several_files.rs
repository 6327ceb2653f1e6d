//! Folders and zips: modules, packages and headers among ignored files.

use crate::needs;
use crate::teacher::{CPP, PYTHON, Teacher, zip};

const IGNORED: [(&str, &[u8]); 8] = [
    ("__MACOSX/hw/._main.cpp", b"\0\x05\x16\x07"),
    ("hw/.git/hooks/check.py", b"print(1)"),
    ("hw/.idea/workspace.xml", b"<project/>"),
    ("hw/cmake-build-debug/CMakeFiles/id.cpp", b"int main() {}"),
    ("hw/venv/bin/activate_this.py", b"print(1)"),
    ("hw/a.out", b"\x7fELF\x02\x01\x01\0"),
    ("hw/Main.class", b"\xca\xfe\xba\xbe"),
    ("hw/report.pdf", b"%PDF-1.7"),
];

/// Judges a project as a folder and as a zip, deep among ignored files.
fn accept(project: &[(&str, &str)]) {
    let own = project.iter().map(|(name, text)| (format!("hw/week 1/{name}"), text.as_bytes()));
    let files: Vec<(String, &[u8])> =
        own.chain(IGNORED.map(|(name, bytes)| (name.to_owned(), bytes))).collect();
    let teacher = Teacher::new();
    files.iter().for_each(|(name, bytes)| drop(teacher.write(&format!("work/{name}"), bytes)));
    teacher.judge_with("work", &[]).accepted();
    teacher.judge("work.zip", zip(&files)).accepted();
}

#[test]
fn cpp_with_headers() {
    needs!("g++");
    accept(&[
        (
            "src/main.cpp",
            "#include <cstdio>\n#include \"util\\ADD.h\"\nint main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", add(a, b)); }",
        ),
        (
            "src/add.cpp",
            "#include <util/Add.h>\n#include \"plus.cpp\"\nint add(int a, int b) { return plus(a, b); }",
        ),
        ("src/plus.cpp", "int plus(int a, int b) { return a + b; }"),
        ("include/util/Add.h", "\u{feff}int\u{a0}add(int, int);\r\n"),
    ]);
}

#[test]
fn python_with_packages() {
    needs!("python3");
    accept(&[
        (
            "solve.py",
            "from maths.add import add\nif __name__ == '__main__':\n    print(add(*map(int, input().split())))",
        ),
        ("maths/__init__.py", ""),
        ("maths/add.py", "from .plus import plus\ndef add(a, b): return plus(a, b)"),
        ("maths/plus.py", "# coding: ascii\ndef plus(é, b): return é + b"),
        ("draft.py", "def broken(:"),
    ]);
    accept(&[("app/__main__.py", "from . import work"), ("app/work.py", PYTHON)]);
}

#[test]
fn java_with_packages() {
    needs!("javac");
    let main = "package app; import maths.Add;
        public class App { public static void main(String[] a) { System.out.println(Add.of(new java.util.Scanner(System.in))); } }";
    accept(&[
        ("src/main/java/app/App.java", main),
        (
            "src/main/java/maths/Add-1.java",
            "package maths; public class Add { public static int of(java.util.Scanner s) { return s.nextInt() + s.nextInt(); } }",
        ),
        ("src/main/java/module-info.java", "module app {}"),
        ("src/test/java/AppTest.java", "import org.junit.Test; class AppTest { @Test void works() {} }"),
    ]);
}

#[test]
fn a_cargo_project() {
    needs!("rustc");
    accept(&[
        ("Cargo.toml", "[package]\nname = \"sum\"\nedition = \"2018\""),
        (
            "src/main.rs",
            "mod add;\nfn main() { println!(\"{}\", add::line(&std::io::stdin().lines().next().unwrap().unwrap())); }",
        ),
        (
            "src/add/mod.rs",
            "pub fn line(s: &str) -> i32 { s.split(' ').map(|n| n.parse::<i32>().unwrap()).sum() }",
        ),
        ("target/debug/build/old.rs", "fn main() {}"),
    ]);
}

#[test]
fn a_go_module() {
    needs!("go");
    accept(&[
        ("go.mod", "module sum\n\ngo 1.18\n"),
        (
            "cmd/main.go",
            "package main\nimport (\"fmt\"; \"sum/maths\")\nfunc main() { fmt.Println(maths.Add(read(), read())) }",
        ),
        ("cmd/read_input.go", "package main\nimport \"fmt\"\nfunc read() (n int) { fmt.Scan(&n); return }"),
        ("maths/add.go", "package maths\nfunc Add(a, b int) int { return a + b }"),
    ]);
}

#[test]
fn javascript_modules() {
    needs!("node");
    accept(&[
        ("package.json", r#"{"type": "module"}"#),
        (
            "solve.js",
            "import fs from 'fs';\nimport { add } from './lib/add.js';\nconsole.log(add(fs.readFileSync(0, 'utf8')));",
        ),
        ("lib/add.js", "export const add = line => line.split(' ').reduce((a, b) => +a + +b);"),
    ]);
}

#[test]
fn a_zip_within_a_zip() {
    needs!("python3");
    Teacher::new().judge("outer.zip", zip(&[("inner.zip", zip(&[("a.py", PYTHON)]))])).accepted();
}

#[test]
fn two_entry_points_are_listed_and_entry_chooses() {
    needs!("g++", "python3");
    for (extension, right) in [("cpp", CPP), ("py", PYTHON)] {
        let (teacher, new, old) = (Teacher::new(), format!("new.{extension}"), format!("old.{extension}"));
        teacher.write(&format!("work/{new}"), right);
        teacher.write(&format!("work/{old}"), right.replace('+', "-").replace("sum", "max"));
        teacher.judge_with("work", &[]).refused().says(&format!("{new} and {old}")).says("--entry");
        teacher.judge_with("work", &["--entry", &new]).accepted();
        teacher.judge_with("work", &["--entry", &old]).verdict("WA");
        teacher.judge_with("work", &["--entry", "other"]).refused().says(&new);
    }
}

#[test]
fn an_edited_or_deleted_header_takes_effect() {
    needs!("g++");
    let teacher = Teacher::new();
    teacher.write("work/a.cpp", format!("#include \"sign.h\"\n{}", CPP.replace('+', "SIGN")));
    teacher.write("work/sign.h", "#define SIGN +");
    teacher.judge_with("work", &[]).accepted();
    teacher.write("work/sign.h", "#define SIGN -");
    teacher.judge_with("work", &[]).verdict("WA");
    std::fs::remove_file(teacher.path("work/sign.h")).unwrap();
    teacher.judge_with("work", &[]).verdict("CE").says("sign.h");
}

#[test]
fn a_cargo_project_with_its_own_library() {
    needs!("rustc");
    accept(&[
        ("Cargo.toml", "[package]\nname = \"my-sum\"\nedition = \"2021\""),
        ("src/main.rs", "fn main() { println!(\"{}\", my_sum::sum()); }"),
        (
            "src/lib.rs",
            "pub fn sum() -> i32 { std::io::read_to_string(std::io::stdin()).unwrap().split_whitespace().map(|n| n.parse::<i32>().unwrap()).sum() }",
        ),
    ]);
}
