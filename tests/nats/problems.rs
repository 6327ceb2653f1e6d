//! Every kind of problem and of job gives on a worker what it gives on the server.

use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::cluster::{Logged, Nats, lacks_tools, metric};
use crate::common::{SUM_PY, lacks, repository};
use crate::server::{Client, Server, WRONG_PY, cup, plan};

const ECHO: &str = "print(input())\n";
const ICPC_CHECKER: &str = "import sys\nexit(42 if sys.stdin.read() == open(sys.argv[2]).read() else 43)\n";
const POLYGON: &str = r#"<problem><names><name language="english" value="Echo"/></names>
  <judging><testset name="tests"><time-limit>1500</time-limit><memory-limit>268435456</memory-limit>
    <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests><test method="manual" sample="true"/><test method="generated" cmd="gen two"/></tests></testset></judging>
  <files><executables><executable><source path="files/gen.py" type="python.3"/></executable></executables></files>
  <assets><checker type="testlib"><source path="files/check.py" type="python.3"/></checker>
    <solutions><solution tag="main"><source path="main.py" type="python.3"/></solution></solutions></assets>
</problem>"#;

/// A judgement without its measurements.
fn gist(mut judgement: Value) -> Value {
    for test in judgement["tests"].as_array_mut().unwrap() {
        test.as_object_mut().unwrap().retain(|key, _| !key.ends_with("_ms") && key != "memory_kib");
    }
    judgement
}

fn judged(team: &Client, jury: &Client, problem: &str, source: &str) -> Value {
    let id = team.submit(problem, source);
    jury.verdict(&id);
    gist(jury.api(&format!("submissions/{id}/result")))
}

#[test]
fn packages_links_limits_and_seeds_travel() {
    if lacks_tools() {
        return;
    }
    let desk = cup("");
    for package in ["given", "derived"] {
        for (name, text) in [
            ("problem.yaml", "name: Echo\nvalidation: custom\n"),
            ("data/sample/1.in", "one\n"),
            ("data/sample/1.ans", "one\n"),
            ("data/secret/2.in", "two\n"),
            ("shared/check.py", ICPC_CHECKER),
            ("output_validators/check/.keep", ""),
            ("submissions/accepted/echo.py", ECHO),
        ] {
            desk.write(&format!("{package}/{name}"), text);
        }
        symlink("2.in", desk.path(&format!("{package}/data/secret/2.ans"))).unwrap();
        symlink("../../shared/check.py", desk.path(&format!("{package}/output_validators/check/check.py")))
            .unwrap();
    }
    desk.write_all(&[
        ("given/.timelimit", "7\n"),
        ("polygon/problem.xml", POLYGON),
        ("polygon/tests/01", "one\r\n"),
        ("polygon/main.py", ECHO),
        ("polygon/files/gen.py", "import sys\nprint(sys.argv[1])\n"),
        ("polygon/files/check.py", "import sys\nexit(open(sys.argv[2]).read() != open(sys.argv[3]).read())\n"),
        ("seeded/problem.toml", "title = 'S'\n[programs]\ngenerator = 'gen.py'\nsolver = 'echo.py'\n[[groups]]\nname = 'secret'\npoints = 100\n[groups.tests]\none = 'x'\n"),
        ("seeded/gen.py", "import sys\nprint(sys.argv[-1])\n"),
        ("seeded/echo.py", ECHO),
    ]);
    let maze = repository().join("docs/examples/dark-maze");
    let explore = std::fs::read_to_string(maze.join("solutions/accepted/explore.py")).unwrap();
    plan(&desk, &format!("problems = ['given', 'derived', 'polygon', 'seeded', '{}']", maze.display()));
    let results = |server: Server| {
        let (ana, jury) = (server.user("ana"), server.user("jury"));
        let wrong = ["A", "B", "C", "D"].map(|problem| (problem, "print('one')\n"));
        let sent = wrong.into_iter().chain([("A", ECHO), ("D", ECHO), ("E", &explore)]);
        Vec::from_iter(sent.map(|(problem, source)| judged(&ana, &jury, problem, source)))
    };
    let local = results(Server::start_with(&desk, &["--seed", "private", "--data", "local"]));

    let nats = Nats::start(&desk);
    let _worker = nats.worker(&desk, "far", 1);
    let server = Server::spawn(nats.serve_command(&desk, 0).args(["--seed", "private"]));
    // Nothing on this machine can stand in for what was sent.
    for folder in ["given", "derived", "polygon", "seeded"] {
        std::fs::remove_dir_all(desk.path(folder)).unwrap();
    }
    let remote = results(server);
    assert_eq!(remote, local);
    let verdicts = Vec::from_iter(remote.iter().map(|it| it["verdict"].as_str().unwrap()));
    assert_eq!(verdicts, ["WA", "WA", "WA", "WA", "AC", "AC", "AC"]);
    assert_eq!(remote[0]["time_limit_ms"], 7000);
}

