//! Gradescope's record of who made each `submission_N` folder, and when.

use std::collections::BTreeMap;
use std::io::Read;

use anyhow::{Context, Result, anyhow, ensure};
use bytesize::ByteSize;
use serde::Deserialize;

use super::store::Store;
use super::{Attempt, Student, Time};
use crate::files::{MIB, text};

pub const METADATA: &str = "submission_metadata.yml";
pub const FOLDER_PREFIX: &str = "submission_";
/// It also holds the autograder's output for every attempt.
const SIZE_LIMIT: u64 = 128 * MIB;

#[derive(Deserialize)]
struct Record {
    #[serde(rename = ":submitters", default)]
    submitters: Vec<Submitter>,
    #[serde(rename = ":created_at")]
    created_at: Option<String>,
    /// Only Minos's server writes this.
    #[serde(rename = ":best_counts", default)]
    best_counts: bool,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name")]
    name: Option<String>,
    #[serde(rename = ":sid")]
    sid: Option<String>,
    #[serde(rename = ":email")]
    email: Option<String>,
}

/// Turns one entry for each folder into one for each submitter, and says whether the best attempt counts.
pub fn identify(store: &Store, wrapper: &str, folders: Vec<Student>) -> Result<(Vec<Student>, bool)> {
    let mut folders: BTreeMap<_, _> = folders.into_iter().map(|folder| (folder.id.clone(), folder)).collect();
    let mut students = BTreeMap::<String, Student>::new();
    let records = records(store, &format!("{wrapper}{METADATA}"))?;
    let best_counts = records.values().any(|record| record.best_counts);
    for (folder, record) in records {
        if record.submitters.is_empty() {
            continue;
        }
        let uploads =
            folders.remove(&folder).and_then(|mut it| it.attempts.pop()).unwrap_or_default().uploads;
        let time = record.created_at.as_deref().and_then(parse_time);
        for (place, submitter) in record.submitters.into_iter().enumerate() {
            let [name, sid, email] = [submitter.name, submitter.sid, submitter.email]
                .map(|it| it.filter(|text| !text.trim().is_empty()));
            // Teachers type these numbers, so two students may have been given the same one.
            let is_free = |id: &String| {
                students.get(id).is_none_or(|other| {
                    other.email == email && Some(&other.name) == name.as_ref().or(Some(id))
                })
            };
            let number = folder.trim_start_matches(FOLDER_PREFIX);
            let by_folder = if place == 0 { number.to_owned() } else { format!("{number}-{}", place + 1) };
            let id = [sid, email.clone()].into_iter().flatten().find(is_free).unwrap_or(by_folder);
            let name = name.unwrap_or_else(|| id.clone());
            let student =
                students.entry(id.clone()).or_insert(Student { id, name, email, ..Student::default() });
            student.attempts.push(Attempt { time, uploads: uploads.clone(), ..Attempt::default() });
        }
    }
    let unclaimed = folders.into_values().map(|mut folder| {
        folder.doubt.get_or_insert_with(|| format!("{METADATA} names nobody for {}", folder.id));
        folder
    });
    Ok((students.into_values().chain(unclaimed).collect(), best_counts))
}

fn records(store: &Store, path: &str) -> Result<BTreeMap<String, Record>> {
    let entry = store.entries.iter().position(|entry| entry.path == path);
    let entry = entry.with_context(|| format!("{path}: is missing; export the submissions again"))?;
    let mut bytes = Vec::new();
    store.read(entry, path, |file| Ok(file.take(SIZE_LIMIT + 1).read_to_end(&mut bytes)?))?;
    ensure!(
        bytes.len() as u64 <= SIZE_LIMIT,
        "{path}: larger than the limit of {}; grade the folders with --platform folder",
        ByteSize(SIZE_LIMIT)
    );
    parse(&text::decode(&bytes)).map_err(|cause| anyhow!("{path}: {cause}; export the submissions again"))
}

fn parse(yaml: &str) -> Result<BTreeMap<String, Record>> {
    // The size limit bounds the work; the parser's own budget would refuse a large class.
    let options = serde_saphyr::options! { budget: None, with_snippet: false };
    Ok(serde_saphyr::from_str_with_options(yaml, options)?)
}

/// Ruby writes `2026-04-26 17:34:00.861687000 Z`, or ends in ` -07:00`.
fn parse_time(text: &str) -> Option<Time> {
    let (date, clock) = text.split_once([' ', 'T'])?;
    let text = format!("{date}T{}", clock.replace(' ', ""));
    text.parse().map(Time::Exact).or_else(|_| text.parse().map(Time::Local)).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::{config, damaged};

    proptest! {
        #![proptest_config(config(2000))]

        #[test]
        fn a_damaged_time_is_read_whole_or_not_at_all(
            text in damaged(&["2027-01-08 23:59:00.861687000 Z", "2027-01-08 23:59:00 -07:00"], &[" ", "T", "Z", ":"]),
        ) {
            match parse_time(&text) {
                Some(Time::Local(_)) => prop_assert!(text.is_ascii() && !text.contains('Z')),
                Some(Time::Exact(_)) => prop_assert!(text.is_ascii() && text.contains(['Z', 'z', '+', '-'])),
                None => {}
            }
        }
    }

    #[test]
    fn ruby_symbols_and_times_are_read() {
        let yaml = "---\nsubmission_9:\n  :submitters:\n  - :name: Zoë\n    :sid: 0071\n    :email: \n  \
                    :created_at: 2026-04-26 17:34:00.861687000 -07:00\n  :results:\n    score: 2.0\n";
        let record = &parse(yaml).unwrap()["submission_9"];
        assert_eq!(record.submitters[0].sid.as_deref(), Some("0071"));
        assert_eq!(record.submitters[0].email, None);
        assert_eq!(
            parse_time(record.created_at.as_ref().unwrap()),
            Some(Time::Exact("2026-04-27T00:34:00.861687Z".parse().unwrap()))
        );
    }
}
