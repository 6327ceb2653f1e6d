//! Ways to run a program without starting its runtime each time: a fork server for tests, and a loop for searches.

use std::collections::BTreeSet;

use super::{Family, Language, Program, SourceFile, Toolchain, lexer};
use crate::files::text;

pub const LAUNCH: &str = include_str!("../python/launch.py");
pub const FORK_SERVER: &str = include_str!("fork_server.py");
pub const PYTHON_LOOP: &str = include_str!("repeat.py");
pub const JAVA_LOOP: &str = "minos.Repeat";
/// The word of a `run` command at which Minos's own launcher takes over from the interpreter.
pub const LAUNCHER: &str = "{build}/.minos/launch.pyc";

/// Importing one of these takes nothing in from the run, such as a stream or the time, and starts no thread.
/// The fork server reseeds the two that hold random numbers.
const PRELOADABLE: [&str; 24] = [
    "array",
    "bisect",
    "collections",
    "copy",
    "dataclasses",
    "datetime",
    "decimal",
    "enum",
    "fractions",
    "functools",
    "heapq",
    "itertools",
    "json",
    "math",
    "numpy",
    "operator",
    "os",
    "queue",
    "random",
    "re",
    "statistics",
    "string",
    "threading",
    "typing",
];

/// Only CPython can copy itself as the sandbox needs. A server is trusted, so no word of its command may come
/// from a problem or a submission.
pub fn can_fork(language: &Language, toolchain: &Toolchain, program: &Program) -> bool {
    let is_cpython = language.family == Family::Python && !toolchain.version.contains("PyPy");
    is_cpython && program.flags.is_empty() && program.run.is_none()
}

/// The modules that the entry file imports whatever its input, and that a fork server may import ahead.
pub fn preloads(program: &Program) -> BTreeSet<&'static str> {
    let entry = program.files.iter().find(|file| Some(&file.name) == program.entry.as_ref());
    entry
        .map(|file| imports(&lexer::code_only(&text::decode(&file.bytes), Family::Python)))
        .unwrap_or_default()
}

fn imports(code: &str) -> BTreeSet<&'static str> {
    let statements = code.lines().filter_map(|line| line.split(';').next()?.split_once(' '));
    let lists = statements.filter(|(word, _)| matches!(*word, "import" | "from"));
    let modules =
        lists.flat_map(|(word, list)| list.split(',').take(if word == "from" { 1 } else { usize::MAX }));
    let names = modules.filter_map(|module| lexer::tokens(module).next());
    names.filter_map(|name| PRELOADABLE.into_iter().find(|it| *it == name)).collect()
}

pub fn java_loop() -> Program {
    let name = "Repeat.java".to_owned();
    let files = vec![SourceFile::new(&name, include_str!("Repeat.java"))];
    Program { language: "java".into(), files, units: vec![name], ..Program::default() }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_known_modules_that_are_always_imported_are_preloaded() {
        let code = "import sys, numpy as np\nfrom os.path import join, re\nfrom . import json\nif x:\n    import math\n";
        assert_eq!(Vec::from_iter(super::imports(code)), ["numpy", "os"]);
    }
}
