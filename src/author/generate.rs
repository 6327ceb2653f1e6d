//! Makes a problem's tests from their recipes, and keeps its files and its lock in step with them.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};

use super::answers;
use crate::files;
use crate::files::cache::Key;
use crate::judge::{Case, Data, Event, Events, Tools, cores, map_in_parallel, try_in_parallel};
use crate::problem::Test;
use crate::problem::lock::{self, Lock};

/// Every test as its recipe makes it now, or as it was typed; all of them valid.
pub struct TestSet<'a> {
    tools: &'a Tools,
    tests: Vec<Made<'a>>,
    /// Generated tests whose recipes are gone, and whose files nobody has edited since.
    leftovers: Vec<&'a Test>,
}

struct Made<'a> {
    test: &'a Test,
    case: Case,
    input_hash: String,
    hash: String,
}

pub(super) fn hash_of(case: &Case) -> Result<String> {
    Ok(Key::new().with(case.input.hash()?).with(case.answer.hash()?).hex())
}

impl<'a> TestSet<'a> {
    pub fn make(tools: &'a Tools, events: Events) -> Result<Self> {
        let problem = &*tools.problem;
        let locked = Lock::read(&problem.root)?.unwrap_or_default();
        let is_leftover = |test: &Test| {
            let is_unedited = |hash: &String| {
                tools.case(test).and_then(|case| hash_of(&case)).is_ok_and(|now| now == *hash)
            };
            test.recipe.is_none() && locked.generated.get(&test.name).is_some_and(is_unedited)
        };
        let (leftovers, tests): (Vec<&Test>, Vec<&Test>) =
            problem.tests.iter().partition(|test| is_leftover(test));
        let done = AtomicUsize::new(0);
        let tests = try_in_parallel(&tests, cores(), |&test| {
            let made = make_one(tools, test);
            events(Event::Preparing { done: done.fetch_add(1, Ordering::Relaxed) + 1, total: tests.len() });
            made
        })?;
        Ok(Self { tools, tests, leftovers })
    }

    /// Each test whose input an earlier one has too, with that one.
    pub fn duplicates(&self) -> Vec<(&str, &str)> {
        let mut first_with = HashMap::new();
        let twin_of = |made: &'_ Made<'a>| {
            let first: &str = first_with.entry(made.input_hash.clone()).or_insert(made.test.name.as_str());
            (first != made.test.name).then_some((made.test.name.as_str(), first))
        };
        self.tests.iter().filter_map(twin_of).collect()
    }

    pub fn count(&self) -> usize {
        self.tests.len()
    }

    /// The typed-in answers that the solver contradicts, as after an edit of the input. They are never overwritten.
    pub fn doubtful_answers(&self) -> Vec<String> {
        let problem = &self.tools.problem;
        let can_compare = self.tools.can_solve() && self.needs_answers() && problem.passes.is_none();
        let doubts = map_in_parallel(&self.tests, cores(), |Made { test, case, .. }| {
            (can_compare && test.recipe.is_none() && test.answer.is_some()).then_some(())?;
            let difference = answers::difference_from_solver(self.tools, test, case);
            let why = difference.unwrap_or_else(|error| Some(format!("{error:#}")))?;
            Some(format!("test {}: {why}; {}", test.name, answers::REMEDY))
        });
        doubts.into_iter().flatten().collect()
    }

    /// How the recipes and the files differ from the lock.
    pub fn differences(&self) -> Result<Vec<String>> {
        let Some(locked) = Lock::read(&self.tools.problem.root)? else {
            return Ok(vec![format!("{}: is missing", lock::FILE)]);
        };
        let mut locked = locked.hashes();
        let mut differences = Vec::new();
        for Made { test, hash, .. } in &self.tests {
            let is_stored = test.recipe.as_ref().is_none_or(|recipe| recipe.stored);
            let has_files = test.input.is_some() && (test.answer.is_some() || !self.needs_answers());
            let difference = match locked.remove(&test.name) {
                None => "is not in the lock",
                Some(known) if known != hash && test.recipe.is_some() => "is now generated differently",
                Some(known) if *known != hash_of(&self.tools.case(test)?)? => "has been edited",
                Some(_) if is_stored && !has_files => "lacks a file",
                Some(_) => continue,
            };
            differences.push(format!("{}: {difference}", test.name));
        }
        differences.extend(locked.keys().map(|name| format!("{name}: is in the lock, but no longer a test")));
        Ok(differences)
    }

