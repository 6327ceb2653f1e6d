//! Gets a problem ready to judge: every test as a pair of files, the checker built, the time limit known.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bytesize::ByteSize;

use super::{Data, Event, Events, Tools, clean, cores, program, time_limit, try_in_parallel};
use crate::files::cache::Key;
use crate::files::{self, text};
use crate::problem::{Checker, Problem, Recipe, TEST_FILE_LIMIT, Test};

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
}

#[derive(Clone)]
pub struct Prepared {
    pub tools: Tools,
    /// One for each of the problem's tests.
    pub cases: Vec<Case>,
    /// Before any language's allowance.
    pub time_limit: Duration,
}

impl Prepared {
    pub fn problem(&self) -> &Problem {
        &self.tools.problem
    }

    pub fn time_limit_for(&self, language: &str) -> Result<Duration> {
        let allowance = self.tools.judge.languages().get(language)?.time_allowance;
        Ok(if self.problem().limits.allowances {
            self.time_limit.mul_f64(allowance)
        } else {
            self.time_limit
        })
    }

    /// A hash of all in the problem that can change a judgement.
    pub fn fingerprint(&self) -> Result<String> {
        let problem = self.problem();
        let rules = (self.time_limit, &problem.limits, &problem.groups, problem.passes, &problem.languages);
        let mut key = self.tools.checker_key()?.with(format!("{rules:?}"));
        for (test, case) in problem.tests.iter().zip(&self.cases) {
            let settings = (&test.name, test.public, test.points, &test.checker_args, &test.program_args);
            key = key.with(format!("{settings:?}")).with(case.input.hash()?).with(case.answer.hash()?);
            key = test.files.as_deref().into_iter().try_fold(key, with_folder)?;
        }
        for (language, folder) in &problem.included {
            key = with_folder(key.with(language), folder)?;
        }
        Ok(key.hex())
    }

    pub fn samples(&self) -> Result<Vec<Sample>> {
        self.tools.samples()
    }
}

pub(super) fn with_folder(key: Key, folder: &Path) -> Result<Key> {
    Ok(key.with_files(&program::files_at(folder)?))
}

impl Tools {
    pub fn prepare(self, events: Events) -> Result<Prepared> {
        // A broken checker is found now, not on the first student.
        self.checker_key()?;
        let cases = self.cases(events)?;
        time_limit::settle(Prepared { tools: self, cases, time_limit: Duration::ZERO }, events)
    }

    /// Every test, made where it is not a file.
    pub fn cases(&self, events: Events) -> Result<Vec<Case>> {
        let (done, total) = (AtomicUsize::new(0), self.problem.tests.len());
        try_in_parallel(&self.problem.tests, cores(), |test| {
            let case = self.case(test);
            events(Event::Preparing { done: done.fetch_add(1, Ordering::Relaxed) + 1, total });
            case
        })
    }

    pub fn case(&self, test: &Test) -> Result<Case> {
        let make = || {
            let input = match (&test.input, &test.recipe) {
                (Some(path), _) => self.test_file(path)?,
                (None, Some(recipe)) => self.generated_input(test, recipe)?,
                (None, None) => bail!("has no input; add its .in file"),
            };
            let answer = match &test.answer {
                Some(path) => self.test_file(path)?,
                None if matches!(self.problem.checker, Checker::Interactor) || !self.can_solve() => "".into(),
                None => self.solved_answer(test, &input)?,
            };
            Ok(Case { input, answer })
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
            let as_text = |data: Data| data.excerpt().map(|excerpt| text::unix_lines(&excerpt.text));
            Ok(Sample { name: test.name.clone(), input: as_text(input)?, output: as_text(output)? })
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
            .with(input.hash()?)
            .with(format!("{:?}", (&test.validator_args, &test.program_args)));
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
        if self.problem.interactor.is_some() {
            key = key.with(self.checker_key()?.hex());
        }
        self.remember("answer", &key, || {
            self.ensure_valid(test, input)?;
            match (&self.problem.interactor, &self.problem.solver) {
                (Some(interactor), Some(solver)) => self.record_answer(interactor, solver, test, input),
                _ => self.solve(input),
            }
        })
    }

    fn remember(&self, kind: &str, key: &Key, make: impl FnOnce() -> Result<Data>) -> Result<Data> {
        let cache = &self.judge.cache;
        let entry = cache.get_or_make(kind, key, |folder| make()?.save(&folder.join(Data::IN_ENTRY)))?;
        // Cleaned as the file would be, so that a test is the same whether or not it is stored.
        clean(Data::cached(entry), cache)
    }

    fn checker_key(&self) -> Result<Key> {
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
}
