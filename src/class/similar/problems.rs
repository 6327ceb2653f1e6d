//! Tells a download's problems apart by the names under which students send separate programs.

use std::collections::{BTreeMap, BTreeSet};

use super::collect::{Collection, Role};
use crate::class::intake::without_counter;
use crate::class::matching;
use crate::files::text::letters;

/// Of the students who sent several programs, so many in a hundred must use a name.
const LEAST_PERCENT: usize = 25;

/// None, unless there are at least two.
pub fn infer(collection: &Collection) -> Vec<String> {
    let (mut votes, mut voters) = (BTreeMap::<String, (String, usize)>::new(), 0);
    for author in collection.authors.iter().filter(|author| author.role == Role::Submission) {
        let own: BTreeMap<String, String> = author
            .attempts
            .iter()
            .flat_map(|it| names(collection, it))
            .map(|it| (letters(&it), it))
            .collect();
        voters += usize::from(!own.is_empty());
        own.into_iter().for_each(|(key, name)| votes.entry(key).or_insert((name, 0)).1 += 1);
    }
    let common =
        votes.into_values().filter(|(_, count)| *count >= 2 && count * 100 >= voters * LEAST_PERCENT);
    Some(Vec::from_iter(common.map(|(name, _)| name))).filter(|names| names.len() > 1).unwrap_or_default()
}

/// What sets each of an attempt's programs apart from the others. A file that another imports is no program.
fn names(collection: &Collection, attempt: &[usize]) -> Vec<String> {
    if !(2..=50).contains(&attempt.len()) {
        return Vec::new();
    }
    let files = collection.files_of(attempt);
    let helpers: BTreeSet<usize> =
        (0..files.len()).flat_map(|file| matching::helpers(&files, &[file])).collect();
    let parts = |file: usize| {
        let name = without_counter(&files[file].name);
        Vec::from_iter(name.split('/').map(|part| part.split('.').next().unwrap_or_default().to_owned()))
    };
    let programs = Vec::from_iter((0..files.len()).filter(|file| !helpers.contains(file)).map(parts));
    let mut names = Vec::new();
    for own in &programs {
        let part = own
            .iter()
            .enumerate()
            .find(|(at, part)| programs.iter().any(|other| other.get(*at) != Some(part)));
        names.extend(part.map(|(_, part)| part.clone()));
    }
    // `ana_q1` and `ana_q2` are `q1` and `q2`.
    let words = Vec::from_iter(names.iter().map(|name| Vec::from_iter(name.split(['_', '-', ' ']))));
    let short = words.iter().map(|name| {
        let own = Vec::from_iter(
            name.iter().copied().filter(|word| !words.iter().all(|other| other.contains(word))),
        );
        if own.concat().len() > 1 { own.join("_") } else { name.join("_") }
    });
    short.filter(|name| !letters(name).is_empty()).collect()
}
