//! Tells that files have not changed, without reading them.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::cache::Key;

/// How long a file system may keep giving one time: a tick of the kernel, or FAT's two seconds.
const FINE_TICK: Duration = Duration::from_millis(12);
const COARSE_TICK: Duration = Duration::from_secs(2);

/// Changes with every write. Tools can put back a file's time of modification, but not its time of change.
pub fn of(file: &Metadata) -> Vec<u8> {
    let parts = [file.len() as i64, file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()];
    parts.map(i64::to_le_bytes).concat()
}

pub struct Stamps {
    pub key: Key,
    /// From then on, any edit gives another stamp.
    reliable_from: SystemTime,
}

impl Stamps {
    pub fn take(paths: &[PathBuf]) -> Result<Self> {
        let mut stamps = Self { key: Key::new(), reliable_from: SystemTime::UNIX_EPOCH };
        for path in paths {
            let file = path.metadata().map_err(|cause| super::unreadable(path, &cause))?;
            let name = path.as_os_str().as_encoded_bytes();
            stamps.key = stamps.key.with(name).with(file.ino().to_le_bytes()).with(of(&file));
            let changed = Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32);
            let tick = if file.ctime_nsec() == 0 { COARSE_TICK } else { FINE_TICK };
            stamps.reliable_from = stamps.reliable_from.max(SystemTime::UNIX_EPOCH + changed + tick);
        }
        Ok(stamps)
    }

    /// Call this before reading the files: a second edit within one tick would leave the stamps as they are.
    pub fn wait_until_reliable(&self) {
        let left = self.reliable_from.duration_since(SystemTime::now()).unwrap_or_default();
        std::thread::sleep(left.min(COARSE_TICK));
    }
}
