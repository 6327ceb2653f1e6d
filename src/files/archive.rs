//! Zips and folders that strangers made, read within limits.

use std::fs::{self, File};
use std::io::{BufReader, Cursor, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use bytesize::ByteSize;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::text::{Encoding, UTF_8};

const LINK_BYTES: u64 = 4096;

/// A file in memory. Its name is relative, with `/` between the parts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedFile {
    pub name: String,
    #[serde(with = "as_base64")]
    pub bytes: Vec<u8>,
}

mod as_base64 {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl NamedFile {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }

    pub fn write_in(&self, folder: &Path) -> Result<()> {
        super::atomic::write(&folder.join(&self.name), &self.bytes)
    }
}

/// How much one archive or folder may hold, unpacked.
#[derive(Clone, Copy)]
pub struct Limits {
    pub bytes: u64,
    pub files: usize,
    /// Folders within folders.
    pub depth: usize,
}

/// What is left of the limits as files are read.
pub struct Budget {
    limits: Limits,
    bytes: u64,
    files: usize,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { limits, bytes: 0, files: 0 }
    }

    /// Copies one file. Bytes are counted as they arrive, since a zip's header may lie.
    pub fn copy(&mut self, name: &str, from: impl Read, to: &mut impl Write) -> Result<()> {
        let Limits { bytes, files, depth } = self.limits;
        self.files += 1;
        ensure!(self.files <= files, "holds more than {files} files; leave out what is not needed");
        ensure!(
            name.matches('/').count() <= depth,
            "{name}: lies more than {depth} folders deep; move it up"
        );
        self.bytes += std::io::copy(&mut from.take(bytes.saturating_sub(self.bytes) + 1), to)
            .map_err(|cause| anyhow!("{name}: cannot be unpacked ({cause}); make the archive again"))?;
        ensure!(
            self.bytes <= bytes,
            "{name}: takes the total past {}; leave out what is not needed",
            ByteSize(bytes)
        );
        Ok(())
    }

    pub fn read(&mut self, name: String, from: impl Read) -> Result<NamedFile> {
        let mut bytes = Vec::new();
        self.copy(&name, from, &mut bytes)?;
        Ok(NamedFile { name, bytes })
    }
}

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

pub fn open_zip<R: Read + Seek>(reader: R) -> Result<ZipArchive<R>> {
    ZipArchive::new(reader).map_err(|cause| anyhow!("is a broken zip ({cause}); make or download it again"))
}

/// A name from an archive or an upload as a plain relative path. Refuses one that climbs out.
pub fn safe_name(name: &str) -> Result<String> {
    let parts: Vec<&str> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    ensure!(
        !name.starts_with(['/', '\\']) && !parts.contains(&"..") && !name.contains('\0'),
        "{name}: this path leads out of the archive; pack the files from their own folder"
    );
    Ok(parts.join("/"))
}

/// A zip marks the names that are UTF-8. Others are in whatever its maker's system used, which `encoding` names.
pub fn member_name(raw: &[u8], flags: u16, encoding: &'static Encoding) -> String {
    const IS_UTF8: u16 = 1 << 11;
    let encoding = if flags & IS_UTF8 == 0 { encoding.output_encoding() } else { UTF_8 };
    // Escapes keep apart the names that differ only in bytes that cannot be read.
    encoding.decode_without_bom_handling_and_without_replacement(raw).map_or_else(
        || {
            raw.iter()
                .map(|&byte| if byte.is_ascii() { char::from(byte).into() } else { format!("%{byte:02X}") })
                .collect()
        },
        String::from,
    )
}

pub fn link_error(name: &str) -> anyhow::Error {
    anyhow!("{name}: is a link or a special file; put the file itself in its place")
}

/// Visits each member that is no folder with its safe name, whether it is a link, and its contents.
fn for_each_member(
    mut zip: ZipArchive<impl Read + Seek>,
    encoding: &'static Encoding,
    mut visit: impl FnMut(String, bool, &mut dyn Read) -> Result<()>,
) -> Result<()> {
    for index in 0..zip.len() {
        let mut member =
            zip.by_index(index).map_err(|cause| anyhow!("cannot be unpacked ({cause}); make a plain zip"))?;
        let name = safe_name(&member_name(member.name_raw(), member.flags().as_u16(), encoding))?;
        if !member.is_dir() {
            visit(name, member.is_symlink(), &mut member)?;
        }
    }
    Ok(())
}

