//! The toolchains that a problem's own programs need, which decide the machines that can judge it.

use std::collections::BTreeSet;

use super::{Tools, submission_of};
use crate::problem::{Checker, ModelCode, Program};

impl Tools {
    /// The languages of the checker and the interactor.
    pub fn languages_to_check(&self) -> BTreeSet<String> {
        self.languages_of(self.checking_programs())
    }

    /// Those, and the languages of all that makes and answers a fresh input.
    pub fn languages_to_shrink(&self) -> BTreeSet<String> {
        let problem = &self.problem;
        let makers = problem.generator.iter().chain(&problem.solver).chain(&problem.validators).cloned();
        self.languages_of(makers.chain(self.model_program()).chain(self.checking_programs()))
    }

    pub(super) fn checking_programs(&self) -> impl Iterator<Item = Program> {
        let checker = match &self.problem.checker {
            Checker::Program(program) => Some(program.clone()),
            Checker::Path => self.model_program(),
            _ => None,
        };
        checker.into_iter().chain(self.problem.interactor.clone())
    }

    fn model_program(&self) -> Option<Program> {
        match &self.problem.model.as_ref()?.code {
            ModelCode::File(path) => Some(Program::at(path.clone())),
            ModelCode::Bundled(_) => None,
        }
    }

    /// A program that cannot be read needs nothing: that fault shows when it is built.
    fn languages_of(&self, programs: impl Iterator<Item = Program>) -> BTreeSet<String> {
        let languages = self.judge.languages();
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
