//! Who may do what: every route for every role, CSRF, throttles, and text that stays text.

use std::collections::BTreeSet;

use proptest::prelude::*;

use crate::common::{SUM_PY, peak_kib_so_far};
use crate::server::{API, PASSWORD, Server, between, cup};

const OPEN: [u16; 4] = [200; 4];
const ADMIN_PAGE: [u16; 4] = [303, 403, 403, 200];
/// An admin gets past the guard, and is told that the empty form, or the moment, will not do.
const ADMIN_FORM: [u16; 4] = [401, 403, 403, 400];
const ADMIN_ACT: [u16; 4] = [401, 403, 403, 303];

/// The status for a stranger, another team, the team that owns submission 1, and an admin.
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
    ("GET", "/past/{contest=cup}", [404; 4]),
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
    ("GET", "/api/contests/{contest=cup}/{endpoint=runs}/{id=2-1}", [401, 403, 403, 200]),
    ("GET", "/api/contests/{contest=cup}/submissions/{id=1}/files", [401, 404, 200, 200]),
    ("GET", "/api/contests/{contest=cup}/submissions/{id=1}/result", [401, 404, 200, 200]),
    ("POST", "/logout", [401, 303, 303, 303]),
];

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
    assert_eq!(
        ROUTES.iter().map(|(method, route, _)| (pattern(route), method.to_string())).collect::<BTreeSet<_>>(),
        served
    );
}

#[test]
fn every_route_answers_each_role_as_the_table_says() {
    let desk = cup("");
    let server = Server::start(&desk);
    let roles = [server.stranger(), server.user("bo"), server.user("ana"), server.user("jury")];
    roles[2].earns("A", SUM_PY, "AC");
    roles[2].post("/clarifications", &[("text", "Why?")]).is(303);
    roles[3].rejudge("all", "contest");
    for (method, route, statuses) in ROUTES {
        let path = filled(route, |_, value| value.into());
        for (role, (client, status)) in roles.iter().zip(statuses).enumerate() {
            let needs_token =
                *method == "POST" && !["/api", "/login", "/register"].iter().any(|it| path.starts_with(it));
            if needs_token && *status != 401 {
                client.post(&path, &[("csrf", &"0".repeat(64))]).is(403);
            }
            if *method == "POST" {
                client
                    .clone()
                    .with("origin", "http://elsewhere.test")
                    .post(&path, &[])
                    .is(403)
                    .says("another site");
            }
            let reply = if *method == "GET" { client.get(&path) } else { client.post(&path, &[]) };
            assert_eq!(reply.status, *status, "{method} {path} for role {role}: {}", reply.body);
            assert!(reply.header("content-security-policy").starts_with("default-src 'none'"), "{path}");
        }
    }
    roles[2].get("/submissions").is(303);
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
    let pages = pages.into_iter().chain(["/submissions/1", "/submissions/2", "/submissions/3"]);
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
