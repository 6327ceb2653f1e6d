//! The judge's handle on one helper process.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Component, Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::protocol::{self, FileHeader, HELPER_NAME, Order, Reply, Report, RunSpec};
use super::streams::{self, Source};
use super::{Input, Isolation, Request};

/// Dropping it closes the socket, upon which the helper ends its run and exits.
pub struct Helper {
    socket: UnixStream,
    process: Option<Child>,
    hidden_known: usize,
    hidden_unsent: Vec<OsString>,
}

impl Helper {
    /// Returns once the helper has set the level up.
    pub fn start(isolation: Isolation) -> Result<Helper> {
        let (socket, theirs) = UnixStream::pair()?;
        let process = Command::new(own_program()?)
            .arg0(HELPER_NAME)
            .arg(isolation.to_string())
            .env_clear()
            .env("TMPDIR", std::path::absolute(std::env::temp_dir())?)
            .current_dir("/")
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start a helper process")?;
        let helper = Helper { socket, process: Some(process), hidden_known: 0, hidden_unsent: Vec::new() };
        helper.reply()?;
        Ok(helper)
    }

    /// An idle helper is silent, so anything to read is the end of its socket.
    pub fn is_alive(&self) -> bool {
        !streams::is_readable(&self.socket)
    }

    /// Passes on, with the next job, those of `all` that this helper has not heard of.
    pub fn hide(&mut self, all: &[PathBuf]) {
        let new = &all[self.hidden_known..];
        self.hidden_unsent.extend(new.iter().map(OsString::from));
        self.hidden_known = all.len();
    }

    pub fn begin(
        &mut self,
        request: &Request,
        stdin: impl AsFd,
        stdout: impl AsFd,
        peer_wall: Option<Duration>,
    ) -> Result<()> {
        let headers = request.files.iter().map(|(name, input)| header(name, *input));
        let headers = headers.collect::<Result<Vec<_>>>()?;
        let sizes: Vec<u64> = headers.iter().map(|header| header.size).collect();
        let job = RunSpec {
            argv: request.argv.clone(),
            env: request.env.clone(),
            toolchain: all_absolute(&request.toolchain)?,
            readable: all_absolute(&request.readable)?,
            hidden: std::mem::take(&mut self.hidden_unsent),
            files: headers,
            collect: all_absolute(request.collect.as_slice())?.pop(),
            limits: request.limits,
            fork_server: request.fork_server.clone(),
            peer_wall,
        };
        let streams = [stdin.as_fd(), stdout.as_fd()];
        protocol::send(&self.socket, &Order::Run(Box::new(job)), &streams)
            .map_err(|error| self.explain(error))?;
        for ((_, input), size) in request.files.iter().zip(sizes) {
            let copied = Source::open(*input)?.copy(size, &mut &self.socket);
            copied.map_err(|error| self.explain(error))?;
        }
        Ok(())
    }

    pub fn finish(&self) -> Result<Report> {
        match self.reply()? {
            Reply::Done(report) => Ok(report),
            _ => bail!("the sandbox's helper answered out of turn"),
        }
    }

    /// A helper that has gone shows at the next [`Helper::reply`].
    pub fn tell(&self, order: &Order) {
        let _ = protocol::send(&self.socket, order, &[]);
    }

    pub fn reply(&self) -> Result<Reply> {
        match protocol::receive(&self.socket) {
            Ok((Reply::Failed(cause), _)) => Err(anyhow!(cause)),
            Ok((reply, _)) => Ok(reply),
            Err(_) => bail!("the sandbox's helper process ended unexpectedly"),
        }
    }

    /// A helper that hung up has usually said why.
    fn explain(&self, error: io::Error) -> anyhow::Error {
        let last_words = streams::is_readable(&self.socket).then(|| self.reply().err());
        last_words.flatten().unwrap_or_else(|| error.into())
    }
}

impl AsFd for Helper {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        // Taking namespaces down lasts longer than a small judgement, so nobody waits for it.
        if let Some(mut process) = self.process.take() {
            let _ = std::thread::Builder::new().spawn(move || process.wait());
        }
    }
}

fn own_program() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") {
        // Still works when the file has been replaced, or its folder cannot be read.
        Ok("/proc/self/exe".into())
    } else {
        std::env::current_exe()
    }
}

fn all_absolute(paths: &[PathBuf]) -> io::Result<Vec<OsString>> {
    let absolute = |path| std::path::absolute(path).map(OsString::from);
    paths.iter().map(absolute).collect()
}

fn header(name: &Path, input: Input) -> Result<FileHeader> {
    let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    ensure!(name.components().all(stays_inside), "{}: this name leaves the scratch folder", name.display());
    let source = Source::open(input)?;
    Ok(FileHeader { name: name.into(), size: source.size, executable: source.executable })
}
