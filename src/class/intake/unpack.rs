//! One attempt's files, read within limits, with the student's own zips opened.

use std::io::{self, Read};

use anyhow::{Result, anyhow};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::Upload;
use super::store::Store;
use crate::files::archive::{self, Budget, Limits};
use crate::files::{KIB, MIB};
use crate::language::{Source, SourceFile};

/// For the uploads as they are, and again for all that their zips hold.
const LIMITS: Limits = Limits { bytes: 64 * MIB, files: 2_000, depth: 32 };
/// Enough of a report or a video to say what it is.
const BINARY_START: u64 = 4 * KIB;
const MOST_ODD_CHARACTERS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct HandedFile {
    /// Below SUBMISSIONS. A student's zip counts as a folder: `ana/work.zip/main.c`.
    pub path: String,
    /// The end of that path which the student chose.
    pub name: String,
    /// Of a file that is not text, perhaps only the start.
    pub bytes: Vec<u8>,
}

pub fn load(store: &Store, uploads: &[Upload]) -> Result<Vec<HandedFile>> {
    let (mut packed, mut unpacked) = (Budget::new(LIMITS), Budget::new(LIMITS));
    let (mut files, mut zips) = (Vec::new(), Vec::new());
    for Upload { path, name, entry } in uploads {
        let name = archive::safe_name(name)?;
        let bytes = store.read(*entry, &name, |contents| read(&name, contents, &mut packed))?;
        let file = HandedFile { path: path.clone(), name, bytes };
        if is_zip(&file.name, &file.bytes) {
            zips.push(members(file, &mut unpacked)?);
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
        .take(BINARY_START)
        .read_to_end(&mut start)
        .map_err(|cause| anyhow!("{name}: cannot be read ({cause}); download it again"))?;
    let is_skipped = is_binary(&start) && !is_zip(name, &start);
    let rest: &mut dyn Read = if is_skipped { &mut io::empty() } else { contents };
    Ok(budget.read(name.to_owned(), start.as_slice().chain(rest))?.bytes)
}

/// Zero bytes alone prove nothing: UTF-16 is full of them, and a source that is cut short would be misjudged.
fn is_binary(start: &[u8]) -> bool {
    let is_text_in = |encoding: &'static Encoding| {
        let is_odd =
            |it: &char| *it == char::REPLACEMENT_CHARACTER || (it.is_control() && !it.is_whitespace());
        encoding.decode(start).0.chars().filter(is_odd).count() <= MOST_ODD_CHARACTERS
    };
    let is_text = start.iter().filter(|&&byte| byte == 0).count() <= 2
        || Encoding::for_bom(start).is_some()
        || [UTF_8, UTF_16LE, UTF_16BE].into_iter().any(is_text_in);
    start.starts_with(b"%PDF") || !is_text
}

fn is_zip(name: &str, bytes: &[u8]) -> bool {
    archive::is_zip(bytes) || name.to_lowercase().ends_with(".zip")
}

/// The zip's name stays in front of theirs, as it may be all that says which problem they are for.
fn members(zip: HandedFile, budget: &mut Budget) -> Result<Vec<HandedFile>> {
    let HandedFile { path, name, bytes } = zip;
    if !archive::is_zip(&bytes) {
        archive::open_zip(io::Cursor::new(&bytes)).map_err(|cause| anyhow!("{name}: {cause}"))?;
    }
    let own_name = name.rsplit('/').next().unwrap_or_default();
    let source = Source::from_files(vec![SourceFile::new(own_name, bytes)])?;
    let place = |member: SourceFile| {
        // A Word file is a zip only in form, and comes back as it is.
        let below = if member.name == own_name { String::new() } else { format!("/{}", member.name) };
        let SourceFile { name, bytes } = budget.read(format!("{name}{below}"), &*member.bytes)?;
        Ok(HandedFile { path: format!("{path}{below}"), name, bytes })
    };
    source.files.into_iter().map(place).collect()
}
