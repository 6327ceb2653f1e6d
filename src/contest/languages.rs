//! The languages on offer: those that are allowed, installed and pass their self-test.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use std::thread;

use anyhow::{Context, Result};

use super::{Contest, ContestProblem, Refusal};
use crate::judge::Judge;
use crate::language::Language;
use crate::queue::Needs;

/// Each language is examined once, by whoever asks first, so that the start waits for none.
pub struct Offer(Vec<Candidate>);

struct Candidate {
    language: Language,
    /// Its version, or why it is missing.
    toolchain: OnceLock<Result<String, String>>,
    self_test: OnceLock<Result<(), String>>,
}

/// What an admin is told of a language.
pub struct LanguageStatus<'a> {
    pub language: &'a Language,
    pub offered: bool,
    pub remark: String,
}

impl Offer {
    pub fn new(judge: &Judge, allowed: Option<&[String]>) -> Result<Self> {
        let known = judge.languages();
        let allowed = allowed
            .map(|names| names.iter().map(|name| Ok(&known.get(name)?.id)).collect::<Result<Vec<_>>>());
        let allowed = allowed.transpose().context("`languages` in the contest file")?;
        let chosen = known.all().iter().filter(|it| allowed.as_ref().is_none_or(|ids| ids.contains(&&it.id)));
        let candidate = |it: &Language| Candidate {
            language: it.clone(),
            toolchain: OnceLock::new(),
            self_test: OnceLock::new(),
        };
        Ok(Self(chosen.map(candidate).collect()))
    }
}

impl Contest {
    /// May wait for a toolchain to state its version, but never for a self-test.
    pub fn languages(&self) -> Vec<&Language> {
        self.language_statuses().into_iter().filter(|it| it.offered).map(|it| it.language).collect()
    }

    pub fn languages_for(&self, problem: &ContestProblem) -> Vec<&Language> {
        self.languages().into_iter().filter(|language| problem.allows(language)).collect()
    }

    pub fn language_statuses(&self) -> Vec<LanguageStatus<'_>> {
        let candidates = self.languages.0.iter();
        candidates
            .map(|candidate| {
                let (offered, remark) = match (self.toolchain(candidate), candidate.self_test.get()) {
                    (Err(_), _) | (_, Some(Err(_))) if self.is_left_to_workers(candidate) => {
                        (true, "judged by workers".into())
                    }
                    (Err(cause), _) | (_, Some(Err(cause))) => (false, cause.clone()),
                    (Ok(version), _) => (true, version.clone()),
                };
                LanguageStatus { language: &candidate.language, offered, remark }
            })
            .collect()
    }

    /// A language's name, even if it is no longer known.
    pub fn language_name<'a>(&'a self, id: &'a str) -> &'a str {
        self.judge.languages().get(id).map_or(id, |language| &language.name)
    }

    /// The language to judge in. One that was only `guessed` from a file's name may give way to another
    /// with the same extension.
    pub(super) fn settle_language(
        &self,
        id: &str,
        guessed: bool,
        problem: &ContestProblem,
    ) -> Result<&Language> {
        let wanted = self.judge.languages().get(id)?;
        let fits = |it: &Language| it.id == wanted.id || guessed && it.extensions == wanted.extensions;
        let mut candidates =
            self.languages.0.iter().filter(|it| fits(&it.language) && problem.allows(&it.language));
        if let Some(found) = candidates.find(|it| self.is_left_to_workers(it) || self.works(it)) {
            return Ok(&found.language);
        }
        let offered: Vec<&str> = self.languages_for(problem).iter().map(|it| it.name.as_str()).collect();
        let remedy = if offered.is_empty() {
            "tell the organiser".into()
        } else {
            format!("use {}", offered.join(", "))
        };
        Err(Refusal::Invalid(format!("{} is not offered here; {remedy}", wanted.name)).into())
    }

    /// Finds every toolchain at once, and then runs the self-tests one by one.
    pub(super) fn examine_languages(self: Arc<Self>) {
        thread::scope(|scope| {
            for candidate in &self.languages.0 {
                scope.spawn(|| self.toolchain(candidate));
            }
        });
        for candidate in &self.languages.0 {
            self.works(candidate);
        }
        let statuses = self.language_statuses();
        let expected = self.plan.languages.is_some() || statuses.iter().all(|it| !it.offered);
        for missing in statuses.iter().filter(|it| !it.offered && expected) {
            tracing::warn!("{} is not offered: {}", missing.language.name, missing.remark);
        }
    }

    /// One that the contest file names stays on offer while its workers are away.
    fn is_left_to_workers(&self, candidate: &Candidate) -> bool {
        let has_worker = || self.machines.can_run(&[candidate.language.id.clone()].into());
        self.machines.is_remote() && (self.plan.languages.is_some() || has_worker())
    }

    /// What no machine has, of all that submissions in the offered languages need.
    pub fn unmet_needs(&self) -> BTreeSet<Needs> {
        let problems = self.state().problems.clone();
        let mut needed = BTreeSet::new();
        for problem in &problems {
            needed.extend(self.languages_for(problem).iter().map(|it| problem.snapshot.needs(&it.id)));
        }
        needed.retain(|needs| !self.machines.can_run(needs));
        needed
    }

    fn toolchain<'a>(&self, candidate: &'a Candidate) -> &'a Result<String, String> {
        candidate.toolchain.get_or_init(|| {
            if self.workers == 0 {
                return Ok("not checked, as nothing is judged on this machine".into());
            }
            let found = self.judge.builder().toolchain(&candidate.language.id);
            found.map(|toolchain| toolchain.version.clone()).map_err(|cause| format!("{cause:#}"))
        })
    }

    fn works(&self, candidate: &Candidate) -> bool {
        let self_test = || {
            self.judge.builder().self_test(&candidate.language.id).map_err(|cause| {
                tracing::warn!("{} fails its self-test: {cause:#}", candidate.language.name);
                format!("{cause:#}")
            })
        };
        self.workers == 0
            || self.toolchain(candidate).is_ok() && candidate.self_test.get_or_init(self_test).is_ok()
    }
}
