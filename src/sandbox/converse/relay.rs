//! Carries bytes one way between the two sides, and writes down what was said.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};

use rustix::event::{PollFd, PollFlags};
use rustix::io::ioctl_fionbio;

use crate::sandbox::excerpt::Excerpt;

/// A side that is this far ahead of its reader is made to wait.
const MOST_PENDING: usize = 1 << 20;
const TRANSCRIPT_END: usize = 4 << 10;

pub struct Relay {
    mark: &'static str,
    from: Option<PipeReader>,
    to: Option<PipeWriter>,
    buffer: Vec<u8>,
    pending: VecDeque<u8>,
    /// Bytes heard so far.
    pub total: u64,
}

impl Relay {
    pub fn new(mark: &'static str, from: PipeReader, to: PipeWriter) -> io::Result<Relay> {
        ioctl_fionbio(&from, true)?;
        ioctl_fionbio(&to, true)?;
        Ok(Relay {
            mark,
            from: Some(from),
            to: Some(to),
            buffer: vec![0; 64 << 10],
            pending: VecDeque::new(),
            total: 0,
        })
    }

    pub fn interests(&self) -> impl Iterator<Item = PollFd<'_>> {
        let from = self.from.as_ref().filter(|_| self.has_room());
        let to = self.to.as_ref().filter(|_| !self.pending.is_empty());
        let from = from.map(|pipe| PollFd::new(pipe, PollFlags::IN));
        let to = to.map(|pipe| PollFd::new(pipe, PollFlags::OUT));
        from.into_iter().chain(to)
    }

    /// Moves what can be moved without waiting, and returns whether anything was.
    pub fn advance(&mut self, transcript: &mut Transcript) -> bool {
        let heard = self.has_room() && self.listen(transcript);
        self.deliver() || heard
    }

    /// Returns whether there were bytes to read.
    pub fn listen(&mut self, transcript: &mut Transcript) -> bool {
        let Some(from) = &mut self.from else {
            return false;
        };
        match from.read(&mut self.buffer) {
            Err(error) if is_passing(&error) => false,
            Ok(0) | Err(_) => {
                self.from = None;
                false
            }
            Ok(count) => {
                self.total += count as u64;
                transcript.record(self.mark, &self.buffer[..count]);
                if self.to.is_some() {
                    self.pending.extend(&self.buffer[..count]);
                }
                true
            }
        }
    }

    fn deliver(&mut self) -> bool {
        let Some(to) = self.to.as_mut().filter(|_| !self.pending.is_empty()) else {
            return false;
        };
        match to.write(self.pending.as_slices().0) {
            Ok(count) => drop(self.pending.drain(..count)),
            Err(error) if is_passing(&error) => return false,
            Err(_) => self.close(),
        }
        true
    }

    fn has_room(&self) -> bool {
        self.pending.len() < MOST_PENDING
    }

    /// The writer has finished and all is delivered, but the reader has not been told.
    pub fn is_spent(&self) -> bool {
        self.from.is_none() && self.pending.is_empty() && self.to.is_some()
    }

    /// Ends the reader's input. What is heard from now on is only written down.
    pub fn close(&mut self) {
        self.to = None;
        self.pending.clear();
    }
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

pub struct Transcript {
    text: Excerpt,
    /// The mark of the side whose line is unfinished.
    open_line: Option<&'static str>,
}

impl Transcript {
    pub fn new() -> Transcript {
        Transcript { text: Excerpt::new(TRANSCRIPT_END), open_line: None }
    }

    fn record(&mut self, mark: &'static str, bytes: &[u8]) {
        let mut marked = Vec::with_capacity(bytes.len() + 8);
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.open_line != Some(mark) {
                marked.extend(self.open_line.map(|_| b'\n'));
                marked.extend(mark.as_bytes());
            }
            marked.extend(line);
            self.open_line = (!line.ends_with(b"\n")).then_some(mark);
        }
        self.text.push(&marked);
    }

    pub fn finish(self) -> String {
        String::from_utf8_lossy(&self.text.finish()).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::Transcript;

    #[test]
    fn every_line_is_marked_once_however_it_arrives() {
        let mut transcript = Transcript::new();
        transcript.record("< ", b"1\n2");
        transcript.record("< ", b"3\nguess: ");
        transcript.record("> ", b"7\n");
        assert_eq!(transcript.finish(), "< 1\n< 23\n< guess: \n> 7\n");
    }
}
