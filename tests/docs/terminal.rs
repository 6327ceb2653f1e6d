//! Takes a page's steps in a folder. Every address becomes a free port on loopback.

use std::path::Path;
use std::process::Command;

use crate::cluster::Logged;
use crate::common::{Desk, MINOS, run, shared_cache};
use crate::page::Step;
use crate::server::{Server, between};

pub struct Terminal {
    pub desk: Desk,
    /// Text of a command, and what is typed in its place.
    swaps: Vec<(String, String)>,
    /// The `export` lines so far.
    exports: String,
    server: Option<Server>,
    background: Vec<Logged>,
}

impl Terminal {
    pub fn new() -> Self {
        let mut terminal = Self {
            desk: Desk::new(),
            swaps: Vec::new(),
            exports: String::new(),
            server: None,
            background: Vec::new(),
        };
        terminal.swap("cargo run --release --", "minos");
        terminal.swap(" --listen 0.0.0.0:8080", "");
        terminal
    }

    pub fn swap(&mut self, old: &str, new: &str) {
        self.swaps.push((old.to_owned(), new.to_owned()));
    }

    pub fn take(&mut self, step: &Step) {
        match step {
            Step::Write { file, text } => drop(self.desk.write(file, text)),
            Step::Edit { file, old, new } => self.desk.edit(file, old, new),
            Step::Run { command, printed } => self.type_in(command, printed),
        }
    }

    pub fn type_in(&mut self, command: &str, printed: &[String]) {
        let command = self.swapped(command);
        println!("$ {command}");
        if command.starts_with("export ") {
            self.exports += &format!("{command}\n");
        } else if command.starts_with("minos serve") {
            self.serve(&command);
        } else if command.starts_with("minos worker") {
            self.start(&command, "is ready");
        } else if let Some(command) = command.strip_suffix(" &") {
            let log = self.start(&format!("{command} -a 127.0.0.1 -p -1"), "Server is ready");
            let address = between(&log, "client connections on ", "\n");
            ["localhost:4222", "head:4222"].into_iter().for_each(|given| self.swap(given, address));
        } else {
            let rejects = printed.iter().any(|line| line.starts_with("WA ")) || command.contains(" stress ");
            let ran = run(&mut self.shell(&command)).exits(rejects.into());
            printed.iter().fold(ran, |ran, line| ran.says(&self.swapped(line)));
        }
    }

    fn swapped(&self, text: &str) -> String {
        self.swaps.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
    }

    fn serve(&mut self, command: &str) {
        // The last one holds the data folder.
        self.server = None;
        let server = Server::spawn(&mut self.shell(&format!("exec {command} --listen 127.0.0.1:0")));
        for given in ["http://127.0.0.1:8080", "http://192.168.1.20:8080"] {
            self.swap(given, server.url.trim_end_matches('/'));
        }
        self.server = Some(server);
    }

    pub fn server(&self) -> &Server {
        self.server.as_ref().unwrap()
    }

    fn start(&mut self, command: &str, ready: &str) -> String {
        let mut process = Logged::spawn(&self.desk, &mut self.shell(&format!("exec {command}")));
        let log = process.wait_for(ready);
        self.background.push(process);
        log
    }

    fn shell(&self, command: &str) -> Command {
        let binaries = Path::new(MINOS).parent().unwrap().display();
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{}{command}", self.exports)]).current_dir(self.desk.root());
        shell.env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap()));
        shell.env("MINOS_CACHE", shared_cache()).env("no_proxy", "127.0.0.1").env_remove("CLICOLOR_FORCE");
        shell
    }
}
