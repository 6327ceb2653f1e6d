//! Nothing that was acknowledged is lost: not to `kill -9`, a full disk or a move to another machine.

use std::collections::BTreeSet;
use std::process::Command;
use std::time::Duration;

use crate::common::{MINOS, SUM_PY, shared_cache, skip};
use crate::server::{SERVE, Server, WRONG_PY, cup};

#[test]
fn after_kills_at_any_moment_each_submission_is_judged_exactly_once() {
    let desk = cup("");
    let mut acknowledged = Vec::new();
    for round in 0..8 {
        let server = Server::start(&desk);
        let ana = server.user("ana");
        acknowledged.push((ana.submit("A", SUM_PY), "AC"));
        let sender = std::thread::spawn(move || {
            let send = |(source, verdict): (&str, &'static str)| {
                let created = ana.try_upload("A", "a.py", source.as_bytes()).ok()?.is(201).json();
                Some((created["id"].as_str()?.to_owned(), verdict))
            };
            [(SUM_PY, "AC"), (WRONG_PY, "WA")].repeat(3).into_iter().map_while(send).collect::<Vec<_>>()
        });
        std::thread::sleep(Duration::from_millis(round * round * round * 2));
        drop(server);
        acknowledged.extend(sender.join().unwrap());
    }
    let server = Server::start(&desk);
    let jury = server.user("jury");
    for (id, verdict) in &acknowledged {
        assert_eq!(jury.verdict(id), *verdict, "submission {id}");
    }
    assert_eq!(acknowledged.iter().map(|(id, _)| id).collect::<BTreeSet<_>>().len(), acknowledged.len());
    let database = rusqlite::Connection::open(desk.path("minos-data/minos.db")).unwrap();
    let query = "SELECT count(*) FROM submissions WHERE (SELECT count(*) FROM attempts WHERE submission = submissions.id) != 1";
    assert_eq!(database.query_row(query, [], |row| row.get(0)), Ok(0));
}

#[test]
fn a_full_disk_refuses_the_submission_and_the_server_stays_up() {
    let desk = cup("");
    std::fs::create_dir(desk.path("minos-data")).unwrap();
    let on_small_disk = |words: &[&str]| {
        let mut command = Command::new("unshare");
        command.args(["-Urm", "sh", "-c", "mount -t tmpfs -o size=2m tmpfs minos-data && exec \"$@\"", "sh"]);
        command.args(words).current_dir(desk.root()).env("MINOS_CACHE", shared_cache());
        command
    };
    if !on_small_disk(&["true"]).status().is_ok_and(|status| status.success()) {
        return skip("a small disk needs `unshare` and user namespaces");
    }
    let server = Server::spawn(on_small_disk(&[MINOS]).args(SERVE).arg("--no-sandbox"));
    let ana = server.user("ana");
    ana.earns("A", WRONG_PY, "WA");
    let filler = format!("/proc/{}/cwd/minos-data/filler", server.process.id());
    std::fs::write(&filler, vec![1; 2 << 20]).unwrap_err();

    let long = format!("{SUM_PY}{}", "# a comment\n".repeat(5000));
    ana.try_upload("A", "a.py", long.as_bytes()).unwrap().is(503).says("disk is full");
    assert_eq!(ana.api("submissions").as_array().unwrap().len(), 1);
    server.user("jury").get("/admin").is(200);
    std::fs::remove_file(filler).unwrap();
    ana.earns("A", &long, "AC");
}

#[test]
fn a_backup_or_the_file_of_a_stopped_server_is_the_whole_contest() {
    let desk = cup("");
    let mut server = Server::start(&desk);
    let id = server.user("ana").earns("A", SUM_PY, "AC");
    desk.write("backup/minos.db", server.user("jury").get("/admin/backup.db").is(200).bytes);
    let process = rustix::process::Pid::from_child(&server.process);
    rustix::process::kill_process(process, rustix::process::Signal::INT).unwrap();
    assert!(server.process.wait().unwrap().success());
    desk.write("copy/minos.db", std::fs::read(desk.path("minos-data/minos.db")).unwrap());
    for folder in ["backup", "copy"] {
        assert_eq!(Server::start_with(&desk, &["--data", folder]).user("ana").verdict(&id), "AC");
    }
}
