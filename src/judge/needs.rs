//! The toolchains that a problem's own programs need, which decide the machines that can judge it.

use std::collections::BTreeSet;

use super::{Programs, submission_of};
use crate::language::Languages;
use crate::problem::{Checker, JuryProgram, ModelCode, Problem};

/// The languages that a machine must have to run a job.
pub type Needs = BTreeSet<String>;

pub struct Needed {
    /// For the checker and the interactor.
    pub to_check: Needs,
    /// For those, and for all that makes and answers a fresh input.
    pub to_search: Needs,
}

fn model_of(problem: &Problem) -> Option<JuryProgram> {
    match &problem.model.as_ref()?.code {
        ModelCode::File(path) => Some(JuryProgram::at(path.clone())),
        ModelCode::Bundled(_) => None,
    }
}

impl Needed {
    /// Where one machine does everything, there is nothing to decide.
    pub fn by(Programs { problem, judge, .. }: &Programs) -> Self {
        let checker = match &problem.checker {
            Checker::Program(program) => Some(program.clone()),
            Checker::Path => model_of(problem),
            _ => None,
        };
        let checking = checker.into_iter().chain(problem.interactor.clone());
        let makers = problem.generator.iter().chain(&problem.solver).chain(&problem.validators).cloned();
        let searching = makers.chain(model_of(problem)).chain(checking.clone());
        Self {
            to_check: Self::languages_of(judge.languages(), checking.filter(|_| judge.delegates)),
            to_search: Self::languages_of(judge.languages(), searching.filter(|_| judge.delegates)),
        }
    }

    /// A program that cannot be read needs nothing: that fault shows when it is built.
    fn languages_of(languages: &Languages, programs: impl Iterator<Item = JuryProgram>) -> Needs {
        let mut needed = BTreeSet::new();
        for submission in programs.filter_map(|program| submission_of(&program).ok()) {
            match languages.examine(&submission) {
                Ok(program) => needed.extend([program.language]),
                // One with its own scripts may mix languages.
                Err(_) => needed.extend(
                    (submission.source.files.iter())
                        .filter_map(|it| Some(languages.for_file(&it.name)?.id.clone())),
                ),
            }
        }
        needed
    }
}
