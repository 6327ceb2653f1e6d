//! Cargo's integration tests, built by `rustc` alone: the student's library, then a program for each file.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::base::Fault;
use crate::files::text;
use crate::language::{Family, Program, SourceFile, lexer};

const SCRIPT: &str = ".minos/build.sh";
/// This crate only colours the standard assertions' messages, so those stand in for it.
const PRETTY: &str = "pretty_assertions";
const NOT_CRATES: [&str; 7] = ["std", "core", "alloc", "crate", "self", "super", "test"];

/// The name of the test program that a file of the suite is the root of.
pub fn test_name(file: &SourceFile) -> Option<String> {
    let stem = file.name.strip_prefix("tests/").unwrap_or(&file.name).strip_suffix(".rs")?;
    let stem = stem.strip_suffix("/main").unwrap_or(stem);
    (!stem.contains('/')).then(|| stem.replace(|it: char| !it.is_ascii_alphanumeric(), "_"))
}

/// That program's name in the build.
pub fn binary_of(test: &str) -> String {
    format!("minos.test.{test}")
}

fn manifest_among(files: &[SourceFile]) -> Option<toml::Table> {
    text::decode(&files.iter().find(|file| file.name.ends_with("Cargo.toml"))?.bytes).parse().ok()
}

pub fn join(program: &mut Program, suite: &[SourceFile]) -> Result<()> {
    let own: Vec<&str> = (program.files.iter().filter(|file| !suite.contains(file)))
        .filter_map(|file| file.name.ends_with(".rs").then_some(&*file.name))
        .collect();
    let named = |wanted: &str| {
        own.iter().filter(|name| crate::files::last_part(name) == wanted).min_by_key(|it| it.len())
    };
    let root = named("lib.rs").or(own.first().filter(|_| own.len() == 1)).or(named("main.rs"));
    let root = root.ok_or_else(|| Fault::files("the tests expect a library in src/lib.rs; add that file"))?;

    let manifest = manifest_among(suite).or_else(|| manifest_among(&program.files));
    let setting = |table: &str, key: &str| manifest.as_ref()?.get(table)?.get(key);
    let word = |table, key| setting(table, key)?.as_str();
    let name = word("lib", "name").or(word("package", "name")).map(|name| name.replace('-', "_"));
    let mut flags = Vec::from_iter(word("package", "edition").map(|edition| format!("--edition={edition}")));
    let features = setting("features", "default").and_then(toml::Value::as_array).into_iter().flatten();
    flags.extend(features.filter_map(|it| Some(format!("--cfg=feature=\"{}\"", it.as_str()?))));

    let quote = |word: &str| shlex::try_quote(word).map(String::from);
    let rustc = r#""$rustc" "$@" -Clinker="$linker""#;
    let mut script = "set -e\nrustc=$1 linker=$2\nshift 2\n".to_owned();
    script += &format!(
        "{rustc} --crate-type=rlib --crate-name=submission -o libsubmission.rlib {}\n",
        quote(&format!("./{root}"))?
    );
    if suite.iter().any(|file| super::holds(file, PRETTY)) {
        script +=
            "echo 'pub use std::{assert_eq, assert_eq as assert_str_eq, assert_ne};' >.minos/pretty.rs\n";
        script +=
            &format!("\"$rustc\" --edition=2021 --crate-type=rlib --crate-name={PRETTY} .minos/pretty.rs\n");
    }
    for (file, test) in suite.iter().filter_map(|file| Some((file, test_name(file)?))) {
        let code = lexer::code_only(&text::decode(&file.bytes), Family::Rust);
        let tokens: Vec<&str> = lexer::tokens(&code).collect();
        // The library answers to whatever the tests call it, so the student's manifest does not matter.
        let used = tokens.windows(2).filter(|pair| ["use", "crate"].contains(&pair[0])).map(|pair| pair[1]);
        let is_crate = |it: &&str| {
            let is_module = lexer::has_sequence(&tokens, &["mod", it]);
            it.starts_with(|first: char| first.is_ascii_lowercase()) && !NOT_CRATES.contains(it) && !is_module
        };
        let names: BTreeSet<&str> = used.filter(is_crate).chain(name.as_deref()).collect();
        let externs = names.iter().map(|name| {
            quote(&format!("--extern={name}=lib{}.rlib", if *name == PRETTY { PRETTY } else { "submission" }))
        });
        let externs = externs.collect::<Result<Vec<_>, _>>()?.join(" ");
        let (source, binary) = (quote(&format!("./{}", file.name))?, binary_of(&test));
        script += &format!("{rustc} --test --crate-name=tests_{test} {externs} -o {binary} {source}\n");
    }
    script += "rm libsubmission.rlib\n";
    program.flags.retain(|flag| flags.is_empty() || !flag.starts_with("--edition"));
    program.flags.extend(flags);
    program.files.push(SourceFile::new(SCRIPT, script));
    program.compile = Some(["/bin/sh", SCRIPT, "{compiler}", "{linker}", "{flags}"].map(String::from).into());
    Ok(())
}
