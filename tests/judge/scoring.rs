//! Order, groups and points.

use serde_json::{Value, json};

use crate::common::{Desk, assert_verdict, lacks};

/// Echoes its input, unless that tells it how to fail.
const OBEDIENT: &str = "import time\nword = input()\nif word == 'slow-wrong': time.sleep(0.3)\n\
                        assert word != 'crash'\nprint('?' if 'wrong' in word else word)\n";

fn problem(spec: &str, tests: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.toml", format!("title = \"Echo\"\n{spec}"));
    for (name, word) in tests {
        desk.write_all(&[(&format!("p/tests/{name}.in"), word), (&format!("p/tests/{name}.ans"), word)]);
    }
    desk.write("a.py", OBEDIENT);
    desk
}

fn judge(desk: &Desk, flags: &[&str]) -> Value {
    desk.minos(&[&["judge", "p", "a.py", "--json"], flags].concat()).json()
}

fn names(judgement: &Value) -> Vec<&str> {
    judgement["tests"].as_array().unwrap().iter().map(|test| test["name"].as_str().unwrap()).collect()
}

#[test]
fn the_first_failure_in_test_order_decides_whatever_the_jobs() {
    if lacks("python3") {
        return;
    }
    let spec =
        "[[groups]]\nname = \"z\"\npoints = 30\n[[groups]]\nname = \"a\"\npoints = 70\nscoring = \"each\"\n";
    let tests = [("z/2", "slow-wrong"), ("z/10", "crash"), ("a/1", "x"), ("a/2", "crash"), ("sample/1", "x")];
    let desk = problem(spec, &tests);
    for jobs in ["1", "2", "8"] {
        let judgement = judge(&desk, &["--jobs", jobs]);
        assert_verdict(&judgement, "WA");
        assert_eq!(names(&judgement), ["sample/1", "z/2", "a/1", "a/2"]);
        assert_eq!((&judgement["score"], &judgement["max_score"]), (&json!(35), &json!(100)));
    }
    assert_eq!(names(&judge(&desk, &["--all"])), ["sample/1", "z/2", "z/10", "a/1", "a/2"]);
}

#[test]
fn without_groups_each_test_but_the_samples_earns_an_equal_share() {
    if lacks("python3") {
        return;
    }
    let desk = problem("", &[("1", "x"), ("deep/er/1", "y"), ("sample/1", "z")]);
    assert_eq!(judge(&desk, &[])["score"], json!(100));
    desk.write_all(&[("p/tests/0.in", "wrong"), ("p/tests/0.out", "right")]);
    assert_eq!(judge(&desk, &[])["score"], json!(66.666667));
}
