//! Runs the problem's own programs. A failure here is always the problem's, and so a JE.

use std::ffi::OsString;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::built::Builds;
use super::{Checking, Data, Judge, Maker, Model, run};
use crate::files::{MIB, text};
use crate::problem::{JuryProgram, Problem, Protocol, TEST_FILE_LIMIT, Test};
use crate::sandbox::{End, Limits, Outcome, Request};

/// Declares one role of a problem's programs, which can use all that they share.
macro_rules! role {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'a>(pub(in crate::judge) &'a crate::judge::Programs);

        impl std::ops::Deref for $name<'_> {
            type Target = crate::judge::Programs;

            fn deref(&self) -> &Self::Target {
                self.0
            }
        }
    };
}
pub(super) use role;

#[derive(Clone)]
pub struct Programs {
    pub problem: Arc<Problem>,
    pub(super) judge: Judge,
    pub(super) builds: Arc<Builds>,
}

impl Programs {
    pub(super) fn new(judge: Judge, problem: Problem) -> Self {
        Self { problem: Arc::new(problem), judge, builds: Arc::default() }
    }

    /// The settings for an input that is none of the tests.
    pub fn fresh_test(&self) -> Test {
        let checker_args = self.problem.checker_args.clone();
        Test { name: "input".into(), public: true, points: 1.0, checker_args, ..Test::default() }
    }

    pub fn can_solve(&self) -> bool {
        self.problem.solver.is_some() || self.problem.model.is_some()
    }

    pub fn model(&self) -> Model<'_> {
        Model(self)
    }

    pub fn maker(&self) -> Maker<'_> {
        Maker(self)
    }

    pub fn checker(&self) -> Checking<'_> {
        Checking(self)
    }

    /// A time limit as it is for `language`.
    pub(super) fn multiplied(
        &self,
        limit: std::time::Duration,
        language: &str,
    ) -> Result<std::time::Duration> {
        let multiplier = self.judge.languages().get(language)?.time_allowance;
        Ok(limit.mul_f64(if self.problem.limits.time_multipliers { multiplier } else { 1.0 }))
    }

    /// Advice for a program whose way of ending suggests that it is called by the wrong protocol.
    pub(super) fn protocol_advice(&self, program: &JuryProgram, end: End) -> &'static str {
        let uses_testlib = || {
            let files = super::examine::files_at(&program.path).unwrap_or_default();
            files.iter().any(|file| text::decode(&file.bytes).contains("testlib.h"))
        };
        match (program.protocol, end) {
            _ if !self.problem.native => "",
            (Protocol::Icpc, End::Exited(0..=8)) if uses_testlib() => {
                "; it is written for testlib, so add `protocol = \"testlib\"` under [programs]"
            }
            (Protocol::Testlib, End::Exited(42 | 43)) => {
                "; that is not testlib's protocol, so remove `protocol`"
            }
            _ => "",
        }
    }

    pub(super) fn limits(&self) -> Limits {
        let cpu = self.problem.limits.tool_time;
        let memory = self.problem.limits.memory.max(self.problem.limits.tool_memory);
        Limits { cpu, wall: cpu, memory, output: TEST_FILE_LIMIT, scratch: 256 * MIB, processes: true }
    }

    pub(super) fn request<'a>(
        &self,
        program: &JuryProgram,
        args: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Request<'a>> {
        let mut request: Request<'a> = self.built(program)?.request(self.limits())?;
        request.argv.extend(args.into_iter().map(Into::into));
        Ok(request)
    }

    pub(super) fn output_of(&self, program: &JuryProgram, args: &[String], input: &Data) -> Result<Data> {
        let request = Request { stdin: input.as_input(), ..self.request(program, args)? };
        let outcome = self.judge.sandbox.run(&request)?;
        if outcome.end != End::Exited(0) {
            return Err(self.fault(program, &outcome, ""));
        }
        Ok(outcome.stdout.into())
    }

    /// Describes a run of one of the problem's programs that ended as it should not.
    pub(super) fn fault(&self, program: &JuryProgram, outcome: &Outcome, rule: &str) -> anyhow::Error {
        let stderr = String::from_utf8_lossy(&outcome.stderr);
        let (name, how) = (self.problem.show(&program.path), run::describe(outcome.end, &self.limits()));
        let is_caller =
            Some(program) != self.problem.generator.as_ref() && Some(program) != self.problem.solver.as_ref();
        let advice =
            Some(self.protocol_advice(program, outcome.end)).filter(|it| is_caller && !it.is_empty());
        let remedy = advice.unwrap_or("; correct that program");
        anyhow!(
            format!("{name}: {how}{rule}{remedy}\n{}", text::shorten(&stderr, 2000)).trim_end().to_owned()
        )
    }
}
