//! An admin's work: correcting and adding problems, rejudging, accounts and downloads.

use std::io::Cursor;

use crate::common::SUM_PY;
use crate::server::{API, Server, WRONG_PY, between, cup};

#[test]
fn a_corrected_problem_is_reloaded_and_rejudged_after_a_preview() {
    let desk = cup("");
    desk.write("sum/tests/secret/1.ans", "3\n");
    let server = Server::start(&desk);
    let (ana, bo, jury) = (server.user("ana"), server.user("bo"), server.user("jury"));
    let (wrong, right) = (ana.earns("A", WRONG_PY, "AC"), bo.earns("A", SUM_PY, "WA"));
    let old_judgement = bo.api(&format!("judgements?submission_id={right}"))[0]["id"].clone();

    desk.write("sum/problem.toml", "titel = 'Sum'");
    jury.post("/admin/problems/sum/reload", &[]).is(400).says("did you mean `title`?");
    desk.write_all(&[("sum/problem.toml", "title = 'Sum, corrected'"), ("sum/tests/secret/1.ans", "42\n")]);
    jury.post("/admin/problems/sum/reload", &[]).is(303);
    jury.get("/admin").says("Sum, corrected").says("2 judged on an older version");

    let discarded = jury.rejudge("submission", &wrong);
    jury.post(&format!("{discarded}/discard"), &[]).is(303);
    let (older, newer) = (jury.rejudge("submission", &right), jury.rejudge("problem", "sum"));
    jury.get(&newer).says("2 with another result").says("Ranks");
    assert_eq!([ana.verdict(&wrong), bo.verdict(&right)], ["AC", "WA"]);
    jury.post(&format!("{newer}/apply"), &[]).is(303);
    let standing = bo.api("judgements");
    jury.post(&format!("{older}/apply"), &[]).is(303);
    assert_eq!(bo.api("judgements"), standing, "an older rejudge replaced a newer one");
    let feed = bo.get(&format!("{API}/event-feed?stream=false")).json_lines();
    assert!(
        feed.iter().any(|it| it["type"] == "judgements" && it["id"] == old_judgement && it["data"].is_null())
    );
    drop(server);

    let server = Server::start(&desk);
    assert_eq!([server.user("ana").verdict(&wrong), server.user("bo").verdict(&right)], ["WA", "AC"]);
}

#[test]
fn a_new_submission_does_not_wait_for_a_rejudge() {
    let desk = cup("");
    let server = Server::start_with(&desk, &["--workers", "1"]);
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    ana.earns("A", "import time\nif input() == '0 0': time.sleep(600)\nprint(3)\n", "WA");
    desk.write_all(&[
        ("sum/problem.toml", "title = 'Sum'\n[limits]\ntime = '60s'"),
        ("sum/tests/secret/1.in", "0 0\n"),
        ("sum/tests/secret/1.ans", "0\n"),
    ]);
    jury.post("/admin/problems/sum/reload", &[]).is(303);
    jury.post("/admin/rejudges", &[("all", "contest")]).is(303);
    jury.wait_for("/admin", "<dt>Running</dt><dd>1</dd>");
    ana.earns("A", SUM_PY, "AC");
    jury.get("/admin/rejudges/1").says("0 of 1 judged");
    jury.post("/admin/rejudges/1/apply", &[]).is(400);
}

#[test]
fn a_judge_error_is_pending_and_its_cause_is_for_admins() {
    let desk = cup("");
    desk.write_all(&[
        ("sum/problem.toml", "title = 'Sum'\n[programs]\nchecker = 'check.py'"),
        ("sum/check.py", "raise Exception('the answer is 4' + '2')\n"),
    ]);
    let server = Server::start(&desk);
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    let page = format!("/submissions/{}", ana.earns("A", SUM_PY, "JE"));
    ana.get(&page).says("not yours").hides("the answer is");
    jury.get(&page).says("the answer is 42");
    jury.get("/admin").says("Rejudge the errors");
    assert_eq!(ana.api("scoreboard")["rows"][0]["problems"][0]["num_pending"], 1);

    desk.write("sum/check.py", "import sys\nsys.exit(42)\n");
    jury.post("/admin/problems/sum/reload", &[]).is(303);
    jury.post(&format!("{}/apply", jury.rejudge("all", "errors")), &[]).is(303);
    assert_eq!(ana.api("scoreboard")["rows"][0]["score"]["num_solved"], 1);
}

