//! What the judge and a helper say to each other: length-prefixed JSON, with descriptors attached.
//!
//! Paths travel as `OsString`, which unlike `PathBuf` serialises when it is not UTF-8.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{End, ForkServer, Limits, Outcome};

/// A process started under this name is a helper; its one argument is the level.
pub const HELPER_NAME: &str = "minos-sandbox-helper";

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Carries standard input and output, and is followed by the bytes of the job's files.
    Run(Box<RunSpec>),
    /// Asks what the run is doing. Ignored once it has ended.
    Probe,
    /// Ends the run as if it had met the wall limit. Ignored once it has ended.
    Stop,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready,
    Doing(Activity),
    Done(Report),
    /// The helper's last words.
    Failed(String),
}

#[derive(Default, Serialize, Deserialize)]
pub struct RunSpec {
    pub argv: Vec<OsString>,
    pub env: Vec<(String, String)>,
    pub toolchain: Vec<OsString>,
    pub readable: Vec<OsString>,
    /// In addition to those of earlier jobs.
    pub hidden: Vec<OsString>,
    pub files: Vec<FileHeader>,
    pub collect: Option<OsString>,
    pub limits: Limits,
    pub fork_server: Option<ForkServer>,
    /// In a conversation, the other side's wall limit.
    pub peer_wall: Option<Duration>,
}

#[derive(Serialize, Deserialize)]
pub struct FileHeader {
    pub name: OsString,
    pub size: u64,
    pub executable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activity {
    /// On a CPU, or ready for one.
    Busy,
    /// Blocked until someone else reads or writes.
    Waiting,
    /// Blocked on anything else, or not known.
    Asleep,
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub end: End,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub stderr: Vec<u8>,
    /// Whether the helper was asked to end during the run. A shutdown asks every process.
    pub was_signalled: bool,
}

impl Report {
    /// Whether the end looks like that of a program which was told to stop, as at a shutdown.
    /// Runtimes that catch such a signal exit with 128 plus its number.
    pub fn may_be_interrupted(&self) -> bool {
        let signal = match self.end {
            End::Signalled(signal) => signal,
            End::Exited(status) => status - 128,
            _ => 0,
        };
        self.was_signalled || [libc::SIGHUP, libc::SIGINT, libc::SIGTERM, libc::SIGKILL].contains(&signal)
    }

    pub fn into_outcome(self, stdout: File) -> Outcome {
        Outcome {
            end: self.end,
            cpu: self.cpu,
            wall: self.wall,
            memory: self.memory,
            stdout,
            stderr: self.stderr,
        }
    }
}

pub fn send(mut socket: &UnixStream, message: &impl Serialize, descriptors: &[BorrowedFd]) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    let frame = [&body.len().to_ne_bytes(), body.as_slice()].concat();
    let mut sent = 0;
    // Only the judge attaches descriptors: a helper's own filter refuses a plain `sendmsg`.
    if !descriptors.is_empty() {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(descriptors));
        let parts = [IoSlice::new(&frame)];
        sent = retry_on_intr(|| sendmsg(socket, &parts, &mut control, SendFlags::empty()))?;
    }
    socket.write_all(&frame[sent..])
}

/// Fails with `UnexpectedEof` when the other side has gone.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    #[cfg(target_os = "linux")]
    let flags = RecvFlags::CMSG_CLOEXEC;
    #[cfg(not(target_os = "linux"))]
    let flags = RecvFlags::empty();

    let mut length = [0; size_of::<usize>()];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let mut parts = [IoSliceMut::new(&mut length)];
    let received = retry_on_intr(|| recvmsg(socket, &mut parts, &mut control, flags))?;
    socket.read_exact(&mut length[received.bytes..])?;
    let descriptors = match control.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(descriptors)) => descriptors.collect(),
        _ => Vec::new(),
    };
    let mut body = vec![0; usize::from_ne_bytes(length)];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, descriptors))
}
