//! Times as an LMS writes them for people: `Friday, 8 January 2027, 11:59 PM`, in any common language.

use std::sync::LazyLock;

use jiff::civil::DateTime;
use pure_rust_locales::{Locale, locale_match};

const LOCALES: &str = "en_US af_ZA ar_EG ar_JO bg_BG bs_BA ca_ES cs_CZ cy_GB da_DK de_AT de_DE el_GR es_ES es_PE et_EE \
    eu_ES fi_FI fil_PH fr_FR ga_IE gl_ES he_IL hi_IN hr_HR hu_HU id_ID is_IS it_IT ja_JP kk_KZ ko_KR lt_LT lv_LV mk_MK \
    ms_MY nb_NO nl_NL nn_NO pl_PL pt_BR pt_PT ro_RO ru_RU sk_SK sl_SI sq_AL sr_RS sr_RS@latin sv_SE tr_TR uk_UA vi_VN \
    zh_CN zh_TW";
/// Outside these, the year is another calendar's.
const YEARS: std::ops::Range<i16> = 1970..2200;

/// One language's words. Each name is split as a time is, and has its index.
struct Names {
    months: Vec<(usize, Vec<String>)>,
    /// From Sunday on.
    weekdays: Vec<(usize, Vec<String>)>,
    /// Morning, then afternoon.
    halves: Vec<(usize, Vec<String>)>,
}

static LANGUAGES: LazyLock<Vec<Names>> = LazyLock::new(|| {
    LOCALES.split(' ').map(|id| Names::of(id.parse().expect("the library has each locale"))).collect()
});

/// The month must be a word, or the year come first, since 01/02/2027 is two different days.
pub fn parse(text: &str) -> Option<DateTime> {
    // The hours of a zone would pass for seconds.
    if text.contains('+') || text.split_once(':').is_some_and(|(_, clock)| clock.contains(['-', '−'])) {
        return None;
    }
    let words = split(text);
    let mut readings: Vec<(usize, DateTime)> =
        LANGUAGES.iter().flat_map(|names| names.read(&words)).collect();
    // The language that explains most of the words is the one meant: `listopad` is two different months.
    let most = readings.iter().map(|(explained, _)| *explained).max()?;
    readings.retain(|(explained, _)| *explained == most);
    readings.iter().all(|(_, time)| *time == readings[0].1).then(|| readings[0].1)
}

/// Runs of letters in lower case, and numbers without leading zeros.
fn split(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace(char::is_whitespace, " ").replace(".m.", "m").replace(". m.", "m");
    let characters: Vec<char> = text.chars().collect();
    let kind = |it: &char| (it.is_ascii_digit(), it.is_alphabetic());
    let runs = characters.chunk_by(|a, b| kind(a) == kind(b)).filter(|run| kind(&run[0]) != (false, false));
    runs.map(String::from_iter)
        .map(|run| run.parse::<u64>().map_or(run, |number| number.to_string()))
        .collect()
}

/// Where a name stands among the words. A long word may be cut short, or have an ending.
fn places<'a>(words: &'a [String], name: &'a [String]) -> impl Iterator<Item = std::ops::Range<usize>> + 'a {
    let is_form = |(word, own): (&String, &String)| {
        word == own
            || word.chars().count() > 2 && own.starts_with(word)
            || own.chars().count() > 5 && word.starts_with(own)
    };
    let starts =
        words.windows(name.len()).enumerate().filter(move |(_, found)| found.iter().zip(name).all(is_form));
    starts.map(|(start, _)| start..start + name.len())
}

impl Names {
    fn of(locale: Locale) -> Self {
        let list = |forms: &[&[&str]]| {
            let names = forms.iter().flat_map(|form| form.iter().map(|name| split(name)).enumerate());
            names.filter(|(_, name)| name.iter().any(|word| word.starts_with(char::is_alphabetic))).collect()
        };
        let alone = locale_match!(locale => LC_TIME::ALT_MON).unwrap_or_default();
        Self {
            months: list(&[
                locale_match!(locale => LC_TIME::MON),
                locale_match!(locale => LC_TIME::ABMON),
                alone,
            ]),
            weekdays: list(&[locale_match!(locale => LC_TIME::DAY), locale_match!(locale => LC_TIME::ABDAY)]),
            halves: list(&[locale_match!(locale => LC_TIME::AM_PM), &["AM", "PM"]]),
        }
    }

