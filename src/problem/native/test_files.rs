//! Pairs the inputs below `tests/` with their answers.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::files;
use crate::problem::Test;

/// The tests that are files, by name. An input or an answer may be missing.
pub fn find(folder: &Path) -> Result<BTreeMap<String, Test>> {
    let mut tests = BTreeMap::<String, Test>::new();
    for path in files::descendants(folder)? {
        ensure!(!path.is_dir(), "{}: is a link to a folder; put the tests themselves here", path.display());
        let relative = files::relative(&path, folder);
        let lower = relative.to_ascii_lowercase();
        // Windows hides the `.txt` that its editor adds.
        let end = lower.strip_suffix(".txt").unwrap_or(&lower).len();
        let Some((stem, extension @ ("in" | "ans" | "out"))) = lower[..end].rsplit_once('.') else {
            continue;
        };
        let name = &relative[..stem.len()];
        let test =
            tests.entry(name.to_owned()).or_insert_with(|| Test { name: name.to_owned(), ..Test::default() });
        match extension {
            "in" => test.input = Some(path),
            "ans" => test.answer = Some(path),
            _ => test.answer = test.answer.take().or(Some(path)),
        }
    }
    Ok(tests)
}
