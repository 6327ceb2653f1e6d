//! Turns the folders of `data/` into groups, by each of the format's three ways to score.

use anyhow::{Context, Result, bail, ensure};

use super::data::{Folder, Item};
use super::metadata::Metadata;
use super::settings::Grader;
use crate::problem::package::unsupported;
use crate::problem::{Aggregate, FULL_MARKS, Group, Member, PassesIf, Test};

/// Also sets each test's points.
pub fn groups(data: &Folder, metadata: &Metadata, tests: &mut [Test]) -> Result<Vec<Group>> {
    let has_grader = metadata.legacy || data.any(&|folder| folder.settings.grader != Grader::default());
    let mut groups = match metadata.scoring {
        false => pass_fail(data, tests)?,
        true if has_grader => by_grader(data, metadata, tests),
        true => by_aggregation(data, tests)?,
    };
    for group in &mut groups {
        group.public = group.tests().iter().all(|&index| tests[index].public);
    }
    Ok(groups)
}

fn flat_group(folder: &Folder, points: f64, aggregate: Aggregate, tests: &mut [Test]) -> Group {
    let indices = folder.tests();
    let each = if aggregate == Aggregate::Sum { points / indices.len() as f64 } else { points };
    indices.iter().for_each(|&index| tests[index].points = each);
    Group {
        name: folder.name.clone(),
        points,
        aggregate,
        stops_at_failure: aggregate == Aggregate::Least,
        members: indices.into_iter().map(Member::Test).collect(),
        ..Group::default()
    }
}

fn pass_fail(data: &Folder, tests: &mut [Test]) -> Result<Vec<Group>> {
    for flag in ["always_accept", "accept_if_any_accepted", "ignore_sample"] {
        if data.any(&|folder| folder.settings.grader.has(flag)) {
            return Err(unsupported(&format!("the grader flag `{flag}` in a pass-fail problem")));
        }
    }
    let mut groups: Vec<Group> = Vec::new();
    let last = data.folders().count();
    for (number, folder) in (1..).zip(data.folders()) {
        let points = if number == last { FULL_MARKS } else { 0.0 };
        let requires = groups.iter().map(|group| group.name.clone()).collect();
        groups.push(Group { requires, ..flat_group(folder, points, Aggregate::Least, tests) });
    }
    Ok(groups)
}

fn by_grader(data: &Folder, metadata: &Metadata, tests: &mut [Test]) -> Vec<Group> {
    let mut whole = Group { name: "all".into(), ..graded(data, metadata, tests) };
    if data.settings.grader.has("ignore_sample") {
        // What is left is the one group `secret`, so the way to combine groups no longer matters.
        (whole.aggregate, whole.stops_at_failure) = (Aggregate::Sum, false);
        if let [Member::Group(sample), _] = &mut whole.members[..] {
            sample.points = 0.0;
        }
    }
    split(whole).into_iter().flat_map(split).collect()
}

fn graded(folder: &Folder, metadata: &Metadata, tests: &mut [Test]) -> Group {
    let grader = &folder.settings.grader;
    let (least, most) = grader.range.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
    let (mut members, mut points) = (Vec::new(), Vec::new());
    for item in &folder.items {
        match item {
            Item::Test(index) => {
                let test = &mut tests[*index];
                test.points = grader.accept_score.unwrap_or(1.0);
                test.checker_scores = (metadata.validator_scores && most > 0.0).then_some(least..=most);
                points.push(if metadata.validator_scores && most.is_finite() { most } else { test.points });
                members.push(Member::Test(*index));
            }
            Item::Folder(inner) => {
                let group = graded(inner, metadata, tests);
                points.push(group.points);
                members.push(Member::Group(group));
            }
        }
    }
    let (aggregate, passes_if) = modes(grader);
    Group {
        name: folder.name.clone(),
        points: aggregate.of(&points).min(most),
        aggregate,
        stops_at_failure: grader.continues != Some(true),
        passes_if,
        members,
        ..Group::default()
    }
}

/// Of flags that conflict, the last one counts.
fn modes(grader: &Grader) -> (Aggregate, PassesIf) {
    let otherwise =
        if grader.has("accept_if_any_accepted") { PassesIf::AnyPasses } else { PassesIf::AllPass };
    let (mut aggregate, mut passes_if) = (Aggregate::Sum, otherwise);
    for flag in &grader.flags {
        match flag.as_str() {
            "sum" => aggregate = Aggregate::Sum,
            "avg" => aggregate = Aggregate::Mean,
            "min" => aggregate = Aggregate::Least,
            "max" => aggregate = Aggregate::Greatest,
            "always_accept" => passes_if = PassesIf::Always,
            "worst_error" | "first_error" | "no_errors" => passes_if = otherwise,
            _ => {}
        }
    }
    (aggregate, passes_if)
}

