//! Builds programs in the sandbox, once for each content.

mod class_file;
mod compile;
mod main_class;
mod self_test;
mod speedup;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, anyhow};

use self::compile::{Compilation, Rejected};
use self::speedup::Speedups;
use super::{Executable, Lack, Language, Languages, Program, Toolchain};
use crate::files::cache::{Cache, Key};
use crate::files::text;
use crate::sandbox::Sandbox;

/// Raise this when the layout of a cached build changes.
const LAYOUT: &str = "1";

pub enum Build {
    Ready(Executable),
    /// A compile error.
    Failed {
        log: String,
        lack: Option<Lack>,
    },
}

pub struct Builder {
    languages: Languages,
    sandbox: Arc<Sandbox>,
    cache: Cache,
    toolchains: HashMap<String, Mutex<Option<Arc<Toolchain>>>>,
    speedups: Speedups,
}

/// A language as this machine has it, and the means to build in it.
#[derive(Clone, Copy)]
struct Workshop<'a> {
    language: &'a Language,
    toolchain: &'a Toolchain,
    sandbox: &'a Sandbox,
    cache: &'a Cache,
    speedups: &'a Speedups,
}

impl Workshop<'_> {
    /// Covers the language's whole definition, its tools, and what they were allowed to read.
    fn key(&self) -> Key {
        Key::new().with(self.sandbox.isolation().to_string()).with_all([
            LAYOUT,
            speedup::TABLE,
            &format!("{:?}", self.language),
            &self.toolchain.key,
        ])
    }
}

impl Builder {
    pub fn new(languages: Languages, sandbox: Arc<Sandbox>, cache: Cache) -> Self {
        let toolchains =
            languages.all().iter().map(|language| (language.id.clone(), Mutex::default())).collect();
        Self { languages, sandbox, cache, toolchains, speedups: Speedups::default() }
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    /// Fails with [`super::MissingToolchain`] if the language is not installed.
    pub fn toolchain(&self, language: &str) -> Result<Arc<Toolchain>> {
        let language = self.languages.get(language)?;
        let mut known = self.toolchains[&language.id].lock().unwrap_or_else(PoisonError::into_inner);
        match &*known {
            Some(toolchain) => Ok(toolchain.clone()),
            None => Ok(known.insert(Arc::new(Toolchain::resolve(language, &self.cache)?)).clone()),
        }
    }

    /// An error is [`super::MissingToolchain`], [`super::Unjudgeable`], or else the judge's own fault.
    pub fn build(&self, program: &Program) -> Result<Build> {
        let log = match self.try_build(program)? {
            Ok(executable) => return Ok(Build::Ready(executable)),
            Err(Rejected(log)) => log,
        };
        // A compiler that rejects everything is no fault of the student's.
        self.build_self_test(&program.language)?;
        let version = &self.toolchain(&program.language)?.version;
        let hints: String = program.compile_hints.iter().map(|hint| format!("hint: {hint}\n")).collect();
        let language = self.languages.get(&program.language)?;
        Ok(Build::Failed {
            lack: program.compile_lack.clone().or_else(|| Lack::find(language, version, &log)),
            log: text::printable(&format!("{hints}{}\n\nCompiled with {version}.\n", log.trim_end())),
        })
    }

    /// Failures are not kept, so that mending the machine takes effect at once.
    fn try_build(&self, program: &Program) -> Result<Result<Executable, Rejected>> {
        let (language, toolchain) =
            (self.languages.get(&program.language)?, self.toolchain(&program.language)?);
        let (sandbox, cache, speedups) = (&*self.sandbox, &self.cache, &self.speedups);
        let workshop = Workshop { language, toolchain: &toolchain, sandbox, cache, speedups };
        let compilation = Compilation::new(workshop, program);
        let key = compilation.key();
        let entry = match cache.get_or_make("build", &key, |folder| compilation.run(folder)) {
            Ok(entry) => entry,
            Err(error) => return error.downcast().map(Err),
        };
        let speedup = speedups.for_running(workshop);
        let record =
            compile::Record::read(entry.path()).map_err(|cause| anyhow!("{cause:#}; delete the cache"))?;
        let values = compilation.values().with_list("main_class", Vec::from_iter(record.main_class));
        let (values, kept) = match speedup {
            Some((flags, archive)) => (values.with_list("speedup", flags), vec![entry, archive]),
            None => (values, vec![entry]),
        };
        let values = values.with("build", kept[0].path().display());
        Ok(Ok(Executable {
            language: language.id.clone(),
            log: record.log,
            key: key.hex(),
            launch: Arc::new(super::executable::Launch {
                language: language.clone(),
                installation: toolchain.for_running.clone(),
                hints: program.hints.clone(),
                version: toolchain.version.clone(),
                values,
                kept,
            }),
        }))
    }
}
