//! The shape of the source, as `docs/architecture.md` describes it.

use std::path::PathBuf;

use walkdir::WalkDir;

use crate::common::repository;

/// From the top down. A folder imports only from the rows below its own.
const ROWS: [&[&str]; 9] = [
    &["main.rs", "cli"],
    &["web"],
    &["contest", "class", "author"],
    &["report", "queue"],
    &["judge"],
    &["problem", "language", "late"],
    &["sandbox"],
    &["files"],
    &["base", "grammar"],
];

struct SourceFile {
    /// Below `src/`.
    path: PathBuf,
    folder: String,
    /// Without comments.
    code: String,
}

fn sources() -> Vec<SourceFile> {
    let root = repository().join("src");
    let files = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |file: PathBuf| {
        let text = std::fs::read_to_string(&file).unwrap();
        let code =
            text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        let path = file.strip_prefix(&root).unwrap().to_owned();
        SourceFile { folder: path.iter().next().unwrap().to_str().unwrap().to_owned(), path, code }
    };
    files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")).map(read).collect()
}

fn row_of(folder: &str) -> Option<usize> {
    ROWS.iter().position(|row| row.contains(&folder))
}

#[test]
fn folders_import_only_downward() {
    let mut imports = 0;
    for SourceFile { path, folder, code } in sources() {
        let own = row_of(&folder).unwrap_or_else(|| panic!("src/{folder} is in no row"));
        // Either of these would reach another folder without naming it after `crate::`.
        let to_the_root = "super::".repeat(path.iter().count() - usize::from(path.ends_with("mod.rs")));
        assert!(!code.contains("crate::{") && !code.contains(&to_the_root), "{path:?} hides an import");
        for rest in code.split("crate::").skip(1) {
            let target: String = rest.chars().take_while(|letter| letter.is_alphabetic()).collect();
            assert!(
                target == folder || row_of(&target).is_none_or(|row| row > own),
                "{path:?} imports {target}"
            );
            imports += 1;
        }
    }
    assert!(imports > 100);
}

#[test]
fn only_the_sandbox_is_unsafe() {
    for source in sources().iter().filter(|source| source.folder != "sandbox") {
        assert!(!source.code.contains("unsafe {") && !source.code.contains("unsafe fn"), "{:?}", source.path);
    }
}

#[test]
fn async_stays_in_the_web_server_and_the_queue() {
    for source in sources().iter().filter(|source| !["web", "queue"].contains(&source.folder.as_str())) {
        assert!(!source.code.contains(".await"), "{:?}", source.path);
    }
}
