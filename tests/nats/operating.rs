//! Sharing NATS, priorities, versions, and what an operator sees.

use serde_json::json;

use crate::cluster::{Nats, be_patient, lacks_tools, metric, sleepy_sum};
use crate::common::{Desk, SUM_PY};
use crate::server::{Server, cup, eventually};

#[test]
fn two_contests_share_nats_and_a_worker() {
    if lacks_tools() {
        return;
    }
    let desks = [cup(""), cup("")];
    desks[1].write("sum/tests/secret/1.ans", "41\n");
    let nats = Nats::start(&desks[0]);
    let servers = desks.each_ref().map(|desk| nats.serve(desk));
    let teams = servers.each_ref().map(|server| server.user("ana"));
    let ids = [(); 3].map(|()| teams.each_ref().map(|team| team.submit("A", SUM_PY)));
    let _worker = nats.worker(&desks[0], "shared", 2);
    for [first, second] in ids {
        assert_eq!([teams[0].verdict(&first), teams[1].verdict(&second)], ["AC", "WA"]);
    }
}

#[test]
fn neither_a_flood_nor_a_rejudge_holds_up_a_new_submission() {
    if lacks_tools() {
        return;
    }
    let desk = cup("");
    be_patient(&desk);
    let nats = Nats::start(&desk);
    let server = nats.serve(&desk);
    let (ana, bo, jury) = (server.user("ana"), server.user("bo"), server.user("jury"));
    // It is quick on today's tests, and slow on the one that comes later.
    let source =
        "import time\na, b = map(int, input().split())\ntime.sleep(90 if a == 9 else 0)\nprint(a + b)\n";
    let (flood, single) = ([(); 5].map(|()| ana.submit("A", source)), bo.submit("A", SUM_PY));
    let mut worker = nats.worker(&desk, "only", 1);
    flood.iter().for_each(|id| assert_eq!(jury.verdict(id), "AC"));
    assert_eq!(jury.verdict(&single), "AC");
    let mut judgements = jury.api("judgements").as_array().unwrap().clone();
    judgements.sort_by_key(|it| it["start_time"].to_string());
    assert_eq!(judgements[1]["submission_id"], single);

    desk.write_all(&[("sum/tests/secret/2.in", "9 1\n"), ("sum/tests/secret/2.ans", "10\n")]);
    jury.post("/admin/problems/sum/reload", &[]).is(303);
    jury.post("/admin/rejudges", &[("all", "contest")]).is(303);
    worker.wait_for("job 7 started");
    bo.earns("A", SUM_PY, "AC");
    assert!(!worker.log().contains("job 7 ended"));
}

#[test]
fn the_admin_and_a_monitor_see_the_workers() {
    if lacks_tools() {
        return;
    }
    let desk = cup("");
    be_patient(&desk);
    let mut nats = Nats::start(&desk);
    let server = nats.serve(&desk);
    let (jury, stranger) = (server.user("jury"), server.stranger());
    stranger.get("/healthz").is(503).says("no machine");
    jury.get("/admin").says("No worker has python");

    let _worker = nats.worker(&desk, "<lab \"7\">", 3);
    server.user("ana").submit("A", &sleepy_sum(90.0));
    jury.wait_for("/admin", "1 of 3").says("100%").hides("<lab ").hides("No worker has");
    jury.get("/metrics").says("minos_worker_slots{worker=\"<lab \\\"7\\\">\",id=");
    assert_eq!(
        ["slots", "submissions_unjudged", "nats_connected"].map(|name| metric(&jury, name)),
        [3.0, 1.0, 1.0]
    );
    stranger.get("/healthz").is(200);

    let version = env!("CARGO_PKG_VERSION");
    let page = eventually("two warnings", || {
        nats.publish(
            "minos.workers",
            &json!({"id": "1", "name": "snail", "version": version, "pace_ms": 1e5}),
        );
        nats.publish("minos.workers", &json!({"id": "2", "name": "relic", "version": "0.0.1", "slots": 9}));
        Some(jury.get("/admin")).filter(|page| page.body.contains("snail") && page.body.contains("relic"))
    });
    page.says("snail is slow").says("relic is refused, as it runs Minos 0.0.1");
    assert_eq!(metric(&jury, "slots"), 3.0);

    nats.running.kill();
    jury.wait_for("/admin", "cannot be reached");
    assert_eq!(metric(&jury, "nats_connected"), 0.0);
}

#[test]
fn a_worker_of_another_version_is_refused_with_a_message() {
    if lacks_tools() {
        return;
    }
    let desk = Desk::new();
    let nats = Nats::start(&desk);
    let mut worker = nats.worker(&desk, "old", 1);
    eventually("the refusal", || {
        nats.publish("minos.servers", &json!({"server": "1", "version": "99.0.0", "lanes": "of a new kind"}));
        worker.process.try_wait().unwrap()
    });
    assert_eq!(worker.exit_status(), Some(2));
    assert!(worker.log().contains("refused: the server runs Minos 99.0.0"));
}

#[test]
fn a_worker_takes_no_job_without_a_sandbox() {
    let desk = Desk::new();
    desk.minos(&["worker", "--no-sandbox"]).exits(2).says("unexpected argument");
    let mut command = desk.command(&["worker", "--nats", "nats://"]);
    crate::common::run(command.env("MINOS_ISOLATION", "none")).exits(2).says("a worker needs the sandbox");
}

#[test]
fn without_the_flag_nats_plays_no_part() {
    if crate::common::lacks("python3") {
        return;
    }
    let desk = cup("");
    let server = Server::spawn(desk.command(&crate::server::SERVE).env("NATS_URL", "nats://"));
    server.user("ana").earns("A", SUM_PY, "AC");
    server.stranger().get("/healthz").is(200);
    server.user("jury").get("/metrics").says("minos_jobs_done_total{place=\"local\"} 1").hides("nats");
}

#[test]
fn workers_that_start_together_on_a_new_nats_all_get_in() {
    if lacks_tools() {
        return;
    }
    let desk = cup("");
    let nats = Nats::start(&desk);
    let start =
        || crate::cluster::Logged::spawn(&desk, &mut crate::cluster::worker_command(&desk, &nats.url()));
    for mut worker in [(); 8].map(|()| start()) {
        worker.wait_for("is ready");
    }
}
