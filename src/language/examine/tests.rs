//! Entry points and names, which need no compiler to check.

use proptest::prelude::*;

use super::*;
use crate::language::Source;

const C_MAIN: &str = "int main() {}";

fn examine_from(files: &[(&str, &str)], entry: Option<&str>) -> Result<Program, Unjudgeable> {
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

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
    #[test]
    fn damaged_submissions_give_a_program_or_a_message(
        files in prop::collection::btree_map(
            "(é/|a/)?(a|É|-|\\.)?\\.(cpp|C|h|rs|java|kt|py|js|go|py\\.txt)",
            "(#include |#if|public class |void |fn |func |main\\(|import |\\./|é|a|\\.h|[\"'`{}/*\\\\\n“\u{a0} ]){0,20}",
            1..4,
        )
    ) {
        let files: Vec<(&str, &str)> = files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
        match examine_from(&files, None) {
            Ok(program) => {
                prop_assert!(names::check(&program.files).is_ok());
                prop_assert!(program.units.iter().all(|unit| program.files.iter().any(|file| file.name == *unit)));
            }
            Err(Unjudgeable(message)) => prop_assert!(message.contains(';')),
        }
    }
}
