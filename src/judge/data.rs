//! An input, an answer or an output, which may be too large to hold in memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Excerpt;
use crate::files::cache::Entry;
use crate::files::{self, KIB, atomic};
use crate::sandbox::Input;

const EXCERPT_BYTES: u64 = 16 * KIB;
const BUFFER_BYTES: u64 = 128 * KIB;

#[derive(Clone, Debug)]
pub enum Data {
    Path {
        path: PathBuf,
        /// The cache entry that holds the file, if one does.
        _kept: Option<Entry>,
    },
    Bytes(Arc<[u8]>),
    /// A file with no name, such as a program's output.
    File(Arc<File>),
}

impl From<PathBuf> for Data {
    fn from(path: PathBuf) -> Self {
        Self::Path { path, _kept: None }
    }
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes.into())
    }
}

impl From<&str> for Data {
    fn from(text: &str) -> Self {
        Self::Bytes(text.as_bytes().into())
    }
}

impl From<File> for Data {
    fn from(file: File) -> Self {
        Self::File(Arc::new(file))
    }
}

impl Data {
    pub(super) const IN_ENTRY: &str = "data";

    pub(super) fn cached(entry: Entry) -> Self {
        Self::Path { path: entry.path().join(Self::IN_ENTRY), _kept: Some(entry) }
    }

    /// A reader from the start. Any number may be open at once.
    pub fn open(&self) -> Result<Box<dyn BufRead>> {
        let file = match self {
            Self::Bytes(bytes) => return Ok(Box::new(Cursor::new(bytes.clone()))),
            Self::Path { path, .. } => Arc::new(files::open(path)?),
            Self::File(file) => file.clone(),
        };
        // Most tests are tiny, and a large buffer would cost more than reading them.
        let capacity = file.metadata()?.len().clamp(KIB, BUFFER_BYTES);
        Ok(Box::new(BufReader::with_capacity(capacity as usize, FromStart { file, offset: 0 })))
    }

    pub fn size(&self) -> Result<u64> {
        Ok(match self {
            Self::Path { path, .. } => {
                path.metadata().map_err(|cause| files::unreadable(path, &cause))?.len()
            }
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::File(file) => file.metadata()?.len(),
        })
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        self.read_start(u64::MAX)
    }

    fn read_start(&self, most: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn text(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.read()?).into_owned())
    }

    pub fn excerpt(&self) -> Result<Excerpt> {
        let text = String::from_utf8_lossy(&self.read_start(EXCERPT_BYTES)?).into_owned();
        Ok(Excerpt { text, complete: self.size()? <= EXCERPT_BYTES })
    }

    /// The BLAKE3 hash of the contents.
    pub fn hash(&self) -> Result<String> {
        Ok(blake3::Hasher::new().update_reader(self.open()?)?.finalize().to_hex().to_string())
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut reader = self.open()?;
        atomic::write_with(path, |file| io::copy(&mut reader, file).map(drop))
    }

    /// Copies into a draft that nobody else sees yet, and returns the hash of what was copied.
    pub(super) fn save_and_hash(&self, path: &Path) -> Result<String> {
        let (mut reader, mut hasher) = (self.open()?, blake3::Hasher::new());
        let full = || format!("{}: cannot be written; make room for the cache", path.display());
        let mut file = File::create(path).with_context(full)?;
        while let block @ [_, ..] = reader.fill_buf()? {
            hasher.update(block);
            file.write_all(block).with_context(full)?;
            let length = block.len();
            reader.consume(length);
        }
        Ok(hasher.finalize().to_hex().to_string())
    }

    pub(super) fn as_input(&self) -> Input<'_> {
        match self {
            Self::Path { path, .. } => Input::Path(path),
            Self::Bytes(bytes) => Input::Bytes(bytes),
            Self::File(file) => Input::File(file),
        }
    }
}

/// Reads by position, so that readers of one file do not move each other's offset.
struct FromStart {
    file: Arc<File>,
    offset: u64,
}

impl Read for FromStart {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}
