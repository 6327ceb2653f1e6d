//! `cargo bench --bench similar [-- IR-PLAG-FOLDER]`: the speed of `minos similar`, and its ROC AUC.

#[path = "../tests/common/mod.rs"]
mod common;
#[path = "../tests/similar/programs.rs"]
mod programs;

use std::path::{Path, PathBuf};
use std::time::Instant;

use common::Desk;
use walkdir::WalkDir;

const SECONDS_LIMIT: f64 = 10.0;
const LEAST_AUC: f64 = 0.75;

/// How a task's files are handed to `minos similar`.
#[derive(Clone, Copy, Debug)]
enum Layout {
    /// Each file is one student's.
    Class,
    /// The original is given with `--against`.
    Against,
}

fn main() {
    let (hundred, thousand) = (seconds_for(100), seconds_for(1000));
    println!(
        "100 submissions: {hundred:.2} s; 1,000: {thousand:.2} s, {:.1} times as long",
        thousand / hundred
    );
    if let Some(folder) = std::env::args().skip(1).find(|arg| !arg.starts_with("--")) {
        [Layout::Class, Layout::Against].into_iter().for_each(|layout| evaluate(Path::new(&folder), layout));
    }
    assert!(thousand < SECONDS_LIMIT, "1,000 submissions must take under {SECONDS_LIMIT} s");
}

/// Programs of about 170 lines, a third of them common to all. The last student copies the first.
fn seconds_for(students: u64) -> f64 {
    let desk = Desk::new();
    for student in 0..students {
        let first = 10 + 8 * (student % (students - 1));
        let work = programs::program((0..4).chain(first..first + 8), &format!("v{student}_"));
        desk.write(&format!("class/s{student}.py"), work);
    }
    let start = Instant::now();
    let ran = desk.minos(&["similar", "class"]).exits(0);
    let seconds = start.elapsed().as_secs_f64();
    let best: Vec<&str> = ran.stdout.split_whitespace().skip(1).take(2).collect();
    assert_eq!(best, ["s0.py".to_owned(), format!("s{}.py", students - 1)]);
    seconds
}

fn evaluate(folder: &Path, layout: Layout) {
    let tasks = WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let tasks = tasks.filter(|entry| entry.path().join("original").is_dir());
    let scores: Vec<_> = tasks.map(|task| task_scores(task.path(), layout)).collect();
    assert!(!scores.is_empty(), "{}: holds no task of IR-Plag", folder.display());
    let each: Vec<f64> = scores.iter().map(|scores| auc(scores)).collect();
    let (pooled, mean) = (auc(&scores.concat()), each.iter().sum::<f64>() / each.len() as f64);
    println!("{layout:?}: ROC AUC {pooled:.3} pooled, {mean:.3} as the mean of {each:.2?}");
    assert!(pooled.min(mean) >= LEAST_AUC);
}

/// For each file but the original: whether it is plagiarised, and its score against the original.
fn task_scores(task: &Path, layout: Layout) -> Vec<(bool, f64)> {
    let desk = Desk::new();
    let add = |name: &str, file: &Path| desk.write(name, std::fs::read(file).unwrap());
    let (original, args): (_, &[&str]) = match layout {
        Layout::Class => ("class/original.java", &[]),
        Layout::Against => ("original.java", &["--against", "original.java"]),
    };
    add(original, &java_files(&task.join("original"))[0]);
    let mut files = Vec::new();
    for (kind, is_copy) in [("plagiarized", true), ("non-plagiarized", false)] {
        for file in java_files(&task.join(kind)) {
            let name = format!("s{}.java", files.len());
            add(&format!("class/{name}"), &file);
            files.push((is_copy, name));
        }
    }
    let report = desk.minos(&[&["similar", "class", "--json"], args].concat()).exits(0).json();
    let score = |name: &str| {
        let mut pairs = report["pairs"].as_array().unwrap().iter();
        let pair =
            pairs.find(|pair| [name, "original.java"].iter().all(|it| pair["a"] == *it || pair["b"] == *it));
        pair.map_or(0.0, |pair| pair["score"].as_f64().unwrap())
    };
    files.iter().map(|(is_copy, name)| (*is_copy, score(name))).collect()
}

fn java_files(folder: &Path) -> Vec<PathBuf> {
    let paths = WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "java")).collect()
}

/// The chance that a copy scores above an independent file, with a tie as one half.
fn auc(scores: &[(bool, f64)]) -> f64 {
    let (copies, others): (Vec<&(bool, f64)>, Vec<_>) = scores.iter().partition(|(is_copy, _)| *is_copy);
    let win = |copy: f64, other: f64| if copy == other { 0.5 } else { f64::from(copy > other) };
    let wins: f64 = copies.iter().flat_map(|copy| others.iter().map(|other| win(copy.1, other.1))).sum();
    wins / (copies.len() * others.len()) as f64
}
