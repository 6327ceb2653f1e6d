//! Builds each of a problem's own programs once, when it is first needed.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;

use super::needs::Needed;
use super::script::Script;
use super::{Programs, submission_of};
use crate::language::{Build, Executable};
use crate::problem::JuryProgram;
use crate::sandbox::{Limits, Request};

#[derive(Clone)]
pub enum Built {
    Compiled(Executable),
    Scripted(Arc<Script>),
}

impl Built {
    /// A hash of all that made it.
    pub fn key(&self) -> &str {
        match self {
            Self::Compiled(executable) => &executable.key,
            Self::Scripted(script) => &script.key,
        }
    }

    pub fn language(&self) -> &str {
        if let Self::Compiled(executable) = self { &executable.language } else { "" }
    }

    fn is_intact(&self) -> bool {
        match self {
            Self::Compiled(executable) => executable.is_intact(),
            Self::Scripted(script) => script.built.is_intact(),
        }
    }

    pub fn request(&self, limits: Limits) -> Result<Request<'static>> {
        match self {
            Self::Compiled(executable) => Ok(executable.request(limits)),
            Self::Scripted(script) => script.request(limits),
        }
    }
}

/// A failure is kept as text, so that it is never taken for a fault of the submission.
type Slot = OnceLock<Result<Built, String>>;

#[derive(Default)]
pub struct Builds {
    slots: Mutex<HashMap<JuryProgram, Arc<Slot>>>,
    needed: OnceLock<Needed>,
    /// The solver's answers, by the hash of their input.
    pub(super) answers: Mutex<HashMap<String, super::Data>>,
}

impl Programs {
    pub(super) fn needs(&self) -> &Needed {
        self.builds.needed.get_or_init(|| Needed::by(self))
    }

    pub(super) fn forget_builds(&self) {
        self.builds.slots.lock().clear();
    }

    /// Returns whether there were any. Failures go too, as their cause may have been put right.
    pub(super) fn forget_damaged_builds(&self) -> bool {
        let mut slots = self.builds.slots.lock();
        slots.retain(|_, slot| !matches!(slot.get(), Some(Err(_))));
        let count = slots.len();
        slots.retain(|_, slot| !matches!(slot.get(), Some(Ok(built)) if !built.is_intact()));
        slots.len() < count
    }

    pub fn ensure_builds(&self, program: &JuryProgram) -> Result<()> {
        self.built(program).map(drop)
    }

    pub(super) fn built(&self, program: &JuryProgram) -> Result<Built> {
        self.built_once(program, || {
            if Script::is_in(&program.path) {
                return Ok(Built::Scripted(Script::build(&self.judge, &program.path, self.limits())?.into()));
            }
            let (languages, submission) = (self.judge.languages(), submission_of(program)?);
            // A solver may be written as a submission is, for the problem's own entry point.
            if Some(program) == self.problem.solver.as_ref()
                && !self.problem.provided.is_empty()
                && let Ok(joined) = super::join::examine(languages, &self.problem, &submission)
                && let Build::Ready(executable) = self.judge.builder.build(&joined)?
            {
                return Ok(Built::Compiled(executable));
            }
            let is_function = Some(program) == self.problem.solver.as_ref() && !self.problem.functions().is_empty();
// The solver need not be in a language that students may use.
let for_solver = || crate::problem::Problem { languages: None, build: Default::default(), ..(*self.problem).clone() };
let examined = if is_function { super::join::examine(languages, &for_solver(), &submission)? } else { languages.examine(&submission)? };
match self.judge.builder.build(&examined)? {
                Build::Ready(executable) => Ok(Built::Compiled(executable)),
                Build::Failed { log, .. } if log.contains("testlib.h: No such file") => bail!(
                    "needs testlib.h; put it in the problem's folder, and add `protocol = \"testlib\"` under [programs]"
                ),
                Build::Failed { log, .. } => bail!("does not compile; correct it\n{log}"),
            }
        })
    }

    /// Every program of the problem is built through here, and only if it lies within the problem's folder.
    pub(super) fn built_once(
        &self,
        program: &JuryProgram,
        build: impl FnOnce() -> Result<Built>,
    ) -> Result<Built> {
        let mut slots = self.builds.slots.lock();
        let slot = Arc::clone(slots.entry(program.clone()).or_default());
        drop(slots);
        let checked_build = || {
            self.problem.ensure_contains(program).with_context(|| self.problem.name.clone())?;
            build().with_context(|| self.problem.show(&program.path))
        };
        let built = slot.get_or_init(|| checked_build().map_err(|error| format!("{error:#}")));
        built.clone().map_err(anyhow::Error::msg)
    }
}