    /// Brings the problem's own folder up to date, and returns how many files changed.
    pub fn write_in_place(&self) -> Result<usize> {
        let root = &self.tools.problem.root;
        let mut changed = 0;
        for made in &self.tests {
            // A test that is not to be stored, but has files all the same, is judged from them.
            if made.test.input.is_some() || made.test.recipe.as_ref().is_some_and(|recipe| recipe.stored) {
                changed += self.write_test(made, root)?;
            }
        }
        for path in self.leftover_files() {
            fs::remove_file(path).with_context(|| format!("{}: cannot be removed", path.display()))?;
            changed += 1;
        }
        self.lock().write(root)?;
        Ok(changed)
    }

    /// Writes the whole problem to `out`, with every test as files.
    pub fn write_copy(&self, out: &Path) -> Result<()> {
        let problem = &self.tools.problem;
        ensure!(
            files::children(out)?.is_empty() || out.join(lock::FILE).exists(),
            "{}: holds other files; choose a new or empty folder",
            out.display()
        );
        ensure!(
            !std::path::absolute(out)?.starts_with(&problem.root),
            "{}: lies inside the problem; choose a folder outside it",
            out.display()
        );
        let earlier = Lock::read(out)?.unwrap_or_default();
        let names: BTreeSet<&String> = self.tests.iter().map(|made| &made.test.name).collect();
        ensure!(
            earlier.hashes().keys().all(|name| names.contains(name)),
            "{}: holds other tests; choose a new or empty folder",
            out.display()
        );
        if problem.is_native() {
            problem.copy_without(&self.leftover_files(), out)?;
        }
        self.tests.iter().try_for_each(|made| self.write_test(made, out).map(drop))?;
        self.lock().write(out)
    }

    fn leftover_files(&self) -> Vec<&PathBuf> {
        self.leftovers.iter().flat_map(|test| [&test.input, &test.answer]).flatten().collect()
    }

    fn write_test(&self, Made { test, case, .. }: &Made, root: &Path) -> Result<usize> {
        let problem = &self.tools.problem;
        let write = |known: &Option<PathBuf>, extension: &str, data: &Data| -> Result<usize> {
            let name = match known {
                Some(path) if problem.is_native() => files::relative(path, &problem.root),
                _ => format!("tests/{}.{extension}", test.name),
            };
            let path = root.join(name);
            if path.exists() && self.tools.test_file(&path)?.hash()? == data.hash()? {
                return Ok(0);
            }
            data.save(&path).map(|()| 1)
        };
        let answers = if self.needs_answers() { write(&test.answer, "ans", &case.answer)? } else { 0 };
        Ok(write(&test.input, "in", &case.input)? + answers)
    }

    fn needs_answers(&self) -> bool {
        self.tools.problem.interactor.is_none()
    }

    fn lock(&self) -> Lock {
        let mut lock = Lock::default();
        lock.seed.clone_from(&self.tools.problem.seed);
        for made in &self.tests {
            let table = if made.test.recipe.is_some() { &mut lock.generated } else { &mut lock.typed };
            table.insert(made.test.name.clone(), made.hash.clone());
        }
        lock
    }
}

fn make_one<'a>(tools: &Tools, test: &'a Test) -> Result<Made<'a>> {
    let case = match test.recipe {
        Some(_) => tools.case(&Test { input: None, answer: None, ..test.clone() })?,
        None => tools.case(test)?,
    };
    tools
        .ensure_valid(test, &case.input)
        .with_context(|| format!("{}, test {}", tools.problem.name, test.name))?;
    Ok(Made { test, input_hash: case.input.hash()?, hash: hash_of(&case)?, case })
}
