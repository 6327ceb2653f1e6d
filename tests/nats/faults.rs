//! Whatever dies, every submission ends with exactly one right judgement.

use std::fs;

use rustix::process::Signal;

use crate::cluster::{Logged, Nats, be_patient, lacks_tools, metric, sleepy_sum};
use crate::common::{Desk, SUM_PY};
use crate::server::{Server, WRONG_PY, cup, eventually, plan};

/// Submissions, each with the verdict that it deserves.
#[derive(Default)]
struct Sent(Vec<(String, &'static str)>);

impl Sent {
    /// Sends a slow right program and a wrong one. No two sources are equal.
    fn more(&mut self, server: &Server) {
        for (team, source, verdict) in [("ana", sleepy_sum(1.0), "AC"), ("bo", WRONG_PY.into(), "WA")] {
            self.0.push((server.user(team).submit("A", &format!("{source}# {}\n", self.0.len())), verdict));
        }
    }

    /// Sends more, and returns once `worker` has begun one of them.
    fn occupy(&mut self, server: &Server, worker: &Logged) {
        let started = || worker.log().matches("started").count();
        let before = started();
        self.more(server);
        eventually("a job to start", || (started() > before).then_some(()));
    }

    #[track_caller]
    fn are_judged_once(&self, server: &Server) {
        let jury = server.user("jury");
        for (id, verdict) in &self.0 {
            assert_eq!(jury.verdict(id), *verdict, "{}", jury.api(&format!("submissions/{id}/result")));
        }
        let judgements = jury.api("judgements");
        let judged = judgements.as_array().unwrap().iter().map(|it| it["submission_id"].as_str().unwrap());
        let (mut judged, mut sent) =
            (Vec::from_iter(judged), Vec::from_iter(self.0.iter().map(|(id, _)| id)));
        judged.sort();
        sent.sort();
        assert_eq!(judged, sent);
    }
}

fn patient_cup() -> Desk {
    let desk = cup("");
    be_patient(&desk);
    desk
}

#[test]
fn a_worker_the_server_and_nats_are_killed_in_turn_and_the_store_is_wiped() {
    if lacks_tools() {
        return;
    }
    let (desk, mut sent) = (patient_cup(), Sent::default());
    let mut nats = Nats::start(&desk);
    let (mut server, mut worker) = (nats.serve(&desk), nats.worker(&desk, "first", 1));

    sent.occupy(&server, &worker);
    worker.kill();
    sent.more(&server);
    worker = nats.worker(&desk, "second", 1);
    sent.are_judged_once(&server);

    sent.occupy(&server, &worker);
    drop(server);
    server = nats.serve(&desk);
    sent.more(&server);
    sent.are_judged_once(&server);

    for wipe in [false, true] {
        sent.occupy(&server, &worker);
        nats.running.kill();
        sent.more(&server);
        if wipe {
            // The job in hand and the problem are now nowhere but on the server.
            worker.kill();
            fs::remove_dir_all(&nats.store).unwrap();
        }
        nats.restart(&desk);
        if wipe {
            worker = nats.worker(&desk, "third", 1);
        }
        sent.more(&server);
        sent.are_judged_once(&server);
    }
}

#[test]
fn a_job_that_keeps_killing_workers_is_a_judge_error_and_its_neighbour_is_not() {
    if lacks_tools() {
        return;
    }
    let desk = patient_cup();
    for file in ["problem.toml", "tests/sample/1.in", "tests/sample/1.ans"] {
        desk.write(&format!("deadly/{file}"), desk.read(&format!("sum/{file}")));
    }
    plan(&desk, "problems = ['sum', 'deadly']");
    let nats = Nats::start(&desk);
    let server = nats.serve(&desk);
    let jury = server.user("jury");
    let neighbour = server.user("ana").submit("A", &sleepy_sum(2.0));
    let deadly = server.user("bo").submit("B", &sleepy_sum(90.0));
    for round in 0..3 {
        let mut worker = nats.worker(&desk, "victim", 2);
        if round == 0 {
            worker.wait_for("started: python on sum");
        }
        worker.wait_for("started: python on deadly");
    }
    let survivor = nats.worker(&desk, "survivor", 2);
    assert_eq!([jury.verdict(&deadly), jury.verdict(&neighbour)], ["JE", "AC"]);
    jury.get(&format!("/submissions/{deadly}")).says("3 workers died");
    assert!(!survivor.log().contains("deadly"));
    server.user("bo").earns("B", SUM_PY, "AC");
}

#[test]
fn a_worker_that_is_told_to_stop_hands_its_job_back_at_once() {
    if lacks_tools() {
        return;
    }
    let desk = patient_cup();
    let nats = Nats::start(&desk);
    // So long that only the handing back can move the job.
    let flags = ["--nats", &nats.url(), "--workers", "0", "--worker-timeout", "10m"];
    let server = Server::start_with(&desk, &flags);
    let jury = server.user("jury");
    let id = server.user("ana").submit("A", &sleepy_sum(2.0));
    for signal in [Signal::TERM, Signal::INT, Signal::TERM] {
        let mut worker = nats.worker(&desk, "leaver", 1);
        worker.wait_for("started");
        worker.signal(signal);
        assert_eq!(worker.exit_status(), Some(0));
    }
    let _worker = nats.worker(&desk, "stayer", 1);
    assert_eq!(jury.verdict(&id), "AC");
    assert_eq!([metric(&jury, "jobs_abandoned_total"), metric(&jury, "workers")], [0.0, 1.0]);
}

#[test]
fn a_late_result_never_replaces_a_rejudge() {
    if lacks_tools() {
        return;
    }
    let desk = patient_cup();
    desk.write("sum/tests/secret/1.ans", "41\n");
    let nats = Nats::start(&desk);
    let (server, mut frozen) = (nats.serve(&desk), nats.worker(&desk, "frozen", 1));
    let jury = server.user("jury");
    let id = server.user("ana").submit("A", &sleepy_sum(1.0));
    frozen.wait_for("started");
    frozen.signal(Signal::STOP);
    let other = nats.worker(&desk, "other", 1);
    assert_eq!(jury.verdict(&id), "WA");
    assert_eq!(metric(&jury, "jobs_abandoned_total"), 1.0);

    desk.write("sum/tests/secret/1.ans", "42\n");
    jury.post("/admin/problems/sum/reload", &[]).is(303);
    jury.post(&format!("{}/apply", jury.rejudge("submission", &id)), &[]).is(303);
    drop(other);
    frozen.signal(Signal::CONT);
    frozen.wait_for("ended");
    // Its one slot is free only once it has reported.
    server.user("bo").earns("A", SUM_PY, "AC");
    assert_eq!(jury.verdict(&id), "AC");
}

#[test]
fn the_server_takes_over_from_its_last_worker() {
    if lacks_tools() {
        return;
    }
    let desk = patient_cup();
    let nats = Nats::start(&desk);
    let (server, mut worker) =
        (Server::spawn(&mut nats.serve_command(&desk, 1)), nats.worker(&desk, "only", 2));
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    jury.wait_for("/metrics", "minos_workers 2");
    let ids = [ana.submit("A", &sleepy_sum(3.0)), ana.submit("A", &sleepy_sum(2.0))];
    worker.wait_for("started");
    worker.kill();
    assert_eq!(ids.map(|id| jury.verdict(&id)), ["AC", "AC"]);
    assert_eq!(metric(&jury, "jobs_done_total{place=\"local\"}"), 2.0);
}

#[test]
fn an_object_that_does_not_match_its_hash_is_sent_again() {
    if lacks_tools() {
        return;
    }
    let desk = cup("");
    let nats = Nats::start(&desk);
    let (server, first) = (nats.serve(&desk), nats.worker(&desk, "first", 1));
    server.user("ana").earns("A", SUM_PY, "AC");
    drop(first);
    let replaced = tokio::runtime::Runtime::new().unwrap().block_on(async {
        use futures_util::TryStreamExt;
        let jetstream = async_nats::jetstream::new(async_nats::connect(nats.url()).await.unwrap());
        let objects = jetstream.get_object_store("minos").await.unwrap();
        let all: Vec<_> = objects.list().await.unwrap().try_collect().await.unwrap();
        for object in &all {
            objects.put(object.name.as_str(), &mut &b"something else"[..]).await.unwrap();
        }
        all.len()
    });
    assert_eq!(replaced, 2);
    let second = nats.worker(&desk, "second", 1);
    server.user("ana").earns("A", SUM_PY, "AC");
    assert_eq!(second.log().matches("does not match its hash").count(), 2);
}
