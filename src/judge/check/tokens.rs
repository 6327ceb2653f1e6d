//! The token checker, which streams both files in constant memory.

use std::io::{self, BufRead};

use super::quote;
use crate::problem::TokenRules;

/// A longer token is compared in pieces of this size, as text.
const PIECE: usize = 64 * 1024;

/// The first difference, if there is one.
pub fn compare(output: impl BufRead, answer: impl BufRead, rules: &TokenRules) -> io::Result<Option<String>> {
    let (mut output, mut answer) = (Tokens::new(output), Tokens::new(answer));
    loop {
        skip_what_is_alike(&mut output, &mut answer, rules)?;
        if rules.space_sensitive && !same_space(&mut output, &mut answer)? {
            return Ok(Some(format!(
                "line {}: the spaces or line breaks differ from the answer's",
                output.line
            )));
        }
        output.next_token()?;
        answer.next_token()?;
        let (got, expected, line) = (&output.piece, &answer.piece, output.line);
        let difference = match (got.is_empty(), expected.is_empty()) {
            (true, true) => return Ok(None),
            (true, false) => format!("the output ends early: expected {} next", quote(expected)),
            (false, true) => format!("line {line}: extra text after the answer: {}", quote(got)),
            (false, false) if same_token(&mut output, &mut answer, rules)? => continue,
            (false, false) => {
                let (got, expected) = (&output.piece, &answer.piece);
                let by_case =
                    if got.eq_ignore_ascii_case(expected) { " (upper and lower case differ)" } else { "" };
                format!("line {line}: expected {}, got {}{by_case}", quote(expected), quote(got))
            }
        };
        return Ok(Some(difference));
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// A right output is mostly the answer byte for byte, apart from its spacing, and that needs no splitting.
fn skip_what_is_alike(
    output: &mut Tokens<impl BufRead>,
    answer: &mut Tokens<impl BufRead>,
    rules: &TokenRules,
) -> io::Result<()> {
    let (all_got, all_expected) = (output.reader.fill_buf()?, answer.reader.fill_buf()?);
    // What is left of each. Neither ever starts inside a token.
    let (mut got, mut expected) = (all_got, all_expected);
    loop {
        let same = common_length(got, expected);
        let is_gap = |rest: &[u8]| rest.get(same).map(|&byte| is_space(byte));
        let differs_in_spacing = match (is_gap(got), is_gap(expected)) {
            (Some(true), Some(true)) => true,
            (Some(one), Some(other)) => one != other && (same == 0 || is_space(got[same - 1])),
            _ => false,
        };
        if rules.space_sensitive || !differs_in_spacing {
            let whole_tokens = got[..same].iter().rposition(|&byte| is_space(byte)).unwrap_or(0);
            (got, expected) = (&got[whole_tokens..], &expected[whole_tokens..]);
            break;
        }
        (got, expected) = (after_spaces(&got[same..]), after_spaces(&expected[same..]));
    }
    let (from_output, from_answer) = (all_got.len() - got.len(), all_expected.len() - expected.len());
    output.line += memchr::memchr_iter(b'\n', &all_got[..from_output]).count();
    output.reader.consume(from_output);
    answer.reader.consume(from_answer);
    Ok(())
}

/// How many bytes the two start with in common, leaving out any after the last whole word.
fn common_length(one: &[u8], other: &[u8]) -> usize {
    let mut length = 0;
    // Without link-time optimisation, `zip` would be a call for each line.
    while let (Some(one), Some(other)) = (one[length..].first_chunk::<16>(), other[length..].first_chunk()) {
        let difference = u128::from_le_bytes(*one) ^ u128::from_le_bytes(*other);
        if difference != 0 {
            return length + difference.trailing_zeros() as usize / 8;
        }
        length += one.len();
    }
    length
}

fn after_spaces(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take_while(|&&byte| is_space(byte)).count()..]
}

fn same_space(output: &mut Tokens<impl BufRead>, answer: &mut Tokens<impl BufRead>) -> io::Result<bool> {
    loop {
        match (output.take_space()?, answer.take_space()?) {
            (None, None) => return Ok(true),
            (got, expected) if got != expected => return Ok(false),
            _ => {}
        }
    }
}

fn same_token(
    output: &mut Tokens<impl BufRead>,
    answer: &mut Tokens<impl BufRead>,
    rules: &TokenRules,
) -> io::Result<bool> {
    if rules.compares_numbers()
        && rules.exact_numbers
        && let (Some(got), Some(expected)) = (integer(&output.piece), integer(&answer.piece))
    {
        return Ok(got == expected);
    }
    if rules.compares_numbers()
        && let Some(expected) = number(&answer.piece)
    {
        return Ok(number(&output.piece).is_some_and(|got| rules.tolerates(got, expected)));
    }
    loop {
        let (got, expected) = (&output.piece, &answer.piece);
        let same = if rules.case_sensitive { got == expected } else { got.eq_ignore_ascii_case(expected) };
        if !same || got.len() < PIECE {
            return Ok(same);
        }
        output.next_piece()?;
        answer.next_piece()?;
    }
}

/// Whether an integer of any length is negative, and its digits without leading zeros.
fn integer(token: &[u8]) -> Option<(bool, &[u8])> {
    let digits = token.strip_prefix(b"-").or(token.strip_prefix(b"+")).unwrap_or(token);
    let is_integer = !digits.is_empty() && token.len() < PIECE && digits.iter().all(u8::is_ascii_digit);
    let digits = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
    is_integer.then(|| (token[0] == b'-' && !digits.is_empty(), digits))
}

/// Rust's grammar is the format's, once `inf`, `nan` and overflow are set aside.
fn number(token: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    let mut significand = token.iter().take_while(|byte| !matches!(byte, b'e' | b'E'));
    // A number too small to hold is still not zero.
    let underflows = number == 0.0 && significand.any(|digit| matches!(digit, b'1'..=b'9'));
    let number = if underflows { f64::from_bits(1).copysign(number) } else { number };
    (number.is_finite() && token.len() < PIECE).then_some(number)
}

struct Tokens<R> {
    reader: R,
    line: usize,
    piece: Vec<u8>,
}

impl<R: BufRead> Tokens<R> {
    fn new(reader: R) -> Self {
        Self { reader, line: 1, piece: Vec::new() }
    }

    fn take_space(&mut self) -> io::Result<Option<u8>> {
        let space = self.reader.fill_buf()?.first().copied().filter(|&byte| is_space(byte));
        self.reader.consume(usize::from(space.is_some()));
        self.line += usize::from(space == Some(b'\n'));
        Ok(space)
    }

    fn next_token(&mut self) -> io::Result<()> {
        while self.take_space()?.is_some() {}
        self.next_piece()
    }

    fn next_piece(&mut self) -> io::Result<()> {
        self.piece.clear();
        loop {
            let buffer = self.reader.fill_buf()?;
            let length =
                buffer.iter().take(PIECE - self.piece.len()).take_while(|&&byte| !is_space(byte)).count();
            let goes_on = length > 0 && length == buffer.len();
            self.piece.extend_from_slice(&buffer[..length]);
            self.reader.consume(length);
            if !goes_on {
                return Ok(());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;

    fn accepts(flags: &str, output: &[u8], answer: &[u8]) -> bool {
        let rules = TokenRules::parse(&shlex::split(flags).unwrap()).unwrap();
        compare(BufReader::with_capacity(1500, output), BufReader::with_capacity(1100, answer), &rules)
            .unwrap()
            .is_none()
    }

    #[test]
    fn tolerance_holds_near_zero_and_on_huge_values() {
        assert!(accepts("float_tolerance 1e-6", b"-1e-7", b"0"));
        assert!(!accepts("float_relative_tolerance 1e-6", b"1e-300", b"0"));
        assert!(!accepts("float_tolerance 0", b"1e-4000", b"0"));
        assert!(accepts("float_tolerance 1e-9", b"1e-4000", b"0"));
        assert!(accepts("float_tolerance 0", b"0e5", b"0"));
        assert!(accepts("float_relative_tolerance 1e-6", b"1.0000001e308", b"1e308"));
        assert!(!accepts("float_tolerance 1e-6", b"-1.7e308", b"1.7e308"));
        assert!(!accepts("float_tolerance 1e-6", b"2e999", b"1e999"));
    }

    #[test]
    fn a_native_tolerance_is_inclusive_and_spares_integers() {
        let accepts = |tolerance: &str, output: &str, answer: &str| {
            let rules = TokenRules::parse(&["float_tolerance".into(), tolerance.into()]).unwrap();
            let rules = TokenRules { exact_numbers: true, ..rules };
            compare(output.as_bytes(), answer.as_bytes(), &rules).unwrap().is_none()
        };
        for cents in 0..99 {
            let [low, high] = [cents, cents + 1].map(|it| format!("0.{it:02}"));
            assert!(accepts("0.01", &low, &high) && accepts("0.01", &high, &low), "{low}");
        }
        assert!(accepts("1e-6", "1000.001", "1000") && !accepts("0.01", "0.3400001", "0.33"));
        assert!(!accepts("0", "0.30000000000000004", "0.3"));
        assert!(!accepts("1e-6", "20000007", "20000000") && accepts("1e-6", "20000007.0", "20000000"));
        assert!(!accepts("1e-6", &format!("{}8", "9".repeat(30)), &"9".repeat(31)));
        assert!(accepts("1e-6", "-0 +07", "0 7"));
    }

    #[test]
    fn only_decimal_numbers_are_numbers() {
        for number in ["1000.", "+1E3", ".1e4", "0001000"] {
            assert!(accepts("float_tolerance 0", number.as_bytes(), b"1000"), "{number}");
        }
        for token in ["0x3e8", "inf", "nan", "1000e", "1000f", "1_000", "1000\0", "１０００"] {
            assert!(!accepts("float_absolute_tolerance 1e300", token.as_bytes(), b"1000"), "{token}");
        }
        assert!(!accepts("", b"1.0", b"1"));
    }

    #[test]
    fn odd_bytes_are_part_of_a_token() {
        assert!(!accepts("", b"1\0", b"1"));
        assert!(!accepts("", b"1\xc2\xa02", b"1 2"));
        assert!(!accepts("", b"\xff", b"\xfe"));
        assert!(accepts("", b"1\x0b2\x0c\xff", b"1 2 \xff"));
    }

    #[test]
    fn a_token_longer_than_a_piece_is_still_one_token() {
        let long = "a".repeat(PIECE);
        assert!(accepts("", format!("{long}b").as_bytes(), format!("{long}B\n").as_bytes()));
        assert!(!accepts("", format!("{long} b").as_bytes(), format!("{long}b").as_bytes()));
    }
}