    /// Each time that the words can be in this language, with how many of its parts are named.
    fn read(&self, words: &[String]) -> Vec<(usize, DateTime)> {
        let named =
            self.months.iter().flat_map(|(month, name)| places(words, name).map(|at| (Some(*month), at)));
        let reading = |(month, at): (Option<usize>, std::ops::Range<usize>)| {
            let rest = [&words[..at.start], &words[at.end..]].concat();
            let says = |names: &[(usize, Vec<String>)], wanted: usize| {
                names.iter().any(|(index, name)| *index == wanted && places(&rest, name).next().is_some())
            };
            let halves = [says(&self.halves, 0), says(&self.halves, 1)];
            let time = time_of(&rest, month, halves)?;
            let weekday = says(&self.weekdays, time.weekday().to_sunday_zero_offset() as usize);
            let is_shifted = halves.contains(&true);
            Some((
                [month.is_some(), weekday, is_shifted, is_shifted].into_iter().filter(|it| *it).count(),
                time,
            ))
        };
        named.chain([(None, 0..0)]).filter_map(reading).collect()
    }
}

fn time_of(words: &[String], month: Option<usize>, [morning, afternoon]: [bool; 2]) -> Option<DateTime> {
    let numbers = words.iter().filter(|word| word.starts_with(|it: char| it.is_ascii_digit()));
    let numbers: Vec<i16> = numbers.map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let (year, month, day, clock) = match (month, &numbers[..]) {
        (Some(month), &[a, b, ref clock @ ..]) => (a.max(b), month as i16 + 1, a.min(b), clock),
        (None, &[year, month, day, ref clock @ ..]) => (year, month, day, clock),
        _ => return None,
    };
    let (hour, minute, second) = match *clock {
        [hour, minute] => (hour, minute, 0),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let hour = match (hour, morning, afternoon) {
        (_, true, true) | (13.., true, _) => return None,
        (0..12, _, true) => hour + 12,
        (12, true, _) => 0,
        _ => hour,
    };
    let small = |number: i16| i8::try_from(number).ok();
    let clock =
        DateTime::new(year, small(month)?, small(day)?, small(hour)?, small(minute)?, small(second)?, 0);
    clock.ok().filter(|_| YEARS.contains(&year))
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
            "terça, 5 jan 2027, 23:59",
            "mar, 5 ene 2027, 23:59",
            "вторник, 5 января 2027, 23:59",
            "wtorek, 5 stycznia 2027, 23:59",
            "tiistai 5. tammikuuta 2027, 23.59",
            "2027. január 5., kedd, 23:59",
            "5 Ocak 2027, Salı, 11:59 PM",
            "Thứ Ba, 5 tháng 1 2027, 11:59 PM",
            "2027년 1월 5일, 화요일, 오후 11:59",
            "2027年01月05日 星期二 下午11:59",
            "Τρίτη, 5 Ιανουαρίου 2027, 11:59 μμ",
        ] {
            assert_eq!(parse(text), "2027-01-05T23:59".parse().ok(), "{text}");
        }
        assert_eq!(parse("5 January 2027, 12:05 AM"), "2027-01-05T00:05".parse().ok());
        assert_eq!(parse("piątek, 5 listopada 2027, 10:00"), "2027-11-05T10:00".parse().ok());
        assert_eq!(parse("utorak, 5. listopada 2027., 10:00"), "2027-10-05T10:00".parse().ok());
    }

    #[test]
    fn a_doubtful_time_is_not_guessed() {
        for text in [
            "01/05/2027 23:59",
            "1/5/27 23:59",
            "5 January 2027",
            "2027-01-05T23:59:00+01:00",
            "46392.99",
            "5 listopada 2027, 10:00",
            "2027-01-05 23:59 +01",
            "5 January 2027, 11:59 PM GMT-5",
            "5 January 2027, 13:59 AM",
            "5 January 2027, 1:59 AM PM",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(config(200))]

        #[test]
        fn a_damaged_time_is_the_one_that_its_numbers_spell_or_nothing(text in damaged(
            &["Tuesday, 5 January 2027, 11:59 PM", "martes, 5 de enero de 2027, 12:05 a. m.", "2027-01-05 23:59:30"],
            &[" ", ":", "1", "May ", " PM ", " AM ", " +01", "-05"],
        )) {
            let Some(time) = parse(&text) else { return Ok(()) };
            let numbers = text.split(|next: char| !next.is_ascii_digit()).filter_map(|number| number.parse().ok());
            let mut numbers: Vec<i16> = numbers.collect();
            let date = match numbers[0] {
                1970.. if numbers[1..3] != [time.month(), time.day()].map(i16::from) => vec![time.year(), time.day().into()],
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
