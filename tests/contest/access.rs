//! Who may do what: every route for every role, CSRF, throttles, and text that stays text.

use std::collections::BTreeSet;

use proptest::prelude::*;

use crate::common::{SUM_PY, peak_kib_so_far};
use crate::server::{API, Client, PASSWORD, Server, between, cup, in_minutes, other, sum_like};

const OPEN: [u16; 4] = [200; 4];
const ADMIN_PAGE: [u16; 4] = [303, 403, 403, 200];
/// An admin gets past the guard, and is told that the empty form, or the moment, will not do.
const ADMIN_FORM: [u16; 4] = [401, 403, 403, 400];
const ADMIN_ACT: [u16; 4] = [401, 403, 403, 303];

const SIGNED_IN: [u16; 4] = [303, 200, 200, 200];
const OWN: [u16; 4] = [303, 404, 200, 200];
const NOT_THERE: [u16; 4] = [303, 404, 404, 404];
const EMPTY_FORM: [u16; 4] = [401, 400, 400, 400];
const NOT_YET: [u16; 4] = [403, 403, 403, 200];
const ADMIN_MISS: [u16; 4] = [401, 403, 403, 404];

/// The status for a stranger, another team, the team that owns the submissions, and an admin. A team in a
/// virtual contest is answered as the other team is.
const ROUTES: &[(&str, &str, [u16; 4])] = &[
    ("GET", "/", OPEN),
    ("GET", "/assets/{name=minos.css}", OPEN),
    ("GET", "/clarifications", OPEN),
    ("POST", "/clarifications", [401, 400, 400, 400]),
    ("GET", "/healthz", OPEN),
    ("GET", "/metrics", [401, 403, 403, 200]),
    ("GET", "/live", [400; 4]),
    ("GET", "/login", OPEN),
    ("POST", "/login", [401; 4]),
    ("GET", "/register", [303; 4]),
    ("POST", "/register", [403; 4]),
    ("GET", "/past", OPEN),
    ("GET", "/past/{contest=old}", OPEN),
    ("GET", "/past/{contest=none}", [404; 4]),
    ("GET", "/contests", OPEN),
    ("GET", "/contests/{contest=next}", OPEN),
    ("GET", "/archive", OPEN),
    ("GET", "/progress?account=1", SIGNED_IN),
    ("GET", "/account", SIGNED_IN),
    ("POST", "/account/password", EMPTY_FORM),
    ("GET", "/grades", [303; 4]),
    ("POST", "/virtual", EMPTY_FORM),
    ("POST", "/virtual/end", EMPTY_FORM),
    ("GET", "/problems/{problem=sum}", OPEN),
    ("GET", "/problems/{problem=sum}/files/{name=problem.toml}", [404; 4]),
    ("GET", "/problems/{problem=sum}/samples.zip", OPEN),
    ("GET", "/problems/{problem=sum}/attachments.zip", OPEN),
    ("POST", "/problems/{problem=sum}/submit", [401, 400, 400, 400]),
    ("POST", "/problems/{problem=sum}/try", [401, 400, 400, 400]),
    ("GET", "/scoreboard", OPEN),
    ("GET", "/scoreboard/projector", OPEN),
    ("GET", "/submissions", [303, 200, 200, 200]),
    ("GET", "/submissions/{id=1}", [303, 404, 200, 200]),
    ("GET", "/submissions/{id=1}/source", [303, 404, 200, 200]),
    ("GET", "/team/submission/{id=1}", [303; 4]),
    ("GET", "/admin", ADMIN_PAGE),
    ("GET", "/admin/accounts", ADMIN_PAGE),
    ("POST", "/admin/accounts", ADMIN_FORM),
    ("POST", "/admin/accounts/reset", ADMIN_FORM),
    ("POST", "/admin/accounts/{id=2}/disable", ADMIN_ACT),
    ("POST", "/admin/accounts/{id=2}/enable", [401, 401, 403, 303]),
    ("GET", "/admin/accounts/{id=2}", ADMIN_PAGE),
    ("POST", "/admin/accounts/{id=2}/rename", ADMIN_ACT),
    ("POST", "/admin/accounts/{id=1}/delete", ADMIN_FORM),
    ("POST", "/admin/access", ADMIN_ACT),
    ("GET", "/admin/contests", ADMIN_PAGE),
    ("POST", "/admin/contests", ADMIN_FORM),
    ("POST", "/admin/delete", ADMIN_FORM),
    ("POST", "/admin/extra", ADMIN_FORM),
    ("GET", "/admin/progress", ADMIN_PAGE),
    ("POST", "/admin/problems/{problem=none}/remove", ADMIN_MISS),
    ("GET", "/admin/settings", ADMIN_PAGE),
    ("POST", "/admin/settings", ADMIN_FORM),
    ("GET", "/admin/times", ADMIN_PAGE),
    ("POST", "/admin/times", ADMIN_FORM),
    ("GET", "/admin/backup.db", ADMIN_PAGE),
    ("POST", "/admin/clarifications/{id=1}/answer", ADMIN_FORM),
    ("POST", "/admin/problems", ADMIN_FORM),
    ("POST", "/admin/problems/{problem=sum}/reload", ADMIN_ACT),
    ("POST", "/admin/rejudges", ADMIN_FORM),
    ("GET", "/admin/rejudges/{id=1}", ADMIN_PAGE),
    ("POST", "/admin/rejudges/{id=1}/apply", ADMIN_ACT),
    ("POST", "/admin/rejudges/{id=1}/discard", ADMIN_FORM),
    ("GET", "/admin/results.csv", ADMIN_PAGE),
    ("GET", "/admin/sources.zip", ADMIN_PAGE),
    ("POST", "/admin/start", ADMIN_FORM),
    ("POST", "/admin/extend", ADMIN_FORM),
    ("POST", "/admin/end", ADMIN_ACT),
    ("POST", "/admin/reveal", ADMIN_FORM),
    ("POST", "/admin/thaw", ADMIN_FORM),
    ("GET", "/api", OPEN),
    ("GET", "/api/", OPEN),
    ("GET", "/api/{*unknown=users}", [404; 4]),
    ("GET", "/api/contests", OPEN),
    ("GET", "/api/contests/{contest=cup}", OPEN),
    ("GET", "/api/contests/{contest=other}", [404; 4]),
    ("GET", "/api/contests/{contest=cup}/access", OPEN),
    ("GET", "/api/contests/{contest=cup}/event-feed?stream=false", OPEN),
    ("GET", "/api/contests/{contest=cup}/scoreboard", OPEN),
    ("GET", "/api/contests/{contest=cup}/state", OPEN),
    ("GET", "/api/contests/{contest=cup}/{endpoint=judgements}", OPEN),
    ("GET", "/api/contests/{contest=cup}/{endpoint=runs}", [401, 403, 403, 200]),
    ("GET", "/api/contests/{contest=cup}/{endpoint=accounts}", [404; 4]),
    ("POST", "/api/contests/{contest=cup}/{endpoint=submissions}", [401, 400, 400, 403]),
    ("POST", "/api/contests/{contest=cup}/{endpoint=clarifications}", [401, 400, 400, 403]),
    ("POST", "/api/contests/{contest=cup}/{endpoint=teams}", [401, 405, 405, 403]),
    ("GET", "/api/contests/{contest=cup}/{endpoint=clarifications}/{id=1}", [404, 404, 200, 200]),
    ("GET", "/api/contests/{contest=cup}/{endpoint=runs}/{id=4-1}", [401, 403, 403, 200]),
    ("GET", "/api/contests/{contest=cup}/submissions/{id=1}/files", [401, 404, 200, 200]),
    ("GET", "/api/contests/{contest=cup}/submissions/{id=1}/result", [401, 404, 200, 200]),
    ("GET", "/api/contests/{contest=old}/submissions/{id=1}/files", [401, 404, 404, 404]),
    ("GET", "/api/contests/{contest=old}/event-feed?stream=false", OPEN),
    ("GET", "/api/contests/{contest=next}/event-feed?stream=false", OPEN),
    ("GET", "/api/contests/{contest=next}/{endpoint=problems}/{id=zebras}", [404, 404, 404, 200]),
    ("GET", "/api/contests/{contest=old}/{endpoint=judgements}/{id=2}", [404, 404, 200, 200]),
    ("GET", "/api/contests/{contest=work}/{endpoint=submissions}/{id=3}", [404, 404, 200, 200]),
    ("GET", "/api/contests/{contest=work}/{endpoint=teams}/{id=1}", [404, 404, 200, 200]),
    ("GET", "/api/contests/{contest=work}/submissions/{id=3}/result", [401, 404, 200, 200]),
    ("POST", "/logout", [401, 303, 303, 303]),
];

