//! Which of a suite's helpers and data files only its hidden cases use.

use std::collections::{BTreeSet, HashSet};

use crate::files::text;
use crate::language::SourceFile;
use crate::language::suite::is_framework_source;
use crate::problem::SuiteCase;

/// A framework or a compiler finds these without being told their names.
const IMPLICIT: [&str; 5] = ["__init__.py", "conftest.py", "Cargo.toml", "pytest.ini", "pyproject.toml"];

/// The files with no case that the `hidden` ones name, directly or through others, and no other file does.
pub fn used_only_by(hidden: &BTreeSet<String>, files: &[SourceFile], cases: &[SuiteCase]) -> Vec<String> {
    let with_cases: HashSet<&String> = cases.iter().flat_map(|case| &case.files).chain(hidden).collect();
    let is_library = |file: &SourceFile| is_framework_source(file) || file.name.ends_with(".jar");
    let files = Vec::from_iter(files.iter().filter(|file| !is_library(file)));
    let texts = Vec::from_iter(files.iter().map(|file| text::decode(&file.bytes)));
    let is_mark = |it: char| !it.is_alphanumeric() && it != '_';
    let words: Vec<HashSet<&str>> = texts.iter().map(|text| text.split(is_mark).collect()).collect();
    let users_of = |(index, file): (usize, &&SourceFile)| {
        let mut parts = file.name.rsplit('/');
        let name = parts.next().unwrap_or_default();
        if with_cases.contains(&file.name) || IMPLICIT.contains(&name) {
            return Vec::new();
        }
        let stem = name.split('.').next().filter(|stem| stem.contains(char::is_alphabetic));
        let naming = |it: &str| {
            let says = |&user: &usize| match it.contains(is_mark) {
                true => texts[user].contains(it),
                false => words[user].contains(it),
            };
            Vec::from_iter((0..files.len()).filter(|&user| user != index).filter(says))
        };
        // A file that nobody names may be found by listing its folder.
        let by_name = Vec::from_iter(stem.into_iter().chain([name]).flat_map(naming));
        [by_name].into_iter().chain(parts.map(naming)).find(|users| !users.is_empty()).unwrap_or_default()
    };
    let users: Vec<Vec<usize>> = files.iter().enumerate().map(users_of).collect();
    let with_all_used = |mut reached: HashSet<usize>| loop {
        let before = reached.len();
        let used = (0..files.len()).filter(|&file| users[file].iter().any(|user| reached.contains(user)));
        reached.extend(Vec::from_iter(used));
        if reached.len() == before {
            return reached;
        }
    };
    let of_hidden = with_all_used((0..files.len()).filter(|&it| hidden.contains(&files[it].name)).collect());
    let of_others = with_all_used((0..files.len()).filter(|it| !of_hidden.contains(it)).collect());
    of_hidden.difference(&of_others).map(|&index| files[index].name.clone()).collect()
}
