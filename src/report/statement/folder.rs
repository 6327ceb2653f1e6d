//! The files that a statement may use: pictures and LaTeX in its own folder, and never test data.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;

/// In the order in which a name without an ending is tried.
const PICTURES: [&str; 7] = ["svg", "png", "jpg", "jpeg", "gif", "webp", "pdf"];
/// A statement may lie at the top of its problem, beside these.
const PRIVATE: [&str; 4] = ["tests", "data", "solutions", "submissions"];

pub struct Folder(PathBuf);

impl Folder {
    pub fn of(statement: &Path) -> Result<Self> {
        let folder = std::path::absolute(statement)?.with_file_name("");
        folder.canonicalize().map(Self).map_err(|cause| files::unreadable(statement, &cause))
    }

    /// The plain name and the path of a picture.
    pub fn picture(&self, name: &str) -> Option<(String, PathBuf)> {
        self.find(name, |name| has_ending(name, &PICTURES))
    }

    /// The name of the picture that LaTeX means, or of its twin in a format that browsers show.
    pub fn graphic(&self, name: &str) -> Option<String> {
        let stem = name.strip_suffix(".pdf").or_else(|| name.strip_suffix(".eps")).unwrap_or(name);
        let twins = PICTURES.iter().map(|ending| format!("{stem}.{ending}"));
        let mut names = std::iter::once(stem.to_owned()).chain(twins);
        names.find_map(|name| self.picture(&name)).map(|(name, _)| name)
    }

    /// The text of a file that `\input` names.
    pub fn latex(&self, name: &str) -> Option<String> {
        let name = format!("{}.tex", name.trim_end_matches(".tex"));
        self.read(&name, |name| has_ending(name, &["tex"]))
    }

    /// The text of one of the examples that Polygon keeps beside a statement.
    pub fn example(&self, name: &str) -> Option<String> {
        self.read(name, |name| name.starts_with("example."))
    }

    fn read(&self, name: &str, wanted: impl Fn(&str) -> bool) -> Option<String> {
        files::text::read(&self.find(name, wanted)?.1, super::SIZE_LIMIT).ok()
    }

    /// Links are followed first, so that the rules hold for the file that would really be read.
    fn find(&self, name: &str, wanted: impl Fn(&str) -> bool) -> Option<(String, PathBuf)> {
        let path = self.0.join(files::archive::safe_name(name).ok()?).canonicalize().ok()?;
        let name = path.strip_prefix(&self.0).ok()?.to_str()?.to_owned();
        let private = name.split_once('/').is_some_and(|(top, _)| PRIVATE.contains(&top));
        (path.is_file() && !private && wanted(&name)).then_some((name, path))
    }
}

fn has_ending(name: &str, endings: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| endings.contains(&ending.to_lowercase().as_str()))
}