#[test]
fn a_job_waits_for_a_worker_that_can_build_its_checker_and_holds_up_no_other() {
    if lacks_tools() || lacks("gcc") {
        return;
    }
    let desk = cup("");
    desk.write_all(&[
        ("any/problem.yaml", "name: Any\nvalidation: custom\n"),
        ("any/.timelimit", "5\n"),
        ("any/data/secret/1.in", "1\n"),
        ("any/data/secret/1.ans", "1\n"),
        ("any/output_validators/check/check.c", "int main(void) { return 42; }\n"),
    ]);
    plan(&desk, "problems = ['any', 'sum']");
    let nats = Nats::start(&desk);
    let (server, python) = (nats.serve(&desk), nats.worker(&desk, "python-only", 1));
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    let waiting = ana.submit("A", WRONG_PY);
    ana.earns("B", SUM_PY, "AC");
    jury.get("/admin").says("No worker has c and python");
    let _both = Logged::spawn(
        &desk,
        &mut desk.command(&["worker", "--nats", &nats.url(), "--languages", "c,python"]),
    );
    assert_eq!(jury.verdict(&waiting), "AC");
    jury.get("/admin").hides("No worker has");
    assert!(!python.log().contains("on any"));
}

#[test]
fn a_workers_own_table_of_languages_does_not_change_the_time_limit() {
    if lacks_tools() {
        return;
    }
    let desk = cup("");
    let nats = Nats::start(&desk);
    let table = desk.write("generous.toml", "[languages.python]\ntime_allowance = 9.0\n");
    let mut command = crate::cluster::worker_command(&desk, &nats.url());
    let _worker = Logged::spawn(&desk, command.env("MINOS_LANGUAGES", table));
    let server = nats.serve(&desk);
    let remote = judged(&server.user("ana"), &server.user("jury"), "A", SUM_PY);
    assert_eq!(remote["time_limit_ms"], desk.judge("sum", "a.py", SUM_PY)["time_limit_ms"]);
}

#[test]
fn trial_runs_and_shrinking_go_to_workers() {
    if lacks_tools() {
        return;
    }
    let desk = cup("");
    plan(&desk, "problems = ['sum', 'jugs']");
    let nats = Nats::start(&desk);
    let server = nats.serve(&desk);
    let ana = server.user("ana");
    let try_out = |code, input| {
        ana.post("/problems/sum/try", &[("language", "python"), ("code", code), ("input", input)])
    };
    try_out(SUM_PY, "1 2").is(400).says("no trial runs");
    let _worker = nats.worker(&desk, "far", 1);
    let id = ana.earns("B", "print('nonsense')\n", "WA");
    ana.wait_for(&format!("/submissions/{id}"), "id=\"counterexample\"");
    try_out(SUM_PY, "1000 234").is(303);
    ana.wait_for("/problems/sum", "output not checked").says("1234");
    try_out("def", "1 2").is(303);
    ana.wait_for("/problems/sum", "SyntaxError");
}

#[test]
fn a_refusal_comes_back_as_such_and_a_large_result_comes_back_whole() {
    if lacks_tools() {
        return;
    }
    let desk = cup("");
    desk.write_all(&[
        ("short/problem.yaml", "name: Short\n"),
        ("short/.timelimit", "5\n"),
        ("short/data/secret/1.in", "1\n"),
        ("short/data/secret/1.ans", "1\n"),
        ("small.conf", "max_payload: 140000\n"),
    ]);
    // JSON spells each of these characters with six.
    desk.write("sum/tests/sample/1.in", "\u{1}".repeat(16_000));
    plan(&desk, "problems = ['short', 'sum']");
    let nats = Nats::start_with(&desk, &["-js", "-c", "small.conf"]);
    let (server, _worker) = (nats.serve(&desk), nats.worker(&desk, "far", 1));
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    // The server refuses what is too long at once, so only a rejudge brings a worker such a source.
    let id = ana.submit("A", &ECHO.repeat(100));
    jury.verdict(&id);
    desk.write("short/problem.yaml", "name: Short\nlimits:\n  code: 1\n");
    jury.post("/admin/problems/short/reload", &[]).is(303);
    jury.post(&format!("{}/apply", jury.rejudge("problem", "short")), &[]).is(303);
    let long = gist(jury.api(&format!("submissions/{id}/result")));
    assert!(
        long["verdict"] == "CE" && long["compile_log"].as_str().unwrap().contains("shorten it"),
        "{long}"
    );
    let large = judged(&ana, &jury, "B", ECHO);
    assert!(large["verdict"] == "WA" && large.to_string().len() > 140_000);
    assert_eq!(metric(&jury, "judge_errors"), 0.0);
}

#[test]
fn a_suite_a_function_and_an_output_only_task_run_on_a_worker() {
    if lacks_tools() {
        return;
    }
    let desk = cup("");
    for kind in ["unittest", "outputs"] {
        desk.minos(&["new", kind, "--kind", kind]).exits(0);
    }
    crate::server::twice(&desk);
    plan(&desk, "problems = ['unittest', 'outputs', 'twice']\nscoring = 'ioi'");
    let nats = Nats::start(&desk);
    let _worker = nats.worker(&desk, "far", 1);
    let server = Server::spawn(&mut nats.serve_command(&desk, 0));
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    assert_eq!(judged(&ana, &jury, "A", "def add(a, b): return abs(a) + b")["score"], 70);
    ana.earns("C", "def twice(n): return n + n", "AC");
    ana.earns("C", "def twice(n): return n * n", "WA");
    let sent = ana.try_upload("outputs", "small.out", b"42").unwrap();
    let id = sent.header("location").rsplit('/').next().unwrap().to_owned();
    assert_eq!(jury.verdict(&id), "WA");
    assert_eq!(jury.api(&format!("submissions/{id}/result"))["score"], 50);
}
