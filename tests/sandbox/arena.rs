//! A private folder in which the probe is judged, under one level and by one user.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit, geteuid, getrlimit, setrlimit};
use serde_json::Value;
use walkdir::WalkDir;

use crate::common::{Desk, MINOS, repository, run, skip};

/// An id that no account has, so that it owns nothing but its arena.
const ORDINARY_USER: u32 = 54321;
const DEADLINE: Duration = Duration::from_secs(150);
const ROOMY: &str = "time = '10s'\nmemory = '256MiB'";

const PYTHON: &str = "/usr/bin/python3";
const CALL_PROBE: &str = r#"import ctypes, sys
with open("/proc/self/cmdline") as command:
    assert "-c" in command.read().split("\0"), "not from a fork server"
words = (ctypes.c_char_p * len(sys.argv))(*map(str.encode, sys.argv))
sys.exit(ctypes.CDLL(sys.executable.replace("bin/python3", "lib/probe.so")).main(len(words), words))
"#;

static PROBE_LIBRARY: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (desk, source) = (Desk::new(), repository().join("tests/sandbox/probe/main.c"));
    run(Command::new("gcc")
        .args(["-shared", "-fPIC", "-pthread", "-o"])
        .args([desk.path("probe.so"), source]))
    .exits(0);
    fs::read(desk.path("probe.so")).unwrap()
});

pub struct Arena {
    desk: Desk,
    pub level: &'static str,
    user: Option<u32>,
    /// Whether the probe is called from Python, and so runs in a fork server's copy.
    pub is_forked: bool,
    /// Run through its descriptor, as the ordinary user may have no way to its folder.
    binary: File,
    /// The `[limits]` of the next problem, and any tables after it.
    pub spec: String,
}

/// An arena for each real level, each user and each way to start a run.
pub fn sandboxed() -> impl Iterator<Item = Arena> {
    started_afresh().chain(forked())
}

/// Root differs from other users only in how it gets its namespaces.
pub fn forked() -> impl Iterator<Item = Arena> {
    let places =
        users().map(|user| ("namespaces", user)).chain(users().last().map(|user| ("landlock", user)));
    let has_python = Path::new(PYTHON).exists() || {
        skip("python3 is not installed; tests/run installs it");
        false
    };
    places
        .filter(move |_| has_python)
        .map(|(level, user)| Arena::new(level, user))
        .filter(Arena::works)
        .map(Arena::with_python)
}

pub fn started_afresh() -> impl Iterator<Item = Arena> {
    let levels = ["namespaces", "landlock"].into_iter();
    levels.flat_map(|level| users().map(move |user| Arena::new(level, user))).filter(Arena::works)
}

/// An arena of the tests' own user, if that user may create namespaces.
pub fn with_namespaces() -> Option<Arena> {
    Some(Arena::new("namespaces", None)).filter(Arena::works)
}

/// Shows that an attempt can succeed, and so that a test of it can fail.
pub fn unprotected() -> Arena {
    Arena::new("none", users().last().flatten())
}

/// Asserts that each attempt fails in every sandbox, and works without one.
pub fn assert_refused<T: AsRef<str>>(attempts: impl Fn(&Arena) -> Vec<T>) {
    sandboxed().for_each(|arena| arena.expect("no", &attempts(&arena)));
    let arena = unprotected();
    arena.expect("yes", &attempts(&arena));
}

fn users() -> impl Iterator<Item = Option<u32>> {
    [None].into_iter().chain(geteuid().is_root().then_some(Some(ORDINARY_USER)))
}

impl Arena {
    fn new(level: &'static str, user: Option<u32>) -> Arena {
        cap_everything();
        let binary = File::open(MINOS).unwrap();
        let arena = Arena { desk: Desk::new(), level, user, is_forked: false, binary, spec: ROOMY.into() };
        arena.copy_probe("probe");
        arena.write("tmp/.keep", "");
        arena.write("home/.keep", "");
        arena
    }

