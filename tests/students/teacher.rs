//! A teacher with one problem, whose only answer is 42, and right programs for it.

use std::ffi::OsString;
use std::ops::Deref;
use std::process::Command;

use serde_json::Value;

use crate::common::{self, Desk, Ran};

pub use crate::common::{SUM_PY as PYTHON, zip};
pub const C: &str =
    "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }\n";
pub const CPP: &str =
    "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }\n";
pub const GO: &str =
    "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Print(a + b) }\n";
pub const JAVASCRIPT: &str =
    "console.log(eval(require('fs').readFileSync('/dev/stdin', 'utf8').replace(' ', '+')));\n";
pub const JAVA: &str = "public class Main {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println(in.nextInt() + in.nextInt());
    }
}
";
pub const RUST: &str = "fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    println!(\"{}\", line.split(' ').map(|n| n.parse::<i32>().unwrap()).sum::<i32>());
}
";

/// Ends a test early if one of these programs is not installed.
#[macro_export]
macro_rules! needs {
    ($($program:literal),+) => {
        if [$($program),+].into_iter().any($crate::common::lacks) {
            return;
        }
    };
}

pub struct Teacher {
    desk: Desk,
    variables: Vec<(&'static str, OsString)>,
}

impl Deref for Teacher {
    type Target = Desk;

    fn deref(&self) -> &Desk {
        &self.desk
    }
}

impl Teacher {
    pub fn new() -> Self {
        let desk = Desk::new();
        desk.write_all(&[
            ("sum/problem.toml", "title = \"Sum\"\n[limits]\ntime = \"3s\"\nmemory = \"256MiB\"\n"),
            ("sum/tests/1.in", "20 22\n"),
            ("sum/tests/1.ans", "42\n"),
        ]);
        Self { desk, variables: Vec::new() }.with_languages("")
    }

    pub fn with_variable(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    pub fn with_own_cache(self) -> Self {
        let cache = self.path("cache");
        self.with_variable("MINOS_CACHE", cache)
    }

    pub fn with_languages(self, table: &str) -> Self {
        let path = self.write("languages.toml", table);
        self.with_variable("MINOS_LANGUAGES", path)
    }

    pub fn minos(&self, args: &[&str]) -> Ran {
        let mut command: Command = self.command(args);
        common::run(command.envs(self.variables.iter().cloned()))
    }

    pub fn judge(&self, name: &str, source: impl AsRef<[u8]>) -> Judged {
        self.write(name, source);
        self.judge_with(name, &[])
    }

    pub fn judge_with(&self, name: &str, options: &[&str]) -> Judged {
        let ran = self.minos(&[&["judge", "--json"], options, &["--", "sum", name]].concat());
        Judged { json: serde_json::from_str(&ran.stdout).unwrap_or_default(), ran }
    }
}

pub struct Judged {
    /// Null if nothing was judged.
    pub json: Value,
    pub ran: Ran,
}

impl Judged {
    #[track_caller]
    pub fn verdict(self, verdict: &str) -> Self {
        assert_eq!(self.json["verdict"], verdict, "{}{}", self.ran.stdout, self.ran.stderr);
        Self { ran: self.ran.exits(i32::from(verdict != "AC")), ..self }
    }

    #[track_caller]
    pub fn accepted(self) -> Self {
        self.verdict("AC")
    }

    #[track_caller]
    pub fn refused(self) -> Self {
        Self { ran: self.ran.exits(2), ..self }
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        Self { ran: self.ran.says(text), ..self }
    }

    #[track_caller]
    pub fn noted(self, text: &str) -> Self {
        assert!(self.json["notes"].to_string().contains(text), "{}", self.ran.stdout);
        self
    }
}
