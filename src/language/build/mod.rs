//! Builds programs in the sandbox, once for each content.

mod class_file;
mod compile;
mod main_class;
mod self_test;
mod speedup;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use parking_lot::Mutex;

use self::compile::{Compilation, Rejected};
use self::speedup::Speedups;
use super::{
    Executable, Family, Lack, Language, Languages, Looping, Program, SourceFile, Toolchain, diagnose, warm,
};
use crate::files::cache::{Cache, Key};
use crate::files::{self, GIB, text};
use crate::sandbox::{Limits, Sandbox};

/// Raise this when the layout of a cached build changes.
const LAYOUT: &str = "2";

const SUPPORT: &str = ".minos/support.o";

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
struct BuildContext<'a> {
    language: &'a Language,
    toolchain: &'a Toolchain,
    sandbox: &'a Sandbox,
    cache: &'a Cache,
    speedups: &'a Speedups,
}

impl BuildContext<'_> {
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
        let ids = languages.all().iter().map(|language| language.id.as_str()).chain([super::OUTPUTS]);
        let toolchains = ids.map(|id| (id.to_owned(), Mutex::default())).collect();
        Self { languages, sandbox, cache, toolchains, speedups: Speedups::default() }
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    /// The machine is to blame if the language is not installed.
    pub fn toolchain(&self, language: &str) -> Result<Arc<Toolchain>> {
        let language = self.languages.get(language)?;
        let mut known = self.toolchains[&language.id].lock();
        match &*known {
            Some(toolchain) => Ok(toolchain.clone()),
            None => Ok(known.insert(Arc::new(Toolchain::resolve(language, &self.cache)?)).clone()),
        }
    }

    /// A program on `PATH` that belongs to no language.
    pub fn tool(&self, name: &str) -> Result<Arc<Toolchain>> {
        let language =
            Language { name: "the command".into(), runtime: Some(name.into()), ..Language::default() };
        Toolchain::resolve(&language, &self.cache).map(Arc::new)
    }

    /// A compile error is no error here, but a [`Build::Failed`].
    pub fn build(&self, program: &Program) -> Result<Build> {
        if let Some(log) = &program.rejection {
            return Ok(Build::Failed { log: text::printable(log), lack: None });
        }
        let log = match self.try_build(program)? {
            Ok(executable) => return Ok(Build::Ready(executable)),
            Err(Rejected(log)) => log,
        };
        // A compiler that rejects everything is no fault of the student's.
        self.build_self_test(&program.language, &[])?;
        if !program.problem_flags.is_empty() {
            self.build_self_test(&program.language, &program.problem_flags)?;
        }
        let version = &self.toolchain(&program.language)?.version;
        let windows_header = diagnose::windows_header(&log);
        let hints = program.compile_hints.iter().chain(&windows_header);
        let hints: String = hints.map(|hint| format!("hint: {hint}\n")).collect();
        let language = self.languages.get(&program.language)?;
        Ok(Build::Failed {
            lack: program.compile_lack.clone().or_else(|| Lack::find(language, version, &log)),
            log: text::printable(&format!("{hints}{}\n\nCompiled with {version}.\n", log.trim_end())),
        })
    }

    /// What runs the program on input after input in one process, if its language has that.
    pub fn looping(&self, executable: &Executable, limits: Limits) -> Option<Looping> {
        match executable.launch.language.family {
            Family::Python => executable.looping_in_python(limits),
            Family::Java | Family::Kotlin => {
                let runner = self.try_build(&warm::java_loop()).ok()?.ok()?;
                Some(executable.looping_in_java(runner, limits))
            }
            _ => None,
        }
    }

    /// Failures are not kept, so that fixing the machine takes effect at once.
    fn try_build(&self, program: &Program) -> Result<Result<Executable, Rejected>> {
        if let Some(support) = &program.support {
            let built = self
                .try_build(support)?
                .map_err(|log| anyhow!("Minos's own part of the program does not compile\n{log}"))?;
            let (output, mut joined) =
                (built.file(compile::OUTPUT), Program { support: None, ..program.clone() });
            if output.is_file() {
                joined.files.push(SourceFile::new(SUPPORT, files::read(&output, GIB)?));
                joined.units.push(SUPPORT.into());
            }
            // Classes are put where the compiler will put the others.
            for (name, path) in files::named_descendants(&output)?.into_iter().filter(|_| output.is_dir()) {
                joined.files.push(SourceFile::new(
                    format!("{}/{}", compile::OUTPUT, name.display()),
                    files::read(&path, GIB)?,
                ));
            }
            return self.try_build(&joined);
        }
        let (language, toolchain) =
            (self.languages.get(&program.language)?, self.toolchain(&program.language)?);
        let (sandbox, cache, speedups) = (&*self.sandbox, &self.cache, &self.speedups);
        let context = BuildContext { language, toolchain: &toolchain, sandbox, cache, speedups };
        let compilation = Compilation::new(context, program);
        let key = compilation.key();
        let entry = match cache.get_or_make("build", &key, |folder| compilation.run(folder)) {
            Ok(entry) => entry,
            Err(error) => return error.downcast().map(Err),
        };
        let speedup = speedups.for_running(context);
        let record = compile::Record::read(entry.path())?;
        let data = program.data.iter().map(|(place, name)| (place.into(), entry.path().join(name))).collect();
        let values = compilation.values().with_list("main_class", Vec::from_iter(record.main_class));
        let (values, kept) = match speedup {
            Some((flags, archive)) => (values.with_list("speedup", flags), vec![entry, archive]),
            None => (values, vec![entry]),
        };
        // The jars come first, so that no class of the student's can stand in for one of theirs.
        let class_path = program.jars.iter().map(String::as_str).chain([compile::OUTPUT]);
        let class_path = class_path.map(|name| kept[0].path().join(name).display().to_string());
        let class_path = Vec::from_iter(class_path).join(":");
        let values = values.with("build", kept[0].path().display()).with("class_path", class_path);
        let run = program.run.clone().unwrap_or_else(|| language.run.clone());
        Ok(Ok(Executable {
            language: language.id.clone(),
            log: record.log,
            key: key.hex(),
            has_fast_link: record.has_fast_link,
            data,
            launch: Arc::new(super::executable::Launch {
                language: Language { run, ..language.clone() },
                search_path: toolchain.search_path.clone(),
                installation: toolchain.for_running.clone(),
                hints: program.hints.clone(),
                own_names: program.own_files().map(|(built, own, _)| (built.into(), own.into())).collect(),
                has_two_scanners: program.has_two_scanners,
                preloads: warm::can_fork(language, &toolchain, program).then(|| warm::preloads(program)),
                version: toolchain.version.clone(),
                values,
                kept,
            }),
        }))
    }
}
