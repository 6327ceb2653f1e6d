//! The clock, and results that are final or are not.

use serde_json::{Value, json};

use crate::common::SUM_PY;
use crate::server::{
    API, PASSWORD, Server, WRONG_PY, between, cup, edit_database, eventually, in_minutes, other, plan,
};

#[test]
fn reopening_keeps_the_freeze_and_counts_what_the_preview_said() {
    let desk = cup("registration = true\nduration = '1h'\nfreeze = '10m'");
    let server = Server::start(&desk);
    let jury = server.user("jury");
    jury.post("/admin/end", &[]).is(303);
    server.stranger().post("/register", &[("username", "late"), ("password", PASSWORD)]).is(303);
    server.user("late").earns("A", SUM_PY, "AC");
    let form = jury.get("/admin/times").says("name=\"freeze\" value=\"10\"").body;
    let (start, end) = (between(&form, "data-exact=\"", "\""), in_minutes(40));
    jury.get(&format!("/admin/times?start={start}&end={end}&freeze=10"))
        .says("It will be running.")
        .says("1 submission would begin to count")
        .says("<td>late</td>");
    jury.get(&format!("/admin/times?start={end}&end={start}"))
        .says("not after the start")
        .hides("id=\"apply\"");
    jury.get("/scoreboard").hides(">late<");
    jury.post("/admin/times", &[("start", start), ("end", &end), ("freeze", "10")]).is(303);
    jury.get("/scoreboard").says(">late<").says("solved first");
    assert_eq!(jury.get(API).json()["scoreboard_freeze_duration"], "0:10:00.000");
    drop(server);

    // Long after the end, more minutes count from now.
    edit_database(
        &desk,
        r#"UPDATE contests SET schedule = json_set(schedule, '$.start', schedule ->> '$.start' - 9000000, '$.end', schedule ->> '$.start' - 8000000, '$.freeze', NULL)"#,
    );
    let server = Server::start(&desk);
    let jury = server.user("jury");
    jury.post("/admin/extend", &[("minutes", "15")]).is(303);
    jury.get("/").says("Time left");
    assert_eq!(jury.get(API).json()["scoreboard_freeze_duration"], "0:10:00.000");
}

#[test]
fn one_team_gets_extra_time_and_the_others_learn_nothing_meanwhile() {
    let desk = cup("duration = '1h'\nfreeze = '1h'");
    let server = Server::start(&desk);
    let (ana, bo, jury) = (server.user("ana"), server.user("bo"), server.user("jury"));
    jury.post("/admin/extra", &[("account", "1"), ("extra", "15")]).is(303);
    jury.post("/admin/end", &[]).is(303);
    ana.get("/").says("Time left").says("You have extra time");
    ana.earns("A", SUM_PY, "AC");
    let practice = bo.earns("A", "print(111 * 5)\n", "WA");
    bo.get(&format!("/submissions/{practice}")).says("practice").hides(">555<");
    jury.get("/admin/results.csv").says("1,ana,Ana,1,").says("2,bo,Bo,0,0,,0");
    assert_eq!(bo.api("state")["ended"], Value::Null);
    bo.get("/archive").hides("Sum");
    jury.post("/admin/reveal", &[]).is(400).says("extra time");
    jury.post("/admin/extra", &[("account", "1"), ("extra", "0")]).is(303);
    jury.get("/admin/results.csv").says("1,ana,Ana,0,0,,0");
    bo.get("/archive").says("Sum");
}

#[test]
fn submissions_keep_their_order_when_the_clock_steps_back() {
    let desk = cup("duration = '1h'");
    Server::start(&desk).user("ana").earns("A", WRONG_PY, "WA");
    edit_database(&desk, "UPDATE submissions SET time = time + 10 * 60000");
    let server = Server::start(&desk);
    let ana = server.user("ana");
    ana.earns("A", SUM_PY, "AC");
    assert_eq!(ana.api("scoreboard")["rows"][0]["score"]["total_time"], 30);
}

