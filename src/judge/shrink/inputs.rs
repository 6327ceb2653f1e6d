//! Where inputs come from: samples of the model or the description, generator calls with new seeds, and the tests.
//!
//! A search for a student draws on nothing of a hidden test: not its call, its size or the private seed.

use std::collections::HashSet;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail};
use minos_judge::Rng;
use minos_judge::model::Question;

use super::has_fresh_inputs;
use super::trial::{Candidate, Trials, describe};
use crate::files::KIB;
use crate::judge::{Data, Programs, clean};
use crate::problem::{Problem, Recipe, Test};

/// How many inputs one pass from tiny to modest has.
const RAMP: usize = 100;
/// An input of up to so many bytes is quick to run and to shrink.
const SMALL: u64 = 4 * KIB;
const MODEST_SAMPLE: usize = 25;
const LARGEST_SAMPLE: usize = 100;
/// A call that gives one input for this many seeds is taken to ignore its seed.
const SEEDS_COMPARED: usize = 3;

pub const SHARED: &str = "another program's failure";

/// An input that is yet to be made.
#[derive(Clone, Copy)]
pub enum Draw {
    Sample {
        size: usize,
        seed: u64,
    },
    Call {
        index: usize,
        seed: u64,
    },
    Test(usize),
    /// One of those that the search was given.
    Shared(usize),
}

struct Call {
    recipe: Recipe,
    /// Its arguments for validators.
    test: Test,
    /// Whether it is under `[stress]`, and so is no test even if it ignores its seed.
    is_listed: bool,
    varies: OnceLock<bool>,
}

pub struct Inputs<'a, 'b> {
    trials: &'a Trials<'b>,
    has_samples: bool,
    /// Smallest first.
    calls: Vec<Call>,
    /// How many of them make a small test.
    small_calls: usize,
    /// The sizes and indices of those that may be used, smallest first.
    tests: Vec<(u64, usize)>,
    seeds_of_tests: HashSet<u64>,
    rng: Rng,
}

impl<'a, 'b> Inputs<'a, 'b> {
    pub fn new(trials: &'a Trials<'b>) -> Result<Self> {
        let (programs, problem) = (&trials.problem.programs, trials.problem.problem());
        let hidden_tests = trials.search.hidden_tests;
        let usable = problem.tests.iter().enumerate().filter(|(_, test)| hidden_tests || test.public);
        let sized = usable.map(|(index, _)| Ok((trials.problem.cases[index].input.size()?, index)));
        let mut tests = sized.collect::<Result<Vec<_>>>()?;
        tests.sort_unstable();
        let up_to =
            |most: u64| tests.iter().filter(move |(size, _)| *size <= most).map(|it| &problem.tests[it.1]);
        let stream = Test { name: format!("stress {:?}", trials.search.seed), ..Test::default() };
        let seed = if hidden_tests { problem.seed_of(&stream) } else { Problem::default().seed_of(&stream) };
        Ok(Self {
            trials,
            has_samples: match problem.model {
                Some(_) => sample(programs, 1, 0)?.is_ok(),
                None => {
                    problem.description.as_ref().is_some_and(|it| it.ensure_can_generate().is_ok())
                        && has_fresh_inputs(programs, hidden_tests)
                }
            },
            small_calls: calls_of(programs, up_to(SMALL), hidden_tests).len(),
            calls: calls_of(programs, up_to(u64::MAX), hidden_tests),
            seeds_of_tests: up_to(u64::MAX).map(|test| problem.seed_of(test)).collect(),
            tests,
            rng: Rng::new(seed),
        })
    }

    /// The small tests and the large ones.
    pub fn tests(&self) -> (Vec<Draw>, Vec<Draw>) {
        let (small, large) = self.tests.split_at(self.tests.partition_point(|&(size, _)| size <= SMALL));
        let draws = |tests: &[(u64, usize)]| tests.iter().map(|&(_, index)| Draw::Test(index)).collect();
        (draws(small), draws(large))
    }

    /// Fresh inputs, from the smallest upwards.
    pub fn ramp(&mut self) -> Vec<Draw> {
        if !self.has_samples {
            return self.ramp_of_calls();
        }
        (0..RAMP)
            .map(|step| Draw::Sample { size: 1 + step * MODEST_SAMPLE / RAMP, seed: self.seed() })
            .collect()
    }

    /// The calls that make small tests, from the smallest upwards.
    pub fn ramp_of_calls(&mut self) -> Vec<Draw> {
        (0..RAMP).filter_map(|step| self.call(step * self.small_calls / RAMP)).collect()
    }

    /// A fresh input of any size. Small ones are likelier, since they are quick to run and to shrink.
    pub fn any(&mut self) -> Option<Draw> {
        let from_sample = self.has_samples && (self.calls.is_empty() || self.rng.chance(60));
        let choices = if from_sample { LARGEST_SAMPLE } else { self.calls.len() };
        (choices > 0).then_some(())?;
        let choice = self.rng.between(1..=choices).min(self.rng.between(1..=choices));
        match from_sample {
            true => Some(Draw::Sample { size: choice, seed: self.seed() }),
            false => self.call(choice - 1),
        }
    }

