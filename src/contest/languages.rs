//! The languages on offer: those that a contest allows, that are installed and that pass their self-test.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use std::thread;

use anyhow::Result;

use super::{Config, ContestProblem, Refusal};
use crate::language::Language;
use crate::queue::{Needs, Queue};

/// Each language is examined once, by whoever asks first, so that the start waits for none.
pub struct Offer {
    machines: Queue,
    candidates: Vec<Candidate>,
}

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
    pub(super) fn new(machines: Queue) -> Self {
        let candidate = |it: &Language| Candidate {
            language: it.clone(),
            toolchain: OnceLock::new(),
            self_test: OnceLock::new(),
        };
        Self { candidates: machines.judge().languages().all().iter().map(candidate).collect(), machines }
    }

    fn allowed_in<'a>(&'a self, config: &Config) -> impl Iterator<Item = &'a Candidate> {
        let allowed = config.rules.languages.as_ref();
        self.candidates.iter().filter(move |it| allowed.is_none_or(|ids| ids.contains(&it.language.id)))
    }

    /// May wait for a toolchain to state its version, but never for a self-test.
    pub fn of(&self, config: &Config) -> Vec<&Language> {
        self.statuses(config).into_iter().filter(|it| it.offered).map(|it| it.language).collect()
    }

    pub fn for_problem(&self, config: &Config, problem: &ContestProblem) -> Vec<&Language> {
        self.of(config).into_iter().filter(|language| problem.allows(language)).collect()
    }

    pub fn statuses(&self, config: &Config) -> Vec<LanguageStatus<'_>> {
        self.allowed_in(config)
            .map(|candidate| {
                let (offered, remark) = match (self.toolchain(candidate), candidate.self_test.get()) {
                    (Err(_), _) | (_, Some(Err(_))) if self.is_left_to_workers(config, candidate) => {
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
    pub fn name<'a>(&'a self, id: &'a str) -> &'a str {
        self.machines.judge().languages().get(id).map_or(id, |language| &language.name)
    }

    /// The language to judge in. One that was only `guessed` from a file's name may give way to another
    /// with the same extension.
    pub(super) fn settle(
        &self,
        config: &Config,
        id: &str,
        guessed: bool,
        problem: &ContestProblem,
    ) -> Result<&Language> {
        let wanted = self.machines.judge().languages().get(id)?;
        let fits = |it: &Language| it.id == wanted.id || guessed && it.extensions == wanted.extensions;
        let mut candidates =
            self.allowed_in(config).filter(|it| fits(&it.language) && problem.allows(&it.language));
        if let Some(found) = candidates.find(|it| self.is_left_to_workers(config, it) || self.works(it)) {
            return Ok(&found.language);
        }
        let offered: Vec<&str> =
            self.for_problem(config, problem).iter().map(|it| it.name.as_str()).collect();
        let remedy =
            if offered.is_empty() { "tell an admin".into() } else { format!("use {}", offered.join(", ")) };
        Err(Refusal::Invalid(format!("{} is not offered here; {remedy}", wanted.name)).into())
    }

    /// Finds every toolchain of these contests at once, and then runs the self-tests one by one.
    pub(super) fn examine(&self, configs: &[Arc<Config>]) {
        let candidates = || configs.iter().flat_map(|config| self.allowed_in(config));
        let mut seen = BTreeSet::new();
        thread::scope(|scope| {
            for candidate in candidates().filter(|it| seen.insert(&it.language.id)) {
                scope.spawn(|| self.toolchain(candidate));
            }
        });
        for candidate in candidates() {
            self.works(candidate);
        }
        let mut warned = BTreeSet::new();
        for config in configs {
            let statuses = self.statuses(config);
            let expected = config.rules.languages.is_some() || statuses.iter().all(|it| !it.offered);
            for missing in
                statuses.into_iter().filter(|it| !it.offered && expected && warned.insert(&it.language.id))
            {
                tracing::warn!("{} is not offered: {}", missing.language.name, missing.remark);
            }
        }
    }

    /// One that the contest names stays on offer while its workers are away.
    fn is_left_to_workers(&self, config: &Config, candidate: &Candidate) -> bool {
        let has_worker = || self.machines.can_run(&[candidate.language.id.clone()].into());
        self.machines.is_remote() && (config.rules.languages.is_some() || has_worker())
    }

    /// What no machine has, of all that submissions in the offered languages need.
    pub fn unmet_needs(&self, config: &Config, problem: &ContestProblem) -> Vec<Needs> {
        let needed = self.for_problem(config, problem).into_iter().map(|it| problem.snapshot.needs(&it.id));
        needed.filter(|needs| !self.machines.can_run(needs)).collect()
    }

    fn toolchain<'a>(&self, candidate: &'a Candidate) -> &'a Result<String, String> {
        candidate.toolchain.get_or_init(|| {
            if self.machines.own_slots() == 0 {
                return Ok("not checked, as nothing is judged on this machine".into());
            }
            let found = self.machines.judge().builder().toolchain(&candidate.language.id);
            found.map(|toolchain| toolchain.version.clone()).map_err(|cause| format!("{cause:#}"))
        })
    }

    fn works(&self, candidate: &Candidate) -> bool {
        let self_test = || {
            self.machines.judge().builder().self_test(&candidate.language.id).map_err(|cause| {
                tracing::warn!("{} fails its self-test: {cause:#}", candidate.language.name);
                format!("{cause:#}")
            })
        };
        self.machines.own_slots() == 0
            || self.toolchain(candidate).is_ok() && candidate.self_test.get_or_init(self_test).is_ok()
    }
}
