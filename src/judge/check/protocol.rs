//! Calls a checker or an interactor that is a program, by the ICPC protocol or testlib's.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{Checking, REJECTED, Ruling};
use crate::files::{self, text};
use crate::judge::{Case, Data};
use crate::problem::{Checker, JuryProgram, Protocol, Test, round_points};
use crate::sandbox::{Conversation, End, Input, Outcome, Request};

const FEEDBACK: &str = "feedback/";
const NEXT_INPUT: &str = "nextpass.in";
/// Where a testlib interactor writes what the checker is then to read.
const TESTLIB_OUTPUT: &str = "tout";
const MESSAGE_CHARS: usize = 2000;

/// The files in a checker's feedback folder, which it finds again on a later pass.
#[derive(Default)]
pub struct Feedback(BTreeMap<String, Data>);

impl Feedback {
    pub fn take_next_input(&mut self) -> Option<Data> {
        self.0.remove(NEXT_INPUT)
    }

    fn collect(scratch: &Path) -> Result<Self> {
        let folder = scratch.join(FEEDBACK);
        let open =
            |path: &std::path::PathBuf| Ok((files::relative(path, &folder), files::open(path)?.into()));
        files::descendants(&folder)?.iter().map(open).collect::<Result<_>>().map(Self)
    }

    fn text(&self, name: &str) -> Result<Option<String>> {
        let excerpt = self.0.get(name).map(Data::excerpt).transpose()?;
        Ok(excerpt.map(|excerpt| text::shorten(excerpt.text.trim(), MESSAGE_CHARS)))
    }

    fn number(&self, name: &str) -> Result<Option<f64>> {
        let parse = |text: String| {
            let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
            number.with_context(|| format!("the checker wrote `{text}` in {name}; it must write one number"))
        };
        self.text(name)?.map(parse).transpose()
    }
}

impl Checking<'_> {
    pub(super) fn run_checker(
        &self,
        checker: &JuryProgram,
        test: &Test,
        case: &Case,
        output: &Data,
        feedback: &mut Feedback,
    ) -> Result<Ruling> {
        let outcome = self.renewing(feedback, |earlier, folder| {
            let mut request = self.call(checker, test, case, Some(output), earlier)?;
            request.collect = (checker.protocol == Protocol::Icpc).then_some(folder);
            self.judge.sandbox.run(&request)
        })?;
        self.ruling(checker, test, &outcome, feedback)
    }

    /// The conversation, and what the interactor made of it. That may be a fault that does not count,
    /// if the program had failed by then.
    pub(in crate::judge) fn interact(
        &self,
        interactor: &JuryProgram,
        program: &Request,
        test: &Test,
        case: &Case,
        feedback: &mut Feedback,
    ) -> Result<(Conversation, Result<Ruling>)> {
        let talk = self.converse(interactor, program, test, case, feedback)?;
        let ruling = match (self.ruling(interactor, test, &talk.interactor, feedback), &self.problem.checker)
        {
            (Ok(ruling), Checker::Program(checker)) if ruling.accepted => {
                let written = feedback.0.remove(TESTLIB_OUTPUT).unwrap_or_else(|| "".into());
                self.check_with(checker, test, case, &written)
            }
            (ruling, _) => ruling,
        };
        Ok((talk, ruling))
    }

    /// With testlib, the answer to an interactive test is what the interactor writes down of the solver.
    pub(in crate::judge) fn record_answer(
        &self,
        interactor: &JuryProgram,
        solver: &JuryProgram,
        test: &Test,
        input: &Data,
    ) -> Result<Data> {
        let (case, mut feedback) = (Case { input: input.clone(), answer: "".into() }, Feedback::default());
        let talk = self.converse(interactor, &self.request(solver, [""; 0])?, test, &case, &mut feedback)?;
        let ruling = self.ruling(interactor, test, &talk.interactor, &feedback)?;
        ensure!(
            ruling.accepted,
            "the interactor rejects the main solution ({}); correct one of them",
            ruling.message
        );
        Ok(feedback.0.remove(TESTLIB_OUTPUT).unwrap_or_else(|| "".into()))
    }

    fn converse(
        &self,
        interactor: &JuryProgram,
        program: &Request,
        test: &Test,
        case: &Case,
        feedback: &mut Feedback,
    ) -> Result<Conversation> {
        self.renewing(feedback, |earlier, folder| {
            let mut request = self.call(interactor, test, case, None, earlier)?;
            request.collect = Some(folder);
            let accepting: &[i32] = match interactor.protocol {
                Protocol::Icpc => &[42],
                Protocol::Testlib => &[0, 7],
            };
            self.judge.sandbox.converse(program, &request, accepting)
        })
    }

    /// Gives `run` the last pass's feedback and an empty folder, whose files then take that feedback's place.
    fn renewing<T>(
        &self,
        feedback: &mut Feedback,
        run: impl FnOnce(&Feedback, PathBuf) -> Result<T>,
    ) -> Result<T> {
        let scratch = self.judge.cache.scratch()?;
        let result = run(feedback, scratch.path().to_owned())?;
        *feedback = Feedback::collect(scratch.path())?;
        Ok(result)
    }

    /// The call of a checker, or with no `output`, of an interactor.
    fn call<'a>(
        &self,
        program: &JuryProgram,
        test: &Test,
        case: &'a Case,
        output: Option<&'a Data>,
        feedback: &'a Feedback,
    ) -> Result<Request<'a>> {
        let mut request = self.request(program, [""; 0])?;
        request.files.push((FEEDBACK.into(), Input::Empty));
        request.files.extend(
            feedback.0.iter().map(|(name, data)| (format!("{FEEDBACK}{name}").into(), data.as_input())),
        );
        let input = expose(&mut request, "input", &case.input);
        let answer = expose(&mut request, "answer", &case.answer);
        let arguments = match (program.protocol, output) {
            (Protocol::Icpc, _) => {
                request.stdin = output.map_or(Input::Empty, Data::as_input);
                [input, answer, FEEDBACK.into()]
            }
            (Protocol::Testlib, Some(output)) => [input, expose(&mut request, "output", output), answer],
            (Protocol::Testlib, None) => [input, format!("{FEEDBACK}{TESTLIB_OUTPUT}").into(), answer],
        };
        // A testlib interactor would take the checker's `--group` for the name of a report.
        let flags =
            test.checker_args.iter().filter(|_| program.protocol == Protocol::Icpc || output.is_some());
        request.argv.extend(arguments.into_iter().chain(flags.map(Into::into)));
        Ok(request)
    }

    fn ruling(
        &self,
        program: &JuryProgram,
        test: &Test,
        outcome: &Outcome,
        feedback: &Feedback,
    ) -> Result<Ruling> {
        let (ruling, rule) = match program.protocol {
            Protocol::Icpc => (icpc_ruling(test, outcome, feedback)?, ", where 42 accepts and 43 rejects"),
            Protocol::Testlib => (testlib_ruling(test, outcome)?, ""),
        };
        let rule = if matches!(outcome.end, End::Exited(_)) { rule } else { "" };
        ruling.ok_or_else(|| self.fault(program, outcome, rule))
    }
}

