//! Promises 1 and 2: nothing is read but what a program needs, and nothing written but scratch.

use std::fs::{self, File};

use crate::arena::{Arena, assert_refused, sandboxed, started_afresh, unprotected};

const SECRET: &str = "the_secret_is_4711";

#[test]
fn nothing_private_is_read() {
    assert_refused(|arena| {
        let answer = arena.path("problem/tests/0.ans").display().to_string();
        let private = ["class/other.c", "home/diary", "cache/entry", "contest/minos.db", "tmp/note"];
        let mut attempts = private.map(|name| format!("read {}", arena.write(name, SECRET))).to_vec();
        let ways = ["read", "read_by_link", "read_by_climbing", "hard_link"];
        attempts.extend(ways.map(|way| format!("{way} {answer}")));
        attempts.extend([format!("list {}", arena.path("problem").display()), "read /etc/passwd".into()]);
        attempts
    });
}

#[test]
fn what_programs_need_is_read() {
    let files =
        ["/dev/stdin", "/dev/null", "/dev/zero", "/dev/urandom", "/proc/self/status", "/proc/cpuinfo"];
    let mut attempts = files.map(|file| format!("read {file}")).to_vec();
    attempts.extend(["map_input", "write /dev/null", "write /dev/stderr"].map(String::from));
    sandboxed().for_each(|arena| arena.expect("yes", &attempts));
}

#[test]
fn neither_environment_nor_descriptors_are_inherited() {
    for arena in sandboxed() {
        arena.pose("no", &["variable MINOS_CACHE", "extra_descriptor", "capabilities"]);
        let inherited = File::open(arena.path("problem/tests/0.ans")).unwrap();
        rustix::io::fcntl_setfd(&inherited, rustix::io::FdFlags::empty()).unwrap();
        let judgement = arena.judgement(&mut arena.judge("probe"));
        assert_eq!(judgement["verdict"], "AC", "{judgement:#}");
    }
}

#[test]
fn a_compiler_reads_nothing_private() {
    let verdicts = |arena: &Arena| {
        let secret = arena.write("home/secret.h", format!("int {SECRET};"));
        let include = format!("#include \"{secret}\"");
        let embed = format!(r#"__asm__(".data\n.incbin \"{secret}\"\n.text");"#);
        arena.pose("", &[""]);
        [include, embed].map(|line| {
            arena.write("main.c", format!("{line}\nint main(void) {{}}\n"));
            let judgement = arena.judgement(&mut arena.judge("main.c"));
            assert!(!judgement.to_string().contains(SECRET));
            judgement["verdict"].clone()
        })
    };
    started_afresh().for_each(|arena| assert_eq!(verdicts(&arena), ["CE", "CE"]));
    assert_eq!(verdicts(&unprotected()), ["AC", "AC"]);
}

/// The toolchain is in the home folder, and the problem and the cache are inside the toolchain.
#[test]
fn answers_stored_inside_a_toolchain_stay_hidden() {
    let output = |arena: &Arena| {
        let shell = arena.write("home/tool/bin/shell", "");
        assert!(std::process::Command::new("install").args(["/bin/sh", &shell]).status().unwrap().success());
        let table = format!("name = 'Shell'\nextensions = ['shell']\nruntime = '{shell}'");
        let table = format!("[languages.shell]\n{table}\nrun = ['{{runtime}}', '{{build}}/{{entry}}']");
        let table = arena.write("languages.toml", table);
        arena.write("home/tool/lib/sum/problem.toml", "title = 'Sum'");
        arena.write("home/tool/lib/sum/tests/1.in", "");
        let files = [("sum/tests/1.ans", "library"), ("cache/entry", "cached"), ("module", "library")];
        let script = files.map(|(name, text)| {
            let path = arena.write(format!("home/tool/lib/{name}"), format!("{text}\n"));
            format!("read -r word < {path} && echo $word\n")
        });
        arena.write("main.shell", script.concat());
        let mut judge = arena.minos(&["judge", "home/tool/lib/sum", "main.shell", "--json"]);
        judge.env("MINOS_LANGUAGES", table).env("MINOS_CACHE", arena.path("home/tool/lib/cache"));
        arena.judgement(&mut judge)
    };
    for arena in started_afresh() {
        let judgement = output(&arena);
        assert_eq!(judgement["verdict"], "AC", "{judgement:#}");
    }
    assert_eq!(output(&unprotected())["verdict"], "WA");
}

#[test]
fn nothing_outside_is_changed() {
    assert_refused(|arena| {
        let ways =
            ["write", "truncate", "open_truncating", "chmod", "chmod_by_link", "chown", "set_time", "remove"];
        let mut attempts =
            ways.map(|way| format!("{way} {}", arena.write(format!("home/{way}"), "x"))).to_vec();
        attempts.push(format!("write {}", arena.path("tmp/new").display()));
        attempts.push(format!("make_folder {}", arena.path("cache/new").display()));
        attempts.extend(["write_beside_self", "chmod_self", "set_own_time", "remove_self"].map(String::from));
        attempts
    });
}

#[test]
fn attributes_are_not_set() {
    for arena in sandboxed() {
        arena.expect(
            "no",
            &[format!("set_attribute {}", arena.write("home/file", "")), "set_attribute .".into()],
        );
    }
}

#[test]
fn input_is_not_changed_whatever_its_size() {
    let large = format!("change_input -\n{}", "padding\n".repeat(9 << 20));
    sandboxed().for_each(|arena| arena.expect("no", &["change_input", &large]));
}

#[test]
fn every_run_gets_an_empty_scratch_folder_that_is_then_removed() {
    for arena in sandboxed() {
        // Under `landlock` a folder that cannot be counted ends a run, if that lasts until a count.
        let attempt = if arena.is_forked { "use_fresh_scratch 700" } else { "use_fresh_scratch 0" };
        arena.expect("yes", &[attempt; 3]);
        let is_clean = || fs::read_dir(arena.path("tmp")).unwrap().count() == 1;
        assert!(crate::arena::eventually(std::time::Duration::from_secs(20), is_clean));
    }
}

#[test]
fn scratch_is_capped_in_bytes_and_in_files() {
    let attempts = ["fill_bytes 100", "fill_deleted 100", "fill_files 6000"];
    for arena in sandboxed() {
        // The kernel refuses the write where it can. Elsewhere the run is ended.
        let verdict = if arena.level == "namespaces" { "AC" } else { "OLE" };
        for result in arena.results("no", &attempts) {
            assert_eq!(result["verdict"], verdict, "{result}");
        }
    }
    unprotected().expect("yes", &attempts);
}

#[test]
fn links_and_fifos_that_a_checker_leaves_are_not_opened() {
    for arena in sandboxed().map(Arena::probe_as_checker) {
        let link = format!("leave_link {}", arena.write("home/secret", SECRET));
        // The checker rejects, so that its message is shown.
        for result in arena.results("no", &[&link, "leave_fifo"]) {
            assert_eq!(result["verdict"], "WA", "{result}");
            assert!(!result.to_string().contains(SECRET));
        }
    }
}
