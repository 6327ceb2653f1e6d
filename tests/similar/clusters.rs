//! Rings, students with many files, and the evidence against a pair.

use serde_json::{Value, json};

use crate::common::{Desk, lacks};
use crate::pairs;
use crate::programs::program;

fn report(desk: &Desk, more: &[&str]) -> Value {
    desk.minos(&[&["similar", "class", "--json"], more].concat()).exits(0).json()
}

#[test]
fn a_ring_never_hides_itself() {
    let in_c = |edit: usize| {
        let steps: String = (0..40)
            .map(|it| format!("  a[{it}] = b * {} + a[{}];\n", if it == edit { 999 } else { it * 7 }, it + 1))
            .collect();
        format!("int main() {{\n  int a[50], b = 2;\n{steps}}}\n")
    };
    // As all who use their language, and as most of the class; word for word, and each with an edit.
    for (size, is_edited, is_c) in [(5, false, true), (5, true, true), (9, true, false), (12, false, false)] {
        let desk = Desk::new();
        for student in 0..12 {
            let edit = if is_edited { student } else { 0 };
            match (student < size, is_c) {
                (true, true) => desk.write(&format!("class/ring{student}.c"), in_c(edit)),
                (true, false) => desk.write(
                    &format!("class/ring{student}.py"),
                    program(1..6, &format!("v{edit}_")) + &format!("x = {edit}"),
                ),
                _ => desk.write(
                    &format!("class/own{student}.py"),
                    program([100, 200].map(|it| it + student as u64), "a"),
                ),
            };
        }
        let clusters = report(&desk, &[])["clusters"].clone();
        let names = Vec::from_iter((0..size).map(|it| format!("ring{it}")));
        assert_eq!(
            (clusters.as_array().unwrap().len(), &clusters[0]["students"]),
            (1, &json!(names)),
            "{clusters}"
        );
    }
}

#[test]
fn attempts_and_a_ring_do_not_crowd_out_another_pair() {
    let desk = Desk::new();
    for (user, minute) in
        ["ana", "bo"].into_iter().flat_map(|user| (10..20).map(move |minute| (user, minute)))
    {
        desk.write(
            &format!("class/HW_{user}_attempt_2026-01-31-02-{minute}-33_a.py"),
            program(1..4, "a") + &format!("x = {minute}"),
        );
    }
    let ring = (0..9).map(|it| (format!("ring{it}"), program(11..14, "a")));
    for (user, work) in
        ring.chain([("cy".into(), program(21..24, "a")), ("di".into(), program(21..24, "b") + "print(b0)")])
    {
        desk.write(&format!("class/HW_{user}_attempt_2026-01-31-02-10-33_a.py"), work);
    }
    let listing = desk.minos(&["similar", "class"]).exits(0).stdout;
    assert!(
        listing.starts_with("cluster of 9: ring0; ring1") && listing.contains("cluster of 2: cy; di"),
        "{listing}"
    );
    let rows = |one: &str, other: &str| {
        listing.lines().filter(|line| line.contains(one) && line.contains(other)).count()
    };
    assert_eq!((rows("_ana_", "_bo_"), rows("_cy_", "_di_")), (1, 1), "{listing}");
}

#[test]
fn files_for_different_problems_are_never_paired() {
    for [first, second] in
        [["q1.py", "q2.py"], ["sum/main.py", "max/main.py"], ["NAME_maze.py", "NAME_jugs.py"]]
    {
        let desk = Desk::new();
        for (student, seeds) in [("ana", [1, 2]), ("bo", [2, 3]), ("cy", [4, 5]), ("di", [4, 5])] {
            for (name, seed) in [first, second].into_iter().zip(seeds) {
                desk.write(
                    &format!("class/{student}/{}", name.replace("NAME", student)),
                    program([seed, seed + 10], "a"),
                );
            }
        }
        let report = report(&desk, &[]);
        assert_eq!(report["clusters"].as_array().unwrap().len(), 1, "{report:#}");
        let (best, next) = (&report["pairs"][0], &report["pairs"][1]);
        assert!(
            best["students"] == json!(["cy", "di"]) && best["also"].as_array().unwrap().len() == 1,
            "{best}"
        );
        assert!(next["score"].as_f64() < Some(0.5), "{next}");
    }
}

#[test]
fn identical_tiny_programs_score_in_full() {
    let desk = Desk::new();
    desk.write_all(&[
        ("class/ana.py", "print(42)"),
        ("class/bo.py", "print(42)\n"),
        ("class/cy.py", &program([1], "a")),
    ]);
    assert_eq!(pairs(&desk, &["class"])[0], ("ana.py bo.py".into(), 1.0));
    assert_eq!(report(&desk, &[])["clusters"][0]["is_short"], true);
}

#[test]
fn rare_habits_and_wrong_outputs_are_evidence() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::with_sum();
    for (student, seed) in [("ana", 1), ("bo", 1), ("cy", 2), ("di", 3), ("ed", 4)] {
        let habits = if seed == 1 {
            "# recieve both numbres\ntotall  =( 1 )\nprint('teh anwser', 7)\n"
        } else {
            "print(0)\n"
        };
        desk.write(
            &format!("class/{student}.py"),
            format!("# add the numbers\n{}{habits}", program([seed], student)),
        );
    }
    desk.minos(&["grade", "class", "--problem", "sum", "--out", "out"]).exits(0);
    assert!(
        desk.read("out/overview.html")
            .contains("<a href=\"similar.html\">Similar submissions</a>: 1 cluster ")
    );
    assert!(
        desk.read("out/similar.html")
            .contains("The same wrong output: <code>sum, test sample/1: teh anwser 7</code>")
    );
    let evidence = report(&desk, &["--grades", "out"])["pairs"][0]["evidence"].clone();
    for (kind, text) in [
        ("comment", "recieve both numbres"),
        ("word", "anwser"),
        ("names", "totall"),
        ("layout", "totall··=(·1·)"),
    ] {
        assert!(
            evidence.as_array().unwrap().contains(&json!({ "kind": kind, "text": text })),
            "{kind}: {evidence}"
        );
    }
    assert!(
        evidence[0]["kind"] == "wrong_output" && !evidence.to_string().contains("add the numbers"),
        "{evidence}"
    );
}