/// A group's subgroups in its place, where they score the same: people want to see each subtask.
fn split(group: Group) -> Vec<Group> {
    let inner = group.subgroups();
    let adds_up = (inner.iter().map(|inner| inner.points).sum::<f64>() - group.points).abs() < 1e-6;
    let stop_is_plain =
        !group.stops_at_failure || inner.iter().rev().skip(1).all(|inner| passes_only_whole(inner));
    let is_sum = group.aggregate == Aggregate::Sum && inner.len() == group.members.len();
    if !(is_sum && stop_is_plain && (adds_up || group.name == "all")) {
        return vec![group];
    }
    let mut requires = group.requires.clone();
    let mut parts = Vec::new();
    for part in inner {
        parts.push(Group { requires: [&requires[..], &part.requires].concat(), ..part.clone() });
        requires.extend(group.stops_at_failure.then(|| part.name.clone()));
    }
    parts
}

fn passes_only_whole(group: &Group) -> bool {
    group.passes_if == PassesIf::AllPass && group.subgroups().into_iter().all(passes_only_whole)
}

fn by_aggregation(data: &Folder, tests: &mut [Test]) -> Result<Vec<Group>> {
    let mut groups = Vec::new();
    for folder in data.folders() {
        match folder.name.as_str() {
            "sample" => groups.push(flat_group(folder, 0.0, Aggregate::Least, tests)),
            _ => groups.extend(split(secret(folder, tests)?)),
        }
    }
    let names: Vec<&String> = groups.iter().map(|group| &group.name).collect();
    for (position, group) in groups.iter().enumerate() {
        // A package may ask for its samples to pass and have none.
        if let Some(name) =
            group.requires.iter().find(|name| *name != "sample" && !names[..position].contains(name))
        {
            bail!(
                "data/{}: `require_pass` names `{name}`, which is not an earlier group; correct it",
                group.name
            );
        }
    }
    Ok(groups)
}

fn secret(folder: &Folder, tests: &mut [Test]) -> Result<Group> {
    let points = folder.settings.aggregation.max_score.unwrap_or(FULL_MARKS);
    let whole = aggregated(folder, points, "sum", tests)?;
    if !folder.folders().any(|inner| inner.configured)
        || folder.settings.aggregation.mode.as_deref() == Some("pass-fail")
    {
        return Ok(whole);
    }
    ensure!(
        folder.folders().count() == folder.items.len(),
        "data/secret: holds both tests and groups; move the tests into a group"
    );
    let (mut members, mut all_points, mut requires) = (Vec::new(), Vec::new(), whole.requires.clone());
    for inner in folder.folders() {
        let points = inner.settings.aggregation.max_score.with_context(|| {
            format!("data/{}: has no `max_score`; add it to the group's test_group.yaml", inner.name)
        })?;
        let group = aggregated(inner, points, "pass-fail", tests)?;
        // With `min`, one group that earns nothing settles the score, and so the whole needs the samples.
        requires.extend(
            group
                .requires
                .iter()
                .filter(|name| *name == "sample" && whole.aggregate != Aggregate::Sum)
                .cloned(),
        );
        all_points.push(points);
        members.push(Member::Group(group));
    }
    Ok(Group { points: whole.aggregate.of(&all_points), members, requires, stops_at_failure: false, ..whole })
}

fn aggregated(folder: &Folder, points: f64, usual_mode: &str, tests: &mut [Test]) -> Result<Group> {
    let settings = &folder.settings.aggregation;
    let (aggregate, takes_scores) = match settings.mode.as_deref().unwrap_or(usual_mode) {
        "pass-fail" => (Aggregate::Least, false),
        "min" => (Aggregate::Least, true),
        "sum" => (Aggregate::Sum, true),
        other => bail!("data/{}: `score_aggregation` is `{other}`; write pass-fail, sum or min", folder.name),
    };
    let group =
        Group { requires: settings.require_pass.clone(), ..flat_group(folder, points, aggregate, tests) };
    for index in group.tests() {
        tests[index].checker_scores = takes_scores.then_some(0.0..=tests[index].points);
    }
    Ok(group)
}
