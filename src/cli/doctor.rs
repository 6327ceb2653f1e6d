//! `minos doctor`

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::{Status, output};
use crate::base::Blame;
use crate::base::parallel::{cores, map_in_parallel};
use crate::files::cache::Cache;
use crate::files::text;
use crate::language::{Builder, Language, Languages, suite};
use crate::report::terminal::style::{BAD, FAINT, GOOD, STRONG, WARN, paint};
use crate::sandbox::{Isolation, LevelReport, Sandbox};

#[derive(clap::Args)]
pub struct Args {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Findings {
    /// The level that judging uses; none if it cannot start.
    isolation: Option<Isolation>,
    isolation_error: Option<String>,
    levels: Vec<LevelReport>,
    languages: Vec<Checkup>,
    frameworks: Vec<FrameworkCheckup>,
    languages_file: Option<String>,
    cache: String,
}

#[derive(Serialize)]
struct Checkup {
    id: String,
    name: String,
    status: Health,
    version: Option<String>,
    path: Option<String>,
    time_allowance: f64,
    /// What is wrong, and how to fix it.
    message: Option<String>,
}

#[derive(Serialize)]
struct FrameworkCheckup {
    id: &'static str,
    name: &'static str,
    status: Health,
    message: Option<String>,
}

impl Health {
    fn of(failure: Option<&anyhow::Error>) -> Self {
        match failure.map(Blame::of) {
            None => Self::Ok,
            Some(Blame::Machine) => Self::Missing,
            Some(_) => Self::Broken,
        }
    }

    fn label(self) -> String {
        match self {
            Self::Ok => paint(GOOD, "ok     "),
            Self::Missing => paint(WARN, "missing"),
            Self::Broken => paint(BAD, "broken "),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Health {
    Ok,
    Missing,
    Broken,
}

pub fn run(args: Args) -> Result<Status> {
    let findings = examine()?;
    if args.json {
        output::json(&findings)?;
    } else {
        output::print(&describe(&findings))?;
    }
    // Few machines need every language, so a missing one is no failure.
    let is_broken = findings.languages.iter().any(|language| language.status == Health::Broken);
    Ok(if findings.isolation.is_none() || is_broken { Status::Rejected } else { Status::Success })
}

fn examine() -> Result<Findings> {
    let (sandbox, isolation_error) = match Sandbox::open(false) {
        Ok(sandbox) => (sandbox, None),
        // The self-tests can be trusted, and still tell which languages work.
        Err(error) => (Sandbox::open(true)?, Some(format!("{error:#}"))),
    };
    let isolation = isolation_error.is_none().then(|| sandbox.isolation());
    let cache = Cache::open()?;
    let builder = Builder::new(Languages::load()?, Arc::new(sandbox), cache.clone());
    Ok(Findings {
        isolation,
        isolation_error,
        levels: Sandbox::survey(),
        languages: map_in_parallel(builder.languages().all(), cores(), |language| check(&builder, language)),
        frameworks: map_in_parallel(&Vec::from_iter(suite::frameworks()), cores(), |&framework| {
            let failure = framework.ensure_installed(&builder, &framework.languages[0], &[]).err();
            let (status, message) = (Health::of(failure.as_ref()), failure.map(|error| format!("{error:#}")));
            FrameworkCheckup { id: &framework.name, name: framework.title(), status, message }
        }),
        languages_file: Languages::user_file().map(|path| path.display().to_string()),
        cache: cache.root().display().to_string(),
    })
}

fn check(builder: &Builder, language: &Language) -> Checkup {
    let (toolchain, failure) = match builder.toolchain(&language.id) {
        Ok(toolchain) => (Some(toolchain), builder.self_test(&language.id).err()),
        Err(error) => (None, Some(error)),
    };
    Checkup {
        id: language.id.clone(),
        name: language.name.clone(),
        status: Health::of(failure.as_ref()),
        version: toolchain.as_ref().map(|toolchain| toolchain.version.clone()),
        path: toolchain.map(|toolchain| toolchain.program.display().to_string()),
        time_allowance: language.time_allowance,
        message: failure.map(|error| format!("{error:#}")),
    }
}

fn describe(findings: &Findings) -> String {
    let mut lines = vec![paint(STRONG, "Sandbox")];
    lines.extend(findings.levels.iter().flat_map(|level| describe_level(level, findings.isolation)));
    // A failure of every level is told above; what is left is a slip in `MINOS_ISOLATION`.
    let works = |level: &LevelReport| level.works && level.isolation != Isolation::None;
    if findings.levels.iter().any(works) {
        lines.extend(findings.isolation_error.iter().map(|error| format!("  {}", paint(BAD, error))));
    }
    lines.push(format!("\n{}", paint(STRONG, "Languages")));
    lines.extend(findings.languages.iter().flat_map(describe_language));
    lines.extend(findings.languages_file.iter().map(|path| paint(FAINT, &format!("  as changed by {path}"))));
    lines.push(format!("\n{}", paint(STRONG, "Test frameworks")));
    lines.extend(findings.frameworks.iter().map(|FrameworkCheckup { id, name, status, message }| {
        format!("  {id:12}{}  {}", status.label(), text::printable_line(message.as_deref().unwrap_or(name)))
    }));
    lines.push(format!("\n{}\n  {}\n", paint(STRONG, "Cache"), text::printable_line(&findings.cache)));
    lines.join("\n")
}

fn describe_level(level: &LevelReport, in_use: Option<Isolation>) -> Vec<String> {
    let is_used = in_use == Some(level.isolation);
    let state = match level.isolation {
        _ if is_used => paint(GOOD, "in use"),
        _ if !level.works => paint(WARN, "does not work"),
        Isolation::None => paint(FAINT, "only with --no-sandbox"),
        _ => paint(FAINT, "works"),
    };
    let causes = level.cause.iter().map(|cause| format!("cause: {cause}"));
    let remedies = level.remedy.iter().map(|remedy| format!("to get it: {remedy}"));
    let weaknesses =
        level.weaknesses.iter().filter(|_| is_used).map(|weakness| format!("weaker: {weakness}"));
    let details = causes.chain(remedies).chain(weaknesses).map(|detail| indented(&detail));
    [format!("  {:12}{state}", level.isolation)].into_iter().chain(details).collect()
}

fn describe_language(language: &Checkup) -> Vec<String> {
    let state = language.status.label();
    let about = language.version.as_ref().or(language.message.as_ref()).map_or("", String::as_str);
    let heading =
        format!("  {:12}{state}  {}", text::printable_line(&language.id), text::printable_line(about));
    let details =
        language.message.iter().filter(|_| language.version.is_some()).flat_map(|message| message.lines());
    [heading].into_iter().chain(details.map(indented)).collect()
}

fn indented(line: &str) -> String {
    format!("{:14}{}", "", text::printable_line(line))
}
