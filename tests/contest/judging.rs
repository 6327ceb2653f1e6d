//! What a contestant sends, and what comes back.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::common::SUM_PY;
use crate::server::{PASSWORD, Server, WRONG_PY, between, cup, eventually, plan};

const SLOW_PY: &str = "import time\ntime.sleep(0.4)\nprint(0)\n";

#[test]
fn what_is_not_source_is_refused_at_once_with_its_cause() {
    let desk = cup("");
    let server = Server::start(&desk);
    let ana = server.user("ana");
    let upload = |name, bytes: &[u8]| ana.try_upload("A", name, bytes).unwrap();
    upload("a.pdf", b"%PDF-1.7\n\0\0").is(400).says("PDF");
    upload("a.py", b"").is(400).says("empty");
    upload("a.zip", b"PK\x03\x04 cut short").is(400).says("broken zip");
    upload("../a.py", SUM_PY.as_bytes()).is(400).says("leads out");
    upload("a.py", "#\n".repeat(300_000).as_bytes()).is(413).says("the limit is 512");
    upload("a.py", &vec![b'#'; 6 << 20]).is(413).says("over 4");
    ana.post("/problems/sum/submit", &[("code", SUM_PY)]).is(400).says("choose the language");
    assert_eq!(ana.api("submissions"), json!([]));

    let utf16: Vec<u8> = format!("\u{feff}{SUM_PY}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    upload("my solution (1).py", &utf16).is(201);
    assert_eq!(ana.verdict("1"), "AC");
    ana.get("/submissions/1").says("print(sum(").says("UTF-16");
}

#[test]
fn a_flood_is_cut_off_after_its_burst_and_starves_nobody() {
    let desk = cup("");
    let server = Server::start_with(&desk, &["--workers", "1"]);
    let (ana, bo) = (server.user("ana"), server.user("bo"));
    let flood = (0..40).map(|_| ana.try_upload("A", "a.py", SLOW_PY.as_bytes()).unwrap());
    let statuses: Vec<u16> = flood.map(|reply| reply.status).take_while(|&status| status != 429).collect();
    let accepted = statuses.len();
    assert_eq!(statuses, vec![201; accepted]);
    assert!((20..40).contains(&accepted), "{accepted}");
    let id = bo.earns("A", SUM_PY, "AC");
    let sent = bo.api(&format!("submissions/{id}"))["time"].as_str().unwrap().to_owned();
    let judgements = bo.api("judgements").as_array().unwrap().clone();
    let begun = |it: &Value| it["start_time"].as_str().unwrap().to_owned();
    let own = judgements.iter().find(|it| it["submission_id"] == id).map(begun).unwrap();
    let overtaking = judgements.iter().map(begun).filter(|time| sent < *time && *time < own).count();
    assert!(overtaking <= 1 && judgements.len() < accepted, "{overtaking} of {}", judgements.len());
}

#[test]
fn a_trial_runs_the_samples_or_ones_own_input_and_counts_for_nothing() {
    let desk = cup("duration = '1h'");
    let server = Server::start(&desk);
    let ana = server.user("ana");
    let try_out = |code, input| {
        ana.post("/problems/sum/try", &[("language", "python"), ("code", code), ("input", input)])
    };
    try_out("print(111 * 5)", "").is(303);
    ana.wait_for("/problems/sum", "Wrong answer").says(">555<").hides("secret/1");
    try_out(SUM_PY, "1000 234\r\n").is(303);
    ana.wait_for("/problems/sum", "output not checked").says("1234");
    try_out("def", "1 2").is(303);
    ana.wait_for("/problems/sum", "SyntaxError");
    server.user("bo").get("/problems/sum").hides("SyntaxError");
    assert_eq!(ana.api("submissions"), json!([]));
}

#[test]
fn with_full_feedback_a_failure_is_shrunk_and_drawn() {
    let desk = cup("");
    plan(&desk, "problems = ['maze-a']");
    let server = Server::start(&desk);
    let ana = server.user("ana");
    let id = ana.earns("A", "print('YES')\n", "WA");
    let page = ana.wait_for(&format!("/submissions/{id}"), "id=\"counterexample\"");
    let found = between(&page.body, "id=\"counterexample\"", "</section>");
    let sides =
        between(found, "<pre tabindex=\"0\">\n", "\n").split(' ').map(|side| side.parse::<u32>().unwrap());
    assert!(sides.product::<u32>() <= 9 && found.contains("<svg"), "{found}");

    // A picture of one's own input would give its answer away.
    ana.post("/problems/A/try", &[("language", "python"), ("code", "print('NO')"), ("input", "1 2\nSE")])
        .is(303);
    ana.wait_for("/problems/A", "output not checked").hides("<svg");
}

#[test]
fn ioi_scoring_adds_each_groups_best() {
    let desk = cup("scoring = 'ioi'");
    desk.write_all(&[
        ("sum/problem.toml", "title = 'Sum'\n[[groups]]\nname = 'secret'\npoints = 30\n[[groups]]\nname = 'large'\npoints = 70\n"),
        ("sum/tests/large/1.in", "400 20\n"),
        ("sum/tests/large/1.ans", "420\n"),
    ]);
    let server = Server::start(&desk);
    let ana = server.user("ana");
    let score = || ana.api("scoreboard")["rows"][0]["score"]["score"].as_f64();
    let id = ana.earns("A", "print(3 if input() == '1 2' else 42)\n", "WA");
    ana.get(&format!("/submissions/{id}")).says("30 / 30").says("0 / 70");
    assert_eq!(score(), Some(30.0));
    ana.earns("A", "print(3 if input() == '1 2' else 420)\n", "WA");
    assert_eq!(score(), Some(100.0));
}

#[test]
fn a_submission_counts_by_when_it_came_and_practice_afterwards_changes_nothing() {
    let desk = cup("registration = true\nduration = '1h'");
    let server = Server::start_with(&desk, &["--workers", "0"]);
    let ana = server.user("ana");
    let (_, last) = (ana.submit("A", WRONG_PY), ana.submit("A", SUM_PY));
    let sent: Timestamp = ana.api(&format!("submissions/{last}"))["time"].as_str().unwrap().parse().unwrap();
    drop(server);

    // The contest now ends one millisecond after that submission, which is judged only later.
    let start = sent - SignedDuration::from_hours(1) + SignedDuration::from_millis(1);
    plan(&desk, &format!("problems = ['sum']\nregistration = true\nduration = '1h'\nstart = {start}"));
    let server = Server::start(&desk);
    let jury = server.user("jury");
    eventually("the final result", || jury.api("state")["finalized"].as_str().map(drop));
    let result = || {
        (jury.api("scoreboard")["rows"].clone(), jury.api("submissions"), jury.get("/admin/results.csv").body)
    };
    let before = result();
    assert_eq!(before.0[0]["score"], json!({"num_solved": 1, "total_time": 79, "time": 59}));

    server.stranger().post("/register", &[("username", "late"), ("password", PASSWORD)]).is(303);
    for username in ["bo", "late"] {
        server.user(username).earns("A", SUM_PY, "AC");
    }
    assert_eq!(result(), before);
}
