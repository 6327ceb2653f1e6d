//! BAPCtools's `generators.yaml`, read only to see whether the tests that it lists have been written.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use crate::files::{MIB, text};
use crate::problem::Test;

/// A named secret test that no file stands for. BAPCtools may put a number before a name, or after it.
pub fn absent_test(recipes: &Path, tests: &[Test]) -> Result<Option<String>> {
    // Minos does not run this file, so one that it cannot parse is no reason to refuse the package.
    let root: Value = serde_saphyr::from_str(&text::read(recipes, 16 * MIB)?).unwrap_or_default();
    let mut listed = Vec::new();
    for (_, secret) in members(&root).filter(|(name, _)| *name == "secret") {
        add_names(secret, &mut listed);
    }
    let is_written = |name: &&str| tests.iter().any(|test| !test.is_sample() && test.name.contains(name));
    Ok(listed.into_iter().find(|name| !is_written(name)).map(str::to_owned))
}

/// A folder's `data` is a map, or a list of maps.
fn members(folder: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let data = &folder["data"];
    let maps = data.as_array().map_or(std::slice::from_ref(data), Vec::as_slice);
    maps.iter().filter_map(Value::as_object).flatten().map(|(name, member)| (name.as_str(), member))
}

fn add_names<'a>(folder: &'a Value, names: &mut Vec<&'a str>) {
    for (name, member) in members(folder) {
        if member.is_string() || ["generate", "copy", "in"].iter().any(|key| member.get(key).is_some()) {
            names.push(name);
        }
        add_names(member, names);
    }
}
