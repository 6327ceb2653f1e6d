//! Clients that hold connections or ask for long lists take nothing from the others.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::common::{MINOS, SUM_PY, peak_kib_so_far, shared_cache};
use crate::server::{API, PATIENCE, SERVE, Server, WRONG_PY, cup, edit_database};

#[test]
fn idle_and_half_sent_connections_make_room_and_are_closed() {
    let most = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most }).unwrap();
    let desk = cup("");
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -n 1024 && exec \"$@\"", "sh", MINOS]).args(SERVE);
    let server = Server::spawn(command.current_dir(desk.root()).env("MINOS_CACHE", shared_cache()));
    let (ana, mut socket) = (server.user("ana"), server.user("ana").live());
    let starts = ["", "GET / HT", "GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"];
    let connect = |start: &&str| {
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    };
    let crowd: Vec<TcpStream> = starts.iter().cycle().take(2000).map(connect).collect();
    server.stranger().get("/scoreboard").is(200);
    ana.earns("A", SUM_PY, "AC");
    assert!(std::iter::repeat_with(|| socket.read().unwrap()).any(|it| it.to_string() == "submissions"));
    for mut stream in crowd {
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let ended = stream.read_to_end(&mut Vec::new());
        assert!(
            ended.as_ref().map_or_else(|it| it.kind() == std::io::ErrorKind::ConnectionReset, |_| true),
            "{ended:?}"
        );
    }
}

#[test]
fn long_lists_are_never_whole_in_memory() {
    let desk = cup("");
    Server::start(&desk).user("ana").earns("A", SUM_PY, "AC");
    edit_database(
        &desk,
        "WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
         INSERT INTO submissions SELECT i, contest, account, problem, language, entry, time FROM n, submissions WHERE id = 1;
         INSERT INTO attempts (submission, outcome) SELECT submissions.id, outcome FROM submissions, attempts WHERE submissions.id > 1",
    );
    let server = Server::serving(&desk, &["--workers", "0"]);
    let list = || server.stranger().get(&format!("{API}/submissions"));
    server.stranger().api("submissions/1");
    let before = peak_kib_so_far(server.process.id());
    let lists = std::thread::scope(|scope| [(); 8].map(|()| scope.spawn(list)).map(|it| it.join().unwrap()));
    assert_eq!(lists[7].json().as_array().unwrap().len(), 10_000);
    if let Some((before, after)) = before.zip(peak_kib_so_far(server.process.id())) {
        let all_kib = (8 * lists[0].bytes.len()) as u64 >> 10;
        assert!(after - before < all_kib / 2, "{} KiB more for lists of {all_kib} KiB", after - before);
    }
}

#[test]
fn a_contest_that_has_left_memory_comes_back_as_it_was() {
    let desk = cup("duration = '1h'");
    let server = Server::start(&desk);
    server.user("ana").earns("A", SUM_PY, "AC");
    server.user("jury").post("/admin/end", &[]).is(303);
    drop(server);
    // Four more ended contests, which together are larger than what is kept.
    edit_database(
        &desk,
        "INSERT INTO contests SELECT value, 'old' || value, name, scoring, schedule, problems, revealed, origin, rules
             FROM json_each('[2, 3, 4, 5]'), contests;
         WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 36000)
         INSERT INTO submissions SELECT i, 3 + i % 3, account, 'gone', language, entry, time FROM n, submissions WHERE id = 1;
         INSERT INTO attempts (submission, outcome) SELECT submissions.id, outcome FROM submissions, attempts WHERE submissions.id > 1",
    );
    let server = Server::serving(&desk, &[]);
    let bo = server.user("bo").at("old2");
    let id = bo.earns("A", SUM_PY, "AC");
    let last_token =
        || bo.get("/api/contests/old2/event-feed?stream=false").json_lines().pop().unwrap()["token"].take();
    let before = last_token();
    for contest in ["old3", "old4", "old5"] {
        bo.at(contest).api("state");
    }
    assert_ne!(last_token(), before, "it was never read again");
    assert_eq!(bo.verdict(&id), "AC");
    bo.earns("A", WRONG_PY, "WA");
}

#[test]
fn with_the_data_folder_gone_health_fails_and_a_backup_still_works() {
    let desk = cup("");
    let server = Server::start(&desk);
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    let id = ana.earns("A", SUM_PY, "AC");
    server.stranger().get("/healthz").is(200);
    std::fs::remove_dir_all(desk.path("minos-data")).unwrap();
    server.stranger().get("/healthz").is(503).says("is gone");
    ana.try_upload("A", "a.py", SUM_PY.as_bytes()).unwrap().is(503);
    desk.write("rescued/minos.db", jury.get("/admin/backup.db").is(200).bytes);
    assert_eq!(Server::serving(&desk, &["--data", "rescued"]).user("ana").verdict(&id), "AC");
}
