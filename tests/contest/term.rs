//! Many contests on one site: side by side, in the archive, replayed, and made in the browser.

use serde_json::{Value, json};

use crate::common::{SUM_PY, run, zip};
use crate::server::{
    PASSWORD, Server, WRONG_PY, between, cup, edit_database, in_minutes, other, plan, sum_like,
};

fn ids(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap()).collect()
}

#[test]
fn contests_run_side_by_side_and_outlast_their_files() {
    let desk = cup("duration = '1h'\npenalty = 7");
    sum_like(&desk, "ants", "Ants");
    other(&desk, "side", "problems = ['ants']\nduration = '2h'");
    desk.write("a.py", SUM_PY);
    let server = Server::start_with(&desk, &["side.toml"]);
    let ana = server.user("ana");
    assert_eq!(ids(&ana.get("/api/contests").json()), ["cup", "side"]);
    let first = ana.earns("A", WRONG_PY, "WA");
    ana.earns("A", SUM_PY, "AC");
    assert_eq!(ana.api("scoreboard")["rows"][0]["score"]["total_time"], 7);
    assert_eq!(ana.at("side").api("submissions"), json!([]));
    let submit = |words: &[&str]| {
        let mut command = desk.command(&["submit", "a.py", "--user", "ana", "--url", &server.url]);
        run(command.args(words).env("MINOS_PASSWORD", PASSWORD))
    };
    submit(&[]).exits(2).says("give --contest one of cup, side");
    submit(&["--contest", "side"]).exits(0).says("Submitted for ants");
    submit(&["-p", "ants"]).exits(0);
    drop(server);

    let server = Server::serving(&desk, &["side.toml"]);
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    ana.get("/").says("Ants").hides("Sum");
    ana.get("/contests/cup/problems/sum").is(200).says("action=\"/contests/cup/problems/sum/submit\"");
    ana.get(&format!("/submissions/{first}")).is(200).says("Wrong answer");
    server.user("bo").earns("A", WRONG_PY, "WA");
    ana.get("/progress").says("id=\"solved\">2<").says("Sum").says("Ants");
    let table = jury.get("/admin/progress").body;
    assert_eq!([">Ana<", ">Bo<"].map(|name| between(&table, name, "</tr>").matches('✓').count()), [2, 0]);
    assert!(between(&table, ">Bo<", "</tr>").contains('✗'));
}

#[test]
fn of_several_with_one_id_a_file_means_the_one_with_its_start() {
    let desk = cup("");
    let week = |start: &str| plan(&desk, &format!("problems = ['sum']\nduration = '1h'\nstart = {start}"));
    let (first, second) = (in_minutes(-30), in_minutes(600));
    week(&first);
    Server::start(&desk).user("ana").earns("A", SUM_PY, "AC");
    week(&second);
    let clocks = Server::start(&desk).stranger().get("/api/contests").json();
    assert_eq!(ids(&clocks), ["cup-2", "cup"]);
    week(&first);
    let server = Server::start(&desk);
    assert_eq!(server.stranger().get("/api/contests").json(), json!([clocks[1], clocks[0]]));
    server.stranger().get("/scoreboard").says("solved first");
    drop(server);

    // A week that was never served is no edit of this one, whose board it would empty.
    week(&in_minutes(-6000));
    assert_eq!(ids(&Server::start(&desk).stranger().get("/api/contests").json()), ["cup-3", "cup-2", "cup"]);
    desk.minos(&["serve", "cup.toml", "cup.toml"]).exits(2).says("another file has the id `Cup`");
}

#[test]
fn a_reused_problem_gives_nothing_away_through_the_archive() {
    let desk = cup("duration = '1h'");
    let server = Server::start(&desk);
    let wrong = server.user("ana").earns("A", "print(111 * 5)\n", "WA");
    server.user("jury").post("/admin/end", &[]).is(303);
    let seen = |server: &Server| {
        let ana = server.user("ana");
        let pages =
            ["/archive", "/contests/cup/", &format!("/submissions/{wrong}")].map(|path| ana.get(path).body);
        pages.map(|page| {
            between(&page, "<main", "</main>")
                .lines()
                .filter(|it| !it.contains("csrf"))
                .collect::<String>()
                .replace("/contests/cup", "")
        })
    };
    let before = seen(&server);
    assert!(before[0].contains("Sum") && before[2].contains(">555<"));
    drop(server);

    // It comes back under another name. Until the start, nothing may hint at that.
    std::fs::rename(desk.path("sum"), desk.path("total")).unwrap();
    desk.write("total/problem.toml", "title = 'Total'");
    other(&desk, "final", "problems = ['total']\nduration = '1h'\nstart = 2999-01-01T10:00:00Z");
    let server = Server::serving(&desk, &["final.toml"]);
    assert_eq!(seen(&server), before);
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    jury.post("/contests/final/admin/start", &[]).is(303);
    ana.try_upload("A", "a.py", SUM_PY.as_bytes()).unwrap().is(403).says("closed here");
    ana.post("/contests/cup/virtual", &[]).is(403);
    ana.get(&format!("/submissions/{wrong}")).says("Wrong answer").hides(">555<");
    assert_eq!(ana.api(&format!("submissions/{wrong}/result"))["tests"], json!([]));
    ana.get("/archive").hides("Total");
    jury.post("/contests/final/admin/end", &[]).is(303);
    ana.earns("A", SUM_PY, "AC");
    ana.get("/contests/cup/").says("Not solved").says("Practice: Accepted");
}

