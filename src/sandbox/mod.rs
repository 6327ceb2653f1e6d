//! Runs one command under limits. `docs/reference/sandbox.md` states what is promised, and how.
//!
//! The judge never starts a program itself. It hands each job to a helper: this same binary,
//! started again, which has set up a level of isolation once and then serves run after run.

mod client;
mod converse;
mod excerpt;
mod helper;
mod level;
mod protocol;
mod request;
mod session;
mod streams;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use parking_lot::Mutex;

use client::Helper;
pub use helper::become_helper_if_asked;
pub use level::{Isolation, LevelReport};
pub use request::{Conversation, End, ForkServer, Input, Limits, Outcome, Request};
pub use session::Session;

/// A pool of warm helpers, started on demand, one for each concurrent run.
pub struct Sandbox {
    isolation: Isolation,
    idle: Mutex<Vec<Helper>>,
    /// Only ever grows, so a helper is told just the entries that it has not seen.
    hidden: Mutex<Vec<PathBuf>>,
}

impl Sandbox {
    /// Opens the strongest level that really works, or the one that `MINOS_ISOLATION` names.
    /// The level is `none` when `no_sandbox` is set, and only then.
    pub fn open(no_sandbox: bool) -> Result<Sandbox> {
        let mut causes = String::new();
        for isolation in level::candidates(no_sandbox)? {
            match Helper::start(isolation) {
                Ok(helper) => return Ok(Sandbox::with(isolation, helper)),
                Err(error) => causes += &format!("{isolation}: {error:#}; "),
            }
        }
        Err(anyhow!(
            "the sandbox does not work here: {causes}`minos doctor` says how to fix it, \
             and --no-sandbox runs programs that you trust without it"
        ))
    }

    fn with(isolation: Isolation, helper: Helper) -> Sandbox {
        let sandbox = Sandbox { isolation, idle: Mutex::new(vec![helper]), hidden: Mutex::default() };
        if let Some(home) = std::env::home_dir() {
            sandbox.hide(&home);
        }
        sandbox.hide(&std::env::temp_dir());
        sandbox
    }

    /// Tries every level, strongest first.
    pub fn survey() -> Vec<LevelReport> {
        let report = |level| LevelReport::new(level, Helper::start(level).err());
        Isolation::ALL.map(report).into()
    }

    pub fn isolation(&self) -> Isolation {
        self.isolation
    }

    /// Makes `path` unreadable from now on, even if it is below a system or toolchain folder.
    /// Paths inside it that a request names still work.
    pub fn hide(&self, path: &Path) {
        let real = path.canonicalize().or_else(|_| std::path::absolute(path));
        let mut hidden = self.hidden.lock();
        if let Ok(real) = real
            && !hidden.contains(&real)
        {
            hidden.push(real);
        }
    }

    /// Runs one program. An error is the sandbox's fault, never the program's.
    /// A run that a shutdown may have ended is repeated: a program that signals itself does so again.
    pub fn run(&self, request: &Request) -> Result<Outcome> {
        match self.run_once(request)? {
            (outcome, false) => Ok(outcome),
            (_, true) => Ok(self.run_once(request)?.0),
        }
    }

    /// With whether it may have been interrupted.
    fn run_once(&self, request: &Request) -> Result<(Outcome, bool)> {
        let stdin = streams::frozen(request.stdin).context("cannot prepare a program's input")?;
        let stdout = streams::sink(request.limits.output)?;
        let mut helper = self.take()?;
        helper.begin(request, &stdin, &stdout, None)?;
        let report = helper.finish()?;
        self.put_back(helper);
        streams::rewind_sink(&stdout, request.limits.output)?;
        let may_be_interrupted = report.may_be_interrupted();
        Ok((report.into_outcome(stdout), may_be_interrupted))
    }

    /// Runs two programs, each reading what the other writes. Their `stdin` fields are not used.
    /// The program is stopped if the interactor ends first with a status that is not `accepting`.
    pub fn converse(
        &self,
        program: &Request,
        interactor: &Request,
        accepting: &[i32],
    ) -> Result<Conversation> {
        let hold = || {
            let (mut first, mut second) = (self.take()?, self.take()?);
            let held = converse::hold((&mut first, program), (&mut second, interactor), accepting)?;
            self.put_back(second);
            self.put_back(first);
            anyhow::Ok(held)
        };
        match hold()? {
            (conversation, false) => Ok(conversation),
            (_, true) => Ok(hold()?.0),
        }
    }

    fn take(&self) -> Result<Helper> {
        let mut helper = loop {
            let Some(helper) = self.idle.lock().pop() else {
                break Helper::start(self.isolation).context("cannot start the sandbox")?;
            };
            if helper.is_alive() {
                break helper;
            }
        };
        helper.hide(&self.hidden.lock());
        Ok(helper)
    }

    fn put_back(&self, helper: Helper) {
        // An unsandboxed helper knows only the peak memory of all its runs, so it serves one.
        if self.isolation != Isolation::None {
            self.idle.lock().push(helper);
        }
    }
}
