//! A full room on loopback: every contestant has the scoreboard open and live, while judging goes on.
//!
//! The site has years of contests behind it, and one visitor leafs through them meanwhile.
//!
//! `cargo bench --bench contest [-- TEAMS SECONDS]` runs it, with 1,000 teams for 60 s by default.
//! It fails if a submission is lost or a target is missed.

#[path = "../tests/common/mod.rs"]
mod common;
#[path = "../tests/contest/server.rs"]
mod server;

use std::io::ErrorKind;
use std::net::TcpStream;
use std::process::ExitCode;
use std::thread;
use std::time::{Duration, Instant};

use common::{Desk, SUM_PY};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use server::{Client, PASSWORD, Server, WRONG_PY, between, edit_database};
use tungstenite::WebSocket;

const PROBLEMS: [&str; 5] = ["a", "b", "c", "d", "e"];
const PAST_CONTESTS: usize = 200;
const PAST_SUBMISSIONS: usize = 500_000;
const STORED_EACH: usize = 10;
const SUBMISSION_INTERVAL: Duration = Duration::from_millis(100);
const IDLE_RUNS: usize = 10;
/// The stored submissions are C, which is judged fastest.
const SUM_C: &str =
    "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
const WRONG_C: &str = "#include <stdio.h>\nint main(void) { puts(\"3\"); }\n";

/// A submission's id, and the verdict that it must get.
type Sent = (String, &'static str);

fn main() -> ExitCode {
    let numbers: Vec<usize> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    let (count, seconds) = (*numbers.first().unwrap_or(&1000), *numbers.get(1).unwrap_or(&60));
    let most = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most }).unwrap();

    let desk = contest_for(count);
    fill_the_past(&desk, count);
    let began = Instant::now();
    let server = Server::start(&desk);
    server.stranger().get("/scoreboard").is(200);
    let start = began.elapsed().as_secs_f64();
    let stored: usize =
        between(&server.user("jury").get("/metrics").body, "\nminos_submissions ", "\n").parse().unwrap();
    let contests = server.stranger().get("/api/contests").json().as_array().unwrap().len();
    println!("{contests} contests, {stored} submissions: first page after {start:.2} s (target 2)");
    let teams: Vec<Client> = (0..count).map(|number| server.user(&format!("team{number}"))).collect();
    let jury = server.user("jury");
    let mut sent: Vec<Sent> = (0..count * STORED_EACH).map(|number| send(&teams, number, "c")).collect();
    wait_until_judged(&jury);
    println!("{count} teams, {} submissions stored and judged", sent.len());

    let verdicts = sorted((0..IDLE_RUNS).map(|_| time_to_verdict(&jury)));
    let idle = sorted((0..100).map(|_| fetch_board(&teams[0])));
    let length = Duration::from_secs(seconds as u64);
    let (loaded, past) = thread::scope(|scope| {
        let visitor = scope.spawn(|| leaf_through_the_past(&teams[0], length));
        (sorted(play(&teams, &mut sent, length)), sorted(visitor.join().unwrap()))
    });
    let across = [(&teams[0], "/progress"), (&teams[0], "/archive"), (&jury, "/admin/progress")];
    let across = across.map(|(client, path)| format!("{path} {} ms", fetch(client, path).as_millis()));
    wait_until_judged(&jury);
    let (lost, memory) = (count_lost(&jury, &sent), peak_memory_mib(&server));

    let (median, p99, slowest_verdict) =
        (percentile(&loaded, 50), percentile(&loaded, 99), percentile(&verdicts, 100));
    let idle = percentile(&idle, 50);
    println!(
        "idle, from sending Python to its verdict on the page: at most {slowest_verdict:.0} ms (target 1000)"
    );
    println!("scoreboard, idle: median {idle:.1} ms");
    println!(
        "scoreboard, {} loads in {seconds} s: median {median:.1} ms, p99 {p99:.1} ms (target 100)",
        loaded.len()
    );
    println!("  p99 is {:.1} times the idle median", p99 / idle);
    println!(
        "past scoreboards, {} loads: median {:.1} ms; {}",
        past.len(),
        percentile(&past, 50),
        across.join(", ")
    );
    println!("lost or misjudged: {lost} of {}", sent.len());
    println!("the server's peak memory: {memory} MiB (target 300)");
    ExitCode::from(u8::from(
        lost > 0 || p99 >= 100.0 || memory >= 300 || slowest_verdict >= 1000.0 || start >= 2.0,
    ))
}

