//! `testdata.yaml`, `test_group.yaml` and a test's own YAML, each on top of what it inherits.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::yaml::{self, Map};
use crate::problem::package::unsupported;

pub const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];
const REMARKS: [&str; 6] = [
    "hint",
    "description",
    "input_visualizer_args",
    "output_visualizer_args",
    "answer_validator_args",
    "answer_validator_flags",
];

#[derive(Clone, Default)]
pub struct Settings {
    pub checker_args: Vec<String>,
    pub validator_args: BTreeMap<String, Vec<String>>,
    pub program_args: Vec<String>,
    pub full_feedback: Option<bool>,
    pub grader: Grader,
    pub aggregation: Aggregation,
}

/// The legacy way to score. Subgroups inherit it.
#[derive(Clone, Default, PartialEq)]
pub struct Grader {
    pub continues: Option<bool>,
    pub flags: Vec<String>,
    pub accept_score: Option<f64>,
    pub range: Option<(f64, f64)>,
}

/// The 2025-09 way to score. Nothing inherits it.
#[derive(Clone, Default)]
pub struct Aggregation {
    pub max_score: Option<f64>,
    pub mode: Option<String>,
    pub require_pass: Vec<String>,
}

impl Settings {
    /// These settings, as the files at `paths` change them.
    pub fn amended(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut settings = Self { aggregation: Aggregation::default(), ..self.clone() };
        for path in paths {
            let keys = Map::read(path.as_ref())?;
            settings.amend(keys).with_context(|| path.as_ref().display().to_string())?;
        }
        Ok(settings)
    }

    fn amend(&mut self, mut keys: Map) -> Result<()> {
        if let Some(args) = keys.value("output_validator_args").or(keys.value("output_validator_flags")) {
            self.checker_args = by_validator(args).into_values().next().unwrap_or_default();
        }
        if let Some(args) = keys.value("input_validator_args").or(keys.value("input_validator_flags")) {
            self.validator_args = by_validator(args);
        }
        if let Some(args) = keys.words("args") {
            self.program_args = args;
        }
        self.full_feedback = keys.take("full_feedback")?.or(self.full_feedback);
        self.grader.amend(&mut keys)?;
        self.aggregation.amend(&mut keys)?;
        keys.finish(&REMARKS)
    }
}

/// Arguments for every validator are kept under the empty name.
fn by_validator(args: Value) -> BTreeMap<String, Vec<String>> {
    match &args {
        Value::Object(one) if one.contains_key("flags") => {
            [(one.get("name").map(yaml::scalar).unwrap_or_default(), yaml::words(&one["flags"]))].into()
        }
        Value::Object(named) => named.iter().map(|(name, args)| (name.clone(), yaml::words(args))).collect(),
        shared => [(String::new(), yaml::words(shared))].into(),
    }
}

impl Grader {
    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|known| known == flag)
    }

    fn amend(&mut self, keys: &mut Map) -> Result<()> {
        if keys.value("grading").is_some_and(|grading| grading != "default") {
            return Err(unsupported("custom graders (`grading: custom`)"));
        }
        if keys.number("reject_score")?.is_some_and(|score| score != 0.0) {
            return Err(unsupported("points for a rejected test (`reject_score`)"));
        }
        match keys.take::<String>("on_reject")?.as_deref() {
            None => {}
            Some(choice @ ("break" | "continue")) => self.continues = Some(choice == "continue"),
            Some(other) => bail!("`on_reject` is `{other}`; write `break` or `continue`"),
        }
        if let Some(flags) = keys.words("grader_flags") {
            self.flags = flags;
        }
        self.accept_score = keys.number("accept_score")?.or(self.accept_score);
        if let Some(ends) = keys.words("range") {
            let ends: Vec<Option<f64>> = ends.iter().map(|end| end.parse().ok()).collect();
            let [Some(least), Some(most)] = ends[..] else { bail!("`range` is not two numbers; correct it") };
            self.range = Some((least, most));
        }
        Ok(())
    }
}

impl Aggregation {
    fn amend(&mut self, keys: &mut Map) -> Result<()> {
        // Drafts of the format kept these under `scoring`, with shorter names.
        let mut draft = keys.map("scoring")?;
        keys.0.extend(draft.value("score").map(|score| ("max_score".to_owned(), score)));
        if keys.0.get("max_score").is_some_and(|score| score == "unbounded") {
            return Err(unsupported("scores with no maximum (`max_score: unbounded`)"));
        }
        self.max_score = keys.number("max_score")?.or(self.max_score);
        self.mode = keys.take("score_aggregation")?.or(draft.take("aggregation")?).or(self.mode.take());
        self.require_pass
            .extend(keys.words("require_pass").or(draft.words("require_pass")).into_iter().flatten());
        draft.finish(&[])
    }
}
