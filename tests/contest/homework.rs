//! Homework: deadlines, the late policy, extensions, and what the teacher takes away.

use serde_json::json;

use crate::common::SUM_PY;
use crate::server::{API, Server, WRONG_PY, cup, edit_database, in_minutes, plan, sum_like};

#[test]
fn late_work_costs_what_the_policy_says_here_and_in_minos_grade() {
    let desk = cup("");
    sum_like(&desk, "ants", "Ants");
    desk.write("accounts.csv", desk.read("accounts.csv") + "cy,,\"Cy \"\"=\"\": #1\",team\n");
    let (due, late) = (in_minutes(-36 * 60), "[late]\nper_day = '10%'");
    plan(
        &desk,
        &format!(
            "problems = ['sum', 'ants']\nkind = 'homework'\nstart = {}\ndue = {due}\n{late}",
            in_minutes(-9000)
        ),
    );
    let server = Server::start(&desk);
    let (ana, bo) = (server.user("ana"), server.user("bo"));
    ana.earns("A", SUM_PY, "AC");
    ana.earns("B", WRONG_PY, "WA");
    ana.earns("B", SUM_PY, "AC");
    ana.earns("A", WRONG_PY, "WA");
    bo.earns("B", SUM_PY, "AC");
    drop(server);
    // Her first two were on time.
    edit_database(&desk, "UPDATE submissions SET time = time - 48 * 3600000 WHERE id <= 2");

    let server = Server::start_with(&desk, &["--workers", "0"]);
    let (ana, bo, jury) = (server.user("ana"), server.user("bo"), server.user("jury"));
    ana.get("/grades")
        .says("180 / 200")
        .says("It was on time")
        .says("1d 12h late")
        .says("10% for each day begun (2 days)");
    bo.get("/grades?account=1").says("80 / 200").hides("180");
    for client in [&bo, &server.stranger()] {
        assert_eq!(client.api("scoreboard")["rows"], json!([]));
        client
            .get(&format!("{API}/event-feed?stream=false"))
            .hides("Ana")
            .hides("\"team_id\":\"1\"")
            .hides("\"submission_id\":\"1\"");
        client.get("/").hides("solved by");
    }
    let gradebook =
        jury.get("/admin/results.csv").says("username,name,sum,ants,late penalty,total,out of,status");
    gradebook
        .says("ana,Ana,100,80,20,180,200,graded")
        .says("bo,Bo,0,80,20,80,200,graded")
        .says(",0,0,0,0,200,missing");

    desk.write(
        "assignment.toml",
        format!("due = {due}\n{late}\n[[problems]]\nproblem = 'sum'\n[[problems]]\nproblem = 'ants'\n"),
    );
    for query in ["?all", ""] {
        desk.write("attempts.zip", jury.get(&format!("/admin/sources.zip{query}")).is(200).bytes);
        let graded = format!("graded{}", query.len());
        desk.minos(&["grade", "attempts.zip", "--assignment", "assignment.toml", "--out", &graded]).exits(0);
        let grades = desk.read(&format!("{graded}/grades.csv"));
        assert!(
            grades.lines().count() == 3 && grades.contains(",20,180,graded") && grades.contains(",20,80,"),
            "{grades}"
        );
    }

    jury.post("/admin/extra", &[("account", "2"), ("extra", "1d")]).is(303);
    bo.get("/grades").says("90 / 200").says("extension of 1day");
    let times = format!("/admin/times?start={}&end={}", in_minutes(-9000), in_minutes(60));
    jury.get(&times).says("<td>Ana</td><td class=\"number\">180</td><td class=\"number\">200</td>");
    // What has no verdict yet is no zero.
    bo.submit("A", SUM_PY);
    bo.get("/grades").says("90 / 200 so far");
    jury.get("/admin/results.csv").says("bo,Bo,,90,,,200,pending,1d");
}

#[test]
fn grade_counts_the_same_attempt_as_the_server() {
    let desk = cup("");
    let server = Server::start(&desk);
    let ana = server.user("ana");
    ana.earns("A", SUM_PY, "AC");
    ana.earns("A", WRONG_PY, "WA");
    desk.write("attempts.zip", server.user("jury").get("/admin/sources.zip?all").is(200).bytes);
    for (keys, total) in [("", ",100,graded"), ("attempt = 'last'", ",0,graded")] {
        desk.write("hw.toml", format!("{keys}\n[[problems]]\nproblem = 'sum'\n"));
        desk.minos(&["grade", "attempts.zip", "--assignment", "hw.toml", "--out", "graded"]).exits(0);
        let grades = desk.read("graded/grades.csv");
        assert!(grades.contains(total), "{grades}");
    }
}
