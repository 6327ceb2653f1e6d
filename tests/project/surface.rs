//! The names that users type and operators scrape. `docs/architecture.md` says how they may change.

use std::collections::{BTreeMap, BTreeSet};

use insta::assert_snapshot;

use crate::cluster::{Nats, lacks_tools};
use crate::common::{Desk, Ran, SUM_PY, run};
use crate::server::{SERVE, Server, between, cup};

const HIDDEN_COMMANDS: [&str; 1] = ["autograde"];

#[test]
fn help_texts() {
    let desk = Desk::new();
    let help = |words: &[&str]| {
        // Help shows the values of the variables that flags read.
        let text = run(desk.command(words).env_clear().env("COLUMNS", "100")).exits(0).stdout;
        let lines: String = text.lines().map(|line| line.trim_end().to_owned() + "\n").collect();
        format!("$ minos {}\n{lines}\n", words.join(" "))
    };
    let overview = help(&["--help"]);
    let listed = between(&overview, "Commands:\n", "\n  help ").lines().map(|line| between(line, "  ", " "));
    let commands = listed.filter(|name| !name.is_empty()).chain(HIDDEN_COMMANDS);
    let texts: String = commands.map(|name| help(&[name, "--help"])).collect();
    assert_snapshot!(overview + &texts);
}

/// Each listed command, with its help.
fn commands(desk: &Desk) -> Vec<(String, String)> {
    let help = |words: &[&str]| run(desk.command(words).env("COLUMNS", "100")).exits(0).stdout;
    let overview = help(&["--help"]);
    let listed = between(&overview, "Commands:\n", "\n  help ").lines().map(|line| between(line, "  ", " "));
    listed.filter(|name| !name.is_empty()).map(|name| (name.to_owned(), help(&[name, "--help"]))).collect()
}

#[test]
fn every_help_has_an_example_with_real_flags() {
    let desk = Desk::new();
    for (name, help) in commands(&desk) {
        let examples = Vec::from_iter(help.lines().filter_map(|line| line.strip_prefix("  minos ")));
        assert!(examples.first().is_some_and(|example| example.starts_with(&name)), "{help}");
        for example in examples {
            let words = example.split(' ').take_while(|word| !["<", ">"].contains(word));
            desk.minos(&Vec::from_iter(words.chain(["--help"]))).exits(0);
        }
    }
}

#[test]
fn the_table_of_flags_names_the_commands_that_take_each() {
    let mut takers = BTreeMap::<String, BTreeSet<String>>::new();
    for (name, help) in commands(&Desk::new()) {
        let starts = help.lines().filter(|line| line.starts_with("      --") || line.starts_with("  -"));
        for flag in starts.filter_map(|line| line.split(' ').find(|word| word.starts_with("--"))) {
            takers.entry(flag.to_owned()).or_default().insert(name.clone());
        }
    }
    takers.remove("--help");
    let mut listed = BTreeMap::<String, BTreeSet<String>>::new();
    for row in include_str!("../../docs/reference/commands.md").lines().filter(|row| row.starts_with("| `--"))
    {
        let quoted = |column: usize| row.split('|').nth(column).unwrap().split('`').skip(1).step_by(2);
        for flag in quoted(1).filter_map(|flag| flag.split(' ').next()) {
            listed.entry(flag.to_owned()).or_default().extend(quoted(2).map(str::to_owned));
        }
    }
    assert_eq!(listed, takers);
}

#[test]
fn routes() {
    let desk = cup("");
    let routes = Server::start_with(&desk, &["--workers", "0"]).user("jury").routes();
    assert_snapshot!(routes.iter().map(|(path, method)| format!("{method:4} {path}\n")).collect::<String>());
}

#[test]
fn metrics() {
    if lacks_tools() {
        return;
    }
    let desk = cup("");
    let nats = Nats::start(&desk);
    let server = Server::spawn(&mut nats.serve_command(&desk, 1));
    let page = server.user("jury").wait_for("/metrics", "minos_worker_speed_ratio{").body;
    let describe = |line: &str| {
        let (name, kind) = line.strip_prefix("# TYPE ")?.split_once(' ')?;
        let labels = between(&page, &format!("\n{name}"), "\n").split(['{', ',']).skip(1);
        let labels: String = labels.map(|label| format!(" {}=", between(label, "", "="))).collect();
        Some(format!("{kind:7} {name}{labels}\n"))
    };
    assert_snapshot!(page.lines().filter_map(describe).collect::<String>());
}

/// Each kind of TOML file, with the headers of its tables.
const FILES: [(&str, &[&str]); 5] = [
    ("sum/problem.toml", &["[limits]", "[model]", "[checker]", "[programs]", "[portable]", "[[groups]]"]),
    ("sum/tests.lock", &[]),
    ("cup.toml", &["[late]"]),
    ("assignment.toml", &["[late]", "[[problems]]", "[students.ID]"]),
    ("languages.toml", &["[languages.ID]", "[[languages.ID.dialects]]"]),
];

/// Runs a command that must refuse a file with this text.
pub fn refusal(file: &str, text: &str) -> Ran {
    let desk = Desk::with_sum();
    desk.write_all(&[
        ("class/student1.py", SUM_PY),
        ("languages.toml", ""),
        ("assignment.toml", ""),
        (file, text),
    ]);
    let words: &[&str] = match file {
        "cup.toml" => &SERVE,
        _ => &["grade", "class", "--problem", "sum", "--assignment", "assignment.toml", "--out", "graded"],
    };
    run(desk.command(words).env("MINOS_LANGUAGES", "languages.toml")).exits(2).says(file)
}

#[test]
fn keys_of_files() {
    let mut listing = String::new();
    for (file, tables) in FILES {
        for table in [&""].into_iter().chain(tables) {
            let error = refusal(file, &format!("{table}\nunknown = 1\n")).stderr;
            let keys = between(&error, "`unknown`, expected", ";").split('`').skip(1).step_by(2);
            let keys = Vec::from_iter(keys.collect::<BTreeSet<_>>()).join(" ");
            listing += &format!("{}\n    {keys}\n", format!("{file} {table}").trim_end());
        }
    }
    assert_snapshot!(listing);
}

#[test]
fn every_stored_format_refuses_a_newer_one() {
    for file in FILES.map(|(file, _)| file).into_iter().chain(["graded/.minos/format.toml"]) {
        refusal(file, "format = 1000\nnovelty = true\n").says("format 1000 is newer").says("upgrade Minos");
    }
    let desk = cup("");
    let database = rusqlite::Connection::open(desk.write("minos-data/minos.db", "")).unwrap();
    database.pragma_update(None, "user_version", 1000).unwrap();
    desk.minos(&SERVE).exits(2).says("version 1000 is newer").says("upgrade Minos");
}

#[test]
fn a_shared_argument_is_refused_alike_in_each_command() {
    let desk = Desk::with_sum();
    desk.write("a.pdf", "%PDF-");
    let [judge, stress] = ["judge", "stress"].map(|it| desk.minos(&[it, "sum", "a.pdf"]).exits(2).stderr);
    assert_eq!(judge, stress);
    for command in ["judge", "stress", "verify", "grade", "worker"] {
        desk.minos(&[command, "--jobs", "1025"]).exits(2).says("1..=1024");
    }
    for command in ["stress", "verify", "grade"] {
        desk.minos(&[command, "--budget", "25h"]).exits(2).says("at most 24h");
    }
}
