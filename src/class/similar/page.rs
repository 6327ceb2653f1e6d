//! One self-contained page: the clusters, how the scores are spread, and pairs side by side with their evidence.

use std::path::Path;

use anyhow::{Result, ensure};
use askama::Template;

use super::clusters::LINK;
use super::fragments::Aspect;
use super::passages::{self, Passage};
use super::{Comparison, Pair};
use crate::files::{self, KIB, text};
use crate::report::BASE_CSS;

const BINS: usize = 20;
const TALLEST_COLUMN_REM: f64 = 7.0;
const COLOURS: usize = 6;
/// Of each side, in bytes.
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
    pair: &'a Pair,
    sides: [Side<'a>; 2],
}

/// The students whose highest score is in one range.
struct Column {
    from: usize,
    count: usize,
    height: f64,
    is_linked: bool,
}

struct Side<'a> {
    student: &'a str,
    path: &'a str,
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

pub fn html(comparison: &Comparison) -> String {
    Page { comparison, pairs: comparison.shown.iter().map(|pair| PairView::new(pair, comparison)).collect() }
        .to_string()
}

fn percent(score: impl std::borrow::Borrow<f64>) -> String {
    format!("{:.0}%", (score.borrow() * 100.0).floor())
}

impl Page<'_> {
    fn columns(&self) -> Vec<Column> {
        let mut counts = [0_usize; BINS];
        self.comparison
            .highest
            .iter()
            .for_each(|score| counts[((score * BINS as f64) as usize).min(BINS - 1)] += 1);
        let tallest = counts.into_iter().max().unwrap_or(0).max(1) as f64;
        let column = |(bin, count): (usize, usize)| Column {
            from: 100 * bin / BINS,
            count,
            // By its root, so that one student is still seen beside a hundred.
            height: TALLEST_COLUMN_REM * (count as f64 / tallest).sqrt(),
            is_linked: bin as f64 / BINS as f64 >= LINK,
        };
        counts.into_iter().enumerate().map(column).collect()
    }

    /// The numbers of the pairs shown that are within a cluster.
    fn pairs_of(&self, cluster: &super::Cluster) -> Vec<usize> {
        let is_within = |view: &PairView| {
            view.pair.students.iter().all(|it| cluster.students.contains(it) || cluster.outside.contains(it))
        };
        (1..).zip(&self.pairs).filter(|(_, view)| is_within(view)).map(|(number, _)| number).collect()
    }
}

impl<'a> PairView<'a> {
    fn new(pair: &'a Pair, comparison: &'a Comparison) -> Self {
        let (collection, index) = (&comparison.collection, comparison.weights.of_aspect(Aspect::Short));
        // A work's files are shown as one text, the nearest first, with each one's own line numbers.
        let [(one, own_lines), (other, other_lines)] = [0, 1].map(|side| {
            let mut files = Vec::from_iter(
                collection.works[pair.works[side]].documents.iter().map(|&it| &collection.documents[it]),
            );
            files.sort_by_key(|file| file.path != *[&pair.a, &pair.b][side]);
            let (mut text, mut numbers) = (String::new(), String::new());
            for file in &files {
                if !text.is_empty() {
                    let mark = if file.family == crate::language::Family::Python { "#" } else { "//" };
                    text += &format!("\n{mark} ── {} ──\n", text::printable_line(&file.name));
                    numbers += "\n\n";
                }
                for (number, line) in (1..).zip(file.text.lines()) {
                    text.extend([line, "\n"]);
                    numbers += &format!("{number}\n");
                }
            }
            (text, numbers)
        });
        let weight =
            |fragment| if pair.against { index.weight(fragment).ceil() } else { index.weight(fragment) };
        let passages = passages::passages([&one, &other], collection.works[pair.works[0]].family, weight);
        Self {
            pair,
            sides: [
                Side::new(pair, 0, &one, &own_lines, &passages),
                Side::new(pair, 1, &other, &other_lines, &passages),
            ],
        }
    }
}

impl<'a> Side<'a> {
    fn new(pair: &'a Pair, side: usize, text: &str, numbers: &str, passages: &[Passage]) -> Self {
        let shown = &text[..text.floor_char_boundary(SHOWN_LIMIT)];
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
        let line_numbers = numbers.split_inclusive('\n').take(shown.lines().count()).collect();
        Self {
            student: &pair.students[side],
            path: [&pair.a, &pair.b][side],
            pieces,
            line_numbers,
            is_cut: shown.len() < text.len(),
        }
    }
}