    /// Also names the arena, for the output of a test that fails.
    fn works(&self) -> bool {
        println!("level {}, user {:?}", self.level, self.user);
        self.write("empty/problem.toml", "title = 'Empty'");
        self.write("empty/tests/1.in", "");
        self.write("empty/tests/1.ans", "");
        self.write("empty.txt", "");
        let (_, errors) = self.finish(self.start(&mut self.minos(&["judge", "empty", "empty.txt"])));
        let works = !errors.contains("the sandbox does not work here");
        if !works {
            skip(&errors);
        }
        works
    }

    /// The interpreter is a copy, as some attempts are on the program's own file.
    fn with_python(mut self) -> Arena {
        self.write("home/python/lib/probe.so", &*PROBE_LIBRARY);
        run(Command::new("install").arg("-D").arg(PYTHON).arg(self.path("home/python/bin/python3"))).exits(0);
        fs::remove_dir_all(self.path("probe")).unwrap();
        self.is_forked = true;
        self.copy_probe("probe");
        println!("from a fork server");
        self
    }

    fn copy_probe(&self, folder: &str) {
        if self.is_forked {
            self.write(format!("{folder}/main.py"), CALL_PROBE);
            return;
        }
        for source in fs::read_dir(repository().join("tests/sandbox/probe")).unwrap().map(Result::unwrap) {
            self.write(
                format!("{folder}/{}", source.file_name().display()),
                fs::read(source.path()).unwrap(),
            );
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.desk.path(name)
    }

    /// Returns the file's whole path.
    pub fn write(&self, name: impl AsRef<str>, contents: impl AsRef<[u8]>) -> String {
        self.desk.write(name.as_ref(), contents).display().to_string()
    }

    /// Makes the probe the next problem's checker, which may start processes, and the submission idle.
    pub fn probe_as_checker(mut self) -> Arena {
        self.spec += "\n[checker]\nkind = 'program'\n[programs]\nchecker = 'checker'";
        self.copy_probe("problem/checker");
        fs::remove_dir_all(self.path("probe")).unwrap();
        let (name, idle) =
            if self.is_forked { ("main.py", "print()") } else { ("main.c", "int main(void) {}") };
        self.write(format!("probe/{name}"), idle);
        self
    }

    pub fn with_limits(mut self, limits: &str) -> Arena {
        self.spec = limits.into();
        self
    }

    /// A command of the arena's user, who owns all that is in it: permissions refuse nothing.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        if let Some(user) = self.user {
            // Even a chown to the same owner breaks the seal of a cache entry.
            let is_anothers = |entry: &walkdir::DirEntry| {
                entry
                    .path()
                    .symlink_metadata()
                    .is_ok_and(|file| std::os::unix::fs::MetadataExt::uid(&file) != user)
            };
            for entry in WalkDir::new(self.desk.root()).into_iter().flatten().filter(is_anothers) {
                std::os::unix::fs::lchown(entry.path(), Some(user), Some(user)).unwrap();
            }
            command.uid(user).gid(user);
        }
        let search_path = format!("{}:/usr/local/bin:/usr/bin:/bin", self.path("home/python/bin").display());
        command.current_dir(self.desk.root()).env_clear().env("PATH", search_path);
        command
    }

    pub fn minos(&self, arguments: &[&str]) -> Command {
        self.with_settings(self.command(&format!("/proc/self/fd/{}", self.binary.as_raw_fd())), arguments)
    }

    /// Runs Minos after a shell command, in user and mount namespaces that the command may change.
    pub fn minos_after(&self, preparation: &str, arguments: &[&str]) -> Command {
        let mut command = self.command("unshare");
        let script = format!("{preparation} && exec \"$@\"");
        command.args(["--map-root-user", "--mount", "sh", "-c", &script, "sh", MINOS]);
        self.with_settings(command, arguments)
    }

    fn with_settings(&self, mut command: Command, arguments: &[&str]) -> Command {
        let folders = [("HOME", "home"), ("TMPDIR", "tmp"), ("MINOS_CACHE", "cache")];
        command.args(arguments).envs(folders.map(|(name, folder)| (name, self.path(folder))));
        match self.level {
            "none" => command.arg("--no-sandbox"),
            level => command.env("MINOS_ISOLATION", level),
        };
        command
    }

    /// Writes a problem with a test for each attempt.
    pub fn pose(&self, answer: &str, attempts: &[impl AsRef<str>]) {
        let _ = fs::remove_dir_all(self.path("problem/tests"));
        self.write(
            "problem/problem.toml",
            format!("title = 'Probe'\n[limits]\nmultipliers = false\n{}\n", self.spec),
        );
        for (number, attempt) in attempts.iter().enumerate() {
            self.write(format!("problem/tests/{number}.in"), format!("{}\n", attempt.as_ref()));
            self.write(format!("problem/tests/{number}.ans"), format!("{answer}\n"));
        }
    }

    /// Judges one test at a time, so that one helper serves them all.
    pub fn judge(&self, source: &str) -> Command {
        self.minos(&["judge", "problem", source, "--json", "--all", "--jobs", "1"])
    }

    pub fn start(&self, command: &mut Command) -> Child {
        let [output, errors] = ["stdout", "stderr"].map(|name| File::create(self.path(name)).unwrap());
        command.stdin(Stdio::null()).stdout(output).stderr(errors).spawn().unwrap()
    }

    /// The judgement, if one was printed, and standard error.
    pub fn finish(&self, mut judge: Child) -> (Value, String) {
        let ended = eventually(DEADLINE, || judge.try_wait().unwrap().is_some());
        let _ = judge.kill();
        judge.wait().unwrap();
        assert!(ended, "the judge did not finish");
        let [output, errors] = ["stdout", "stderr"].map(|name| self.desk.read(name));
        (serde_json::from_str(&output).unwrap_or_default(), errors)
    }

    pub fn judgement(&self, command: &mut Command) -> Value {
        let (judgement, errors) = self.finish(self.start(command));
        assert_eq!(judgement["isolation"], self.level, "{judgement}\n{errors}");
        judgement
    }

    /// The result of each attempt.
    pub fn results(&self, answer: &str, attempts: &[impl AsRef<str>]) -> Vec<Value> {
        self.pose(answer, attempts);
        let judgement = self.judgement(&mut self.judge("probe"));
        let results = judgement["tests"].as_array().unwrap().clone();
        assert_eq!(results.len(), attempts.len(), "{judgement:#}");
        results
    }

    /// Asserts that each attempt runs to its end, and prints `answer`.
    pub fn expect(&self, answer: &str, attempts: &[impl AsRef<str>]) {
        for (attempt, result) in attempts.iter().zip(self.results(answer, attempts)) {
            let attempt = attempt.as_ref().lines().next().unwrap();
            assert_eq!(result["verdict"], "AC", "{}: `{attempt}` should say {answer}: {result}", self.level);
        }
    }

    /// Asserts each attempt's verdict, where AC means that it worked.
    pub fn expect_verdicts(&self, cases: &[(&str, &str)]) -> Vec<Value> {
        let attempts: Vec<_> = cases.iter().map(|(attempt, _)| attempt).collect();
        let results = self.results("yes", &attempts);
        for ((attempt, verdict), result) in cases.iter().zip(&results) {
            assert_eq!(result["verdict"], *verdict, "{}: `{attempt}`: {result}", self.level);
        }
        results
    }
}

/// The outer cap: limits on the tests themselves, which all that they start inherits.
fn cap_everything() {
    for (resource, most) in [(Resource::As, 8 << 30), (Resource::Fsize, 2 << 30), (Resource::Cpu, 300)] {
        let most = Some(getrlimit(resource).maximum.unwrap_or(most).min(most));
        setrlimit(resource, Rlimit { current: most, maximum: most }).unwrap();
    }
}

pub fn eventually(deadline: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !condition() {
        if started.elapsed() > deadline {
            return false;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    true
}

/// A process of the arena's user, for attempts to aim at.
pub struct Bystander(pub Child);

impl Bystander {
    pub fn start(arena: &Arena) -> Bystander {
        Bystander(arena.command("sleep").arg("300").spawn().unwrap())
    }
}

impl Drop for Bystander {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
