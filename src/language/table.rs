//! The languages that Minos knows: an embedded table, extended or overridden by the user's file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use etcetera::BaseStrategy;
use serde::Deserialize;

use super::template;
use crate::files::spec::{self, Size};
use crate::files::text;

const BUILT_IN: &str = include_str!("languages.toml");
const FORMAT: u32 = 1;
/// Stands for the language of a submission that is only files of output. It needs no tool.
pub const OUTPUTS: &str = "outputs";

static OF_OUTPUTS: LazyLock<Language> = LazyLock::new(|| Language {
    id: OUTPUTS.into(),
    name: "Output files".into(),
    time_allowance: 1.0,
    ..Language::default()
});

/// Which rules find a program's entry point and explain its crashes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    C,
    Rust,
    Java,
    Kotlin,
    Python,
    JavaScript,
    Go,
    #[default]
    Plain,
}

/// A version of a language, tried when those before it did not compile.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Dialect {
    pub flag: String,
    /// Words of which the first compiler log must hold one for this to be worth a try.
    #[serde(default)]
    pub when: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub id: String,
    pub name: String,
    pub extensions: Vec<String>,
    /// What a problem's time limit is multiplied by.
    #[serde(default = "no_allowance")]
    pub time_allowance: f64,
    pub family: Family,
    /// The family whose comments and literals are most like its own, where it has no family.
    pub(super) syntax: Option<Family>,
    /// A pattern that only the entry point matches.
    pub(super) main: Option<String>,
    /// A pattern that only modules match, whose group is the name that the file must have.
    pub(super) module: Option<String>,
    pub(super) install: String,
    pub(super) extra_memory: Option<Size>,
    pub(super) compiler: Option<String>,
    pub(super) runtime: Option<String>,
    pub(super) flags: Vec<String>,
    pub(super) dialects: Vec<Dialect>,
    pub(super) compile: Vec<String>,
    pub(super) compile_env: BTreeMap<String, String>,
    pub(super) run: Vec<String>,
    pub(super) env: BTreeMap<String, String>,
    pub(super) out_of_memory: Vec<String>,
    pub(super) self_test: String,
}

fn no_allowance() -> f64 {
    1.0
}

impl Language {
    /// Whether a file of this name is a source in this language.
    pub fn owns(&self, name: &str) -> bool {
        extension_of(name)
            .is_some_and(|extension| self.extensions.iter().any(|own| own.eq_ignore_ascii_case(extension)))
    }

    fn check(&self) -> Result<()> {
        ensure!(!self.name.is_empty(), "has no `name`; add one");
        ensure!(!self.run.is_empty(), "has no `run` command; add one");
        ensure!(
            !self.extensions.is_empty()
                && self.extensions.iter().all(|e| !e.is_empty() && !e.contains(['.', '/'])),
            "needs `extensions`; list them without the dot, like [\"rb\"]"
        );
        ensure!(
            (0.1..=100.0).contains(&self.time_allowance),
            "has a `time_allowance` of {}; give one from 0.1 to 100",
            self.time_allowance
        );
        for pattern in self.main.iter().chain(&self.module) {
            ensure!(
                regex_lite::Regex::new(pattern).is_ok(),
                "has `{pattern}`, which is not a regular expression; correct it"
            );
        }
        for word in
            self.compile.iter().chain(&self.run).chain(self.env.values()).chain(self.compile_env.values())
        {
            template::check(word)?;
            for (key, tool) in [("compiler", &self.compiler), ("runtime", &self.runtime)] {
                ensure!(
                    tool.is_some() || !word.contains(&format!("{{{key}")),
                    "uses `{word}`; set `{key}` too"
                );
            }
        }
        Ok(())
    }
}

