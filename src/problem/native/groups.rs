//! Puts manual and generated tests into groups, in order, and shares out the points.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::spec::{GroupSpec, Scoring};
use super::{described, test_files};
use crate::files::{self, natural_order};
use crate::problem::{Aggregate, FULL_MARKS, Group, Member, Problem, Recipe, Test};

const SAMPLE: &str = "sample";
/// The group of the tests that lie directly in `tests/`.
const LOOSE: &str = "tests";

/// `folder` holds the tests.
pub fn add_tests(
    problem: &mut Problem,
    root: &Path,
    folder: &Path,
    mut declared: Vec<GroupSpec>,
) -> Result<()> {
    let in_spec = || root.join(super::SPEC).display().to_string();
    let mut tests = test_files::find(folder)?;
    let is_chosen = |name: &String| name.starts_with(&format!("{LOOSE}/auto-"));
    let can_choose = problem.description.as_ref().is_some_and(|it| it.ensure_can_generate().is_ok());
    if can_choose && declared.is_empty() && (tests.is_empty() || tests.keys().any(is_chosen)) {
        declared.push(described::usual_group(LOOSE));
    }
    add_recipes(&mut tests, &declared, problem).with_context(in_spec)?;
    for group in &declared {
        let place = || format!("{}: group `{}`", in_spec(), group.name);
        described::add_tests(&mut tests, group, problem).with_context(place)?;
    }
    ensure!(!tests.is_empty(), "{}: holds no tests; add NAME.in with NAME.ans", folder.display());

    let mut by_group = BTreeMap::<String, Vec<Test>>::new();
    for mut test in tests.into_values() {
        let is_solved = problem.solver.is_some() || problem.model.is_some();
        test.ignores_output =
            test.answer.is_none() && !is_solved && (test.expected.is_some() || test.exit_status != 0);
        ensure_complete(&test, problem, folder)?;
        by_group.entry(group_of(&test).to_owned()).or_default().push(test);
    }
    let specs = match declared.is_empty() {
        true => equal_shares(&by_group),
        false => complete(declared, &by_group).with_context(in_spec)?,
    };
    for spec in specs {
        let tests = by_group.remove(&spec.name).unwrap_or_default();
        ensure!(spec.cases.is_empty(), "{}: `cases` is for a suite; add [suite], or remove it", in_spec());
        add_group(problem, spec, tests).with_context(in_spec)?;
    }
    Ok(())
}

pub fn group_of(test: &Test) -> &str {
    test.name.split_once('/').map_or(LOOSE, |(group, _)| group)
}

fn add_recipes(tests: &mut BTreeMap<String, Test>, groups: &[GroupSpec], problem: &Problem) -> Result<()> {
    for group in groups {
        for (name, call) in &group.tests {
            let name = format!("{}/{name}", group.name);
            let plain = files::archive::safe_name(&name).is_ok_and(|safe| safe == name);
            ensure!(
                plain && !name.split('/').any(files::is_ignored),
                "`{name}` cannot name a file; rename the test"
            );
            ensure!(
                problem.generator.is_some() || problem.model.is_some(),
                "test `{name}` is a generator call, but there is no generator; add `generator` under [programs]"
            );
            let args =
                shlex::split(call).with_context(|| format!("test `{name}` leaves a quote open; close it"))?;
            let test = tests.entry(name.clone()).or_insert_with(|| Test { name, ..Test::default() });
            test.recipe = Some(Recipe { args, stored: group.stored.unwrap_or(true), ..Recipe::default() });
            if test.input.is_none() {
                test.answer = None;
            }
        }
    }
    Ok(())
}

fn ensure_complete(test: &Test, problem: &Problem, folder: &Path) -> Result<()> {
    let answered = problem.solver.is_some()
        || problem.model.is_some()
        || problem.interactor.is_some()
        || test.ignores_output;
    let arguments = folder.join(format!("{}.args", test.name));
    let has_extras = test.exit_status != 0 || test.expected.is_some();
    ensure!(
        problem.functions().is_empty() || !has_extras && test.program_args.is_empty(),
        "test `{}`: a call has no .args, .status or .expected; remove it",
        test.name
    );
    ensure!(
        !has_extras || problem.interactor.is_none() && problem.kind.takes_any_input(),
        "test `{}`: its .status or .expected has no effect in this kind of task; remove it",
        test.name
    );
    match (&test.input, &test.answer) {
        (None, answer) if test.recipe.is_none() && (!test.program_args.is_empty() || arguments.exists()) => {
            ensure!(
                answered || answer.is_some(),
                "{}: has no answer; add the .ans file beside it",
                arguments.display()
            );
            Ok(())
        }
        (None, None) if test.recipe.is_none() => {
            bail!("test `{}`: has no input; add its .in or .args file", test.name)
        }
        (None, Some(answer)) => {
            bail!("{}: has no input; add the .in file beside it, or remove it", answer.display())
        }
        (Some(input), None) if !answered => {
            bail!(
                "{}: has no answer; add the .ans file beside it, or a `solver` under [programs]",
                input.display()
            )
        }
        (None, None) if !answered => {
            bail!("{}: nothing answers test `{}`; add a `solver` under [programs]", super::SPEC, test.name)
        }
        _ => Ok(()),
    }
}

