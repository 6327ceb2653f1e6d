//! File names, as editors, browsers and course platforms leave them.

use std::collections::BTreeSet;

use super::text::Text;
use crate::base::Fault;
use crate::files::archive::safe_name;
use crate::language::{Language, Languages, SourceFile};

/// Leaves room for what a build adds to a name, within the 255 bytes that file systems allow.
const LONGEST_NAME: usize = 230;

/// Refuses names that cannot all be files in one folder. A remote submission was never read from one.
pub fn check(files: &[SourceFile]) -> Result<(), Fault> {
    let mut names = BTreeSet::new();
    for SourceFile { name, .. } in files {
        if name.is_empty() || safe_name(name).ok().as_ref() != Some(name) {
            return Err(Fault::files(format!("`{name}` is not a plain relative file name; rename the file")));
        }
        if name.len() > 8 * LONGEST_NAME || name.split('/').any(|part| part.len() > LONGEST_NAME) {
            return Err(Fault::files(format!(
                "{name}: the name is longer than {LONGEST_NAME} bytes; shorten it"
            )));
        }
        if !names.insert(name.as_str()) {
            return Err(twice(name));
        }
    }
    let mut folders = names.iter().flat_map(|name| name.match_indices('/').map(|(slash, _)| &name[..slash]));
    folders.find(|folder| names.contains(folder)).map_or(Ok(()), |name| Err(twice(name)))
}

fn twice(name: &str) -> Fault {
    Fault::files(format!("{name}: two different things have this name; send only one"))
}

/// Gives each source the extension that its compiler expects.
pub fn restore_extensions(texts: &mut [Text], languages: &Languages, wanted: Option<&Language>) {
    for index in 0..texts.len() {
        let restored = restored(&texts[index], languages);
        if let Some(name) = restored.filter(|name| texts.iter().all(|other| other.name != *name)) {
            texts[index].name = name;
        }
    }
    if let (Some(language), [only]) = (wanted, &mut *texts)
        && !language.owns(&only.name)
    {
        only.name = format!("{}{}.{}", only.folder(), only.stem(), language.extensions[0]);
    }
    for text in texts.iter_mut().filter(|text| text.name != text.own_name) {
        text.notes.push(format!("read as a .{} file", text.name.rsplit('.').next().unwrap_or_default()));
    }
}

/// `main.py` for `main.PY`, `main.py.txt`, `main.py-1.txt` or `main.py (2)`.
fn restored(text: &Text, languages: &Languages) -> Option<String> {
    let (stem, extension) = match text.file_name().rsplit_once('.')? {
        (rest, last) if last.eq_ignore_ascii_case("txt") => rest.rsplit_once('.')?,
        parts => parts,
    };
    let extension = match extension.split_once([' ', '-', '(']) {
        Some((extension, copy)) if !copy.contains(char::is_alphabetic) => extension,
        _ => extension,
    };
    // On Unix, `.C` is C++; on Windows it is C in capitals.
    let is_cpp = extension == "C"
        && ["std::", "namespace", "<iostream>", "<cstd"].iter().any(|it| text.text.contains(it));
    let extension = if is_cpp { "cpp".into() } else { extension.to_lowercase() };
    let name = format!("{}{stem}.{extension}", text.folder());
    languages.for_file(&name).map(|_| name)
}

/// A stem of ASCII letters, digits and the marks in `keep`.
pub fn plain(stem: &str, keep: &[char]) -> String {
    let plain: String =
        stem.chars().filter(|next| next.is_ascii_alphanumeric() || keep.contains(next)).collect();
    if plain.starts_with(|first: char| first.is_ascii_alphanumeric()) {
        plain
    } else {
        format!("main{plain}")
    }
}

/// "a, b and c", cut short if there are many.
pub fn list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<&str> = names.collect();
    match names.split_last() {
        Some((_, most)) if most.len() > 10 => {
            format!("{} and {} more", most[..10].join(", "), names.len() - 10)
        }
        Some((last, most)) if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => names.concat(),
    }
}
