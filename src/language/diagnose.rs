//! Reads a failed run's standard error for what happened, and for a familiar cause.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Family;
use crate::files::text;

pub fn crash(family: Family, stderr: &str) -> Option<String> {
    let lines: Vec<&str> = stderr.lines().collect();
    let last_with = |sign: &str| lines.iter().rposition(|line| line.contains(sign));
    let from = |sign: &str| lines[last_with(sign)?].split_once(sign).map(|(_, rest)| rest);
    match family {
        Family::Python => {
            let after_frames = &lines[last_with("  File \"")?..];
            after_frames
                .iter()
                .find(|line| !line.starts_with(' ') && !line.is_empty())
                .map(|line| line.to_string())
        }
        Family::Java | Family::Kotlin => {
            let thrown = || Some(from("Exception in thread \"")?.split_once("\" ")?.1);
            from("Caused by: ").or_else(thrown).map(String::from)
        }
        Family::Rust => match last_with(" panicked at ") {
            Some(at) => {
                let place = from(" panicked at ")?.trim_start_matches("./");
                Some(format!("panicked at {place} {}", lines.get(at + 1).unwrap_or(&"")))
            }
            None => from("fatal runtime error: ").map(String::from),
        },
        Family::Go => from("panic: ").or_else(|| from("fatal error: ")).map(String::from),
        Family::JavaScript => {
            lines.iter().rev().find(|line| is_javascript_error(line)).map(|line| line.to_string())
        }
        Family::C => match from("terminate called after throwing an instance of ") {
            Some(kind) => {
                let what = from("what():").map(|what| format!(": {}", what.trim())).unwrap_or_default();
                Some(format!("uncaught {}{what}", kind.trim_matches('\'')))
            }
            None => from(": Assertion ").map(|rest| format!("assertion {rest}")),
        },
        Family::Plain => None,
    }
}

/// The part of standard error about the error that ended the run, without those that were caught before it.
pub fn last_report(family: Family, stderr: &str) -> Option<&str> {
    let start = match family {
        Family::Python => stderr.rfind("  File \"")?,
        Family::Java | Family::Kotlin => stderr.rfind("Exception in thread \"")?,
        Family::Rust => stderr.rfind(" panicked at ")?,
        Family::Go => stderr.rfind("panic: ")?,
        Family::JavaScript => stderr.rfind(&crash(family, stderr)?)?,
        Family::C | Family::Plain => return None,
    };
    Some(&stderr[start..])
}

