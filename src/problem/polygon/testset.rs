//! A Polygon testset as tests and groups.

use anyhow::{Context, Result, bail, ensure};

use super::{Package, xml};
use crate::problem::package::unsupported;
use crate::problem::{Aggregate, FULL_MARKS, Group, MOST_TESTS, Member, Problem, Recipe, Test};

pub fn add_tests(problem: &mut Problem, package: &Package, testset: &xml::Testset) -> Result<()> {
    let mut listed = testset.tests.items.clone();
    // Old packages only count their tests.
    listed
        .resize(listed.len().max(testset.test_count.unwrap_or(0).min(MOST_TESTS + 1)), xml::Test::default());
    ensure!(!listed.is_empty(), "has no tests; add some in Polygon");
    let scored = listed.iter().any(|test| test.points.is_some_and(|points| points > 0.0))
        || testset.groups.items.iter().any(|group| group.points.is_some_and(|points| points > 0.0));

    let mut by_group: Vec<(String, Vec<Test>)> = Vec::new();
    for (number, listed) in (1..).zip(&listed) {
        let usual = if listed.sample { "sample" } else { "tests" };
        let group = listed.group.as_deref().filter(|_| scored).unwrap_or(usual);
        let name = format!("{}/{number:02}", if listed.sample { "sample" } else { group });
        let test =
            test(package, testset, listed, number, problem).with_context(|| format!("test {number}"))?;
        match by_group.iter_mut().find(|(known, _)| known == group) {
            Some((_, tests)) => tests.push(Test { name, ..test }),
            None => by_group.push((group.to_owned(), vec![Test { name, ..test }])),
        }
    }
    by_group.sort_by_key(|(name, _)| name != "sample");
    let last = by_group.len();
    for (number, (name, mut tests)) in (1..).zip(by_group) {
        let group = match scored {
            true => scored_group(&name, testset, &mut tests),
            false => whole_group(if number == last { FULL_MARKS } else { 0.0 }, &problem.groups, &mut tests),
        };
        let members = (problem.tests.len()..).take(tests.len()).map(Member::Test).collect();
        problem.groups.push(Group { name, public: tests.iter().all(|test| test.public), members, ..group });
        problem.tests.extend(tests);
    }
    Ok(())
}

fn test(
    package: &Package,
    testset: &xml::Testset,
    listed: &xml::Test,
    number: usize,
    problem: &Problem,
) -> Result<Test> {
    let existing = |pattern: &str| {
        Ok::<_, anyhow::Error>(Some(package.path(&fill_in(pattern, number)?)?).filter(|path| path.exists()))
    };
    let (input, answer) = (existing(&testset.input_path_pattern)?, existing(&testset.answer_path_pattern)?);
    let recipe = match (&input, &listed.command) {
        (Some(_), _) => None,
        (None, None) => bail!("its input is missing; download the package again"),
        (None, Some(_)) if listed.from_file.is_some() => {
            return Err(unsupported(
                "generators that write several tests at once, unless the package is a full one",
            ));
        }
        (None, Some(command)) => {
            let words = shlex::split(command).unwrap_or_default();
            let (generator, args) =
                words.split_first().context("its command is empty or unfinished; correct it")?;
            Some(Recipe {
                program: Some(package.generator(generator)?),
                args: args.to_vec(),
                ..Recipe::default()
            })
        }
    };
    ensure!(
        answer.is_some() || problem.solver.is_some() || problem.interactor.is_some(),
        "has no answer, and no solution is tagged `main`; download a full package"
    );
    let mut validator_args = vec!["--testset".to_owned(), testset.name.clone()];
    validator_args.extend(listed.group.iter().flat_map(|group| ["--group".to_owned(), group.clone()]));
    Ok(Test {
        public: listed.sample,
        points: listed.points.unwrap_or(0.0),
        input,
        answer,
        recipe,
        checker_args: if package.checker_takes_group { validator_args.clone() } else { Vec::new() },
        validator_args: [(String::new(), validator_args)].into(),
        ..Test::default()
    })
}

/// Puts a number into a pattern such as `tests/%02d.a`.
fn fill_in(pattern: &str, number: usize) -> Result<String> {
    let fill = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = usize::from(if width.is_empty() { 0 } else { width.parse::<u8>().ok()? });
        Some(format!("{before}{number:0width$}{after}"))
    };
    fill().with_context(|| format!("`{pattern}` is not a pattern like tests/%02d; correct it"))
}

fn scored_group(name: &str, testset: &xml::Testset, tests: &mut [Test]) -> Group {
    let declared = testset.groups.items.iter().find(|group| group.name == name);
    let requires =
        declared.iter().flat_map(|group| &group.dependencies.items).map(|it| it.group.clone()).collect();
    let sum = tests.iter().map(|test| test.points).sum();
    match declared.filter(|group| group.points_policy == "complete-group") {
        Some(group) => {
            let points = group.points.filter(|points| *points > 0.0).unwrap_or(sum);
            Group { requires, ..whole_group(points, &[], tests) }
        }
        None => {
            for test in tests {
                test.checker_scores = (test.points > 0.0).then_some(0.0..=test.points);
            }
            Group { requires, points: sum, aggregate: Aggregate::Sum, ..Group::default() }
        }
    }
}

/// A group that earns what its worst test does, once the `earlier` groups have passed.
fn whole_group(points: f64, earlier: &[Group], tests: &mut [Test]) -> Group {
    for test in tests {
        (test.points, test.checker_scores) = (points, (points > 0.0).then_some(0.0..=points));
    }
    let requires = earlier.iter().map(|group| group.name.clone()).collect();
    Group { points, stops_at_failure: true, requires, ..Group::default() }
}
