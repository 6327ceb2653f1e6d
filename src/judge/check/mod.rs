//! Decides whether an output is right.

#[cfg(test)]
mod damaged;
mod lines;
mod protocol;
mod tokens;
mod values;

use anyhow::{Result, anyhow, bail};
use minos_judge::model::Question;

pub(super) use protocol::Feedback;

use super::programs::role;
use super::{Case, Data};
use crate::files::text;
use crate::problem::{Checker, JuryProgram, Test, TokenRules};

/// The message of a checker program that has none for the student.
pub(super) const REJECTED: &str = "the checker rejects the output";

#[derive(Clone, Debug, Default)]
pub struct Ruling {
    pub accepted: bool,
    /// The points earned.
    pub score: f64,
    pub message: String,
    /// For the jury alone.
    pub jury_message: String,
}

impl Ruling {
    pub(super) fn accept(test: &Test) -> Self {
        Self { accepted: true, score: test.points, ..Self::default() }
    }

    pub(super) fn reject(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}

role! {
    /// A problem's checker and interactor.
    Checking
}

impl Checking<'_> {
    /// Builds them, unless other machines are to build what this one cannot.
    pub(super) fn ensure_ready(&self) -> Result<()> {
        if self.needs().to_check.iter().any(|language| self.judge.builder.toolchain(language).is_err()) {
            return Ok(());
        }
        match &self.problem.checker {
            Checker::Program(checker) => self.ensure_builds(checker)?,
            Checker::Path => drop(self.model().key()?),
            _ => {}
        }
        self.problem.interactor.iter().try_for_each(|interactor| self.ensure_builds(interactor))
    }

    pub fn check(&self, test: &Test, case: &Case, output: &Data) -> Result<Ruling> {
        self.check_pass(test, case, output, &mut Feedback::default())
    }

    /// Asks a checker program that need not be the problem's own.
    pub fn check_with(
        &self,
        checker: &JuryProgram,
        test: &Test,
        case: &Case,
        output: &Data,
    ) -> Result<Ruling> {
        self.run_checker(checker, test, case, output, &mut Feedback::default())
    }

    pub(super) fn check_pass(
        &self,
        test: &Test,
        case: &Case,
        output: &Data,
        feedback: &mut Feedback,
    ) -> Result<Ruling> {
        let difference = match &self.problem.checker {
            _ if !self.problem.functions().is_empty() => {
                return self.check_result(test, case, output, feedback);
            }
            Checker::Tokens => {
                let exact_numbers = self.problem.exact_numbers;
                let rules = TokenRules { exact_numbers, ..TokenRules::parse(&test.checker_args)? };
                tokens::compare(output.open()?, case.answer.open()?, &rules)?
            }
            Checker::Exact => lines::compare_in_order(output.open()?, case.answer.open()?)?,
            Checker::Lines => lines::compare_in_any_order(output.open()?, case.answer.open()?)?,
            Checker::Path => return self.replay(test, case, output),
            Checker::Program(checker) => return self.run_checker(checker, test, case, output, feedback),
            Checker::Interactor => {
                bail!(
                    "{}: is interactive, so there is no output to check; use `minos judge`",
                    self.problem.name
                )
            }
        };
        Ok(difference.map_or_else(|| Ruling::accept(test), Ruling::reject))
    }

    fn replay(&self, test: &Test, case: &Case, output: &Data) -> Result<Ruling> {
        let options: Vec<&str> = test.checker_args.iter().map(String::as_str).collect();
        let (input, output, answer) = (&case.input.text()?, &output.text()?, &case.answer.text()?);
        let reply = self.model().ask(Question { verb: "check", options: &options, input, output, answer })?;
        let reply = reply.map_err(|why| anyhow!("the model cannot check this test: {why}"))?;
        let (word, message) = reply.split_once('\n').unwrap_or((&reply, ""));
        let message = message.trim().to_owned();
        let share = word.strip_prefix("partial ").and_then(|share| share.parse::<f64>().ok());
        match (word, share) {
            ("accepted", _) => Ok(Ruling { message, ..Ruling::accept(test) }),
            ("wrong", _) => Ok(Ruling::reject(message)),
            (_, Some(share @ 0.0..=1.0)) => {
                Ok(Ruling { score: test.points * share, message, ..Ruling::accept(test) })
            }
            _ => bail!("{message}; the test data is wrong, so make its answer again"),
        }
    }
}

/// A piece of an output or an answer, short enough for a message.
fn quote(bytes: &[u8]) -> String {
    let start = text::shorten(&String::from_utf8_lossy(&bytes[..bytes.len().min(400)]), 60);
    format!("`{}`", text::visible(&text::printable_line(&start)))
}
