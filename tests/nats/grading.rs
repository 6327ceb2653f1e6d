//! `minos grade --nats`

use crate::cluster::{Logged, Nats, be_patient, lacks_tools, sleepy_sum};
use crate::common::{Desk, SUM_PY, run};
use crate::server::WRONG_PY;

fn grade(desk: &Desk, out: &str) -> std::process::Command {
    desk.command(&["grade", "class", "--problem", "sum", "--out", out])
}

fn grade_remotely(desk: &Desk, nats: &Nats) -> std::process::Command {
    let mut command = grade(desk, "remote");
    command.args(["--nats", "--workers", "0", "--worker-timeout", "8s"]);
    command.env("NATS_URL", nats.url()).env("PATH", "/nonexistent");
    command
}

#[test]
fn grades_are_those_of_a_local_run_though_a_worker_dies() {
    if lacks_tools() {
        return;
    }
    let desk = Desk::with_sum();
    be_patient(&desk);
    let slow = sleepy_sum(1.0);
    desk.write_all(&[
        ("class/ana/sum.py", SUM_PY),
        ("class/bo/sum.py", WRONG_PY),
        ("class/cy/sum.py", "def"),
        ("class/di/sum.py", &slow),
        ("class/ed/sum.pdf", "%PDF-1.4"),
    ]);
    run(&mut grade(&desk, "local")).exits(0);

    let nats = Nats::start(&desk);
    let mut grading = Logged::spawn(&desk, &mut grade_remotely(&desk, &nats));
    grading.wait_for("waiting for a worker that has python");
    nats.worker(&desk, "doomed", 4).wait_for("started");
    let worker = nats.worker(&desk, "steady", 2);
    assert_eq!(grading.exit_status(), Some(0));
    assert_eq!(desk.read("remote/grades.csv"), desk.read("local/grades.csv"));

    let started = || worker.log().matches("started").count();
    let before = started();
    run(&mut grade_remotely(&desk, &nats)).exits(0);
    assert_eq!(started(), before);
}

#[test]
fn a_language_that_no_worker_has_is_left_for_review() {
    if lacks_tools() {
        return;
    }
    let desk = Desk::with_sum();
    desk.write_all(&[("class/ana/sum.py", SUM_PY), ("class/bo/sum.c", "int main(void) { return 0; }\n")]);
    let nats = Nats::start(&desk);
    let _worker = nats.worker(&desk, "python-only", 1);
    run(&mut grade_remotely(&desk, &nats)).exits(0);
    let grades = desk.read("remote/grades.csv");
    assert!(grades.contains("100,graded") && grades.contains(",,review,"), "{grades}");
    assert!(grades.contains("no worker has c"), "{grades}");
}
