//! The data files that were sent with a program, and where it finds them.

use std::collections::BTreeSet;

use super::Draft;
use crate::language::{Family, Lack, Languages, Program, Submission, not_source};

/// Tools read these, so they are built from as decoded text.
const MANIFESTS: [&str; 3] = ["Cargo.toml", "go.mod", "package.json"];
/// Build tools put what is in these folders at the root of the class path.
const RESOURCE_FOLDERS: [&str; 2] = ["resources/", "res/"];

/// Keeps data files byte for byte. A student may have started the program from its own folder or from any
/// above it, so each file gets its name as seen from all of those. The nearest folder wins a clash.
pub fn set_aside(draft: &mut Draft, submission: &Submission, languages: &Languages, family: Family) {
    let names = |text: &str| draft.sources.iter().any(|source| source.text.contains(text));
    if names("\"/tmp/") || names("'/tmp/") {
        draft.program.lack = Some(Lack::of_shared_folder());
    }
    let home = draft.sources.get(draft.entry.unwrap_or(0)).map_or("", |source| source.folder());
    let roots: Vec<&str> = home.rmatch_indices('/').map(|(slash, _)| &home[..=slash]).chain([""]).collect();
    let mut kept = BTreeSet::new();
    for file in &submission.source.files {
        let file_name = crate::files::last_part(&file.name);
        let is_code =
            languages.is_source(&file.name) || draft.sources.iter().any(|it| it.own_name == file.name);
        // A report or a screenshot would only slow every test down.
        let is_provided = draft.program.provided.contains(&file.name);
        let is_document = !is_provided && not_source::describe(file).is_some() && !names(file_name);
        if !is_code && !is_document && !MANIFESTS.contains(&file_name) {
            kept.insert(&file.name);
            draft.program.files.push(file.clone());
        }
    }
    let mut places: Vec<(&str, &String)> = Vec::new();
    for root in roots {
        places.extend(kept.iter().filter_map(|&name| Some((name.strip_prefix(root)?, name))));
    }
    if matches!(family, Family::Java | Family::Kotlin) {
        for folder in RESOURCE_FOLDERS {
            places.extend(kept.iter().filter_map(|&name| Some((name.split_once(folder)?.1, name))));
        }
    }
    let Program { data, jars, provided, .. } = &mut draft.program;
    jars.extend(provided.iter().filter(|name| name.ends_with(".jar")).cloned());
    places.retain(|(_, name)| !name.ends_with(".jar"));
    for (place, name) in places {
        let is_inside =
            |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|it| it.starts_with('/'));
        if !data.keys().any(|taken| taken == place || is_inside(taken, place) || is_inside(place, taken)) {
            data.insert(place.to_owned(), name.clone());
        }
    }
    draft.others.retain(|text| !kept.contains(&text.own_name));
}
