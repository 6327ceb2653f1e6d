//! Writes a problem as an ICPC package: a list of files, which the caller puts in a folder or a zip.

mod data;
mod latex;
mod programs;
mod statement;
mod validator;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use self::programs::Validation;
use super::{Problem, Solution};
use crate::files::{MIB, text};

/// A solution that must time out takes at least this many times the limit; an accepted one, its inverse.
pub const TIME_MARGIN: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    /// 2025-09.
    Current,
    Legacy,
}

pub struct Export<'a> {
    pub problem: &'a Problem,
    pub version: Version,
    /// Whether the groups keep their points. Otherwise the problem is pass-fail.
    pub scoring: bool,
    /// For every language.
    pub seconds: f64,
}

pub enum Content {
    Text(String),
    Copy(PathBuf),
    /// Of the test with this index.
    Input(usize),
    Answer(usize),
}

#[derive(Default)]
pub struct Package {
    pub files: Vec<(String, Content)>,
    /// What the setter should know before passing it on.
    pub notes: Vec<String>,
}

impl Package {
    /// All but the solutions and the statement's pictures. Fails on a feature that the format lacks.
    pub fn of(plan: &Export) -> Result<Self> {
        refuse_lost_features(plan.problem)?;
        let mut package = Self::default();
        let validation = programs::add_output_validator(&mut package, plan)?;
        programs::add_input_validators(&mut package, plan.problem)?;
        data::add(&mut package, plan, &validation)?;
        let titles = statement::add(&mut package, plan)?;
        let metadata = match plan.version {
            Version::Current => current_metadata(plan, &validation, titles),
            Version::Legacy => legacy_metadata(plan, &validation),
        };
        package.add_yaml("problem.yaml", &metadata)?;
        Ok(package)
    }

    /// DOMjudge reads the time limit from these files alone.
    pub fn add_domjudge_limit(&mut self, plan: &Export) {
        self.add(".timelimit", format!("{}\n", plan.seconds));
        let name = text::printable_line(&plan.problem.title).replace(['"', '\\', '$'], "");
        self.add("domjudge-problem.ini", format!("name = \"{name}\"\ntimelimit = {}\n", plan.seconds));
    }

    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) {
        self.files.push((name.into(), Content::Text(text.into())));
    }

    fn add_yaml(&mut self, name: &str, value: &Value) -> Result<()> {
        self.add(name, serde_saphyr::to_string(value)?);
        Ok(())
    }

    pub fn add_picture(&mut self, version: Version, name: &str, path: PathBuf) {
        if !latex::can_show(name) {
            return self.notes.push(format!("LaTeX cannot show {name}, so only problem.html has it"));
        }
        let name = format!("{}/{name}", statement::folder(version));
        if self.files.iter().all(|(known, _)| *known != name) {
            self.files.push((name, Content::Copy(path)));
        }
    }

    /// Adds each solution under the label beside it.
    pub fn add_solutions(&mut self, version: Version, solutions: &[(&Solution, &str)]) -> Result<()> {
        let mut rules = serde_json::Map::new();
        for (solution, label) in solutions {
            programs::add(self, &format!("submissions/{label}"), &solution.program)?;
            // A label in Minos names the first failure, and leaves the later tests open.
            if *label != "accepted" {
                rules.insert((*label).into(), json!({ "permitted": ["AC", "WA", "TLE", "RTE"] }));
            }
        }
        if version == Version::Current && !rules.is_empty() {
            self.add_yaml("submissions/submissions.yaml", &rules.into())?;
        }
        Ok(())
    }
}

