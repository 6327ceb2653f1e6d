//! `tests.lock`: a hash of every test, and the seed that the generated ones came from.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::files::{atomic, spec};

pub const FILE: &str = "tests.lock";
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lock {
    format: u32,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub seed: String,
    /// By test name.
    pub typed: BTreeMap<String, String>,
    pub generated: BTreeMap<String, String>,
}

impl Default for Lock {
    fn default() -> Self {
        Self { format: FORMAT, seed: String::new(), typed: BTreeMap::new(), generated: BTreeMap::new() }
    }
}

impl Lock {
    /// The lock of a problem folder, if it has one.
    pub fn read(root: &Path) -> Result<Option<Self>> {
        let path = root.join(FILE);
        path.exists().then(|| spec::read(&path, FORMAT)).transpose()
    }

    pub fn write(&self, root: &Path) -> Result<()> {
        atomic::write(&root.join(FILE), format!("# Written by `minos gen`.\n{}", toml::to_string(self)?))
    }

    pub fn hashes(&self) -> BTreeMap<&String, &String> {
        self.typed.iter().chain(&self.generated).collect()
    }
}
