//! What must not leak: problems before the start, hidden tests, and verdicts in the freeze.

use serde_json::{Value, json};

use crate::common::SUM_PY;
use crate::server::{API, Client, Server, WRONG_PY, between, cup, plan};

const PAGES: [&str; 6] =
    ["/", "/scoreboard", "/scoreboard?jury", "/scoreboard/projector", "/clarifications", "/submissions"];
const ENDPOINTS: [&str; 8] = [
    "problems",
    "teams",
    "submissions",
    "judgements",
    "runs",
    "clarifications",
    "state",
    "event-feed?stream=false",
];

/// Every listing that a client can get, less the readings of the clock.
fn all_seen_by(client: &Client) -> String {
    let pages = PAGES.map(|path| client.get(path).body).concat();
    let pages: String = pages.lines().filter(|line| !line.contains("data-now")).collect();
    let lists = ENDPOINTS.map(|endpoint| client.get(&format!("{API}/{endpoint}")).body).join("\n");
    format!("{pages}\n{lists}\n{}", client.api("scoreboard")["rows"])
}

#[test]
fn problems_and_their_files_are_hidden_before_the_start() {
    let desk = cup("start = 2999-01-01T10:00:00Z\nduration = '1h'");
    desk.write_all(&[
        ("sum/problem.toml", "title = 'Zebras'"),
        ("sum/statement.md", "Add them. ![two numbers](two.svg)"),
        ("sum/two.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>"),
    ]);
    let server = Server::start(&desk);
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    let picture = format!(
        "/problems/sum/files/{}",
        between(&jury.get("/problems/A").body, "/problems/sum/files/", "\"")
    );
    jury.post("/clarifications", &[("problem", "sum"), ("text", "Zebras are striped")]).is(303);
    jury.post("/problems/sum/submit", &[("language", "python"), ("code", SUM_PY)]).is(303);
    let paths = [
        "/problems/sum",
        "/problems/A",
        "/problems/sum/samples.zip",
        "/problems/sum/attachments.zip",
        &picture,
    ];
    for client in [&ana, &server.stranger()] {
        let seen = all_seen_by(client);
        assert!(!seen.contains("Zebras") && !seen.contains("\"sum\"") && !seen.contains("/sum"), "{seen}");
        // A wrong guess at a name gets the same answer as a right one.
        for path in paths.iter().chain(&["/problems/none"]) {
            client.get(path).is(403);
        }
    }
    ana.try_upload("A", "a.py", SUM_PY.as_bytes()).unwrap().is(403);
    ana.post("/problems/sum/try", &[("language", "python"), ("code", SUM_PY)]).is(403);

    let feed = ana.follow(&format!("{API}/event-feed"));
    jury.post("/admin/start", &[]).is(303);
    assert!(feed.take(100).any(|line| line.contains("\"name\":\"Zebras\"")));
    assert!(paths.iter().all(|path| ana.get(path).status == 200));
    assert!(ana.get(&picture).header("content-security-policy").contains("sandbox"));
    ana.get("/problems/sum/files/..%2Ftests%2Fsecret%2F1.ans").is(404);
    assert_eq!(jury.api("submissions"), json!([]), "an admin is not a team");
}

#[test]
fn a_bare_verdict_comes_with_points_only_under_ioi_scoring() {
    for (scoring, score, groups) in [("icpc", 0, 0), ("ioi", 50, 2)] {
        let desk = cup(&format!("duration = '1h'\nscoring = '{scoring}'"));
        desk.write(
            "sum/problem.toml",
            "title = 'Sum'\n[[groups]]\nname = 'sample'\npoints = 50\n[[groups]]\nname = 'secret'",
        );
        let server = Server::start(&desk);
        let ana = server.user("ana");
        let result = ana.api(&format!("submissions/{}/result", ana.earns("sum", WRONG_PY, "WA")));
        assert_eq!((&result["score"], result["groups"].as_array().unwrap().len()), (&json!(score), groups));
    }
}

#[test]
fn a_hidden_test_never_shows_and_a_sample_waits_for_the_end() {
    let desk = cup("duration = '1h'");
    desk.write_all(&[("sum/tests/secret/1.in", "7070707 1\n"), ("sum/tests/secret/1.ans", "7070708\n")]);
    let server = Server::start(&desk);
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    let hidden = ana.earns("A", "import sys\nprint(input(), file=sys.stderr)\nprint(3)\n", "WA");
    let sample = ana.earns("A", "print(111 * 5)\n", "WA");
    let views = |client: &Client, id: &str| {
        client.get(&format!("/submissions/{id}")).body
            + &client.api(&format!("submissions/{id}/result")).to_string()
    };
    assert!(!views(&ana, &sample).contains(">555<") && !views(&ana, &hidden).contains("secret/1"));
    jury.post("/admin/end", &[]).is(303);
    assert!(views(&ana, &sample).contains(">555<") && views(&ana, &hidden).contains("This test is hidden"));
    assert!(!views(&ana, &hidden).contains("707070") && views(&jury, &hidden).contains("7070708"));
}

