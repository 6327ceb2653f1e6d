//! C and C++: which files are compiled, and where their headers are.

use std::collections::{BTreeSet, HashSet};

use super::Draft;
use super::entry::Start;
use super::text::Text;
use crate::language::table::extension_of;
use crate::language::{Family, SourceFile, lexer};

const TMPFILE: &str = ".minos/tmpfile.c";

pub const HEADERS: [&str; 8] = ["h", "hpp", "hh", "hxx", "h++", "inc", "inl", "tpp"];

/// What follows the `#` of a preprocessor line.
fn directive(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix('#').map(str::trim_start)
}

/// The names in `#include "..."` lines.
fn includes(file: &Text) -> impl Iterator<Item = &str> {
    let is_include = |code: &str| directive(code).is_some_and(|it| it.starts_with("include"));
    let lines = file.code.lines().zip(file.text.lines()).filter(move |(code, _)| is_include(code));
    lines.filter_map(|(code, written)| written.get(code.find('"')? + 1..)?.split('"').next())
}

fn last_part(include: &str) -> String {
    include.rsplit(['/', '\\']).next().unwrap_or(include).to_lowercase()
}

pub fn included_names<'a>(files: impl Iterator<Item = &'a Text>) -> HashSet<String> {
    files.flat_map(includes).map(last_part).collect()
}