/// Lets a program open `data`, and returns the path under which it can.
fn expose<'a>(request: &mut Request<'a>, name: &str, data: &'a Data) -> OsString {
    if let Data::Path { path, .. } = data
        && let Ok(real) = path.canonicalize()
    {
        request.readable.push(real.clone());
        return real.into();
    }
    request.files.push((name.into(), data.as_input()));
    name.into()
}

fn icpc_ruling(test: &Test, outcome: &Outcome, feedback: &Feedback) -> Result<Option<Ruling>> {
    let End::Exited(status @ (42 | 43)) = outcome.end else { return Ok(None) };
    let stderr = text::shorten(String::from_utf8_lossy(&outcome.stderr).trim(), MESSAGE_CHARS);
    let jury_message = feedback.text("judgemessage.txt")?.unwrap_or(stderr);
    let message = feedback.text("teammessage.txt")?.unwrap_or_default();
    if status == 43 {
        let message = if message.is_empty() { REJECTED.into() } else { message };
        return Ok(Some(Ruling { jury_message, ..Ruling::reject(message) }));
    }
    let score = match (feedback.number("score.txt")?, feedback.number("score_multiplier.txt")?) {
        (Some(_), Some(_)) => {
            bail!("the checker wrote both score.txt and score_multiplier.txt; it must write one")
        }
        (Some(score), None) => within_points(score, test)?,
        (None, Some(share)) => within_points(share * test.points, test)?,
        (None, None) => test.points,
    };
    Ok(Some(Ruling { accepted: true, score, message, jury_message }))
}

fn testlib_ruling(test: &Test, outcome: &Outcome) -> Result<Option<Ruling>> {
    let message = text::shorten(String::from_utf8_lossy(&outcome.stderr).trim(), MESSAGE_CHARS);
    Ok(match outcome.end {
        End::Exited(0) => Some(Ruling::accept(test)),
        End::Exited(1 | 2 | 4 | 8) => Some(Ruling::reject(message)),
        End::Exited(7) => {
            let points =
                message.strip_prefix("points ").and_then(|rest| rest.split_whitespace().next()?.parse().ok());
            let points = points.filter(|points: &f64| points.is_finite());
            let points =
                points.with_context(|| format!("the checker gave no number of points in `{message}`"))?;
            let score = within_points(points, test)?;
            // No points is no pass, so it opens no group that requires this one.
            let accepted = score > 0.0 || test.checker_scores.is_none();
            Some(Ruling { accepted, score, message, ..Ruling::default() })
        }
        _ => None,
    })
}