/// The files of a zip that `keep` wants, sorted by name.
pub fn read_zip(
    bytes: &[u8],
    encoding: &'static Encoding,
    budget: &mut Budget,
    keep: impl Fn(&str) -> bool,
) -> Result<Vec<NamedFile>> {
    let mut files = Vec::new();
    for_each_member(open_zip(Cursor::new(bytes))?, encoding, |name, is_link, contents| {
        if keep(&name) {
            ensure!(!is_link, link_error(&name));
            files.push(budget.read(name, contents)?);
        }
        Ok(())
    })?;
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

/// Unpacks a zip into `root`, links too. The caller checks where they lead.
pub fn extract(zip: &Path, root: &Path, limits: Limits) -> Result<()> {
    let zip = open_zip(BufReader::new(super::open(zip)?))?;
    ensure!(
        zip.decompressed_size().is_none_or(|size| size <= limits.bytes.into()),
        "unpacks to more than {}; unpack it yourself, and name the folder",
        ByteSize(limits.bytes)
    );
    let (mut budget, mut links) = (Budget::new(limits), Vec::new());
    for_each_member(zip, UTF_8, |name, is_link, contents| {
        let path = root.join(&name);
        fs::create_dir_all(path.parent().unwrap_or(root)).with_context(|| name.clone())?;
        if is_link {
            links.push((budget.read(name, contents.take(LINK_BYTES))?, path));
            return Ok(());
        }
        budget.copy(&name, contents, &mut File::create(&path).with_context(|| name.clone())?)
    })?;
    // Links come last, so that nothing is written through one.
    for (link, path) in links {
        std::os::unix::fs::symlink(&*String::from_utf8_lossy(&link.bytes), path).context(link.name)?;
    }
    Ok(())
}

/// The files of a folder that `keep` wants, sorted by name. `keep` sees a folder with a last `/`.
pub fn read_folder(root: &Path, budget: &mut Budget, keep: impl Fn(&str) -> bool) -> Result<Vec<NamedFile>> {
    let entries = WalkDir::new(root).min_depth(1).into_iter().filter_entry(|entry| {
        let slash = if entry.file_type().is_dir() { "/" } else { "" };
        keep(&(super::relative(entry.path(), root) + slash))
    });
    let mut files = Vec::new();
    for entry in entries {
        let entry = entry.map_err(|cause| super::unreadable(root, &cause))?;
        let name = super::relative(entry.path(), root);
        if entry.file_type().is_file() {
            files.push(budget.read(name, super::open(entry.path())?)?);
        } else if !entry.file_type().is_dir() {
            return Err(link_error(&name));
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

pub fn names_a_zip(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip") || ending == "kpp")
}

/// Writes a zip or a folder, as `path` is named. A new folder appears whole or not at all.
pub fn write_zip_or_folder(path: &Path, files: impl IntoIterator<Item = Result<NamedFile>>) -> Result<()> {
    if names_a_zip(path) {
        return write_zip(path, files);
    }
    let fill = |folder: &Path| files.into_iter().try_for_each(|file| file?.write_in(folder));
    if path.exists() {
        return fill(path);
    }
    let fault =
        |cause| anyhow!("{}: cannot be written ({cause}); check the folder's permissions", path.display());
    let target = std::path::absolute(path).map_err(fault)?;
    let parent = target.parent().unwrap_or(&target);
    let draft = fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent)).map_err(fault)?;
    fill(&draft.path().join("draft"))?;
    fs::rename(draft.path().join("draft"), &target).map_err(fault)
}

/// Writes a zip. Files that start with `#!` are marked executable.
pub fn write_zip(path: &Path, files: impl IntoIterator<Item = Result<NamedFile>>) -> Result<()> {
    super::atomic::write_with(path, |out| pack(out, files).map(drop).map_err(std::io::Error::other))
}

pub fn pack<W: Write + Seek>(out: W, files: impl IntoIterator<Item = Result<NamedFile>>) -> Result<W> {
    let mut zip = ZipWriter::new(out);
    for file in files {
        let NamedFile { name, bytes } = file?;
        let mode = if bytes.starts_with(b"#!") { 0o755 } else { 0o644 };
        zip.start_file(&name, SimpleFileOptions::default().unix_permissions(mode))
            .with_context(|| name.clone())?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?)
}
