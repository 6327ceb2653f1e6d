//! What every property test shares: its settings, and one way to damage a sound sample.
//!
//! Each test of a parser has `damaged` in its path, so that one filter selects them all.

// The binary and the test targets each compile this module, and use a part of it.
#![allow(dead_code)]

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngAlgorithm, RngSeed};

/// Scraps that any text may pick up.
#[rustfmt::skip]
const ODDITIES: &[&str] = &[
    "", " ", "\t", "\n", "\r\n", "\r", "\0", "\x0b", "\x0c", "\x1b[2J", "\u{85}", "\u{a0}", "\u{feff}",
    "\u{202e}", "\u{ffff}", "é", "e\u{301}", "İ", "ß", "中", "７", "🦀", "0", "1", "-", ".", "\"", "\\", "/",
];
#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "00", "-1", "+1", "2", "13", "128", "256", "32768", "2147483648", "4294967296", "9223372036854775808",
    "18446744073709551615", "18446744073709551616", "340282366920938463463374607431768211456",
    "0.5", "1e308", "1e999", "1e-999", "inf", "NaN",
];

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override the count and the seed.
pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        // The default generator is slower than most parsers in a debug build.
        rng_algorithm: RngAlgorithm::XorShift,
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A few edits, which fit a sample of any length.
#[derive(Clone, Debug)]
pub struct Damage {
    edits: Vec<Edit>,
    scraps: &'static [&'static str],
}

#[derive(Clone, Copy, Debug)]
struct Edit {
    kind: u8,
    place: usize,
    length: usize,
    choice: usize,
}

/// `scraps` are pieces of the format, which are spliced in beside the oddities.
pub fn damage(scraps: &'static [&'static str]) -> impl Strategy<Value = Damage> {
    let edit = (0..16_u8, 0..1_usize << 20, 0..12_usize, 0..1_usize << 20);
    let edit = edit.prop_map(|(kind, place, length, choice)| Edit { kind, place, length, choice });
    prop::collection::vec(edit, 1..5).prop_map(move |edits| Damage { edits, scraps })
}

/// One of the samples, damaged.
pub fn damaged(
    samples: &'static [&'static str],
    scraps: &'static [&'static str],
) -> impl Strategy<Value = String> {
    (select(samples), damage(scraps)).prop_map(|(sample, damage)| damage.to_text(sample))
}

impl Damage {
    pub fn to_bytes(&self, sample: impl AsRef<[u8]>) -> Vec<u8> {
        let mut bytes = sample.as_ref().to_vec();
        self.edits.iter().for_each(|edit| edit.apply(&mut bytes, self.scraps));
        bytes
    }

    /// As Minos would decode the damaged bytes.
    pub fn to_text(&self, sample: &str) -> String {
        String::from_utf8_lossy(&self.to_bytes(sample)).into_owned()
    }
}

impl Edit {
    fn apply(self, bytes: &mut Vec<u8>, scraps: &[&str]) {
        let end = bytes.len();
        let at = self.place % (end + 1);
        let span = |from: usize, length: usize| from..end.min(from + length);
        let pick = |list: &[&str]| list[self.choice % list.len()].as_bytes().to_vec();
        let (old, new) = match self.kind {
            0..6 if !scraps.is_empty() => (span(at, self.length / 4), pick(scraps)),
            0..9 => (span(at, self.length / 4), pick(ODDITIES)),
            9 => (span(at, 1), vec![self.choice as u8]),
            10 => (span(at, 1 + self.length), Vec::new()),
            11 if self.length < 3 => (0..at, Vec::new()),
            11 => (at..end, Vec::new()),
            12 => (at..at, bytes[span(self.choice % (end + 1), self.length * self.length)].to_vec()),
            13 => (at..at, bytes[span(at, 1 + self.length)].repeat(1 << (self.choice % 7))),
            _ => {
                let first = (at..end).chain(0..at).find(|&index| bytes[index].is_ascii_digit()).unwrap_or(at);
                let digits = bytes[first..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                (span(first, digits), pick(NUMBERS))
            }
        };
        bytes.splice(old, new);
    }
}
