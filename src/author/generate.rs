//! Makes a problem's tests from their recipes, and keeps its files and its lock in step with them.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};

use super::answers;
use crate::base::parallel::{cores, map_in_parallel, try_in_parallel};
use crate::files;
use crate::files::cache::Key;
use crate::judge::{Case, Data, Event, Events, Programs};
use crate::problem::Test;
use crate::problem::lock::{self, Lock};

/// Every test as its recipe makes it now, or as it was typed; all of them valid.
pub struct TestSet<'a> {
    programs: &'a Programs,
    tests: Vec<Made<'a>>,
    /// Generated tests whose recipes are gone, and whose files nobody has edited since.
    leftovers: Vec<&'a Test>,
}

/// It holds no open file, so that there can be any number of tests.
struct Made<'a> {
    test: &'a Test,
    input_hash: String,
    hash: String,
}

pub(super) fn hash_of(case: &Case) -> Result<String> {
    Ok(Key::new().with(case.input.hash()?).with(case.answer.hash()?).hex())
}

impl<'a> TestSet<'a> {
    pub fn make(programs: &'a Programs, events: Events) -> Result<Self> {
        let problem = &*programs.problem;
        ensure!(
            problem.kind.suite().is_none(),
            "{}: is a suite, which has no tests to make; run `minos verify`",
            problem.name
        );
        let locked = Lock::read(&problem.root)?.unwrap_or_default();
        let is_leftover = |test: &Test| {
            let is_unedited = |hash: &String| {
                programs.maker().case(test).and_then(|case| hash_of(&case)).is_ok_and(|now| now == *hash)
            };
            test.recipe.is_none() && locked.generated.get(&test.name).is_some_and(is_unedited)
        };
        let (leftovers, tests): (Vec<&Test>, Vec<&Test>) =
            problem.tests.iter().partition(|test| is_leftover(test));
        let done = AtomicUsize::new(0);
        let tests = try_in_parallel(&tests, cores(), |&test| {
            let made = make_one(programs, test);
            events(Event::Preparing { done: done.fetch_add(1, Ordering::Relaxed) + 1, total: tests.len() });
            made
        })?;
        Ok(Self { programs, tests, leftovers })
    }

    /// Each test whose input an earlier one has too, with that one.
    pub fn duplicates(&self) -> Vec<(&str, &str)> {
        let mut first_with = HashMap::new();
        let twin_of = |made: &'_ Made<'a>| {
            let first: &str = first_with.entry(made.input_hash.clone()).or_insert(made.test.name.as_str());
            (first != made.test.name).then_some((made.test.name.as_str(), first))
        };
        // Each group is to have the edge cases, whatever the others hold.
        self.tests.iter().filter(|made| !made.test.is_chosen()).filter_map(twin_of).collect()
    }

    pub fn count(&self) -> usize {
        self.tests.len()
    }

    /// The manual answers that the solver contradicts, as after an edit of the input. They are never overwritten.
    pub fn doubtful_answers(&self) -> Vec<String> {
        let problem = &self.programs.problem;
        let can_compare = self.programs.can_solve() && self.needs_answers() && problem.passes.is_none();
        let doubts = map_in_parallel(&self.tests, cores(), |Made { test, .. }| {
            (can_compare && test.recipe.is_none() && test.answer.is_some()).then_some(())?;
            let difference = case_of(self.programs, test)
                .and_then(|case| answers::difference_from_solver(self.programs, test, &case));
            let why = difference.unwrap_or_else(|error| Some(format!("{error:#}")))?;
            Some(format!("test {}: {why}; {}", test.name, answers::REMEDY))
        });
        doubts.into_iter().flatten().collect()
    }

