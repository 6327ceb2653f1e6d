//! Tar archives that strangers made, plain or compressed, read within limits.

use std::io::Read;

use anyhow::{Result, anyhow, ensure};
use bytesize::ByteSize;

use super::MIB;
use super::archive::{Budget, NamedFile, link_error, safe_name};

const GZIP: &[u8] = b"\x1f\x8b";
const XZ: &[u8] = b"\xfd7zXZ\0";
/// A tar has no index, so even the members that are not wanted must be unpacked.
const STREAM_LIMIT: u64 = 256 * MIB;
/// Twice what `xz -9` needs.
const XZ_MEMORY_KIB: u32 = 130 * 1024;

/// Whether a file starts as a tar does, or as gzip or xz, which may hold one.
pub fn is_tar(bytes: &[u8]) -> bool {
    let magic = bytes.get(257..263);
    bytes.starts_with(GZIP)
        || bytes.starts_with(XZ)
        || matches!(magic, Some(b"ustar\0" | b"ustar ") if bytes[99] == 0)
}

/// The files that `keep` wants, sorted by name. Of two with one name the later counts, as it does for `tar`.
pub fn read(bytes: &[u8], budget: &mut Budget, keep: impl Fn(&str) -> bool) -> Result<Vec<NamedFile>> {
    let stream: Box<dyn Read> = match bytes {
        _ if bytes.starts_with(GZIP) => Box::new(flate2::read::MultiGzDecoder::new(bytes)),
        _ if bytes.starts_with(XZ) => {
            Box::new(lzma_rust2::XzReader::new_mem_limit(bytes, true, XZ_MEMORY_KIB))
        }
        _ => Box::new(bytes),
    };
    let mut archive = tar::Archive::new(stream.take(STREAM_LIMIT));
    let files = members(&mut archive, budget, keep);
    ensure!(
        archive.into_inner().limit() > 0,
        "unpacks to more than {}; leave out what is not needed",
        ByteSize(STREAM_LIMIT)
    );
    files
}

fn members(
    archive: &mut tar::Archive<impl Read>,
    budget: &mut Budget,
    keep: impl Fn(&str) -> bool,
) -> Result<Vec<NamedFile>> {
    let broken = |_| anyhow!("is broken, or holds no tar archive; make it again with tar or zip");
    let mut files = std::collections::BTreeMap::new();
    for member in archive.entries().map_err(broken)? {
        let member = member.map_err(broken)?;
        let name = safe_name(&String::from_utf8_lossy(&member.path_bytes()))?;
        let kind = member.header().entry_type();
        if !kind.is_dir() && !kind.is_pax_global_extensions() && keep(&name) {
            ensure!(kind.is_file(), link_error(&name));
            let size = member.size();
            let file = budget.read(name, member)?;
            ensure!(file.bytes.len() as u64 == size, "{}: is cut short; make the archive again", file.name);
            files.insert(file.name.clone(), file);
        }
    }
    Ok(files.into_values().collect())
}
