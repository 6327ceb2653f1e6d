//! Reads a page as the steps that a reader would take.

use std::fs;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::common::repository;

/// A command that starts otherwise installs or runs other people's programs, or these very tests.
const FOLLOWED: [&str; 11] = [
    "minos ",
    "cargo run ",
    "curl ",
    "nats-server ",
    "export ",
    "echo ",
    "printf ",
    "cd ",
    "rm ",
    "mv ",
    "cp ",
];

pub enum Step {
    /// From a block whose language is followed by a file's name.
    Write { file: String, text: String },
    /// From a `diff` block: a line to find, and its replacement.
    Edit { file: String, old: String, new: String },
    /// `printed` is what the page shows below it.
    Run { command: String, printed: Vec<String> },
}

#[derive(Default)]
pub struct Section {
    pub heading: String,
    pub is_subsection: bool,
    pub steps: Vec<Step>,
    pub links: Vec<String>,
}

/// The pages at the top and in `docs/`, as paths in the repository.
pub fn all() -> Vec<String> {
    let pages_in = |folder: &'static str| {
        let names = fs::read_dir(repository().join(folder)).unwrap().map(|entry| entry.unwrap().file_name());
        names.map(move |name| format!("{folder}/{}", name.display())).filter(|name| name.ends_with(".md"))
    };
    let pages = ["docs", "docs/guides", "docs/reference"].into_iter().flat_map(pages_in);
    pages.chain(["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(str::to_owned)).collect()
}

pub fn text(page: &str) -> String {
    fs::read_to_string(repository().join(page)).unwrap()
}

pub fn sections(page: &str) -> Vec<Section> {
    let text = text(page);
    let mut events = Parser::new_ext(&text, Options::ENABLE_TABLES);
    let (mut sections, mut starts_item) = (Vec::<Section>::new(), false);
    while let Some(event) = events.next() {
        let is_item = event == Event::Start(Tag::Item);
        match (event, sections.last_mut()) {
            (Event::Start(Tag::Heading { level, .. }), _) => {
                let heading = text_until(&mut events, TagEnd::Heading(level));
                sections.push(Section {
                    heading,
                    is_subsection: level > HeadingLevel::H2,
                    ..Section::default()
                });
            }
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), Some(section)) => {
                section.steps.extend(block(&info, &text_until(&mut events, TagEnd::CodeBlock)));
            }
            // A numbered step that is a command.
            (Event::Code(code), Some(section)) if starts_item && code.contains(" --out ") => {
                section.steps.extend(command(&code));
            }
            (Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }), Some(section)) => {
                section.links.push(dest_url.into_string());
            }
            _ => {}
        }
        starts_item = is_item;
    }
    sections
}

fn text_until(events: &mut Parser, end: TagEnd) -> String {
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.into_string()),
        _ => None,
    };
    events.take_while(|event| *event != Event::End(end)).filter_map(text).collect()
}

fn block(info: &str, text: &str) -> Vec<Step> {
    match info.split_once(' ') {
        Some(("diff", file)) => {
            let lines: Vec<&str> = text.lines().map(|line| &line[1..]).collect();
            let edit =
                |pair: &[&str]| Step::Edit { file: file.into(), old: pair[0].into(), new: pair[1].into() };
            lines.chunks(2).map(edit).collect()
        }
        Some((_, file)) => vec![Step::Write { file: file.into(), text: text.into() }],
        None if info == "sh" => text.lines().filter_map(command).collect(),
        None if info == "console" => format!("\n{text}").split("\n$ ").skip(1).filter_map(command).collect(),
        // Elsewhere what is printed is only an example, since it varies with the files or the machine.
        None => text.lines().filter_map(|line| command(line.strip_prefix("$ ")?)).collect(),
    }
}

fn command(text: &str) -> Option<Step> {
    let mut lines = text.lines();
    let command = lines.next()?.split("  # ").next()?.trim().to_owned();
    let is_followed = FOLLOWED.iter().any(|start| command.starts_with(start));
    is_followed.then(|| Step::Run { command, printed: lines.map(str::to_owned).collect() })
}
