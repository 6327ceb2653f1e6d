//! Scores in ICPC packages.

use serde_json::{Value, json};

use crate::common::{Desk, lacks};
use crate::package;

/// The score of a program that is wrong on just these inputs, which is the same with `--all`.
fn score(desk: &Desk, wrong_on: &str) -> Value {
    let source = format!("word = input(); print('?' if word in '{wrong_on}' else word)");
    let score = desk.judge("p", "a.py", source)["score"].clone();
    assert_eq!(desk.minos(&["judge", "p", "a.py", "--json", "--all"]).json()["score"], score);
    score
}

const TESTS: [(&str, &str); 5] = [
    ("sample/1", "s\n"),
    ("secret/g1/1", "a\n"),
    ("secret/g1/2", "b\n"),
    ("secret/g2/1", "c\n"),
    ("secret/g2/2", "d\n"),
];

#[test]
fn legacy_groups_inherit_break_and_combine() {
    if lacks("python3") {
        return;
    }
    let desk = package("type: scoring", &TESTS);
    desk.write_all(&[
        ("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample"),
        ("p/data/secret/g1/testdata.yaml", "accept_score: 30\ngrader_flags: min"),
        ("p/data/secret/g2/testdata.yaml", "accept_score: 35\non_reject: break\ngrader_flags: sum"),
    ]);
    assert_eq!(
        ["", "s", "b", "c", "d"].map(|wrong| score(&desk, wrong)),
        [100, 100, 70, 30, 65].map(Value::from)
    );
    desk.write("p/data/secret/testdata.yaml", "on_reject: break");
    assert_eq!(score(&desk, "a"), json!(0));
    desk.write("p/data/secret/testdata.yaml", "grader_flags: max");
    assert_eq!(["", "c"].map(|wrong| score(&desk, wrong)), [70, 30].map(Value::from));
}

#[test]
fn new_groups_aggregate_and_depend_on_each_other() {
    if lacks("python3") {
        return;
    }
    let desk = package("problem_format_version: 2025-09\ntype: scoring", &TESTS);
    desk.write_all(&[
        ("p/data/secret/g1/test_group.yaml", "max_score: 20"),
        (
            "p/data/secret/g2/test_group.yaml",
            "max_score: 80\nscore_aggregation: sum\nrequire_pass: [sample, secret/g1]",
        ),
    ]);
    assert_eq!(["", "s", "b", "c"].map(|wrong| score(&desk, wrong)), [100, 20, 0, 60].map(Value::from));
}

#[test]
fn a_validator_gives_partial_scores() {
    if lacks("python3") {
        return;
    }
    let validator = |file: &str, score| {
        format!("import sys; open(sys.argv[3] + '{file}', 'w').write('{score}'); exit(42)")
    };
    let legacy = package("type: scoring\nvalidation: custom score", &TESTS[1..3]);
    legacy.write("p/data/testdata.yaml", "range: 0 10\ngrader_flags: avg");
    legacy.write("p/output_validators/v.py", validator("score.txt", 7.5));
    assert_eq!(score(&legacy, ""), json!(7.5));
    let new = package("problem_format_version: 2025-09\ntype: scoring", &TESTS);
    new.write("p/output_validator/v.py", validator("score_multiplier.txt", 0.25));
    assert_eq!(score(&new, ""), json!(25));
}

#[test]
fn a_failure_bars_a_whole_chain_of_groups() {
    if lacks("python3") {
        return;
    }
    let desk = package("problem_format_version: 2025-09\ntype: scoring", &TESTS);
    desk.write_all(&[
        ("p/data/secret/g1/test_group.yaml", "max_score: 20\nrequire_pass: sample"),
        ("p/data/secret/g2/test_group.yaml", "max_score: 80\nrequire_pass: secret/g1"),
    ]);
    assert_eq!(["", "s", "c"].map(|wrong| score(&desk, wrong)), [100, 0, 20].map(Value::from));
}
