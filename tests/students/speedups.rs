//! What makes builds fast is really used, and changes nothing of what a program means.

use crate::needs;
use crate::teacher::{JAVA, Teacher};

const ALL_HEADERS: &str = "#include <bits/stdc++.h>\n";
const MAIN: &str = "int main() { int a, b; std::cin >> a >> b; std::cout << a + b; }\n";

#[test]
fn the_precompiled_header_changes_no_meaning() {
    needs!("g++");
    // With -H, gcc marks a precompiled header that it takes with `!`.
    let teacher =
        Teacher::new().with_own_cache().with_languages("[languages.cpp]\nflags = ['-H', '-std=gnu++11']");
    let takes_it = |source: String| {
        teacher.judge("a.cpp", source).accepted().json["compile_log"].as_str().unwrap().starts_with("! ")
    };
    let taken: Vec<bool> =
        (0..4).map(|student| takes_it(format!("// {student}\n{ALL_HEADERS}{MAIN}"))).collect();
    assert_eq!(taken, [false, false, false, true]);

    assert!(takes_it(format!("{ALL_HEADERS}{ALL_HEADERS}{MAIN}")));
    assert!(!takes_it(format!("#define NDEBUG\n{ALL_HEADERS}int never = (assert(false), 0);\n{MAIN}")));
    teacher.judge("a.cpp", MAIN).verdict("CE");
}

#[test]
fn a_program_that_cannot_be_linked_statically_is_linked_as_usual() {
    needs!("gcc");
    let source = "#include <stdio.h>\nvoid _IO_cleanup(void) {}\nint main() { puts(\"42\"); }";
    Teacher::new().judge("a.c", source).accepted();
}

#[test]
fn java_starts_from_an_archive_once_a_class_is_large_enough() {
    needs!("javac");
    let teacher = Teacher::new().with_own_cache();
    for student in 0..4 {
        teacher.judge("Main.java", format!("// {student}\n{JAVA}")).accepted();
    }
    let flags = "java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments().toString()";
    let check = format!(
        "if ({flags}.contains(\"java.jsa\") && System.getProperty(\"java.vm.info\").contains(\"sharing\")) System.out"
    );
    teacher.judge("Main.java", JAVA.replace("System.out", &check)).accepted();
}
