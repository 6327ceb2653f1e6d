//! A run that goes on while the judge writes to it and reads from it.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags};

use super::client::Helper;
use super::protocol::Order;
use super::{Request, Sandbox, streams};

/// Reading and writing fail once the deadline has passed. Dropping it ends the run.
pub struct Session<'a> {
    sandbox: &'a Sandbox,
    helper: Option<Helper>,
    to: PipeWriter,
    from: PipeReader,
    pub deadline: Instant,
}

impl Sandbox {
    /// The request's `stdin` is not used.
    pub fn session(&self, request: &Request) -> Result<Session<'_>> {
        let ((stdin, to), (from, stdout)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&to, true)?;
        let mut helper = self.take()?;
        helper.begin(request, stdin, stdout, Some(request.limits.wall))?;
        Ok(Session { sandbox: self, helper: Some(helper), to, from, deadline: Instant::now() })
    }
}

impl Session<'_> {
    fn wait(&self, pipe: impl AsFd, event: PollFlags) -> io::Result<()> {
        loop {
            let left = self.deadline.saturating_duration_since(Instant::now());
            let mut watched = [PollFd::new(&pipe, event)];
            streams::poll(&mut watched, left)?;
            if !watched[0].revents().is_empty() {
                return Ok(());
            } else if left == Duration::ZERO {
                return Err(io::ErrorKind::TimedOut.into());
            }
        }
    }
}

impl Read for Session<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.wait(&self.from, PollFlags::IN)?;
        self.from.read(buffer)
    }
}

impl Write for Session<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.wait(&self.to, PollFlags::OUT)?;
        self.to.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let Some(helper) = self.helper.take() else { return };
        helper.tell(&Order::Stop);
        if helper.finish().is_ok() {
            self.sandbox.put_back(helper);
        }
    }
}
