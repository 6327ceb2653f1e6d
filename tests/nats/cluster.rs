//! NATS, workers and a server as processes. The benchmark uses these too.

#![allow(dead_code)]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::common::{Desk, SUM_PY, lacks};
use crate::server::{Client, SERVE, Server, between, eventually};

const WORKER_TIMEOUT: &str = "8s";

pub fn lacks_tools() -> bool {
    lacks("nats-server") || lacks("python3")
}

/// A right program that takes so many seconds on each test.
pub fn sleepy_sum(seconds: f64) -> String {
    format!("import time\ntime.sleep({seconds})\n{SUM_PY}")
}

/// Gives the problem `sum` time for any program that sleeps.
pub fn be_patient(desk: &Desk) {
    desk.write("sum/problem.toml", "title = 'Sum'\n[limits]\ntime = '100s'\n");
}

fn fresh_path(desk: &Desk, stem: &str) -> PathBuf {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    desk.path(&format!("{stem}-{}", COUNT.fetch_add(1, Ordering::Relaxed)))
}

/// A process with its standard error in a file. Dropping it is `kill -9`.
pub struct Logged {
    pub process: Child,
    log: PathBuf,
}

impl Logged {
    pub fn spawn(desk: &Desk, command: &mut Command) -> Self {
        let log = fresh_path(desk, "log");
        let process = command.stdout(Stdio::null()).stderr(File::create(&log).unwrap()).spawn().unwrap();
        Self { process, log }
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        eventually(text, || {
            let (ended, log) = (self.process.try_wait().unwrap(), self.log());
            assert!(ended.is_none() || log.contains(text), "it ended with no `{text}` in\n{log}");
            log.contains(text).then_some(log)
        })
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }

    pub fn exit_status(&mut self) -> Option<i32> {
        eventually("an exit", || self.process.try_wait().unwrap()).code()
    }

    pub fn kill(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Drop for Logged {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("{}:\n{}", self.log.display(), fs::read_to_string(&self.log).unwrap_or_default());
        }
    }
}

pub struct Nats {
    pub running: Logged,
    pub port: String,
    pub store: PathBuf,
}

impl Nats {
    pub fn start(desk: &Desk) -> Self {
        Self::start_with(desk, &["-js"])
    }

    pub fn start_with(desk: &Desk, flags: &[&str]) -> Self {
        Self::start_at(desk, "-1", fresh_path(desk, "store"), flags)
    }

    fn start_at(desk: &Desk, port: &str, store: PathBuf, flags: &[&str]) -> Self {
        let mut command = Command::new("nats-server");
        command.current_dir(desk.root()).args(["-a", "127.0.0.1", "-p", port, "-sd"]).arg(&store).args(flags);
        let mut running = Logged::spawn(desk, &mut command);
        let log = running.wait_for("Server is ready");
        Self { port: between(&log, "client connections on 127.0.0.1:", "\n").to_owned(), running, store }
    }

    /// Kills it if it runs, and starts it on the same port and store.
    pub fn restart(&mut self, desk: &Desk) {
        self.running.kill();
        *self = Self::start_at(desk, &self.port, self.store.clone(), &["-js"]);
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    /// A server that judges nothing, and that finds no toolchain.
    pub fn serve(&self, desk: &Desk) -> Server {
        Server::spawn(self.serve_command(desk, 0).env("PATH", "/nonexistent"))
    }

    pub fn serve_command(&self, desk: &Desk, workers: usize) -> Command {
        let mut command = desk.command(&SERVE);
        command.args(["--nats", &self.url(), "--worker-timeout", WORKER_TIMEOUT]);
        command.args(["--workers", &workers.to_string()]);
        command
    }

    /// A worker for Python, with an empty cache.
    pub fn worker(&self, desk: &Desk, name: &str, slots: usize) -> Logged {
        let mut command = worker_command(desk, &self.url());
        command
            .args(["--name", name, "--jobs", &slots.to_string()])
            .env("MINOS_CACHE", fresh_path(desk, "cache"));
        let mut worker = Logged::spawn(desk, &mut command);
        worker.wait_for("is ready");
        worker
    }

    /// Sends one message, as another machine would.
    pub fn publish(&self, subject: &str, message: &Value) {
        let (mut stream, text) =
            (TcpStream::connect(format!("127.0.0.1:{}", self.port)).unwrap(), message.to_string());
        write!(stream, "CONNECT {{}}\r\nPUB {subject} {}\r\n{text}\r\nPING\r\n", text.len()).unwrap();
        assert!(BufReader::new(stream).lines().any(|line| line.unwrap() == "PONG"));
    }
}

pub fn worker_command(desk: &Desk, url: &str) -> Command {
    desk.command(&["worker", "--languages", "python", "--nats", url])
}

/// One sample of `/metrics`, by its name and labels.
#[track_caller]
pub fn metric(admin: &Client, sample: &str) -> f64 {
    between(&admin.get("/metrics").is(200).body, &format!("\nminos_{sample} "), "\n").parse().unwrap()
}
