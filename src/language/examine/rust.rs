//! Rust: the crate's root, and its edition if a manifest gives one.

use super::Draft;
use super::entry::Start;
use super::text::Text;
use crate::language::lexer;

pub fn start(source: &Text) -> Start {
    if !lexer::has_sequence(&lexer::outermost(&source.code), &["fn", "main"]) {
        Start::No
    } else if source.file_name() == "build.rs" || source.is_within(&["tests", "examples", "benches"]) {
        Start::Unlikely
    } else {
        Start::Likely
    }
}

pub fn arrange(draft: &mut Draft) {
    for (index, source) in draft.sources.iter_mut().enumerate() {
        source.is_unit = Some(index) == draft.entry;
    }
    draft.simplify_names(&['_', '-']);
    let Some(root) = draft.entry.map(|index| &draft.sources[index]) else { return };
    let manifests =
        draft.others.iter().filter(|it| it.file_name() == "Cargo.toml" && root.name.starts_with(it.folder()));
    let edition = manifests.max_by_key(|manifest| manifest.name.len()).and_then(edition);
    draft.program.flags.extend(edition.map(|edition| format!("--edition={edition}")));
}

fn edition(manifest: &Text) -> Option<u16> {
    let manifest: toml::Table = manifest.text.parse().ok()?;
    manifest.get("package")?.get("edition")?.as_str()?.parse().ok()
}
