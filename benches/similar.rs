//! `cargo bench --bench similar [-- IR-PLAG-FOLDER [HOMEWORK-FOLDER [PEER...]]]`: the speed of `minos similar`, and
//! how well it ranks copies. PEER is a command that takes a folder, and prints `pairs` as `minos similar --json` does.

#[path = "../tests/common/mod.rs"]
mod common;
#[path = "../tests/similar/programs.rs"]
mod programs;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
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
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|arg| arg != "--bench"));
    if let Some(folder) = arguments.first() {
        [Layout::Class, Layout::Against].into_iter().for_each(|layout| evaluate(Path::new(folder), layout));
    }
    if let [_, homework, peer @ ..] = &arguments[..] {
        rank_course(Path::new(homework), peer);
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
    assert_eq!(ran.stdout.lines().next(), Some(&*format!("cluster of 2: s0; s{}", students - 1)));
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

/// The mean average precision on the course A2016, whose teachers listed the groups that copied.
fn rank_course(folder: &Path, peer: &[String]) {
    let truth = std::fs::read_to_string(folder.join("ground-truth-anon.txt")).unwrap().replace('\r', "");
    let mut results = [Vec::new(), Vec::new()];
    for (task, groups) in
        truth.split("- ").filter(|it| it.starts_with("A2016")).filter_map(|it| it.split_once('\n'))
    {
        let groups = Vec::from_iter(
            groups.lines().map(|line| Vec::from_iter(line.split(',').map(|id| format!("{id}.c")))),
        );
        let Ok(files) = std::fs::read_dir(folder.join("src").join(task)) else { continue };
        // The set holds many files twice, under a second id that has no label.
        let mut names = Vec::from_iter(files.map(|file| file.unwrap().file_name().into_string().unwrap()));
        names.sort_by_key(|name| {
            (!groups.iter().any(|group| group.len() > 1 && group.contains(name)), name.clone())
        });
        let (desk, mut seen) = (Desk::new(), HashSet::new());
        names.retain(|name| {
            let bytes = std::fs::read(folder.join("src").join(task).join(name)).unwrap();
            !bytes.trim_ascii().is_empty()
                && seen.insert(bytes.clone())
                && desk.write(&format!("class/{name}"), bytes).exists()
        });
        let present =
            groups.iter().map(|group| Vec::from_iter(group.iter().filter(|name| names.contains(name))));
        let pairs_of = |group: Vec<&String>| {
            Vec::from_iter(group.iter().flat_map(|one| {
                group
                    .iter()
                    .filter(move |it| one < *it)
                    .map(|it| BTreeSet::from([(*one).clone(), (*it).clone()]))
            }))
        };
        let copies: HashSet<_> = present.flat_map(pairs_of).collect();
        let other = peer.split_first().map(|(program, arguments)| {
            let mut command = Command::new(program);
            command.args(arguments).arg(desk.path("class"));
            command
        });
        let commands = [desk.command(&["similar", "class", "--json"])].into_iter().chain(other);
        for (mut command, results) in commands.zip(&mut results).filter(|_| !copies.is_empty()) {
            let start = Instant::now();
            let report = common::run(&mut command).exits(0).json();
            results.push((average_precision(&report, &copies), start.elapsed().as_secs_f64()));
        }
    }
    for (tool, results) in
        ["Minos", "the peer"].iter().zip(&results).filter(|(_, results)| !results.is_empty())
    {
        let (sum, seconds) = results.iter().fold((0.0, 0.0), |all, one| (all.0 + one.0, all.1 + one.1));
        let each = Vec::from_iter(results.iter().map(|it| it.0));
        println!(
            "{tool}: mean average precision {:.3} in {seconds:.0} s, of {each:.2?}",
            sum / results.len() as f64
        );
    }
}

/// Equal scores come in an order that knows nothing of the labels. A copy that is not listed counts as never found.
fn average_precision(report: &serde_json::Value, copies: &HashSet<BTreeSet<String>>) -> f64 {
    let scored = |pair: &serde_json::Value| {
        let names = BTreeSet::from(["a", "b"].map(|side| pair[side].as_str().unwrap().to_owned()));
        let lot = *blake3::hash(format!("{names:?}").as_bytes()).as_bytes();
        (pair["score"].as_f64().unwrap_or(0.0), copies.contains(&names), lot)
    };
    let mut ranked = Vec::from_iter(report["pairs"].as_array().unwrap().iter().map(scored));
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.2.cmp(&other.2)));
    let places = (1..).zip(&ranked).filter(|(_, pair)| pair.1).map(|(place, _)| f64::from(place));
    (1..).zip(places).map(|(found, place)| f64::from(found) / place).sum::<f64>() / copies.len() as f64
}
