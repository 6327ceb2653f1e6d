//! A problem with a damaged file is read with sound limits and scores, or refused.

use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;

use super::{TimeLimit, load};
use crate::damage::{config, damage};
use crate::files::GIB;

const NATIVE: &str = "title = 'Sum'\n[limits]\ntime = '1s'\nmemory = '256MiB'\n[checker]\ntolerance = 1e-6\n\
    [[groups]]\nname = 'a'\npoints = 30\n[[groups]]\nname = 'b'\npoints = 70\n";
const POLYGON: &str = r#"<problem><judging><testset name="tests">
<time-limit>1500</time-limit><memory-limit>268435456</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method="manual" group="1" points="10"/></tests>
<groups><group name="1" points="10" points-policy="complete-group"/></groups></testset></judging>
<assets><checker type="testlib"><source path="check.py" type="python.3"/></checker></assets></problem>"#;
const ICPC_TESTS: &[&str] =
    &["data/secret/a/1.in", "data/secret/a/1.ans", "data/secret/b/1.in", "data/secret/b/1.ans"];
const SCRAPS: &[&str] = &["\n", "  ", ":", "=", "[", "]", "'", "-", "0", "00000", "%", "..", "a", "b"];

/// `specs` are the files that are damaged, and `others` are those that must only exist.
fn check(specs: &'static [(&str, &str)], others: &[&str]) {
    let root = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| {
        let path = root.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    };
    others.iter().for_each(|name| write(name, b"1\n"));
    specs.iter().for_each(|(name, text)| write(name, text.as_bytes()));
    load(root.path()).unwrap();
    let file =
        (select(specs), damage(SCRAPS)).prop_map(|((name, sound), it)| (name, sound, it.to_text(sound)));
    proptest!(config(200), |((name, sound, text) in file)| {
        write(name, text.as_bytes());
        let loaded = load(root.path());
        write(name, sound.as_bytes());
        match loaded {
            Ok(problem) => {
                let (TimeLimit::Given(time) | TimeLimit::Derived { step: time, .. }) = problem.limits.time;
                prop_assert!(!time.is_zero() && time <= Duration::from_secs(600));
                prop_assert!((1..=64 * GIB).contains(&problem.limits.memory));
                let points = problem.tests.iter().map(|test| test.points).chain([problem.max_score()]);
                prop_assert!(points.clone().all(f64::is_finite), "{:?}", Vec::from_iter(points));
            }
            Err(error) => {
                let (message, folder) = (format!("{error:#}"), crate::files::name_of(root.path()));
                prop_assert!(message.contains(&folder), "the file is not named: {message}");
            }
        }
    });
}

#[test]
fn a_native_problem() {
    check(&[("problem.toml", NATIVE)], &["tests/a/1.in", "tests/a/1.ans", "tests/b/1.in", "tests/b/1.ans"]);
}

#[test]
fn a_legacy_icpc_package() {
    let specs = &[
        ("problem.yaml", "type: scoring\nlimits:\n  memory: 256\nvalidator_flags: float_tolerance 1e-6\n"),
        ("domjudge-problem.ini", "name = 'Sum'\ntimelimit = 1.5\n"),
        (
            "data/secret/a/testdata.yaml",
            "accept_score: 30\nrange: 0 30\ngrader_flags: min\non_reject: break\n",
        ),
    ];
    check(specs, ICPC_TESTS);
}

#[test]
fn a_current_icpc_package() {
    let specs = &[
        ("problem.yaml", "problem_format_version: 2025-09\ntype: scoring\nlimits:\n  time_limit: 2\n"),
        ("data/secret/a/test_group.yaml", "max_score: 20\n"),
        (
            "data/secret/b/test_group.yaml",
            "max_score: 80\nscore_aggregation: sum\nrequire_pass: [secret/a]\n",
        ),
    ];
    check(specs, ICPC_TESTS);
}

#[test]
fn a_polygon_package() {
    check(&[("problem.xml", POLYGON)], &["tests/01", "tests/01.a", "check.py"]);
}

#[test]
fn points_that_overflow_are_refused() {
    let root = tempfile::tempdir().unwrap();
    let xml = POLYGON.replace("points=\"10\"", "points=\"1e308\"");
    for name in ["problem.xml", "tests/01", "tests/01.a", "check.py"] {
        crate::files::atomic::write(&root.path().join(name), &xml).unwrap();
    }
    assert!(load(root.path()).err().unwrap().to_string().contains("points are too large"));
}