#[test]
fn a_virtual_contest_meets_the_teams_as_they_stood() {
    let desk = cup("duration = '1h'\nfreeze = '10m'");
    let server = Server::start(&desk);
    server.user("ana").earns("A", WRONG_PY, "WA");
    server.user("ana").earns("A", SUM_PY, "AC");
    server.user("bo").post("/virtual", &[]).is(400);
    drop(server);
    // It was long ago, and she tried in minute 20 and solved in minute 55.
    let schedule = r#"{"start": 0, "freeze": 3000000, "end": 3600000, "thawed": 3700000}"#;
    edit_database(
        &desk,
        &format!(
            "UPDATE contests SET schedule = '{schedule}'; UPDATE submissions SET time = iif(id = 1, 20, 55) * 60000"
        ),
    );
    let row = |server: &Server, name: &str| {
        between(&server.user("bo").get("/scoreboard").body, &format!("row\">{name}<"), "</tr>").to_owned()
    };
    let later = |server: Server, minutes: i64| {
        drop(server);
        let back = minutes * 60_000;
        edit_database(&desk, &format!(
            "UPDATE participations SET virtual_start = virtual_start - {back}, virtual_end = virtual_end - {back};
             UPDATE submissions SET time = time - {back} WHERE id > 2"
        ));
        Server::start(&desk)
    };
    let server = Server::start(&desk);
    let official = server.stranger().api("scoreboard")["rows"].take();
    server.user("bo").post("/virtual", &[]).is(303);
    assert!(!row(&server, "Ana").contains("cell"));
    // Her own replay hides her result from her list of problems, and not from the coach.
    server.user("ana").post("/virtual", &[]).is(303);
    server.user("ana").get("/").hides("Accepted");
    server.user("jury").get("/admin/progress").says("✓");

    let server = later(server, 30);
    let bo = server.user("bo");
    bo.post("/virtual", &[]).is(303);
    let wrong = format!("/submissions/{}", bo.earns("A", "print(111 * 5)\n", "WA"));
    bo.get(&wrong).says("virtual").hides(">555<");
    bo.earns("A", SUM_PY, "AC");
    assert!(row(&server, "Ana").contains("not solved") && row(&server, "Bo (virtual)").contains(">50<"));

    let server = later(server, 27);
    assert!(row(&server, "Ana").contains("1 + 1 tries"));
    let server = later(server, 5);
    let bo = server.user("bo");
    bo.get("/scoreboard?virtual").says(">1</td><th class=\"team\" scope=\"row\">Bo (virtual)").says(">75<");
    bo.get(&wrong).says(">555<");
    assert_eq!(server.stranger().api("scoreboard")["rows"], official);
    server.user("ana").get("/scoreboard?virtual").hides("Bo (virtual)");
}

#[test]
fn an_admin_makes_a_contest_and_corrects_it_with_no_terminal() {
    let desk = cup("");
    let server = Server::start(&desk);
    let (ana, jury) = (server.user("ana").at("friday"), server.user("jury"));
    let package = |answer| {
        zip(&[
            ("ants/problem.toml", "title = 'Ants'"),
            ("ants/tests/1.in", "1 1\n"),
            ("ants/tests/1.ans", answer),
            ("__MACOSX/._ants", ""),
        ])
    };
    let (start, end) = (in_minutes(-1), in_minutes(60));
    let fields = [("name", "Friday"), ("start", &start), ("end", &end), ("language", "python")];
    jury.post_file("/admin/contests", &fields, "ants.zip", b"not one").is(400).says("ants.zip: is not a zip");
    jury.post_file("/admin/contests", &fields, "ants.zip", &zip(&[("problem.toml", "titel = ''")]))
        .is(400)
        .says("ants.zip/problem.toml, line 1");
    jury.post_file("/admin/contests", &fields, "ants.zip", &package("3\n")).is(303);
    let id = ana.earns("A", SUM_PY, "WA");
    let admin = "/contests/friday/admin";
    jury.post_file(&format!("{admin}/problems"), &[], "ants (1).zip", &package("2\n"))
        .is(400)
        .says("already");
    jury.post_file(&format!("{admin}/problems"), &[("replace", "on")], "ants (1).zip", &package("2\n"))
        .is(303);
    jury.post(&format!("{}/apply", jury.rejudge("submission", &id)), &[]).is(303);
    let stored = format!(
        "stored:{}",
        between(between(&jury.get(admin).body, "jugs (bundled)", "Sum (Cup)"), "stored:", "\"")
    );
    jury.post(&format!("{admin}/problems"), &[("problem", &stored)]).is(303);
    jury.post(&format!("{admin}/settings"), &[("name", "Friday night"), ("penalty", "5")]).is(303);
    jury.post("/contests/cup/admin/settings", &[("name", "Old cup"), ("language", "python")]).is(303);
    jury.post(&format!("{admin}/delete"), &[]).is(400).says("has submissions");
    drop(server);

    let server = Server::start(&desk);
    let ana = server.user("ana").at("friday");
    ana.get("/contests").says("Friday night").says("Old cup");
    assert_eq!((ana.verdict(&id), ids(&ana.api("problems"))), ("AC".into(), vec!["ants", "sum"]));
    assert_eq!(ana.get("/api/contests/friday").json()["penalty_time"], 5);
    server.user("jury").post("/contests/cup/admin/delete", &[]).is(303);
    ana.get("/contests/cup/").is(404);
}
