//! How each platform names the files in its download.

use std::collections::{BTreeMap, BTreeSet};

use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex_lite::Regex;

use super::store::{Kind, Store};
use super::{Claim, Platform, Time, gradescope};
use crate::class::dates;

/// Brightspace's list of the students' comments.
pub const BRIGHTSPACE_INDEX: &str = "index.html";
const PLATFORMS: [Platform; 5] =
    [Platform::Gradescope, Platform::Moodle, Platform::Brightspace, Platform::Blackboard, Platform::Canvas];
/// The teacher's own files, where they lie directly in SUBMISSIONS.
const PAPERWORK_EXTENSIONS: [&str; 9] = ["csv", "tsv", "xls", "xlsx", "ods", "toml", "yml", "yaml", "json"];
const PAPERWORK_NAMES: [&str; 2] = ["readme", "license"];
const WRAPPER_LIMIT: usize = 4;

/// The platform that most names fit, and the folders that wrap the whole download.
pub fn recognise(store: &Store, given: Option<Platform>) -> (Platform, String) {
    let mut wrappers = vec![String::new()];
    while let Some(wrapper) = wrappers.last().filter(|_| wrappers.len() <= WRAPPER_LIMIT) {
        let tops = top_level(store, wrapper);
        let fits = |platform: &Platform| match given {
            Some(given) => given == *platform && tops.keys().any(|top| claim(given, top).is_some()),
            None => fits(*platform, &tops, store, wrapper),
        };
        if let Some(platform) = PLATFORMS.into_iter().find(fits) {
            return (platform, wrapper.clone());
        }
        match tops.first_key_value() {
            Some((only, true)) if tops.len() == 1 => wrappers.push(format!("{wrapper}{only}")),
            _ => break,
        }
    }
    // Zipping a folder wraps it. On disk, a lone folder is a class of one.
    let wrapper = wrappers.into_iter().find(|wrapper| store.is_zip() && top_level(store, wrapper).len() > 1);
    (given.unwrap_or(Platform::Folder), wrapper.unwrap_or_default())
}

/// What lies directly in `wrapper`, without paperwork, and whether each is a folder.
fn top_level<'a>(store: &'a Store, wrapper: &str) -> BTreeMap<&'a str, bool> {
    let paths = store.entries.iter().filter_map(|entry| entry.path.strip_prefix(wrapper));
    let tops = paths.filter_map(|path| path.split_inclusive('/').next()).filter(|top| plain(top).is_some());
    tops.map(|top| (top, top.ends_with('/'))).collect()
}

fn fits(platform: Platform, tops: &BTreeMap<&str, bool>, store: &Store, wrapper: &str) -> bool {
    let claims: Vec<Claim> = tops.keys().filter_map(|top| claim(platform, top)).collect();
    let most = !claims.is_empty() && claims.len() * 2 >= tops.len();
    match platform {
        Platform::Gradescope => {
            let metadata = format!("{wrapper}{}", gradescope::METADATA);
            store.entries.iter().any(|entry| entry.kind == Kind::File && entry.path == metadata)
        }
        // Names like `hw_1_2_ana.py` fit too, but they share the number that Canvas gives each file.
        Platform::Canvas => {
            let file_numbers: Vec<&str> = tops.keys().filter_map(|top| canvas(top)?.1).collect();
            most && (file_numbers.is_empty()
                || BTreeSet::from_iter(&file_numbers).len() * 2 > file_numbers.len())
        }
        // `ana_final_2027-01-08-10-00-00_a.py` fits too, but has no title before the student.
        Platform::Blackboard => most && claims.iter().any(|claim| claim.id.contains('_')),
        _ => most,
    }
}

