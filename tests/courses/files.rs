//! Named files, arguments, statuses, outputs, bare folders, required groups, processes and testlib.

use crate::common::{Desk, SUM_PY, assert_verdict, lacks, zip};
use crate::{example, judge, verdicts};

#[test]
fn each_example_passes_verify_and_its_students_copy_judges() {
    if lacks("python3") || lacks("gcc") {
        return;
    }
    for (kind, solution) in
        [("files", "sum.py"), ("arguments", "shout.py"), ("provided", "larger.c"), ("suite", "calc.py")]
    {
        let desk = example(kind);
        desk.minos(&["verify", "p", "--budget", "1s"]).exits(0);
        desk.minos(&["export", "p", "--to", "student", "--out", "copy"]).exits(0);
        desk.minos(&["judge", "copy", &format!("p/solutions/accepted/{solution}")]).exits(0);
    }
    for kind in ["outputs", "interactive", "command"] {
        example(kind).minos(&["verify", "p", "--budget", "1s"]).exits(0);
    }
}

#[test]
fn named_files_take_the_place_of_the_streams() {
    if lacks("python3") {
        return;
    }
    let desk = example("files");
    let printed =
        judge(&desk, &[("a.py", "print(sum(map(int, open('sum.in').read().split())))"), ("sum.out", "3\n")]);
    assert_eq!(verdicts(&printed), ["WA"; 3], "a sent file counted as output");
    assert!(printed["tests"][0]["hints"][0].as_str().unwrap().contains("must write sum.out"));
    assert_eq!(verdicts(&judge(&desk, &[("a.py", SUM_PY)])), ["RTE"; 3]);
}

#[test]
fn the_status_and_each_expected_file_count() {
    if lacks("python3") {
        return;
    }
    let desk = example("arguments");
    let right = desk.read("p/solutions/accepted/shout.py");
    for (old, new, expected, said) in [
        ("exit(2)", "exit(0)", ["AC", "WA", "AC"], "where 2 is right"),
        ("exit(2)", "exit(1)", ["AC", "RTE", "AC"], "status 1"),
        ("upper", "lower", ["WA", "AC", "WA"], "to.txt: line 1"),
        ("sys.argv[2]", "'other'", ["WA", "AC", "WA"], "left no such file"),
    ] {
        let judgement = judge(&desk, &[("a.py", &right.replace(old, new)), ("to.txt", "HELLO\n")]);
        assert!(verdicts(&judgement) == expected && judgement.to_string().contains(said), "{judgement:#}");
    }
    desk.write("p/tests/secret/missing.status", "two");
    desk.minos(&["judge", "p", "work"]).exits(2).says("missing.status: is not an exit status");
}

#[test]
fn outputs_are_matched_to_their_tests_and_never_guessed() {
    let desk = example("outputs");
    assert_eq!(judge(&desk, &[("mine/small.out", "\u{feff}42\r\n")])["score"], 50);
    desk.write_all(&[("p/tests/more/small.in", "1 1\n"), ("p/tests/more/small.ans", "2\n")]);
    assert_eq!(verdicts(&judge(&desk, &[("small.out", "42"), ("more/small.out", "2")])), ["AC", "WA", "AC"]);
    desk.write_all(&[("work/a/large.out", "1"), ("work/b/large.out", "2"), ("a.py", SUM_PY)]);
    desk.minos(&["judge", "p", "work"]).exits(2).says("are both for test large");
    desk.minos(&["judge", "p", "a.py"]).exits(2).says("large.out");

    desk.write("class/ana/small.out", "42");
    desk.minos(&["grade", "--problem", "p", "class", "--out", "out"]).exits(0);
    assert!(desk.read("out/grades.csv").contains("ana,ana,33.33"));
    desk.minos(&["export", "p", "--to", "student", "--out", "copy"]).exits(0);
    assert!(desk.path("copy/attachments/inputs/large.in").exists() && !desk.path("copy/tests").exists());

    let yaml = "problem_format_version: 2025-09\nname: Sums\ntype: submit-answer";
    desk.write_all(&[
        ("q/problem.yaml", yaml),
        ("q/data/secret/1.in", "40 2\n"),
        ("q/data/secret/1.ans", "42\n"),
    ]);
    assert_verdict(&desk.judge("q", "1.out", "42"), "AC");
}

#[test]
fn a_bare_folder_or_zip_of_tests_is_a_problem() {
    if lacks("python3") {
        return;
    }
    let (desk, files) =
        (Desk::new(), [("bare/1.in", "1 2"), ("bare/1.out", "3"), ("bare/2.in", "2 2"), ("bare/2.out", "4")]);
    desk.write_all(&files);
    desk.write("bare.zip", zip(&files));
    for problem in ["bare", "bare.zip"] {
        assert_eq!(desk.judge(problem, "a.py", "print(3)")["score"], 50);
    }
}

#[test]
fn a_group_earns_only_after_those_that_it_requires() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::with_sum();
    desk.write("sum/problem.toml", "title = 'Sum'\n[[groups]]\nname = 'secret'\nrequires = ['sample']");
    assert_eq!(
        [SUM_PY, "print(42)"].map(|source| desk.judge("sum", "a.py", source)["score"].clone()),
        [100, 0]
    );
    desk.edit("sum/problem.toml", "'sample'", "'smaple'");
    desk.minos(&["judge", "sum", "a.py"]).exits(2).says("did you mean `sample`");
}

#[test]
fn a_problem_may_allow_processes() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::with_sum();
    let source = "import multiprocessing\nwith multiprocessing.Pool(2) as pool: print(sum(pool.map(int, input().split())))";
    assert_verdict(&desk.judge("sum", "a.py", source), "RTE");
    desk.write("sum/problem.toml", "title = 'Sum'\n[limits]\nprocesses = true\ntime = '200ms'");
    assert_verdict(
        &desk.judge("sum", "a.py", "import os\nif os.fork() == 0:\n    while True: pass\nos.wait()"),
        "TLE",
    );
    desk.edit("sum/problem.toml", "200ms", "2s");
    assert_verdict(&desk.judge("sum", "a.py", source), "AC");
}

#[test]
fn a_testlib_program_is_called_by_its_protocol_or_named() {
    if lacks("python3") || lacks("g++") {
        return;
    }
    let desk = Desk::with_sum();
    let checker =
        "#include \"testlib.h\"\nint main(int, char **files) { return first(files[2]) != first(files[3]); }";
    desk.write_all(&[
        ("sum/problem.toml", "title = 'Sum'\n[programs]\nchecker = 'check.cpp'\n"),
        ("sum/check.cpp", checker),
    ]);
    desk.write("a.py", SUM_PY);
    desk.minos(&["judge", "sum", "a.py"]).exits(2).says("needs testlib.h");
    desk.write(
        "sum/testlib.h",
        "#include <fstream>\nint first(char *file) { int n = 0; std::ifstream(file) >> n; return n; }",
    );
    desk.edit("sum/problem.toml", "checker =", "shared = ['testlib.h']\nchecker =");
    desk.minos(&["judge", "sum", "a.py"]).exits(2).says("it is written for testlib");
    desk.edit("sum/problem.toml", "shared = ['testlib.h']", "protocol = 'testlib'");
    assert_verdict(&desk.judge("sum", "a.py", SUM_PY), "AC");
    assert_verdict(&desk.judge("sum", "a.py", "print(3)"), "WA");
}
