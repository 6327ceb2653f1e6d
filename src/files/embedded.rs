//! Folders that are compiled into the binary.

use include_dir::{Dir, DirEntry};

use super::archive::NamedFile;

/// The files at any depth, named from `folder` down, without what editors and tools left there.
pub fn files(folder: &Dir) -> Vec<NamedFile> {
    let mut pending: Vec<&DirEntry> = folder.entries().iter().collect();
    let mut files = Vec::new();
    while let Some(entry) = pending.pop() {
        match entry {
            _ if super::is_ignored(&super::name_of(entry.path())) => {}
            DirEntry::Dir(inner) => pending.extend(inner.entries()),
            DirEntry::File(file) => {
                files.push(NamedFile::new(super::relative(file.path(), folder.path()), file.contents()));
            }
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    files
}
