//! What NATS costs each job, and how many jobs a second one server hands out and stores.
//!
//! Each submission is over its problem's size limit, so a worker fetches it, refuses it and runs
//! nothing: all that is left is the queue. An argument replaces the 1,000 jobs.

#[path = "../tests/nats/cluster.rs"]
mod cluster;
#[path = "../tests/common/mod.rs"]
mod common;
#[path = "../tests/contest/server.rs"]
mod server;

use std::fs;
use std::process::Child;

use jiff::Timestamp;

use cluster::{Nats, metric};
use common::{Desk, SUM_PY};
use server::{PASSWORD, Server, cup, eventually, plan};

/// An account's burst.
const JOBS_PER_TEAM: usize = 20;
const WORKERS: usize = 4;
const SLOTS_EACH: usize = 16;

fn main() {
    if cluster::lacks_tools() {
        return;
    }
    let jobs = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1000);
    let desk = backlog(jobs);

    restore(&desk);
    let local = seconds_per_job(&Server::start_with(&desk, &["--workers", "1"]), jobs);
    let (remote, _) = through_nats(&desk, jobs, 1, 1);
    let (crowded, [server_cpu, nats_cpu]) = through_nats(&desk, jobs, WORKERS, SLOTS_EACH);

    println!("{jobs} jobs that run nothing");
    println!("one slot on the server     {:7.2} ms a job", local * 1e3);
    println!("one slot on a worker       {:7.2} ms a job, {:.1} times as long", remote * 1e3, remote / local);
    println!("the queue's cost           {:7.2} ms a job", (remote - local) * 1e3);
    println!("{WORKERS} workers of {SLOTS_EACH} slots      {:7.0} jobs a second", 1.0 / crowded);
    println!("  CPU time of the server   {:7.2} ms a job", server_cpu * 1e3);
    println!("  CPU time of NATS         {:7.2} ms a job", nats_cpu * 1e3);
}

/// A contest whose database, in `backlog/`, holds so many different submissions and no judgement.
fn backlog(jobs: usize) -> Desk {
    let desk = cup("");
    desk.write_all(&[
        ("short/problem.yaml", "name: Short\nlimits:\n  code: 1\n"),
        ("short/.timelimit", "1\n"),
        ("short/data/secret/1.in", "1 2\n"),
        ("short/data/secret/1.ans", "3\n"),
    ]);
    plan(&desk, "problems = ['short']");
    let teams = Vec::from_iter((0..jobs.div_ceil(JOBS_PER_TEAM)).map(|team| format!("team{team}")));
    let rows: String = teams.iter().map(|team| format!("{team},{PASSWORD},{team},team\n")).collect();
    desk.write("accounts.csv", desk.read("accounts.csv") + &rows);
    let server = Server::start_with(&desk, &["--workers", "0", "--data", "backlog"]);
    for job in 0..jobs {
        let source = format!("# {job} {}\n{SUM_PY}", "-".repeat(2000));
        server.caller(&teams[job / JOBS_PER_TEAM], PASSWORD).submit("A", &source);
    }
    desk
}

fn restore(desk: &Desk) {
    let _ = fs::remove_dir_all(desk.path("minos-data"));
    for file in fs::read_dir(desk.path("backlog")).unwrap().map(Result::unwrap) {
        desk.write(&format!("minos-data/{}", file.file_name().display()), fs::read(file.path()).unwrap());
    }
}

/// The wall time for each job, and the CPU time that the server and NATS spent on each.
fn through_nats(desk: &Desk, jobs: usize, workers: usize, slots: usize) -> (f64, [f64; 2]) {
    restore(desk);
    let nats = Nats::start(desk);
    let _workers = Vec::from_iter((0..workers).map(|_| nats.worker(desk, "bench", slots)));
    let server = nats.serve(desk);
    let cpu = || [&server.process, &nats.running.process].map(cpu_seconds);
    let (before, wall) = (cpu(), seconds_per_job(&server, jobs));
    let after = cpu();
    (wall, [0, 1].map(|index| (after[index] - before[index]) / jobs as f64))
}

/// From the first job's start to the last one's end, as the server recorded them.
fn seconds_per_job(server: &Server, jobs: usize) -> f64 {
    let jury = server.caller("jury", PASSWORD);
    eventually("every verdict", || (metric(&jury, "submissions_unjudged") == 0.0).then_some(()));
    let judgements = jury.api("judgements").as_array().unwrap().clone();
    assert!(judgements.len() == jobs && judgements.iter().all(|it| it["judgement_type_id"] == "CE"));
    let times =
        |key| judgements.iter().map(move |it| it[key].as_str().unwrap().parse::<Timestamp>().unwrap());
    let (first, last) = (times("start_time").min().unwrap(), times("end_time").max().unwrap());
    last.duration_since(first).as_secs_f64() / jobs as f64
}

fn cpu_seconds(process: &Child) -> f64 {
    let stat = fs::read_to_string(format!("/proc/{}/stat", process.id())).unwrap();
    let user_and_system = stat.rsplit_once(')').unwrap().1.split_whitespace().skip(11).take(2);
    let ticks: f64 = user_and_system.map(|ticks| ticks.parse::<f64>().unwrap()).sum();
    ticks / rustix::param::clock_ticks_per_second() as f64
}