    /// `None` if the draw gives nothing new.
    pub fn make(&self, draw: Draw) -> Result<Option<Candidate>> {
        let programs = &self.trials.problem.programs;
        let (case, test) = match draw {
            Draw::Test(index) => {
                let origin = format!("test {}", programs.problem.tests[index].name);
                let case = Candidate::new(self.trials.problem.cases[index].input.clone(), origin)?;
                return Ok(Some(Candidate { test: Some(index), ..case }));
            }
            Draw::Sample { size, seed } => {
                let input = sample(programs, size, seed)?.map_err(anyhow::Error::msg);
                let (origin, input) = match programs.problem.model {
                    Some(_) => {
                        let origin = format!("`sample size={size}` with seed {seed}");
                        let input = input.with_context(|| format!("the model cannot generate {origin}"))?;
                        (origin, input)
                    }
                    None => ("the description".into(), input?),
                };
                (Candidate::new(input.into_bytes().into(), origin)?, &programs.fresh_test())
            }
            Draw::Shared(index) => {
                let input = self.trials.search.first[index].as_str().into();
                (Candidate::new(input, SHARED.into())?, &programs.fresh_test())
            }
            Draw::Call { index, seed } => match self.generate(&self.calls[index], seed)? {
                Some(case) => (case, &self.calls[index].test),
                None => return Ok(None),
            },
        };
        if self.trials.has_tried(&case) {
            return Ok(None);
        }
        if let Some(why) = programs.maker().validate(test, &case.input).with_context(|| describe(&case))? {
            // A sample knows the model's limits, but not those that the problem's validator adds.
            let is_sample = matches!(draw, Draw::Sample { .. }) && has_other_validators(&programs.problem);
            if is_sample || matches!(draw, Draw::Shared(_)) {
                return Ok(None);
            }
            bail!("{}: the input is invalid: {why}; correct the generator", describe(&case));
        }
        Ok(Some(case))
    }

    /// A call that ignores its seed is only its test in disguise, even if that test's file was edited since.
    fn generate(&self, call: &Call, seed: u64) -> Result<Option<Candidate>> {
        if call.varies.get() == Some(&false) {
            return Ok(None);
        }
        let programs = &self.trials.problem.programs;
        let with_seed = |seed: u64| {
            let origin = format!("the generator call `{}` with seed {seed}", call.recipe.args.join(" "));
            let input: Data =
                programs.maker().generate(&call.recipe, seed).with_context(|| origin.clone())?;
            Candidate::new(clean(input, programs.judge.cache())?, origin)
        };
        let case = with_seed(seed)?;
        if call.is_listed {
            return Ok(Some(case));
        }
        let mut others = Rng::new(seed);
        for _ in 1..SEEDS_COMPARED {
            if call.varies.get().is_none() && with_seed(any_seed(&mut others))?.hash != case.hash {
                call.varies.get_or_init(|| true);
            }
        }
        Ok(call.varies.get_or_init(|| false).then_some(case))
    }

    fn call(&mut self, index: usize) -> Option<Draw> {
        (index < self.calls.len()).then(|| Draw::Call { index, seed: self.seed() })
    }

    fn seed(&mut self) -> u64 {
        loop {
            let seed = any_seed(&mut self.rng);
            if !self.seeds_of_tests.contains(&seed) {
                return seed;
            }
        }
    }
}

/// Whether anything could refuse an input that the model, or else the description, has made.
pub fn has_other_validators(problem: &Problem) -> bool {
    !problem.validators.is_empty() || problem.model.is_some() && problem.description.is_some()
}

/// Like a test's seed, it fits a signed 32-bit integer.
fn any_seed(rng: &mut Rng) -> u64 {
    rng.between(0..=i32::MAX as usize) as u64
}

fn sample(programs: &Programs, size: usize, seed: u64) -> Result<Result<String, String>> {
    if let Some(described) =
        programs.problem.description.as_ref().filter(|_| programs.problem.model.is_none())
    {
        return Ok(described.sample(size, seed));
    }
    let options = ["sample", &format!("size={size}"), &format!("seed={seed}")];
    programs.model().ask(Question { verb: "generate", options: &options, ..Question::default() })
}

/// The listed calls, then those of the tests. For the setter, a generator that nothing calls gets the seed alone.
fn calls_of<'a>(programs: &Programs, tests: impl Iterator<Item = &'a Test>, hidden_tests: bool) -> Vec<Call> {
    if !has_fresh_inputs(programs, hidden_tests) {
        return Vec::new();
    }
    let call = |args: &[String], test: Test, is_listed: bool| {
        let recipe = Recipe { args: args.to_vec(), ..Recipe::default() };
        Call { recipe, test, is_listed, varies: OnceLock::new() }
    };
    let listed = &programs.problem.stress_calls;
    let mut calls = Vec::from_iter(listed.iter().map(|args| call(args, programs.fresh_test(), true)));
    let mut seen: HashSet<&Vec<String>> = listed.iter().collect();
    for test in tests {
        let recipe = test
            .recipe
            .as_ref()
            .filter(|it| it.program.is_none() && it.chosen.is_none() && seen.insert(&it.args));
        calls.extend(recipe.map(|recipe| call(&recipe.args, test.clone(), false)));
    }
    if calls.is_empty() && hidden_tests && programs.problem.generator.is_some() {
        calls.push(call(&[], programs.fresh_test(), false));
    }
    calls
}
