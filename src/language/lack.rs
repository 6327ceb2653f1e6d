//! Failures that what this machine lacks can explain, so that they may be no fault of the program.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::{Family, Language};
use crate::files::text::{printable_line, shorten};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lack {
    /// What the failures with one remedy share, such as `module numpy`.
    pub cause: String,
    /// With the remedy.
    pub message: String,
}

/// The patterns of one family, from `lacks.toml`, which explains them.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Signs {
    module: Vec<String>,
    process: Vec<String>,
    newer: Vec<String>,
}

static SIGNS: LazyLock<HashMap<Family, Signs>> =
    LazyLock::new(|| toml::from_str(include_str!("lacks.toml")).expect("the embedded table is valid"));

impl Lack {
    /// Reads a compiler's log, or a crash's report. `version` is that of the toolchain.
    pub(super) fn find(language: &Language, version: &str, report: &str) -> Option<Self> {
        let signs = SIGNS.get(&language.family)?;
        let find = |patterns: &[String]| {
            let found = patterns.iter().find_map(|pattern| regex(pattern).captures(report))?;
            Some(printable_line(&shorten(found.get(1).map_or("", |name| name.as_str()), 80)))
        };
        let (cause, message) = if let Some(name) = find(&signs.newer) {
            let remedy = format!("install a newer {}", language.name);
            (
                format!("newer {}", language.id),
                format!("it uses `{name}`, which is newer than {version}; {remedy}"),
            )
        } else if let Some(name) = find(&signs.module) {
            let what = format!("it needs `{name}`, which is neither installed here nor among its files");
            (format!("module {name}"), format!("{what}; install it, if students may use it"))
        } else {
            find(&signs.process)?;
            ("process".into(), "it starts another process, which the sandbox refuses; run it by hand".into())
        };
        Some(Self { cause, message })
    }

    pub(super) fn of_shared_folder() -> Self {
        let message = "it names a file in /tmp, which the sandbox may refuse; run it by hand".into();
        Self { cause: "/tmp".into(), message }
    }

    pub(super) fn of_encoding(file: &str) -> Self {
        let message = format!(
            "{file} has bytes that could not be decoded; save it as UTF-8, or name its encoding, \
             such as windows-1252, gbk or utf-16le"
        );
        Self { cause: "encoding".into(), message }
    }
}

/// Long patterns are wrapped in the table, at an indented line.
fn regex(pattern: &str) -> Regex {
    Regex::new(&format!("(?m){}", pattern.replace("\n      ", ""))).expect("the embedded patterns are valid")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    fn cause(language: &str, report: &str) -> Option<String> {
        Lack::find(Languages::built_in().unwrap().get(language).unwrap(), "1", report).map(|lack| lack.cause)
    }

    #[test]
    fn a_newer_name_is_told_from_a_mistake() {
        for (language, report, expected) in [
            ("python", "AttributeError: module 'itertools' has no attribute 'batched'", Some("newer python")),
            ("python", "ImportError: cannot import name 'override' from 'typing' (/a)", Some("newer python")),
            ("python", "AttributeError: module 'math' has no attribute 'sqr'", None),
            (
                "python",
                "    print(f\"{d[\"a\"]}\")\n  ^\nSyntaxError: f-string: unmatched '['",
                Some("newer python"),
            ),
            ("python", "    print(f\"{a\")\n  ^\nSyntaxError: f-string: expecting '}'", None),
            ("python", "ModuleNotFoundError: No module named 'scipy.stats'", Some("module scipy")),
            ("python", "PermissionError: [Errno 1] Operation not permitted: 'a.txt'", None),
            (
                "java",
                "  symbol:   method getLast()\n  location: variable a of type List<Integer>",
                Some("newer java"),
            ),
            ("java", "  symbol:   method getLast()\n  location: variable a of type Node", None),
            (
                "java",
                "A.java:1: error: package com.google.gson does not exist",
                Some("module com.google.gson"),
            ),
            ("java", "A.java:1: error: package system does not exist", None),
            ("java", "A.java:1: error: package java.utill does not exist", None),
            ("cpp", "a.cpp:1:10: fatal error: print: No such file or directory", Some("newer cpp")),
            (
                "cpp",
                "a.cpp:1:10: fatal error: gmp.h: No such file or directory\n    1 | #include <gmp.h>",
                Some("module gmp.h"),
            ),
            (
                "cpp",
                "a.cpp:1:10: fatal error: own.h: No such file or directory\n    1 | #include \"own.h\"",
                None,
            ),
            ("go", "a.go:3:8: package slices is not in GOROOT (/go/src/slices)", Some("newer go")),
            ("javascript", "TypeError: a.toSorted is not a function", Some("newer javascript")),
            ("javascript", "Error: Cannot find module './own'", None),
            ("kotlin", "a.kt:1:9: error: unresolved reference: readln", Some("newer kotlin")),
            ("rust", "error[E0432]: unresolved import `rand`", Some("module rand")),
            ("rust", "error[E0432]: unresolved import `std::ioo`", None),
        ] {
            assert_eq!(cause(language, report).as_deref(), expected, "{report}");
        }
    }

    #[test]
    fn no_pattern_matches_an_ordinary_error() {
        for language in Languages::built_in().unwrap().all() {
            assert_eq!(cause(&language.id, "a:1: error: expected ';'\nValueError: x"), None);
        }
    }
}
