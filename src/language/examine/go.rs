//! Go: the files of the main package, at the root of their module.

use super::Draft;
use super::entry::Start;
use super::text::Text;
use crate::language::lexer;

pub fn start(source: &Text) -> Start {
    let has_main = lexer::has_sequence(&lexer::outermost(&source.code), &["func", "main"]);
    if has_main { Start::Likely } else { Start::No }
}

pub fn arrange(draft: &mut Draft) {
    let Some(entry) = draft.entry else { return };
    let home = draft.sources[entry].folder().to_owned();
    for (index, source) in draft.sources.iter_mut().enumerate() {
        let is_part =
            source.folder() == home && start(source) == Start::No && !source.name.ends_with("_test.go");
        source.is_unit = index == entry || is_part && !source.is_empty();
    }
    // Go skips files with names like `_a.go`, `a_test.go` and `a_windows.go`.
    draft.simplify_names(&['-']);

    let manifests =
        draft.others.iter().filter(|it| it.file_name() == "go.mod" && home.starts_with(it.folder()));
    let root = manifests.map(Text::folder).max_by_key(|folder| folder.len()).unwrap_or(&home).to_owned();
    // One package needs no module, and a manifest may ask for a newer Go than the program does.
    if draft.sources.iter().all(|source| source.folder() == home) {
        draft.others.retain(|other| other.file_name() != "go.mod");
    }
    for file in draft.sources.iter_mut().chain(&mut draft.others) {
        file.name = match file.name.strip_prefix(&root) {
            Some(within) => within.to_owned(),
            None => format!("_outside/{}", file.name),
        };
    }
}
