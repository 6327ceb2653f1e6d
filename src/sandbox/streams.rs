//! The files behind a run's standard input and output.

use std::fs::{File, Permissions};
use std::io::{self, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::Errno;

use super::Input;

/// Streams that may be larger than this are kept on disk.
const MOST_IN_MEMORY: u64 = 64 << 20;
/// With less free space than this, a disk counts as full.
const LEAST_ROOM: u64 = 16 << 20;
const CHUNK: u64 = 256 << 10;

/// An opened [`Input`].
pub struct Source<'a> {
    contents: Contents<'a>,
    pub size: u64,
    pub executable: bool,
}

enum Contents<'a> {
    Bytes(&'a [u8]),
    File(File),
}

impl<'a> Source<'a> {
    pub fn open(input: Input<'a>) -> Result<Source<'a>> {
        let file = match input {
            Input::Empty => return Source::open(Input::Bytes(&[])),
            Input::Bytes(bytes) => {
                return Ok(Source {
                    contents: Contents::Bytes(bytes),
                    size: bytes.len() as u64,
                    executable: false,
                });
            }
            Input::Path(path) => File::open(path).with_context(|| path.display().to_string())?,
            Input::File(file) => file.try_clone()?,
        };
        let metadata = file.metadata()?;
        Ok(Source {
            contents: Contents::File(file),
            size: metadata.len(),
            executable: metadata.permissions().mode() & 0o100 != 0,
        })
    }

    /// Copies the first `size` bytes. A file's position is left alone, as threads may share it.
    pub fn copy(&self, size: u64, target: &mut impl Write) -> io::Result<()> {
        let file = match &self.contents {
            Contents::Bytes(bytes) => return target.write_all(bytes),
            Contents::File(file) => file,
        };
        let mut buffer = vec![0; size.min(CHUNK) as usize];
        for offset in (0..size).step_by(CHUNK as usize) {
            let chunk = &mut buffer[..(size - offset).min(CHUNK) as usize];
            file.read_exact_at(chunk, offset)?;
            target.write_all(chunk)?;
        }
        Ok(())
    }
}

/// A private copy that can be read, reopened and mapped, but not written. The original would not
/// do: through `/proc/self/fd/0` a program could open it again for writing.
pub fn frozen(input: Input) -> Result<File> {
    let source = Source::open(input)?;
    #[cfg(target_os = "linux")]
    if source.size <= MOST_IN_MEMORY {
        use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
        let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
        let mut copy = File::from(memfd_create("input", flags)?);
        source.copy(source.size, &mut copy)?;
        let seals = SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
        fcntl_add_seals(&copy, seals)?;
        copy.rewind()?;
        return Ok(copy);
    }
    let mut copy = tempfile::NamedTempFile::new().with_context(no_temporary_file)?;
    let copied = source.copy(source.size, copy.as_file_mut());
    copied.with_context(no_temporary_file)?;
    let read_only = Permissions::from_mode(0o400);
    copy.as_file().set_permissions(read_only)?;
    Ok(File::open(copy.path())?)
}

/// A nameless file for up to `limit` bytes of output.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn sink(limit: u64) -> Result<File> {
    #[cfg(target_os = "linux")]
    if limit <= MOST_IN_MEMORY {
        use rustix::fs::{MemfdFlags, memfd_create};
        return Ok(memfd_create("output", MemfdFlags::CLOEXEC)?.into());
    }
    tempfile::tempfile().with_context(no_temporary_file)
}

/// Readies a sink for reading, unless a full disk may have cut it short.
pub fn rewind_sink(mut sink: &File, limit: u64) -> Result<()> {
    if limit > MOST_IN_MEMORY {
        ensure_room(&std::env::temp_dir())?;
    }
    Ok(sink.rewind()?)
}

/// A program whose writes failed for want of room must not be blamed.
pub fn ensure_room(folder: &Path) -> Result<()> {
    let disk = rustix::fs::statvfs(folder)?;
    ensure!(
        disk.f_blocks == 0 || disk.f_bavail.saturating_mul(disk.f_frsize) >= LEAST_ROOM,
        "{}: the disk is full; free some space, or set TMPDIR to another disk",
        folder.display()
    );
    Ok(())
}

pub fn no_temporary_file() -> String {
    let folder = std::env::temp_dir();
    format!("{}: cannot write a temporary file", folder.display())
}

/// Whether a read would return at once.
pub fn is_readable(descriptor: impl AsFd) -> bool {
    let mut watched = [PollFd::new(&descriptor, PollFlags::IN)];
    poll(&mut watched, Duration::ZERO).is_ok() && !watched[0].revents().is_empty()
}

/// Waits for an event. A signal counts as a timeout.
pub fn poll(watched: &mut [PollFd], timeout: Duration) -> io::Result<()> {
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    match rustix::event::poll(watched, Some(&timeout)) {
        Ok(_) | Err(Errno::INTR) => Ok(()),
        Err(error) => Err(error.into()),
    }
}
