//! How often Minos agrees with the labels of real programs, which are kept outside the project.
//!
//! `cargo bench --bench labelled -- stress|grade FOLDER`. Each folder in FOLDER is a problem, with programs known
//! to be right in `right/`, and others known to be wrong in `wrong/`.

#[path = "../tests/common/mod.rs"]
mod common;

use std::path::{Path, PathBuf};
use std::time::Instant;

use common::Desk;

fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths =
        Vec::from_iter(std::fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path()));
    paths.sort();
    paths
}

/// Each program's name, whether it was rejected, and the seconds that a search took.
type Results = Vec<(String, bool, f64)>;

fn stress(desk: &Desk, problem: &str, programs: &Path) -> Results {
    let one = |program: PathBuf| {
        let start = Instant::now();
        let mut command =
            desk.command(&["stress", problem, program.to_str().unwrap(), "--json", "--budget", "4s"]);
        let result = common::run(command.env("MINOS_CACHE", desk.path("cache"))).json();
        assert!(result["verdict"] != "CE", "{program:?}: {result:#}");
        if result["verdict"] == "JE" {
            println!("  undecided: {}: {}", program.display(), result["message"]);
        }
        (program.display().to_string(), result["found"] == true, start.elapsed().as_secs_f64())
    };
    children(programs).into_iter().map(one).collect()
}

fn grade(desk: &Desk, problem: &str, programs: &Path) -> Results {
    let _ = std::fs::remove_dir_all(desk.path("out"));
    desk.minos(&[
        "grade",
        programs.to_str().unwrap(),
        "--problem",
        problem,
        "--out",
        "out",
        "--budget",
        "0s",
    ])
    .exits(0);
    let results: serde_json::Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
    let one = |it: &serde_json::Value| {
        (
            format!("{}/{}", programs.display(), it["id"].as_str().unwrap()),
            it["total"].as_f64().unwrap() < 100.0,
            0.0,
        )
    };
    results["students"].as_array().unwrap().iter().map(one).collect()
}

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|it| it != "--bench"));
    let [mode, folder] = &arguments[..] else {
        return println!("usage: cargo bench --bench labelled -- stress|grade FOLDER");
    };
    let (desk, judge) = (Desk::new(), if mode == "stress" { stress } else { grade });
    for (label, is_wrong) in [("wrong", true), ("right", false)] {
        let problems = children(&Path::new(folder).canonicalize().unwrap());
        let all = Vec::from_iter(
            problems.iter().flat_map(|it| judge(&desk, it.to_str().unwrap(), &it.join(label))),
        );
        all.iter().filter(|it| it.1 != is_wrong).for_each(|it| println!("  differs: {}", it.0));
        let mut seconds = Vec::from_iter(all.iter().filter(|it| it.1).map(|it| it.2));
        seconds.sort_by(f64::total_cmp);
        let median = seconds
            .get(seconds.len() / 2)
            .filter(|it| **it > 0.0)
            .map(|it| format!(", in a median of {it:.2} s"));
        println!("{label}: {} of {} rejected{}", seconds.len(), all.len(), median.unwrap_or_default());
    }
}
