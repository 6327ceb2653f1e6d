//! A submission's files as the student sent them, without the ignored files around them.

use std::path::Path;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::not_source;
use super::table::extension_of;
use crate::files::archive::{self, Budget, Limits};
use crate::files::text::{Encoding, UTF_8};
use crate::files::{self, MIB, tar};

pub use crate::files::archive::NamedFile as SourceFile;

/// What a submission may hold once its ignored files are gone.
const LIMITS: Limits = Limits { bytes: 16 * MIB, files: 1000, depth: 32 };
/// A zip may be larger, since most of a zipped project is ignored files.
const ZIP_LIMIT: u64 = 64 * MIB;
const ZIPS_WITHIN_ZIPS: usize = 3;

/// Folders that tools fill, some of them with sources that are not the student's.
const TOOL_FOLDERS: [&str; 9] = [
    "node_modules",
    "venv",
    "site-packages",
    "CMakeFiles",
    "cmake-build-debug",
    "cmake-build-release",
    "nbproject",
    "x64",
    "ipch",
];
const BUILD_PRODUCTS: [&str; 16] = [
    "exe", "o", "obj", "class", "pyc", "jar", "dll", "so", "a", "pdb", "ilk", "gch", "pch", "rlib", "rmeta",
    "idb",
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub files: Vec<SourceFile>,
}

/// A source, with whatever its sender chose rather than leave to Minos.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    pub source: Source,
    pub language: Option<String>,
    pub entry: Option<String>,
    pub encoding: Option<String>,
}

impl From<Source> for Submission {
    fn from(source: Source) -> Self {
        Self { source, ..Self::default() }
    }
}

impl Source {
    /// Reads a file, a folder or a zip.
    pub fn read(path: &Path) -> Result<Self> {
        if !path.is_dir() {
            return Self::from_files(vec![SourceFile::new(
                files::name_of(path),
                files::read(path, ZIP_LIMIT)?,
            )]);
        }
        let read = |keep: &dyn Fn(&str) -> bool| archive::read_folder(path, &mut Budget::new(LIMITS), keep);
        without_ignored(read)
            .and_then(Self::from_files)
            .map_err(|cause| anyhow!("{}: {cause}", path.display()))
    }

    /// Whether a path within a submission is an ignored file or a build tool's own folder, and not worth listing.
    pub fn is_clutter(name: &str) -> bool {
        is_ignored(name) || name.rfind('/').is_some_and(|slash| is_build_output(&name[..=slash]))
    }

    /// Takes uploaded files by the same rules: archives are unpacked, and ignored files are dropped.
    pub fn from_files(files: Vec<SourceFile>) -> Result<Self> {
        Self::unpack(files, UTF_8)
    }

    /// The same, where the names in a zip may be in another encoding.
    pub fn unpack(files: Vec<SourceFile>, encoding: &'static Encoding) -> Result<Self> {
        let (mut kept, mut budget) = (Vec::new(), Budget::new(LIMITS));
        let alone = files.len() == 1;
        for SourceFile { name, bytes } in files {
            let file = SourceFile { name: archive::safe_name(&name)?, bytes };
            if is_archive(&file) {
                unpack(file, encoding, 0, &mut budget, &mut kept)?;
            } else if alone || !is_ignored(&file.name) {
                kept.push(budget.read(file.name, &*file.bytes)?);
            }
        }
        // An executable that came alone stays, to be named as what it is.
        if !kept.iter().all(is_built) {
            kept.retain(|file| !is_built(file));
        }
        kept.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { files: kept })
    }
}

/// Reads without build products, so that they cost nothing of the limits, unless there is nothing else.
fn without_ignored(
    mut read: impl FnMut(&dyn Fn(&str) -> bool) -> Result<Vec<SourceFile>>,
) -> Result<Vec<SourceFile>> {
    let files = read(&|name| !is_ignored(name) && !is_build_output(name))?;
    if files.is_empty() { read(&|name| !is_ignored(name)) } else { Ok(files) }
}

fn unpack(
    zip: SourceFile,
    encoding: &'static Encoding,
    depth: usize,
    budget: &mut Budget,
    kept: &mut Vec<SourceFile>,
) -> Result<()> {
    let in_zip = |cause| anyhow!("{}: {cause}", zip.name);
    if depth >= ZIPS_WITHIN_ZIPS {
        return Err(in_zip(anyhow!(
            "is a zip more than {ZIPS_WITHIN_ZIPS} zips deep; send the files themselves"
        )));
    }
    let folder = zip.name.rfind('/').map_or("", |slash| &zip.name[..=slash]);
    let read = |keep: &dyn Fn(&str) -> bool| match archive::is_zip(&zip.bytes) {
        true => archive::read_zip(&zip.bytes, encoding, budget, keep),
        false => tar::read(&zip.bytes, budget, keep),
    };
    for member in without_ignored(read).map_err(in_zip)? {
        let member = SourceFile { name: format!("{folder}{}", member.name), ..member };
        if is_archive(&member) {
            unpack(member, encoding, depth + 1, budget, kept)?;
        } else if !kept.contains(&member) {
            kept.push(member);
        }
    }
    Ok(())
}

fn is_archive(file: &SourceFile) -> bool {
    let name = file.name.to_lowercase();
    // Other compressed files, such as `words.txt.gz`, are data.
    let is_tar = [".tar", ".tgz", ".txz"].iter().any(|mark| name.contains(mark)) && tar::is_tar(&file.bytes);
    is_tar || archive::is_zip(&file.bytes) && not_source::zipped_document(file).is_none()
}

fn is_ignored(name: &str) -> bool {
    let in_tool_folder = name.rsplit('/').skip(1).any(|folder| TOOL_FOLDERS.contains(&folder));
    in_tool_folder || name.split('/').any(files::is_ignored)
}

fn is_build_output(name: &str) -> bool {
    let path = format!("/{name}");
    ["/target/debug/", "/target/release/", ".dSYM/"].iter().any(|folder| path.contains(folder))
        || !name.ends_with('/')
            && extension_of(&name.to_lowercase()).is_some_and(|it| BUILD_PRODUCTS.contains(&it))
}

fn is_built(file: &SourceFile) -> bool {
    is_build_output(&file.name) || not_source::is_executable(&file.bytes)
}
