//! A validator that brings its own `build` and `run` scripts.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Judge, examine, run};
use crate::files::cache::{Entry, Key};
use crate::files::{self, text};
use crate::language::SourceFile;
use crate::sandbox::{End, Input, Limits, Request};

/// The format promises scripts these.
const LANGUAGES: [&str; 3] = ["python", "c", "cpp"];

pub struct Script {
    pub key: String,
    pub built: Entry,
    /// Its toolchains, and the `PATH` to them.
    base: Request<'static>,
}

impl Script {
    pub fn is_in(folder: &Path) -> bool {
        ["build", "run"].iter().any(|script| folder.join(script).is_file())
    }

    pub fn build(judge: &Judge, folder: &Path, limits: Limits) -> Result<Self> {
        let sources = examine::files_at(folder)?;
        let toolchains: Vec<_> = LANGUAGES.iter().filter_map(|id| judge.builder.toolchain(id).ok()).collect();
        let search_path: Vec<&str> =
            toolchains.iter().map(|toolchain| toolchain.search_path.as_str()).collect();
        let base = Request {
            env: Vec::from_iter(
                (!search_path.is_empty()).then(|| ("PATH".to_owned(), search_path.join(":"))),
            ),
            toolchain: toolchains.iter().flat_map(|toolchain| toolchain.for_building.clone()).collect(),
            ..Request::default()
        };
        let key = Key::new().with_files(&sources).with_all(toolchains.iter().map(|toolchain| &toolchain.key));
        let fill = |built: &Path| build_in(judge, &sources, Request { limits, ..base.clone() }, built);
        Ok(Self { key: key.hex(), built: judge.cache.get_or_make("script", &key, fill)?, base })
    }

    pub fn request(&self, limits: Limits) -> Result<Request<'static>> {
        // In DOMjudge's interactive exports `run` is its own wrapper, and `runjury` is the interactor.
        let run =
            ["runjury", "run"].map(|name| self.built.path().join(name)).into_iter().find(|it| it.is_file());
        let run = run.unwrap_or_default();
        let argv = command(&files::read_start(&run, 256)?, run);
        Ok(Request { argv, readable: vec![self.built.path().to_owned()], limits, ..self.base.clone() })
    }
}

fn build_in(judge: &Judge, sources: &[SourceFile], request: Request, built: &Path) -> Result<()> {
    match sources.iter().find(|file| file.name == "build") {
        None => sources.iter().try_for_each(|file| file.write_in(built))?,
        Some(script) => {
            let outcome = judge.sandbox.run(&Request {
                argv: command(&script.bytes, "./build".into()),
                files: sources
                    .iter()
                    .map(|file| (PathBuf::from(&file.name), Input::Bytes(&file.bytes)))
                    .collect(),
                collect: Some(built.to_owned()),
                ..request.clone()
            })?;
            let (how, log) =
                (run::describe(outcome.end, &request.limits), String::from_utf8_lossy(&outcome.stderr));
            ensure!(
                outcome.end == End::Exited(0),
                "its build script {how}; correct it\n{}",
                text::shorten(&log, 2000)
            );
        }
    }
    ensure!(
        ["run", "runjury"].iter().any(|name| built.join(name).is_file()),
        "its build script leaves no file named `run`; correct it"
    );
    // Zips and other systems lose the executable bit.
    for file in files::descendants(built)? {
        fs::set_permissions(file, Permissions::from_mode(0o755))?;
    }
    Ok(())
}

/// Starts a file as a shell would: by its `#!` line, as a binary, or else as a shell script.
fn command(start: &[u8], file: PathBuf) -> Vec<OsString> {
    let first_line = String::from_utf8_lossy(start).lines().next().unwrap_or_default().to_owned();
    let interpreter = match first_line.strip_prefix("#!") {
        Some(interpreter) => interpreter,
        None if start.starts_with(b"\x7fELF") => "",
        None => "/bin/sh",
    };
    interpreter.split_whitespace().map(OsString::from).chain([file.into()]).collect()
}
