//! SUBMISSIONS as one list of paths, whether it is a folder or a zip.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use anyhow::{Result, anyhow, bail, ensure};
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::files::archive::{self, Budget, Limits};
use crate::files::text::Encoding;
use crate::files::{self, GIB};
use crate::language::Source;

const ENTRY_LIMIT: usize = 500_000;
const REPOSITORY_LIMITS: Limits = Limits { bytes: GIB, files: 100_000, depth: 32 };

pub struct Store {
    pub entries: Vec<Entry>,
    /// Of the names in zips.
    pub encoding: &'static Encoding,
    origin: Origin,
}

enum Origin {
    /// The root, and each entry's path.
    Folder(PathBuf, Vec<PathBuf>),
    Zip(Mutex<ZipArchive<BufReader<File>>>),
}

pub struct Entry {
    /// A folder's ends in `/`. In a zip it may climb out, which is found when it is read.
    pub path: String,
    pub kind: Kind,
    /// Its place in the origin.
    index: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    File,
    Folder,
    /// With the cause and the remedy.
    Refused(String),
}

/// Directly in SUBMISSIONS, a name such as `venv` is a student's. A path that climbs out stays, to be refused.
fn is_listed(path: &str) -> bool {
    let (top, below) = path.split_once('/').unwrap_or((path, ""));
    let climbs = path.split('/').any(|part| part == "..");
    climbs || !(files::is_ignored(top) || Source::is_clutter(below))
}

fn plain_path(name: &str) -> String {
    name.replace('\\', "/").replace("/./", "/").trim_start_matches("./").to_owned()
}

fn link() -> Kind {
    Kind::Refused("is a link or a special file; put the file itself in its place".into())
}

impl Store {
    pub fn open(path: &Path, without: &[PathBuf], encoding: &'static Encoding) -> Result<Self> {
        let root = path.canonicalize().map_err(|cause| files::unreadable(path, &cause))?;
        let store =
            if root.is_dir() { Self::of_folder(&root, without) } else { Self::of_zip(&root, encoding) };
        let (entries, origin) = store.map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
        let store = Self { entries, encoding, origin };
        ensure!(
            store.entries.len() <= ENTRY_LIMIT,
            "{}: holds more than {ENTRY_LIMIT} files; check that it is the right one",
            path.display()
        );
        Ok(store)
    }

    fn of_folder(root: &Path, without: &[PathBuf]) -> Result<(Vec<Entry>, Origin)> {
        std::fs::read_dir(root).map_err(|cause| anyhow!("{cause}; check its permissions"))?;
        let without: Vec<PathBuf> = without.iter().flat_map(|path| path.canonicalize()).collect();
        let name = |found: &walkdir::DirEntry| {
            files::relative(found.path(), root) + if found.file_type().is_dir() { "/" } else { "" }
        };
        let walk = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
        let walk = walk
            .filter_entry(|found| is_listed(&name(found)) && !without.iter().any(|it| it == found.path()));
        let (mut entries, mut paths) = (Vec::new(), Vec::new());
        for (index, found) in walk.take(ENTRY_LIMIT + 1).enumerate() {
            let (path, kind) = match &found {
                Ok(found) if found.file_type().is_dir() => (name(found), Kind::Folder),
                Ok(found) if found.file_type().is_file() => (name(found), Kind::File),
                Ok(found) => (name(found), link()),
                Err(cause) => (
                    files::relative(cause.path().unwrap_or(root), root) + "/*",
                    Kind::Refused("cannot be listed; check the folder's permissions".into()),
                ),
            };
            entries.push(Entry { path, kind, index });
            paths.push(found.map(walkdir::DirEntry::into_path).unwrap_or_default());
        }
        Ok((entries, Origin::Folder(root.to_owned(), paths)))
    }

    fn of_zip(path: &Path, encoding: &'static Encoding) -> Result<(Vec<Entry>, Origin)> {
        ensure!(
            archive::is_zip(&files::read_start(path, 4)?),
            "is neither a folder nor a zip; unpack it, or use `minos judge` for one program"
        );
        let zip = archive::open_zip(BufReader::new(files::open(path)?))?;
        ensure!(!zip.has_duplicate_names(), "holds two files under one name; unpack it, keeping both");
        let mut entries = Vec::new();
        for index in 0..zip.len().min(ENTRY_LIMIT + 1) {
            let member = zip.by_index_data(index)?;
            let path =
                plain_path(&archive::member_name(member.name_raw(), member.flags().as_u16(), encoding));
            let kind = match member.is_symlink() {
                true => link(),
                false if path.ends_with('/') => Kind::Folder,
                false => Kind::File,
            };
            if !path.is_empty() && is_listed(&path) {
                entries.push(Entry { path, kind, index });
            }
        }
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok((entries, Origin::Zip(Mutex::new(zip))))
    }

    /// The `.git` in a folder, if it has one. From a zip it is unpacked into `scratch`.
    pub fn git_folder(&self, folder: &str, scratch: &Path) -> Result<Option<PathBuf>> {
        let git = match &self.origin {
            Origin::Folder(root, _) => root.join(folder).join(".git"),
            Origin::Zip(zip) => {
                let (mut zip, mut budget) = (zip.lock(), Budget::new(REPOSITORY_LIMITS));
                for index in 0..zip.len() {
                    let member = zip.by_index_data(index)?;
                    let name =
                        archive::member_name(member.name_raw(), member.flags().as_u16(), self.encoding);
                    let path = plain_path(&name);
                    let within =
                        path.strip_prefix(folder).filter(|it| it.starts_with(".git/") && !it.ends_with('/'));
                    if let Some(name) = within {
                        budget.read(archive::safe_name(name)?, zip.by_index(index)?)?.write_in(scratch)?;
                    }
                }
                scratch.join(".git")
            }
        };
        Ok(git.symlink_metadata().is_ok_and(|found| found.is_dir()).then_some(git))
    }

    pub fn is_zip(&self) -> bool {
        matches!(self.origin, Origin::Zip(_))
    }

    /// Lends an entry's contents to `take`. Errors call the entry `name`.
    pub fn read<T>(
        &self,
        entry: usize,
        name: &str,
        take: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        let Entry { kind, index, .. } = &self.entries[entry];
        if let Kind::Refused(why) = kind {
            bail!("{name}: {why}");
        }
        match &self.origin {
            Origin::Folder(_, paths) => take(
                &mut File::open(&paths[*index])
                    .map_err(|cause| files::unreadable(Path::new(name), &cause))?,
            ),
            Origin::Zip(zip) => {
                let mut zip = zip.lock();
                let member = zip.by_index(*index);
                take(
                    &mut member.map_err(|cause| {
                        anyhow!("{name}: cannot be unpacked ({cause}); download it again")
                    })?,
                )
            }
        }
    }
}
