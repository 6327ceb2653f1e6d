//! A submission that has been examined, and is ready to build here or on a worker.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Family, Lack, Language, SourceFile};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub language: String,
    /// The files as adapted. A caller may add more for them to include.
    pub files: Vec<SourceFile>,
    /// What had to be adapted.
    pub notes: Vec<String>,
    /// Extra flags. One such as `--edition=2024` or `-std=c++20` settles the dialect.
    pub flags: Vec<String>,
    /// The file that the program starts in. On the JVM, that may be known only after the build.
    pub entry: Option<String>,
    /// The data files that it finds in its working directory: each name there, with the name among `files`.
    pub data: BTreeMap<String, String>,
    /// The names of the files that the problem added.
    pub provided: BTreeSet<String>,
    /// The class path beyond its own classes: names among `files`, or absolute paths.
    pub(super) jars: Vec<String>,
    /// The problem's own flags, which are among `flags` and `libraries` too.
    pub(super) problem_flags: Vec<String>,
    /// Flags that the linker needs after the sources.
    pub(super) libraries: Vec<String>,
    /// Commands in place of the language's own.
    pub(super) compile: Option<Vec<String>>,
    pub(super) run: Option<Vec<String>>,
    /// Built first and once for all submissions, and then linked in.
    pub(super) support: Option<Box<Program>>,
    /// A compile error that needs no compiler.
    pub(super) rejection: Option<String>,
    /// Whether it is linked as the compiler does by default, rather than in the way that starts fastest.
    pub(super) ordinary_link: bool,
    /// The class that `--entry` named.
    pub(super) main_class: Option<String>,
    /// The files that the compiler is given.
    pub(super) units: Vec<String>,
    /// The student's own name for each file that is built under another.
    pub(super) own_names: BTreeMap<String, String>,
    /// The student's own text for each file that Minos has added to.
    pub(super) typed: BTreeMap<String, String>,
    /// Likely causes, to be said if the program is rejected.
    pub(super) hints: Vec<String>,
    /// Likely causes, to be said if it does not compile.
    pub(super) compile_hints: Vec<String>,
    /// What may explain any failed test.
    pub lack: Option<Lack>,
    /// What may explain a compile error.
    pub(super) compile_lack: Option<Lack>,
    /// Whether every unit starts with `#include <bits/stdc++.h>`.
    pub(super) starts_with_all_headers: bool,
    /// Whether a Java program makes more than one `Scanner` of standard input.
    pub(super) has_two_scanners: bool,
}

impl Program {
    pub fn with_ordinary_link(&self) -> Self {
        Self { ordinary_link: true, ..self.clone() }
    }

    /// Whether the student sent any of its data files.
    pub fn has_sent_data(&self) -> bool {
        self.data.values().any(|name| !self.provided.contains(name))
    }

    pub fn without_data(&self) -> Self {
        let mut bare = self.clone();
        bare.data.retain(|_, name| self.provided.contains(name));
        bare
    }

    /// The student's files: the name that each is built under, and the name and the text that it was sent with.
    pub fn own_files(&self) -> impl Iterator<Item = (&str, &str, &[u8])> {
        let own = self
            .files
            .iter()
            .filter(|file| !file.name.starts_with(".minos/") && !self.provided.contains(&file.name));
        own.map(|file| {
            let text = self.typed.get(&file.name).map_or(&file.bytes[..], String::as_bytes);
            (file.name.as_str(), self.own_names.get(&file.name).unwrap_or(&file.name).as_str(), text)
        })
    }

    /// A submission that is only files of output.
    pub fn of_outputs(files: Vec<SourceFile>) -> Self {
        Self { language: super::OUTPUTS.into(), files, ..Self::default() }
    }

    pub(super) fn add_flags(&mut self, flags: &[String], language: &Language) {
        for flag in flags {
            let is_library = language.family == Family::C && flag.starts_with("-l");
            // Neither the sanitizers nor most libraries can be linked statically.
            self.ordinary_link |= is_library && flag != "-lm" || flag.starts_with("-fsanitize");
            if is_library { &mut self.libraries } else { &mut self.flags }.push(flag.clone());
        }
        self.problem_flags = flags.to_vec();
    }
}
