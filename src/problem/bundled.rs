//! The problems that are embedded in the binary.

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};

use crate::files::cache::{Cache, Entry, Key};
use crate::files::embedded;

static PROBLEMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/problems");

/// In the order in which a course meets them.
pub fn bundled_names() -> Vec<&'static str> {
    vec!["maze-a", "maze-b", "maze-c", "eight-puzzle", "jugs"]
}

/// A copy in the cache, so that a bundled problem is read as any other folder is.
pub fn unpack(name: &str) -> Result<Entry> {
    let folder = PROBLEMS.get_dir(name).with_context(|| format!("{name}: is not a bundled problem"))?;
    let files = embedded::files(folder);
    let key = Key::new().with_files(&files);
    let fill = |root: &std::path::Path| files.iter().try_for_each(|file| file.write_in(root));
    Cache::open()?.get_or_make("problem", &key, fill)
}
