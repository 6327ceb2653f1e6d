//! The problem's own programs, or its model. A failure here is always the problem's, and so a JE.

use std::ffi::OsString;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use minos_judge::model::Question;

use super::built::Builds;
use super::{Data, Judge, run};
use crate::files::{self, MIB, text};
use crate::problem::{Model, ModelCode, Problem, Program, Protocol, Recipe, TEST_FILE_LIMIT, Test};
use crate::sandbox::{End, Limits, Outcome, Request};

#[derive(Clone)]
pub struct Tools {
    pub problem: Arc<Problem>,
    pub(super) judge: Judge,
    pub(super) builds: Arc<Builds>,
}

impl Tools {
    pub(super) fn new(judge: Judge, problem: Problem) -> Self {
        Self { problem: Arc::new(problem), judge, builds: Arc::default() }
    }

    /// The settings for an input that is none of the tests.
    pub fn fresh_test(&self) -> Test {
        let checker_args = self.problem.checker_args.clone();
        Test { name: "input".into(), public: true, points: 1.0, checker_args, ..Test::default() }
    }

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
        let input = self.ask(Question { verb: "generate", options: &options, ..Question::default() })?;
        Ok(input
            .map_err(|why| anyhow!("the model cannot generate `{}`: {why}", args.join(" ")))?
            .into_bytes()
            .into())
    }

    pub fn can_solve(&self) -> bool {
        self.problem.solver.is_some() || self.problem.model.is_some()
    }

    pub fn solve(&self, input: &Data) -> Result<Data> {
        ensure!(self.can_solve(), "{}: has no solver; add `solver` under [programs]", self.problem.name);
        if let Some(solver) = &self.problem.solver {
            return self.output_of(solver, &[], input);
        }
        let answer = self.ask(Question { verb: "solve", input: &input.text()?, ..Question::default() })?;
        Ok(answer.map_err(|why| anyhow!("the model cannot solve this input: {why}"))?.into_bytes().into())
    }

    /// Why the input is invalid, if it is.
    pub fn validate(&self, test: &Test, input: &Data) -> Result<Option<String>> {
        if self.problem.model.is_some()
            && let Err(why) =
                self.ask(Question { verb: "validate", input: &input.text()?, ..Question::default() })?
        {
            return Ok(Some(why));
        }
        let mut objections =
            self.problem.validators.iter().map(|validator| self.validate_with(validator, test, input));
        objections.find_map(Result::transpose).transpose()
    }

    pub fn validate_with(&self, validator: &Program, test: &Test, input: &Data) -> Result<Option<String>> {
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
                Ok(Some(format!("{}: {why}", files::name_of(&validator.path))))
            }
            _ => Err(self.fault(validator, &outcome, "")),
        }
    }

    /// The lines `NAME VALUE` that the model and the validators print about a valid input.
    pub fn measure(&self, test: &Test, input: &Data) -> Result<Vec<(String, i64)>> {
        let mut lines = String::new();
        if self.problem.model.is_some() {
            let question = Question { verb: "validate", input: &input.text()?, ..Question::default() };
            lines += &self.ask(question)?.unwrap_or_default();
        }
        for validator in &self.problem.validators {
            lines += &(text::decode(&self.run_validator(validator, test, input)?.output(MIB)?) + "\n");
        }
        let measure = |line: &str| {
            let mut words = line.split_whitespace();
            Some((words.next()?.to_owned(), words.next()?.parse().ok()?))
        };
        Ok(lines.lines().filter_map(measure).collect())
    }

    fn run_validator(&self, validator: &Program, test: &Test, input: &Data) -> Result<Outcome> {
        let name = validator.path.file_stem().unwrap_or_default().to_string_lossy();
        let args = test.validator_args.get(&*name).or(test.validator_args.get(""));
        let mut request = self.request(validator, args.into_iter().flatten().chain(&test.program_args))?;
        request.stdin = input.as_input();
        self.judge.sandbox.run(&request)
    }

    /// Puts a question to the model. The inner error is the model's own refusal.
    pub fn ask(&self, question: Question) -> Result<Result<String, String>> {
        let model = self.model()?;
        let options: Vec<&str> =
            model.options.iter().map(String::as_str).chain(question.options.iter().copied()).collect();
        let question = Question { options: &options, ..question };
        match &model.code {
            ModelCode::Bundled(answer) => Ok(answer(&question)),
            ModelCode::File(path) => self.ask_own_model(path, &question),
        }
    }

    /// The shapes that picture an output, if there is a model and it reads the input.
    pub fn scene(&self, input: &str, output: &str) -> Option<String> {
        self.ask(Question { verb: "scene", input, output, ..Question::default() }).ok()?.ok()
    }

    fn model(&self) -> Result<&Model> {
        let name = &self.problem.name;
        self.problem
            .model
            .as_ref()
            .with_context(|| format!("{name}: has no model; add a [model] table to problem.toml"))
    }

    pub(super) fn limits(&self) -> Limits {
        let cpu = self.problem.limits.tool_time;
        let memory = self.problem.limits.memory.max(self.problem.limits.tool_memory);
        Limits { cpu, wall: cpu, memory, output: TEST_FILE_LIMIT, scratch: 256 * MIB, processes: true }
    }

    pub(super) fn request<'a>(
        &self,
        program: &Program,
        args: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Request<'a>> {
        let mut request: Request<'a> = self.built(program)?.request(self.limits())?;
        request.argv.extend(args.into_iter().map(Into::into));
        Ok(request)
    }

    fn output_of(&self, program: &Program, args: &[String], input: &Data) -> Result<Data> {
        let request = Request { stdin: input.as_input(), ..self.request(program, args)? };
        let outcome = self.judge.sandbox.run(&request)?;
        if outcome.end != End::Exited(0) {
            return Err(self.fault(program, &outcome, ""));
        }
        Ok(outcome.stdout.into())
    }

    /// Describes a run of one of the problem's programs that ended as it should not.
    pub(super) fn fault(&self, program: &Program, outcome: &Outcome, rule: &str) -> anyhow::Error {
        let stderr = String::from_utf8_lossy(&outcome.stderr);
        let (name, how) = (self.problem.show(&program.path), run::describe(outcome.end, &self.limits()));
        anyhow!(
            format!("{name}: {how}{rule}; correct that program\n{}", text::shorten(&stderr, 2000))
                .trim_end()
                .to_owned()
        )
    }
}
