//! `[input]` and `[functions]`, and the groups' tests that Minos chooses from them.

use std::collections::BTreeMap;

use anyhow::{Context, Error, Result, bail, ensure};

use super::spec::{GroupSpec, Spec};
use crate::files;
use crate::problem::{Chosen, Described, Narrowing, Problem, Recipe, Test, Typed};

const MOST_CHOSEN: usize = 10_000;
/// How many tests a problem gets that has a description and no test.
const USUAL_COUNT: usize = 30;

pub fn of(spec: &Spec) -> Result<Option<Described>> {
    let typed = match (&spec.input, spec.functions.is_empty()) {
        (None, true) => return Ok(None),
        (Some(input), true) => Typed::Input(input.clone()),
        (None, false) => Typed::Functions(spec.functions.clone()),
        (Some(_), false) => bail!("a function's parameters describe its input; remove [input]"),
    };
    ensure!(spec.suite.is_none(), "a suite has its own cases; remove [input] and [functions]");
    Described::try_from(typed).map(Some).map_err(Error::msg)
}

/// The group of a problem that has a description, but neither a test nor a group.
pub fn usual_group(name: &str) -> GroupSpec {
    GroupSpec {
        name: name.into(),
        generate: Some(USUAL_COUNT),
        scoring: Some(super::spec::Scoring::Each),
        ..GroupSpec::default()
    }
}

/// Adds the tests that a group asks for, and holds all its tests to its bounds.
pub fn add_tests(tests: &mut BTreeMap<String, Test>, group: &GroupSpec, problem: &Problem) -> Result<()> {
    let narrowing = Narrowing { values: group.values.clone(), functions: group.functions.clone() };
    if narrowing.is_empty() && group.generate.is_none() {
        return Ok(());
    }
    let described = problem
        .description
        .as_ref()
        .context("`generate` and `values` need a description; add [input] or [functions]")?;
    let narrowed = described.narrowed(&narrowing).map_err(Error::msg)?;
    if let Some(count) = group.generate {
        ensure!(
            (1..=MOST_CHOSEN).contains(&count),
            "`generate` is out of range; choose from 1 to {MOST_CHOSEN}"
        );
        narrowed.ensure_can_generate().map_err(Error::msg)?;
        let is_plain = files::archive::safe_name(&group.name).is_ok_and(|safe| safe == group.name);
        ensure!(
            is_plain && !group.name.contains('/') && !files::is_ignored(&group.name),
            "cannot name a folder; rename it"
        );
        for index in 0..count {
            let name = format!("{}/auto-{:02}", group.name, index + 1);
            let test = tests.entry(name.clone()).or_insert_with(|| Test { name, ..Test::default() });
            let (stored, chosen) = (group.stored.unwrap_or(true), Some(Chosen { index, count }));
            test.recipe = Some(Recipe { stored, chosen, ..Recipe::default() });
            test.answer.take_if(|_| test.input.is_none());
        }
    }
    let members = tests.values_mut().filter(|test| super::groups::group_of(test) == group.name);
    members.for_each(|test| test.narrowing.clone_from(&narrowing));
    Ok(())
}

/// The section for the statement, in Markdown.
pub fn limits(problem: &Problem) -> Result<String> {
    let Some(described) = &problem.description else { return Ok(String::new()) };
    let whole = described.limits();
    let mut section = if whole.is_empty() { whole.clone() } else { format!("## Limits\n\n{whole}") };
    for group in &problem.groups {
        let Some(test) = group.tests().first().map(|&index| &problem.tests[index]) else { continue };
        let narrowed = described.narrowed(&test.narrowing).map_err(Error::msg)?.limits();
        let own = Vec::from_iter(
            narrowed.lines().filter(|line| !whole.lines().any(|known| known == *line)).map(str::trim),
        );
        if !own.is_empty() {
            section += &format!("\nIn the group `{}`:\n\n{}\n", group.name, own.join("\n"));
        }
    }
    Ok(section)
}
