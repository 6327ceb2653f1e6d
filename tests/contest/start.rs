//! Starting: with nothing, with a file, a second time, and next week.

use serde_json::json;

use crate::common::{Desk, SUM_PY};
use crate::server::{PASSWORD, SERVE, Server, between, cup, plan};

#[test]
fn with_no_argument_it_serves_the_bundled_problems_and_shows_the_password_once() {
    let desk = Desk::new();
    let start = |flags: &[&str]| {
        Server::spawn(desk.command(&["serve", "--listen", "0", "--workers", "0"]).args(flags))
    };
    let password_of = |server: &Server| between(&server.greeting, "password ", " ").to_owned();
    let server = start(&[]);
    assert!(server.url.starts_with("http://127.0.0.1:") && server.greeting.contains("Practice: 5 problems"));
    let password = password_of(&server);
    server.stranger().post("/register", &[("username", "Zoë "), ("password", PASSWORD)]).is(303);
    server.user("zoë").get("/problems/maze-c").is(200).says("<math").says(".S#...");
    server.stranger().get("/problems/jugs").says("hreflang=\"zh\"").hides("水");
    server.stranger().get("/problems/jugs?lang=zh").says("水");
    drop(server);

    let server = start(&[]);
    assert!(!server.greeting.contains(&password) && server.greeting.contains("1 team"));
    server.signed_in("admin", &password).get("/admin").is(200);
    drop(server);

    let server = start(&["--reset-admin"]);
    server.caller("admin", &password).get("/api/").is(401);
    server.signed_in("admin", &password_of(&server)).get("/admin").is(200);
}

#[test]
fn what_cannot_start_says_why() {
    let desk = cup("");
    let server = Server::start(&desk);
    desk.minos(&SERVE).exits(2).says("another `minos serve` is using this folder");
    let taken = server.url.trim_start_matches("http://");
    desk.minos(&["serve", "cup.toml", "--data", "other", "--listen", taken]).exits(2).says("port is in use");
    drop(server);

    desk.write("accounts.csv", "name,password\nAna,x\n");
    desk.minos(&SERVE).exits(2).says("accounts.csv: has no `username` column");
    plan(&desk, "problems = ['sum', './sum']");
    desk.minos(&SERVE).exits(2).says("a problem named `sum` already");
    plan(&desk, "problems = ['sum']");
    std::fs::remove_file(desk.path("sum/tests/secret/1.ans")).unwrap();
    desk.minos(&SERVE).exits(2).says("secret/1");

    let database = rusqlite::Connection::open(desk.path("minos-data/minos.db")).unwrap();
    database.pragma_update(None, "user_version", 99).unwrap();
    desk.minos(&SERVE).exits(2).says("schema version 99 is newer");
    desk.write("junk/minos.db", "not a database, though it is long enough to be taken for one".repeat(9));
    desk.minos(&["serve", "cup.toml", "--data", "junk"]).exits(2).says("minos.db: file is not a database");
}

#[test]
fn accounts_come_from_a_spreadsheet_and_follow_its_edits() {
    let desk = cup("");
    let sheet = |password: &str| {
        let text = format!(
            "Name;Username;Password;Role\r\n\"Ångström; Zoë\";Zoe;{password};\r\nJury;jury;{PASSWORD};Admin\r\nCy;cy;;\r\n;;;\r\n"
        );
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        desk.write("accounts.csv", utf16);
    };
    sheet("first");
    let server = Server::start(&desk);
    assert!(server.greeting.contains("no password yet"));
    server.signed_in("zoe", "first").get("/scoreboard").says("Ångström; Zoë");
    server.caller("cy", "").get("/api/").is(401);
    server.stranger().post("/register", &[("username", "eve"), ("password", PASSWORD)]).is(403);
    let slips = server.user("jury").post("/admin/accounts/reset", &[("missing", "1")]).is(200);
    drop(server);

    sheet("second");
    let server = Server::start(&desk);
    server.caller("zoe", "first").get("/api/").is(401);
    server.signed_in("zoe", "second");
    server.signed_in("cy", between(&slips.body, "class=\"password\">", "<"));
}