#[test]
fn an_added_problem_is_there_at_once_and_after_a_restart() {
    let desk = cup("");
    desk.write_all(&[
        ("more/problem.toml", "title = 'More'"),
        ("more/tests/1.in", ""),
        ("more/tests/1.ans", "3\n"),
    ]);
    let server = Server::start(&desk);
    let jury = server.user("jury");
    jury.post("/admin/problems", &[("problem", "more")]).is(303);
    jury.post("/admin/problems", &[("problem", "more")]).is(400).says("already");
    server.user("ana").earns("B", WRONG_PY, "AC");
    drop(server);
    assert_eq!(Server::start(&desk).user("ana").api("scoreboard")["rows"][0]["problems"][1]["solved"], true);
}

#[test]
fn a_list_of_names_becomes_accounts_and_a_reset_ends_the_old_password() {
    let desk = cup("");
    let server = Server::start(&desk);
    let jury = server.user("jury");
    let slips = jury.post("/admin/accounts", &[("names", "Zoë O’Neil\r\n\r\nAna!\r\n张伟\r\n")]).is(200).body;
    let field = |slip: &str, name: &str| between(slip, &format!("class=\"{name}\">"), "<").to_owned();
    let slips: Vec<_> = slips
        .split("class=\"slip\"")
        .skip(1)
        .map(|it| (field(it, "username"), field(it, "password")))
        .collect();
    assert_eq!(
        slips.iter().map(|(username, _)| username).collect::<Vec<_>>(),
        ["zoe-o-neil", "ana-2", "zhang-wei"]
    );
    server.signed_in(&slips[2].0, &slips[2].1).get("/scoreboard").says("Zoë O’Neil");

    let ana = server.user("ana");
    ana.get("/api/").is(200);
    let slip = jury.post("/admin/accounts/reset", &[("account", "1")]).is(200).body;
    ana.get("/api/").is(401);
    ana.get("/submissions").is(303);
    jury.post("/admin/accounts/2/disable", &[]).is(303);
    jury.get("/scoreboard").hides(">Bo<");
    drop(server);
    Server::start(&desk).signed_in("ana", &field(&slip, "password"));
}

#[test]
fn an_answer_reaches_one_team_or_everyone_without_the_askers_name() {
    let desk = cup("");
    let server = Server::start(&desk);
    let (ana, bo, jury) = (server.user("ana"), server.user("bo"), server.user("jury"));
    ana.post("/clarifications", &[("problem", "sum"), ("text", "Can they be negative?")]).is(303);
    jury.post("/admin/clarifications/1/answer", &[("text", "Read it again."), ("to", "team")]).is(303);
    ana.get("/").says("class=\"count\">1");
    ana.get("/clarifications").says("Read it again.").hides("class=\"count\"");
    bo.get("/clarifications").hides("negative");
    jury.post("/admin/clarifications/1/answer", &[("text", "They can."), ("to", "everyone")]).is(303);
    bo.get("/clarifications").says("negative").says("They can.").hides("Read it again.").hides("Ana");
    assert_eq!(bo.api("clarifications")[0]["text"], "> Can they be negative?\n\nThey can.");
    ana.post("/clarifications", &[("text", &"?".repeat(4001))]).is(413);
}

#[test]
fn results_and_sources_can_be_taken_away() {
    let desk = cup("");
    let server = Server::start(&desk);
    let (ana, bo, jury) = (server.user("ana"), server.user("bo"), server.user("jury"));
    for (team, source, verdict) in [(&ana, SUM_PY, "AC"), (&ana, WRONG_PY, "WA"), (&bo, WRONG_PY, "WA")] {
        team.earns("A", source, verdict);
    }
    jury.get("/admin/results.csv")
        .says("rank,username,name,solved,penalty,A minute,A tries\r\n1,ana,Ana,1,")
        .says("2,bo,Bo,0,0,,1");
    for (query, folder) in [("", "best"), ("?all", "all")] {
        let zip = jury.get(&format!("/admin/sources.zip{query}")).is(200).bytes;
        zip::ZipArchive::new(Cursor::new(zip)).unwrap().extract(desk.path(folder)).unwrap();
    }
    assert_eq!(
        [desk.read("best/ana/sum/a.py"), desk.read("all/submission_0000002_ana/sum/a.py")],
        [SUM_PY, WRONG_PY]
    );
    desk.minos(&["grade", "best", "--problem", "sum", "--out", "graded"]).exits(0);
    let grades = desk.read("graded/grades.csv");
    assert!(grades.contains("ana,ana,100,100,graded") && grades.contains("bo,bo,0,0,graded"), "{grades}");
    desk.minos(&["similar", "all"]).exits(0);
}
