//! The kind of task, and the files that the teacher provides. A key that would have no effect is refused.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::groups;
use super::spec::{GroupSpec, Scoring, Spec, Submit, SuiteSpec};
use crate::files;
use crate::problem::{Checker, Kind, Problem, Suite, SuiteCase};

pub fn of_io(spec: &Spec, problem: &Problem) -> Result<Kind> {
    let io = &spec.io;
    for name in [&io.input, &io.output, &io.outputs].into_iter().flatten() {
        let is_plain = files::archive::safe_name(name).is_ok_and(|safe| safe == *name) && !name.contains('/');
        ensure!(
            is_plain && !name.is_empty(),
            "`{name}` under [io] is not a file's name; write one like sum.in"
        );
    }
    let has_files = io.input.is_some() || io.output.is_some();
    let kind = if !spec.functions.is_empty() {
        let has_io = has_files || io.submit == Some(Submit::Outputs) || io.outputs.is_some();
        let has_exchange =
            problem.interactor.is_some() || problem.passes.is_some() || problem.model.is_some();
        ensure!(
            !has_io && !has_exchange,
            "a function is called directly; remove [io], [model], `interactor` and `passes`"
        );
        Kind::Functions
    } else if io.submit == Some(Submit::Outputs) {
        ensure!(!has_files, "an output-only task runs no program; remove `input` and `output` under [io]");
        let has_place = io.outputs.as_ref().is_none_or(|pattern| pattern.contains("{}"));
        ensure!(has_place, "`outputs` needs `{{}}` for the test's name; write one like output_{{}}.txt");
        Kind::outputs(io.outputs.as_deref())
    } else {
        ensure!(io.outputs.is_none(), "`outputs` has no effect; add `submit = \"outputs\"`, or remove it");
        if has_files {
            Kind::Files { input: io.input.clone(), output: io.output.clone() }
        } else {
            Kind::Streams
        }
    };
    let is_exchange = problem.interactor.is_some() || problem.passes.is_some();
    ensure!(
        matches!(kind, Kind::Streams) || !is_exchange && spec.suite.is_none(),
        "[io] has no effect with an interactor, passes or a suite; remove it"
    );
    Ok(kind)
}

pub fn provided(root: &Path) -> Result<BTreeMap<String, Vec<PathBuf>>> {
    let by_language = |path: PathBuf| {
        ensure!(
            path.is_dir(),
            "{}: is for no language; move it into provided/all/ or provided/LANG/",
            path.display()
        );
        Ok((files::name_of(&path), vec![path]))
    };
    files::children(&root.join("provided"))?.into_iter().map(by_language).collect()
}

/// The groups stay empty until a run on the accepted solution has listed the cases.
pub fn with_suite(
    mut problem: Problem,
    root: &Path,
    spec: SuiteSpec,
    mut groups: Vec<GroupSpec>,
) -> Result<Problem> {
    let folder = root.join("suite");
    ensure!(!files::descendants(&folder)?.is_empty(), "suite/ holds no file; put the test files there");
    ensure!(
        spec.framework.is_some() == spec.command.is_empty(),
        "[suite] needs either `framework` or `command`; give exactly one"
    );
    ensure!(
        !spec.run_disabled || spec.command.is_empty(),
        "`run_disabled` has no effect on a `command`; remove it"
    );
    let has_programs =
        problem.generator.is_some() || problem.solver.is_some() || !problem.validators.is_empty();
    if has_programs || problem.model.is_some() || !matches!(problem.checker, Checker::Tokens) {
        bail!("a suite checks its own cases; remove [programs], [checker] and [model]");
    }
    let has_spare_group = groups.iter().all(|group| !group.cases.is_empty());
    for (index, group) in groups.iter().enumerate() {
        let name = &group.name;
        let is_generated =
            group.generate.is_some() || !group.values.is_empty() || !group.functions.is_empty();
        ensure!(
            group.tests.is_empty() && !is_generated,
            "group `{name}` has generator calls; in a suite, list its `cases`"
        );
        ensure!(
            groups[..index].iter().all(|it| it.name != *name),
            "group `{name}` is declared twice; join the two"
        );
    }
    groups::share_points(&mut groups)?;
    if has_spare_group {
        let names = ["tests".to_owned()].into_iter().chain((2..).map(|number| format!("tests-{number}")));
        let name = names.into_iter().find(|name| groups.iter().all(|group| group.name != *name));
        groups.push(GroupSpec {
            name: name.unwrap_or_default(),
            scoring: Some(Scoring::Each),
            ..GroupSpec::default()
        });
        groups::share_points(&mut groups)?;
    }
    let SuiteSpec { framework, command, run_disabled, exclude, cases } = spec;
    let patterns = groups.iter().map(|group| group.cases.clone()).collect();
    let suite = Suite {
        folder,
        framework,
        command,
        run_disabled,
        exclude,
        patterns,
        has_spare_group,
        ..Suite::default()
    };
    for group in groups {
        groups::add_group(&mut problem, group, Vec::new())?;
    }
    // All cases run in one go, so there is nothing to save by stopping.
    problem.groups.iter_mut().for_each(|group| group.stops_at_failure = false);
    match cases {
        Some(cases) => {
            let cases = Vec::from_iter(cases.into_iter().map(|id| SuiteCase::new(id, Vec::new())));
            let is_public = |group: &crate::problem::Group| group.public || group.members.is_empty();
            let listed = suite.with_cases(&problem, &cases)?;
            ensure!(
                listed.groups.iter().all(is_public),
                "with `cases` under [suite], Minos cannot tell which files to hide; remove it, or make every group public"
            );
            Ok(listed)
        }
        None => Ok(Problem { kind: Kind::Suite(suite.into()), ..problem }),
    }
}
