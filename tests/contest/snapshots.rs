//! A running contest judges on snapshots: edits wait for a reload, and the cache may be lost at any time.

use std::io::{Cursor, Read};

use crate::common::SUM_PY;
use crate::server::{SERVE, Server, WRONG_PY, between, cup, plan, twice};

#[test]
fn an_edit_counts_after_a_reload_and_voids_an_older_preview() {
    let desk = cup("");
    let server = Server::start(&desk);
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    desk.write("sum/tests/secret/1.ans", "43\n");
    ana.earns("A", SUM_PY, "AC");
    let preview = jury.rejudge("problem", "sum");
    jury.post("/admin/problems/sum/reload", &[]).is(303);
    jury.post(&format!("{preview}/apply"), &[]).is(400).says("reloaded since");
    ana.earns("A", SUM_PY, "WA");
}

#[test]
fn a_lost_cache_is_made_again_from_the_database() {
    let desk = cup("");
    plan(&desk, "problems = ['sum', 'jugs']");
    let server = Server::spawn(desk.command(&SERVE).env("MINOS_CACHE", desk.path("cache")));
    let ana = server.user("ana");
    ana.earns("A", SUM_PY, "AC");
    std::fs::remove_dir_all(desk.path("cache")).unwrap();
    ana.earns("A", SUM_PY, "AC");
    ana.earns("B", WRONG_PY, "WA");
    desk.write("sum/tests/secret/1.ans", "43\n");
    std::fs::remove_dir_all(desk.path("cache")).unwrap();
    ana.earns("A", SUM_PY, "AC");
}

#[test]
fn a_contest_outlives_its_folders_and_so_does_its_backup() {
    let desk = cup("");
    desk.write_all(&[
        ("sum/problem.toml", "title = 'Sum'\n[programs]\nchecker = 'check.py'"),
        ("sum/check.py", "import sys\nsys.exit(42 if input() == open(sys.argv[2]).read().strip() else 43)\n"),
        ("sum/statement.md", "Add them. ![two numbers](two.svg)"),
        ("sum/two.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>"),
        ("sum/.env", "a private note"),
    ]);
    let backup = Server::start(&desk).user("jury").get("/admin/backup.db").hides("a private note");
    desk.write("copy/minos.db", backup.bytes);
    std::fs::remove_dir_all(desk.path("sum")).unwrap();
    for words in [&["cup.toml"][..], &["--data", "copy"]] {
        let mut command = desk.command(&["serve", "--listen", "0"]);
        let server = Server::spawn(command.args(words).env("MINOS_CACHE", desk.path("cache")));
        let ana = server.user("ana");
        let page = ana.get("/problems/sum").says("Add them.");
        ana.get(&format!("/problems/sum/files/{}", between(&page.body, "/files/", "\""))).says("<svg");
        ana.earns("A", SUM_PY, "AC");
        ana.earns("A", WRONG_PY, "WA");
        server.stranger().get("/register").is(303);
    }
}

#[test]
fn a_function_task_has_its_starters_and_limits_and_takes_pasted_code() {
    let desk = cup("");
    twice(&desk);
    plan(&desk, "problems = ['twice']");
    desk.write("cup.toml", desk.read("cup.toml").replace("languages = ['python']", ""));
    drop(Server::start(&desk));
    std::fs::remove_dir_all(desk.path("twice")).unwrap();
    let server = Server::start(&desk);
    let ana = server.user("ana");
    ana.get("/problems/twice").says("def twice(n: int)").says("99").says("attachments.zip").hides("Kotlin");
    ana.get("/problems/twice/attachments.zip").says("starter/solution.py");
    for (language, program, code) in [
        ("python", "python3", "def twice(n): return n + n"),
        ("c", "gcc", "int twice(int n) { return n + n; }"),
        ("java", "javac", "public class Solution { public static int twice(int n) { return n + n; } }"),
        ("go", "go", "package main\nfunc twice(n int) int { return n + n }"),
        ("rust", "rustc", "fn twice(n: i32) -> i32 { n + n }"),
    ] {
        if crate::common::lacks(program) {
            continue;
        }
        let sent = ana.post("/problems/twice/submit", &[("language", language), ("code", code)]).is(303);
        assert_eq!(ana.verdict(sent.header("location").rsplit('/').next().unwrap()), "AC", "{language}");
    }
}

#[test]
fn reordered_groups_do_not_score_twice() {
    let desk = cup("scoring = 'ioi'");
    let groups = |[first, second]: [&str; 2]| {
        let spec = format!("title = 'Sum'\n[[groups]]\nname = '{first}'\n[[groups]]\nname = '{second}'\n");
        desk.write("sum/problem.toml", spec);
    };
    desk.write_all(&[("sum/tests/easy/1.in", "2 1\n"), ("sum/tests/easy/1.ans", "3\n")]);
    groups(["easy", "secret"]);
    let server = Server::start(&desk);
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    ana.earns("A", WRONG_PY, "WA");
    groups(["secret", "easy"]);
    jury.post("/admin/problems/sum/reload", &[]).is(303);
    ana.earns("A", WRONG_PY, "WA");
    assert_eq!(ana.api("scoreboard")["rows"][0]["score"]["score"].as_f64(), Some(50.0));
}

#[test]
fn samples_and_attachments_come_whole_and_hidden_costs_roughly() {
    let desk = cup("");
    let long = format!("1 2{}\n", " ".repeat(40_000));
    desk.write_all(&[("sum/tests/sample/1.in", &long), ("sum/attachments/tool.py", "pass\n")]);
    let server = Server::start(&desk);
    let ana = server.user("ana");
    ana.get("/problems/sum").says("attachments.zip");
    for (zip, name, expected) in [("samples", "1.in", &*long), ("attachments", "tool.py", "pass\n")] {
        let mut zip =
            zip::ZipArchive::new(Cursor::new(ana.get(&format!("/problems/sum/{zip}.zip")).bytes)).unwrap();
        let mut text = String::new();
        zip.by_name(name).unwrap().read_to_string(&mut text).unwrap();
        assert_eq!(text, expected);
    }
    let id = ana.earns("A", SUM_PY, "AC");
    let hidden = &ana.api(&format!("submissions/{id}/result"))["tests"][1];
    assert_eq!(
        ["cpu_ms", "wall_ms", "memory_kib"].map(|key| hidden[key].as_f64()),
        [2000.0, 2000.0, 0.0].map(Some)
    );
    ana.get(&format!("/submissions/{id}")).says("under 2000 ms");
    let id = ana.earns("A", "print(0)", "WA");
    ana.get(&format!("/submissions/{id}")).says("Download the whole input");
}