/// One that has ended frozen, homework, and one that has not started.
const CONTESTS: [&str; 3] = ["old", "work", "next"];

/// Below `/contests/ID`, for each of those. `OWN` stands for the owner's submission there, if it has one.
const CONTEST_ROUTES: &[(&str, &str, [[u16; 4]; 3])] = &[
    ("GET", "/", [OPEN; 3]),
    ("GET", "/clarifications", [OPEN; 3]),
    ("POST", "/clarifications", [EMPTY_FORM; 3]),
    ("GET", "/grades?account=1", [[303; 4], SIGNED_IN, [303; 4]]),
    ("GET", "/live", [[400; 4]; 3]),
    ("GET", "/problems/{problem=A}", [OPEN, OPEN, NOT_YET]),
    ("GET", "/problems/{problem=A}/attachments.zip", [OPEN, OPEN, NOT_YET]),
    ("GET", "/problems/{problem=A}/samples.zip", [OPEN, OPEN, NOT_YET]),
    ("GET", "/problems/{problem=A}/files/{name=problem.toml}", [[404; 4], [404; 4], [403, 403, 403, 404]]),
    ("POST", "/problems/{problem=A}/submit", [EMPTY_FORM; 3]),
    ("POST", "/problems/{problem=A}/try", [EMPTY_FORM, EMPTY_FORM, [401, 403, 403, 400]]),
    ("GET", "/scoreboard?jury", [OPEN, [303; 4], OPEN]),
    ("GET", "/scoreboard/projector", [OPEN, [303; 4], OPEN]),
    ("GET", "/submissions?account=1", [SIGNED_IN; 3]),
    ("GET", "/submissions/{id=OWN}", [OWN, OWN, NOT_THERE]),
    ("GET", "/submissions/{id=OWN}/source", [OWN, OWN, NOT_THERE]),
    ("GET", "/submissions/{id=1}", [NOT_THERE; 3]),
    ("POST", "/virtual", [[401, 303, 303, 303], EMPTY_FORM, EMPTY_FORM]),
    ("POST", "/virtual/end", [[401, 303, 303, 303], EMPTY_FORM, EMPTY_FORM]),
    ("GET", "/admin", [ADMIN_PAGE; 3]),
    ("POST", "/admin/clarifications/{id=1}/answer", [ADMIN_MISS; 3]),
    ("POST", "/admin/delete", [ADMIN_FORM, ADMIN_FORM, SKIPPED]),
    ("POST", "/admin/end", [ADMIN_FORM, SKIPPED, ADMIN_FORM]),
    ("POST", "/admin/extend", [ADMIN_FORM; 3]),
    ("POST", "/admin/extra", [ADMIN_FORM; 3]),
    ("POST", "/admin/problems", [ADMIN_FORM; 3]),
    ("POST", "/admin/problems/{problem=none}/reload", [ADMIN_MISS; 3]),
    ("POST", "/admin/problems/{problem=none}/remove", [ADMIN_MISS; 3]),
    ("POST", "/admin/rejudges", [ADMIN_FORM; 3]),
    ("GET", "/admin/rejudges/{id=1}", [[303, 403, 403, 404]; 3]),
    ("POST", "/admin/rejudges/{id=1}/apply", [ADMIN_MISS; 3]),
    ("POST", "/admin/rejudges/{id=1}/discard", [ADMIN_MISS; 3]),
    ("GET", "/admin/results.csv", [ADMIN_PAGE; 3]),
    ("POST", "/admin/reveal", [SKIPPED, ADMIN_FORM, ADMIN_FORM]),
    ("GET", "/admin/settings", [ADMIN_PAGE; 3]),
    ("POST", "/admin/settings", [ADMIN_FORM; 3]),
    ("GET", "/admin/sources.zip", [ADMIN_PAGE; 3]),
    ("POST", "/admin/start", [ADMIN_FORM, ADMIN_FORM, SKIPPED]),
    ("POST", "/admin/thaw", [SKIPPED, ADMIN_FORM, ADMIN_FORM]),
    ("GET", "/admin/times", [ADMIN_PAGE; 3]),
    ("POST", "/admin/times", [ADMIN_FORM; 3]),
];
/// The admin does not try, as it would succeed and change what the other rows rely on.
const SKIPPED: [u16; 4] = [401, 403, 403, 0];

