//! Rust: the crate's root, and the edition and the library that a manifest gives.

use super::Draft;
use super::entry::Start;
use super::text::Text;
use crate::language::lexer;

/// Builds a package's library, and then its program.
const WITH_LIBRARY: &str = r#"set -e
rustc=$1 linker=$2 library=$3 name=$4 entry=$5 output=$6
shift 6
"$rustc" "$@" --crate-type=rlib --crate-name="$name" "./$library" -o libown.rlib
"$rustc" "$@" -Clinker="$linker" --crate-name=main --extern="$name=libown.rlib" "$entry" -o "$output"
rm libown.rlib"#;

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
    let Some(manifest) = manifests.max_by_key(|manifest| manifest.name.len()) else { return };
    let Ok(keys) = manifest.text.parse::<toml::Table>() else { return };
    let word = |table: &str, key: &str| keys.get(table)?.get(key)?.as_str();
    let edition = word("package", "edition").and_then(|edition| edition.parse::<u16>().ok());
    draft.program.flags.extend(edition.map(|edition| format!("--edition={edition}")));

    let library = format!("{}{}", manifest.folder(), word("lib", "path").unwrap_or("src/lib.rs"));
    let name = word("lib", "name").or(word("package", "name")).unwrap_or_default().replace('-', "_");
    let is_used = |source: &Text| source.name != library && lexer::tokens(&source.code).any(|it| it == name);
    let is_module = lexer::has_sequence(&Vec::from_iter(lexer::tokens(&root.code)), &["mod", "lib"]);
    // A brace would be read as a placeholder.
    let is_there = !library.contains(['{', '}']) && draft.sources.iter().any(|source| source.name == library);
    if is_there && library != root.name && !is_module && draft.sources.iter().any(is_used) {
        let command = ["/bin/sh", "-c", WITH_LIBRARY, "sh", "{compiler}", "{linker}", &library, &name];
        let words = command.into_iter().chain(["{entry}", "{output}", "{flags}"]);
        draft.program.compile = Some(words.map(String::from).collect());
    }
}
