//! The release files, installed outside the checkout by an ordinary user, judge, grade and serve.
//!
//! They are packed from the tests' own binary, unless `MINOS_RELEASE_FILES` names a folder of real ones.

use std::collections::BTreeSet;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

use crate::common::{Desk, MINOS, SUM_PY, lacks, repository, run};
use crate::server::{SERVE, Server, WRONG_PY, cup};

/// An id that no account has.
const ORDINARY_USER: u32 = 54322;
const VERSION: &str = env!("CARGO_PKG_VERSION");

fn script() -> Command {
    Command::new(repository().join("release/build.py"))
}

fn release_files(desk: &Desk) -> PathBuf {
    std::env::var_os("MINOS_RELEASE_FILES").map(PathBuf::from).unwrap_or_else(|| {
        // Its symbols would take longer to compress than all the rest of the test.
        run(Command::new("strip").arg(MINOS).arg("-o").arg(desk.path("minos"))).exits(0);
        run(script().args(["--binary", "minos", "--out", "dist"]).current_dir(desk.root())).exits(0);
        desk.path("dist")
    })
}

/// A home with a contest, a class, and the one release file whose name ends so. Returns that name too.
fn home_with(files: &Path, ending: &str) -> (Desk, String) {
    let names = files.read_dir().unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let [name] = Vec::from_iter(names.filter(|name| name.ends_with(ending))).try_into().unwrap();
    let home = cup("");
    home.write_all(&[("class/ana.py", SUM_PY), ("class/bo.py", WRONG_PY)]);
    home.write(&name, std::fs::read(files.join(&name)).unwrap());
    if rustix::process::geteuid().is_root() {
        for entry in WalkDir::new(home.root()) {
            std::os::unix::fs::chown(entry.unwrap().path(), Some(ORDINARY_USER), None).unwrap();
        }
    }
    (home, name)
}

fn as_user(home: &Desk, program: impl AsRef<std::ffi::OsStr>, words: &[&str]) -> Command {
    let mut command = Command::new(program);
    if rustix::process::geteuid().is_root() {
        command.uid(ORDINARY_USER).gid(ORDINARY_USER);
    }
    command.args(words).current_dir(home.root());
    command.env_clear().env("HOME", home.root()).env("PATH", "/usr/bin:/bin");
    command
}

fn judges_grades_and_serves(home: &Desk, binary: &str) {
    let minos = |words: &[&str]| as_user(home, home.path(binary), words);
    run(&mut minos(&["--version"])).exits(0).says(VERSION);
    run(&mut minos(&["judge", "sum", "class/ana.py"])).exits(0).says("AC  accepted");
    run(&mut minos(&["judge", "jugs", "class/bo.py"])).exits(1).says("WA  wrong answer");
    run(&mut minos(&["grade", "class", "--problem", "sum", "--out", "graded", "--budget", "0"])).exits(0);
    let grades = home.read("graded/grades.csv");
    let has = |id, score| grades.lines().any(|row| row.contains(id) && row.contains(score));
    assert!(has("ana", ",100,graded") && has("bo", ",0,graded"), "{grades}");
    let server = Server::spawn(&mut minos(&SERVE));
    server.user("ana").earns("A", SUM_PY, "AC");
    server.stranger().get("/scoreboard").is(200).says("Ana");
}

#[test]
fn the_tarball_and_the_wheel_each_judge_grade_and_serve() {
    if lacks("/usr/bin/python3") || lacks("strip") {
        return;
    }
    let desk = Desk::new();
    let files = release_files(&desk);
    run(Command::new("sha256sum").args(["--check", "SHA256SUMS"]).current_dir(&files)).exits(0);

    let (home, tarball) = home_with(&files, ".tar.gz");
    run(&mut as_user(&home, "tar", &["xzf", &tarball])).exits(0);
    let folder = tarball.trim_end_matches(".tar.gz");
    assert!(home.read(&format!("{folder}/THIRD-PARTY")).contains("==== ring "));
    judges_grades_and_serves(&home, &format!("{folder}/minos"));

    let (home, wheel) = home_with(&files, ".whl");
    run(&mut as_user(&home, "python3", &["-m", "venv", "venv"])).exits(0);
    run(&mut as_user(&home, home.path("venv/bin/pip"), &["install", "--no-index", &wheel])).exits(0);
    judges_grades_and_serves(&home, "venv/bin/minos");
    let needs_libraries =
        run(Command::new("ldd").arg(home.path("venv/bin/minos"))).stdout.contains("libc.so");
    assert_eq!(wheel.contains("manylinux"), !needs_libraries, "{wheel}");
}

#[test]
fn the_script_refuses_another_program_or_another_tag() {
    if lacks("python3") {
        return;
    }
    run(script().args(["--binary", "/bin/cat"])).exits(1).says(&format!("this checkout is {VERSION}"));
    run(script().arg("--binary").arg(repository().join("README.md"))).exits(1).says("not a Linux program");
    run(script().args(["--binary", MINOS, "--tag", "v0.0.1"])).exits(1).says("tag this commit");
}

/// `cargo package` silently drops a folder that holds a `Cargo.toml`.
#[test]
fn the_crate_holds_every_tracked_file_and_is_small_enough() {
    if !repository().join(".git").exists() {
        return crate::common::skip("this is not a git checkout");
    }
    let lines = |program: &str, words: &[&str]| -> BTreeSet<String> {
        let ran = run(Command::new(program).args(words).current_dir(repository())).exits(0);
        ran.stdout.lines().map(str::to_owned).collect()
    };
    let desk = Desk::new();
    let target = format!("--target-dir={}", desk.root().display());
    lines(env!("CARGO"), &["package", "--locked", "--offline", "--no-verify", "--allow-dirty", &target]);
    let packed = desk.path(&format!("package/minos-judge-{VERSION}.crate"));
    assert!(packed.metadata().unwrap().len() < 10_000_000);
    let names = lines("tar", &["tzf", packed.to_str().unwrap(), "--quoting-style=literal"]);
    let tracked = lines("git", &["-c", "core.quotePath=false", "ls-files"]);
    assert!(tracked.len() > 500);
    for name in tracked {
        assert!(names.contains(&format!("minos-judge-{VERSION}/{name}")), "{name} is not in the crate");
    }
}
