//! Compares a function's result with the answer, as values.

use anyhow::{Error, Result};

use super::{Checking, Feedback, REJECTED, Ruling};
use crate::grammar::{Value, parse_value};
use crate::judge::calls::shown;
use crate::judge::{Case, Data};
use crate::problem::{Checker, Test, TokenRules};

impl Checking<'_> {
    pub(super) fn check_result(
        &self,
        test: &Test,
        case: &Case,
        output: &Data,
        feedback: &mut Feedback,
    ) -> Result<Ruling> {
        let call = self.call_in(&case.input)?;
        let read = |data: &Data| {
            anyhow::Ok(parse_value(&data.text()?).and_then(|it| call.function.stored_result(it)))
        };
        let got = match read(output)? {
            Ok(got) => got,
            Err(why) => {
                return Ok(Ruling::reject(format!("this is not a result of {}: {why}", call.function.name)));
            }
        };
        let account = || format!("{} returned {}", shown(&call), shown(&got));
        if let Checker::Program(checker) = &self.problem.checker {
            let ruling = self.run_checker(checker, test, case, output, feedback)?;
            let message = match &*ruling.message {
                _ if ruling.accepted => return Ok(ruling),
                REJECTED => format!("{}, which the checker rejects", account()),
                why => format!("{}: {why}", account()),
            };
            return Ok(Ruling { message, ..ruling });
        }
        let rules = TokenRules { exact_numbers: true, ..TokenRules::parse(&test.checker_args)? };
        let is_near = |got: &Value, expected: &Value| match (got, expected) {
            (Value::Float(got), Value::Float(expected)) => {
                got.is_finite() && expected.is_finite() && rules.tolerates(*got, *expected)
            }
            (Value::Text(got), Value::Text(expected)) => {
                !rules.case_sensitive && got.eq_ignore_ascii_case(expected)
            }
            _ => false,
        };
        let expected = read(&case.answer)?.map_err(Error::msg)?;
        if call.function.is_same(&got, &expected, &is_near) {
            return Ok(Ruling::accept(test));
        }
        let differs = |(got, expected): (&Value, &Value)| got != expected && !is_near(got, expected);
        let detail = match got.items().iter().zip(expected.items()).position(differs) {
            _ if call.function.any_order => " in any order".into(),
            // The message may not reach that far.
            Some(index) if shown(&got).ends_with('…') && matches!(got, Value::List(_)) => {
                format!(
                    "; at index {index}, {} should be {}",
                    shown(&got.items()[index]),
                    shown(&expected.items()[index])
                )
            }
            _ => String::new(),
        };
        Ok(Ruling::reject(format!("{}, expected {}{detail}", account(), shown(&expected))))
    }
}
