//! `{{constants}}`, filled in on a copy so that nothing else has to know of them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use crate::files::cache::{Cache, Entry};
use crate::files::stamp::Stamps;
use crate::files::{self, MIB, atomic};
use crate::problem::package::ensure_inside;

const SOURCE_LIMIT: u64 = 64 * MIB;
/// Every folder that the reader looks in, under its older name too.
const FOLDERS: [&str; 10] = [
    "attachments",
    "statement",
    "problem_statement",
    "submissions",
    "include",
    "input_validators",
    "input_format_validators",
    "output_validator",
    "output_validators",
    "data",
];

pub fn filled_in_copy(root: &Path, constants: &BTreeMap<String, String>) -> Result<Entry> {
    let mut paths = Vec::new();
    for folder in FOLDERS {
        paths.extend(files::descendants(&root.join(folder))?);
    }
    let (paths, strays): (Vec<_>, Vec<_>) =
        paths.into_iter().partition(|path| ensure_inside(root, path).is_ok());
    let stamps = Stamps::take(&paths)?;
    Cache::open()?.get_or_make(
        "package",
        &stamps.key.clone().with(format!("{constants:?}{strays:?}")),
        |copy| {
            stamps.wait_until_reliable();
            // A link that leaves stays a link that leaves, to be refused where it is used.
            for stray in &strays {
                let link = copy.join(files::relative(stray, root));
                link.parent().map(std::fs::create_dir_all).transpose()?;
                std::os::unix::fs::symlink(stray, link)?;
            }
            for path in &paths {
                let name = files::relative(path, root);
                let is_data = name.starts_with("data/") && !name.ends_with(".yaml");
                match (!is_data).then(|| files::read(path, SOURCE_LIMIT)).transpose()?.map(String::from_utf8)
                {
                    Some(Ok(text)) => atomic::write(&copy.join(name), fill_in(text, constants))?,
                    _ => atomic::copy(path, &copy.join(name))?,
                }
            }
            Ok(())
        },
    )
}

fn fill_in(text: String, constants: &BTreeMap<String, String>) -> String {
    constants.iter().fold(text, |text, (name, value)| {
        text.replace(&format!("{{{{{name}}}}}"), value).replace(&format!("\\constant{{{name}}}"), value)
    })
}
