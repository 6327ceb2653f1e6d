//! Each feature of a setter's own problem, carried into a package.

use crate::common::{Desk, SUM_PY, assert_verdict, lacks, repository};
use crate::{KINDS, export};

const ONLY_SMALL_PY: &str = "print(sum(map(int, input().split())) % 10)\n";

#[test]
fn the_smallest_problem_exports_and_says_what_it_lacks() {
    if lacks("python3") {
        return;
    }
    for kind in KINDS {
        let desk = Desk::with_sum();
        let ran = export(&desk, "sum", kind, "My Sum", &[]).exits(0);
        ran.says("no input validator")
            .says("no statement")
            .says("an accepted solution")
            .says("rename `My Sum`");
        assert_eq!(desk.judge("My Sum", "a.py", SUM_PY)["time_limit_ms"], 1000);
        assert_eq!(desk.path("My Sum/.timelimit").exists(), kind == "icpc-legacy");
        export(&desk, "sum", kind, "sum.zip", &[]).exits(0);
        let mut zip = zip::ZipArchive::new(std::fs::File::open(desk.path("sum.zip")).unwrap()).unwrap();
        assert_eq!(std::io::read_to_string(zip.by_name(".timelimit").unwrap()).unwrap(), "1\n");
        assert_verdict(&desk.judge("My Sum", "a.py", SUM_PY), "AC");
        assert_verdict(&desk.judge("My Sum", "b.py", ONLY_SMALL_PY), "WA");
    }
}

#[test]
fn each_built_in_checker_keeps_its_rules() {
    if lacks("python3") {
        return;
    }
    for (checker, right, wrong) in [
        ("kind = \"tokens\"", "a   1.0 b", "A 1.0 b"),
        ("ignore_case = true", "A 1.0 B", "a 1 b"),
        ("tolerance = 0.01", "a 1.001 b", "a 1.1 b"),
        ("kind = \"exact\"", "a 1.0\\r\\nb", "a 1.0 \\nb"),
        ("kind = \"lines\"", "b \\n\\na 1.0", "b\\nb\\na 1.0"),
    ] {
        let desk = Desk::new();
        desk.write("p/problem.toml", format!("title = \"P\"\n[checker]\n{checker}\n"));
        desk.write_all(&[("p/tests/1.in", "0\n"), ("p/tests/1.ans", "a 1.0\nb\n")]);
        for kind in KINDS {
            export(&desk, "p", kind, kind, &[]).exits(0);
        }
        for problem in ["p", KINDS[0], KINDS[1]] {
            assert_verdict(&desk.judge(problem, "a.py", format!("print('{right}')")), "AC");
            assert_verdict(&desk.judge(problem, "a.py", format!("print('{wrong}')")), "WA");
        }
    }
}

#[test]
fn scoring_keeps_the_points_and_the_order_of_tests() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::with_sum();
    let groups = "[[groups]]\nname = \"small\"\npoints = 30\n[[groups]]\nname = \"mixed bag\"\npoints = 20\n\
        scoring = \"each\"\n[[groups]]\nname = \"secret\"\npoints = 50\n";
    desk.write("sum/problem.toml", format!("title = \"Sum\"\n{groups}"));
    for (name, number) in [("small/1", 1), ("mixed bag/2", 2), ("mixed bag/10", 10)] {
        desk.write(&format!("sum/tests/{name}.in"), format!("0 {number}\n"));
        desk.write(&format!("sum/tests/{name}.ans"), format!("{number}\n"));
    }
    desk.write_all(&[
        ("sum/solutions/accepted/a.py", SUM_PY),
        ("sum/solutions/wrong_answer/b.py", ONLY_SMALL_PY),
    ]);
    for (kind, label) in KINDS.into_iter().zip(["wrong_answer", "partially_accepted"]) {
        export(&desk, "sum", kind, kind, &["--scoring"]).exits(0);
        assert_eq!(desk.read(&format!("{kind}/data/secret/2-mixed_bag/2-10.in")), "0 10\n");
        assert_eq!(desk.read(&format!("{kind}/submissions/{label}/b.py")), ONLY_SMALL_PY);
        assert_eq!(desk.judge(kind, "a.py", SUM_PY)["score"], 100);
        assert_eq!(desk.judge(kind, "b.py", ONLY_SMALL_PY)["score"], 40);
        desk.minos(&["verify", kind]).exits(0);
    }
}

#[test]
fn a_solution_goes_along_only_if_its_label_holds_under_the_packages_limit() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::with_sum();
    desk.write("sum/problem.toml", "title = \"Sum\"\n[limits]\ntime = \"500ms\"\n");
    let slow = format!("import time\nwhile time.process_time() < 0.6: pass\n{SUM_PY}");
    desk.write_all(&[
        ("sum/solutions/accepted/a.py", SUM_PY),
        ("sum/solutions/accepted/slow.py", &slow),
        ("sum/solutions/accepted/b.js", "console.log(3)"),
        ("sum/solutions/time_limit_exceeded/slow.py", &slow),
        ("sum/solutions/time_limit_exceeded/endless.py", "while True: pass\n"),
    ]);
    let ran = export(&desk, "sum", "icpc", "out", &[]).exits(0);
    ran.says("2 solutions")
        .says("left out accepted/slow.py")
        .says("left out time_limit_exceeded/slow.py")
        .says("Python: accepted/b.js");
    assert!(desk.path("out/submissions/time_limit_exceeded/endless.py").exists());
}

#[test]
fn statements_lose_their_title_and_samples_and_keep_their_pictures() {
    let desk = Desk::with_sum();
    let statement = "# Sum & more\n\nAdd $a_1$ to `b_2`, 100% of **it**.\n\n![plan](art/plan.png)\n\n\
        |x|y|\n|-|-:|\n|#|2|\n\n```input\n1 2\n```\n\n```output\n3\n```\n\nEasy.\n";
    desk.write_all(&[("sum/statement.md", statement), ("sum/statement.zh.md", "# 求和\n\n加。\n")]);
    desk.write_all(&[("sum/art/plan.png", "picture"), ("sum/art/answer.png", "secret")]);
    for (kind, folder) in KINDS.into_iter().zip(["statement", "problem_statement"]) {
        export(&desk, "sum", kind, kind, &[]).exits(0);
        assert_eq!(desk.read(&format!("{kind}/{folder}/art/plan.png")), "picture");
        assert!(!desk.path(&format!("{kind}/{folder}/art/answer.png")).exists());
        assert!(
            desk.read(&format!("{kind}/problem.html")).contains("src=\"data:image/png;base64,cGljdHVyZQ==\"")
        );
        desk.minos(&["show", kind]).exits(0).says("Add a_1 to b_2, 100% of it.").says("  x  y\n  #  2\n");
    }
    let latex = desk.read("icpc/statement/problem.en.tex");
    assert!(latex.ends_with("\\end{tabular}\n\n\\nextsample\n\nEasy.\n"), "{latex}");
    assert!(desk.read("icpc/problem.yaml").contains("zh: 求和"));
    assert!(
        desk.read("icpc-legacy/problem_statement/problem.en.tex").starts_with("\\problemname{Sum \\& more}")
    );
}

#[test]
fn an_interactive_problem_keeps_its_labels() {
    if lacks("python3") {
        return;
    }
    let (desk, problem) = (Desk::new(), repository().join("docs/examples/dark-maze"));
    for kind in KINDS {
        export(&desk, problem.to_str().unwrap(), kind, kind, &[]).exits(0);
        assert!(desk.read(&format!("{kind}/problem.yaml")).contains("interactive"));
        desk.minos(&["verify", kind]).exits(0);
    }
}