pub fn claim(platform: Platform, path: &str) -> Option<Claim> {
    let claim = match platform {
        Platform::Folder => plain(path),
        Platform::Canvas => canvas(path).map(|(claim, _)| claim),
        Platform::Moodle => moodle(path),
        Platform::Blackboard => blackboard(path),
        Platform::Brightspace => brightspace(path),
        Platform::Gradescope => plain(path).filter(|claim| claim.id.starts_with(gradescope::FOLDER_PREFIX)),
    }?;
    // A file whose own name is missing would pass for a folder or a receipt, and be lost.
    let is_no_work = path.ends_with('/') || platform == Platform::Blackboard && path.ends_with(".txt");
    (!claim.id.is_empty() && (is_no_work || !claim.file.is_empty())).then_some(claim)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn top_of(path: &str) -> &str {
    path.split('/').next().unwrap_or_default()
}

/// `ana/main.c`, or `ana.c`.
fn plain(path: &str) -> Option<Claim> {
    let (id, file) = match path.split_once('/') {
        Some(parts) => parts,
        None if is_paperwork(path) => return None,
        None => (stem(path), path),
    };
    let claim = Claim { id: id.into(), student: id.into(), file: file.into(), ..Claim::default() };
    (!matches!(id, "" | "..")).then_some(claim)
}

fn is_paperwork(name: &str) -> bool {
    let name = name.to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    PAPERWORK_EXTENSIONS.contains(&extension) || PAPERWORK_NAMES.contains(&stem)
}

/// `j.doe` of `j.doe.py`, and `ana` of `ana.py.txt` or `ana.tar.gz`.
fn stem(name: &str) -> &str {
    const INNER: [&str; 10] = ["tar", "py", "c", "cc", "cpp", "java", "kt", "js", "rs", "go"];
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let wrapped =
        [".txt", ".gz", ".xz", ".bz2", ".zip"].iter().any(|outer| name.to_lowercase().ends_with(outer));
    match stem.rsplit_once('.') {
        Some((inner, extension)) if wrapped && INNER.contains(&extension) => inner,
        _ => stem,
    }
}

/// `NAME_[LATE_]USER_FILENUMBER_FILE` or `[LATE_]anon_ID_FILENUMBER_FILE`; also returns the file's number.
fn canvas(path: &str) -> Option<(Claim, Option<&str>)> {
    let parts: Vec<&str> = top_of(path).split('_').collect();
    let anonymous = parts.iter().take(2).position(|part| *part == "anon");
    let id = match anonymous.filter(|&at| at == usize::from(parts[0] == "LATE")) {
        Some(at) => at + 1,
        None => 1 + parts.iter().skip(1).position(|part| is_number(part))?,
    };
    // Text typed into the page, and a link, have no number.
    let number = match *parts.get(id + 1)? {
        "text.html" | "link.html" => None,
        number if is_number(number) && parts.len() > id + 2 => Some(number),
        _ => return None,
    };
    let before_file: usize =
        parts[..id + 1 + usize::from(number.is_some())].iter().map(|part| part.len() + 1).sum();
    let name: Vec<&str> = parts[..id].iter().copied().filter(|part| *part != "LATE").collect();
    let claim = Claim {
        id: parts[id].into(),
        student: name.join("_"),
        marked_late: parts[..id].contains(&"LATE"),
        file: path[before_file..].into(),
        ..Claim::default()
    };
    (!claim.id.is_empty()).then_some((claim, number))
}

/// A name under which Canvas takes feedback on the file at `path`: its own, unless that would pass for a link.
pub fn canvas_feedback_name(path: &str) -> Option<String> {
    let name =
        path.split('/').find(|part| canvas(part).is_some_and(|(_, file_number)| file_number.is_some()))?;
    let is_ignored = name.rsplit('_').next().is_some_and(|last| last.starts_with("link"));
    Some(if is_ignored { format!("{name}_feedback.txt") } else { name.to_owned() })
}

/// `util.h` for `util-1.h` or `util-UUID.h`, as Canvas names a file that was sent before.
pub fn without_counter(name: &str) -> String {
    static COUNTED: LazyLock<Regex> = LazyLock::new(|| {
        let uuid = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
        Regex::new(&format!(r"^(.+?)-(?:{uuid}|\d{{1,3}})(\.[^.]*)?$")).expect("the pattern is valid")
    });
    COUNTED.replace(name, "$1$2").into_owned()
}

/// `USER-FOLDER - NAME - TIME`, then `/FILE` or ` - FILE`. The time has no colon: `Nov 25, 2026 810 PM`.
fn brightspace(path: &str) -> Option<Claim> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let time = r"([^/-]*\d{4}[^/-]*? |\d{4}-\d\d-\d\d )(\d{1,2})[_:.h]?(\d\d)((?: ?[^\s\d/-]+){0,2})";
        Regex::new(&format!(r"(?s)^(\d+)-\d+ - ([^/]+?) ?- {time}(?:/| - )(.*)$"))
            .expect("the pattern is valid")
    });
    let parts = NAME.captures(path)?;
    let written = format!("{}{}:{}{}", &parts[3], &parts[4], &parts[5], &parts[6]);
    let time = dates::parse(&written).map(Time::Local);
    Some(Claim {
        id: parts[1].into(),
        student: parts[2].into(),
        odd_time: time.is_none().then_some(written),
        time,
        marked_late: false,
        file: parts[7].into(),
    })
}

