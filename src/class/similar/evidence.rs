//! What two students share that hardly anyone else has, and that a teacher can check at a glance.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Serialize;

use super::collect::{Collection, Document};
use super::fragments::{self, Aspect, Fragment, hash};
use super::habits;
use super::rank::Match;
use super::weights::Weights;
use crate::files::text::shorten;

const MOST_OF_A_KIND: usize = 4;
const LONGEST: usize = 160;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Comment,
    Word,
    Names,
    Layout,
    WrongOutput,
}

#[derive(Serialize)]
pub struct Evidence {
    pub kind: Kind,
    pub text: String,
}

impl Kind {
    pub fn words(self) -> &'static str {
        match self {
            Self::Comment => "The same rare comment",
            Self::Word => "The same rare word or misspelling",
            Self::Names => "The same unusual names",
            Self::Layout => "The same odd layout",
            Self::WrongOutput => "The same wrong output",
        }
    }
}

/// The most independent students that something rare may have: the two, and one in fifty.
fn rare(weights: &Weights) -> usize {
    2 + weights.witness_of.len() / 50
}

/// For each author, the wrong outputs that are rare.
pub fn rare_outputs<'a>(collection: &'a Collection, weights: &Weights) -> Vec<Vec<&'a (String, String)>> {
    let mut witnesses = HashMap::<_, HashSet<usize>>::new();
    for (author, &witness) in collection.authors.iter().zip(&weights.witness_of) {
        author
            .wrong_outputs
            .iter()
            .for_each(|output| _ = witnesses.entry(output).or_default().insert(witness));
    }
    let is_rare = |output: &&(String, String)| witnesses[output].len() <= rare(weights);
    collection.authors.iter().map(|author| author.wrong_outputs.iter().filter(is_rare).collect()).collect()
}

pub fn of(collection: &Collection, weights: &Weights, found: &Match) -> Vec<Evidence> {
    let sides = found.works.map(|work| {
        Vec::from_iter(collection.works[work].documents.iter().map(|&it| &collection.documents[it]))
    });
    let is_rare = |aspect, fragment: Fragment| {
        weights.of_aspect(aspect).witnesses(fragment).is_some_and(|count| count <= rare(weights))
    };
    let common = |of: &dyn Fn(&Document) -> Vec<String>| {
        let [own, theirs] =
            sides.each_ref().map(|files| BTreeSet::from_iter(files.iter().flat_map(|file| of(file))));
        let mut both = Vec::from_iter(own.intersection(&theirs).cloned());
        both.sort_by_key(|text| std::cmp::Reverse(text.len()));
        both
    };
    let comments = common(&|file| {
        let is_telling =
            |it: &&str| habits::fragments_of(it).into_iter().any(|it| is_rare(Aspect::Words, it));
        habits::prose(&file.text, file.family).0.into_iter().filter(is_telling).map(String::from).collect()
    });
    let mut words = common(&|file| {
        let (comments, messages) = habits::prose(&file.text, file.family);
        let words = comments.into_iter().chain(messages).flat_map(habits::words_in);
        words.filter(|word| word.chars().count() > 3 && is_rare(Aspect::Words, hash(word))).collect()
    });
    words.retain(|word| {
        !comments.iter().take(MOST_OF_A_KIND).any(|comment| habits::words_in(comment).contains(word))
    });
    let names = common(&|file| {
        let tokens = fragments::tokens(&file.text, file.family);
        let names = tokens
            .iter()
            .filter(|token| token.is_name && token.text.len() > 3 && is_rare(Aspect::Names, token.hash));
        names.map(|token| token.text.to_owned()).collect()
    });
    let layout = common(&|file| {
        let tokens = fragments::tokens(&file.text, file.family);
        let odd =
            habits::layout(&file.text, &tokens).filter(|(fragment, _)| is_rare(Aspect::Layout, *fragment));
        odd.filter_map(|(_, place)| odd_line(&file.text, place)).collect()
    });
    let outputs = rare_outputs(collection, weights);
    let outputs =
        outputs[found.authors[0]].iter().filter(|output| outputs[found.authors[1]].contains(output));
    let joined = |items: Vec<String>| {
        Vec::from_iter((!items.is_empty()).then(|| items[..items.len().min(8)].join(", ")))
    };
    let all = [
        (Kind::WrongOutput, outputs.map(|(test, output)| format!("{test}: {}", output.trim())).collect()),
        (Kind::Comment, comments),
        (Kind::Word, joined(words)),
        (Kind::Names, joined(names)),
        (Kind::Layout, layout),
    ];
    let evidence = |(kind, texts): (Kind, Vec<String>)| {
        texts
            .into_iter()
            .take(MOST_OF_A_KIND)
            .map(move |text| Evidence { kind, text: shorten(&text, LONGEST) })
    };
    all.into_iter().flat_map(evidence).collect()
}

/// The line at `place` with its blanks made visible, if it is laid out as no formatter would.
fn odd_line(text: &str, place: usize) -> Option<String> {
    let line = text[text[..place].rfind('\n').map_or(0, |end| end + 1)..].lines().next()?;
    let (indent, code) = line.split_at(line.len() - line.trim_start().len());
    let is_mixed = indent.contains(' ') && (indent.contains('\t') || indent.len() % 2 == 1);
    let is_lopsided = code.as_bytes().windows(3).any(|it| {
        it[1] == b'='
            && it.iter().filter(|it| **it == b' ').count() == 1
            && it.iter().any(u8::is_ascii_alphanumeric)
    });
    let is_odd = is_mixed
        || is_lopsided
        || code.ends_with([' ', '\t'])
        || ["  ", "\t", " ;", " ,", "( ", " )"].iter().any(|it| code.contains(it));
    is_odd.then(|| line.replace(' ', "·").replace('\t', "→"))
}
