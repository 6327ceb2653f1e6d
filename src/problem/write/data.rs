//! The tests and their groups, named so that the format's alphabetical order is the order of judging.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::programs::Validation;
use super::{Content, Export, Package, Version, plain_name};
use crate::problem::{Aggregate, Group, Problem, round_points};

pub fn add(package: &mut Package, plan: &Export, validation: &Validation) -> Result<()> {
    let problem = plan.problem;
    let samples: Vec<usize> =
        (0..problem.tests.len()).filter(|&test| problem.tests[test].is_sample()).collect();
    add_tests(package, problem, "data/sample", &samples);
    let secret_tests = |group: &Group| {
        group.tests().into_iter().filter(|&test| !problem.tests[test].is_sample()).collect::<Vec<_>>()
    };
    let groups: Vec<&Group> = problem.groups.iter().filter(|group| !secret_tests(group).is_empty()).collect();
    let folders = in_order(groups.iter().map(|group| group.name.as_str()));
    let mut settings = vec![("data/secret".to_owned(), json!({}))];
    for (group, folder) in groups.iter().zip(folders) {
        let folder = if groups.len() == 1 && !plan.scoring {
            "data/secret".into()
        } else {
            format!("data/secret/{folder}")
        };
        add_tests(package, problem, &folder, &secret_tests(group));
        if plan.scoring {
            settings.push((folder, group_scoring(plan, group, validation)?));
        }
    }
    if !samples.is_empty() {
        settings.push(("data/sample".into(), json!({})));
    }
    if plan.scoring {
        add_total_scoring(plan, &groups, &mut settings)?;
    } else if groups.len() > 1 || groups.iter().any(|group| group.aggregate == Aggregate::Sum) {
        package.notes.push("the package is pass-fail; --scoring keeps the groups' points".into());
    }
    for (folder, mut settings) in settings {
        let file = if plan.version == Version::Current { "test_group.yaml" } else { "testdata.yaml" };
        if plan.version == Version::Current && !validation.flags.is_empty() {
            settings["output_validator_args"] = json!(validation.flags);
        }
        if settings != json!({}) {
            package.add_yaml(&format!("{folder}/{file}"), &settings)?;
        }
    }
    Ok(())
}

fn add_tests(package: &mut Package, problem: &Problem, folder: &str, tests: &[usize]) {
    let own_name = |&test: &usize| {
        let name = problem.tests[test].name.as_str();
        name.split_once('/').map_or(name, |(_, name)| name)
    };
    for (&test, name) in tests.iter().zip(in_order(tests.iter().map(own_name))) {
        package.files.push((format!("{folder}/{name}.in"), Content::Input(test)));
        package.files.push((format!("{folder}/{name}.ans"), Content::Answer(test)));
    }
}

/// Plain names, numbered unless they already sort in this order, with a file's ending and without.
fn in_order<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names: Vec<String> = names.map(|name| plain_name(name).replace('.', "_")).collect();
    let precedes = |a: &String, b: &String| a < b && format!("{a}.") < format!("{b}.");
    if names.is_sorted_by(precedes) && !names.iter().any(|name| name == "test_group") {
        return names;
    }
    let digits = names.len().to_string().len();
    names.iter().zip(1..).map(|(name, number)| format!("{number:0digits$}-{name}")).collect()
}

fn group_scoring(plan: &Export, group: &Group, validation: &Validation) -> Result<Value> {
    let (name, points) = (&group.name, round_points(group.points));
    let is_sum = group.aggregate == Aggregate::Sum;
    let share = if is_sum { group.points / group.members.len() as f64 } else { group.points };
    let has_equal_shares =
        group.tests().iter().all(|&test| round_points(plan.problem.tests[test].points - share) == 0.0);
    ensure!(
        (is_sum || group.aggregate == Aggregate::Least)
            && has_equal_shares
            && group.subgroups().is_empty()
            && group.requires.is_empty(),
        "scores the group `{name}` by nested, uneven or dependent rules, which an export cannot carry over; \
         leave out --scoring"
    );
    if plan.version == Version::Legacy {
        return Ok(json!({
            "on_reject": if is_sum { "continue" } else { "break" },
            "grader_flags": if is_sum { "sum first_error accept_if_any_accepted" } else { "min" },
            "accept_score": share,
            "range": format!("0 {points}"),
        }));
    }
    ensure!(
        points.fract() == 0.0,
        "gives the group `{name}` {points} points, and the format takes whole numbers; set its `points`"
    );
    let aggregation = match (is_sum, validation.gives_scores) {
        (true, _) => "sum",
        (false, true) => "min",
        (false, false) => "pass-fail",
    };
    Ok(json!({ "max_score": points as u64, "score_aggregation": aggregation }))
}

/// Fills in the settings of `data/secret`, which come first, and those around it.
fn add_total_scoring(plan: &Export, groups: &[&Group], settings: &mut Vec<(String, Value)>) -> Result<()> {
    let total = round_points(groups.iter().map(|group| group.points).sum());
    ensure!(
        total == round_points(plan.problem.max_score()),
        "gives points for the samples, which the format cannot; declare its groups, or leave out --scoring"
    );
    if plan.version == Version::Current {
        settings[0].1 = json!({ "max_score": total as u64, "score_aggregation": "sum" });
        return Ok(());
    }
    let range = format!("0 {total}");
    settings[0].1 = json!({ "grader_flags": "sum first_error accept_if_any_accepted", "range": range });
    if let Some((_, sample)) = settings.iter_mut().find(|(folder, _)| folder == "data/sample") {
        *sample = json!({ "grader_flags": "first_error", "accept_score": 0, "range": "0 0" });
    }
    let flags = if plan.problem.tests.iter().any(|test| test.is_sample()) { "ignore_sample" } else { "sum" };
    settings.push(("data".into(), json!({ "on_reject": "continue", "grader_flags": flags, "range": range })));
    Ok(())
}