/// What follows the last dot of a file's name.
pub(super) fn extension_of(name: &str) -> Option<&str> {
    Path::new(name).extension()?.to_str()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TableFile<T> {
    #[serde(default, rename = "format")]
    _format: u32,
    #[serde(default = "BTreeMap::new")]
    languages: BTreeMap<String, toml::Spanned<T>>,
}

/// The definitions in one file, in the order written.
fn definitions(path: &Path, text: &str) -> Result<Vec<(String, toml::Table)>> {
    // Read as languages first, while an error can still name its line.
    spec::parse::<TableFile<Language>>(path, text, FORMAT)?;
    let mut found = Vec::from_iter(spec::parse::<TableFile<toml::Table>>(path, text, FORMAT)?.languages);
    found.sort_by_key(|(_, keys)| keys.span().start);
    Ok(found.into_iter().map(|(id, keys)| (id, keys.into_inner())).collect())
}

#[derive(Clone, Debug)]
pub struct Languages(Vec<Language>);

impl Languages {
    /// The built-in languages, changed by `MINOS_LANGUAGES` or else `~/.config/minos/languages.toml`.
    pub fn load() -> Result<Self> {
        match Self::user_file() {
            Some(path) => Self::with_changes(&path, &spec::read_text(&path)?),
            None => Self::built_in(),
        }
    }

    /// The user's own table, if there is one.
    pub fn user_file() -> Option<PathBuf> {
        let named = std::env::var_os("MINOS_LANGUAGES").filter(|path| !path.is_empty()).map(PathBuf::from);
        named.or_else(|| {
            let usual = etcetera::choose_base_strategy().ok()?.config_dir().join("minos/languages.toml");
            usual.exists().then_some(usual)
        })
    }

    pub fn built_in() -> Result<Self> {
        Self::with_changes(Path::new("languages.toml"), "")
    }

    fn with_changes(path: &Path, changes: &str) -> Result<Self> {
        let mut merged = definitions(Path::new("languages.toml"), BUILT_IN)?;
        for (id, keys) in definitions(path, changes)? {
            match merged.iter_mut().find(|(known, _)| *known == id) {
                Some((_, known)) => known.extend(keys),
                None => merged.push((id, keys)),
            }
        }
        let finish = |(id, keys): (String, toml::Table)| {
            let language = Language { id, ..keys.try_into()? };
            language
                .check()
                .map_err(|cause| anyhow::anyhow!("{}: `{}` {cause}", path.display(), language.id))?;
            Ok(language)
        };
        merged.into_iter().map(finish).collect::<Result<_>>().map(Self)
    }

    pub fn all(&self) -> &[Language] {
        &self.0
    }

    /// A language by its id, or else by its name or an extension, as in `--lang c++` or `--lang py`.
    pub fn get(&self, id: &str) -> Result<&Language> {
        let by_id = self.0.iter().chain([&*OF_OUTPUTS]).find(|language| language.id.eq_ignore_ascii_case(id));
        let by_name = || self.0.iter().find(|language| language.name.eq_ignore_ascii_case(id));
        by_id.or_else(by_name).or_else(|| self.for_file(&format!("main.{id}"))).with_context(|| {
            format!("`{}` is not a known language; choose from {}", text::printable_line(id), self.ids())
        })
    }

    /// The language whose compiler or runtime has this name.
    pub fn with_tool(&self, name: &str) -> Option<&Language> {
        self.0.iter().find(|it| [&it.compiler, &it.runtime].iter().any(|tool| tool.as_deref() == Some(name)))
    }

    /// The first language that claims this file's extension.
    pub fn for_file(&self, name: &str) -> Option<&Language> {
        self.0.iter().find(|language| language.owns(name))
    }

    /// Whether a file of this name is code: a source in some language, a header or a notebook.
    pub fn is_source(&self, name: &str) -> bool {
        let is_other = |extension: &str| extension == "ipynb" || super::HEADERS.contains(&extension);
        self.for_file(name).is_some() || extension_of(&name.to_lowercase()).is_some_and(is_other)
    }

    pub(super) fn ids(&self) -> String {
        self.0.iter().map(|language| language.id.as_str()).collect::<Vec<_>>().join(", ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(text: &str) -> Result<Languages> {
        Languages::with_changes(Path::new("mine.toml"), text)
    }

    #[test]
    fn a_change_replaces_only_its_own_keys() {
        let languages = changed("[languages.python]\ntime_allowance = 10").unwrap();
        let python = languages.for_file("A.PY").unwrap();
        assert_eq!((python.id.as_str(), python.time_allowance), ("python", 10.0));
        assert_eq!(python.runtime.as_deref(), Some("python3"));
        assert_eq!(languages.get("C++").unwrap().time_allowance, 1.0);
    }

    #[test]
    fn slips_are_named() {
        for (text, expected) in [
            ("[languages.cpp]\nflag = []", "mine.toml, line 2"),
            ("[languages.cpp]\nrun = ['{biuld}/a']", "did you mean `build`"),
            ("[languages.cpp]\nrun = ['{runtime}']", "set `runtime`"),
            ("[languages.cpp]\ntime_allowance = nan", "time_allowance"),
            ("[languages.lua]\nname = 'Lua'", "mine.toml: `lua` has no `run`"),
        ] {
            let message = changed(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
