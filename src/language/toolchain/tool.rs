//! One real program behind whatever shim, remembered in the cache until its files change.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::probe;
use crate::files::cache::{Cache, Key};
use crate::files::{self, MIB, atomic};

/// Variables by which version managers choose a version, and Python its packages.
const SELECTING_VARIABLES: [&str; 12] = [
    "PYENV_",
    "RUSTUP_",
    "ASDF_",
    "MISE_",
    "JENV_",
    "NODENV_",
    "GOENV_",
    "GOROOT",
    "JAVA_HOME",
    "PYTHONUSERBASE",
    "PATH",
    "HOME",
];
const RECORD: &str = "tool.json";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Tool {
    pub program: PathBuf,
    /// The installation: the folder above the program's `bin`.
    pub home: PathBuf,
    pub version: String,
    /// What the sandbox must show for it to work.
    pub exposed: Vec<PathBuf>,
    /// Where an interpreter's installed packages are.
    pub packages: Vec<PathBuf>,
    pub needs_linker: bool,
    /// Files whose change, or whose appearing, makes this record stale.
    pub watched: Vec<PathBuf>,
    pub stamp: String,
}

impl Tool {
    /// Costs a few `stat` calls when nothing has changed.
    pub fn cached(found: &Path, cache: &Cache) -> Result<Self> {
        let mut key = first_key(found);
        loop {
            let entry = cache.get_or_make("tool", &key, |folder| {
                let tool = probe::examine(found)?;
                let tool = Tool { stamp: stamp(&tool.watched), ..tool };
                atomic::write(&folder.join(RECORD), serde_json::to_vec(&tool)?)
            })?;
            let tool: Tool = serde_json::from_slice(&files::read(&entry.path().join(RECORD), MIB)?)?;
            let now = stamp(&tool.watched);
            if now == tool.stamp {
                return Ok(tool);
            }
            // Entries never change, so a stale one leads to the key of its successor.
            key = key.with(now);
        }
    }
}

fn first_key(found: &Path) -> Key {
    let selects = |name: &str| SELECTING_VARIABLES.iter().any(|start| name.starts_with(start));
    let variables = std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(selects));
    let mut variables: Vec<String> = variables.map(|variable| format!("{variable:?}")).collect();
    variables.sort();
    Key::new()
        .with_all([env!("CARGO_PKG_VERSION"), probe::TOOLS, probe::LOCATE_PYTHON])
        .with_all(variables)
        .with(found.as_os_str().as_encoded_bytes())
        .with(stamp(&[found.to_owned()]))
}

fn stamp(paths: &[PathBuf]) -> String {
    let describe = |path: &PathBuf| match path.metadata() {
        Ok(file) => format!("{} {} {}.{}", file.ino(), file.len(), file.ctime(), file.ctime_nsec()),
        Err(_) => String::new(),
    };
    Key::new().with_all(paths.iter().map(describe)).hex()
}
