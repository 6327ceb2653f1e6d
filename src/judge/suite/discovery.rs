//! Lists a suite's cases by a run on the accepted solution, which must pass them all.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::Pairing;
use super::helpers::{self, Withheld};
use crate::base::parallel::cores;
use crate::files::stamp::Stamps;
use crate::files::{self, GIB, atomic, text};
use crate::judge::snapshot::copy;
use crate::judge::{Event, Events, Programs, examine, submission_of};
use crate::language::suite::is_framework_source;
use crate::language::{self, Build, Executable, Program, lexer};
use crate::problem::{MOST_TESTS, Problem, Solution, Suite, SuiteCase, TimeLimit, Verdict};

const FILE: &str = "cases.json";
const CORRECT: &str = "correct one of them";

#[derive(Serialize, Deserialize)]
struct Found {
    cases: Vec<SuiteCase>,
    /// The files of hidden cases, also of those that are skipped or excluded, and what no public case uses.
    hidden_files: BTreeSet<String>,
    expected_names: Vec<String>,
}

/// The problem with one test for each case.
pub fn with_cases(programs: &Programs, suite: &Suite, events: Events) -> Result<Problem> {
    let problem = &*programs.problem;
    let accepted = problem.solutions.iter().find(|solution| solution.is_accepted()).with_context(|| {
        format!(
            "{}: a suite's cases are listed by a run on a right solution; put one in solutions/accepted/",
            problem.name
        )
    })?;
    let own = files::named_descendants(&accepted.program.path)?.into_iter().map(|(_, path)| path);
    let stamps = Stamps::take(&Vec::from_iter(copy::files_of(problem)?.into_iter().chain(own)))?;
    let key = stamps.key.clone().with(env!("CARGO_PKG_VERSION")).with(serde_json::to_vec(problem)?);
    let entry = programs.judge.cache().get_or_make("cases", &key, |folder: &Path| {
        events(Event::Timing);
        stamps.wait_until_reliable();
        atomic::write(&folder.join(FILE), serde_json::to_vec(&find(programs, suite, accepted)?)?)
    });
    // Whatever is wrong, it is not with the files of the student who is being judged.
    let entry =
        entry.map_err(|cause| anyhow::anyhow!("{}/suite, on {}: {cause:#}", problem.name, accepted.name))?;
    let Found { cases, hidden_files, expected_names } =
        serde_json::from_slice(&files::read(&entry.path().join(FILE), GIB)?)?;
    Suite { hidden_files, expected_names, ..suite.clone() }
        .with_cases(problem, &cases)
        .with_context(|| problem.name.clone())
}

fn built(programs: &Programs, program: &Program, advice: &str) -> Result<Executable> {
    match programs.judge.builder().build(program)? {
        Build::Ready(executable) => Ok(executable),
        Build::Failed { log, .. } => bail!("does not compile{advice}\n{log}"),
    }
}

fn find(programs: &Programs, suite: &Suite, accepted: &Solution) -> Result<Found> {
    let (problem, languages) = (&*programs.problem, programs.judge.languages());
    let program = examine::examine(languages, problem, &submission_of(&accepted.program)?)?;
    let (TimeLimit::Given(limit) | TimeLimit::Derived { step: limit, .. }) = problem.limits.time;
    let limit = programs.multiplied(limit, &program.language)?;
    let pairing = Pairing::new(programs, suite, &program)?;
    let (files, joined) = pairing.joined(false)?;
    let cases = pairing.session(&files, &built(programs, &joined, &format!("; {CORRECT}"))?, limit).list()?;
    ensure!(cases.len() <= MOST_TESTS, "has more than {MOST_TESTS} cases; keep fewer");
    ensure!(!cases.is_empty(), "has no case; check its `framework`, and the names of its files");

    let (excluded, kept): (Vec<_>, Vec<_>) = cases.into_iter().partition(|case| suite.excludes(&case.id));
    let is_idle = |file: &String| kept.iter().all(|case| !case.files.contains(file));
    let hidden_files = excluded.into_iter().flat_map(|case| case.files).filter(is_idle).collect();
    let mut cases = kept;
    ensure!(!cases.is_empty(), "`exclude` leaves no case; correct it");
    let split = Suite { hidden_files, ..suite.clone() }.with_cases(problem, &cases)?;
    let mut divided = split.kind.suite().unwrap_or(suite).clone();
    let has_both = split.tests.iter().any(|test| test.public) && !divided.hidden_files.is_empty();
    let withheld = has_both.then(|| helpers::withheld(&divided.hidden_files, &pairing.files, &cases));
    let Withheld { files, doubtful, is_listed } = withheld.unwrap_or_default();
    divided.hidden_files.extend(files);
    let doubt = doubtful.map(|name| {
        format!(
            "no test names suite/{name}, so it may be a secret. Name it, or a folder that is theirs alone, in the \
             file of the cases that use it; a comment will do. If students may read it, move it to provided/"
        )
    });
    if let Some(doubt) = doubt.as_ref().filter(|_| is_listed) {
        bail!("public cases list a folder, and {doubt}");
    }
    let pairing = Pairing { suite: &divided, ..pairing };
    let mut skipped = BTreeSet::new();
    for (public, with) in [(true, " without the hidden cases' files"), (false, "")] {
        let tests = split.tests.iter().filter(|test| test.public == public);
        let wanted = Vec::from_iter(tests.filter_map(|test| test.case.as_deref()));
        if wanted.is_empty() {
            continue;
        }
        let with = if pairing.suite.hidden_files.is_empty() { "" } else { with };
        let (files, joined) = pairing.joined(public)?;
        let correct = doubt.as_deref().filter(|_| public).unwrap_or(CORRECT);
        let executable = built(programs, &joined, &format!("{with}; {correct}"))?;
        let results = pairing.session(&files, &executable, limit).run(&wanted, cores(), true)?;
        for (case, result) in wanted.iter().filter_map(|case| Some((case, results.get(*case)?))) {
            let remedy = match executable.lack_in_case(&result.trace) {
                _ if result.verdict == Verdict::Tle => "raise `time`",
                Some(lack) if lack.cause == "process" => "set `processes = true` under [limits]",
                _ => correct,
            };
            ensure!(
                result.verdict == Verdict::Ac || result.was_skipped,
                "{case} gets {}{with}: {}; {remedy}, or list the case under `exclude`\n{}",
                result.verdict,
                result.message,
                text::printable(&result.trace)
            );
            skipped.extend(result.was_skipped.then(|| (*case).to_owned()));
        }
    }
    cases.retain(|case| !skipped.contains(&case.id));
    ensure!(!cases.is_empty(), "skips every case; set `run_disabled = true`");

    let family = languages.get(&program.language)?.family;
    let code_of = |files: &mut dyn Iterator<Item = &language::SourceFile>| -> String {
        let sources = files.filter(|file| languages.is_source(&file.name) && !is_framework_source(file));
        sources.map(|file| lexer::code_only(&text::decode(&file.bytes), family) + "\n").collect()
    };
    let own = code_of(&mut program.files.iter().filter(|file| !program.provided.contains(&file.name)));
    let tests = code_of(&mut pairing.files.iter());
    let used: BTreeSet<&str> = lexer::tokens(&tests).collect();
    let expected_names =
        language::defined_in(&own).intersection(&used).map(|name| (*name).to_owned()).collect();
    Ok(Found { cases, hidden_files: pairing.suite.hidden_files.clone(), expected_names })
}
