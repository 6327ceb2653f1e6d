//! Accounts, their names and passwords, and forms that are sent twice.

use crate::common::{SUM_PY, zip};
use crate::server::{API, Client, PASSWORD, Server, between, cup, other};

#[test]
fn a_form_that_is_sent_twice_acts_once() {
    let desk = cup("registration = true\nduration = '1h'");
    let server = Server::start_with(&desk, &["--workers", "0"]);
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    let twice = |client: &Client, path: &str, fields: &[(&str, &str)]| {
        let page = client.get("/").body;
        let once =
            page.contains("name=\"once\"").then(|| ("once", between(&page, "name=\"once\" value=\"", "\"")));
        let fields = Vec::from_iter(fields.iter().copied().chain(once));
        let [first, second] = std::thread::scope(|scope| {
            [(); 2].map(|()| scope.spawn(|| client.post(path, &fields))).map(|it| it.join().unwrap())
        });
        assert!(
            first.status < 400 && (first.status, &first.body) == (second.status, &second.body),
            "{}",
            second.body
        );
        first
    };
    for duration in ["1:10:00.000", "1:20:00.000"] {
        twice(&jury, "/admin/extend", &[("minutes", "10")]);
        assert_eq!(jury.get(API).json()["duration"], duration);
    }
    twice(&server.stranger(), "/register", &[("username", "eve"), ("password", PASSWORD)]);
    server
        .stranger()
        .post("/register", &[("username", "eve"), ("password", "another one")])
        .is(400)
        .says("is taken");
    twice(&ana, "/problems/sum/submit", &[("language", "python"), ("code", SUM_PY)]);
    twice(&ana, "/clarifications", &[("text", "Why?")]);
    twice(&jury, "/admin/accounts", &[("names", "Cy\nDi")]);
    let counts =
        ["submissions", "clarifications", "teams"].map(|list| jury.api(list).as_array().unwrap().len());
    assert_eq!(counts, [1, 1, 5]);
    let ticked = format!("2:{}", between(&jury.get("/admin/accounts").body, "value=\"2:", "\""));
    let slip = twice(&jury, "/admin/accounts/reset", &[("account", &ticked)]);
    drop(server);

    // Not even a restart lets the page of slips be sent again.
    let server = Server::start(&desk);
    let jury = server.user("jury");
    jury.post("/admin/accounts/reset", &[("account", &ticked)]).is(400).says("new password already");
    jury.post("/admin/accounts", &[("names", "Cy\nDi")]).is(400).says("is taken");
    server.signed_in("bo", between(&slip.body, "class=\"password\">", "<"));
}

#[test]
fn a_rename_leaves_finished_boards_and_no_two_teams_look_alike() {
    let desk = cup("registration = true\nduration = '1h'");
    other(&desk, "next", "problems = ['sum']\nstart = 2999-01-01T10:00:00Z");
    let server = Server::start_with(&desk, &["next.toml"]);
    let jury = server.user("jury");
    server.user("ana").earns("A", SUM_PY, "AC");
    jury.post("/admin/end", &[]).is(303);
    for (name, cause) in [(" ａna\u{200b}", "is taken"), ("\u{3164}", "can be seen")] {
        server
            .stranger()
            .post("/register", &[("username", "eve"), ("name", name), ("password", PASSWORD)])
            .is(400)
            .says(cause);
        jury.post("/admin/accounts/2/rename", &[("name", name)]).is(400).says(cause);
        jury.post("/admin/accounts", &[("names", name)]).is(400).says(cause);
    }
    jury.post("/admin/accounts/1/rename", &[("name", "Anna")]).is(303);
    jury.post("/admin/accounts/1/delete", &[]).is(400).says("has sent something");
    drop(server);

    desk.write("accounts.csv", desk.read("accounts.csv").replace("Bo,", "Bob,") + "bob2,,Bob,\n");
    let server = Server::start_with(&desk, &["next.toml"]);
    let (jury, bo) = (server.user("jury"), server.user("bo"));
    jury.get("/contests/cup/scoreboard").says(">Ana<").says(">Bo<");
    jury.get("/contests/cup/admin/results.csv").says("1,ana,Ana,");
    jury.get("/contests/next/scoreboard").says(">Anna<").says(">Bob<").says(">Bob (bob2)<");
    jury.post("/admin/accounts/2/delete", &[]).is(303);
    bo.get("/submissions").is(303);
    jury.get("/contests/next/scoreboard").hides(">Bob<");
}

#[test]
fn everyone_can_change_their_password() {
    let desk = cup("");
    let server = Server::start_with(&desk, &["--workers", "0"]);
    let (here, elsewhere) = (server.user("ana"), server.user("ana"));
    here.post("/account/password", &[("old", "a slip"), ("new", "a new one")])
        .is(400)
        .says("current password");
    here.post("/account/password", &[("old", PASSWORD), ("new", "short")]).is(400).says("6 to 200");
    let changed = here.post("/account/password", &[("old", PASSWORD), ("new", "a new one")]).is(303);
    server.stranger().with("cookie", between(changed.header("set-cookie"), "", ";")).get("/account").is(200);
    elsewhere.get("/account").is(303);
    elsewhere.get("/api/").is(401);
    drop(server);
    Server::start(&desk).signed_in("ana", "a new one");
}

#[test]
fn a_page_speaks_of_its_own_fields_and_the_api_takes_python3() {
    let desk = cup("");
    let server = Server::start(&desk);
    let ana = server.user("ana");
    let send = |fields: &[(&str, &str)], name, bytes: &[u8]| {
        ana.post_file("/problems/sum/submit", fields, name, bytes)
    };
    let two = zip(&[("one.py", SUM_PY), ("two.py", "print(input())\n")]);
    let refusals = [
        send(&[], "a.zip", &two).says("under Entry point"),
        send(&[("entry", "three.py")], "a.zip", &two),
        send(&[], "a.xyz", b"hello"),
        send(&[("language", "python")], "a.zip", &zip(&[("a.xyz", "hello"), ("b.xyz", "hello")])),
    ];
    for refusal in refusals {
        refusal.is(400).hides("--entry").hides("--lang");
    }
    send(&[("entry", "one.py")], "a.zip", &two).is(303);
    // The language was left over from pasted code.
    send(&[("language", "cpp")], "a.py", SUM_PY.as_bytes()).is(303);
    ana.post_file(
        &format!("{API}/submissions"),
        &[("problem", "A"), ("language", "python3")],
        "a.py",
        SUM_PY.as_bytes(),
    )
    .is(201);
    assert_eq!(["1", "2", "3"].map(|id| ana.verdict(id)), ["AC"; 3]);
    assert_eq!(ana.api("languages/python3")["id"], "python");
    ana.get("/submissions/3").says("<span>print(sum(");
}
