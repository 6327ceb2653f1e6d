//! How many of 100 different wrong programs get a shrunk input when they are graded on `maze-c`.

use std::fs;

use crate::common::{Desk, lacks, repository};
use crate::timing::{seconds, succeed};

const STUDENTS: usize = 100;
const FILES: [&str; 3] = ["main.cpp", "main.py", "Main.java"];

/// Each program has these mistakes, all switched off, in the same order in every language.
const MISTAKES: usize = 12;

/// The student's number picks the language and one or two mistakes.
fn source(student: usize) -> (&'static str, String) {
    let (file, variant) = (FILES[student % FILES.len()], student / FILES.len());
    let mut text = fs::read_to_string(repository().join("benches/speed/solutions").join(file)).unwrap();
    for mistake in 0..MISTAKES {
        let is_made = mistake == variant % MISTAKES || mistake == (variant + variant / MISTAKES) % MISTAKES;
        let truth = if file.ends_with(".py") { ["False", "True"] } else { ["false", "true"] };
        text = text.replace(&format!("MISTAKE_{mistake:02}"), truth[usize::from(is_made)]);
    }
    (file, text)
}

pub fn run() {
    if lacks("g++") || lacks("python3") || lacks("javac") {
        return;
    }
    let desk = Desk::new();
    for student in 0..STUDENTS {
        let (file, text) = source(student);
        desk.write(&format!("class/student{student}/{file}"), text);
    }
    let grade = |extra: &[&str]| {
        let mut grade =
            desk.command(&["grade", "class", "--problem", "maze-c", "--out", "graded", "--jobs", "2"]);
        seconds(|| succeed(grade.args(extra).env("MINOS_CACHE", desk.path("cache"))))
    };
    let (judging, searching) = (grade(&["--budget", "0s"]), grade(&[]));
    let records = walkdir::WalkDir::new(desk.path("graded")).into_iter().flatten();
    let records =
        records.filter_map(|it| serde_json::from_slice::<serde_json::Value>(&fs::read(it.path()).ok()?).ok());
    let mut sizes =
        Vec::from_iter(records.filter_map(|it| Some(it["search"]["found"]["input"].as_str()?.len())));
    sizes.sort_unstable();
    println!(
        "  {} of {STUDENTS} have a shrunk input after {searching:.1} s, of a median of {} bytes and at most {}; judging took {judging:.1} s",
        sizes.len(),
        sizes[sizes.len() / 2],
        sizes[sizes.len() - 1]
    );
}
