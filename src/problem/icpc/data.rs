//! Walks `data/` in the format's order, which is lexicographic.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::metadata::Metadata;
use super::settings::{GROUP_FILES, Settings};
use crate::files;
use crate::problem::package::ensure_inside;
use crate::problem::{MOST_TESTS, Test, TokenRules};

const MOST_DEPTH: usize = 16;

/// A folder that holds tests.
pub struct Folder {
    /// Below `data/`.
    pub name: String,
    pub settings: Settings,
    /// Whether it has a file of settings, which in 2025-09 makes it a group.
    pub configured: bool,
    pub items: Vec<Item>,
}

pub enum Item {
    Test(usize),
    Folder(Box<Folder>),
}

impl Folder {
    pub fn tests(&self) -> Vec<usize> {
        let tests = |item: &Item| match item {
            Item::Test(index) => vec![*index],
            Item::Folder(folder) => folder.tests(),
        };
        self.items.iter().flat_map(tests).collect()
    }

    pub fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.items
            .iter()
            .filter_map(|item| if let Item::Folder(folder) = item { Some(&**folder) } else { None })
    }

    /// Whether this or any folder below it passes `test`.
    pub fn any(&self, test: &dyn Fn(&Folder) -> bool) -> bool {
        test(self) || self.folders().any(|folder| folder.any(test))
    }
}

pub fn read(root: &Path, metadata: &Metadata, default_validator: bool) -> Result<(Folder, Vec<Test>)> {
    let mut walk = Walk { root, metadata, default_validator, tests: Vec::new(), steps: 0 };
    let data = walk.folder("", &Settings::default())?;
    ensure!(
        !walk.tests.is_empty(),
        "{}: holds no tests; if the package only has generators, run its own tools first",
        root.join("data").display()
    );
    Ok((data, walk.tests))
}

struct Walk<'a> {
    root: &'a Path,
    metadata: &'a Metadata,
    default_validator: bool,
    tests: Vec<Test>,
    /// Links can make a small package endless.
    steps: usize,
}

impl Walk<'_> {
    fn folder(&mut self, name: &str, inherited: &Settings) -> Result<Folder> {
        let path = self.root.join("data").join(name);
        ensure!(
            name.matches('/').count() < MOST_DEPTH,
            "{}: is nested too deep; look for a link that loops",
            path.display()
        );
        let configs: Vec<PathBuf> =
            GROUP_FILES.iter().map(|file| path.join(file)).filter(|file| file.exists()).collect();
        let settings = inherited.amended(&configs)?;
        let mut items = Vec::new();
        for (child, is_folder) in self.children(&path, name.is_empty())? {
            let child = format!("{name}/{child}").trim_start_matches('/').to_owned();
            if is_folder {
                let folder = self.folder(&child, &settings)?;
                items.extend((!folder.items.is_empty()).then(|| Item::Folder(folder.into())));
            } else {
                self.tests.push(self.test(child, &settings)?);
                items.push(Item::Test(self.tests.len() - 1));
            }
        }
        Ok(Folder { name: name.to_owned(), settings, configured: !configs.is_empty(), items })
    }

    /// The names of tests and folders, and which are folders.
    fn children(&mut self, folder: &Path, is_top: bool) -> Result<Vec<(String, bool)>> {
        let mut children = Vec::new();
        for path in files::children(folder)? {
            self.steps += 1;
            ensure!(self.steps <= 5 * MOST_TESTS, "{}: holds too many files; keep fewer", folder.display());
            let name = files::name_of(&path);
            if path.is_dir() && !name.ends_with(".files") && (!is_top || name == "sample" || name == "secret")
            {
                ensure_inside(self.root, &path)?;
                children.push((name, true));
            } else if let Some(stem) = name.strip_suffix(".in").filter(|_| !is_top) {
                children.push((stem.to_owned(), false));
            } else if name.ends_with(".ans") && path.starts_with(self.root.join("data/secret")) {
                let input = path.with_extension("in");
                ensure!(
                    input.exists(),
                    "{}: is missing, though its answer is there; restore it",
                    input.display()
                );
            }
        }
        children.sort();
        Ok(children)
    }

    fn test(&self, name: String, inherited: &Settings) -> Result<Test> {
        let file = |extension: &str| self.root.join(format!("data/{name}.{extension}"));
        let existing = |extension: &str| Some(file(extension)).filter(|path| path.exists());
        let settings = inherited.amended(existing("yaml"))?;
        let checker_args = [&self.metadata.validator_flags[..], &settings.checker_args].concat();
        if self.default_validator {
            TokenRules::parse(&checker_args)
                .with_context(|| format!("{}: its validator flags", file("in").display()))?;
        }
        let answer = existing("ans");
        ensure!(
            answer.is_some() || self.metadata.interactive,
            "{}: has no answer; add the .ans file beside it",
            file("in").display()
        );
        Ok(Test {
            public: name.starts_with("sample/") || settings.full_feedback == Some(true),
            input: Some(file("in")),
            answer,
            checker_args,
            validator_args: settings.validator_args,
            program_args: settings.program_args,
            files: existing("files"),
            shown_input: existing("interaction").or(existing("in.statement")),
            shown_output: existing("ans.statement").or(existing("out")),
            name,
            ..Test::default()
        })
    }
}
