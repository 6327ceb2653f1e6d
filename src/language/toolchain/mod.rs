//! The programs that build and run a language on this machine.

mod probe;
mod tool;

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use self::tool::Tool;
use super::Language;
use super::template::Values;
use crate::base::{Blame, Fault};
use crate::files::cache::{Cache, Key};

#[derive(Debug)]
pub struct Toolchain {
    /// As the compiler, or else the interpreter, states it.
    pub version: String,
    /// The real compiler, or else the real interpreter.
    pub program: PathBuf,
    /// Changes whenever one of the tools does.
    pub key: String,
    pub(super) values: Values,
    /// What a compiler may read.
    pub for_building: Vec<PathBuf>,
    /// What a built program may read.
    pub(super) for_running: Vec<PathBuf>,
    /// A `PATH` on which the tools find their own helpers.
    pub search_path: String,
}

impl Toolchain {
    /// The folders of an interpreter's installed packages, as a search path.
    pub fn packages(&self) -> String {
        self.values.word("{packages}")
    }

    pub(super) fn resolve(language: &Language, cache: &Cache) -> Result<Self> {
        let find = |program: &str| require(language, program, cache);
        let compiler = language.compiler.as_deref().map(find).transpose()?;
        // Classes from one JDK may be too new for the `java` of another.
        let beside_compiler =
            |name: &str| Some(compiler.as_ref()?.program.with_file_name(name)).filter(|it| is_program(it));
        let runtime = language.runtime.as_deref().map(|name| match beside_compiler(name) {
            Some(sibling) => find(&sibling.to_string_lossy()),
            None => find(name),
        });
        let runtime = runtime.transpose()?;
        let linker = compiler.as_ref().filter(|compiler| compiler.needs_linker);
        let linker =
            linker.map(|_| find("gcc").or_else(|missing| find("cc").map_err(|_| missing))).transpose()?;

        let tools: Vec<&Tool> = [&compiler, &runtime, &linker].into_iter().flatten().collect();
        let runs_compiler =
            language.run.iter().chain(language.env.values()).any(|word| word.contains("{compiler"));
        let folders =
            tools.iter().filter_map(|tool| tool.program.parent()).map(|folder| folder.display().to_string());
        Ok(Self {
            version: tools.first().map(|tool| tool.version.clone()).unwrap_or_default(),
            program: tools.first().map(|tool| tool.program.clone()).unwrap_or_default(),
            key: Key::new().with_all(tools.iter().map(|tool| format!("{tool:?}"))).hex(),
            values: values(compiler.as_ref(), runtime.as_ref(), linker.as_ref()),
            for_building: exposed(tools.iter().copied()),
            for_running: exposed(runtime.iter().chain(compiler.iter().filter(|_| runs_compiler))),
            search_path: folders.chain(["/usr/local/bin:/usr/bin:/bin".into()]).collect::<Vec<_>>().join(":"),
        })
    }
}

fn require(language: &Language, program: &str, cache: &Cache) -> Result<Tool> {
    let missing = |cause: String| {
        let (name, install) = (&language.name, &language.install);
        let install = if install.is_empty() { "see its own instructions" } else { install };
        Fault::new(
            Blame::Machine,
            format!("{name} needs `{program}`, which {cause}; to install it: {install}"),
        )
    };
    let found = on_path(program).ok_or_else(|| missing("was not found".into()))?;
    Tool::cached(&found, cache).map_err(|error| match error.downcast::<probe::Broken>() {
        Ok(broken) => missing(format!("does not work ({broken})")).into(),
        Err(other) => other,
    })
}

fn values(compiler: Option<&Tool>, runtime: Option<&Tool>, linker: Option<&Tool>) -> Values {
    let mut values = Values::default();
    for (name, home, tool) in [("compiler", "compiler_home", compiler), ("runtime", "runtime_home", runtime)]
    {
        if let Some(tool) = tool {
            values = values.with(name, tool.program.display()).with(home, tool.home.display());
        }
    }
    let packages = runtime.iter().flat_map(|tool| &tool.packages).map(|folder| folder.display().to_string());
    values
        .with_list("packages", packages.collect())
        .with_list("linker", linker.iter().map(|tool| tool.program.display().to_string()).collect())
}

/// The tools' folders, less those that lie within another.
fn exposed<'a>(tools: impl Iterator<Item = &'a Tool>) -> Vec<PathBuf> {
    let all: BTreeSet<&PathBuf> = tools.flat_map(|tool| &tool.exposed).collect();
    let is_outermost = |path: &&&PathBuf| !all.iter().any(|outer| outer != *path && path.starts_with(outer));
    all.iter().filter(is_outermost).map(|path| path.to_path_buf()).collect()
}

fn is_program(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Finds a program as a shell would, but never in the working folder, which may be a student's.
fn on_path(program: &str) -> Option<PathBuf> {
    let is_wrapper = |path: &Path| path.canonicalize().is_ok_and(|real| real.ends_with("ccache"));
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let mut candidates = std::env::split_paths(&folders).map(|folder| folder.join(program));
    candidates.find(|path| path.is_absolute() && is_program(path) && !is_wrapper(path))
}