/// Turns each `{name=value}` into what `pick` makes of its two halves.
fn filled(route: &str, pick: fn(&str, &str) -> String) -> String {
    route
        .split(['{', '}'])
        .map(|part| {
            part.split_once('=')
                .filter(|_| !part.contains('?'))
                .map_or(part.into(), |(name, value)| pick(name, value))
        })
        .collect()
}

#[test]
fn the_table_covers_every_route() {
    let desk = cup("");
    let served = Server::start_with(&desk, &["--workers", "0"]).user("jury").routes();
    let pattern = |route: &str| filled(between(route, "", "?"), |name, _| format!("{{{name}}}"));
    let short = ROUTES.iter().map(|(method, route, _)| (pattern(route), method.to_string()));
    let long = CONTEST_ROUTES
        .iter()
        .map(|(method, route, _)| (format!("/contests/{{contest}}{}", pattern(route)), method.to_string()));
    assert_eq!(short.chain(long).collect::<BTreeSet<_>>(), served);
}

#[test]
fn every_route_answers_each_role_as_the_table_says() {
    let desk = cup("");
    desk.write("accounts.csv", desk.read("accounts.csv") + &format!("vi,{PASSWORD},Vi,team\n"));
    for (name, title) in [("ants", "Ants"), ("wasps", "Wasps"), ("zebras", "Zebras")] {
        sum_like(&desk, name, title);
    }
    other(&desk, "old", "problems = ['ants']\nduration = '1h'\nfreeze = '1h'");
    other(&desk, "work", &format!("problems = ['wasps']\nkind = 'homework'\ndue = {}", in_minutes(60)));
    other(&desk, "next", "problems = ['zebras']\nstart = 2999-01-01T10:00:00Z\nduration = '1h'");
    let server = Server::start_with(&desk, &["old.toml", "work.toml", "next.toml"]);
    let [bo, ana, jury, vi] = ["bo", "ana", "jury", "vi"].map(|name| server.user(name));
    for contest in ["cup", "old", "work"] {
        ana.at(contest).earns("A", &format!("{SUM_PY}# private work\n"), "AC");
    }
    jury.post("/contests/old/admin/end", &[]).is(303);
    vi.post("/contests/old/virtual", &[]).is(303);
    // The short addresses mean `old` for an hour after its end, so these name the cup as its forms do.
    ana.post("/clarifications", &[("text", "Why?"), ("contest", "cup")]).is(303);
    let preview =
        jury.post("/contests/cup/admin/rejudges", &[("all", "contest")]).header("location").to_owned();
    jury.wait_for(&preview, "id=\"apply\">");

    let roles = [(server.stranger(), 0), (bo, 1), (ana, 2), (vi, 1), (jury, 3)];
    let check = |method: &str, path: &str, statuses: [u16; 4]| {
        for (role, (client, column)) in roles.iter().enumerate() {
            // Only the other team is disabled for a moment.
            let status = if role == 3 && path.ends_with("/enable") { 403 } else { statuses[*column] };
            if status != 0 {
                ask(client, method, path, status, *column);
            }
        }
    };
    for (method, route, statuses) in CONTEST_ROUTES {
        for ((contest, own), statuses) in CONTESTS.into_iter().zip(["2", "3", "1"]).zip(statuses) {
            let path = filled(route, |_, value| value.into()).replace("OWN", own);
            check(method, &format!("/contests/{contest}{path}"), *statuses);
        }
    }
    for (method, route, statuses) in ROUTES {
        check(method, &filled(route, |_, value| value.into()), *statuses);
    }
    roles[2].0.get("/submissions").is(303);
}

