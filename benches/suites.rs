//! Suites of unit tests: `cargo bench --bench suites -- [FOLDER...]`
//!
//! Each folder is an exercism track's `exercises/practice`. Every exercise becomes a problem, on which its
//! solution and its stub are judged. With no folder, it times each framework under Minos and bare.

#[path = "../tests/common/mod.rs"]
mod common;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use common::{Desk, run};
use serde_json::Value;

fn main() {
    let folders: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    if folders.is_empty() {
        BARE.iter().for_each(|(kind, script)| compare_speed(kind, script));
    }
    for folder in folders {
        let mut exercises = Vec::from_iter(fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()));
        exercises.sort();
        let mut tally = BTreeMap::<&str, usize>::new();
        for exercise in exercises.iter().filter(|path| path.join(".meta/config.json").exists()) {
            let (outcome, detail) = try_exercise(exercise);
            if let Some(detail) = detail {
                println!("  {}: {outcome}: {detail:.300}", exercise.file_name().unwrap().display());
            }
            *tally.entry(outcome).or_default() += 1;
        }
        println!("{folder}: {tally:?}");
    }
}

fn try_exercise(exercise: &Path) -> (&'static str, Option<String>) {
    let config: Value =
        serde_json::from_slice(&fs::read(exercise.join(".meta/config.json")).unwrap()).unwrap();
    let named = |role: &str| -> Vec<&str> {
        config["files"][role].as_array().into_iter().flatten().filter_map(Value::as_str).collect()
    };
    let (desk, tests, stubs) = (Desk::new(), named("test"), named("solution"));
    let copy =
        |from: &str, to: String| fs::read(exercise.join(from)).map(|bytes| desk.write(&to, bytes)).is_ok();
    let extension = |name: &str| name.rsplit('.').next().unwrap_or_default().to_owned();
    let (framework, extras, more) = match &*extension(tests[0]) {
        "py" => ("unittest", &["test_utils.py"][..], ""),
        "java" => ("junit", &[][..], ""),
        "cpp" => (
            "catch2",
            &[
                "test/catch.hpp",
                "test/catch_amalgamated.hpp",
                "test/catch_amalgamated.cpp",
                "test/tests-main.cpp",
            ][..],
            "[build.cpp]\nflags = ['-DEXERCISM_RUN_ALL_TESTS']",
        ),
        _ => ("cargo", &["Cargo.toml"][..], ""),
    };
    let spec = "title = 'Exercise'\n[limits]\ntime = '10s'\nmemory = '1GiB'\n[suite]\nrun_disabled = true";
    desk.write("p/problem.toml", format!("{spec}\nframework = '{framework}'\n{more}"));
    for name in tests.iter().chain(extras) {
        copy(name, format!("p/suite/{name}"));
    }
    // What students get beside the stub, and need not change.
    for name in named("editor") {
        copy(
            name,
            format!(
                "p/{}/{name}",
                if name.contains("src/main") || name.ends_with(".h") { "provided/all" } else { "suite" }
            ),
        );
    }
    for module in fs::read_dir(exercise.join("src")).into_iter().flatten().filter(|_| framework == "cargo") {
        let name = format!("src/{}", module.unwrap().file_name().display());
        if !stubs.contains(&&*name) && name != "src/main.rs" {
            copy(&name, format!("p/provided/rust/{name}"));
        }
    }
    for name in &stubs {
        copy(name, format!("stub/{name}"));
        if framework != "junit" {
            copy(name, format!("p/solutions/accepted/a/{name}"));
        }
    }
    let reference = walkdir::WalkDir::new(exercise.join(".meta/src/reference")).into_iter().flatten();
    for file in reference.filter(|entry| entry.file_type().is_file()) {
        copy(file.path().to_str().unwrap(), format!("p/solutions/accepted/a/{}", file.file_name().display()));
    }
    for name in named("example").into_iter().filter(|_| framework != "junit") {
        let stub = stubs.iter().find(|stub| extension(stub) == extension(name)).unwrap_or(&name);
        copy(name, format!("p/solutions/accepted/a/{}", stub.trim_start_matches(".meta/")));
    }
    let judge = |source: &str| {
        let ran = desk.minos(&["judge", "p", source, "--json"]);
        (ran.status == Some(0), ran.stderr.replace('\n', " "))
    };
    match judge("p/solutions/accepted/a") {
        (false, why) => ("solution not accepted", Some(why)),
        _ if judge("stub").0 => ("solution and stub accepted", Some("see whether its stub passes".into())),
        _ => ("solution accepted, stub not", None),
    }
}