/// Students have the samples' answers, so samples earn points only where nothing else could.
fn earns_by_default(group: &str, by_group: &BTreeMap<String, Vec<Test>>) -> bool {
    group != SAMPLE || by_group.len() == 1
}

/// With no groups declared, each folder is one, and every test that earns is worth the same.
fn equal_shares(by_group: &BTreeMap<String, Vec<Test>>) -> Vec<GroupSpec> {
    let earning =
        |name: &str| if earns_by_default(name, by_group) { by_group[name].len() as f64 } else { 0.0 };
    let share = FULL_MARKS / by_group.keys().map(|name| earning(name)).sum::<f64>();
    let mut specs: Vec<_> = by_group
        .keys()
        .map(|name| GroupSpec {
            name: name.clone(),
            points: Some(share * earning(name)),
            scoring: Some(Scoring::Each),
            ..GroupSpec::default()
        })
        .collect();
    specs.sort_by(|a, b| (a.name != SAMPLE).cmp(&(b.name != SAMPLE)).then(natural_order(&a.name, &b.name)));
    specs
}

/// Checks the declared groups against the folders, puts `sample` first and fills in missing points.
fn complete(mut specs: Vec<GroupSpec>, by_group: &BTreeMap<String, Vec<Test>>) -> Result<Vec<GroupSpec>> {
    if by_group.contains_key(SAMPLE) && !specs.iter().any(|spec| spec.name == SAMPLE) {
        specs.push(GroupSpec { name: SAMPLE.into(), ..GroupSpec::default() });
    }
    specs.sort_by_key(|spec| spec.name != SAMPLE);
    for (group, tests) in by_group {
        let declared = specs.iter().filter(|spec| spec.name == *group).count();
        ensure!(
            declared > 0,
            "test `{}` is in no group; move it, or add a group named `{group}`",
            tests[0].name
        );
        ensure!(declared == 1, "group `{group}` is declared twice; join the two");
    }
    for GroupSpec { name, points, .. } in &mut specs {
        ensure!(
            by_group.contains_key(name),
            "group `{name}` has no tests; put some in tests/{name}/, or remove it"
        );
        if !earns_by_default(name, by_group) {
            points.get_or_insert(0.0);
        }
    }
    share_points(&mut specs)?;
    Ok(specs)
}

/// Groups without points share what the others leave.
pub fn share_points(specs: &mut [GroupSpec]) -> Result<()> {
    let left = (FULL_MARKS - specs.iter().filter_map(|spec| spec.points).sum::<f64>()).max(0.0);
    let sharers = specs.iter().filter(|spec| spec.points.is_none()).count();
    for GroupSpec { name, points, .. } in specs {
        let points = points.get_or_insert(left / sharers as f64);
        ensure!((0.0..=1e6).contains(points), "group `{name}`: give from 0 to 1000000 points");
    }
    Ok(())
}

pub fn add_group(problem: &mut Problem, spec: GroupSpec, mut tests: Vec<Test>) -> Result<()> {
    let earlier = || problem.groups.iter().map(|group| group.name.as_str());
    if let Some(unknown) = spec.requires.iter().find(|name| !earlier().any(|known| known == *name)) {
        let remedy = files::text::suggest(unknown, earlier());
        bail!("group `{}` requires `{unknown}`, which is not a group declared above it; {remedy}", spec.name);
    }
    let scoring = spec.scoring.unwrap_or(Scoring::All);
    tests.sort_by(|a, b| natural_order(&a.name, &b.name));
    let points = spec.points.unwrap_or_default();
    let public = spec.public.unwrap_or(spec.name == SAMPLE);
    let (aggregate, points_each) = match scoring {
        Scoring::All => (Aggregate::Least, points),
        Scoring::Each => (Aggregate::Sum, points / tests.len() as f64),
    };
    let first = problem.tests.len();
    for test in tests {
        let checker_args = problem.checker_args.clone();
        let checker_scores = (points_each > 0.0).then_some(0.0..=points_each);
        problem.tests.push(Test { public, points: points_each, checker_scores, checker_args, ..test });
    }
    problem.groups.push(Group {
        name: spec.name,
        public,
        points,
        aggregate,
        stops_at_failure: scoring == Scoring::All,
        requires: spec.requires,
        members: (first..problem.tests.len()).map(Member::Test).collect(),
        ..Group::default()
    });
    Ok(())
}
