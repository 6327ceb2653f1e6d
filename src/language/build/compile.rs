//! One program through its compiler, in each dialect that may suit it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

use super::speedup::Boost;
use super::{BuildContext, main_class};
use crate::files::cache::Key;
use crate::files::{self, GIB, KIB, MIB, atomic, text};
use crate::language::template::Values;
use crate::language::{Family, Program, SourceFile};
use crate::sandbox::{End, Input, Limits, Request};

pub const OUTPUT: &str = "minos.out";
const RECORD: &str = "minos.json";
const LOG_CHARACTERS: usize = 16_000;
const PYTHON_HELPERS: [(&str, &str); 3] = [
    (".minos/semaphores.py", include_str!("../python/semaphores.py")),
    (".minos/compile.py", include_str!("../python/compile.py")),
    (".minos/launch.py", crate::language::warm::LAUNCH),
];
const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(90),
    memory: 2 * GIB,
    output: 16 * MIB,
    scratch: 512 * MIB,
    processes: true,
};

/// A compile error, with its log.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Rejected(pub String);

/// What a cached build keeps beside its files.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub log: String,
    pub main_class: Option<String>,
    pub has_fast_link: bool,
}

impl Record {
    pub fn read(build: &Path) -> Result<Self> {
        Ok(serde_json::from_slice(&files::read(&build.join(RECORD), MIB)?)?)
    }
}

/// How one command of a build ended.
pub struct Attempt {
    end: End,
    log: String,
    has_fast_link: bool,
}

impl Attempt {
    pub fn succeeded(&self) -> bool {
        self.end == End::Exited(0)
    }

    fn failed_to_link(&self) -> bool {
        let signs =
            ["ld returned", "linker command failed", "linking with", "cannot find 'ld'", "ld terminated"];
        !self.succeeded() && signs.iter().any(|sign| self.log.contains(sign))
    }

    /// The limit that stopped the compiler, if one did.
    fn limit(&self) -> Option<String> {
        let signs = ["No space left on device", "File too large"];
        let filled_scratch = !self.succeeded() && signs.iter().any(|sign| self.log.contains(sign));
        match self.end {
            End::CpuLimit => Some(format!("time limit of {} s of CPU", LIMITS.cpu.as_secs())),
            End::WallLimit => Some(format!("time limit of {} s of waiting", LIMITS.wall.as_secs())),
            End::MemoryLimit => Some(format!("memory limit of {}", ByteSize(LIMITS.memory))),
            end if end == End::OutputLimit || filled_scratch => {
                Some(format!("output limit of {}", ByteSize(LIMITS.scratch)))
            }
            _ => None,
        }
    }
}

impl BuildContext<'_> {
    /// Runs a command of the toolchain on `files`. What it leaves goes to `folder`.
    pub(super) fn run(
        &self,
        argv: Vec<String>,
        files: &[SourceFile],
        boost: &Boost,
        folder: &Path,
    ) -> Result<Attempt> {
        let mut env = vec![("PATH".into(), self.toolchain.search_path.clone()), ("LANG".into(), "C".into())];
        // Only the JVM takes the encoding of file names from the locale; gcc would print curly quotes.
        env.truncate(if self.language.family == Family::C { 2 } else { 1 });
        env.extend(self.toolchain.values.environment(&self.language.compile_env));
        env.extend(boost.env.iter().cloned());
        let files = files.iter().map(|file| (PathBuf::from(&file.name), Input::Bytes(&file.bytes)));
        let outcome = self.sandbox.run(&Request {
            argv: argv.into_iter().map(Into::into).collect(),
            env,
            toolchain: self.toolchain.for_building.clone(),
            readable: boost.readable.clone(),
            files: files.chain([("minos.tmp/".into(), Input::Empty)]).collect(),
            collect: Some(folder.to_owned()),
            limits: LIMITS,
            ..Request::default()
        })?;
        let log = text::decode(&outcome.output(64 * KIB)?) + &text::decode(&outcome.stderr);
        Ok(Attempt { end: outcome.end, log, has_fast_link: false })
    }
}

pub struct Compilation<'a> {
    context: BuildContext<'a>,
    program: &'a Program,
    files: Vec<SourceFile>,
}

impl<'a> Compilation<'a> {
    pub(super) fn new(context: BuildContext<'a>, program: &'a Program) -> Self {
        let mut files = program.files.clone();
        if context.language.family == Family::Python {
            files.retain(|file| PYTHON_HELPERS.iter().all(|(name, _)| file.name != *name));
            // The first is loaded on every run where it is present, so only those who need it get it.
            let needs_all =
                files.iter().any(|it| memchr::memmem::find(&it.bytes, b"multiprocessing").is_some());
            let helpers = PYTHON_HELPERS.iter().skip(usize::from(!needs_all));
            files.extend(helpers.map(|&(name, text)| SourceFile::new(name, text)));
        }
        Self { context, program, files }
    }

    pub fn key(&self) -> Key {
        let Program { flags, entry, main_class, units, own_names, .. } = self.program;
        // Only these have two ways to link.
        let ordinary_link =
            self.program.ordinary_link && matches!(self.context.language.family, Family::C | Family::Rust);
        self.context
            .key()
            .with(format!(
                "{:?}",
                (flags, entry, main_class, units, own_names, ordinary_link, &self.program.data)
            ))
            .with(format!("{:?}", (&self.program.jars, &self.program.libraries, self.command())))
            .with_files(&self.files)
    }