#[test]
fn a_language_that_is_missing_or_broken_is_not_offered() {
    let desk = cup("");
    desk.write(
        "cup.toml",
        "name = 'Cup'\nproblems = ['sum']\naccounts = 'accounts.csv'\nlanguages = ['python', 'pypy', 'go']",
    );
    let table = "[languages.go]\ncompiler = 'no-such-go'\n[languages.pypy]\nruntime = 'python3'\nself_test = 'print(41)'\n";
    let server =
        Server::spawn(desk.command(&SERVE).env("MINOS_LANGUAGES", desk.write("languages.toml", table)));
    let ana = server.user("ana");
    server.user("jury").wait_for("/admin", "adds 20 and 22").says("no-such-go");
    assert_eq!(
        ana.api("languages").as_array().unwrap().iter().map(|it| &it["id"]).collect::<Vec<_>>(),
        ["python"]
    );
    ana.try_upload("A", "a.go", b"package main\nfunc main() {}\n")
        .unwrap()
        .is(400)
        .says("Go is not offered here; use Python");
}

#[test]
fn next_weeks_contest_keeps_the_accounts_and_the_old_results() {
    let desk = cup("duration = '1h'");
    let server = Server::start(&desk);
    server.user("ana").earns("A", SUM_PY, "AC");
    server.user("jury").post("/admin/extend", &[("minutes", "30")]).is(303);
    drop(server);

    let server = Server::start(&desk);
    assert_eq!(server.stranger().get("/api/contests").json()[0]["duration"], "1:30:00.000");
    drop(server);

    desk.write(
        "cup.toml",
        "name = 'Cup'\nproblems = ['sum']\nlanguages = ['python']\nstart = 2999-01-01T10:00:00Z",
    );
    let server = Server::start(&desk);
    let ana = server.user("ana");
    assert_eq!(ana.get("/api/contests/cup-2/submissions").json(), json!([]));
    ana.get("/scoreboard").says("Ana").hides("Bo<");
    ana.get("/past").says("/contests/cup/");
    ana.get("/past/cup").says("solved first");
    server.user("jury").get("/admin/results.csv?contest=cup").says("1,ana,Ana,1,");

    let jury = server.user("jury");
    jury.post("/contests/cup/admin/end", &[]).is(303);
    let id = jury.get("/api/contests/cup-2/teams").json()[0]["id"].as_str().unwrap().to_owned();
    jury.post(&format!("/admin/accounts/{id}/disable"), &[]).is(303);
    jury.get("/scoreboard").hides("Ana");
    drop(server);
    Server::start(&desk).user("jury").get("/admin/results.csv?contest=cup").says("1,ana,Ana,1,");
}

#[test]
fn a_seed_gives_other_tests_and_outlasts_a_restart() {
    let desk = cup("");
    let failing_inputs = |flags: &[&str]| {
        let server = Server::start_with(&desk, flags);
        let id = server.user("ana").submit("A", "import sys\nsys.exit(input())\n");
        server.user("jury").verdict(&id);
        let judgement = server.user("jury").api(&format!("submissions/{id}/result"));
        let tests = judgement["tests"].as_array().unwrap().iter();
        tests.map(|test| test["evidence"]["input"]["text"].to_string()).collect::<Vec<_>>()
    };
    plan(&desk, "problems = ['jugs']\nscoring = 'ioi'");
    let (public, private) = (failing_inputs(&[]), failing_inputs(&["--seed", "friday"]));
    assert_ne!(public, private);
    assert_eq!(private, failing_inputs(&[]));
}

#[test]
fn a_flag_for_nats_is_refused_without_nats() {
    let desk = cup("");
    for flag in ["--nats-creds=a", "--nats-ca=a", "--worker-timeout=1m"] {
        desk.minos(&[&SERVE[..], &[flag]].concat()).exits(2).says("--nats");
    }
}

#[test]
fn the_greeting_gives_the_clock_and_says_whether_the_data_is_new() {
    let desk = cup("start = 2020-01-08T15:00:00\nduration = '2h'");
    let greeting = Server::spawn(desk.command(&SERVE).env("TZ", "EST5")).greeting.clone();
    assert!(
        greeting.contains("ENDED; ran from 8 Jan 2020, 15:00 EST, until 8 Jan 2020, 17:00 EST"),
        "{greeting}"
    );
    assert!(greeting.contains("/minos-data (new)"), "{greeting}");
    assert!(!Server::start(&desk).greeting.contains("(new)"));
    desk.minos(&["serve", "jugs"]).exits(2).says(r#"problems = ["jugs"]"#);
}
