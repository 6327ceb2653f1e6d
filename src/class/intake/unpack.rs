//! One attempt's files, read within limits, with the student's own archives opened.

use std::io::{self, Read};

use anyhow::{Result, anyhow};

use super::Upload;
use super::store::Store;
use crate::files::archive::{self, Budget, Limits};
use crate::files::text::Encoding;
use crate::files::{KIB, MIB, tar};
use crate::language::{Source, SourceFile, describe_non_source};

/// For the uploads as they are, and again for all that their archives hold.
pub const LIMITS: Limits = Limits { bytes: 64 * MIB, files: 2_000, depth: 32 };
/// Enough of a report or a video to say what it is.
const START: u64 = 4 * KIB;

#[derive(Clone, Debug, PartialEq)]
pub struct HandedFile {
    /// Below SUBMISSIONS. A student's zip counts as a folder: `ana/work.zip/main.c`.
    pub path: String,
    /// The end of that path which the student chose.
    pub name: String,
    /// Of a document or a video, perhaps only the start.
    pub bytes: Vec<u8>,
}

pub fn load(store: &Store, uploads: &[Upload]) -> Result<Vec<HandedFile>> {
    let mut budget = Budget::new(LIMITS);
    let read = |Upload { path, name, entry }: &Upload| {
        let name = archive::safe_name(name)?;
        let bytes = store.read(*entry, &name, |contents| read(&name, contents, &mut budget))?;
        Ok(HandedFile { path: path.clone(), name, bytes })
    };
    open_archives(uploads.iter().map(read), store.encoding)
}

pub fn load_files(files: Vec<SourceFile>, encoding: &'static Encoding) -> Result<Vec<HandedFile>> {
    let handed =
        |SourceFile { name, bytes }| Ok(HandedFile { name: archive::safe_name(&name)?, path: name, bytes });
    open_archives(files.into_iter().map(handed), encoding)
}

fn open_archives(
    handed: impl Iterator<Item = Result<HandedFile>>,
    encoding: &'static Encoding,
) -> Result<Vec<HandedFile>> {
    let (mut files, mut zips, mut budget) = (Vec::new(), Vec::new(), Budget::new(LIMITS));
    for file in handed {
        let file = file?;
        if is_archive(&file.name, &file.bytes) {
            zips.push(members(file, encoding, &mut budget)?);
        } else {
            files.push(file);
        }
    }
    for members in zips {
        // A zip beside its unpacked self would make every program appear twice.
        if !members.iter().all(|member| files.iter().any(|file| file.bytes == member.bytes)) {
            files.extend(members);
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

fn read(name: &str, contents: &mut dyn Read, budget: &mut Budget) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    contents
        .take(START)
        .read_to_end(&mut start)
        .map_err(|cause| anyhow!("{name}: cannot be read ({cause}); download it again"))?;
    let is_needed = is_archive(name, &start) || name.to_lowercase().ends_with(".ipynb");
    let is_skipped = !is_needed && describe_non_source(&SourceFile::new(name, &*start)).is_some();
    let rest: &mut dyn Read = if is_skipped { &mut io::empty() } else { contents };
    Ok(budget.read(name.to_owned(), start.as_slice().chain(rest))?.bytes)
}

fn is_archive(name: &str, bytes: &[u8]) -> bool {
    archive::is_zip(bytes) || tar::is_tar(bytes) || name.to_lowercase().ends_with(".zip")
}

/// The zip's name stays in front of theirs, as it may be all that says which problem they are for.
fn members(zip: HandedFile, encoding: &'static Encoding, budget: &mut Budget) -> Result<Vec<HandedFile>> {
    let HandedFile { path, name, bytes } = zip;
    if !archive::is_zip(&bytes) && !tar::is_tar(&bytes) {
        archive::open_zip(io::Cursor::new(&bytes)).map_err(|cause| anyhow!("{name}: {cause}"))?;
    }
    let own_name = name.rsplit('/').next().unwrap_or_default();
    let source = Source::unpack(vec![SourceFile::new(own_name, bytes)], encoding)?;
    let place = |member: SourceFile| {
        // A Word file is a zip only in form, and comes back as it is.
        let below = if member.name == own_name { String::new() } else { format!("/{}", member.name) };
        let SourceFile { name, bytes } = budget.read(format!("{name}{below}"), &*member.bytes)?;
        Ok(HandedFile { path: format!("{path}{below}"), name, bytes })
    };
    source.files.into_iter().map(place).collect()
}