    fn command(&self) -> &'a [String] {
        self.program.compile.as_ref().unwrap_or(&self.context.language.compile)
    }

    /// What the commands that compile and run have in common.
    pub fn values(&self) -> Values {
        // With `./` before it, no name is taken for a flag.
        let path = |name: &String| format!("./{name}");
        (self.context.toolchain.values.clone())
            .with_list("sources", self.program.units.iter().map(path).collect())
            .with_list("entry", self.program.entry.iter().map(path).collect())
            .with_list("flags", [&self.context.language.flags[..], &self.program.flags].concat())
            .with("output", OUTPUT)
    }

    /// Fills `folder` with the build, or fails with [`Rejected`].
    pub fn run(&self, folder: &Path) -> Result<()> {
        let (log, has_fast_link) = if self.command().is_empty() {
            self.files.iter().try_for_each(|file| atomic::write(&folder.join(&file.name), &file.bytes))?;
            (String::new(), false)
        } else {
            self.compile(folder)?
        };
        let main_class = match self.context.language.family {
            Family::Java | Family::Kotlin if self.program.compile.is_none() => {
                let main_class = main_class::find(&folder.join(OUTPUT), self.program)?;
                self.add_resources(folder)?;
                Some(main_class)
            }
            _ => None,
        };
        atomic::write(
            &folder.join(RECORD),
            serde_json::to_vec(&Record { log: text::printable(&log), main_class, has_fast_link })?,
        )
    }

    /// Puts the data files on the class path, for `getResource`.
    fn add_resources(&self, folder: &Path) -> Result<()> {
        for (place, name) in &self.program.data {
            let resource = folder.join(OUTPUT).join(place);
            if !resource.exists() {
                atomic::copy(&folder.join(name), &resource)?;
            }
        }
        Ok(())
    }

    /// The log, and whether the fast link was used.
    fn compile(&self, folder: &Path) -> Result<(String, bool)> {
        let mut failures: Vec<String> = Vec::new();
        for (flag, signs) in self.dialects() {
            if failures
                .first()
                .is_some_and(|log| !signs.is_empty() && !signs.iter().any(|sign| log.contains(sign)))
            {
                continue;
            }
            let attempt = self.attempt(flag, folder)?;
            let log = self.tidy(&attempt.log);
            if attempt.succeeded() {
                return Ok((log, attempt.has_fast_link));
            } else if let Some(limit) = attempt.limit() {
                return Err(Rejected(format!("The compiler was stopped at its {limit}.\n{log}")).into());
            } else if attempt.failed_to_link() {
                return Err(Rejected(log).into());
            }
            failures.push(log);
        }
        // The dialect that finds least to object to is the one that the student meant.
        let is_about_source =
            |log: &String| self.program.units.iter().any(|unit| log.contains(self.own_name(unit)));
        let fairest =
            failures.into_iter().min_by_key(|log| (!is_about_source(log), log.matches("error").count()));
        Err(Rejected(fairest.unwrap_or_default()).into())
    }

    fn dialects(&self) -> Vec<(Option<&'a String>, &'a [String])> {
        let language = self.context.language;
        let option = |flag: &'a String| flag.split('=').next();
        let is_settled = |flag| {
            language.flags.iter().chain(&self.program.flags).any(|given| option(given) == option(flag))
        };
        let open = language.dialects.iter().filter(|dialect| !is_settled(&dialect.flag));
        let open: Vec<_> = open.map(|dialect| (Some(&dialect.flag), &dialect.when[..])).collect();
        if open.is_empty() { vec![(None, &[])] } else { open }
    }

    fn attempt(&self, dialect: Option<&String>, folder: &Path) -> Result<Attempt> {
        let BuildContext { language, speedups, .. } = self.context;
        let dialect = dialect.iter().flat_map(|flags| flags.split(' ')).map(String::from).collect();
        let mut flags = [language.flags.clone(), dialect, self.program.flags.clone()].concat();
        if !self.program.jars.is_empty() {
            flags.extend(["-cp".into(), self.program.jars.join(":")]);
        }
        let boost = speedups.for_compiling(self.context, self.program, &flags)?;
        let link = if self.program.ordinary_link { Vec::new() } else { speedups.link_flags(self.context)? };
        let run = |link: &[String]| {
            files::children(folder)?
                .iter()
                .try_for_each(|left| fs::remove_file(left).or_else(|_| fs::remove_dir_all(left)))?;
            let values = self.values().with_list("flags", [&boost.flags, &flags, link].concat());
            self.context.run(
                [values.command(self.command()), self.program.libraries.clone()].concat(),
                &self.files,
                &boost,
                folder,
            )
        };
        let attempt = Attempt { has_fast_link: !link.is_empty(), ..run(&link)? };
        // A static link can fail where the usual one does not, as when a global has a name from libc.
        if attempt.failed_to_link() && !link.is_empty() { run(&[]) } else { Ok(attempt) }
    }

    fn own_name<'b>(&'b self, name: &'b String) -> &'b String {
        self.program.own_names.get(name).unwrap_or(name)
    }

    /// A log of bounded length that names files as the student does.
    fn tidy(&self, log: &str) -> String {
        let mut log = text::shorten(log, LOG_CHARACTERS);
        for file in &self.program.files {
            let own_name = self.own_name(&file.name);
            let (dotted, placed) = (format!("./{}", file.name), format!("{}:", file.name));
            log = match log.contains(&dotted) {
                true => log
                    .split("../")
                    .map(|part| part.replace(&dotted, own_name))
                    .collect::<Vec<_>>()
                    .join("../"),
                false => log.replace(&placed, &format!("{own_name}:")),
            };
        }
        log
    }
}
