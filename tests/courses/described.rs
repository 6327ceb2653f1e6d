//! Problems whose input is described, and classes that test their tests.

use std::process::Command;

use crate::common::{Desk, lacks, run};
use crate::example;

const IGNORES_TIES: &str = "input()\nprint(sorted(set(map(int, input().split())))[-2:][0])\n";
const GRAPH: &str = r#"title = "Graph"
[input]
layout = """
t
repeat t:
    n m
    p[n]
    repeat m: u v w
repeat 0..3 until end: op note
"""
[input.values]
t = "int 1..3"
n = "int 2..6 total=10"
m = "int n-1..9"
p = "int 1..n permutation"
u = "int 1..n"
v = "int 1..n"
w = "float -1..1 digits=2"
op = "one of push pop"
note = "text 1..9"
[input.graphs]
"u v" = "connected simple"
[programs]
solver = "solver.py"
[[groups]]
name = "all"
generate = 6
"#;

/// The largest of three, with one test that has no tie and no negative number.
fn weakly_tested() -> Desk {
    let desk = Desk::new();
    let values: String = ["a", "b", "c"].map(|name| format!("{name} = \"int -99..99\"\n")).concat();
    let spec = format!(
        "title = \"Max\"\n[programs]\nsolver = \"right.c\"\n[input]\nlayout = \"a b c\"\n[input.values]\n{values}"
    );
    let program = |result: &str| {
        format!(
            "#include <stdio.h>\n#define M(x, y) (x > y ? x : y)\nint main() {{ int a, b, c; scanf(\"%d%d%d\", &a, &b, &c); printf(\"%d\\n\", {result}); }}"
        )
    };
    desk.write_all(&[
        ("p/problem.toml", &spec),
        ("p/right.c", &program("M(a, M(b, c))")),
        ("p/tests/1.in", "1 3 2\n"),
        ("p/tests/1.ans", "3\n"),
        ("class/ada.c", &program("M(c, M(b, a))")),
        ("class/bo.c", &program("a > b && a > c ? a : b > a && b > c ? b : c")),
        ("class/cy.c", &program("M(0, M(a, M(b, c)))")),
    ]);
    desk
}

#[test]
fn a_description_and_a_solver_make_a_verified_problem() {
    if lacks("python3") {
        return;
    }
    let desk = example("described");
    desk.minos(&["gen", "p"]).exits(0).says("25 tests");
    assert_eq!(desk.read("p/tests/small/auto-01.in"), "2\n-1000000 -1000000\n");
    desk.minos(&["show", "p"]).exits(0).says("2 ≤ n ≤ 1000").says("2 ≤ n ≤ 8");

    desk.write("ties.py", IGNORES_TIES);
    let found = desk
        .minos(&["stress", "p", "ties.py", "--json", "--no-hidden-tests", "--save"])
        .exits(1)
        .says("test small/stress-");
    let mut numbers = Vec::from_iter(
        found.json()["input"].as_str().unwrap().split_whitespace().map(|it| it.parse::<i32>().unwrap()),
    );
    numbers.sort();
    assert!(numbers == [0, 1, 1, 3] || numbers == [-1, 0, 0, 3], "{numbers:?}");

    desk.write("p/tests/small/long.in", "9\n1 2 3 4 5 6 7 8 9\n");
    desk.minos(&["gen", "p"])
        .exits(2)
        .says("small/long")
        .says("line 1: n = 9 is above its greatest, 8, for its group");
    std::fs::remove_file(desk.path("p/tests/small/long.in")).unwrap();
    desk.edit("p/problem.toml", "-10^6..", "-10^5..");
    desk.minos(&["gen", "p", "--check"]).exits(1).says("small/auto-01: is now generated differently");
    desk.edit("p/problem.toml", "int 2..8", "int 1..8");
    desk.minos(&["gen", "p"]).exits(2).says("`values` allow an input that the description does not");
    desk.edit("p/problem.toml", "int 1..8", "int 2..k");
    desk.minos(&["gen", "p"])
        .exits(2)
        .says("problem.toml: group `small`: values.n: `k` is not an earlier value");
}

#[test]
fn a_validator_filters_further_and_bounds_must_be_reached() {
    if lacks("gcc") {
        return;
    }
    let desk = weakly_tested();
    desk.minos(&["verify", "p", "--only", "bounds"]).exits(1).says("no test has c = -99");
    desk.edit(
        "p/problem.toml",
        "[input]",
        "validator = \"even.c\"\n[[groups]]\nname = \"tests\"\ngenerate = 9\n[input]",
    );
    desk.write(
        "p/even.c",
        "#include <stdio.h>\nint main() { int a; scanf(\"%d\", &a); return a % 2 && a != 1 ? 43 : 42; }",
    );
    desk.minos(&["gen", "p"]).exits(0);
    for number in 1..=9 {
        let first: i32 = desk
            .read(&format!("p/tests/tests/auto-0{number}.in"))
            .split(' ')
            .next()
            .unwrap()
            .parse()
            .unwrap();
        assert!(first % 2 == 0 || first == 1);
    }
}

