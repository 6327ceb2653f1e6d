//! Adds an input to a problem as a manual test.

use anyhow::{Context, Result, bail, ensure};

use super::generate::hash_of;
use crate::files::text;
use crate::judge::{Case, Data, Snapshot};
use crate::problem::lock::Lock;
use crate::problem::{Group, Problem};

/// So many digits of the input's hash name the test.
const NAME_DIGITS: usize = 8;

pub enum Saved {
    As(String),
    /// The test of this name has the input already.
    Already(String),
}

/// The group that is to take a new test: the one named, or else the last, which is usually the widest.
pub fn group_for<'a>(problem: &'a Problem, name: Option<&str>) -> Result<&'a Group> {
    ensure!(
        problem.unpacked.is_none(),
        "{0}: is bundled or zipped, so no test can be added; work on a folder, such as `minos new DIR --from {0}` makes",
        problem.name
    );
    ensure!(problem.native, "{}: a package is never changed; add the test by hand", problem.name);
    let Some(name) = name else { return problem.groups.last().context("the problem has no groups") };
    let names = problem.groups.iter().map(|group| group.name.as_str());
    problem
        .groups
        .iter()
        .find(|group| group.name == name)
        .with_context(|| format!("{}: has no group `{name}`; {}", problem.name, text::suggest(name, names)))
}

/// Writes `STEM-HASH.in` and its answer into the group's folder, and enters them in the lock if there is one.
pub fn add_test(snapshot: &Snapshot, group: &Group, stem: &str, input: &str) -> Result<Saved> {
    let (programs, problem, input) = (&snapshot.source, snapshot.original(), Data::from(input));
    let (hash, size) = (input.hash()?, input.size()?);
    for (test, case) in problem.tests.iter().zip(snapshot.cases.iter()) {
        if case.input.size()? == size && case.input.hash()? == hash {
            return Ok(Saved::Already(test.name.clone()));
        }
    }
    // Tests that lie directly in `tests/` form a group with no folder of its own.
    let has_folder = group.tests().iter().any(|&index| problem.tests[index].name.contains('/'));
    let folder = if has_folder { format!("{}/", group.name) } else { String::new() };
    let name = format!("{folder}{stem}-{}", &hash[..NAME_DIGITS]);
    let file = |extension: &str| problem.root.join(format!("tests/{name}.{extension}"));
    if file("in").exists() {
        bail!("{}: holds another input; rename that test", file("in").display());
    }
    let lock = Lock::read(&problem.root)?;
    let answer = problem.interactor.is_none().then(|| programs.maker().solve(&input)).transpose()?;
    // An input with no answer yet is a sound test, so an interruption leaves the problem whole.
    input.save(&file("in"))?;
    answer.as_ref().map(|answer| answer.save(&file("ans"))).transpose()?;
    if let Some(mut lock) = lock {
        let answer = if answer.is_some() { programs.maker().test_file(&file("ans"))? } else { "".into() };
        lock.typed.insert(
            name.clone(),
            hash_of(&Case { input: programs.maker().test_file(&file("in"))?, answer })?,
        );
        lock.write(&problem.root)?;
    }
    Ok(Saved::As(name))
}