/// A test framework's trace, as the language itself would report that crash.
pub fn as_uncaught(family: Family, trace: &str) -> String {
    static PYTEST_FRAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^(\S.*):(\d+): in ").expect("it is valid"));
    match family {
        Family::Python => {
            PYTEST_FRAME.replace_all(trace, r#"  File "$1", line $2, in "#).replace("\nE   ", "\n")
        }
        Family::Java => format!("Exception in thread \"main\" {trace}"),
        _ => trace.to_owned(),
    }
}

/// The file and the line of each frame of a crash's trace, the innermost first.
pub fn frames(family: Family, stderr: &str) -> Vec<(&str, &str)> {
    static PYTHON: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"File "(.+)", line (\d+)"#).expect("it is valid"));
    static OTHER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([^/:(\t\n]+\.\w+):(\d+)").expect("it is valid"));
    fn frame(found: regex_lite::Captures<'_>) -> (&str, &str) {
        let (_, [path, line]) = found.extract();
        (path, line)
    }
    match family {
        Family::Python => Vec::from_iter(PYTHON.captures_iter(stderr).map(frame)).into_iter().rev().collect(),
        // The message of a panic has its place already.
        Family::Rust => Vec::new(),
        _ => OTHER.captures_iter(last_report(family, stderr).unwrap_or_default()).map(frame).collect(),
    }
}

fn is_javascript_error(line: &str) -> bool {
    line.split([':', ' ']).next().is_some_and(|word| word.ends_with("Error"))
}

pub fn opens_a_file(name: Option<&str>) -> String {
    let file = name.map_or("a file".into(), |name| format!("the file {}", text::shorten(name, 80)));
    format!("the program opens {file}; it must read standard input and write standard output")
}

/// Such a hint is false where the problem has programs read or write files.
pub fn is_about_opening_a_file(hint: &str) -> bool {
    hint.ends_with("it must read standard input and write standard output")
}

/// For a compile error that comes of a header which only Windows compilers have.
pub fn windows_header(compile_log: &str) -> Option<String> {
    const HEADERS: [&str; 9] =
        ["conio.h", "windows.h", "stdafx.h", "pch.h", "tchar.h", "io.h", "direct.h", "dos.h", "process.h"];
    let log = compile_log.to_lowercase();
    let is_missing = |it: &&str| {
        log.contains(&format!(" {it}: no such file")) || log.contains(&format!("'{it}' file not found"))
    };
    let header = HEADERS.into_iter().find(is_missing)?;
    Some(format!("{header} exists only on Windows; remove its #include, and what uses it, such as getch()"))
}

pub fn hints(stderr: &str, compile_log: &str, has_two_scanners: bool) -> Vec<String> {
    let has = |signs: &[&str]| signs.iter().any(|sign| stderr.contains(sign));
    let quoted_after =
        |sign: &str| stderr.rsplit_once(sign)?.1.trim_start_matches('\'').split(['\'', '\n']).next();
    let mut hints = Vec::new();
    if let Some(module) =
        ["No module named ", "Cannot find module ", "Cannot find package "].into_iter().find_map(quoted_after)
    {
        let module = text::shorten(module, 80);
        hints.push(format!(
            "the module `{module}` is missing: it is not installed on the judge, nor among the files sent"
        ));
    }
    if has(&[
        "FileNotFoundError",
        "FileNotFoundException",
        "NoSuchFileException",
        "ENOENT",
        "kind: NotFound",
        "no such file or",
    ]) {
        hints.push(opens_a_file(quoted_after("No such file or directory: ")));
    }
    if has(&["RecursionError"]) {
        hints.push("Python stops at 1,000 nested calls, unless sys.setrecursionlimit allows more".into());
    }
    if has(&["EOFError", "NoSuchElementException: No line found", "java.util.Scanner.throwFor"])
        && !has(&["InputMismatch"])
    {
        hints.push(match has_two_scanners {
            true => {
                "the program makes more than one Scanner of System.in, and the first reads ahead; share one"
                    .into()
            }
            false => "the program reads past the end of its input".into(),
        });
    }
    let ends_without_return = |line: &&str| {
        line.contains("-Wreturn-type")
            && ["reaches end", "no return", "does not return"].iter().any(|it| line.contains(it))
    };
    if let Some(warning) = compile_log.lines().find(ends_without_return) {
        let place = text::shorten(warning.split(": warning").next().unwrap_or_default(), 200);
        hints.push(format!("{place}: a function can end with no `return`, which may give any result or crash; add one, or make it void"));
    }
    hints
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::{config, damaged};

    const LOGS: &[&str] = &[
        "Traceback:\n  File \"a.py\", line 1\n    import é\nModuleNotFoundError: No module named 'é'\n",
        "FileNotFoundError: [Errno 2] No such file or directory: 'in.txt'\n",
        "Exception in thread \"main\" java.lang.Error: a\n\tat A.main(A.java:1)\nCaused by: b\n",
        "thread 'main' panicked at ./a.rs:1:2:\nindex out of bounds\npanic: runtime error\n",
        "terminate called after throwing an instance of 'std::out_of_range'\n  what():  at\n",
        "a.cpp:3:1: warning: control reaches end of non-void function [-Wreturn-type]\n",
    ];

    #[test]
    fn a_long_warning_gives_a_short_hint() {
        assert!(hints("", &format!("{} no return [-Wreturn-type]", "a".repeat(5000)), false)[0].len() < 400);
    }

    proptest! {
        #![proptest_config(config(2000))]

        #[test]
        fn a_damaged_log_gives_one_line_of_it_and_short_hints(log in damaged(LOGS, &["\n", " ", ":", "'", "\" "])) {
            use Family::*;
            for family in [C, Rust, Java, Python, JavaScript, Go] {
                let line = crash(family, &log).unwrap_or_default();
                let is_quoted = |word: &str| log.contains(word.trim_end_matches(':')) || word == "uncaught";
                prop_assert!(!line.contains('\n') && line.split(' ').all(is_quoted), "{line:?}");
            }
            for hint in hints(&log, &log, false) {
                prop_assert!(hint.chars().count() < 400 && !hint.contains('\n'), "{hint:?}");
            }
        }
    }
}
