//! Function tasks: makes calls in a program, and puts what came of them into words.

use anyhow::{Error, Result};

use super::named_files::NamedFiles;
use super::{Data, Programs};
use crate::files::text;
use crate::grammar::{self, Call, Value};
use crate::language::caller::wire::{self, Reply};
use crate::language::caller::{Starter, Target, starter};
use crate::language::{Family, Language};
use crate::problem::Verdict;
use crate::sandbox::{End, Outcome, Request};

/// How much of a call or a value a message shows.
const SHOWN: usize = 160;

pub fn shown(what: &dyn std::fmt::Display) -> String {
    text::printable_line(&text::shorten(&format!("{what:#}"), SHOWN))
}

/// A result as JSON, or what the program did instead of returning one, with any value that it did return.
pub type Answer = std::result::Result<String, (Verdict, String, String)>;

impl Programs {
    /// The languages that a function task takes.
    pub(super) fn function_languages(&self) -> Vec<&Language> {
        function_languages(self.judge.languages(), &self.problem)
    }

    /// A file to start from for each language. A problem that is not a function task has none.
    pub fn starters(&self) -> Vec<Starter> {
        let functions = self.problem.functions();
        let languages = self.function_languages().into_iter().filter(|_| !functions.is_empty());
        languages.filter_map(|language| starter(language, functions)).collect()
    }

    pub(super) fn call_in(&self, input: &Data) -> Result<Call<'_>> {
        Call::parse(self.problem.functions(), &input.text()?).map_err(Error::msg)
    }

    /// Fails unless a test is a call and a result that every allowed language can hold.
    pub(super) fn ensure_typed(&self, input: &Data, answer: &Data) -> Result<()> {
        let Call { function, arguments, .. } = self.call_in(input)?;
        let has_fixed_widths =
            self.function_languages().iter().any(|language| language.family != Family::Python);
        let fits =
            |of: &grammar::Type, value: &Value| if has_fixed_widths { of.ensure_fits(value) } else { Ok(()) };
        fits(&function.parameters.root, &arguments)
            .map_err(|why| Error::msg(format!("an argument: {why}")))?;
        match grammar::parse_value(&answer.text()?).and_then(|value| function.stored_result(value)) {
            Ok(result) => {
                fits(&function.returns, &result).map_err(|why| Error::msg(format!("the result: {why}")))
            }
            // A checker program may keep anything in an answer.
            Err(_) if matches!(self.problem.checker, crate::problem::Checker::Program(_)) => Ok(()),
            Err(why) => {
                Err(Error::msg(format!("the answer is not a result of {}: {why}; correct it", function.name)))
            }
        }
    }

    /// Makes the calls in one process. There is an answer for each until the first that the program did not survive.
    pub(super) fn make_calls(
        &self,
        files: &NamedFiles,
        request: Request,
        language: &str,
        calls: &[Call],
    ) -> Result<(Outcome, Vec<Answer>)> {
        let (sent, most) = (Data::from(wire::write_calls(calls).into_bytes()), request.limits.output);
        let (mut outcome, left) = files.run(self, request, &sent)?;
        let written = left.output.unwrap_or("".into());
        // Text takes two bytes for each of its own.
        if written.size()? > 2 * most {
            outcome.end = End::OutputLimit;
            return Ok((outcome, Vec::new()));
        }
        // The keys of a JavaScript object are always text.
        let has_text_keys = self.judge.languages().get(language)?.family == Family::JavaScript;
        let answer = |(reply, call): (Reply, &Call)| match reply {
            Reply::NoSuchFunction => {
                Err((Verdict::Rte, format!("there is no function {}", call.function.name), String::new()))
            }
            Reply::Returned(value) => {
                let typed = if has_text_keys {
                    call.function.stored_result(value.clone())
                } else {
                    call.function.result(value.clone())
                };
                typed.map(|result| format!("{result}\n")).map_err(|why| {
                    (
                        Verdict::Wa,
                        format!("{} returned {}, but {why}", shown(call), shown(&value)),
                        format!("{value:#}\n"),
                    )
                })
            }
        };
        Ok((outcome, wire::read_replies(&written.text()?).into_iter().zip(calls).map(answer).collect()))
    }
}

/// Those that have a caller, that can express the functions, and that the problem allows.
pub(super) fn function_languages<'a>(
    languages: &'a crate::language::Languages,
    problem: &crate::problem::Problem,
) -> Vec<&'a Language> {
    let is_allowed = |language: &&Language| {
        problem
            .languages
            .as_ref()
            .is_none_or(|ids| ids.iter().flat_map(|id| languages.get(id)).any(|it| it.id == language.id))
    };
    languages
        .all()
        .iter()
        .filter(is_allowed)
        .filter(|it| Target::of(it, problem.functions()).is_some())
        .collect()
}
