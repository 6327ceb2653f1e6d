//! Statements as the format wants them: without their title and samples, which the system adds.

use anyhow::{Result, bail};
use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};
use serde_json::Value;

use super::{Content, Export, Package, Version, latex};
use crate::files;
use crate::problem::StatementFormat;
use crate::problem::markdown::{self, NEXT_SAMPLE};

pub fn folder(version: Version) -> &'static str {
    match version {
        Version::Current => "statement",
        Version::Legacy => "problem_statement",
    }
}

/// Returns the title in each language.
pub fn add(package: &mut Package, plan: &Export) -> Result<Value> {
    let problem = plan.problem;
    let mut titles = serde_json::Map::new();
    for statement in &problem.statements {
        let name = format!("{}/problem.{}", folder(plan.version), statement.language);
        let source = || statement.source();
        let mut title = problem.title.clone();
        match statement.format {
            StatementFormat::Markdown => title = add_markdown(package, plan, &name, &source()?),
            StatementFormat::Latex => package.add(format!("{name}.tex"), source()?),
            StatementFormat::Pdf => {
                package.files.push((format!("{name}.pdf"), Content::Copy(statement.path.clone())))
            }
            StatementFormat::Html => bail!(
                "has the HTML statement {}, which the format does not take; write it in Markdown, LaTeX or PDF",
                files::name_of(&statement.path)
            ),
        }
        titles.insert(statement.language.clone(), title.into());
    }
    if titles.is_empty() {
        let name = format!("{}/problem.en", folder(plan.version));
        titles.insert(
            "en".into(),
            add_markdown(package, plan, &name, &format!("See the samples.\n\n{}", problem.limits_section))
                .into(),
        );
        package.notes.push(
            "there is no statement, so the package gets one that only points to the samples; add statement.md".into(),
        );
    }
    Ok(titles.into())
}

/// Returns the title.
fn add_markdown(package: &mut Package, plan: &Export, name: &str, source: &str) -> String {
    let (title, body) = split_title(source);
    let title = title.unwrap_or_else(|| plan.problem.title.clone());
    let samples = plan.problem.tests.iter().filter(|test| test.is_sample()).count();
    // An interactive problem's samples show a dialogue, which its test files do not hold.
    let body = if plan.problem.interactor.is_some() { body.to_owned() } else { mark_samples(body, samples) };
    package.add(format!("{name}.tex"), latex::from_markdown(&title, &body, plan.version));
    title
}

fn split_title(source: &str) -> (Option<String>, &str) {
    let mut events = markdown::parser(source).into_offset_iter();
    let Some((Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }), heading)) = events.next() else {
        return (None, source);
    };
    let inside =
        events.map(|(event, _)| event).take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let words = inside.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => Some(text.into_string()),
        _ => None,
    });
    (Some(words.collect()), &source[heading.end..])
}

/// Puts the format's mark in the place of each of the first `count` samples.
fn mark_samples(source: &str, count: usize) -> String {
    let blocks = markdown::parser(source).into_offset_iter();
    let blocks = blocks.filter_map(|(event, span)| Some((markdown::sample_side(&event)?, span)));
    let mut marked = String::new();
    let mut done = 0;
    for (side, span) in blocks.take(2 * count) {
        marked += source[done..span.start].trim_end();
        if side == "input" {
            marked.extend(["\n\n", NEXT_SAMPLE]);
        }
        done = span.end;
    }
    marked + &source[done..]
}
