//! What works in the student's own folder works here, and a failure of C gets its line.

use serde_json::Value;

use crate::common::{Desk, SUM_PY, assert_verdict, run};
use crate::needs;

fn judge_in(desk: &Desk, level: &str, files: &[(&str, &str)]) -> Value {
    let _ = std::fs::remove_dir_all(desk.path("work"));
    files.iter().for_each(|(name, text)| drop(desk.write(&format!("work/{name}"), text)));
    run(desk.command(&["judge", "sum", "work", "--json"]).env("MINOS_ISOLATION", level)).json()
}

fn accept(files: &[(&str, &str)]) {
    assert_verdict(&judge_in(&Desk::with_sum(), "landlock", files), "AC");
}

fn hints(name: &str, source: &str) -> String {
    let judgement = Desk::with_sum().judge("sum", name, source);
    format!("{} {}", judgement["tests"][0]["hints"], judgement["compile_log"])
}

#[test]
fn data_files_are_found_from_the_source_and_from_above_it() {
    needs!("python3");
    let reads = |path: &str| format!("assert open({path}, 'rb').read() == b'0\\r\\n'\n{SUM_PY}");
    accept(&[("hw/src/main.py", &reads("'zero.txt'")), ("hw/src/zero.txt", "0\r\n")]);
    accept(&[("hw/src/main.py", &reads("'data/zero.txt'")), ("hw/data/zero.txt", "0\r\n")]);
    accept(&[("main.py", &reads("__file__.replace('main.py', 'zero.txt')")), ("zero.txt", "0\r\n")]);

    let desk = Desk::with_sum();
    desk.write("zero.txt", "0\r\n");
    assert_verdict(&desk.judge("sum", "main.py", reads("'zero.txt'")), "RTE");
}

#[test]
fn a_sent_input_file_costs_nothing() {
    needs!("python3");
    let source = format!("import os, sys\nif os.path.exists('in.txt'): sys.stdin = open('in.txt')\n{SUM_PY}");
    accept(&[("main.py", &source), ("in.txt", "1 2\n")]);
}

#[test]
fn java_has_its_resources_and_temporary_files() {
    needs!("javac");
    let main = "package app; import java.util.*; public class Main { public static void main(String[] a) throws Exception {
        java.io.File.createTempFile(\"abc\", null); java.nio.file.Files.createTempDirectory(\"d\");
        Scanner in = new Scanner(System.in);
        int zero = new Scanner(Main.class.getResourceAsStream(\"/zero.txt\")).nextInt();
        zero += new Scanner(Main.class.getResourceAsStream(\"near.txt\")).nextInt();
        System.out.println(in.nextInt() + in.nextInt() + zero); } }";
    accept(&[
        ("src/main/java/app/Main.java", main),
        ("src/main/java/app/near.txt", "0"),
        ("src/main/resources/zero.txt", "0"),
    ]);
}

#[test]
fn temporary_files_and_thread_pools_need_no_shared_folder() {
    needs!("gcc", "g++", "python3");
    let c = "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); FILE *f = tmpfile();\n\
             fprintf(f, \"%d\", a + b); rewind(f); fscanf(f, \"%d\", &a); printf(\"%d\\n\", a); }";
    accept(&[("a.c", c)]);
    accept(&[("a.cpp", c)]);
    let pool = "from multiprocessing.pool import ThreadPool\nwith ThreadPool(2) as pool: print(sum(pool.map(int, input().split())))";
    accept(&[("a.py", pool)]);
    let named = format!("open('/tmp/minos-note', 'w').write('a')\n{SUM_PY}");
    assert_eq!(judge_in(&Desk::with_sum(), "landlock", &[("a.py", &named)])["lack"]["cause"], "/tmp");
}

#[test]
fn the_fast_link_never_costs_points() {
    needs!("gcc");
    // Only a dynamic program has an interpreter, whose address this is.
    let source = "#include <stdio.h>\n#include <sys/auxv.h>\n\
                  int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", getauxval(AT_BASE) ? a + b : 0); }";
    assert_verdict(&Desk::with_sum().judge("sum", "a.c", source), "AC");
}

#[test]
fn old_and_new_c_both_compile() {
    needs!("gcc");
    accept(&[(
        "a.c",
        "typedef int bool;\nmain() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }",
    )]);
    accept(&[(
        "a.c",
        "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b + 0'0); }",
    )]);
}

#[test]
fn a_crash_or_an_overflow_gets_its_line_and_cause() {
    needs!("gcc", "g++");
    let c = |body: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main() {{ int a, b; scanf(\"%d %d\", &a, &b);\n{body}\n}}"
        )
    };
    for (name, source, expected) in [
        ("my file.c", c("int *volatile p = 0; *p = a;"), "my file.c:4: store to null pointer"),
        (
            "a.c",
            c("int *p = malloc(4); p[b] = 1; printf(\"%d\", p[b]);"),
            "a.c:4: an access outside allocated",
        ),
        ("a.c", c("printf(\"%d\", b * 2000000000);"), "a.c:4: signed integer overflow"),
        ("a.c", c("printf(\"%d\", b / (a - 1));"), "a.c:4: division by zero"),
        (
            "a.c",
            format!("int f(int a) {{ if (a > 5) return 1;\n}}\n{}", c("printf(\"%d\", 9 + f(a));")),
            "a.c:2",
        ),
        (
            "a.cpp",
            format!("#include <vector>\n{}", c("std::vector<int> v; v[a] = b; printf(\"%d\", v[1]);")),
            "a.cpp:5: an index is past",
        ),
    ] {
        let hints = hints(name, &source);
        assert!(hints.contains(expected), "no `{expected}` in {hints}");
    }
    assert!(hints("a.c", &c("printf(\"%d\", a - b);")).starts_with("null"));
}

#[test]
fn hints_fit_the_failure() {
    needs!("gcc", "javac", "python3");
    assert!(hints("a.c", "#include <conio.h>\nint main() {}").contains("conio.h exists only on Windows"));
    let scanners = "import java.util.*; class A { public static void main(String[] a) {
        System.out.println(new Scanner(System.in).nextInt() + new Scanner(System.in).nextInt()); } }";
    assert!(hints("A.java", scanners).contains("more than one Scanner"));
    let caught = "import sys\ntry: import nothing\nexcept ImportError as error: print(error, file=sys.stderr)\nprint(0)";
    assert!(hints("a.py", caught).starts_with("null"));
}

#[test]
fn invisible_characters_show() {
    needs!("python3");
    let desk = Desk::with_sum();
    desk.write("a.py", "print('3\\u200b\\u00a0 ')");
    let ran = desk.minos(&["judge", "sum", "a.py"]).says("+ 3\\u{200b}\\u{a0}␣");
    assert!(!ran.stdout.contains('\u{200b}'));
}
