//! One self-contained page with the best pairs side by side, and their common passages marked.

use std::path::Path;

use anyhow::{Result, ensure};
use askama::Template;

use super::collect::Document;
use super::marks::{self, Passage};
use super::{Comparison, Pair};
use crate::files::{self, KIB, atomic, text};
use crate::report::BASE_CSS;

const PAIR_LIMIT: usize = 100;
const COLOURS: usize = 6;
/// Of each file, in bytes.
const SHOWN_LIMIT: usize = 200_000;
/// How the page is known again as one that may be replaced.
const SIGNATURE: &str = "minos similar";

#[derive(Template)]
#[template(path = "class/similar/page.html")]
struct Page<'a> {
    comparison: &'a Comparison,
    pairs: Vec<PairView<'a>>,
}

struct PairView<'a> {
    percent: u32,
    sides: [Side<'a>; 2],
}

struct Side<'a> {
    document: &'a Document,
    pieces: Vec<Piece>,
    line_numbers: String,
    is_cut: bool,
}

struct Piece {
    text: String,
    /// The passage's number and its class, where the text is part of one.
    mark: Option<(usize, String)>,
}

/// Refuses a path that holds anything but an earlier page of this kind.
pub fn check_replaceable(path: &Path) -> Result<()> {
    let is_ours =
        |start: Vec<u8>| text::decode(&start).contains(&format!("\"generator\" content=\"{SIGNATURE}\""));
    ensure!(
        !path.exists() || (path.is_file() && is_ours(files::read_start(path, KIB)?)),
        "{}: exists, and is not a page that `minos similar` wrote; name another file with --out",
        path.display()
    );
    Ok(())
}

pub fn write(comparison: &Comparison, path: &Path) -> Result<()> {
    let view = |pair| PairView::new(pair, comparison);
    let page = Page { comparison, pairs: comparison.pairs.iter().take(PAIR_LIMIT).map(view).collect() };
    atomic::write(path, page.render()?)
}

impl<'a> PairView<'a> {
    fn new(pair: &'a Pair, comparison: &'a Comparison) -> Self {
        let documents = pair.documents.map(|index| &comparison.documents[index]);
        let passages = marks::passages(documents, &comparison.weights);
        let sides = [0, 1].map(|side| Side::new(documents[side], &passages, side));
        Self { percent: (pair.score * 100.0).round() as u32, sides }
    }
}

impl<'a> Side<'a> {
    fn new(document: &'a Document, passages: &[Passage], side: usize) -> Self {
        let shown = &document.text[..document.text.floor_char_boundary(SHOWN_LIMIT)];
        let mut in_order: Vec<(usize, &Passage)> = passages.iter().enumerate().collect();
        in_order.sort_by_key(|(_, passage)| passage.spans[side].start);
        let mut pieces = Vec::new();
        let mut done = 0;
        let mut add = |end: usize, mark| {
            // Neighbouring passages may overlap by a few tokens.
            let end = end.clamp(done, shown.len());
            pieces.push(Piece { text: text::printable(&shown[done..end]), mark });
            done = end;
        };
        for (number, passage) in in_order {
            let class =
                if passage.is_discounted { "discounted".into() } else { format!("c{}", number % COLOURS) };
            add(passage.spans[side].start, None);
            add(passage.spans[side].end, Some((number, class)));
        }
        add(shown.len(), None);
        let line_numbers = (1..=shown.lines().count()).map(|line| format!("{line}\n")).collect();
        Self { document, pieces, line_numbers, is_cut: shown.len() < document.text.len() }
    }

    fn owners(&self) -> String {
        if self.document.owners.is_empty() {
            "Outside the class".into()
        } else {
            self.document.owner_names.join(", ")
        }
    }
}
