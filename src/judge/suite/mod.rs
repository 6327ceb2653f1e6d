//! Judges a program on a suite of unit tests.
//!
//! Code under test can read the files of its run. So public cases run in a build that has no hidden
//! case's file, and nothing but verdicts is shown of the other build.

mod discovery;
mod helpers;
mod report;
mod session;

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use anyhow::Result;

pub use discovery::with_cases;

use self::session::{CaseResult, Session};
use super::examine::files_at;
use super::{
    Event, Events, Evidence, Extent, Judgement, Options, Programs, Snapshot, TestResult, schedule, score,
};
use crate::files::text;
use crate::language::suite::{self, Framework};
use crate::language::{Build, Executable, Lack, Program, SourceFile, lexer};
use crate::problem::{Suite, Test, Verdict};

const HIDDEN_BUILD_FAILS: &str =
    "It compiles by itself, but not together with the hidden tests. Check its names and signatures.\n";

/// A suite's files, and a program to join them to.
struct Pairing<'a> {
    programs: &'a Programs,
    suite: &'a Suite,
    program: &'a Program,
    framework: Option<&'static Framework>,
    files: Vec<SourceFile>,
}

impl<'a> Pairing<'a> {
    fn new(programs: &'a Programs, suite: &'a Suite, program: &'a Program) -> Result<Self> {
        let files = files_at(&suite.folder)?;
        let framework = suite.framework.as_ref().map(|name| suite::framework(name, &files)).transpose()?;
        let builder = programs.judge.builder();
        framework.map(|it| it.ensure_installed(builder, &program.language, &files)).transpose()?;
        Ok(Self { programs, suite, program, framework, files })
    }

    /// The files of one of the two builds, and the program with them.
    fn joined(&self, public: bool) -> Result<(Vec<SourceFile>, Program)> {
        let kept = self.files.iter().filter(|file| !public || !self.suite.hidden_files.contains(&file.name));
        let (files, languages) = (Vec::from_iter(kept.cloned()), self.programs.judge.languages());
        let program = match self.framework {
            Some(framework) => framework.join(self.program, &files, languages)?,
            None => self.program.with_command(&files, languages),
        };
        Ok((files, program))
    }

    fn session<'b>(
        &'b self,
        files: &'b [SourceFile],
        executable: &'b Executable,
        time_limit: Duration,
    ) -> Session<'b> {
        Session {
            programs: self.programs,
            suite: self.suite,
            framework: self.framework,
            files,
            executable,
            time_limit,
        }
    }

    /// The errors that the student's files have by themselves.
    fn own_errors(&self) -> Result<Option<(String, Option<Lack>)>> {
        let Some(framework) = self.framework else { return Ok(None) };
        let alone = framework.alone(self.program, &self.files, self.programs.judge.languages())?;
        Ok(match self.programs.judge.builder().build(&alone)? {
            Build::Failed { log, lack } => Some((log, lack)),
            Build::Ready(_) => None,
        })
    }

    /// What the suite uses and the program lacks. `said` is what its failures say, hidden ones too, but
    /// the names come from the accepted solution, so they give nothing away.
    fn missing_names(&self, said: &str) -> Vec<String> {
        let own =
            self.program.files.iter().map(|file| text::decode(&file.bytes)).collect::<Vec<_>>().join("\n");
        let [own, said] = [&*own, said].map(|text| BTreeSet::from_iter(lexer::tokens(text)));
        let missing = self
            .suite
            .expected_names
            .iter()
            .filter(|name| said.contains(&***name) && !own.contains(&***name));
        missing
            .take(10)
            .map(|name| format!("the tests expect `{name}`, which the submission does not define"))
            .collect()
    }
}

pub fn judge(
    problem: &Snapshot,
    suite: &Suite,
    program: &Program,
    options: &Options,
    events: Events,
) -> Result<Judgement> {
    events(Event::Building);
    problem.reading(|_| {
        judge_pairing(problem, &Pairing::new(&problem.programs, suite, program)?, options, events)
    })
}

