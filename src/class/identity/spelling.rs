//! The ways in which one id or one name may be written.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use crate::files::text::letters;

/// How closely two spellings agree, the closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Closeness {
    Exact,
    /// But for case, punctuation, the order of a name's parts, or an id's leading zeros.
    Loose,
    /// Only once accents, a mail domain or a shared prefix are set aside.
    Remote,
}

/// Two spellings agree where one's key to find is the other's key to be found by.
pub type Keys = Vec<(Closeness, String)>;

/// Indices of a list's entries, by the keys that they are found by.
#[derive(Default)]
pub struct Index(HashMap<(Closeness, String), BTreeSet<usize>>);

impl Index {
    pub fn new(entries: impl Iterator<Item = Keys>) -> Self {
        let mut index = Self::default();
        for (place, keys) in entries.enumerate() {
            for key in keys.into_iter().filter(|(_, key)| !key.is_empty()) {
                index.0.entry(key).or_default().insert(place);
            }
        }
        index
    }

    /// The entries that agree most closely, if any does.
    pub fn closest(&self, keys: &Keys) -> Option<(Closeness, BTreeSet<usize>)> {
        let found = || keys.iter().filter_map(|key| Some((key.0, self.0.get(key)?)));
        let best = found().map(|(closeness, _)| closeness).min()?;
        Some((
            best,
            found().filter(|(closeness, _)| *closeness == best).flat_map(|(_, it)| it).copied().collect(),
        ))
    }

    /// The entries that agree at all.
    pub fn all(&self, keys: &Keys) -> BTreeSet<usize> {
        keys.iter().filter_map(|key| self.0.get(key)).flatten().copied().collect()
    }
}

/// A spreadsheet drops an id's leading zeros, and may add `.0`.
pub fn number(id: &str) -> Option<u128> {
    let digits = id.strip_suffix(".0").unwrap_or(id);
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

fn loose_id(id: &str) -> String {
    number(id).map_or_else(|| id.nfc().collect::<String>().to_lowercase(), |number| number.to_string())
}

/// An address finds the username that is its mailbox, and a username finds such an address. Two addresses
/// agree only whole. `sought` tells the download's side from the roster's.
pub fn id_keys(id: &str, sought: bool) -> Keys {
    let loose = loose_id(id);
    let remote = match loose.split_once('@') {
        Some((mailbox, _)) => format!("{} {mailbox}", u8::from(sought)),
        None => format!("{} {loose}", u8::from(!sought)),
    };
    let keys =
        [(Closeness::Exact, id.nfc().collect()), (Closeness::Loose, loose), (Closeness::Remote, remote)];
    keys.into_iter().filter(|_| !id.is_empty()).collect()
}

/// What follows a prefix that a download's ids share, such as the handle in `hw1-moonowl`.
pub fn tail_key(tail: &str) -> (Closeness, String) {
    (Closeness::Remote, format!("1 {}", loose_id(tail)))
}

pub fn words(name: &str) -> Vec<String> {
    let name: String = name.nfc().collect();
    let parts = name.split(|it: char| it.is_whitespace() || it.is_ascii_punctuation() && it != '\'');
    parts.map(letters).filter(|word| !word.is_empty()).collect()
}

/// Latin letters without their accents. Other scripts stay, since many of their names sound alike.
pub fn unaccented(text: &str) -> String {
    let is_latin = |it: &char| ('\u{c0}'..='\u{24f}').contains(it) || ('\u{1e00}'..='\u{1eff}').contains(it);
    let plain = |it: char| {
        Some(it)
            .filter(is_latin)
            .and_then(deunicode::deunicode_char)
            .map_or_else(|| it.into(), str::to_lowercase)
    };
    text.chars().map(plain).collect()
}

/// "Zoë Neil", "Neil, Zoë" and Canvas's "neilzoë" agree. So does "Zoe Neil", but not "Zoé Neil".
pub fn name_keys(name: &str, sought: bool) -> Keys {
    let words = words(name);
    // An address is an id, and one without its punctuation is another's.
    let turns = if name.contains('@') { 0 } else { words.len().min(8) };
    let mut keys = vec![(Closeness::Exact, name.nfc().collect())];
    for turned in (0..turns).map(|start| [&words[start..], &words[..start]].concat().concat()) {
        let plain = unaccented(&turned);
        keys.push((Closeness::Remote, format!("{} {plain}", u8::from((plain == turned) == sought))));
        keys.push((Closeness::Loose, turned));
    }
    keys
}

/// Whether two names can be one person's: they agree, or one only lacks some of the other's words.
pub fn names_agree(sought: &str, listed: &str) -> bool {
    let parts = |name: &str| words(name).iter().map(|word| unaccented(word)).collect::<BTreeSet<_>>();
    let (one, other, keys) = (parts(sought), parts(listed), name_keys(listed, false));
    name_keys(sought, true).iter().any(|key| keys.contains(key))
        || !one.is_empty() && !other.is_empty() && (one.is_subset(&other) || other.is_subset(&one))
}

/// A name or an id, ready to be compared for any resemblance.
pub struct Likeness {
    words: Vec<String>,
    whole: String,
}

impl Likeness {
    pub fn of(text: &str) -> Self {
        let words: Vec<String> = words(text).iter().map(|word| unaccented(word)).collect();
        Self { whole: words.concat(), words }
    }

    /// How many letters of one the other holds. A file may bear part of a name: `ed_hw1` may be Ed Park's.
    pub fn shared_with(&self, listed: &Self) -> usize {
        let is_held = |word: &&String| {
            word.len() > 1 && self.words.contains(word) || word.len() > 3 && self.whole.contains(*word)
        };
        let whole = [(&self.whole, &listed.whole), (&listed.whole, &self.whole)];
        let whole = whole.into_iter().find(|(outer, inner)| inner.len() > 2 && outer.contains(*inner));
        listed
            .words
            .iter()
            .filter(is_held)
            .map(String::len)
            .sum::<usize>()
            .max(whole.map_or(0, |(_, it)| it.len()))
    }
}
