//! Entry points and names, which need no compiler to check.

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::damage::{config, damage};
use crate::language::Source;

const C_MAIN: &str = "int main() {}";

fn examine_from(files: &[(&str, &str)], entry: Option<&str>) -> Result<Program, Fault> {
    let files = files.iter().map(|(name, text)| SourceFile::new(*name, *text)).collect();
    let submission = Submission { entry: entry.map(String::from), ..Source { files }.into() };
    Languages::built_in().unwrap().examine(&submission)
}

fn entry_of(files: &[(&str, &str)]) -> String {
    examine_from(files, None).unwrap().entry.unwrap()
}

fn refusal(files: &[(&str, &str)]) -> String {
    examine_from(files, None).unwrap_err().to_string()
}

#[test]
fn extensions_are_seen_through() {
    for (name, text, language) in [
        ("main.py.txt", "print()", "python"),
        ("main.py-1.TXT", "print()", "python"),
        ("main.cpp (2)", C_MAIN, "cpp"),
        ("MAIN.C", C_MAIN, "c"),
        ("main.C", "#include <iostream>\nint main() {}", "cpp"),
    ] {
        assert_eq!(examine_from(&[(name, text)], None).unwrap().language, language, "{name}");
    }
}

#[test]
fn a_compact_java_source_is_built_under_a_name_that_its_class_can_have() {
    let compact = "public void main() { IO.println(new Scanner(System.in).next()); }\nrecord Pair(int a) {}";
    for (stem, class) in [
        ("Sum", "Sum"),
        ("Sum-1", "Sum1"),
        ("1", "Main"),
        ("class", "Main"),
        ("Scanner", "Scanner_"),
        ("Pair", "Pair_"),
    ] {
        let units = examine_from(&[(&format!("{stem}.java"), compact)], None).unwrap().units;
        assert_eq!(units[0].rsplit('/').next().unwrap(), format!("{class}.java"));
    }
    let units = examine_from(&[("1.java", compact), ("Main.java", "class Main {}")], None).unwrap().units;
    assert!(units[0].ends_with("/Main_.java"), "{units:?}");
}

#[test]
fn a_main_that_is_hidden_or_conditional_is_no_rival() {
    let helper = "// int main() {}\nchar *s = \"main(\";\n#ifdef TEST\nint main() {}\n#endif\n";
    let program = examine_from(&[("a.cpp", helper), ("b.cpp", "signed\nmain () {}")], None).unwrap();
    assert_eq!(program.entry.unwrap(), "b.cpp");
    assert_eq!(program.units, ["a.cpp", "b.cpp"]);
}

#[test]
fn included_sources_and_rival_projects_are_not_compiled() {
    let main = "#include \"part.cpp\"\nint main() {}";
    let files =
        [("new/a.cpp", main), ("new/part.cpp", "int x;"), ("old/a.cpp", C_MAIN), ("old/util.cpp", "int x;")];
    assert!(refusal(&files).contains("new/a.cpp and old/a.cpp"));
    assert_eq!(examine_from(&files, Some("new/a.cpp")).unwrap().units, ["new/a.cpp"]);
}

#[test]
fn a_script_starts_in_the_file_that_acts_and_is_not_imported() {
    let files = [
        ("grid.py", "def f(): pass\nif __name__ == '__main__':\n    f()"),
        ("setup.py", "setup()"),
        ("solve.py", "from grid import f\nf()"),
        ("test_solve.py", "import solve\nrun()"),
        ("unused.py", "import re\nWORD = re.compile('a')\ndef g(): pass"),
    ];
    assert_eq!(entry_of(&files), "solve.py");
    assert_eq!(entry_of(&[("a.js", "require('./lib')"), ("lib/index.js", "exports.f = 1")]), "a.js");
}

#[test]
fn programs_in_two_languages_are_rivals() {
    assert!(refusal(&[("a.cpp", C_MAIN), ("gen.py", "print(1)")]).contains("a.cpp and gen.py"));
    assert_eq!(entry_of(&[("a.cpp", C_MAIN), ("doc/script.js", "document.write(1)")]), "a.cpp");
    assert_eq!(entry_of(&[("a.cpp", C_MAIN), ("util.py", "def f(): pass")]), "a.cpp");
}

#[test]
fn names_that_no_folder_can_hold_are_refused() {
    assert!(refusal(&[("../a.py", "print()")]).contains("plain relative"));
    assert!(refusal(&[("a.py", "print()"), ("a.py/b.py", "")]).contains("two different things"));
    assert!(refusal(&[(&format!("{}.py", "a".repeat(300)), "print()")]).contains("longer than"));
}

#[rustfmt::skip]
const PROJECTS: &[&[(&str, &str)]] = &[
    &[("a b/Main.cpp", "#include \"lib\\Grid.h\"\nint main() { fopen(\"in.txt\"); }"), ("lib/grid.h", "#if A\n#endif"), ("é.C", "int x;")],
    &[("src/main.rs", "mod a;\nfn main() { “a”; }"), ("src/a.rs", "fn f() {}"), ("Cargo.toml", "[package]\nedition = '2021'")],
    &[("Main-1.java", "package p;\npublic class Main { void main() { new B(); } }"), ("B (2).java", "class B {}")],
    &[("m/main_test.go", "package main\nfunc main() {}"), ("m/go.mod", "module m"), ("m/a/a.go", "package a"), ("b.txt", "")],
    &[("solve.py.txt", "from grid import f\nf()"), ("grid.py", "def f():\u{a0}pass")],
    &[("a.js", "require('./lib')"), ("lib/index.js", "exports.f = 1")],
    &[("1 a.kt", "fun main() {}")],
];
#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "/", ".", "{", "}", "'", "\"", "/*", "main(", "public class ", "import ", "#include \"", ".py", ".java", ".txt", "../",
];

#[test]
fn a_damaged_submission_gives_files_that_can_be_built_or_a_remedy() {
    let languages = Languages::built_in().unwrap();
    let edits = prop::collection::vec((any::<prop::sample::Index>(), any::<bool>(), damage(SCRAPS)), 1..3);
    let files = (select(PROJECTS), edits).prop_map(|(project, edits)| {
        let mut files = Vec::from_iter(project.iter().map(|&(name, text)| SourceFile::new(name, text)));
        for (which, in_name, damage) in edits {
            let file = which.get_mut(&mut files);
            match in_name {
                true => file.name = damage.to_text(&file.name),
                false => file.bytes = damage.to_bytes(&file.bytes),
            }
        }
        files
    });
    let language = prop::option::weighted(0.2, select(&["cpp", "java", "go", "python"][..]));
    proptest!(config(1500), |(files in files, language in language)| {
        let submission = Submission { language: language.map(String::from), ..Source { files }.into() };
        match languages.examine(&submission) {
            Ok(program) => {
                let names = Vec::from_iter(program.files.iter().map(|file| &file.name));
                // A build may use the room that a student's names must leave.
                let fault = names::check(&program.files).err().filter(|fault| !fault.with_flags().contains("longer than"));
                prop_assert!(fault.is_none(), "{names:?}");
                prop_assert!(names.iter().flat_map(|name| name.split('/')).all(|part| part.len() <= 255));
                prop_assert!(program.units.iter().chain(&program.entry).all(|unit| names.contains(&unit)));
            }
            Err(refusal) => prop_assert!(refusal.with_flags().contains("; "), "{refusal}"),
        }
    });
}
