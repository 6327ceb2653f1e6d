//! What the end-to-end tests share: a folder to work in, the binary, and the tools that they need.

// Each test target compiles this module by itself, and uses a part of it.
#![allow(dead_code)]

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const MINOS: &str = env!("CARGO_BIN_EXE_minos");
pub const SUM_PY: &str = "print(sum(map(int, input().split())))\n";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// One cache for all tests, so that toolchains are prepared once.
pub fn shared_cache() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")
}

/// Whether a program is missing, so that a test must skip. In CI that is a failure.
pub fn lacks(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let missing = !std::env::split_paths(&path).any(|folder| folder.join(program).is_file());
    if missing {
        skip(&format!("`{program}` is not installed; tests/run installs what the tests need"));
    }
    missing
}

/// Says why a test does not run. In CI that is a failure.
pub fn skip(why: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{why}");
    // The test harness hides what `eprintln!` writes.
    let _ = std::io::Write::write_all(&mut std::io::stderr(), format!("skipped: {why}\n").as_bytes());
}

/// An empty folder in which commands run.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A desk with the problem `sum`: add two numbers, on a sample that earns nothing and one hidden test.
    pub fn with_sum() -> Self {
        let desk = Self::new();
        desk.write_all(&[
            ("sum/problem.toml", "title = \"Sum\"\n"),
            ("sum/tests/sample/1.in", "1 2\n"),
            ("sum/tests/sample/1.ans", "3\n"),
            ("sum/tests/secret/1.in", "40 2\n"),
            ("sum/tests/secret/1.ans", "42\n"),
        ]);
        desk
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn write_all(&self, files: &[(&str, &str)]) {
        for (name, contents) in files {
            self.write(name, contents);
        }
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Replaces the first `old` in a file, which must have one.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "no `{old}` in {name}");
        self.write(name, text.replacen(old, new, 1));
    }

    /// The binary, ready to be given more settings and passed to [`run`].
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(MINOS);
        command
            .args(args)
            .current_dir(self.root())
            .env("MINOS_CACHE", shared_cache())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn minos(&self, args: &[&str]) -> Ran {
        run(&mut self.command(args))
    }

    /// Writes a source, and returns its judgement.
    pub fn judge(&self, problem: &str, name: &str, source: impl AsRef<[u8]>) -> Value {
        self.write(name, source);
        self.minos(&["judge", problem, "--json", "--", name]).json()
    }
}

pub fn zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn run(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

/// Runs a command that must succeed, and returns the most memory that its own process held.
pub fn peak_kib(command: &mut Command) -> u64 {
    let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    let mut peak = 0;
    loop {
        peak = peak_kib_so_far(child.id()).unwrap_or(peak);
        match child.try_wait().unwrap() {
            Some(status) if status.success() => return peak,
            Some(status) => panic!("{command:?}: {status}"),
            None => std::thread::sleep(std::time::Duration::from_millis(2)),
        }
    }
}

pub fn peak_kib_so_far(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok())
}

#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output or standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.stdout, self.stderr))
    }
}

/// Asserts a judgement's verdict, and shows all of it otherwise.
#[track_caller]
pub fn assert_verdict(judgement: &Value, verdict: &str) {
    assert_eq!(judgement["verdict"], verdict, "{judgement:#}");
}