fn refuse_lost_features(problem: &Problem) -> Result<()> {
    let tests = || problem.tests.iter();
    for (present, feature) in [
        (problem.kind.suite().is_some(), "a suite of unit tests"),
        (!problem.functions().is_empty(), "functions to call"),
        (
            !matches!(problem.kind, super::Kind::Streams),
            "named files or outputs, in place of the standard streams",
        ),
        (!problem.provided.is_empty(), "files that join a submission"),
        (!problem.build.is_empty(), "its own flags or forbidden names"),
        (problem.limits.processes, "`processes = true`"),
        (
            tests().any(|test| test.exit_status != 0 || test.expected.is_some()),
            "expected files or exit statuses",
        ),
        (
            problem.groups.iter().any(|group| problem.native && !group.requires.is_empty()),
            "groups that require others",
        ),
        (problem.languages.is_some(), "a list of allowed languages"),
        (tests().any(|test| test.files.is_some()), "files that a test gives the submission"),
        (tests().any(|test| !test.program_args.is_empty()), "arguments for the submission"),
        (
            tests().flat_map(|test| test.validator_args.values()).any(|args| !args.is_empty()),
            "validator arguments",
        ),
        (tests().any(|test| test.checker_args != problem.checker_args), "checker flags that differ by test"),
    ] {
        if present {
            bail!("has {feature}, which an export cannot carry over; pass on the problem's own folder");
        }
    }
    ensure!(
        tests().any(|test| !test.is_sample()),
        "has only samples, and a package needs hidden tests; add some outside tests/sample"
    );
    Ok(())
}

fn current_metadata(plan: &Export, validation: &Validation, titles: Value) -> Value {
    let problem = plan.problem;
    let mut kinds = vec![if plan.scoring { "scoring" } else { "pass-fail" }];
    kinds.extend(problem.interactor.as_ref().map(|_| "interactive"));
    kinds.extend(problem.passes.map(|_| "multi-pass"));
    let mut limits = limits(problem, validation);
    if plan.seconds.fract() == 0.0 {
        limits["time_limit"] = (plan.seconds as u64).into();
    } else {
        // The limit must be a multiple of the resolution.
        (limits["time_limit"], limits["time_resolution"]) = (plan.seconds.into(), plan.seconds.into());
    }
    if let Some(passes) = problem.passes {
        limits["validation_passes"] = passes.into();
    }
    json!({
        "problem_format_version": "2025-09",
        "type": if let [only] = kinds[..] { json!(only) } else { json!(kinds) },
        "name": titles,
        "uuid": uuid(problem),
        "limits": limits,
    })
}

fn legacy_metadata(plan: &Export, validation: &Validation) -> Value {
    let problem = plan.problem;
    let mut metadata =
        json!({ "name": problem.title, "uuid": uuid(problem), "limits": limits(problem, validation) });
    // This version has no fixed limit. The usual five times the slowest run would let slow solutions pass.
    metadata["limits"]["time_multiplier"] = TIME_MARGIN.into();
    if validation.is_custom {
        metadata["validation"] =
            if problem.interactor.is_some() { "custom interactive" } else { "custom" }.into();
    }
    if !validation.flags.is_empty() {
        metadata["validator_flags"] = validation.flags.join(" ").into();
    }
    if plan.scoring {
        metadata["type"] = "scoring".into();
        metadata["grading"] = json!({ "show_test_data_groups": true });
    }
    metadata
}

fn limits(problem: &Problem, validation: &Validation) -> Value {
    let limits = &problem.limits;
    let mut stated = json!({ "memory": limits.memory.div_ceil(MIB), "output": limits.output.div_ceil(MIB) });
    if validation.is_custom {
        stated["validation_time"] = limits.tool_time.as_secs().max(1).into();
    }
    stated
}

/// The same at every export, so that an archive knows a new version for the problem that it has.
fn uuid(problem: &Problem) -> String {
    let hash = blake3::hash(format!("{}\n{}", problem.name, problem.title).as_bytes()).to_hex();
    // Version 8 is for ids that are made in a way of one's own.
    format!("{}-{}-8{}-8{}-{}", &hash[..8], &hash[8..12], &hash[12..15], &hash[15..18], &hash[18..30])
}

/// A name with only the characters that the format allows.
fn plain_name(name: &str) -> String {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "_-.".contains(character);
    let plain = name.replace(|character| !is_plain(character), "_");
    if plain.starts_with(|first: char| first.is_ascii_alphanumeric()) { plain } else { format!("x{plain}") }
}