fn names_until(socket: &mut tungstenite::WebSocket<std::net::TcpStream>, last: &str) -> Vec<String> {
    let messages = std::iter::repeat_with(|| socket.read().unwrap()).filter(|message| message.is_text());
    messages.map(|message| message.to_string()).take_while(|name| name != last).collect()
}

/// Turns each frozen verdict round by a rejudge. Whoever sees any difference has found a leak.
#[test]
fn nothing_that_others_see_depends_on_a_frozen_verdict() {
    for scoring in ["icpc", "ioi"] {
        let desk = cup(&format!("duration = '1h'\nfreeze = '1h'\nscoring = '{scoring}'"));
        let server = Server::start(&desk);
        let (ana, bo, jury, stranger) =
            (server.user("ana"), server.user("bo"), server.user("jury"), server.stranger());
        let (first, _) = (ana.earns("A", WRONG_PY, "WA"), ana.earns("A", SUM_PY, "AC"));
        desk.write("sum/tests/secret/1.ans", "3\n");
        jury.post("/admin/problems/sum/reload", &[]).is(303);
        jury.post("/admin/end", &[]).is(303);
        assert_eq!(stranger.api("judgements"), json!([]));
        assert_eq!(stranger.api("scoreboard")["rows"][0]["problems"][0]["num_pending"], 2);
        // The notice of the two submissions themselves comes within a second.
        let settle = || std::thread::sleep(std::time::Duration::from_millis(1500));
        settle();

        let (before, jurys_before, mut socket) =
            ([&bo, &stranger].map(all_seen_by), jury.api("scoreboard"), bo.live());
        jury.post(&format!("{}/apply", jury.rejudge("all", "contest")), &[]).is(303);
        assert_eq!(ana.verdict(&first), "AC");
        assert_ne!(jury.api("scoreboard")["rows"], jurys_before["rows"]);
        assert_eq!([&bo, &stranger].map(all_seen_by), before);
        settle();
        jury.post("/clarifications", &[("text", "That is all.")]).is(303);
        assert_eq!(names_until(&mut socket, "clarifications"), [""; 0]);
    }
}

#[test]
fn a_longer_duration_in_the_file_does_not_lift_a_freeze() {
    let desk = cup("duration = '1h'\nfreeze = '1h'");
    Server::start(&desk).user("ana").earns("A", SUM_PY, "AC");
    plan(&desk, "problems = ['sum']\nduration = '2h'\nfreeze = '1h'");
    assert_eq!(Server::start(&desk).stranger().api("judgements"), json!([]));
}

#[test]
fn the_reveal_goes_from_the_bottom_up_and_outlasts_a_restart() {
    let desk = cup("duration = '1h'\nfreeze = '1h'");
    let server = Server::start(&desk);
    server.user("ana").earns("A", WRONG_PY, "WA");
    server.user("bo").earns("A", SUM_PY, "AC");
    let jury = server.user("jury");
    jury.post("/admin/reveal", &[]).is(400).says("waits for the end");
    jury.post("/admin/end", &[]).is(303);
    jury.post("/admin/reveal", &[]).is(303);
    jury.post("/admin/extend", &[("minutes", "5")]).is(400);
    drop(server);

    let server = Server::start(&desk);
    let (jury, stranger) = (server.user("jury"), server.stranger());
    let verdicts = || -> Vec<Value> {
        stranger
            .api("judgements")
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["judgement_type_id"].clone())
            .collect()
    };
    assert_eq!(verdicts(), ["AC"]);
    stranger.get("/scoreboard").says("is frozen").hides("solved first");
    let feed = stranger.follow(&format!("{API}/event-feed"));
    jury.post("/admin/reveal", &[]).is(303);
    assert!(feed.take(100).any(|line| line.contains("\"judgement_type_id\":\"WA\"")));
    stranger.get("/scoreboard").says("solved first");
    jury.post("/admin/reveal", &[]).is(303);
    stranger.get("/scoreboard").hides("is frozen");
    assert!(stranger.api("state")["thawed"].is_string() && stranger.api("state")["finalized"].is_string());
}