#[track_caller]
fn ask(client: &Client, method: &str, path: &str, status: u16, column: usize) {
    if method == "POST" {
        if status != 401 && !["/api", "/login", "/register"].iter().any(|it| path.starts_with(it)) {
            client.post(path, &[("csrf", &"0".repeat(64))]).is(403);
        }
        client.clone().with("origin", "http://elsewhere.test").post(path, &[]).is(403).says("another site");
    }
    let query = if path.contains('?') { "&" } else { "?" };
    let reply = match method {
        "GET" => client.get(&format!("{path}{query}contest=cup")),
        _ => client.post(path, &[("contest", "cup")]),
    };
    assert_eq!(reply.status, status, "{method} {path} for role {column}: {}", reply.body);
    assert!(reply.header("content-security-policy").starts_with("default-src 'none'"), "{path}");
    let mut secrets = if column < 3 { vec!["Zebras"] } else { Vec::new() };
    if column < 2 {
        secrets.push("private work");
        // The owner's verdict is frozen in the one, and in the other even that they sent anything is private.
        secrets.extend(
            path.contains("/old")
                .then_some(["solved first", "\"judgement_type_id\":\"AC\""])
                .into_iter()
                .flatten(),
        );
        secrets.extend(path.contains("/work").then_some(["Ana", "/submissions/3"]).into_iter().flatten());
    }
    assert!(
        !secrets.iter().any(|it| reply.body.contains(it)),
        "{path} leaks to role {column}: {}",
        reply.body
    );
}

