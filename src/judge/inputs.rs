//! Generates, validates and solves one input.

use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use minos_judge::model::Question;

use super::calls::Answer;
use super::named_files::NamedFiles;
use super::{Data, Maker, run};
use crate::files::{self, KIB, MIB, text};
use crate::grammar::Call;
use crate::problem::{JuryProgram, Protocol, Recipe, Test};
use crate::sandbox::{End, Input, Outcome, Request};

const LONGEST_REMEMBERED: u64 = 4 * KIB;
const MOST_REMEMBERED: usize = 50_000;
const TIME_AHEAD: Duration = Duration::from_secs(2);

impl Maker<'_> {
    pub fn generate(&self, recipe: &Recipe, seed: u64) -> Result<Data> {
        let mut args = recipe.args.clone();
        if let Some(generator) = &recipe.program {
            return self.output_of(generator, &args, &"".into());
        }
        if let Some(generator) = &self.problem.generator {
            args.push(seed.to_string());
            return self.output_of(generator, &args, &"".into());
        }
        args.push(format!("seed={seed}"));
        let options: Vec<&str> = args.iter().map(String::as_str).collect();
        let input =
            self.model().ask(Question { verb: "generate", options: &options, ..Question::default() })?;
        Ok(input
            .map_err(|why| anyhow!("the model cannot generate `{}`: {why}", args.join(" ")))?
            .into_bytes()
            .into())
    }

    /// A short answer is remembered, since a search tries the same inputs on every student.
    pub fn solve(&self, input: &Data) -> Result<Data> {
        let hash = input.hash()?;
        if let Some(answer) = self.builds.answers.lock().get(&hash) {
            return Ok(answer.clone());
        }
        let answer = self.solve_test(&self.fresh_test(), input)?;
        self.remember_answer(hash, &answer)?;
        Ok(answer)
    }

    fn remember_answer(&self, hash: String, answer: &Data) -> Result<()> {
        let mut answers = self.builds.answers.lock();
        if answer.size()? <= LONGEST_REMEMBERED && answers.len() < MOST_REMEMBERED {
            answers.insert(hash, answer.read()?.into());
        }
        Ok(())
    }

    /// Has the solver of a function task answer many calls in one process, for `solve` to find.
    /// What it does not answer in time is left for `solve` to try alone.
    pub(super) fn solve_ahead(&self, inputs: &[&Data]) -> Result<()> {
        let mut open = Vec::new();
        for input in inputs {
            let hash = input.hash()?;
            open.extend((!self.builds.answers.lock().contains_key(&hash)).then_some((hash, *input)));
        }
        let Some(solver) = self.problem.solver.as_ref().filter(|_| !open.is_empty()) else { return Ok(()) };
        let calls = open.iter().map(|(_, input)| self.call_in(input)).collect::<Result<Vec<_>>>()?;
        let (_, answers) = self.call_solver(solver, &self.fresh_test(), &calls, Some(TIME_AHEAD))?;
        for ((hash, input), answer) in open.into_iter().zip(answers) {
            let answer = answer.map(|text| Data::from(text.into_bytes()));
            if let Some(answer) = answer.ok().filter(|answer| self.ensure_typed(input, answer).is_ok()) {
                self.remember_answer(hash, &answer)?;
            }
        }
        Ok(())
    }

    fn call_solver(
        &self,
        solver: &JuryProgram,
        test: &Test,
        calls: &[Call],
        cpu: Option<Duration>,
    ) -> Result<(Outcome, Vec<Answer>)> {
        let built = self.built(solver)?;
        let files = NamedFiles::of(&self.problem, test, built.language(), &[])?;
        let mut request = self.request(solver, &test.program_args)?;
        request.limits.cpu = cpu.unwrap_or(request.limits.cpu);
        files.add_to(&mut request);
        self.make_calls(&files, request, built.language(), calls)
    }

    fn solve_call(&self, solver: &JuryProgram, test: &Test, input: &Data) -> Result<Data> {
        let (outcome, answers) = self.call_solver(solver, test, &[self.call_in(input)?], None)?;
        let answer = match answers.into_iter().next() {
            Some(Ok(result)) => result.into_bytes().into(),
            Some(Err((_, why, _))) => {
                bail!("{}: {why}; correct it, or the description", self.problem.show(&solver.path))
            }
            None => return Err(self.fault(solver, &outcome, " before it returned")),
        };
        self.ensure_typed(input, &answer).map(|()| answer)
    }

    /// The solver is run as a submission is, but has the standard streams even where files are named.
    pub fn solve_test(&self, test: &Test, input: &Data) -> Result<Data> {
        ensure!(self.can_solve(), "{}: has no solver; add `solver` under [programs]", self.problem.name);
        if let Some(solver) = &self.problem.solver {
            if !self.problem.functions().is_empty() {
                return self.solve_call(solver, test, input);
            }
            let built = self.built(solver)?;
            let files = NamedFiles::of(&self.problem, test, built.language(), &[])?;
            let mut request =
                Request { stdin: input.as_input(), ..self.request(solver, &test.program_args)? };
            files.add_to(&mut request);
            let (outcome, left) = files.run(self, request, input)?;
            if outcome.end != End::Exited(test.exit_status) {
                return Err(self.fault(solver, &outcome, ""));
            }
            return Ok(left.output.unwrap_or_else(|| outcome.stdout.into()));
        }
        let answer =
            self.model().ask(Question { verb: "solve", input: &input.text()?, ..Question::default() })?;
        Ok(answer.map_err(|why| anyhow!("the model cannot solve this input: {why}"))?.into_bytes().into())
    }

    /// Why the input is invalid, if it is.
    pub fn validate(&self, test: &Test, input: &Data) -> Result<Option<String>> {
        if let Some(described) = &self.problem.description
            && let Err(why) = described.validate_in(&test.narrowing, &input.text()?)
        {
            return Ok(Some(why));
        }
        if self.problem.model.is_some()
            && let Err(why) = self.model().ask(Question {
                verb: "validate",
                input: &input.text()?,
                ..Question::default()
            })?
        {
            return Ok(Some(why));
        }
        self.objection_of_validators(test, input)
    }

    pub(super) fn objection_of_validators(&self, test: &Test, input: &Data) -> Result<Option<String>> {
        let mut objections =
            self.problem.validators.iter().map(|validator| self.validate_with(validator, test, input));
        objections.find_map(Result::transpose).transpose()
    }

    pub fn validate_with(
        &self,
        validator: &JuryProgram,
        test: &Test,
        input: &Data,
    ) -> Result<Option<String>> {
        let outcome = self.run_validator(validator, test, input)?;
        match (validator.protocol, outcome.end) {
            (Protocol::Icpc, End::Exited(42)) | (Protocol::Testlib, End::Exited(0)) => Ok(None),
            // An assertion that fails is a common way to reject.
            (_, End::Exited(_) | End::Signalled(_)) => {
                let said = [outcome.output(MIB)?, outcome.stderr].concat();
                let said = String::from_utf8_lossy(&said);
                let silent = format!("{}, where 42 means valid", run::describe(outcome.end, &self.limits()));
                // One that exits with 0 has most likely found no fault, and said only its measures.
                let reason = said.trim().lines().next_back().filter(|_| outcome.end != End::Exited(0));
                let why = reason.map_or(silent, |line| text::shorten(line, 300));
                let advice = self.protocol_advice(validator, outcome.end);
                Ok(Some(format!("{}: {why}{advice}", files::name_of(&validator.path))))
            }
            _ => Err(self.fault(validator, &outcome, "")),
        }
    }

    /// What the description measures in a valid input, and the lines `NAME VALUE` of the model and the validators.
    pub fn measure(&self, test: &Test, input: &Data) -> Result<Vec<(String, i64)>> {
        let mut lines = String::new();
        if self.problem.model.is_some() {
            let question = Question { verb: "validate", input: &input.text()?, ..Question::default() };
            lines += &self.model().ask(question)?.unwrap_or_default();
        }
        for validator in &self.problem.validators {
            lines += &(text::decode(&self.run_validator(validator, test, input)?.output(MIB)?) + "\n");
        }
        let measure = |line: &str| {
            let mut words = line.split_whitespace();
            Some((words.next()?.to_owned(), words.next()?.parse().ok()?))
        };
        let mut measures = Vec::from_iter(lines.lines().filter_map(measure));
        if let Some(described) = &self.problem.description {
            measures.extend(described.validate(&input.text()?).unwrap_or_default().measures);
        }
        Ok(measures)
    }

    fn run_validator(&self, validator: &JuryProgram, test: &Test, input: &Data) -> Result<Outcome> {
        let name = validator.path.file_stem().unwrap_or_default().to_string_lossy();
        let args = test.validator_args.get(&*name).or(test.validator_args.get(""));
        let files = test.files.as_deref().map(files::named_descendants).transpose()?.unwrap_or_default();
        let mut request: Request =
            self.request(validator, args.into_iter().flatten().chain(&test.program_args))?;
        request.files.extend(files.iter().map(|(name, path)| (name.clone(), Input::Path(path))));
        request.stdin = input.as_input();
        self.judge.sandbox.run(&request)
    }
}