fn judge_pairing(
    problem: &Snapshot,
    pairing: &Pairing,
    options: &Options,
    events: Events,
) -> Result<Judgement> {
    let (program, tests) = (pairing.program, &problem.problem().tests);
    let time_limit = problem.time_limit_for(&program.language)?;
    let mut judgement = problem.programs.judge.unjudged(problem.problem());
    (judgement.time_limit_ms, judgement.notes) = (time_limit.as_millis() as u64, program.notes.clone());
    let (mut results, mut has_built) = (HashMap::new(), false);
    for public in [true, false] {
        let is_wanted = |index: &usize| options.only.as_ref().is_none_or(|only| only.contains(index));
        let wanted = Vec::from_iter(
            (0..tests.len()).filter(is_wanted).map(|it| &tests[it]).filter(|it| it.public == public),
        );
        if wanted.is_empty() {
            continue;
        }
        let (files, joined) = pairing.joined(public)?;
        let ran = problem.with_build(&joined, |build| match build {
            Build::Ready(executable) => {
                let cases = Vec::from_iter(wanted.iter().filter_map(|test| test.case.as_deref()));
                let stops = options.extent == Extent::FirstFailure;
                let found =
                    pairing.session(&files, executable, time_limit).run(&cases, options.jobs, stops)?;
                let result =
                    |test: &&Test| Some(test_result(test, found.get(test.case.as_ref()?)?, executable));
                Ok(Ok(Vec::from_iter(wanted.iter().filter_map(result))))
            }
            Build::Failed { log, lack } => Ok(Err((log.clone(), lack.clone()))),
        })?;
        has_built |= ran.is_ok();
        let ran = ran.unwrap_or_else(|(log, lack)| {
            *if public { &mut judgement.compile_log } else { &mut judgement.hidden_log } = log;
            judgement.lack = judgement.lack.take().or(lack);
            let message = "the submission does not compile together with this case";
            wanted.iter().map(|test| TestResult::of(test, Verdict::Rte, message.into())).collect()
        });
        results.extend(ran.into_iter().map(|result| (result.name.clone(), result)));
    }
    let traces = results.values().filter_map(|result| result.evidence.as_ref()?.trace.as_deref());
    let said = Vec::from_iter(traces.chain([&*judgement.compile_log, &judgement.hidden_log])).join("\n");
    judgement.notes.extend(pairing.missing_names(&said));

    // A script has no build, so a syntax error shows only in that no case passes.
    let is_script =
        problem.programs.judge.languages().get(&program.language)?.family == crate::language::Family::Python;
    let all_crash = !results.is_empty() && results.values().all(|result| result.verdict == Verdict::Rte);
    let may_be_broken = !judgement.hidden_log.is_empty() || is_script && all_crash;
    if may_be_broken && judgement.compile_log.is_empty() {
        match pairing.own_errors()? {
            Some((log, lack)) => {
                (judgement.compile_log, judgement.lack, has_built) = (log, lack, has_built && !is_script)
            }
            None if !judgement.hidden_log.is_empty() => judgement.compile_log = HIDDEN_BUILD_FAILS.into(),
            None => {}
        }
    }
    if !has_built && !results.is_empty() {
        return Ok(Judgement { verdict: Verdict::Ce, ..judgement });
    }
    let only = Some((0..tests.len()).filter(|&index| results.contains_key(&tests[index].name)).collect());
    let options = Options { jobs: 1, only, ..options.clone() };
    let taken = schedule::run_each(problem, &options, events, |test, _| Ok(results[&test.name].clone()));
    score::add_up(&mut judgement, problem.problem(), taken);
    let lacks =
        judgement.lack.take().into_iter().chain(judgement.tests.iter().filter_map(|test| test.lack.clone()));
    judgement.lack = lacks.into_iter().find(|lack| !problem.problem().expects(&lack.cause));
    if !judgement.is_solved() {
        judgement.lack = judgement.lack.or_else(|| program.lack.clone());
    }
    Ok(judgement)
}

fn test_result(test: &Test, case: &CaseResult, executable: &Executable) -> TestResult {
    let passed = case.verdict == Verdict::Ac;
    TestResult {
        score: case.share * test.points,
        cpu_ms: case.cpu_ms,
        wall_ms: case.cpu_ms,
        memory_kib: case.memory_kib,
        lack: executable.lack_in_case(&case.trace).filter(|_| case.verdict == Verdict::Rte),
        evidence: (!passed)
            .then(|| Evidence { trace: Some(case.trace.clone()), ..Evidence::default() }.into()),
        ..TestResult::of(test, case.verdict, case.message.clone())
    }
}