/// `NAME_ID_assignsubmission_KIND`, then `/FILE`, `_/FILE` or `_FILE`. The default group has no id.
fn moodle(path: &str) -> Option<Claim> {
    const MARK: &str = "_assignsubmission_";
    let owner = &path[..top_of(path).find(MARK)?];
    let (name, id) = owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, owner));
    let (_kind, file) = path[owner.len() + MARK.len()..].split_once(['_', '/'])?;
    let file = file.strip_prefix('/').unwrap_or(file);
    (!id.is_empty()).then(|| Claim {
        id: id.into(),
        student: name.into(),
        file: file.into(),
        ..Claim::default()
    })
}

/// `TITLE_USER_attempt_TIME`, then `_FILE`, or `.txt` for the receipt. The id still holds the title, and
/// the word `attempt` is in the teacher's language.
fn blackboard(path: &str) -> Option<Claim> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)^([^/]*?)_[^_/\d]+_(\d{4}(?:-\d\d){5})(?:\.txt|_(.*))$")
            .expect("the pattern is valid")
    });
    let parts = NAME.captures(path)?;
    Some(Claim {
        id: parts[1].into(),
        student: parts[1].into(),
        time: Some(Time::Local(DateTime::strptime("%Y-%m-%d-%H-%M-%S", &parts[2]).ok()?)),
        file: parts.get(3).map_or("", |file| file.as_str()).into(),
        ..Claim::default()
    })
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn names_give_the_student_and_the_file() {
        use Platform::*;
        for (platform, path, expected) in [
            (Canvas, "oneilzoë_LATE_48213_9917734_Main-1.java", "48213|oneilzoë|true|Main-1.java"),
            (Canvas, "van_dyke_7_8_1_2_a.py", "7|van_dyke|false|1_2_a.py"),
            (Canvas, "20231_7_8_work/src/a.py", "7|20231|false|work/src/a.py"),
            (Canvas, "LATE_anon_x9Qz1_55_a.c", "x9Qz1|anon|true|a.c"),
            (Canvas, "leebo_9_text.html", "9|leebo|false|text.html"),
            (Moodle, "Zoë Neil_5512_assignsubmission_file/src/main.c", "5512|Zoë Neil|false|src/main.c"),
            (Moodle, "Zoë Neil_5512_assignsubmission_file_/main.c", "5512|Zoë Neil|false|main.c"),
            (Moodle, "Zoë Neil_5512_assignsubmission_file_my_main.c", "5512|Zoë Neil|false|my_main.c"),
            (Blackboard, "HW_zon_attempt_2026-01-31-02-51-33_a_b.c", "HW_zon|HW_zon|false|a_b.c"),
            (Blackboard, "HW_zon_attempt_2026-01-31-02-51-33.txt", "HW_zon|HW_zon|false|"),
            (Blackboard, "HW_zon_Versuch_2026-01-31-02-51-33_a.c", "HW_zon|HW_zon|false|a.c"),
            (Brightspace, "51-7 - Zoë Neil-Wu - Nov 25, 2026 810 PM/a - b.c", "51|Zoë Neil-Wu|false|a - b.c"),
            (Brightspace, "51-7 - Zoë Neil- 25 November, 2026 20_10 - a.c", "51|Zoë Neil|false|a.c"),
            (Folder, "j.doe.py", "j.doe|j.doe|false|j.doe.py"),
            (Folder, "ana.py.txt", "ana|ana|false|ana.py.txt"),
            (Folder, "ana/src/a.py", "ana|ana|false|src/a.py"),
        ] {
            let Claim { id, student, marked_late, file, .. } = claim(platform, path).unwrap();
            assert_eq!(format!("{id}|{student}|{marked_late}|{file}"), expected);
        }
        assert!(claim(Folder, "roster.csv").is_none() && claim(Canvas, "ana_2024.py").is_none());
    }

    #[test]
    fn a_name_without_a_student_or_a_file_does_not_fit() {
        for (platform, path) in [
            (Platform::Canvas, "ana_7_8_"),
            (Platform::Moodle, "Ana_7_assignsubmission_file_"),
            (Platform::Blackboard, "HW_ana_attempt_2026-01-31-02-51-33_"),
            (Platform::Blackboard, "_attempt_2026-01-31-02-51-33_a.py"),
        ] {
            assert!(claim(platform, path).is_none(), "{path}");
        }
    }
}
