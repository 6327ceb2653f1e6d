//! The fields and types of all JSON that Minos gives out, gathered from real runs.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::common::{Desk, SUM_PY, lacks, run, zip};
use crate::fixtures;
use crate::server::{API, Server, WRONG_PY, cup, eventually};

/// What the samples hold at one path.
#[derive(Default)]
struct Shape {
    types: BTreeSet<&'static str>,
    values: usize,
    objects: usize,
    fields: BTreeMap<String, Shape>,
    items: Option<Box<Shape>>,
}

impl Shape {
    fn add(&mut self, value: &Value) {
        self.values += 1;
        let kind = match value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(items) => {
                items.iter().for_each(|item| self.items.get_or_insert_default().add(item));
                "array"
            }
            Value::Object(fields) => {
                self.objects += 1;
                fields.iter().for_each(|(key, field)| self.fields.entry(key.clone()).or_default().add(field));
                "object"
            }
        };
        self.types.insert(kind);
    }

    fn lines(&self, path: &str, is_optional: bool) -> String {
        let types = Vec::from_iter(self.types.iter().copied()).join(" or ");
        let mut lines = format!("  .{}: {types}", path.trim_start_matches('.'));
        lines += if is_optional { ", optional\n" } else { "\n" };
        lines.extend(self.items.iter().map(|items| items.lines(&format!("{path}[]"), false)));
        for (key, field) in &self.fields {
            lines += &field.lines(&format!("{path}.{key}"), field.values < self.objects);
        }
        lines
    }
}

/// By the command or the address that gave the samples.
#[derive(Default)]
struct Shapes(BTreeMap<String, Shape>);

impl Shapes {
    fn add(&mut self, source: &str, sample: &Value) {
        self.0.entry(source.into()).or_default().add(sample);
    }

    fn listing(&self) -> String {
        self.0.iter().map(|(source, shape)| format!("{source}\n{}\n", shape.lines("", false))).collect()
    }
}

/// Each outcome of `judge` and `stress`: right, wrong with a note and a hint, CE and JE.
fn judge_and_stress(shapes: &mut Shapes, desk: &Desk) {
    desk.write_all(&[
        ("right.py", SUM_PY),
        ("prompts.py", "print(sum(map(int,\u{a0}input('Enter a and b: ').split())))\n"),
        ("broken.py", "def\n"),
        ("faulty/problem.toml", "title = 'Faulty'\n[programs]\nchecker = 'check.py'"),
        ("faulty/check.py", "pass\n"),
        ("faulty/tests/1.in", "1 2\n"),
        ("faulty/tests/1.ans", "3\n"),
    ]);
    let runs = [
        ("sum", "right.py", 0),
        ("sum", "prompts.py", 1),
        ("sum", "broken.py", 1),
        ("faulty", "right.py", 2),
    ];
    for command in ["judge", "stress"] {
        for (problem, source, status) in runs {
            let ran = desk.minos(&[command, problem, source, "--json"]).exits(status);
            shapes.add(&format!("minos {command} --json"), &ran.json());
        }
    }
}

/// Weak tests, which leave mutants alive, with a solution in no known language, and a missing problem.
fn verify(shapes: &mut Shapes, desk: &Desk) {
    desk.write_all(&[
        (
            "weak/problem.toml",
            "title = 'Weak'\n[programs]\ngenerator = 'generate.py'\nsolver = 'solutions/accepted/a.py'",
        ),
        ("weak/generate.py", "import sys\nprint(5 + int(sys.argv[-1]) % 2)\n"),
        ("weak/tests/1.in", "4\n"),
        ("weak/tests/2.in", "6\n"),
        ("weak/solutions/accepted/a.py", "spare = 0\nprint(int(input()) < 5)\n"),
        ("weak/solutions/wrong_answer/broken.py", "def\n"),
        ("weak/solutions/wrong_answer/other.unknown", "?\n"),
    ]);
    let words = ["verify", "weak", "missing", "--json", "--only", "labels,mutants", "--budget", "4m"];
    shapes.add("minos verify --json", &desk.minos(&words).exits(2).json());
}

fn similar(shapes: &mut Shapes, desk: &Desk) {
    let source = desk.read("problems/maze/solutions/accepted/bfs.py");
    desk.write_all(&[
        ("alike/1.py", &source),
        ("alike/2.py", &source),
        ("alike/3.py", SUM_PY),
        ("alike/4.zip", "PK"),
    ]);
    shapes.add("minos similar --json", &desk.minos(&["similar", "alike", "--json"]).exits(0).json());
}