#[test]
fn nothing_is_final_while_a_verdict_is_missing_or_frozen() {
    let desk = cup("duration = '1h'\nfreeze = '1h'");
    let server = Server::start_with(&desk, &["--workers", "0"]);
    server.user("ana").submit("A", SUM_PY);
    let jury = server.user("jury");
    jury.post("/admin/end", &[]).is(303);
    for refusal in
        [jury.post("/admin/reveal", &[]), jury.post("/admin/thaw", &[]), jury.get("/admin/results.csv")]
    {
        refusal.is(400).says("1 submission still pending");
    }
    jury.get("/admin/results.csv?provisional").says("A tries,pending\r\n1,ana,Ana,0,0,,0,1");
    jury.get("/scoreboard?jury").says("not final");
    drop(server);

    // It is judged though another file is served, and can be revealed weeks later.
    other(&desk, "next", "problems = ['sum']\nstart = 2999-01-01T10:00:00Z");
    let server = Server::serving(&desk, &["next.toml"]);
    let jury = server.user("jury");
    jury.verdict("1");
    server.stranger().get("/past/cup").says("has not been revealed");
    server.stranger().get("/contests").says("Not revealed");
    jury.post("/contests/cup/admin/thaw", &[]).is(303);
    server.stranger().get("/past/cup").hides("not been revealed").says("solved first");
}

#[test]
fn every_page_and_the_feed_agree_on_a_score_also_after_a_change_of_scoring() {
    let desk = cup("");
    desk.write_all(&[
        ("sum/problem.toml", "title = 'Sum'\n[[groups]]\nname = 'secret'\npoints = 30\n[[groups]]\nname = 'large'\npoints = 70\n"),
        ("sum/tests/large/1.in", "400 20\n"),
        ("sum/tests/large/1.ans", "420\n"),
        ("free/problem.toml", "title = 'Free'\n[[groups]]\nname = 'secret'\npoints = 0\n"),
        ("free/tests/secret/1.in", "1 2\n"),
        ("free/tests/secret/1.ans", "3\n"),
    ]);
    plan(&desk, "problems = ['sum', 'free']");
    let server = Server::start(&desk);
    let ana = server.user("ana");
    ana.earns("A", "print(3 if input() == '1 2' else 420)\n", "WA");
    ana.earns("A", "print(3 if input() == '1 2' else 42)\n", "WA");
    ana.earns("B", SUM_PY, "AC");
    drop(server);

    // ICPC judging never ran the first one's large group.
    plan(&desk, "problems = ['sum', 'free']\nscoring = 'ioi'");
    let cell =
        Server::start_with(&desk, &["--workers", "0"]).stranger().api("scoreboard")["rows"][0]["problems"][0]
            .take();
    assert_eq!((&cell["num_pending"], &cell["num_judged"]), (&json!(2), &json!(0)));
    let server = Server::start(&desk);
    let ana = server.user("ana");
    eventually("the whole score", || {
        (ana.api("scoreboard")["rows"][0]["score"]["score"] == 100.0).then_some(())
    });
    ana.get("/").says("100 / 100").says("Accepted");
    ana.get("/progress").says("id=\"solved\">2<");
    ana.get("/scoreboard").hides(">not solved");
    // The resolver keeps the highest score of the accepted judgements.
    let feed = ana.get(&format!("{API}/event-feed?stream=false")).json_lines();
    let accepted =
        feed.iter().filter(|it| it["type"] == "judgements" && it["data"]["judgement_type_id"] == "AC");
    let scores = accepted
        .map(|it| (it["data"]["submission_id"].as_str().unwrap(), it["data"]["score"].as_f64().unwrap()));
    assert_eq!(
        Vec::from_iter(std::collections::BTreeMap::from_iter(scores)),
        [("1", 70.0), ("2", 100.0), ("3", 0.0)]
    );
}

#[test]
fn what_was_read_stays_read_and_what_was_hidden_is_new_at_the_start() {
    let desk = cup("start = 2999-01-01T10:00:00Z");
    let server = Server::start(&desk);
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    jury.post("/clarifications", &[("problem", "sum"), ("text", "They can be negative.")]).is(303);
    jury.post("/clarifications", &[("text", "Welcome.")]).is(303);
    ana.get("/clarifications").says("Welcome.").hides("class=\"count\"");
    jury.post("/admin/start", &[]).is(303);
    ana.get("/").says("class=\"count\">1<");
    ana.get("/clarifications").says("negative");
    drop(server);
    let server = Server::start(&desk);
    server.user("ana").get("/").hides("class=\"count\"");
    server.user("bo").get("/").says("class=\"count\">2<");
}