fn contest_for(teams: usize) -> Desk {
    let desk = Desk::new();
    for name in PROBLEMS {
        desk.write(&format!("{name}/problem.toml"), "title = 'Sum'");
        for (file, text) in [("1.in", "1 2\n"), ("1.ans", "3\n"), ("2.in", "40 2\n"), ("2.ans", "42\n")] {
            desk.write(&format!("{name}/tests/{file}"), text);
        }
    }
    let rows: String = (0..teams).map(|number| format!("team{number},{PASSWORD},team\n")).collect();
    desk.write("accounts.csv", format!("username,password,role\njury,{PASSWORD},admin\n{rows}"));
    let settings = "accounts = 'accounts.csv'\nduration = '5h'\nlanguages = ['c', 'python']";
    desk.write("cup.toml", format!("name = 'Cup'\nproblems = {PROBLEMS:?}\n{settings}"));
    desk
}

/// A short contest is played, and its rows are copied until the database is as large as after years.
fn fill_the_past(desk: &Desk, teams: usize) {
    desk.write("past.toml", desk.read("cup.toml").replace("'Cup'", "'Past'"));
    let server = Server::serving(desk, &["past.toml", "cup.toml"]);
    let (team, jury) = ([server.user("team0")], server.user("jury"));
    let played = 20;
    for number in 0..played {
        send(&team, number, "c");
    }
    wait_until_judged(&jury);
    jury.post("/admin/end", &[]).is(303);
    drop(server);
    let (each, week) = (PAST_SUBMISSIONS / PAST_CONTESTS, 7 * 24 * 3_600_000_i64);
    let numbers = |count| {
        format!("WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {count})")
    };
    let (contests, submissions, original) =
        (numbers(PAST_CONTESTS), numbers(PAST_SUBMISSIONS), format!("1 + i * 7 % {played}"));
    edit_database(
        desk,
        &format!(
            "BEGIN;
             {contests} INSERT INTO contests SELECT i + 3, 'week-' || i, 'Week ' || i, scoring,
                 json_object('start', i * {week}, 'end', i * {week} + 18000000), problems, revealed,
                 json_set(origin, '$.key', 'week-' || i), rules FROM n, contests WHERE id = 1;
             INSERT INTO participations SELECT id, account, participations.name, hidden, official, extra, NULL, NULL
                 FROM contests, participations WHERE id > 2 AND contest = 1;
             {submissions} INSERT INTO submissions SELECT i + 100, i / {each} + 3, 2 + i * 7919 % 10007 % {teams}, problem,
                 language, entry, i / {each} * {week} + i % {each} * 7000 FROM n JOIN submissions ON id = {original};
             {submissions} INSERT INTO files SELECT i + 100, name, bytes FROM n JOIN files ON submission = {original};
             {submissions} INSERT INTO attempts (submission, outcome, judgement)
                 SELECT i + 100, outcome, judgement FROM n JOIN attempts ON submission = {original};
             COMMIT; PRAGMA wal_checkpoint(TRUNCATE)"
        ),
    );
}

/// Returns how long each board took. Most have to be read from the database.
fn leaf_through_the_past(visitor: &Client, length: Duration) -> Vec<Duration> {
    let end = Instant::now() + length;
    let look = |number: usize| {
        thread::sleep(Duration::from_millis(250));
        fetch(visitor, &format!("/contests/week-{}/scoreboard", number % PAST_CONTESTS))
    };
    (0..).take_while(|_| Instant::now() < end).map(look).collect()
}

/// The same numbers on every run.
fn scrambled(number: usize) -> usize {
    blake3::hash(&number.to_le_bytes()).as_bytes()[..3]
        .iter()
        .fold(0, |sum, &byte| sum * 256 + usize::from(byte))
}

