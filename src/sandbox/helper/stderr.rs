//! Drains a program's standard error, keeping its two ends.

use std::io::{self, PipeReader, PipeWriter, Read};

use crate::sandbox::excerpt::Excerpt;

const EACH_END: usize = 32 << 10;
/// More than a pipe holds, so that an unsandboxed stray cannot keep a drain going.
const MOST_AT_ONCE: u64 = 2 << 20;

pub struct Stderr {
    pub pipe: PipeReader,
    /// Held open so that the pipe never reports its end, which would wake the helper for nothing.
    pub inlet: PipeWriter,
    kept: Excerpt,
}

impl Stderr {
    pub fn new() -> io::Result<Stderr> {
        let (pipe, inlet) = io::pipe()?;
        rustix::io::ioctl_fionbio(&pipe, true)?;
        let kept = Excerpt::new(EACH_END);
        Ok(Stderr { pipe, inlet, kept })
    }

    /// Takes what is there, and returns how many bytes that was.
    pub fn drain(&mut self) -> usize {
        let mut bytes = Vec::new();
        // This ends in `WouldBlock`, with all that came before it in `bytes`.
        let _ = (&self.pipe).take(MOST_AT_ONCE).read_to_end(&mut bytes);
        self.kept.push(&bytes);
        bytes.len()
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.drain();
        self.kept.finish()
    }
}
