//! The built-in checkers on damaged outputs, answers and flags, held against plain code written here.

use std::io::BufReader;

use proptest::prelude::*;
use proptest::sample::select;

use super::{lines, tokens};
use crate::damage::{config, damage, damaged};
use crate::problem::TokenRules;

const ANSWERS: &[&str] = &[
    "",
    "YES\n",
    "3\n10 20 30\n",
    "Case #1: 0.333333\nCase #2: -1.5e-7\r\n1e308 0\n",
    "a b\n\na b\nZoë  c \n",
];
const SCRAPS: &[&str] = &[" ", "\n", "\r\n", "0", "1", "e", "E", "+", "a", "A", "a b\n"];
const FLAGS: &[&str] = &[
    "",
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance 1e-6",
    "float_absolute_tolerance 0.5 case_sensitive",
    "float_relative_tolerance 0 space_change_sensitive float_absolute_tolerance 0",
    "float_relative_tolerance 0.01",
];

/// An output and its answer. Some answers are damaged too, and some fill many of the reader's buffers.
fn output_and_answer() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let copies = prop_oneof![15 => Just(1), 1 => 20..120_usize];
    (select(ANSWERS), copies, prop::option::of(damage(SCRAPS)), damage(SCRAPS)).prop_map(
        |(sample, copies, to_answer, to_output)| {
            let answer = to_answer.map_or(sample.into(), |damage| damage.to_bytes(sample)).repeat(copies);
            (to_output.to_bytes(&answer), answer)
        },
    )
}

fn rules(flags: &str) -> anyhow::Result<TokenRules> {
    TokenRules::parse(&Vec::from_iter(flags.split_whitespace().map(String::from)))
}

fn is_space(byte: &u8) -> bool {
    b" \t\n\x0b\x0c\r".contains(byte)
}

/// The format's grammar: an optional sign, digits with at most one point, and an optional exponent.
fn decimal(token: &[u8]) -> Option<f64> {
    let text = str::from_utf8(token).ok()?;
    let (significand, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let significand = significand.replacen('.', "", 1);
    let is_integer = |part: &str| {
        let digits = part.strip_prefix(['+', '-']).unwrap_or(part);
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    let value: f64 = text.parse().ok().filter(|_| is_integer(&significand) && is_integer(exponent))?;
    let is_tiny = value == 0.0 && significand.contains(|digit| matches!(digit, '1'..='9'));
    value.is_finite().then(|| if is_tiny { 5e-324_f64.copysign(value) } else { value })
}

fn same_word(got: &[u8], expected: &[u8], rules: &TokenRules) -> bool {
    let tolerances = [(rules.absolute_tolerance, false), (rules.relative_tolerance, true)];
    if tolerances.iter().any(|(tolerance, _)| tolerance.is_some())
        && let Some(expected) = decimal(expected)
    {
        let mut margins = tolerances.into_iter().filter_map(|(tolerance, is_relative)| {
            Some(tolerance? * if is_relative { expected.abs() } else { 1.0 })
        });
        return decimal(got).is_some_and(|got| margins.any(|margin| (got - expected).abs() <= margin));
    }
    got == expected || !rules.case_sensitive && got.eq_ignore_ascii_case(expected)
}

fn same_tokens(output: &[u8], answer: &[u8], rules: &TokenRules) -> bool {
    let [got, expected] = [output, answer].map(|bytes| {
        let runs = bytes.chunk_by(|a, b| is_space(a) == is_space(b));
        Vec::from_iter(runs.filter(|run| rules.space_sensitive || !is_space(&run[0])))
    });
    got.len() == expected.len() && got.iter().zip(expected).all(|(got, word)| same_word(got, word, rules))
}

fn lines_of(bytes: &[u8]) -> Vec<&[u8]> {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let lines = lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line));
    lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect()
}

/// The checker agrees with the plain code, and its message is one short line that is safe to print.
fn check(difference: Option<String>, is_right: bool) -> Result<(), TestCaseError> {
    prop_assert_eq!(difference.is_none(), is_right, "{:?}", difference);
    if let Some(message) = difference {
        prop_assert!(message.len() < 1200 && !message.contains(char::is_control), "{message:?}");
        prop_assert!(message.contains("line ") || message.contains("ends early"), "{message}");
    }
    Ok(())
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn tokens_agree_with_plain_splitting(
        (output, answer) in output_and_answer(),
        flags in select(FLAGS),
        buffers in [select(&[1, 7, 1100, 1500, 8192][..]), select(&[2, 1100, 8192][..])],
    ) {
        let rules = rules(flags).unwrap();
        let got = BufReader::with_capacity(buffers[0], &output[..]);
        let expected = BufReader::with_capacity(buffers[1], &answer[..]);
        check(tokens::compare(got, expected, &rules).unwrap(), same_tokens(&output, &answer, &rules))?;
    }

    #[test]
    fn exact_agrees_with_a_list_of_lines((output, answer) in output_and_answer()) {
        let difference = lines::compare_in_order(&output[..], &answer[..]).unwrap();
        check(difference, lines_of(&output) == lines_of(&answer))?;
    }

    #[test]
    fn lines_agree_with_sorting((output, answer) in output_and_answer()) {
        let reversed = Vec::from_iter(output.rsplit(|&byte| byte == b'\n')).join(&b'\n');
        let [got, expected] = [&output, &answer].map(|bytes| {
            let lines = lines_of(bytes).into_iter().map(<[u8]>::trim_ascii_end);
            let mut lines = Vec::from_iter(lines.filter(|line| !line.is_empty()));
            lines.sort_unstable();
            lines
        });
        check(lines::compare_in_any_order(&reversed[..], &answer[..]).unwrap(), got == expected)?;
    }

    #[test]
    fn flags_all_take_effect_or_one_is_named(flags in damaged(FLAGS, &[" case_sensitive ", " float_tolerance ", " 1 "])) {
        let words = Vec::from_iter(flags.split_whitespace());
        let value_of = |names: [&str; 2]| {
            words.windows(2).find(|pair| names.contains(&pair[0])).map(|pair| pair[1].parse::<f64>().unwrap())
        };
        match rules(&flags) {
            Ok(rules) => {
                prop_assert_eq!(rules.case_sensitive, words.contains(&"case_sensitive"));
                prop_assert_eq!(rules.space_sensitive, words.contains(&"space_change_sensitive"));
                prop_assert_eq!(rules.absolute_tolerance, value_of(["float_tolerance", "float_absolute_tolerance"]));
                prop_assert_eq!(rules.relative_tolerance, value_of(["float_tolerance", "float_relative_tolerance"]));
                let mut tolerances = rules.absolute_tolerance.into_iter().chain(rules.relative_tolerance);
                prop_assert!(tolerances.all(|tolerance| (0.0..f64::INFINITY).contains(&tolerance)));
            }
            Err(error) => {
                let message = error.to_string();
                prop_assert!(words.iter().any(|word| message.starts_with(&format!("`{word}`"))), "{message}");
            }
        }
    }
}