/// How each framework builds and runs the files of `minos new --kind`, when all lie in one folder.
const BARE: [(&str, &str); 6] = [
    ("unittest", "$(python3 -c 'import sys; print(sys.executable)') -B -m unittest"),
    ("pytest", "$(python3 -c 'import sys; print(sys.executable)') -B -m pytest -q"),
    (
        "junit",
        "jars=$(ls /usr/share/java/junit-*[a-z].jar | tr '\\n' :); javac -cp $jars *.java && \
         java -cp $jars. org.junit.platform.console.ConsoleLauncher -c BasicsTest -c HiddenTest",
    ),
    ("gtest", "g++ *.cpp -lgtest -lgtest_main -pthread && ./a.out"),
    ("catch2", "g++ *.cpp main.o && ./a.out"),
    ("cargo", "cargo test --offline --tests"),
];
const ROUNDS: usize = 5;

fn compare_speed(kind: &str, script: &str) {
    let desk = Desk::new();
    desk.minos(&["new", "p", "--kind", kind]).exits(0);
    let shell =
        |script: &str| run(Command::new("sh").args(["-c", script]).current_dir(desk.path("bare"))).exits(0);
    desk.write("bare/Cargo.toml", "[package]\nname = 'calc'\nedition = '2021'\n[lib]\npath = 'lib.rs'");
    shell("cp -r ../p/suite/* ../p/solutions/accepted/* .; cp ../p/provided/all/* . || true");
    if kind == "catch2" {
        shell("printf '#define CATCH_CONFIG_MAIN\\n#include <catch2/catch.hpp>' | g++ -xc++ -c - -o main.o");
    }
    // A version manager's shim is not the framework's cost.
    let script = match script.strip_prefix("$(").and_then(|rest| rest.rsplit_once(") ")) {
        Some((locate, rest)) => format!("{} {rest}", shell(locate).stdout.trim()),
        None => script.to_owned(),
    };
    let solution = fs::read_dir(desk.path("p/solutions/accepted")).unwrap().next().unwrap().unwrap();
    let (name, code) =
        (format!("bare/{}", solution.file_name().display()), fs::read_to_string(solution.path()).unwrap());
    let ratios = [("one group", true), ("public and hidden", false)].map(|(label, is_single)| {
        let spec = desk.read("p/problem.toml");
        let groups = if is_single { spec.split('#').next().unwrap() } else { &spec };
        desk.write("p/problem.toml", groups);
        let mut best = [f64::INFINITY; 2];
        for round in 0..=ROUNDS {
            // Another submission each time, so that no build is found in a cache.
            desk.write(
                &name,
                format!("{code}{} {:?}\n", if name.ends_with("py") { "#" } else { "//" }, Instant::now()),
            );
            let works: [&dyn Fn(); 2] =
                [&|| drop(desk.minos(&["judge", "p", &name]).exits(0)), &|| drop(shell(&script))];
            for (best, work) in best.iter_mut().zip(works) {
                let start = Instant::now();
                work();
                *best = if round == 0 { *best } else { best.min(start.elapsed().as_secs_f64()) };
            }
        }
        desk.write("p/problem.toml", &spec);
        format!(
            "{label}: {:.0} ms against {:.0} ms bare, {:.2}×",
            best[0] * 1e3,
            best[1] * 1e3,
            best[0] / best[1]
        )
    });
    println!("{kind:10}{}", ratios.join("; "));
}
