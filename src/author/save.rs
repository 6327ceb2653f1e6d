//! Adds an input to a problem as a manual test, in a group whose bounds it meets.

use std::collections::BTreeMap;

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

/// Where new tests go.
#[derive(Clone)]
pub struct Destination(Option<String>);

impl Destination {
    /// Fails, before any long search, if the problem cannot take tests or has no such group.
    pub fn new(problem: &Problem, group: Option<&str>) -> Result<Self> {
        ensure!(
            problem.unpacked.is_none(),
            "{0}: is bundled or zipped, so no test can be added; work on a folder, such as `minos new DIR --from {0}` makes",
            problem.name
        );
        ensure!(problem.native, "{}: a package is never changed; add the test by hand", problem.name);
        let names = problem.groups.iter().map(|group| group.name.as_str());
        if let Some(name) = group.filter(|name| !names.clone().any(|known| known == *name)) {
            bail!("{}: has no group `{name}`; {}", problem.name, text::suggest(name, names));
        }
        Ok(Self(group.map(String::from)))
    }

    /// Writes `STEM-HASH.in` and its answer into a group's folder, and enters them in the lock if there is one.
    pub fn add(&self, snapshot: &Snapshot, stem: &str, input: &str) -> Result<Saved> {
        let (programs, problem, input) = (&snapshot.source, snapshot.original(), Data::from(input));
        let (hash, size) = (input.hash()?, input.size()?);
        for (test, case) in problem.tests.iter().zip(snapshot.cases.iter()) {
            if case.input.size()? == size && case.input.hash()? == hash {
                return Ok(Saved::Already(test.name.clone()));
            }
        }
        let group = self.group_for(snapshot, &input)?;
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

    fn group_for<'a>(&self, snapshot: &'a Snapshot, input: &Data) -> Result<&'a Group> {
        let (maker, problem) = (snapshot.source.maker(), snapshot.original());
        let mut groups = Vec::from_iter(
            problem.groups.iter().filter(|it| self.0.as_ref().is_none_or(|name| it.name == *name)),
        );
        // A test that earns nothing catches nobody, and a public one gives itself away.
        let preferences: [fn(&&Group) -> bool; 2] = [|group| group.points > 0.0, |group| !group.public];
        let first_test = |group: &Group| &problem.tests[group.tests()[0]];
        let (mut objection, mut met) = (None, Vec::new());
        for group in groups.extract_if(.., |group| !group.tests().is_empty()) {
            match maker.validate(first_test(group), input)? {
                Some(why) => objection = Some(why),
                None => met.push(group),
            }
        }
        for is_preferred in preferences {
            if met.iter().any(is_preferred) {
                met.retain(is_preferred);
            }
        }
        let refusal = || {
            format!(
                "the input is invalid: {}; correct it, or widen a group's `values`",
                objection.unwrap_or_default()
            )
        };
        let fallback = met.first().copied().with_context(refusal)?;
        if met.len() == 1 || problem.tests.iter().any(|test| !test.narrowing.is_empty()) {
            return Ok(met
                .into_iter()
                .find(|group| !first_test(group).narrowing.is_empty())
                .unwrap_or(fallback));
        }
        Ok(nearest(snapshot, &met, input)?.unwrap_or(fallback))
    }
}

/// With no bounds stated, a group's are taken to be those of its tests. This is the first group that the input
/// lies within; or else the first that it does not exceed; or else the one that it exceeds least.
fn nearest<'a>(snapshot: &Snapshot, groups: &[&'a Group], input: &Data) -> Result<Option<&'a Group>> {
    let (maker, problem) = (snapshot.source.maker(), snapshot.original());
    let measure = |test, input: &Data| {
        let measures = maker.measure(test, input)?;
        anyhow::Ok(if measures.is_empty() {
            vec![("bytes".to_owned(), input.size()? as i64)]
        } else {
            measures
        })
    };
    let (fresh, mut ranked) = (snapshot.source.fresh_test(), Vec::new());
    let own = measure(&fresh, input)?;
    for (place, group) in groups.iter().enumerate() {
        let mut ranges = BTreeMap::<String, [i64; 2]>::new();
        for index in group.tests() {
            for (name, value) in measure(&problem.tests[index], &snapshot.cases[index].input)? {
                let [least, greatest] = ranges.entry(name).or_insert([value; 2]);
                (*least, *greatest) = (value.min(*least), value.max(*greatest));
            }
        }
        let ranges = || own.iter().filter_map(|(name, value)| Some((*value, ranges.get(name)?)));
        let excess: i128 =
            ranges().map(|(value, [_, greatest])| (i128::from(value) - i128::from(*greatest)).max(0)).sum();
        ranked.push((excess, ranges().any(|(value, [least, _])| value < *least), place));
    }
    Ok(ranked.into_iter().min().map(|(.., place)| groups[place]))
}
