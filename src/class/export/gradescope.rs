//! A Gradescope autograder: the zip, which carries this very binary, and what that binary does there.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::{Blame, Fault};
use crate::class::assignment::Credit;
use crate::class::credit;
use crate::class::grade::round;
use crate::class::output::explain::{Explanation, GroupRow, Terms};
use crate::files::archive::{self, NamedFile};
use crate::files::{self, atomic};
use crate::judge::{Access, Judge, Judgement, Options, Snapshot, shrink};
use crate::language::{Program, Source};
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
    /// The problem's folder. Its name is random, so that a program cannot `stat` the answers.
    pub folder: String,
}

pub fn write(problem: &Problem, settings: Settings, out: &Path) -> Result<()> {
    problem.ensure_complete()?;
    let copy = tempfile::tempdir()?;
    let folder = format!("problem-{}", files::random_name());
    problem.copy_to(&copy.path().join(&folder))?;
    let packed =
        |name: String, path: &Path| Ok(NamedFile::new(name, files::read(path, problem::TEST_FILE_LIMIT)?));
    let own = [
        Ok(NamedFile::new("setup.sh", include_str!("setup.sh"))),
        Ok(NamedFile::new("run_autograder", include_str!("run_autograder.sh"))),
        Ok(NamedFile::new(SETTINGS, toml::to_string(&Settings { format: FORMAT, folder, ..settings })?)),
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
    let mut problem = problem::load(&root.join("source").join(&settings.folder))?;
    problem.name = "problem".into();
    if let Some(seed) = &settings.seed {
        problem.reseed(seed)?;
    }
    let problem = judge.snapshot(problem, &|_| ())?;
    let judge_submission = || -> Result<(Judgement, Program)> {
        let source =
            Source::read(&root.join("submission")).map_err(|cause| Fault::files(format!("{cause:#}")))?;
        let program = problem.examine(&source.into())?;
        // One test at a time, as a container's share of its cores is unknown.
        let options = Options { reader: Some(Access::PublicTests), ..Options::default() };
        Ok((judge.judge_examined(&problem, &program, &options, &|_| ())?, program))
    };
    let results = match judge_submission() {
        Err(cause) if Blame::of(&cause) == Blame::Files => {
            json!({ "score": 0, "output": format!("Not judged: {cause}") })
        }
        Err(cause) => return Err(cause).context("add the language's package to setup.sh"),
        Ok((judgement, _)) if judgement.verdict == Verdict::Je => {
            bail!("{}", judgement.error.unwrap_or_default())
        }
        Ok((judgement, program)) => {
            let search = shrink::Search {
                budget: SHRINK_BUDGET,
                jobs: crate::base::parallel::cores(),
                ..Default::default()
            };
            // The score stands whether or not the search works.
            let findings = shrink::can_explain(&problem.programs, &judgement, false)
                .then(|| shrink::explain(&problem, &program, &search).ok()?.ok());
            results(&problem, &judgement, findings.flatten().as_ref().map(|it| it.counterexample.as_ref()))?
        }
    };
    atomic::write(&root.join("results/results.json"), serde_json::to_vec_pretty(&results)?)
}

fn results(
    snapshot: &Snapshot,
    judgement: &Judgement,
    search: Option<Option<&shrink::Counterexample>>,
) -> Result<Value> {
    let terms = Terms { snapshot, weight: FULL_MARKS, credit: Credit::Group, access: Access::PublicTests };
    let (problem, explanation) = (snapshot.problem(), Explanation::new(judgement, search, &terms));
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
