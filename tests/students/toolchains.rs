//! Toolchains: every language on both levels, behind shims, changed, and missing.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::Value;

use crate::common::run;
use crate::needs;
use crate::teacher::{CPP, PYTHON, Teacher};

fn doctor(teacher: &Teacher) -> Value {
    teacher.minos(&["doctor", "--json"]).json()
}

fn every_language_works(level: &str) {
    needs!("gcc", "g++", "rustc", "javac", "kotlinc", "python3", "pypy3", "node", "go", "mcs", "fpc", "ruby");
    let report = doctor(&Teacher::new().with_own_cache().with_variable("MINOS_ISOLATION", level));
    if report["isolation"].is_null() {
        return crate::common::skip(&format!("the {level} level does not work here"));
    }
    assert_eq!(report["isolation"], level);
    let languages = report["languages"].as_array().unwrap();
    assert_eq!(languages.len(), 12);
    for language in languages {
        assert_eq!(language["status"], "ok", "{language}");
        assert!(language["version"].as_str().unwrap().contains(char::is_numeric), "{language}");
    }
}

#[test]
fn every_language_works_with_namespaces() {
    every_language_works("namespaces");
}

#[test]
fn every_language_works_with_landlock() {
    every_language_works("landlock");
}

fn write_script(teacher: &Teacher, name: &str, command: &str) {
    teacher.write(name, format!("#!/bin/sh\n{command}\n"));
    fs::set_permissions(teacher.path(name), Permissions::from_mode(0o755)).unwrap();
}

/// A private home with two Pythons, each with its own module `sign`, behind a shim like pyenv's.
fn teacher_with_shim() -> Teacher {
    let teacher = Teacher::new();
    for (version, sign) in [("plus", 1), ("minus", -1)] {
        let folder = teacher.path(&format!("home/.pyenv/versions/{version}"));
        let mut make = Command::new("/usr/bin/python3");
        assert!(
            make.args(["-m", "venv", "--copies", "--without-pip"]).arg(&folder).status().unwrap().success()
        );
        let library = fs::read_dir(folder.join("lib")).unwrap().next().unwrap().unwrap().path();
        fs::write(library.join("site-packages/sign.py"), format!("SIGN = {sign}")).unwrap();
    }
    write_script(
        &teacher,
        "home/.pyenv/shims/python3",
        r#"exec ~/.pyenv/versions/"$(cat ~/.pyenv/version)"/bin/python3 "$@""#,
    );
    teacher.write("home/.pyenv/version", "plus");
    teacher.write("home/.pyenv/versions/plus/secret", "42");
    fs::set_permissions(teacher.path("home"), Permissions::from_mode(0o700)).unwrap();
    let (home, shims) = (teacher.path("home"), teacher.path("home/.pyenv/shims"));
    teacher.with_variable("HOME", home).with_variable("PATH", format!("{}:/usr/bin:/bin", shims.display()))
}

#[test]
fn a_toolchain_behind_a_shim_in_a_private_home_shows_only_itself() {
    needs!("/usr/bin/python3");
    for level in ["namespaces", "landlock"] {
        let teacher = teacher_with_shim().with_variable("MINOS_ISOLATION", level);
        if teacher.judge("a.py", PYTHON).ran.stderr.contains("the sandbox does not work here") {
            crate::common::skip(&format!("the {level} level does not work here"));
            continue;
        }
        teacher.judge("a.py", "from sign import SIGN\nprint(42 * SIGN)").accepted();
        let secret = teacher.path("home/.pyenv/versions/plus/secret");
        teacher.judge("a.py", format!("print(open({secret:?}).read())")).verdict("RTE");
    }
}