/// The teams take turns, and about one submission in four is right.
fn send(teams: &[Client], number: usize, language: &str) -> Sent {
    let (right, problem) =
        (scrambled(number).is_multiple_of(4), PROBLEMS[scrambled(number) % PROBLEMS.len()]);
    let sources = if language == "c" { [WRONG_C, SUM_C] } else { [WRONG_PY, SUM_PY] };
    let fields = [("language", language), ("code", sources[usize::from(right)])];
    let reply = teams[number % teams.len()].post(&format!("/problems/{problem}/submit"), &fields).is(303);
    (between(reply.header("location"), "/submissions/", "/").to_owned(), if right { "AC" } else { "WA" })
}

fn wait_until_judged(jury: &Client) {
    let deadline = Instant::now() + Duration::from_secs(1800);
    while !jury.get("/submissions?verdict=pending").body.contains("No submissions") {
        assert!(Instant::now() < deadline, "judging takes more than half an hour");
        thread::sleep(Duration::from_millis(500));
    }
}

/// As a page learns of it: by a notice, and then a fetch. The judging itself is part of this time.
fn time_to_verdict(client: &Client) -> Duration {
    let (mut socket, began) = (client.live(), Instant::now());
    let reply = client.post("/problems/a/submit", &[("language", "python"), ("code", SUM_PY)]).is(303);
    while !client.get(reply.header("location")).body.contains("Accepted") {
        socket.read().unwrap();
    }
    began.elapsed()
}

fn fetch_board(client: &Client) -> Duration {
    fetch(client, "/scoreboard")
}

fn fetch(client: &Client, path: &str) -> Duration {
    let began = Instant::now();
    client.get(path).is(200);
    began.elapsed()
}

/// Submissions keep coming, and every team follows the board. Returns how long each load of it took.
fn play(teams: &[Client], sent: &mut Vec<Sent>, length: Duration) -> Vec<Duration> {
    let sockets: Vec<_> = teams.iter().map(Client::live).collect();
    let end = Instant::now() + length;
    thread::scope(|scope| {
        let watchers = teams.iter().zip(sockets).enumerate();
        let watchers: Vec<_> = watchers
            .map(|(seat, (team, socket))| scope.spawn(move || watch(team, socket, seat, end)))
            .collect();
        // A small room sends less often, to stay within each team's limit.
        let interval = SUBMISSION_INTERVAL.max(Duration::from_secs(6) / teams.len() as u32);
        while Instant::now() < end {
            sent.push(send(teams, sent.len(), "python"));
            thread::sleep(interval);
        }
        watchers.into_iter().flat_map(|watcher| watcher.join().unwrap()).collect()
    })
}

/// Does what the page's script does: on a notice, it fetches the board.
fn watch(team: &Client, mut socket: WebSocket<TcpStream>, seat: usize, end: Instant) -> Vec<Duration> {
    socket.get_ref().set_read_timeout(Some(Duration::from_secs(2))).unwrap();
    let mut times = Vec::new();
    while Instant::now() < end {
        match socket.read() {
            Ok(message) if message.to_text().is_ok_and(|topic| topic == "board") => {
                times.push(fetch_board(team));
            }
            Ok(_) => {}
            Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => {}
            Err(error) => panic!("seat {seat} lost its live updates: {error}"),
        }
    }
    assert!(!times.is_empty(), "seat {seat} never heard of the board");
    times
}

fn count_lost(jury: &Client, sent: &[Sent]) -> usize {
    let judgements = jury.api("judgements");
    let pairs = judgements
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (it["submission_id"].as_str(), it["judgement_type_id"].as_str()));
    let stored: std::collections::HashSet<_> = pairs.collect();
    sent.iter().filter(|(id, verdict)| !stored.contains(&(Some(id), Some(verdict)))).count()
}

fn peak_memory_mib(server: &Server) -> u64 {
    common::peak_kib_so_far(server.process.id()).unwrap() / 1024
}

fn sorted(times: impl IntoIterator<Item = Duration>) -> Vec<Duration> {
    let mut times: Vec<_> = times.into_iter().collect();
    times.sort();
    times
}

/// In milliseconds.
fn percentile(sorted: &[Duration], percent: usize) -> f64 {
    sorted[(sorted.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1000.0
}
