//! The Contest API, its event feed, and `minos submit`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::common::{SUM_PY, run};
use crate::server::{API, PASSWORD, Server, WRONG_PY, between, cup};

pub const LISTS: [&str; 8] = [
    "judgement-types",
    "languages",
    "problems",
    "teams",
    "submissions",
    "judgements",
    "runs",
    "clarifications",
];

/// Gives a contest something in every list: verdicts, a rejudge, a question and its answer.
pub fn play(server: &Server) {
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    ana.earns("A", WRONG_PY, "WA");
    ana.earns("A", SUM_PY, "AC");
    server.user("bo").earns("A", "def\n", "CE");
    ana.post_json("clarifications", &json!({"problem_id": "sum", "text": "Why?"})).is(201);
    jury.post("/admin/clarifications/1/answer", &[("text", "Because."), ("to", "everyone")]).is(303);
    jury.post(&format!("{}/apply", jury.rejudge("submission", "1")), &[]).is(303);
}

#[test]
fn the_feed_adds_up_to_the_lists_and_access_names_their_properties() {
    let desk = cup("duration = '1h'");
    let server = Server::start(&desk);
    play(&server);
    for client in [server.stranger(), server.user("ana"), server.user("jury")] {
        let mut known: BTreeMap<String, BTreeMap<String, Value>> = BTreeMap::new();
        for event in client.get(&format!("{API}/event-feed?stream=false")).json_lines() {
            let references = [
                ("team_id", "teams"),
                ("problem_id", "problems"),
                ("submission_id", "submissions"),
                ("judgement_id", "judgements"),
            ];
            for (key, list) in references.into_iter().filter(|(key, _)| event["data"][key].is_string()) {
                assert!(known[list].contains_key(&event["data"][key].to_string()), "too early: {event}");
            }
            let list = known.entry(event["type"].as_str().unwrap().into()).or_default();
            list.insert(event["id"].to_string(), event["data"].clone());
            list.retain(|_, object| !object.is_null());
        }
        let access = client.api("access");
        for endpoint in access["endpoints"].as_array().unwrap() {
            let Some(name) = LISTS.into_iter().find(|name| endpoint["type"] == *name) else { continue };
            let listed = client.api(name).as_array().unwrap().clone();
            assert_eq!(
                listed.iter().map(|it| (it["id"].to_string(), it.clone())).collect::<BTreeMap<_, _>>(),
                known[name]
            );
            assert_eq!(client.api(&format!("{name}/{}", listed[0]["id"].as_str().unwrap())), listed[0]);
            let declared: BTreeSet<_> =
                endpoint["properties"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
            assert!(
                listed[0].as_object().unwrap().keys().all(|key| declared.contains(key.as_str())),
                "{name}"
            );
        }
    }
    assert_eq!(server.stranger().api("teams").as_array().unwrap().len(), 2, "an admin is not a team");
}

#[test]
fn the_feed_resumes_after_a_token_and_goes_on_live() {
    let desk = cup("");
    let server = Server::start(&desk);
    let ana = server.user("ana");
    ana.earns("A", WRONG_PY, "WA");
    let earlier = ana.get(&format!("{API}/event-feed?stream=false")).json_lines();
    let resume =
        format!("{API}/event-feed?since_token={}", earlier.last().unwrap()["token"].as_str().unwrap());
    let feed = ana.follow(&resume).filter(|line| !line.is_empty());
    let id = ana.submit("A", SUM_PY);
    let events = feed.map(|line| serde_json::from_str::<Value>(&line).unwrap());
    let events: Vec<Value> = events.filter(|event| event["type"] != "state").take(2).collect();
    assert_eq!([&events[0]["id"], &events[1]["data"]["submission_id"]], [&id, &id]);
    ana.get(&format!("{API}/event-feed?since_token=nonsense")).is(400);
    drop(server);
    Server::start(&desk)
        .user("ana")
        .get(&format!("{resume}&stream=false"))
        .is(200)
        .says("\"judgement_type_id\":\"AC\"");
}

#[test]
fn a_submission_as_the_specification_has_it_is_json_with_a_zip() {
    let desk = cup("");
    let server = Server::start(&desk);
    let ana = server.user("ana");
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [("start.py", "import helper\n"), ("helper.py", SUM_PY)] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let files = json!([{"data": BASE64_STANDARD.encode(zip.finish().unwrap().into_inner())}]);
    let new =
        json!({"problem_id": "sum", "language_id": "python", "entry_point": "start.py", "files": files});
    for (key, value) in [("team_id", "2"), ("time", "2020-01-01T00:00:00Z"), ("language_id", "cobol")] {
        let mut changed = new.clone();
        changed[key] = value.into();
        ana.post_json("submissions", &changed).is(400);
    }
    let created = ana.post_json("submissions", &new).is(201);
    assert_eq!(ana.get(created.header("location")).json(), created.json());
    assert_eq!(ana.verdict("1"), "AC");
    let stored = ana.get(&format!("/api/{}", created.json()["files"][0]["href"].as_str().unwrap())).bytes;
    let mut helper = String::new();
    zip::ZipArchive::new(Cursor::new(stored))
        .unwrap()
        .by_name("helper.py")
        .unwrap()
        .read_to_string(&mut helper)
        .unwrap();
    assert_eq!(helper, SUM_PY);
}

#[test]
fn minos_submit_waits_for_the_verdict() {
    let desk = cup("");
    let server = Server::start(&desk);
    desk.write_all(&[("a.py", SUM_PY), ("wrong.py", "print(111 * 5)\n"), ("sum.py", "def\n")]);
    let submit = |words: &[&str]| {
        let mut command = desk.command(&["submit", "--url", &server.url]);
        run(command.args(words).env("NETRC", desk.path("netrc")).env_remove("MINOS_PASSWORD"))
    };
    submit(&["a.py"]).exits(2).says("no account is given");
    desk.write("netrc", "machine 127.0.0.1 login ana password wrong\n");
    submit(&["a.py"]).exits(2).says("wrong username or password");
    let slip = server.user("jury").post("/admin/accounts/reset", &[("account", "1")]).body;
    desk.write(
        "netrc",
        format!("machine 127.0.0.1 login ana password {}\n", between(&slip, "class=\"password\">", "<")),
    );
    submit(&["a.py"]).exits(0).says("AC: accepted").says("/submissions/1");
    submit(&["wrong.py"]).exits(2).says("give --problem one of A (sum)");
    submit(&["wrong.py", "-p", "a"]).exits(1).says("WA: wrong answer").says("555");
    submit(&["sum.py"]).exits(1).says("SyntaxError");
    let mut as_bo = desk.command(&["submit", "a.py", "--user", "bo", "--no-wait"]);
    run(as_bo.env("MINOS_URL", &server.url).env("MINOS_PASSWORD", PASSWORD)).exits(0).says("/submissions/4");
}

#[test]
fn minos_submit_exits_as_minos_judge_does_for_part_of_the_points() {
    let desk = cup("");
    desk.write_all(&[
        ("sum/problem.toml", "title = 'Sum'\n[programs]\nchecker = 'half.py'"),
        (
            "sum/half.py",
            "import sys\nopen(sys.argv[3] + '/score_multiplier.txt', 'w').write('0.5')\nsys.exit(42)\n",
        ),
        ("a.py", SUM_PY),
    ]);
    desk.minos(&["judge", "sum", "a.py"]).exits(0);
    let server = Server::start(&desk);
    let mut submit = desk.command(&["submit", "a.py", "--url", &server.url, "--user", "ana"]);
    run(submit.env("MINOS_PASSWORD", PASSWORD)).exits(0).says("50 of 100");
}