#[test]
fn a_site_that_requires_signing_in_shows_only_its_door() {
    let desk = cup("require_login = true");
    let server = Server::start_with(&desk, &["--workers", "0"]);
    let (stranger, jury) = (server.stranger(), server.user("jury"));
    for (route, _) in jury.routes().into_iter().filter(|(_, method)| method == "GET") {
        let path = route.replace("{contest}", "cup").replace("{problem}", "sum").replace(['{', '}', '*'], "");
        let reply = stranger.get(&path).hides("Cup").hides("cup").hides("Sum");
        let is_door = ["/login", "/healthz", "/assets/name"].contains(&&*path);
        assert!(is_door || reply.status == 401 || reply.header("location").starts_with("/login"), "{path}");
    }
    stranger.get("/nothing").is(404).hides("Cup");
    server.user("ana").get("/").says("Sum");
    jury.post("/admin/access", &[]).is(303);
    drop(server);
    Server::start(&desk).stranger().get("/").says("Sum");
}

#[test]
fn behind_a_proxy_a_guesser_locks_nobody_else_out() {
    let desk = cup("");
    let server = Server::start_with(&desk, &["--workers", "0", "--reset-admin"]);
    let sign_in = |client: &Client, username, password| {
        client.post("/login", &[("username", username), ("password", password)])
    };
    let welcome = sign_in(&server.stranger(), "jury", PASSWORD);
    let device =
        between(welcome.headers.get_all("set-cookie").iter().nth(1).unwrap().to_str().unwrap(), "", ";");
    let from = |address| server.stranger().with("x-forwarded-for", address);
    for (guesser, username) in
        [(server.stranger(), "admin"), (server.stranger(), "jury"), (from("192.0.2.1, 192.0.2.7"), "ana")]
    {
        assert!((0..30).any(|_| sign_in(&guesser, username, "guess").status == 429));
    }
    // By a password that nobody can guess, by a browser that has been here, and by another address.
    sign_in(&server.stranger(), "admin", between(&server.greeting, "password ", " ")).is(303);
    sign_in(&server.stranger().with("cookie", device), "jury", PASSWORD).is(303);
    sign_in(&from("192.0.2.1"), "ana", PASSWORD).is(303);
    sign_in(&from("192.0.2.9, 192.0.2.7"), "ana", PASSWORD).is(429);
}

#[test]
fn wrong_passwords_are_throttled_without_locking_out_the_room() {
    let desk = cup("registration = true");
    let server = Server::start(&desk);
    let ana = server.user("ana");
    let sign_in = |password| server.stranger().post("/login", &[("username", "ANA"), ("password", password)]);
    let refused = (0..30).map(|_| sign_in("guess")).take_while(|reply| reply.status == 401).count();
    assert!((10..30).contains(&refused), "{refused}");
    assert!(!sign_in(PASSWORD).is(429).header("retry-after").is_empty());
    ana.get("/api/").is(429);
    ana.get("/submissions").is(200);
    for seat in 0..40 {
        let username = format!("seat{seat}");
        server.caller(&username, "a slip").get("/api/").is(401);
        server.stranger().post("/register", &[("username", &username), ("password", PASSWORD)]).is(303);
    }
    server.user("bo");
    if let Some(peak_kib) = peak_kib_so_far(server.process.id()) {
        assert!(peak_kib < 300 << 10, "the hashes' memory piles up: {peak_kib} KiB");
    }
    let stored = String::from_utf8_lossy(&server.user("jury").get("/admin/backup.db").bytes).into_owned();
    assert!(stored.contains("$argon2id$") && !stored.contains(PASSWORD));
}

