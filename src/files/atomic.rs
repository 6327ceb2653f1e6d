//! Writes that leave either the old file or the whole new one.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Result, anyhow};

/// Writes a file, making its folder if need be.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |file| file.write_all(bytes.as_ref()))
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let mut source = super::open(from)?;
    write_with(to, |file| io::copy(&mut source, file).map(drop))
}

/// Writes whatever `fill` writes, for contents too large to hold.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    replace(path, fill).map_err(|cause| {
        anyhow!(
            "{}: cannot be written ({cause}); check the folder's permissions and free space",
            path.display()
        )
    })
}

fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    // The umask narrows this, as it does for any new file.
    let mut draft =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    fill(draft.as_file_mut())?;
    draft.persist(&path)?;
    Ok(())
}
