//! Holds a stored answer to the solver's.

use anyhow::Result;

use crate::judge::{Case, Programs, Ruling};
use crate::problem::Test;

pub const REMEDY: &str = "correct the solver, or delete the answer's file and run `minos gen`";

/// Two answers match if the checker takes each for a right output, given the other.
pub fn difference_from_solver(programs: &Programs, test: &Test, stored: &Case) -> Result<Option<String>> {
    let solved = programs.maker().case(&Test { answer: None, ..test.clone() })?;
    let against =
        |case, output| programs.checker().check(test, case, output).map(|ruling| objection(test, &ruling));
    if let Some(why) = against(stored, &solved.answer)? {
        return Ok(Some(format!("the checker rejects the solver's output: {why}")));
    }
    // A package's answer file may hold notes for its checker, rather than an output.
    if !programs.problem.native || stored.answer.hash()? == solved.answer.hash()? {
        return Ok(None);
    }
    Ok(against(&solved, &stored.answer)?.map(|why| format!("the checker rejects the stored answer: {why}")))
}

/// What the checker has against an output, unless it gives full marks.
pub fn objection(test: &Test, ruling: &Ruling) -> Option<String> {
    let said = if ruling.jury_message.is_empty() { &ruling.message } else { &ruling.jury_message };
    (!ruling.accepted || ruling.score < test.points).then(|| said.clone())
}
