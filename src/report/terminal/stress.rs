//! What `minos stress` found.

use super::failure;
use super::style::{GOOD, STRONG, paint};
use crate::files::text;
use crate::judge::TestResult;
use crate::judge::shrink::Findings;

/// `can_shrink` tells whether the problem has a model, and `scene` is its picture of what was found.
pub fn findings(findings: &Findings, can_shrink: bool, scene: Option<&str>) -> String {
    let tried = text::count(findings.tried, "input");
    let Some(found) = &findings.counterexample else {
        let scope = if findings.had_fresh_inputs {
            ""
        } else {
            "; with no generator call and solver to use, only the problem's tests were tried"
        };
        return format!("{} in {tried}{scope}\n", paint(GOOD, "no failure found"));
    };
    let origin = text::printable_line(&findings.origin);
    let account = match (findings.minimal, can_shrink) {
        (true, _) => "No single step makes it smaller and keeps it failing.".to_owned(),
        (false, true) => format!("It comes from {origin}, and a smaller one may fail too."),
        (false, false) => format!("It is the smallest that failed, and comes from {origin}."),
    };
    let is_shown_whole = found.result.evidence.as_deref().is_some_and(failure::shows_whole_input);
    let rest = if is_shown_whole { "" } else { "`--json` prints all of it.\n" };
    let result = TestResult { name: "this input".into(), ..found.result.clone() };
    format!("{}\nTried {tried}. {account}\n{rest}", failure(&result, scene))
}

/// Follows a rejection.
pub fn stress_advice(command: &str) -> String {
    format!("\nTo find a small input on which it fails, run:\n    {}\n", paint(STRONG, command))
}
