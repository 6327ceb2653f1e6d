//! Hashes of what makes a problem behave as it does. They name cached tests and stored judgements.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;

use super::own_model::REFERENCE;
use super::{Prepared, Tools, program};
use crate::files::cache::Key;
use crate::files::embedded;
use crate::problem::{Checker, ModelCode, Program};

/// Stands for the bundled models.
static REFERENCE_KEY: LazyLock<String> =
    LazyLock::new(|| Key::new().with_files(&embedded::files(&REFERENCE)).hex());

impl Prepared {
    /// A hash of all in the problem that can change a judgement.
    pub fn fingerprint(&self) -> Result<String> {
        let problem = self.problem();
        let rules = (self.time_limit, &problem.limits, &problem.groups, problem.passes, &problem.languages);
        let mut key = self.tools.checker_key()?.with(format!("{rules:?}"));
        for (test, case) in problem.tests.iter().zip(&self.cases) {
            let settings = (
                &test.name,
                test.public,
                test.points,
                &test.checker_scores,
                &test.checker_args,
                &test.program_args,
            );
            key = key.with(format!("{settings:?}")).with(case.input.hash()?).with(case.answer.hash()?);
            key = test.files.as_deref().into_iter().try_fold(key, with_folder)?;
        }
        for (language, folder) in &problem.included {
            key = with_folder(key.with(language), folder)?;
        }
        Ok(key.hex())
    }
}

impl Tools {
    /// A hash of all that makes `program`, or else the model, behave as it does.
    pub(super) fn key_of(&self, program: Option<&Program>) -> Result<Key> {
        if let Some(program) = program {
            return Ok(Key::new().with(self.built(program)?.key()));
        }
        let Some(model) = &self.problem.model else { return Ok(Key::new()) };
        let key = Key::new().with(&*REFERENCE_KEY).with(&model.name).with_all(&model.options);
        match &model.code {
            ModelCode::Bundled(_) => Ok(key),
            ModelCode::File(path) => Ok(key.with(self.own_model(path)?.key())),
        }
    }

    pub(super) fn checker_key(&self) -> Result<Key> {
        if let Some(key) = self.key_of_checker_built_elsewhere()? {
            return Ok(key);
        }
        let checker = match &self.problem.checker {
            Checker::Program(program) => self.key_of(Some(program))?,
            Checker::Path => self.key_of(None)?,
            built_in => Key::new().with(format!("{built_in:?}")),
        };
        let interactor =
            self.problem.interactor.as_ref().map(|program| self.key_of(Some(program))).transpose()?;
        Ok(checker.with_all(interactor.map(|key| key.hex())))
    }

    /// A hash of the checker's sources, where other machines build what this one cannot.
    fn key_of_checker_built_elsewhere(&self) -> Result<Option<Key>> {
        let is_installed = |language: &String| self.judge.builder.toolchain(language).is_ok();
        if !self.judge.delegates || self.languages_to_check().iter().all(is_installed) {
            return Ok(None);
        }
        let mut key = Key::new().with_all(self.problem.model.iter().flat_map(|model| &model.options));
        for program in self.checking_programs() {
            key = key.with(format!("{:?}", (&program.language, &program.entry, program.protocol)));
            key = program
                .resources
                .iter()
                .chain([&program.path])
                .try_fold(key, |key, it| with_folder(key, it))?;
        }
        Ok(Some(key))
    }
}

fn with_folder(key: Key, folder: &Path) -> Result<Key> {
    Ok(key.with_files(&program::files_at(folder)?))
}
