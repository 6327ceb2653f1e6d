//! Follows `docs/setting.md`: it writes the page's files, runs its commands, and expects its output.

use std::path::Path;
use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::common::{MINOS, repository, run, shared_cache};
use crate::*;

/// Follows the section whose heading starts with `heading`.
fn follow(heading: &str) -> Desk {
    let page = std::fs::read_to_string(repository().join("docs/setting.md")).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let (desk, mut events) = (Desk::new(), Parser::new(section));
    while let Some(event) = events.next() {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else { continue };
        let inside = events.by_ref().take_while(|event| *event != Event::End(TagEnd::CodeBlock));
        let text: String = inside
            .filter_map(|event| if let Event::Text(text) = event { Some(text.to_string()) } else { None })
            .collect();
        match info.split_once(' ') {
            Some(("diff", file)) => apply(&desk, file, &text),
            Some((_, file)) => drop(desk.write(file, text)),
            None if &*info == "console" => {
                format!("\n{text}").split("\n$ ").skip(1).for_each(|step| type_in(&desk, step))
            }
            None => {}
        }
    }
    desk
}

fn apply(desk: &Desk, file: &str, diff: &str) {
    for pair in diff.lines().collect::<Vec<_>>().chunks(2) {
        edit(desk, file, &pair[0][1..], &pair[1][1..]);
    }
}

/// Runs a step's first line, and expects each of the others in what it prints.
fn type_in(desk: &Desk, step: &str) {
    let mut lines = step.lines();
    let command = lines.next().unwrap();
    let path = format!("{}:{}", Path::new(MINOS).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).current_dir(desk.root()).env("PATH", path).env("MINOS_CACHE", shared_cache());
    let is_rejection = step.contains("\nWA ") || command.starts_with("minos stress");
    lines
        .fold(run(shell.env_remove("CLICOLOR_FORCE")).exits(is_rejection.into()), |ran, line| ran.says(line));
}

#[test]
fn from_four_programs() {
    if !lacks("python3") {
        assert_eq!(follow("From four programs").read("robot/tests/near/one-step.ans"), "U\n");
    }
}

#[test]
fn any_route_through_the_maze() {
    if !lacks("python3") {
        assert!(follow("From a copy").path("any-route/solutions/accepted/stack_for_queue.py").exists());
    }
}

#[test]
fn a_maze_with_tolls() {
    if !lacks("rustc") && !lacks("python3") {
        assert!(follow("From one Rust file").read("direct.svg").contains("<svg"));
    }
}
