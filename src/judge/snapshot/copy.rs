//! A snapshot's folder in the cache: its description, its programs, and every test exactly as it is judged.
//!
//! A worker gets this very folder. It reads no package format and generates no test.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};

use crate::base::parallel::{cores, try_in_parallel};
use crate::files::cache::{Entry, Key, hash_file};
use crate::files::stamp::Stamps;
use crate::files::{self, GIB, atomic, text};
use crate::judge::model::REFERENCE_KEY;
use crate::judge::{Event, Events, Programs};
use crate::problem::{self, Problem};

pub const KIND: &str = "snapshot";
/// TOML rather than JSON, since a range of scores may be infinite.
const DESCRIPTION: &str = "description.toml";
const HASH: &str = "hash";
const FILES: &str = "files";

/// The entry is found again by the stamps of the problem's files, so an unchanged problem is not read.
pub fn make(source: &Programs, events: Events) -> Result<(Key, Entry)> {
    let problem = &*source.problem;
    let stamps = || {
        let tests = problem.tests.iter().flat_map(|test| [&test.input, &test.answer]).flatten().cloned();
        Stamps::take(&Vec::from_iter(files_of(problem)?.into_iter().chain(tests)))
    };
    let before = stamps()?;
    let key = base_key(problem)
        .with(env!("CARGO_PKG_VERSION"))
        .with(before.key.hex())
        .with(serde_json::to_vec(problem)?);
    let entry = source.judge.cache().get_or_make(KIND, &key, |folder| {
        before.wait_until_reliable();
        fill(source, folder, events)?;
        ensure!(
            stamps()?.key.hex() == before.key.hex(),
            "{}: changed while it was being read; try again",
            problem.name
        );
        Ok(())
    })?;
    Ok((key, entry))
}

fn base_key(problem: &Problem) -> Key {
    Key::new().with_all(problem.model.iter().map(|_| &*REFERENCE_KEY))
}

pub fn fill(source: &Programs, folder: &Path, events: Events) -> Result<()> {
    let problem = &*source.problem;
    let mut key = base_key(problem);
    atomic::write(&folder.join(FILES).join(".keep"), "")?;
    fs::create_dir_all(folder.join("tests"))?;
    for path in problem.clone().paths_mut().into_iter().filter(|path| path.is_dir()) {
        // It carries an empty folder through a zip, and is ignored by all else.
        atomic::write(&folder.join(place_of(problem, path)).join(".keep"), "")?;
    }
    for path in files_of(problem)? {
        let place = place_of(problem, &path);
        let copy = folder.join(&place);
        fs::create_dir_all(copy.parent().unwrap_or(folder))?;
        fs::copy(&path, &copy).map_err(|cause| files::unreadable(&path, &cause))?;
        key = key.with(place.as_os_str().as_encoded_bytes()).with(hash_file(&copy)?);
    }
    let (done, tests) = (AtomicUsize::new(0), Vec::from_iter(problem.tests.iter().enumerate()));
    let hashes = try_in_parallel(&tests, cores(), |&(index, test)| {
        let (case, mut hashes) = (source.maker().case(test)?, String::new());
        for (data, place) in [case.input, case.answer].iter().zip(places_of_test(index)) {
            hashes += &data.save_and_hash(&folder.join(place))?;
        }
        events(Event::Preparing { done: done.fetch_add(1, Ordering::Relaxed) + 1, total: tests.len() });
        Ok(hashes)
    })?;
    let described = rebased(problem, Path::new(""));
    atomic::write(&folder.join(DESCRIPTION), toml::to_string(&described)?)?;
    // A problem that is moved or retitled judges as it did.
    let unnamed = Problem { name: String::new(), title: String::new(), ..described };
    atomic::write(&folder.join(HASH), key.with_all(hashes).with(toml::to_string(&unnamed)?).hex())
}

pub fn hash_in(folder: &Path) -> Result<String> {
    text::read(&folder.join(HASH), 100)
}

/// The problem with its paths in the snapshot's `folder`.
pub fn rebased(problem: &Problem, folder: &Path) -> Problem {
    let mut copy = Problem { root: folder.join(FILES), origin: problem.root.clone(), ..problem.clone() };
    copy.paths_mut().into_iter().for_each(|path| *path = folder.join(place_of(problem, path)));
    for (index, test) in copy.tests.iter_mut().enumerate() {
        [test.input, test.answer] = places_of_test(index).map(|place| Some(folder.join(place)));
    }
    copy
}

pub fn read(folder: &Path) -> Result<Problem> {
    let description = files::read(&folder.join(DESCRIPTION), GIB)?;
    let described: Problem = toml::from_slice(&description).context("its description cannot be read")?;
    let described = Problem { root: FILES.into(), ..described };
    let problem = Problem { root: folder.to_owned(), ..rebased(&described, folder) };
    problem::ensure_contained(&problem)?;
    Ok(Problem { root: folder.join(FILES), origin: folder.to_owned(), ..problem })
}

fn places_of_test(index: usize) -> [String; 2] {
    ["in", "ans"].map(|extension| format!("tests/{index}.{extension}"))
}

fn place_of(problem: &Problem, path: &Path) -> PathBuf {
    let mut place = PathBuf::new();
    for part in path.strip_prefix(&problem.root).unwrap_or(path).components() {
        match part {
            Component::Normal(name) => place.push(name),
            Component::ParentDir => drop(place.pop()),
            _ => {}
        }
    }
    Path::new(FILES).join(place)
}

/// The files of the problem's programs and folders. Judging needs no input validator, so one that leaves
/// the problem's folder is left out rather than refused.
pub fn files_of(problem: &Problem) -> Result<BTreeSet<PathBuf>> {
    let mut kept = problem.clone();
    kept.validators.retain(|validator| problem.ensure_contains(validator).is_ok());
    let mut found = BTreeSet::new();
    for path in BTreeSet::from_iter(kept.paths_mut()) {
        found.extend(if path.is_dir() { files::descendants(path)? } else { vec![path.clone()] });
    }
    Ok(found)
}