#[test]
fn switching_or_removing_a_version_takes_effect_on_the_next_run() {
    needs!("/usr/bin/python3");
    let teacher = teacher_with_shim();
    teacher.judge("a.py", "from sign import SIGN\nprint(42 * SIGN)").accepted();
    teacher.write("home/.pyenv/version", "minus");
    teacher.judge_with("a.py", &[]).verdict("WA");
    fs::remove_dir_all(teacher.path("home/.pyenv/versions/minus")).unwrap();
    teacher.judge_with("a.py", &[]).refused().says("does not work").says("apt install python3");
    teacher
        .with_variable("PATH", "/usr/bin:/bin")
        .judge_with("a.py", &[])
        .verdict("RTE")
        .says("`sign` is missing");
}

#[test]
fn a_missing_toolchain_is_no_compile_error() {
    let teacher = Teacher::new().with_variable("PATH", "/nowhere");
    let judged = teacher.judge("a.cpp", CPP).refused().says("apt install g++");
    assert_ne!(judged.json["verdict"], "CE");

    let cpp = &doctor(&teacher)["languages"][1];
    assert_eq!((&cpp["id"], &cpp["status"]), (&"cpp".into(), &"missing".into()));
    teacher.minos(&["doctor"]).exits(0).says("apt install g++");
}

#[test]
fn doctor_fails_for_a_toolchain_that_is_there_but_broken() {
    needs!("/usr/bin/python3");
    let table = "[languages.python]\nruntime = '/usr/bin/python3'\nself_test = 'print(41)'";
    let teacher = Teacher::new().with_variable("PATH", "/nowhere").with_languages(table);
    teacher.minos(&["doctor"]).exits(1).says("printed \"41\\n\"");
}

/// A teacher whose first `PATH` entry is laid out as an environment of conda's, and is not activated.
fn teacher_with_conda() -> Teacher {
    let teacher = Teacher::new();
    let path = format!("{}:{}", teacher.path("conda/bin").display(), std::env::var("PATH").unwrap());
    teacher.with_variable("PATH", path).with_variable("CONDA_PREFIX", "")
}

#[test]
fn condas_node_may_read_its_openssl_settings_and_nothing_beside_them() {
    needs!("node");
    let teacher = teacher_with_conda().with_variable("MINOS_ISOLATION", "landlock");
    let node = run(Command::new("node").args(["-p", "process.execPath"])).stdout;
    fs::create_dir_all(teacher.path("conda/bin")).unwrap();
    run(Command::new("cp").arg(node.trim()).arg(teacher.path("conda/bin"))).exits(0);
    for (name, verdict) in [("conda/ssl/openssl.cnf", "AC"), ("conda/ssl/key.pem", "RTE")] {
        teacher.write(name, "42");
        let source = format!("console.log(require('fs').readFileSync({:?}, 'utf8'))", teacher.path(name));
        teacher.judge("a.js", source).verdict(verdict);
    }
}

#[test]
fn condas_kotlinc_is_found_behind_its_wrapper() {
    needs!("javac");
    let teacher = teacher_with_conda();
    write_script(&teacher, "conda/bin/kotlinc", r#"exec ${CONDA_PREFIX}/libexec/kotlin/bin/kotlinc "$@""#);
    write_script(&teacher, "conda/libexec/kotlin/bin/kotlinc", "echo info: kotlinc-jvm 2.3.0");
    let path = format!("{}:{}", teacher.path("conda/bin").display(), teacher.path("jdk").display());
    let java = run(Command::new("sh").args(["-c", "command -v java"])).stdout;
    fs::create_dir(teacher.path("jdk")).unwrap();
    std::os::unix::fs::symlink(java.trim(), teacher.path("jdk/java")).unwrap();
    let real = teacher.path("conda/libexec/kotlin/bin/kotlinc").canonicalize().unwrap();
    let report = doctor(&teacher.with_variable("PATH", path));
    let kotlin = report["languages"].as_array().unwrap().iter().find(|it| it["id"] == "kotlin").unwrap();
    assert_eq!(kotlin["path"], real.to_str().unwrap(), "{kotlin}");
    assert_eq!(kotlin["version"], "kotlinc-jvm 2.3.0");
}
