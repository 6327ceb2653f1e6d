//! `problem.yaml`, and the two files in which DOMjudge keeps a time limit.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::yaml::{self, Map};
use crate::files::{GIB, KIB, MIB, text};
use crate::problem::package::unsupported;
use crate::problem::{Limits, MOST_PASSES, TimeLimit};

const CREDITS: [&str; 14] = [
    "uuid",
    "version",
    "author",
    "authors",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "embargo-until",
    "keywords",
    "allow_file_writing",
    "metadata",
];
const GUARANTEES: [&str; 4] =
    ["time_safety_margin", "compilation_time", "compilation_memory", "validation_output"];

#[derive(Default)]
pub struct Metadata {
    pub legacy: bool,
    pub title: Option<String>,
    pub scoring: bool,
    pub interactive: bool,
    pub submit_answer: bool,
    pub passes: Option<u32>,
    /// What a legacy package says of its output validator; a newer one has the folder or not.
    pub custom_validator: bool,
    pub validator_scores: bool,
    pub validator_flags: Vec<String>,
    pub limits: Limits,
    /// In the format's own codes.
    pub languages: Option<Vec<String>>,
    /// By `NAME` and `NAME.VARIANT`.
    pub constants: BTreeMap<String, String>,
}

pub fn read(root: &Path) -> Result<Metadata> {
    let path = root.join(super::SPEC);
    let (keys, ini) = (Map::read(&path)?, domjudge_settings(root)?);
    let mut metadata = parse(keys, &ini).with_context(|| path.display().to_string())?;
    metadata.title = metadata.title.or_else(|| ini.get("name").cloned());
    for (key, usual) in [("special_compare", "compare"), ("special_run", "run")] {
        if ini.get(key).is_none_or(|name| name.is_empty() || name == usual) {
            continue;
        }
        // DOMjudge exports the program that it names as the package's validator.
        let is_here = ["output_validators", "output_validator"].iter().any(|it| root.join(it).is_dir());
        if !is_here || key == "special_run" && !metadata.interactive && metadata.passes.is_none() {
            let feature = format!("`{key}`, which names a program outside the package");
            bail!("{}: {}", root.join(super::DOMJUDGE_SPEC).display(), unsupported(&feature));
        }
        metadata.custom_validator = true;
    }
    Ok(metadata)
}

fn parse(mut keys: Map, ini: &BTreeMap<String, String>) -> Result<Metadata> {
    let legacy = match keys.value("problem_format_version").as_ref().map(yaml::scalar).as_deref() {
        None | Some("legacy" | "legacy-icpc" | "icpc-legacy") => true,
        Some("2023-07" | "2023-07-draft" | "2025-09" | "2025-09-draft" | "draft") => false,
        Some(other) => return Err(unsupported(&format!("the format version `{other}`"))),
    };
    let mut metadata = Metadata { legacy, validator_scores: !legacy, ..Metadata::default() };
    for word in [keys.words("type"), keys.words("validation")].into_iter().flatten().flatten() {
        match word.as_str() {
            "pass-fail" | "default" => {}
            "scoring" => metadata.scoring = true,
            "interactive" => metadata.interactive = true,
            "submit-answer" => metadata.submit_answer = true,
            "multi-pass" => metadata.passes = Some(2),
            "custom" => metadata.custom_validator = true,
            "score" => metadata.validator_scores = true,
            other => return Err(unsupported(&format!("problems of the type `{other}`"))),
        }
    }
    for key in ["grading", "scoring"] {
        if keys.map(key)?.value("objective").is_some_and(|objective| objective != "max") {
            return Err(unsupported("scores where less is better (`objective: min`)"));
        }
    }
    let mut limits = keys.map("limits")?;
    let passes = limits.take::<u32>("validation_passes")?;
    ensure!(
        passes.is_none_or(|passes| passes <= MOST_PASSES),
        "`validation_passes` is above {MOST_PASSES}; lower it"
    );
    metadata.passes = metadata.passes.map(|usual| passes.unwrap_or(usual));
    metadata.limits = parse_limits(limits, legacy, ini.get("timelimit")).context("`limits`")?;
    metadata.title = keys.value("name").and_then(|name| title(&name));
    metadata.validator_flags = keys.words("validator_flags").unwrap_or_default();
    metadata.languages = keys.words("languages").filter(|languages| languages != &["all"]);
    metadata.constants = constants(keys.map("constants")?);
    keys.finish(&CREDITS)?;
    Ok(metadata)
}

