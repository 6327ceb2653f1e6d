//! The `[checker]` table. A key that would have no effect is refused, since it could hide a wrong verdict.

use anyhow::{Context, Result, bail, ensure};

use super::spec::{Accept, CheckerKind, CheckerSpec};
use crate::problem::{Checker, JuryProgram, Problem};

const DEFAULT_TOLERANCE: f64 = 1e-6;

/// The checker and its arguments.
pub fn choose(
    spec: &CheckerSpec,
    program: Option<JuryProgram>,
    problem: &Problem,
) -> Result<(Checker, Vec<String>)> {
    use CheckerKind::{Exact, Floats, Lines, Path, Program, Tokens};
    let kind = spec.kind.unwrap_or(match () {
        () if program.is_some() || problem.interactor.is_some() => Program,
        () if spec.tolerance.is_some() || !problem.functions().is_empty() => Floats,
        () if problem.model.is_some() => Path,
        () => Tokens,
    });
    // With testlib, a checker reads what the interactor has written.
    let is_testlib =
        program.as_ref().is_some_and(|program| program.protocol == crate::problem::Protocol::Testlib);
    for (key, given, applies) in [
        ("`ignore_case`", spec.ignore_case.is_some(), matches!(kind, Tokens | Floats)),
        ("`tolerance`", spec.tolerance.is_some(), kind == Floats),
        ("`exact_integers`", spec.exact_integers.is_some(), kind == Floats),
        ("`accept`", spec.accept.is_some(), kind == Path),
        (
            "`checker` under [programs]",
            program.is_some(),
            kind == Program && (problem.interactor.is_none() || is_testlib),
        ),
        ("`interactor`", problem.interactor.is_some(), kind == Program),
        ("`passes`", problem.passes.is_some(), kind == Program),
    ] {
        ensure!(
            applies || !given,
            "{key} has no effect with this checker; remove it, or change the checker's `kind`"
        );
    }
    ensure!(
        problem.functions().is_empty() || matches!(kind, Tokens | Floats | Program),
        "results are compared as values; remove the checker's `kind`, and give a function `any_order` if need be"
    );
    let case = (spec.ignore_case != Some(true)).then(|| "case_sensitive".to_owned());
    Ok(match kind {
        Tokens => (Checker::Tokens, case.into_iter().collect()),
        Floats => {
            let tolerance = spec.tolerance.unwrap_or(DEFAULT_TOLERANCE);
            ensure!(
                tolerance.is_finite() && tolerance >= 0.0,
                "`tolerance` is out of range; give one like 1e-6"
            );
            (
                Checker::Tokens,
                case.into_iter().chain(["float_tolerance".into(), format!("{tolerance:e}")]).collect(),
            )
        }
        Exact => (Checker::Exact, Vec::new()),
        Lines => (Checker::Lines, Vec::new()),
        Path if problem.model.is_none() => bail!("a `path` checker needs a model; add a [model] table"),
        Path => {
            let accept = match spec.accept.unwrap_or(Accept::Shortest) {
                Accept::Shortest => "shortest",
                Accept::Valid => "valid",
                Accept::Partial => "partial",
            };
            (Checker::Path, vec![format!("accept={accept}")])
        }
        Program if problem.interactor.is_some() && program.is_none() => (Checker::Interactor, Vec::new()),
        Program => {
            let program =
                program.context("a `program` checker needs its file; add `checker` under [programs]")?;
            (Checker::Program(program), Vec::new())
        }
    })
}
