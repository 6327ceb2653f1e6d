//! Numbers of points, as an LMS writes them.

/// Canvas and Blackboard may mark thousands; Moodle and Brightspace never do.
#[derive(Clone, Copy, PartialEq)]
pub enum Thousands {
    MayBeMarked,
    Unmarked,
}

/// `None` unless it is one number only. `1,000` may be a thousand or one.
pub fn parse(text: &str, thousands: Thousands) -> Option<f64> {
    let text = text.replace([' ', '\u{a0}', '\u{202f}'], "");
    let (whole, fraction) = text.rsplit_once([',', '.']).unwrap_or((&text, ""));
    let is_grouped = whole.contains([',', '.']);
    // Blackboard writes no zeros at the end of a fraction, so `1.000` is not like `3.125`.
    let may_be_thousands =
        fraction.len() == 3 && (text.contains(',') || fraction.ends_with("00")) && whole != "0";
    let repeats_its_mark = is_grouped && whole.contains(&text[whole.len()..=whole.len()]);
    if repeats_its_mark || may_be_thousands && !is_grouped && thousands == Thousands::MayBeMarked {
        return None;
    }
    let number = format!("{}.{fraction}", whole.replace([',', '.'], ""));
    number.parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn decimal_mark(number: &str) -> &'static str {
    if number.rfind(',') > number.rfind('.') { "," } else { "." }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_that_could_be_either_is_not_guessed() {
        let read = |text| parse(text, Thousands::MayBeMarked);
        let clear = ["10", "12.5", "100,00", "1,000.00", "1.000,00", "3.125"];
        assert_eq!(clear.map(read), [10.0, 12.5, 100.0, 1e3, 1e3, 3.125].map(Some));
        assert_eq!(["1,000", "1.000", "3,125", "1,000,000", "(read only)", "EX", ""].map(read), [None; 7]);
        assert_eq!(parse("25,000", Thousands::Unmarked), Some(25.0));
    }
}