fn title(name: &Value) -> Option<String> {
    match name {
        Value::Object(by_language) => by_language.get("en").or(by_language.values().next()).map(yaml::scalar),
        plain => Some(yaml::scalar(plain)),
    }
}

fn parse_limits(mut keys: Map, legacy: bool, domjudge_time: Option<&String>) -> Result<Limits> {
    let seconds =
        |seconds: f64| Duration::try_from_secs_f64(seconds).context("a time is out of range; correct it");
    let domjudge_time = domjudge_time.map(|time| {
        time.parse::<f64>()
            .ok()
            .with_context(|| format!("`{time}` in .timelimit or the .ini is not seconds; correct it"))
    });
    let factor =
        keys.number("time_multiplier")?.or(keys.map("time_multipliers")?.number("ac_to_time_limit")?);
    let factor = factor.unwrap_or(if legacy { 5.0 } else { 2.0 });
    ensure!(factor > 0.0 && factor <= 1e4, "the time multiplier is out of range; choose from 1 to 10000");
    let step = seconds(keys.number("time_resolution")?.unwrap_or(1.0))?;
    let time = match keys.number("time_limit")?.or(domjudge_time.transpose()?) {
        Some(given) => TimeLimit::Given(seconds(given)?),
        None => TimeLimit::Derived { factor, step },
    };
    let mut size =
        |key: &str, unit: u64| keys.number(key).map(|size| size.map(|size| (size * unit as f64) as u64));
    let limits = Limits {
        time,
        memory: size("memory", MIB)?.unwrap_or(2 * GIB),
        output: size("output", MIB)?.unwrap_or(8 * MIB),
        code: size("code", KIB)?,
        time_multipliers: false,
        processes: false,
        tool_memory: size("validation_memory", MIB)?.unwrap_or(0).clamp(2 * GIB, 64 * GIB),
        tool_time: seconds(keys.number("validation_time")?.unwrap_or(60.0).clamp(1.0, 3600.0))?,
    };
    keys.finish(&GUARANTEES)?;
    limits.checked()
}

fn constants(declared: Map) -> BTreeMap<String, String> {
    let mut constants = BTreeMap::new();
    for (name, value) in declared.0 {
        let variants = if value.is_object() { value } else { serde_json::json!({ "value": value }) };
        for (variant, value) in variants.as_object().into_iter().flatten() {
            constants.insert(format!("{name}.{variant}"), yaml::scalar(value));
        }
        constants.insert(name, yaml::scalar(&variants["value"]));
    }
    constants
}

/// The `key = value` lines of `domjudge-problem.ini`, with `.timelimit` as `timelimit`.
fn domjudge_settings(root: &Path) -> Result<BTreeMap<String, String>> {
    let read = |name: &str| root.join(name).exists().then(|| text::read(&root.join(name), MIB)).transpose();
    let mut settings = BTreeMap::new();
    for (key, value) in
        read(super::DOMJUDGE_SPEC)?.unwrap_or_default().lines().filter_map(|line| line.split_once('='))
    {
        let (key, value) = (key.trim(), value.trim().trim_matches(['"', '\'']));
        settings.insert(key.to_owned(), value.to_owned());
    }
    settings.extend(read(".timelimit")?.map(|seconds| ("timelimit".to_owned(), seconds.trim().to_owned())));
    Ok(settings)
}
