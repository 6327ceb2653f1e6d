//! A Gradescope autograder: the zip, which carries this very binary, and what that binary does there.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::class::assignment::Credit;
use crate::class::grade::round;
use crate::class::output::explain::{Explanation, GroupRow, Terms};
use crate::class::{credit, plan};
use crate::files::archive::{self, NamedFile};
use crate::files::{self, atomic};
use crate::judge::{self, Judge, Judgement, Options, shrink};
use crate::language::{Source, Submission, Unjudgeable};
use crate::problem::{self, FULL_MARKS, Problem, Verdict};

const SETTINGS: &str = "autograder.toml";
const FORMAT: u32 = 1;
const SHRINK_BUDGET: Duration = Duration::from_secs(5);

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub format: u32,
    pub seed: Option<String>,
    pub no_sandbox: bool,
}

pub fn write(problem: &Problem, settings: Settings, out: &Path) -> Result<()> {
    problem.ensure_complete()?;
    let copy = tempfile::tempdir()?;
    problem.copy_to(&copy.path().join("problem"))?;
    let packed =
        |name: String, path: &Path| Ok(NamedFile::new(name, files::read(path, problem::TEST_FILE_LIMIT)?));
    let own = [
        Ok(NamedFile::new("setup.sh", include_str!("setup.sh"))),
        Ok(NamedFile::new("run_autograder", include_str!("run_autograder.sh"))),
        Ok(NamedFile::new(SETTINGS, toml::to_string(&Settings { format: FORMAT, ..settings })?)),
        packed("minos".into(), &std::env::current_exe()?),
    ];
    let copied = files::descendants(copy.path())?
        .into_iter()
        .map(|path| packed(files::relative(&path, copy.path()), &path));
    archive::write_zip(out, own.into_iter().chain(copied))
}

/// Judges `submission/` below `root`. After a fault there are no results, which Gradescope reports as
/// the autograder's failure rather than as a zero.
pub fn autograde(root: &Path) -> Result<()> {
    let settings: Settings = files::spec::read(&root.join("source").join(SETTINGS), FORMAT)?;
    let judge = Judge::open(settings.no_sandbox)?;
    judge.hide(root);
    let mut problem = problem::load(&root.join("source/problem"))?;
    if let Some(seed) = &settings.seed {
        problem.reseed(seed)?;
    }
    let problem = judge.prepare(problem, &|_| ())?;
    let judge_submission = || -> Result<(Judgement, Submission)> {
        let source =
            Source::read(&root.join("submission")).map_err(|cause| Unjudgeable(format!("{cause:#}")))?;
        let submission = Submission::from(source);
        // One test at a time, as a container's share of its cores is unknown.
        Ok((judge.judge(&problem, &submission, &Options::default(), &|_| ())?, submission))
    };
    let results = match judge_submission() {
        Err(cause) if cause.is::<Unjudgeable>() => {
            json!({ "score": 0, "output": format!("Not judged: {}", plan::without_flags(&cause.to_string())) })
        }
        Err(cause) => return Err(cause).context("add the language's package to setup.sh"),
        Ok((judgement, _)) if judgement.verdict == Verdict::Je => {
            bail!("{}", judgement.error.unwrap_or_default())
        }
        Ok((judgement, submission)) => {
            let search = shrink::Search { budget: SHRINK_BUDGET, jobs: judge::cores(), ..Default::default() };
            // The score stands whether or not the search works.
            let found = shrink::can_explain(&problem.tools, &judgement)
                .then(|| shrink::explain(&problem, &submission, &search));
            let found = found.and_then(Result::ok).flatten();
            results(problem.problem(), &judgement, found.as_ref())?
        }
    };
    atomic::write(&root.join("results/results.json"), serde_json::to_vec_pretty(&results)?)
}

fn results(
    problem: &Problem,
    judgement: &Judgement,
    found: Option<&shrink::Counterexample>,
) -> Result<Value> {
    let terms = Terms { problem, weight: FULL_MARKS, credit: Credit::Group, show_hidden: false };
    let explanation = Explanation::new(judgement, found.map(|found| &found.result), &terms);
    let test = |group: &GroupRow| {
        json!({
            "name": group.name,
            "score": round(group.score),
            "max_score": round(group.max_score),
            "status": if group.verdict == Some(Verdict::Ac) { "passed" } else { "failed" },
            "output": group.verdict.map_or_else(|| group.tests.clone(), |verdict| format!("{}: {}", verdict.words(), group.tests)),
            "visibility": "visible",
        })
    };
    let verdict = format!("Verdict: {}", judgement.verdict.words());
    Ok(json!({
        "score": round(FULL_MARKS * credit::share(problem, judgement, terms.credit)?),
        "output": std::iter::once(verdict).chain(explanation.details()).collect::<Vec<_>>().join("\n\n"),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": explanation.groups.iter().map(test).collect::<Vec<_>>(),
    }))
}