fn doctor(shapes: &mut Shapes, desk: &Desk) {
    // Self-tests are slow, and one language of each state is enough.
    let absent = ["c", "cpp", "rust", "java", "kotlin", "pypy", "javascript", "go"]
        .map(|id| format!("[languages.{id}]\ncompiler = 'absent'\nruntime = 'absent'\n"));
    let languages = desk.write("few.toml", absent.concat());
    for isolation in ["", "no-such-level"] {
        let mut command = desk.command(&["doctor", "--json"]);
        let mut findings =
            run(command.env("MINOS_LANGUAGES", &languages).env("MINOS_ISOLATION", isolation)).json();
        // Whether any level has a `cause` and a `remedy` depends on the machine.
        findings["levels"].as_array_mut().unwrap().retain(|level| level["works"] == true);
        shapes.add("minos doctor --json", &findings);
    }
}

fn grade(shapes: &mut Shapes, desk: &Desk) {
    fixtures::grade(desk, &["--out", "afresh", "--budget", "0"]);
    let results = serde_json::from_str(&desk.read("afresh/results.json")).unwrap();
    shapes.add("results.json of minos grade", &results);
}

#[test]
fn commands() {
    if lacks("python3") {
        return;
    }
    let mut shapes = Shapes::default();
    judge_and_stress(&mut shapes, &Desk::with_sum());
    let desk = fixtures::copy();
    for add_samples in [verify, similar, doctor, grade] {
        add_samples(&mut shapes, &desk);
    }
    assert_snapshot!(shapes.listing());
}

/// Every endpoint, as the public and as an admin.
fn read_api(shapes: &mut Shapes, server: &Server) {
    for client in [server.stranger(), server.user("jury")] {
        for path in ["/api/", "/api/contests", "/api/missing"] {
            shapes.add(path, &client.get(path).json());
        }
        let access = client.api("access");
        shapes.add("/api/contests/ID/access", &access);
        for name in access["endpoints"].as_array().unwrap().iter().map(|it| it["type"].as_str().unwrap()) {
            let source = format!("/api/contests/ID/{name}");
            match name {
                "contest" => shapes.add("/api/contests/ID", &client.get(API).is(200).json()),
                "event-feed" => {
                    for mut event in client.get(&format!("{API}/event-feed?stream=false")).json_lines() {
                        // It is an object of one of the other endpoints.
                        event["data"].as_object_mut().into_iter().for_each(|data| data.clear());
                        shapes.add(&source, &event);
                    }
                }
                _ => shapes.add(&source, &client.api(name)),
            }
        }
    }
}

#[test]
fn contest_api() {
    if lacks("python3") {
        return;
    }
    let mut shapes = Shapes::default();
    let desk = cup("start = 9000-01-01T00:00:00Z");
    read_api(&mut shapes, &Server::start(&desk));
    for scoring in ["icpc", "ioi"] {
        let desk = cup(&format!("scoring = '{scoring}'\nduration = '1h'\nfreeze = '1h'\nfeedback = 'full'"));
        let server = Server::start(&desk);
        let (team, jury) = (server.user("ana"), server.user("jury"));
        team.earns("A", WRONG_PY, "WA");
        let files = json!([{"data": BASE64_STANDARD.encode(zip(&[("a.py", SUM_PY)]))}]);
        let new =
            json!({"problem_id": "sum", "language_id": "python", "entry_point": "a.py", "files": files});
        team.post_json("submissions", &new).is(201);
        assert_eq!(team.verdict("2"), "AC");
        shapes.add("/api/contests/ID/submissions/ID/result", &jury.api("submissions/1/result"));
        team.post_json("clarifications", &json!({"problem_id": "sum", "text": "Why?"})).is(201);
        jury.post("/admin/clarifications/1/answer", &[("text", "Because."), ("to", "team")]).is(303);
        jury.post("/clarifications", &[("text", "Welcome.")]).is(303);
        jury.post(&format!("{}/apply", jury.rejudge("submission", "1")), &[]).is(303);
        read_api(&mut shapes, &server);
        jury.post("/admin/end", &[]).is(303);
        eventually("the end", || jury.api("state")["ended"].is_string().then_some(()));
        jury.post("/admin/thaw", &[]).is(303);
        read_api(&mut shapes, &server);
    }
    assert_snapshot!(shapes.listing());
}
