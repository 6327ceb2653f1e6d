//! Which of a suite's helpers and data files its public cases may have.

use std::collections::{BTreeSet, HashSet};

use crate::files::{last_part, text};
use crate::language::SourceFile;
use crate::language::suite::is_framework_source;
use crate::problem::SuiteCase;

/// A framework or a compiler finds these without being told their names.
const IMPLICIT: [&str; 5] = ["__init__.py", "conftest.py", "Cargo.toml", "pytest.ini", "pyproject.toml"];
/// No test reads these.
const NOTES: [&str; 4] = ["README", "LICENSE", "requirements.txt", "."];
/// Code with one of these finds files without naming them, and may pass when it finds none.
const LISTING: [&str; 14] = [
    "glob",
    "iglob",
    "rglob",
    "listdir",
    "scandir",
    "iterdir",
    "os.walk",
    "read_dir",
    "listFiles",
    "Files.list",
    "Files.walk",
    "newDirectoryStream",
    "directory_iterator",
    "opendir",
];

/// The files with no case that are kept from public cases.
#[derive(Default)]
pub struct Withheld {
    pub files: Vec<String>,
    /// One of them that public cases may need, for all that their code shows.
    pub doubtful: Option<String>,
    /// Whether public cases list a folder, and so would not miss it.
    pub is_listed: bool,
}

struct Text<'a> {
    whole: &'a str,
    words: HashSet<&'a str>,
}

fn is_mark(it: char) -> bool {
    !it.is_alphanumeric() && it != '_'
}

impl Text<'_> {
    fn names(&self, name: &str) -> bool {
        if name.contains(is_mark) { self.whole.contains(name) } else { self.words.contains(name) }
    }
}

/// The files that use one file.
struct Users {
    files: Vec<usize>,
    /// They name only its folder, so any of them may be after other files there.
    by_folder: bool,
}

fn users_of(index: usize, files: &[&SourceFile], texts: &[Text]) -> Users {
    let others = || (0..files.len()).filter(|&user| user != index);
    let naming = |name: &str| Vec::from_iter(others().filter(|&user| texts[user].names(name)));
    let (path, name) = (&files[index].name, last_part(&files[index].name));
    let mut by_folders = path.rsplit('/').skip(1).map(naming);
    if IMPLICIT.contains(&name) {
        let folder = path.trim_end_matches(name);
        let below = others().filter(|&user| files[user].name.starts_with(folder));
        return Users { files: below.chain(by_folders.flatten()).collect(), by_folder: false };
    }
    let stem = name.split('.').next().filter(|stem| stem.contains(char::is_alphabetic));
    match Vec::from_iter(stem.into_iter().chain([name]).flat_map(naming)) {
        none if none.is_empty() => {
            Users { files: by_folders.find(|users| !users.is_empty()).unwrap_or(none), by_folder: true }
        }
        files => Users { files, by_folder: false },
    }
}

/// Public cases get only what they name, directly or through others. `hidden` has the files of the hidden cases.
pub fn withheld(hidden: &BTreeSet<String>, files: &[SourceFile], cases: &[SuiteCase]) -> Withheld {
    let with_cases: HashSet<&String> = cases.iter().flat_map(|case| &case.files).chain(hidden).collect();
    let is_library = |file: &SourceFile| is_framework_source(file) || file.name.ends_with(".jar");
    let files = Vec::from_iter(files.iter().filter(|file| !is_library(file)));
    let decoded = Vec::from_iter(files.iter().map(|file| text::decode(&file.bytes)));
    let texts =
        Vec::from_iter(decoded.iter().map(|it| Text { whole: it, words: it.split(is_mark).collect() }));
    let (tests, helpers): (Vec<_>, Vec<_>) =
        (0..files.len()).partition(|&it| with_cases.contains(&files[it].name));
    let helpers = Vec::from_iter(helpers.into_iter().map(|it| (it, users_of(it, &files, &texts))));
    let used_from = |is_hidden: bool, rivals: &HashSet<usize>| {
        let roots = tests.iter().filter(|&&it| hidden.contains(&files[it].name) == is_hidden);
        let mut used: HashSet<usize> = roots.copied().collect();
        loop {
            let is_rival = |user: &usize| rivals.contains(user) && !used.contains(user);
            let next = helpers.iter().filter(|(helper, users)| {
                !used.contains(helper)
                    && users.files.iter().any(|user| used.contains(user))
                    && !(users.by_folder && users.files.iter().any(is_rival))
            });
            match Vec::from_iter(next.map(|(helper, _)| *helper)) {
                next if next.is_empty() => return used,
                next => used.extend(next),
            }
        }
    };
    let of_hidden = used_from(true, &HashSet::new());
    let of_public = used_from(false, &of_hidden);
    let withheld = Vec::from_iter(helpers.iter().filter(|(helper, _)| !of_public.contains(helper)));
    let is_doubtful = |(helper, users): &&&(usize, Users)| {
        let name = last_part(&files[*helper].name);
        (users.files.is_empty() || users.files.iter().any(|user| of_public.contains(user)))
            && !NOTES.iter().any(|note| name.starts_with(note))
    };
    Withheld {
        files: withheld.iter().map(|(helper, _)| files[*helper].name.clone()).collect(),
        doubtful: withheld.iter().find(is_doubtful).map(|(helper, _)| files[*helper].name.clone()),
        is_listed: of_public.iter().any(|&it| LISTING.iter().any(|call| texts[it].names(call))),
    }
}
