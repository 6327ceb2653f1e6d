//! Damaged file names and receipts: no work is lost, and none goes to another student.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::damage::{config, damage, damaged};
use crate::files::archive::{NamedFile, pack};

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "_", "/", ".", "7", "_7_", "LATE_", "anon_", "text.html", ".txt", ".zip", "_assignsubmission_file_", "_attempt_",
    "_attempt_2026-02-01-00-00-00_", "(", ")", ":", "zon",
];

/// What each platform puts before a file's own name, with the id in it.
const PREFIXES: &[(Platform, &str, &str)] = &[
    (Platform::Canvas, "oneilzoë_48213_9917734_", "48213"),
    (Platform::Canvas, "van_dyke_LATE_7_8_", "7"),
    (Platform::Canvas, "anon_x9Qz1_55_", "x9Qz1"),
    (Platform::Moodle, "Zoë Neil_5512_assignsubmission_file/", "5512"),
    (Platform::Moodle, "Zoë Neil_5512_assignsubmission_file_", "5512"),
    (Platform::Blackboard, "HW 1_zon_attempt_2026-01-31-02-51-33_", "HW 1_zon"),
    (Platform::Gradescope, "submission_9/", "submission_9"),
    (Platform::Folder, "j.doe/", "j.doe"),
];

const RECEIPT: (&str, &str) =
    ("HW_1_zon_attempt_2026-01-31-02-51-33.txt", "Name: Zoë Neil (zon)\nAssignment: HW_1\n");
const METADATA: &str = "submission_1:\n  :submitters:\n  - :name: Zoë\n    :sid: '2'\n    :email: z@example.org\n  \
    :created_at: 2026-04-26 17:34:00.861687000 Z\nsubmission_2:\n  :submitters:\n  - :name: Bo\n    :sid: '7'\n";

#[rustfmt::skip]
const DOWNLOADS: &[&[(&str, &str)]] = &[
    &[("neilzoe_7_81_a.py", "1"), ("neilzoe_7_82_b.py", "2"), ("leebo_LATE_9_83_a.py", "3")],
    &[("Zoë_5_assignsubmission_file/a.py", "1"), ("Bo_6_assignsubmission_file_a.py", "2"), ("roster.csv", "3")],
    &[RECEIPT, ("HW_1_zon_attempt_2026-01-31-02-51-33_a.py", "1"), ("HW_1_bo_l_attempt_2026-01-30-10-00-00_a.py", "2"), ("zo.py", "3")],
    &[(gradescope::METADATA, METADATA), ("submission_1/a.py", "1"), ("submission_2/a.py", "2")],
    &[("ana.py", "1"), ("bo/main.c", "2"), ("bo/util.c", "3")],
];

fn open(zip: &Path, files: impl IntoIterator<Item = (String, String)>) -> Result<Intake> {
    let files = BTreeMap::from_iter(files).into_iter().map(|(name, text)| Ok(NamedFile::new(name, text)));
    pack(std::fs::File::create(zip).unwrap(), files).unwrap();
    Intake::open(zip)
}

proptest! {
    #![proptest_config(config(4000))]

    #[test]
    fn whatever_a_student_calls_a_file_it_stays_theirs(
        (platform, prefix, id) in select(PREFIXES),
        file in damaged(&["Main-1.java", "src/my_main.c", "1_2_a.py"], SCRAPS),
    ) {
        let file = format!("{}x", file.trim_start_matches('/'));
        let claim = names::claim(platform, &format!("{prefix}{file}")).unwrap();
        prop_assert_eq!((&*claim.id, claim.file, claim.marked_late), (id, file, prefix.contains("LATE")));
    }

    #[test]
    fn a_name_gives_parts_of_itself_or_nothing(
        path in (select(PREFIXES), damage(SCRAPS)).prop_map(|((_, prefix, _), damage)| damage.to_text(&format!("{prefix}a.py"))),
    ) {
        let top = path.split('/').next().unwrap();
        for &platform in <Platform as clap::ValueEnum>::value_variants() {
            let Some(claim) = names::claim(platform, &path) else { continue };
            prop_assert!(!claim.id.is_empty() && top.contains(&claim.id), "{platform:?}");
            prop_assert!(path.ends_with(&claim.file), "{platform:?}");
            let is_no_work = path.ends_with('/') || platform == Platform::Blackboard && path.ends_with(".txt");
            prop_assert!(!claim.file.is_empty() || is_no_work, "{platform:?}");
            prop_assert!(!claim.marked_late || top.contains("LATE"), "{platform:?}");
        }
    }
}

#[test]
fn a_download_gives_distinct_students_and_accounts_for_every_file() {
    let folder = tempfile::tempdir().unwrap();
    let download = (select(DOWNLOADS), any::<prop::sample::Index>(), any::<bool>(), damage(SCRAPS));
    let download = download.prop_map(|(files, which, in_record, damage)| {
        let mut files = Vec::from_iter(files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())));
        let part = if in_record { &mut files[0].1 } else { &mut which.get_mut(&mut files).0 };
        *part = damage.to_text(part);
        files
    });
    proptest!(config(500), |(files in download)| {
        let intake = match open(&folder.path().join("class.zip"), files) {
            Ok(intake) => intake,
            Err(error) => {
                prop_assert!(error.to_string().contains("; "), "{error}");
                return Ok(());
            }
        };
        let ids = BTreeSet::from_iter(intake.students.iter().map(|student| student.id.as_str()));
        prop_assert!(ids.len() == intake.students.len() && !ids.contains(""), "{:?}", intake.students);
        let attempts = intake.students.iter().flat_map(|student| &student.attempts);
        let handed = Vec::from_iter(attempts.flat_map(|attempt| &attempt.uploads).map(|upload| &upload.path));
        for entry in intake.store.entries.iter().filter(|entry| entry.kind == Kind::File) {
            let is_record = entry.path.ends_with(".txt") || entry.path.ends_with(gradescope::METADATA);
            let is_known = handed.contains(&&entry.path) || intake.ignored.contains(&entry.path);
            prop_assert!(is_known || is_record, "{} is lost", entry.path);
        }
    });
}

#[test]
fn a_stray_file_never_takes_a_students_id() {
    let folder = tempfile::tempdir().unwrap();
    let files = [RECEIPT, ("HW_1__attempt_2026-01-31-02-51-33_a.py", ""), ("zon.py", "")];
    let files = files.map(|(name, text)| (name.to_owned(), text.to_owned()));
    let intake = open(&folder.path().join("class.zip"), files).unwrap();
    let found = intake.students.iter().map(|student| (&*student.id, student.doubt.is_some()));
    assert_eq!(BTreeSet::from_iter(found), [("HW_1_", true), ("zon", false), ("zon-stray", true)].into());
}