    /// How the recipes and the files differ from the lock.
    pub fn differences(&self) -> Result<Vec<String>> {
        let Some(locked) = Lock::read(&self.programs.problem.root)? else {
            return Ok(vec![format!("{}: is missing", lock::FILE)]);
        };
        let mut locked = locked.hashes();
        let mut differences = Vec::new();
        for Made { test, hash, .. } in &self.tests {
            let is_stored = test.recipe.as_ref().is_none_or(|recipe| recipe.stored);
            let has_answer = test.answer.is_some() || test.ignores_output || !self.needs_answers();
            let has_files = (test.input.is_some() || test.recipe.is_none()) && has_answer;
            let difference = match locked.remove(&test.name) {
                None => "is not in the lock",
                Some(known) if known != hash && test.recipe.is_some() => "is now generated differently",
                Some(known) if *known != hash_of(&self.programs.maker().case(test)?)? => "has been edited",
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
        let root = &self.programs.problem.root;
        let mut changed = 0;
        for made in &self.tests {
            // A test that is not to be stored, but has files all the same, is judged from them.
            if made.test.input.is_some() || made.test.recipe.as_ref().is_none_or(|recipe| recipe.stored) {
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
        let problem = &self.programs.problem;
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
        if problem.native {
            let tests = problem.tests.iter().flat_map(|test| [&test.input, &test.answer]).flatten();
            problem.copy_without(&tests.collect(), out)?;
        }
        self.tests.iter().try_for_each(|made| self.write_test(made, out).map(drop))?;
        self.lock().write(out)
    }

    fn leftover_files(&self) -> Vec<&PathBuf> {
        self.leftovers.iter().flat_map(|test| [&test.input, &test.answer]).flatten().collect()
    }

    /// An old answer goes before a new input comes. An input alone is answered by the solver, so
    /// an interruption at any moment leaves a sound test.
    fn write_test(&self, Made { test, .. }: &Made, root: &Path) -> Result<usize> {
        let (problem, case) = (&self.programs.problem, case_of(self.programs, test)?);
        let path_of = |known: &Option<PathBuf>, extension: &str| match known {
            Some(path) if problem.native => root.join(files::relative(path, &problem.root)),
            _ => root.join(format!("tests/{}.{extension}", test.name)),
        };
        let holds = |path: &Path, data: &Data| -> Result<bool> {
            Ok(path.exists() && self.programs.maker().test_file(path)?.hash()? == data.hash()?)
        };
        let (input, answer) = (path_of(&test.input, "in"), path_of(&test.answer, "ans"));
        let has_input = test.input.is_some() || test.recipe.is_some();
        let new_input = has_input && !holds(&input, &case.input)?;
        let new_answer = self.needs_answers() && !test.ignores_output && !holds(&answer, &case.answer)?;
        if new_input && new_answer && answer.exists() {
            fs::remove_file(&answer).with_context(|| format!("{}: cannot be replaced", answer.display()))?;
        }
        new_input.then(|| case.input.save(&input)).transpose()?;
        new_answer.then(|| case.answer.save(&answer)).transpose()?;
        Ok(usize::from(new_input) + usize::from(new_answer))
    }

    fn needs_answers(&self) -> bool {
        self.programs.problem.interactor.is_none()
    }

    fn lock(&self) -> Lock {
        let mut lock = Lock::default();
        lock.seed.clone_from(&self.programs.problem.seed);
        for made in &self.tests {
            let table = if made.test.recipe.is_some() { &mut lock.generated } else { &mut lock.typed };
            table.insert(made.test.name.clone(), made.hash.clone());
        }
        lock
    }
}

/// The test as its recipe makes it now, which after the first time comes from the cache.
fn case_of(programs: &Programs, test: &Test) -> Result<Case> {
    match test.recipe {
        Some(_) => programs.maker().case(&Test { input: None, answer: None, ..test.clone() }),
        None => programs.maker().case(test),
    }
}

fn make_one<'a>(programs: &Programs, test: &'a Test) -> Result<Made<'a>> {
    let case = case_of(programs, test)?;
    programs
        .maker()
        .ensure_valid(test, &case.input)
        .with_context(|| format!("{}, test {}", programs.problem.name, test.name))?;
    Ok(Made {
        test,
        input_hash: format!("{} {:?}", case.input.hash()?, (&test.program_args, &test.files)),
        hash: hash_of(&case)?,
    })
}
