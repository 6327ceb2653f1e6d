//! `minos stress`

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use serde::Serialize;

use super::flags::{self, Jobs, ProblemArg, Sandboxing, Seed, SourceArgs};
use super::progress::Progress;
use super::{Status, output};
use crate::author::save::{Destination, Saved};
use crate::base::Blame;
use crate::files::text;
use crate::judge::shrink::{self, Counterexample, Findings, Search};
use crate::judge::{Event, Programs, Snapshot};
use crate::language::Submission;
use crate::problem::Verdict;
use crate::report::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArg,
    #[command(flatten)]
    source: SourceArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// The most time to spend searching and shrinking, such as 5s or 2m
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = budget)]
    budget: Duration,
    /// Add the failing input to the problem as a test
    #[arg(long)]
    save: bool,
    /// The group that --save adds to [default: the first whose bounds the input meets]
    #[arg(long, value_name = "NAME", requires = "save")]
    group: Option<String>,
    /// Neither use nor show hidden tests, so that the result may go to a student
    #[arg(long)]
    no_hidden_tests: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

fn budget(typed: &str) -> Result<Duration> {
    let budget = flags::budget(typed)?;
    ensure!(!budget.is_zero(), "give more than 0s");
    Ok(budget)
}

enum SearchEnd {
    Searched(Box<Snapshot>, Box<Findings>),
    NotCompiled { log: String },
}

#[derive(Default, Serialize)]
struct Json<'a> {
    found: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<Verdict>,
    #[serde(flatten)]
    case: Option<JsonCase<'a>>,
    tried: usize,
    untried_tests: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    compile_log: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize)]
struct JsonCase<'a> {
    input: &'a str,
    output: &'a str,
    expected: &'a str,
    message: &'a str,
    hints: &'a [String],
    stderr: &'a str,
    transcript: &'a str,
    /// False if `output` or `expected` is only the start of a longer text.
    complete: bool,
    origin: &'a str,
    minimal: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let problem = args.seed.load(&args.problem.problem)?;
    let destination = args.save.then(|| Destination::new(&problem, args.group.as_deref())).transpose()?;
    let submission = args.source.read()?;
    let judge = args.sandboxing.judge()?;
    judge.hide(&args.source.source);
    match search(&args, &judge.programs(problem), &submission) {
        Ok(SearchEnd::Searched(problem, findings)) => {
            report(&args, &problem.programs, &findings)?;
            let Some(found) = &findings.counterexample else { return Ok(Status::Success) };
            match destination.map(|it| it.add(&problem, "stress", &found.input)).transpose()? {
                Some(Saved::As(name)) => output::note(&format!("saved as test {name}")),
                Some(Saved::Already(name)) => output::note(&format!("not saved: test {name} has this input")),
                None => {}
            }
            Ok(Status::Rejected)
        }
        Ok(SearchEnd::NotCompiled { log }) => {
            match args.json {
                true => output::json(&Json {
                    verdict: Some(Verdict::Ce),
                    compile_log: Some(&log),
                    ..Json::default()
                })?,
                false => output::print(&terminal::compile_error(&log))?,
            }
            Ok(Status::Rejected)
        }
        Err(error) if Blame::of(&error).has_no_verdict() => Err(args.source.named_in(error)),
        Err(error) => {
            match args.json {
                true => output::json(&Json {
                    verdict: Some(Verdict::Je),
                    error: Some(format!("{error:#}")),
                    ..Json::default()
                })?,
                false => output::print(&terminal::judge_error())?,
            }
            Err(error)
        }
    }
}

fn search(args: &Args, programs: &Programs, submission: &Submission) -> Result<SearchEnd> {
    let progress = Progress::new();
    let problem = programs.snapshot(&|event| progress.follow(event))?;
    progress.follow(Event::Building);
    let search = Search {
        first: &[],
        budget: args.budget,
        jobs: args.jobs.count(),
        hidden_tests: !args.no_hidden_tests,
        progress: &|stage| progress.doing(&describe(stage)),
        ..Search::default()
    };
    let mut findings = match shrink::explain(&problem, &problem.examine(submission)?, &search)? {
        Ok(findings) => findings,
        Err(log) => return Ok(SearchEnd::NotCompiled { log }),
    };
    if let Some(found) = findings.counterexample.as_mut().filter(|_| search.hidden_tests) {
        found.result.reveal();
    }
    Ok(SearchEnd::Searched(problem.into(), findings.into()))
}

fn describe(stage: shrink::Progress) -> String {
    match stage {
        shrink::Progress::Searching { tried } => format!("searching: {} tried", text::count(tried, "input")),
        shrink::Progress::Shrinking { bytes } => format!("shrinking an input of {}", ByteSize(bytes)),
        shrink::Progress::Confirming => "running it again, to be sure".into(),
    }
}

fn report(args: &Args, programs: &Programs, findings: &Findings) -> Result<()> {
    let Findings { tried, untried_tests, unrepeated, .. } = *findings;
    let found = findings.counterexample.as_ref();
    if args.json {
        let (verdict, case) =
            (found.map(|it| it.result.verdict), found.and_then(|it| json_case(it, findings)));
        output::json(&Json {
            found: found.is_some(),
            verdict,
            case,
            tried,
            untried_tests,
            ..Json::default()
        })?;
    } else {
        let scene = found.and_then(|found| programs.model().scene(&found.result));
        output::print(&terminal::findings(findings, shrink::can_shrink(programs), scene.as_deref()))?;
    }
    if found.is_none() && untried_tests > 0 {
        let tests = text::count(untried_tests, "test");
        output::warning(&format!("the time ran out with {tests} untried; raise --budget"));
    }
    if found.is_none() && unrepeated > 0 {
        let inputs = text::count(unrepeated, "input");
        output::warning(&format!("{inputs} failed, but passed when run again; {}", shrink::UNSTEADY_CAUSES));
    }
    Ok(())
}

fn json_case<'a>(found: &'a Counterexample, findings: &'a Findings) -> Option<JsonCase<'a>> {
    let seen = found.result.evidence.as_ref()?;
    Some(JsonCase {
        input: &found.input,
        output: &seen.output.text,
        expected: &seen.expected.text,
        message: &found.result.message,
        hints: &found.result.hints,
        stderr: &seen.stderr,
        transcript: &seen.transcript,
        complete: seen.output.complete && seen.expected.complete,
        origin: &findings.origin,
        minimal: findings.minimal,
    })
}

/// The command that stresses a submission with the settings that it was judged under, ready to paste.
pub fn command(
    problem: &ProblemArg,
    source: &SourceArgs,
    seed: &Seed,
    sandboxing: &Sandboxing,
) -> Result<String> {
    let path = |path: &Path| {
        let path = path.to_string_lossy();
        if path.starts_with('-') { format!("./{path}") } else { path.into_owned() }
    };
    let mut words = vec!["minos".into(), "stress".into(), path(&problem.problem), path(&source.source)];
    let flags = [
        ("--lang", &source.reading.lang),
        ("--entry", &source.reading.entry),
        ("--encoding", &source.encoding.encoding),
        ("--seed", &seed.seed),
    ];
    for (flag, value) in flags {
        match value {
            Some(value) if value.starts_with('-') => words.push(format!("{flag}={value}")),
            Some(value) => words.extend([flag.into(), value.clone()]),
            None => {}
        }
    }
    words.extend(sandboxing.no_sandbox.then(|| "--no-sandbox".into()));
    Ok(shlex::try_join(words.iter().map(String::as_str))?)
}