#[test]
fn signing_in_leads_only_to_our_own_pages_and_follows_the_proxy() {
    let desk = cup("");
    let server = Server::start(&desk);
    for (next, location) in
        [("/submissions/1", "/submissions/1"), ("//elsewhere.test", "/"), ("/\\elsewhere.test", "/")]
    {
        let reply =
            server.stranger().post("/login", &[("username", "ana"), ("password", PASSWORD), ("next", next)]);
        assert_eq!(reply.header("location"), location);
        assert!(
            reply.header("set-cookie").contains("HttpOnly") && !reply.header("set-cookie").contains("Secure")
        );
    }
    let proxied = server.stranger().with("x-forwarded-proto", "https").with("x-forwarded-host", "judge.test");
    let reply = proxied
        .with("origin", "https://judge.test")
        .post("/login", &[("username", "ana"), ("password", PASSWORD)]);
    assert!(reply.is(303).header("set-cookie").contains("Secure"));
}

#[test]
fn names_sources_logs_and_clarifications_stay_text() {
    const MARKUP: &str = "\"><xss>";
    let desk = cup("registration = true");
    let server = Server::start(&desk);
    let name = format!("=1+1{MARKUP}");
    server
        .stranger()
        .post("/register", &[("username", "eve"), ("name", &name), ("password", PASSWORD)])
        .is(303);
    let (eve, jury) = (server.user("eve"), server.user("jury"));
    let printer = format!("import sys\nprint('{MARKUP}')\nprint('{MARKUP}', file=sys.stderr)\n");
    eve.earns("A", &printer, "WA");
    eve.earns("A", &format!("def {MARKUP}\n"), "CE");
    eve.try_upload("A", "<xss>.py", SUM_PY.as_bytes()).unwrap().is(201);
    eve.post("/problems/sum/try", &[("language", "python"), ("code", &printer)]).is(303);
    eve.wait_for("/problems/sum", "Standard error").hides("<xss>");
    eve.post("/clarifications", &[("text", MARKUP)]).is(303);
    jury.post("/admin/clarifications/1/answer", &[("text", MARKUP), ("to", "everyone")]).is(303);
    jury.post("/clarifications", &[("text", MARKUP)]).is(303);
    let replies = [
        jury.post("/admin/accounts", &[("names", MARKUP)]),
        jury.post("/admin/problems", &[("problem", MARKUP)]),
        server.stranger().post("/login", &[("username", MARKUP), ("next", MARKUP)]),
    ];
    let pages =
        ["/", "/scoreboard", "/scoreboard/projector", "/clarifications", "/submissions", "/admin/accounts"];
    let pages = pages.into_iter().chain([
        "/admin/progress",
        "/admin/accounts/4",
        "/progress?account=4",
        "/submissions/1",
        "/submissions/2",
        "/submissions/3",
    ]);
    for reply in pages.map(|path| jury.get(path).is(200)).chain(replies) {
        reply.says("xss").hides("<xss>");
    }
    jury.get("/admin/results.csv").says("'=1+1");
}

#[test]
fn a_damaged_request_is_refused_and_never_a_fault() {
    let desk = cup("");
    let server = Server::start_with(&desk, &["--workers", "0"]);
    let ana = server.user("ana");
    let json = r#"{"problem_id":"sum","language_id":"python","files":[{"data":"UEsFBgAAAAAAAAAAAAAAAAAAAAAAAA=="}]}"#;
    let parts = "--b\r\nContent-Disposition: form-data; name=\"problem\"\r\n\r\nA\r\n--b\r\n\
                 Content-Disposition: form-data; name=\"code[]\"; filename=\"a.py\"\r\n\r\nprint(3)\r\n--b--\r\n";
    proptest!(crate::damage::config(256), |(as_json in any::<bool>(), damage in crate::damage::damage(&[]))| {
        let (kind, body) = if as_json { ("application/json", json) } else { ("multipart/form-data; boundary=b", parts) };
        let body = damage.to_bytes(body);
        let reply = ana.post_raw(&format!("{API}/submissions"), kind, &body);
        prop_assert!(reply.status == 201 || (reply.status < 500 && reply.json()["message"].is_string()), "{}", reply.body);
    });
}
