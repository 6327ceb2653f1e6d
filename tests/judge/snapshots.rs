//! Snapshots and the cache: what they are named by, what survives damage, and what a program can reach.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::common::{Desk, MINOS, SUM_PY, assert_verdict, lacks, run};

const SUM_C: &str =
    "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";

fn judge(desk: &Desk, problem: &str, source: &str) -> Value {
    run(desk.command(&["judge", problem, source, "--json"]).env("MINOS_CACHE", desk.path("cache"))).json()
}

fn cached_files(desk: &Desk) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(desk.path("cache")).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

#[test]
fn a_snapshot_is_named_by_its_content_alone() {
    if lacks("python3") {
        return;
    }
    let (desk, other) = (Desk::with_sum(), Desk::with_sum());
    fs::rename(other.path("sum"), other.path("moved")).unwrap();
    other.write("moved/statement.md", "Add.");
    let name =
        |desk: &Desk, problem| desk.judge(problem, "a.py", SUM_PY)["snapshot"].as_str().unwrap().to_owned();
    let first = name(&desk, "sum");
    assert_eq!(first, name(&other, "moved"));

    // An edit of the same size, with the time of modification put back.
    let answer = desk.path("sum/tests/secret/1.ans");
    let saved = answer.metadata().unwrap().modified().unwrap();
    fs::write(&answer, "43\n").unwrap();
    fs::File::options().write(true).open(&answer).unwrap().set_modified(saved).unwrap();
    assert_verdict(&desk.judge("sum", "a.py", SUM_PY), "WA");
    assert_ne!(first, name(&desk, "sum"));
}

#[test]
fn an_unchanged_problem_is_not_copied_again() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::with_sum();
    desk.write("a.py", SUM_PY);
    let stamps = || {
        judge(&desk, "sum", "a.py");
        let tests =
            cached_files(&desk).into_iter().filter(|path| path.extension().is_some_and(|it| it == "ans"));
        Vec::from_iter(tests.map(|path| (path.metadata().unwrap().modified().unwrap(), path)))
    };
    let first = stamps();
    assert_eq!((first.len(), &first), (2, &stamps()));
}

#[test]
fn damage_to_any_file_of_the_cache_changes_no_verdict() {
    if lacks("gcc") {
        return;
    }
    let desk = Desk::with_sum();
    desk.write("a.c", SUM_C);
    assert_verdict(&judge(&desk, "sum", "a.c"), "AC");
    for (number, path) in
        cached_files(&desk).into_iter().enumerate().filter(|(_, path)| !path.ends_with("minos-salt"))
    {
        let half = fs::read(&path).map(|bytes| bytes[..bytes.len() / 2].to_vec()).unwrap_or_default();
        let _ = if number % 2 == 0 { fs::write(&path, half) } else { fs::remove_file(&path) };
        assert_verdict(&judge(&desk, "sum", "a.c"), "AC");
    }
}

#[test]
fn descriptors_do_not_grow_with_the_number_of_tests() {
    if lacks("gcc") {
        return;
    }
    let desk = Desk::new();
    desk.write_all(&[("p/problem.toml", "title = 'Sum'"), ("a.c", SUM_C)]);
    for number in 0..150 {
        desk.write(&format!("p/tests/{number}.in"), format!("{number} 1\r\n"));
        desk.write(&format!("p/tests/{number}.ans"), format!("{}\r\n", number + 1));
    }
    for words in ["judge p a.c --jobs 2", "gen p"] {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("ulimit -n 128; exec \"$0\" {words}"), MINOS]).current_dir(desk.root());
        run(shell.env("MINOS_CACHE", desk.path("cache"))).exits(0);
    }
}

#[test]
fn no_path_that_a_program_can_see_leads_to_the_tests() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::with_sum();
    let spy = "import os, sys\nlinks = [f'/proc/self/fd/{n}' for n in range(3)]\n\
               print(__file__, sys.path, os.getcwd(), dict(os.environ))\n\
               for link in links:\n    try: print(os.readlink(link))\n    except OSError: pass\n";
    desk.write("a.py", spy);
    let mut command = desk.command(&["judge", "sum", "a.py", "--json"]);
    let cache = tempfile::tempdir().unwrap();
    let judgement = run(command.env("MINOS_ISOLATION", "landlock").env("MINOS_CACHE", cache.path())).json();
    let seen = judgement["tests"][0]["evidence"]["output"]["text"].as_str().unwrap();
    assert!(!seen.contains("snapshot") && !seen.contains(desk.root().to_str().unwrap()), "{seen}");
}

#[test]
fn a_run_that_a_signal_ends_is_repeated_once() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::with_sum();
    let mark = desk.path("signalled");
    let once = format!(
        "import os\nif not os.path.exists({mark:?}):\n    open({mark:?}, 'w')\n    os.kill(os.getpid(), 15)\n{SUM_PY}"
    );
    desk.write_all(&[("once.py", &once), ("always.py", "import os\nos.kill(os.getpid(), 15)")]);
    desk.minos(&["judge", "sum", "once.py", "--no-sandbox", "-j1"]).exits(0);
    desk.minos(&["judge", "sum", "always.py", "--no-sandbox"]).exits(1).says("signal 15");
}
