//! What to run, and what came of it.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// One command, with all that it may see and use.
#[derive(Clone, Default)]
pub struct Request<'a> {
    /// `argv[0]` is an absolute path. Every path is the same inside as outside.
    pub argv: Vec<OsString>,
    /// Added to a minimal base: `PATH`, `LANG`, and the scratch folder as `HOME` and `TMPDIR`.
    pub env: Vec<(String, String)>,
    /// Installations to expose read-only, beyond the system's own programs and libraries.
    pub toolchain: Vec<PathBuf>,
    /// Files or folders for this run alone, read-only and executable.
    pub readable: Vec<PathBuf>,
    /// Copied first into the scratch folder, which is the working directory. Names are relative
    /// and may be nested; one that ends in `/` is an empty folder.
    pub files: Vec<(PathBuf, Input<'a>)>,
    /// An existing folder that receives the scratch folder's regular files afterwards.
    pub collect: Option<PathBuf>,
    pub stdin: Input<'a>,
    pub limits: Limits,
    pub fork_server: Option<ForkServer>,
}

/// A trusted command whose copies can stand in for new processes of a request's own command.
/// Where it does not work, that command is started as usual.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct ForkServer {
    pub argv: Vec<String>,
}

/// Bytes for a run to read, always from their start.
#[derive(Clone, Copy, Default)]
pub enum Input<'a> {
    #[default]
    Empty,
    Bytes(&'a [u8]),
    Path(&'a Path),
    File(&'a File),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// Does not count time spent waiting for a CPU, or for the other side of a conversation.
    pub wall: Duration,
    /// In bytes. The stack may grow to this.
    pub memory: u64,
    /// Bytes of standard output.
    pub output: u64,
    /// Bytes that may be added to the scratch folder.
    pub scratch: u64,
    /// Whether the program may start processes, as compilers and setters' programs do.
    pub processes: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Limits {
            cpu: Duration::from_secs(10),
            wall: Duration::from_secs(30),
            memory: 1 << 30,
            output: 64 << 20,
            scratch: 64 << 20,
            processes: false,
        }
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub end: End,
    pub cpu: Duration,
    pub wall: Duration,
    /// The peak, in bytes.
    pub memory: u64,
    /// Rewound. Empty in a conversation.
    pub stdout: File,
    /// The head and the tail, about 64 KiB in all.
    pub stderr: Vec<u8>,
}

impl Outcome {
    /// The first `most` bytes of standard output.
    pub fn output(&self, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.stdout.metadata()?.len().min(most) as usize];
        self.stdout.read_exact_at(&mut bytes, 0)?;
        Ok(bytes)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    CpuLimit,
    WallLimit,
    MemoryLimit,
    /// Too much standard output, or too much in the scratch folder.
    OutputLimit,
}

#[derive(Debug)]
pub struct Conversation {
    pub program: Outcome,
    pub interactor: Outcome,
    /// The interactor ended on what the program had written, without being shown the end of its
    /// input. That depends on what the two say, never on which of them is faster.
    pub interactor_ended_first: bool,
    /// Each waited for the other. The program's end is then [`End::WallLimit`].
    pub deadlocked: bool,
    /// The first and last lines: `> ` from the program, `< ` from the interactor.
    pub transcript: String,
}
