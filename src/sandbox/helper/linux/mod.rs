//! The two real levels. They differ only in their [`Walls`]; the system call filter, the way a
//! program is started and the way it is measured are the same.

mod bpf;
mod child;
mod disk;
mod filter;
mod fork_server;
mod gate;
mod landlock;
mod meter;
mod namespaces;
pub mod procfs;
mod root;
mod spawn;
mod view;
mod watch;

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rustix::process::Resource;
use rustix::thread::CapabilitySet;

use super::stderr::Stderr;
use super::{Run, Runner, scratch};
use crate::sandbox::protocol::{Report, RunSpec};
use crate::sandbox::{End, Isolation};
use child::Child;
use filter::{Filter, Pass};
use fork_server::{Call, ForkServers};
use gate::Gate;
use spawn::{Role, Spawner};

/// What keeps a run away from the machine's files.
trait Walls {
    /// Readies a view of the files and an empty scratch folder.
    fn prepare(&mut self, job: &RunSpec, stdin: &File, stdout: &File) -> Result<()>;
    /// The scratch folder as the helper sees it.
    fn scratch(&self) -> &Path;
    /// The scratch folder as the program sees it.
    fn home(&self) -> &Path;
    /// Called in the new process, just before it becomes the program.
    fn enter(&self) -> io::Result<()>;
    /// Called in the helper, just after.
    fn entered(&mut self, _process: i32) {}
    /// Called in a new fork server. Returns the capabilities that its copies need to enter.
    fn enter_as_server(&self) -> io::Result<CapabilitySet>;
    /// What lets a fork server's copy enter: a descriptor, and the calls to make with it.
    fn admit(&mut self, process: i32) -> Result<(OwnedFd, Vec<Call>)>;
    /// Whether the scratch folder has been overfilled. Called on every tick and at the end.
    fn overflow(&mut self, job: &RunSpec, processes: &[i32]) -> Option<Overflow>;
    /// Fails if a run may have failed through no fault of its own.
    fn check_blameless(&self) -> Result<()>;
    /// Removes all trace of the run.
    fn clear(&mut self, pass: Pass) -> Result<()>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Overflow {
    /// The kernel is refusing further writes, and the program may cope.
    Refused,
    /// Only ending the run stops it.
    Unchecked,
}

pub struct Confined {
    servers: ForkServers,
    walls: Box<dyn Walls>,
    filter: Filter,
    spawner: Spawner,
}

impl Confined {
    pub fn new(level: Isolation) -> Result<Confined> {
        rustix::thread::set_no_new_privs(true)?;
        // Under memory pressure the kernel should pick a program, not the user's desktop.
        let _ = std::fs::write("/proc/self/oom_score_adj", "800");
        // A limit of one byte, unlike zero, also stops dumps that go to a pipe.
        super::set_limit(Resource::Core, 1)?;
        super::set_limit(Resource::Nofile, 1 << 16)?;
        let walls: Box<dyn Walls> = match level {
            Isolation::Namespaces => Box::new(namespaces::Namespaces::enter()?),
            _ => Box::new(landlock::Landlock::new()?),
        };
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        let spawner = Spawner::new();
        let filter = Filter::install(level).context("cannot install a seccomp filter")?;
        let mut confined = Confined { servers: ForkServers::default(), walls, filter, spawner };
        confined.rehearse()?;
        Ok(confined)
    }

    /// Takes every step of a run, up to a program that is not there.
    fn rehearse(&mut self) -> Result<()> {
        ensure!(Path::new("/proc/thread-self/children").exists(), "/proc does not list a process's children");
        let job = RunSpec { argv: vec!["absent".into()], ..RunSpec::default() };
        let null = File::open("/dev/null").context("/dev/null")?;
        self.walls.prepare(&job, &null, &null)?;
        match self.start(&job, &null, &null, &Stderr::new()?) {
            Err(spawn::Failure::Exec(error)) if error.kind() == io::ErrorKind::NotFound => {}
            Err(failure) => return Err(failure.into()),
            Ok(_) => bail!("a program that does not exist was started"),
        }
        self.walls.clear(self.filter.pass)
    }

    fn start(
        &mut self,
        job: &RunSpec,
        stdin: &File,
        stdout: &File,
        stderr: &Stderr,
    ) -> Result<Child, spawn::Failure> {
        let streams = [stdin.as_fd(), stdout.as_fd(), stderr.inlet.as_fd()];
        let child = self.spawner.spawn(job, &streams, Role::Program, &*self.walls, self.filter.pass)?;
        self.walls.entered(child.id);
        Ok(child)
    }
}

impl Runner for Confined {
    fn run(&mut self, run: Run) -> Result<Report> {
        let job = run.job;
        self.walls.prepare(job, &run.stdin, &run.stdout)?;
        let scratch = PathBuf::from(self.walls.scratch());
        let has_server = self.servers.prepare(job, &mut self.spawner, &*self.walls, &self.filter);
        scratch::fill(&scratch, &run)?;
        let stderr = Stderr::new()?;
        let meter = meter::Meter::new(job, run.stdin.metadata()?.len());
        let streams = [run.stdin.as_fd(), run.stdout.as_fd(), stderr.inlet.as_fd()];
        let forked = has_server.then(|| self.servers.fork(job, streams, &mut *self.walls, &self.filter));
        let child = forked.flatten().map_or_else(|| self.start(job, &run.stdin, &run.stdout, &stderr), Ok);
        let child = child.with_context(|| super::cannot_start(job))?;
        let judge = run.judge;
        let watch = watch::Watch {
            job,
            judge,
            stdout: run.into_output(),
            gate: Gate::new(&self.filter, job.limits, child.id, &scratch),
            child,
            stderr,
            meter,
            walls: &mut *self.walls,
        };
        let mut report = watch.until_end()?;
        if report.end != End::Exited(0) {
            self.walls.check_blameless()?;
        }
        if !scratch::collect(&scratch, job)? {
            report.end = End::OutputLimit;
        }
        self.walls.clear(self.filter.pass)?;
        Ok(report)
    }
}

/// Turns a C call's failure into an error.
fn checked(result: impl Into<i64>) -> io::Result<i64> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}
