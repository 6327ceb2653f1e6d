//! The cache never outlives what went into it.

use std::fs;

use crate::common::{Desk, SUM_PY, assert_verdict, lacks};

#[test]
fn editing_or_deleting_a_checkers_header_takes_effect() {
    if lacks("gcc") || lacks("python3") {
        return;
    }
    let desk = Desk::with_sum();
    desk.write_all(&[
        (
            "sum/problem.toml",
            "title = \"Sum\"\n[programs]\nchecker = \"checker.c\"\nshared = [\"status.h\"]\n",
        ),
        ("sum/checker.c", "#include \"status.h\"\nint main(void) { return STATUS; }\n"),
        ("sum/status.h", "#define STATUS 42\n"),
    ]);
    assert_verdict(&desk.judge("sum", "a.py", SUM_PY), "AC");
    desk.write("sum/status.h", "#define STATUS 43\n");
    assert_verdict(&desk.judge("sum", "a.py", SUM_PY), "WA");
    fs::remove_file(desk.path("sum/status.h")).unwrap();
    desk.minos(&["judge", "sum", "a.py"]).exits(2).says("status.h");
}

#[test]
fn editing_a_generator_its_call_or_the_solver_takes_effect() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::new();
    let spec = |call: &str| {
        let programs = "[programs]\ngenerator = \"generator.py\"\nsolver = \"solver.py\"";
        format!(
            "title = \"T\"\n{programs}\n[[groups]]\nname = \"large\"\nstored = false\ntests.one = \"{call}\"\n"
        )
    };
    let expected =
        || desk.judge("p", "a.py", "print('?')")["tests"][0]["evidence"]["expected"]["text"].clone();
    desk.write_all(&[
        ("p/problem.toml", &spec("1")),
        ("p/generator.py", "import sys; print(sys.argv[1], 10)"),
        ("p/solver.py", SUM_PY),
    ]);
    assert_eq!(expected(), "11\n");
    desk.write("p/problem.toml", spec("2"));
    assert_eq!(expected(), "12\n");
    desk.write("p/generator.py", "import sys; print(sys.argv[1], 20)");
    assert_eq!(expected(), "22\n");
    desk.write("p/solver.py", "print(input())");
    assert_eq!(expected(), "2 20\n");
}

#[test]
fn two_judges_share_an_empty_cache() {
    if lacks("g++") {
        return;
    }
    let desk = Desk::new();
    let source = crate::common::repository().join("problems/jugs/solutions/accepted/bfs.cpp");
    let judge = || {
        let mut command = desk.command(&["judge", "jugs", source.to_str().unwrap()]);
        crate::common::run(command.env("MINOS_CACHE", desk.path("cache"))).exits(0);
    };
    std::thread::scope(|scope| {
        scope.spawn(judge);
        judge();
    });
}