/// The lines of code that no `#if` encloses, beside the lines as written.
fn unconditional(file: &Text) -> impl Iterator<Item = (&str, &str)> {
    let mut depth = 0_usize;
    file.code.lines().zip(file.text.lines()).filter(move |(code, _)| {
        match directive(code) {
            Some(it) if it.starts_with("if") => depth += 1,
            Some(it) if it.starts_with("endif") => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    })
}

pub fn is_header(text: &Text) -> bool {
    extension_of(&text.name.to_lowercase()).is_some_and(|it| HEADERS.contains(&it))
}

pub fn has_main(code: &str) -> bool {
    lexer::has_sequence(&lexer::outermost(code), &["main", "("])
}

pub fn starts(sources: &[Text]) -> Vec<Start> {
    let included = included_names(sources.iter());
    let start = |source: &Text| {
        if !has_main(&source.code) || included.contains(&last_part(&source.name)) {
            Start::No
        } else if has_main(&unconditional(source).map(|(code, _)| code).collect::<Vec<_>>().join("\n")) {
            Start::Likely
        } else {
            Start::Unlikely
        }
    };
    sources.iter().map(start).collect()
}

pub fn arrange(draft: &mut Draft) {
    draft.others.iter_mut().filter(|text| is_header(text)).for_each(|header| header.read_as(Family::C));
    choose_units(draft);
    match_includes(draft);
    draft.simplify_names(&['_', '-', '.']);

    let folders: BTreeSet<&str> =
        draft.others.iter().filter(|text| is_header(text)).map(Text::folder).collect();
    // Each folder above a header too, for `#include "lib/graph.h"`.
    let above =
        folders.iter().flat_map(|folder| folder.match_indices('/').map(|(slash, _)| &folder[..slash]));
    for folder in BTreeSet::from_iter(above.chain([""])) {
        draft.program.flags.extend([format!("-iquote./{folder}"), format!("-idirafter./{folder}")]);
    }
    let mut units = draft.sources.iter().filter(|source| source.is_unit);
    draft.program.starts_with_all_headers = units.clone().all(starts_with_all_headers);
    let was_sent = |name: &str| draft.others.iter().any(|it| it.name.ends_with(&last_part(name)));
    draft.program.hints.extend(units.find_map(|unit| opened_file(unit, was_sent)));
    if draft
        .sources
        .iter()
        .chain(&draft.others)
        .any(|file| lexer::tokens(&file.code).any(|it| it == "tmpfile"))
    {
        draft.program.files.push(SourceFile::new(TMPFILE, include_str!("tmpfile.c")));
        draft.program.units.push(TMPFILE.into());
    }
}

/// Leaves out the files that others include, and rival programs with their own parts.
fn choose_units(draft: &mut Draft) {
    let starts = starts(&draft.sources);
    let rivals: Vec<usize> = (0..starts.len())
        .filter(|&index| starts[index] == Start::Likely && Some(index) != draft.entry)
        .collect();
    let folder_of = |index: usize| draft.sources[index].folder().to_owned();
    let home = draft.entry.map(folder_of).unwrap_or_default();
    let mut elsewhere: Vec<String> = rivals.iter().map(|&index| folder_of(index)).collect();
    elsewhere.retain(|folder| !home.starts_with(folder));

    let kept = draft.sources.iter().enumerate().filter(|(index, _)| !rivals.contains(index));
    let included = included_names(kept.map(|(_, source)| source).chain(&draft.others));
    for (index, source) in draft.sources.iter_mut().enumerate() {
        let is_apart = rivals.contains(&index) || elsewhere.iter().any(|folder| source.folder() == folder);
        source.is_unit =
            Some(index) == draft.entry || !is_apart && !included.contains(&last_part(&source.name));
    }
}

/// Windows and macOS find `Graph.h` as `graph.h`, and Windows takes backslashes.
fn match_includes(draft: &mut Draft) {
    let names: Vec<String> =
        draft.sources.iter().chain(&draft.others).map(|file| format!("/{}", file.name)).collect();
    let lower_case: Vec<String> = names.iter().map(|name| name.to_ascii_lowercase()).collect();
    let corrected = |include: &str| {
        let path = include.replace('\\', "/");
        let (climb, tail) = path.split_at(path.len() - path.trim_start_matches(['.', '/']).len());
        let (exact, loose) = (format!("/{tail}"), format!("/{}", tail.to_ascii_lowercase()));
        let found = names.iter().position(|name| name.ends_with(&exact));
        let name = &names[found.or_else(|| lower_case.iter().position(|name| name.ends_with(&loose)))?];
        Some(format!("{climb}{}", &name[name.len() - tail.len()..])).filter(|right| right != include)
    };
    for file in draft.sources.iter_mut().chain(&mut draft.others) {
        let distinct: BTreeSet<&str> = includes(file).take(200).collect();
        let slips: Vec<_> =
            distinct.into_iter().filter_map(|it| Some((it.to_owned(), corrected(it)?))).collect();
        for (written, right) in slips {
            file.text = file.text.replace(&format!("\"{written}\""), &format!("\"{right}\""));
            file.notes.push(format!("#include {written:?} was read as {right:?}"));
        }
    }
}

fn starts_with_all_headers(source: &Text) -> bool {
    let first = source.code.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    first.split_whitespace().collect::<String>() == "#include<bits/stdc++.h>"
}

/// A C program that fails to open a file says nothing of it, so the hint comes from its source.
fn opened_file(source: &Text, was_sent: impl Fn(&str) -> bool) -> Option<String> {
    let uses_stream = |names: &[&str]| {
        unconditional(source).any(|(code, _)| lexer::tokens(code).any(|it| names.contains(&it)))
    };
    let is_redirected = uses_stream(&["freopen"]);
    let reads = uses_stream(&["scanf", "cin", "stdin", "getchar", "gets"]);
    // One that uses both standard streams has its files for something else.
    if !is_redirected && reads && uses_stream(&["printf", "cout", "stdout", "puts", "putchar"]) {
        return None;
    }
    unconditional(source).find_map(|(code, written)| {
        let opens = lexer::tokens(code)
            .any(|it| matches!(it, "fopen" | "freopen" | "ifstream" | "ofstream" | "fstream"));
        let name = written.get(code.find('"').filter(|_| opens)? + 1..)?.split('"').next()?;
        (name.len() > 2 && !name.starts_with("/dev/") && (is_redirected || !reads || !was_sent(name)))
            .then(|| crate::language::diagnose::opens_a_file(Some(name)))
    })
}
