//! Minos against other people's judgements: `cargo bench --bench packages -- FOLDER...`
//!
//! Below each folder it finds ICPC and Polygon packages, and holds their submissions to their labels.
//! It also finds the default-validator cases in the sources of problemtools and BAPCtools.

#[path = "../tests/common/mod.rs"]
mod common;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use common::Desk;
use serde::Deserialize;
use walkdir::WalkDir;

/// Counts by outcome.
type Tally = BTreeMap<String, usize>;

fn main() {
    let folders: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    if folders.is_empty() {
        println!("packages: skipped, since no folder of published packages was given");
    }
    for folder in folders {
        let mut tally = Tally::new();
        for entry in WalkDir::new(fs::canonicalize(&folder).unwrap()).sort_by_file_name() {
            let path = entry.unwrap().into_path();
            let parent = path.parent().unwrap();
            match path.file_name().and_then(|name| name.to_str()).unwrap_or_default() {
                "problem.yaml" | "problem.xml" => hold_to_labels(parent, &mut tally),
                "expected_exit_code.txt" => problemtools_case(parent, &mut tally),
                "default_output_validator.yaml" => bapctools_cases(&path, &mut tally),
                _ => {}
            }
        }
        println!("{folder}: {tally:?}");
    }
}

fn count(tally: &mut Tally, outcome: &str) {
    *tally.entry(outcome.to_owned()).or_default() += 1;
}

fn hold_to_labels(package: &Path, tally: &mut Tally) {
    let ran = Desk::new().minos(&["verify", package.to_str().unwrap(), "--only", "labels", "--json"]);
    if ran.status == Some(2) {
        print!("  refused: {}", ran.stderr);
        return count(tally, "packages refused");
    }
    count(tally, "packages read");
    for solution in ran.json()["problems"][0]["solutions"].as_array().unwrap() {
        let text = |key: &str| solution[key].as_str().unwrap_or_default();
        if text("outcome") != "got_label" {
            let reason: Vec<&str> = text("reason").lines().take(6).collect();
            let name = PathBuf::from(package.file_name().unwrap()).join(text("name"));
            println!("  {}: {}: {}", text("outcome"), name.display(), reason.join(" "));
        }
        count(tally, text("outcome"));
    }
}

fn problemtools_case(folder: &Path, tally: &mut Tally) {
    let read = |name: &str| fs::read(folder.join(name)).unwrap_or_default();
    let accepted = read("expected_exit_code.txt").starts_with(b"42");
    let flags = String::from_utf8(read("args.txt")).unwrap();
    validator_case(&flags, &read("judge.ans"), &read("user.out"), accepted, tally);
}

fn bapctools_cases(file: &Path, tally: &mut Tally) {
    #[derive(Deserialize)]
    struct Cases {
        flags: String,
        ans: String,
        #[serde(default)]
        ac: Vec<String>,
        #[serde(default)]
        wa: Vec<String>,
    }
    for cases in serde_saphyr::from_multiple::<Cases>(&fs::read_to_string(file).unwrap()).unwrap() {
        let outputs =
            cases.ac.iter().map(|output| (output, true)).chain(cases.wa.iter().map(|output| (output, false)));
        for (output, accepted) in outputs.chain([(&cases.ans, true)]) {
            validator_case(&cases.flags, cases.ans.as_bytes(), output.as_bytes(), accepted, tally);
        }
    }
}

fn validator_case(flags: &str, answer: &[u8], output: &[u8], accepted: bool, tally: &mut Tally) {
    let desk = Desk::new();
    desk.write("p/problem.yaml", format!("validator_flags: {flags:?}"));
    desk.write("p/data/secret/1.in", "");
    desk.write("p/data/secret/1.ans", answer);
    desk.write("output", output);
    let ran = desk.minos(&["check", "p", "p/data/secret/1.in", "output"]);
    if ran.status == Some(i32::from(!accepted)) {
        return count(tally, "validator cases that agree");
    }
    let (answer, output) = (answer.escape_ascii(), output.escape_ascii());
    println!(
        "  differs: flags {flags:?}, answer \"{answer}\", output \"{output}\": {}{}",
        ran.stdout, ran.stderr
    );
    count(tally, "validator cases that differ");
}