#[test]
fn the_exported_validator_agrees_with_minos() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write_all(&[("p/problem.toml", GRAPH), ("p/solver.py", "print(input())")]);
    desk.minos(&["export", "p", "--to", "icpc", "--out", "out"]).exits(0);
    assert!(desk.read("out/statement/problem.en.tex").contains("permutation"));
    let validate = |path: &str| {
        let input = std::fs::File::open(desk.path(path)).unwrap();
        run(Command::new("python3").arg(desk.path("out/input_validators/described.py")).stdin(input)).status
    };
    let tests = walkdir::WalkDir::new(desk.path("out/data")).into_iter().map(|it| it.unwrap().into_path());
    let inputs = Vec::from_iter(tests.filter(|path| path.extension().is_some_and(|it| it == "in")));
    assert!(inputs.len() == 6 && inputs.iter().all(|path| validate(path.to_str().unwrap()) == Some(42)));
    let good = "1\n3 2\n2 1 3\n1 2 0.5\n3 2 -1.00\npop a b\n";
    for (old, new) in [
        ("", ""),
        ("2 1 3", "2 2 3"),
        ("3 2 -", "2 1 -"),
        ("0.5", "0.505"),
        ("pop", "peek"),
        ("2\n2", "2 \n2"),
        ("a b", ""),
    ] {
        desk.write_all(&[("one.in", &good.replacen(old, new, 1)), ("one.txt", "1\n")]);
        let is_valid = desk.minos(&["check", "p", "one.in", "one.txt"]).status == Some(0);
        assert_eq!((validate("one.in") == Some(42), is_valid), (old.is_empty(), old.is_empty()), "{new}");
    }
}

#[test]
fn grading_lists_those_who_pass_but_are_wrong_and_its_command_catches_them() {
    if lacks("gcc") {
        return;
    }
    let desk = weakly_tested();
    let grade = || desk.minos(&["grade", "class", "--problem", "p", "--out", "out"]).exits(0);
    let ran = grade().says("2 students passed every test with a wrong program");
    assert_eq!(desk.read("out/grades.csv").matches(",100,").count(), 3);
    let overview = desk.read("out/overview.html");
    let section =
        overview.split("Pass every test, but are wrong").nth(1).unwrap().split("</section>").next().unwrap();
    assert!(
        section.contains("bo.html")
            && section.contains("<pre>-1 -1 -1</pre>")
            && !section.contains("ada.html"),
        "{section}"
    );
    assert!(!desk.read("out/feedback/cy.html").contains("-1 -1"));

    let command = ran.stdout.lines().find_map(|line| line.trim().strip_prefix("minos ")).unwrap();
    desk.minos(&Vec::from_iter(command.split(' '))).exits(0).says("added the test");
    let again = grade().says("2 grades changed");
    assert!(!again.stdout.contains("wrong program") && !desk.path("out/new-tests/p/1.in").exists());
}

#[test]
fn a_setter_verifies_against_a_class() {
    if lacks("gcc") {
        return;
    }
    let desk = weakly_tested();
    let verify = ["verify", "p", "--only", "class", "--against", "class"];
    desk.minos(&[&verify[..], &["--save"]].concat())
        .exits(1)
        .says("2 of the 3 programs that pass")
        .says("saved as class-");
    desk.minos(&verify).exits(0).says("0 of the 1 program");
}

#[test]
fn a_new_test_goes_to_a_group_whose_bounds_it_meets() {
    let desk = Desk::new();
    desk.minos(&["new", "jugs", "--from", "jugs"]).exits(0);
    let add = |problem: &str, input: &str, more: &[&str]| {
        desk.write("new.in", input);
        desk.minos(&[&["gen", problem, "--add", "new.in"], more].concat())
    };
    for (input, group) in [
        ("2 7 1\n", "small"),
        ("2 37 1\n", "medium"),
        ("2 77 1\n", "full"),
        ("2 7 8\n", "edge"),
        ("2 7 0\n", "edge"),
    ] {
        add("jugs", input, &[]).exits(0).says(&format!("test {group}/added-"));
    }
    add("jugs", "2 78 1\n", &["--group", "small"]).exits(2).says("m = 78 is above its greatest, 10");
    // These groups state no bounds, so those of their tests count.
    let spec = desk.read("jugs/problem.toml");
    desk.write(
        "jugs/problem.toml",
        String::from_iter(spec.split_inclusive('\n').filter(|line| !line.contains("max(n, m)\""))),
    );
    add("jugs", "3 8 2\n", &[]).exits(0).says("test small/added-");
    add("jugs", "3 88 2\n", &[]).exits(0).says("test full/added-");
}
