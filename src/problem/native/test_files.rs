//! Gathers the files below `tests/` into tests, by their names.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::files::{self, KIB, text};
use crate::problem::Test;

const ARGUMENTS_LIMIT: u64 = 64 * KIB;

/// The tests that are files, by name. An input or an answer may be missing.
pub fn find(folder: &Path) -> Result<BTreeMap<String, Test>> {
    let mut tests = BTreeMap::<String, Test>::new();
    for path in files::descendants(folder)? {
        ensure!(!path.is_dir(), "{}: is a link to a folder; put the tests themselves here", path.display());
        let relative = files::relative(&path, folder);
        let lower = relative.to_ascii_lowercase();
        let in_folder =
            [".files/", ".expected/"].iter().filter_map(|it| Some(lower.find(it)? + it.len() - 1)).min();
        // Windows hides the `.txt` that its editor adds.
        let end = in_folder.unwrap_or(lower.strip_suffix(".txt").unwrap_or(&lower).len());
        let Some((stem, extension)) = lower[..end].rsplit_once('.') else { continue };
        if in_folder.is_none() && !["in", "ans", "out", "args", "status"].contains(&extension) {
            continue;
        }
        let name = &relative[..stem.len()];
        let test =
            tests.entry(name.to_owned()).or_insert_with(|| Test { name: name.to_owned(), ..Test::default() });
        match extension {
            "in" => test.input = Some(path),
            "ans" => test.answer = Some(path),
            "out" => test.answer = test.answer.take().or(Some(path)),
            "files" => test.files = Some(folder.join(&relative[..end])),
            "expected" => test.expected = Some(folder.join(&relative[..end])),
            _ => {
                crate::problem::package::ensure_inside(folder.parent().unwrap_or(folder), &path)?;
                let written = text::read(&path, ARGUMENTS_LIMIT)?;
                read_setting(test, extension, &written).with_context(|| path.display().to_string())?;
            }
        }
    }
    Ok(tests)
}

fn read_setting(test: &mut Test, extension: &str, written: &str) -> Result<()> {
    if extension == "args" {
        ensure!(!written.contains(['\0', '\u{fffd}']), "is not UTF-8 text; save it as UTF-8");
        test.program_args = shlex::split(written).context("leaves a quote open; close it")?;
    } else {
        let status: u8 =
            written.trim().parse().ok().context("is not an exit status; write a number from 0 to 255")?;
        test.exit_status = status.into();
    }
    Ok(())
}
