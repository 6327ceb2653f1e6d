//! Examined programs, kept on disk until they are judged, so that a large class does not fill the memory.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use crate::language::Program;

pub struct Spool(pub Mutex<File>);

impl Spool {
    /// Returns where it is.
    pub fn put(&self, program: &Program) -> Result<Range<u64>> {
        let (bytes, mut file) = (serde_json::to_vec(program)?, self.0.lock());
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(&bytes).context("the cache's disk is full; make room, and run again")?;
        Ok(start..start + bytes.len() as u64)
    }

    pub fn get(&self, place: &Range<u64>) -> Result<Program> {
        let mut bytes = vec![0; (place.end - place.start) as usize];
        self.0.lock().read_exact_at(&mut bytes, place.start)?;
        Ok(serde_json::from_slice(&bytes)?)
    }
}