fn within_points(score: f64, test: &Test) -> Result<f64> {
    let Some(allowed) = &test.checker_scores else { return Ok(test.points) };
    let (least, most) = (*allowed.start(), *allowed.end());
    ensure!(
        least <= score && round_points(score - most) <= 0.0,
        "the checker gave {score} points, where this test allows from {least} to {most}; correct the checker"
    );
    Ok(score.min(most))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::damage::{config, damage, damaged};

    fn outcome() -> Outcome {
        let (cpu, wall, stdout) = (Duration::ZERO, Duration::ZERO, tempfile::tempfile().unwrap());
        Outcome { end: End::Exited(0), cpu, wall, memory: 0, stdout, stderr: Vec::new() }
    }

    fn worth_ten(takes_scores: bool) -> Test {
        Test { points: 10.0, checker_scores: takes_scores.then_some(0.0..=10.0), ..Test::default() }
    }

    /// `earned` is what the checker asked for, or `None` if it gave no number.
    fn check_score(
        ruling: Result<Option<Ruling>>,
        earned: Option<f64>,
        test: &Test,
    ) -> Result<(), TestCaseError> {
        let earned = earned.filter(|earned| earned.is_finite());
        let expected = match test.checker_scores {
            Some(_) => earned.filter(|earned| (0.0..10.000_000_5).contains(earned)).map(|it| it.min(10.0)),
            None => earned.map(|_| 10.0),
        };
        match ruling {
            Ok(ruling) => {
                let ruling = ruling.unwrap();
                prop_assert_eq!(Some(ruling.score), expected);
                prop_assert!(ruling.accepted || ruling.score == 0.0);
            }
            Err(error) => {
                prop_assert!(expected.is_none() && error.to_string().starts_with("the checker "), "{error}")
            }
        }
        Ok(())
    }

    #[test]
    fn points_that_are_no_number_are_a_fault() {
        for said in ["points nan", "points inf", "points 1e999"] {
            let outcome = Outcome { end: End::Exited(7), stderr: said.into(), ..outcome() };
            assert!(testlib_ruling(&worth_ten(false), &outcome).is_err(), "{said}");
        }
    }

    #[test]
    fn a_damaged_score_file_gives_its_score_or_a_fault() {
        let outcome = Outcome { end: End::Exited(42), ..outcome() };
        let files = select(&[("score.txt", 1.0), ("score_multiplier.txt", 10.0)][..]);
        let written = damaged(&["1\n", "0.25", " 7.5e-1\r\n", "10"], &["0", " ", "e", "\n"]);
        proptest!(config(2000), |((name, unit) in files, written in written, takes_scores in any::<bool>())| {
            let test = worth_ten(takes_scores);
            let feedback = Feedback([(name.to_owned(), written.as_str().into())].into());
            let number = written.trim().parse::<f64>().ok().filter(|it| it.is_finite());
            let earned = number.map(|number| (number * unit).clamp(f64::MIN, f64::MAX));
            prop_assume!(written.len() <= MESSAGE_CHARS || number.is_none());
            check_score(icpc_ruling(&test, &outcome, &feedback), earned, &test)?;
        });
    }

    #[test]
    fn damaged_messages_never_change_what_an_exit_status_means() {
        let outcome = std::cell::RefCell::new(outcome());
        let ends = prop_oneof![
            (0..10).prop_map(End::Exited),
            (41..45).prop_map(End::Exited),
            Just(End::Signalled(7))
        ];
        let said = (
            select(&["points 5 halfway\n", "points 0.5", "wrong answer 1st numbers differ\n"][..]),
            damage(&["0", " "]),
        );
        let said = said.prop_map(|(sample, damage)| damage.to_bytes(sample));
        proptest!(config(2000), |(end in ends, said in said, takes_scores in any::<bool>())| {
            let (test, mut outcome) = (worth_ten(takes_scores), outcome.borrow_mut());
            (outcome.end, outcome.stderr) = (end, said.clone());
            let feedback = Feedback([("teammessage.txt".to_owned(), said.clone().into())].into());
            let verdict = |ruling: Result<Option<Ruling>>| {
                let ruling = ruling.unwrap()?;
                assert!(ruling.message.chars().count() <= MESSAGE_CHARS + 1);
                Some((ruling.accepted, ruling.score))
            };
            let meaning = |accepts: i32, rejects: &[i32]| match end {
                End::Exited(status) if status == accepts => Some((true, 10.0)),
                End::Exited(status) if rejects.contains(&status) => Some((false, 0.0)),
                _ => None,
            };
            prop_assert_eq!(verdict(icpc_ruling(&test, &outcome, &feedback)), meaning(42, &[43]));
            if end == End::Exited(7) {
                let said = text::shorten(String::from_utf8_lossy(&said).trim(), MESSAGE_CHARS);
                let earned = said.split_whitespace().nth(1).filter(|_| said.starts_with("points "));
                check_score(testlib_ruling(&test, &outcome), earned.and_then(|it| it.parse().ok()), &test)?;
            } else {
                prop_assert_eq!(verdict(testlib_ruling(&test, &outcome)), meaning(0, &[1, 2, 4, 8]));
            }
        });
    }
}
