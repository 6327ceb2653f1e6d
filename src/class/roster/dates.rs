//! Times as Moodle writes them for people: `Friday, 8 January 2027, 11:59 PM`.

use jiff::civil::DateTime;

/// In English, German, Spanish, French, Portuguese, Italian and Dutch.
const MONTHS: [&str; 12] = [
    "january jan januar jänner enero janvier janv janeiro gennaio januari",
    "february feb februar febrero février févr fevereiro febbraio februari",
    "march mar märz marzo mars março maart",
    "april apr abril avril avr aprile",
    "may mai mayo maio maggio mei",
    "june jun juni junio juin junho giugno",
    "july jul juli julio juillet juil julho luglio",
    "august aug agosto août augustus",
    "september sep sept septiembre septembre setembro settembre",
    "october oct oktober octubre octobre outubro ottobre",
    "november nov noviembre novembre novembro",
    "december dec dezember diciembre décembre déc dezembro dicembre",
];
const AFTERNOON: [&str; 4] = ["pm", "下午", "午後", "오후"];
const MORNING: [&str; 4] = ["am", "上午", "午前", "오전"];

/// The month must be a word, or the year come first, since 01/02/2027 is two different days.
pub fn parse(text: &str) -> Option<DateTime> {
    let text = text.to_lowercase().replace(char::is_whitespace, " ").replace(".m.", "m").replace(". m.", "m");
    // The hours of a zone would pass for seconds.
    if text.contains('+') || text.split_once(':').is_some_and(|(_, clock)| clock.contains(['-', '−'])) {
        return None;
    }
    let words: Vec<&str> = text.split(|character: char| !character.is_alphabetic()).collect();
    let month_of = |word: &&str| MONTHS.iter().position(|names| names.split(' ').any(|name| name == *word));
    let numbers =
        text.split(|character: char| !character.is_ascii_digit()).filter(|number| !number.is_empty());
    let numbers: Vec<i16> = numbers.map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let (year, month, day, clock) = match (words.iter().rev().find_map(month_of), &numbers[..]) {
        (Some(month), &[day, year, ref clock @ ..]) => (year, month as i16 + 1, day, clock),
        (None, &[year, month, day, ref clock @ ..]) => (year, month, day, clock),
        _ => return None,
    };
    let (hour, minute, second) = match *clock {
        [hour, minute] => (hour, minute, 0),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let says = |marks: [&str; 4]| words.iter().any(|word| marks.contains(word));
    let hour = match (hour, says(MORNING), says(AFTERNOON)) {
        (_, true, true) | (13.., true, _) => return None,
        (0..12, _, true) => hour + 12,
        (12, true, _) => 0,
        _ => hour,
    };
    let small = |number: i16| i8::try_from(number).ok();
    let clock =
        DateTime::new(year, small(month)?, small(day)?, small(hour)?, small(minute)?, small(second)?, 0);
    clock.ok().filter(|_| year >= 1970)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::{config, damaged};

    #[test]
    fn each_language_gives_the_same_time() {
        for text in [
            "Tuesday, 5 January 2027, 11:59 PM",
            "Tuesday, January 5, 2027, 11:59\u{202f}p.m.",
            "Dienstag, 5. Januar 2027, 23:59",
            "martes, 5 de enero de 2027, 23:59",
            "martes, 5 de enero de 2027, 11:59\u{a0}p.\u{a0}m.",
            "mardi 5 janvier 2027, 23:59",
            "2027年01月5日 星期二 23:59",
            "2027-01-05 23:59:00",
        ] {
            assert_eq!(parse(text), "2027-01-05T23:59".parse().ok(), "{text}");
        }
        assert_eq!(parse("5 January 2027, 12:05 AM"), "2027-01-05T00:05".parse().ok());
    }

    #[test]
    fn a_doubtful_time_is_not_guessed() {
        for text in [
            "01/05/2027 23:59",
            "1/5/27 23:59",
            "5 January 2027",
            "2027-01-05T23:59:00+01:00",
            "46392.99",
            "2027-01-05 23:59 +01",
            "5 January 2027, 11:59 PM GMT-5",
            "5 January 2027, 13:59 AM",
            "5 January 2027, 1:59 AM PM",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(config(2000))]

        #[test]
        fn a_damaged_time_is_the_one_that_its_numbers_spell_or_nothing(text in damaged(
            &["Tuesday, 5 January 2027, 11:59 PM", "martes, 5 de enero de 2027, 12:05 a. m.", "2027-01-05 23:59:30"],
            &[" ", ":", "1", "May ", " PM ", " AM ", " +01", "-05"],
        )) {
            let Some(time) = parse(&text) else { return Ok(()) };
            let numbers = text.split(|next: char| !next.is_ascii_digit()).filter_map(|number| number.parse().ok());
            let mut numbers: Vec<i16> = numbers.collect();
            let date = match numbers[0] {
                1970.. => vec![time.year(), time.month().into(), time.day().into()],
                _ => vec![time.day().into(), time.year()],
            };
            let clock = numbers.split_off(date.len());
            prop_assert!(numbers == date && time.year() >= 1970);
            prop_assert_eq!((clock[0] % 12, clock[1]), (i16::from(time.hour() % 12), i16::from(time.minute())));
            prop_assert!(!text.contains(" PM ") || time.hour() >= 12);
            prop_assert!(!text.contains(" AM ") || time.hour() < 12);
            prop_assert!(!text.ends_with(" +01"), "a zone was read as part of the time");
        }
    }
}
