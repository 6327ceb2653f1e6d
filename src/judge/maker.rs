//! Each test as an input and an answer, read from its files or made by the problem's programs.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bytesize::ByteSize;

use super::programs::role;
use super::{Data, clean};
use crate::files::cache::Key;
use crate::files::{self, text};
use crate::problem::{Checker, JuryProgram, Recipe, TEST_FILE_LIMIT, Test};

#[derive(Clone, Debug)]
pub struct Case {
    pub input: Data,
    pub answer: Data,
}

/// A sample as a statement shows it.
pub struct Sample {
    pub name: String,
    pub input: String,
    pub output: String,
    /// The two in full, however long.
    pub whole: Case,
}

role! {
    /// A problem's generator, validators and solver.
    Maker
}

impl Maker<'_> {
    pub fn case(&self, test: &Test) -> Result<Case> {
        let make = || {
            let input = match (&test.input, &test.recipe) {
                (Some(path), _) => self.test_file(path)?,
                (None, Some(Recipe { chosen: Some(chosen), .. })) => self.chosen_input(test, *chosen)?,
                (None, Some(recipe)) => self.generated_input(test, recipe)?,
                // It has arguments instead, or is a case of a suite.
                (None, None) => "".into(),
            };
            let answer = match &test.answer {
                Some(path) => self.test_file(path)?,
                None if matches!(self.problem.checker, Checker::Interactor) || !self.can_solve() => "".into(),
                None => self.solved_answer(test, &input)?,
            };
            if !self.problem.functions().is_empty() {
                self.ensure_typed(&input, &answer)?;
            }
            anyhow::Ok(Case { input, answer })
        };
        make().with_context(|| format!("{}, test {}", self.problem.name, test.name))
    }

    /// The samples, but not an interactive problem's files, which hold its secrets.
    pub fn samples(&self) -> Result<Vec<Sample>> {
        let plain = self.problem.interactor.is_none() && self.problem.passes.is_none();
        let shown = |test: &&Test| test.is_sample() && (plain || test.shown_input.is_some());
        let sample = |test: &Test| {
            let case = self.case(test)?;
            let input = test.shown_input.clone().map_or(case.input, Data::from);
            let output =
                test.shown_output.clone().map_or(if plain { case.answer } else { "".into() }, Data::from);
            let as_text = |data: &Data| {
                let start = data.excerpt()?;
                anyhow::Ok(text::unix_lines(&start.text) + if start.complete { "" } else { "…\n" })
            };
            let (shown_input, shown_output) = (as_text(&input)?, as_text(&output)?);
            let whole = Case { input, answer: output };
            Ok(Sample { name: test.name.clone(), input: shown_input, output: shown_output, whole })
        };
        self.problem.tests.iter().filter(shown).map(sample).collect()
    }

    /// A file of test data, as programs are to read it.
    pub fn test_file(&self, path: &Path) -> Result<Data> {
        let file = path.metadata().map_err(|cause| files::unreadable(path, &cause))?;
        ensure!(file.is_file(), "{}: is not a plain file; put one in its place", path.display());
        let limit = ByteSize(TEST_FILE_LIMIT);
        ensure!(
            file.len() <= limit.0,
            "{}: larger than the limit of {limit}; use a smaller test",
            path.display()
        );
        let data = Data::from(std::path::absolute(path)?);
        if self.problem.exact_data { Ok(data) } else { clean(data, &self.judge.cache) }
    }

    /// Fails if the input is invalid. A pass is remembered, so that a rerun checks only what changed.
    pub fn ensure_valid(&self, test: &Test, input: &Data) -> Result<()> {
        let mut key = self
            .key_of(None)?
            .with(self.description_key(test)?.hex())
            .with(input.hash()?)
            .with(format!("{:?}", (&test.validator_args, &test.program_args)))
            .with_files(
                &test.files.as_deref().map(super::examine::files_at).transpose()?.unwrap_or_default(),
            );
        for validator in &self.problem.validators {
            key = key.with(self.key_of(Some(validator))?.hex());
        }
        let validate = |_: &Path| match self.validate(test, input)? {
            Some(why) => bail!("the input is invalid: {why}; correct the test or its generator"),
            None => Ok(()),
        };
        self.judge.cache.get_or_make("valid", &key, validate).map(drop)
    }

    fn generated_input(&self, test: &Test, recipe: &Recipe) -> Result<Data> {
        let seed = self.problem.seed_of(test);
        let generator = recipe.program.as_ref().or(self.problem.generator.as_ref());
        let key = self.key_of(generator)?.with_all(&recipe.args).with(seed.to_string());
        let input = self.remember("input", &key, || {
            let input = self.generate(recipe, seed)?;
            ensure!(
                generator.is_none() || self.generate(recipe, seed)?.hash()? == input.hash()?,
                "the generator is not repeatable: one call gave two inputs; seed its random numbers with its last argument"
            );
            Ok(input)
        })?;
        self.ensure_valid(test, &input)?;
        Ok(input)
    }

    fn solved_answer(&self, test: &Test, input: &Data) -> Result<Data> {
        let mut key = self.key_of(self.problem.solver.as_ref())?.with(input.hash()?);
        key = key.with_all(
            self.problem
                .functions()
                .iter()
                .map(|it| format!("{:?}", (&it.name, &it.parameters.root, &it.returns))),
        );
        let files = test.files.iter().chain(self.problem.provided.values().flatten());
        key = key.with(format!("{:?}", (&test.program_args, test.exit_status, &self.problem.kind)));
        key = files
            .map(|it| super::examine::files_at(it))
            .try_fold(key, |key, it| anyhow::Ok(key.with_files(&it?)))?;
        if let Some(interactor) = &self.problem.interactor {
            key = key.with(self.built(interactor)?.key());
        }
        self.remember("answer", &key, || {
            self.ensure_valid(test, input)?;
            match (&self.problem.interactor, &self.problem.solver) {
                (Some(interactor), Some(solver)) => {
                    self.checker().record_answer(interactor, solver, test, input)
                }
                _ => self.solve_test(test, input),
            }
        })
    }

    fn remember(&self, kind: &str, key: &Key, make: impl FnOnce() -> Result<Data>) -> Result<Data> {
        let cache = &self.judge.cache;
        // Cleaned as the file would be, so that a test is the same whether or not it is stored.
        let fill = |folder: &Path| clean(make()?, cache)?.save(&folder.join(Data::IN_ENTRY));
        cache.get_or_make(kind, key, fill).map(Data::cached)
    }

    /// A hash of all that makes `program`, or else the model, behave as it does.
    fn key_of(&self, program: Option<&JuryProgram>) -> Result<Key> {
        program.map_or_else(|| self.model().key(), |program| Ok(Key::new().with(self.built(program)?.key())))
    }
}
