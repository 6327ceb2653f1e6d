//! One attempt's files, read within limits, with the student's own zips opened.

use std::io::{self, Read};

use anyhow::{Result, anyhow, ensure};

use super::Upload;
use super::store::{self, Store};
use crate::files::archive::{self, Budget, Limits};
use crate::files::{KIB, MIB};

const LIMITS: Limits = Limits { bytes: 32 * MIB, files: 2_000, depth: 20 };
const ZIPS_WITHIN_ZIPS: usize = 3;
/// Enough of a report or a video to say what it is.
const BINARY_START: u64 = 4 * KIB;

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
    let mut budget = Budget::new(LIMITS);
    let mut files = Vec::new();
    for Upload { path, name, entry } in uploads {
        let name = archive::safe_name(name)?;
        let bytes = store.read(*entry, &name, |contents| read(&name, contents, &mut budget))?;
        files.push(HandedFile { path: path.clone(), name, bytes });
    }
    open_zips(files, &mut budget, 0)
}

fn read(name: &str, contents: &mut dyn Read, budget: &mut Budget) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    contents
        .take(BINARY_START)
        .read_to_end(&mut start)
        .map_err(|cause| anyhow!("{name}: cannot be read ({cause}); download it again"))?;
    let rest: &mut dyn Read =
        if is_binary(&start) && !is_zip_name(name) { &mut io::empty() } else { contents };
    Ok(budget.read(name.to_owned(), start.as_slice().chain(rest))?.bytes)
}

fn is_binary(start: &[u8]) -> bool {
    start.starts_with(b"%PDF") || (start.contains(&0) && encoding_rs::Encoding::for_bom(start).is_none())
}

fn is_zip_name(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

fn open_zips(files: Vec<HandedFile>, budget: &mut Budget, depth: usize) -> Result<Vec<HandedFile>> {
    let (zips, mut files): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| is_zip_name(&file.name));
    for zip in zips {
        ensure!(
            depth < ZIPS_WITHIN_ZIPS,
            "{}: lies within {ZIPS_WITHIN_ZIPS} other zips; pack the files just once",
            zip.name
        );
        let members = archive::read_zip(&zip.bytes, budget, |name| !store::is_litter(name))
            .map_err(|cause| anyhow!("{}: {cause}", zip.name))?;
        let members = members.into_iter().map(|member| HandedFile {
            path: format!("{}/{}", zip.path, member.name),
            name: format!("{}/{}", zip.name, member.name),
            bytes: member.bytes,
        });
        let members = open_zips(members.collect(), budget, depth + 1)?;
        // A zip beside its unpacked self would make every program appear twice.
        if !members.iter().all(|member| files.iter().any(|file| file.bytes == member.bytes)) {
            files.extend(members);
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}
