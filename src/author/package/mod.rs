//! Exports a problem as an ICPC package, to a folder or a zip.

mod page;
mod solutions;

use std::path::Path;

use anyhow::{Context, Result};

use crate::files::archive::{self, NamedFile};
use crate::judge::{Data, Events, Judge, Snapshot};
use crate::problem::write::{Content, Export, Package, Version};
use crate::problem::{Problem, StatementFormat};
use crate::report::statement;

pub struct Request<'a> {
    pub version: Version,
    pub scoring: bool,
    pub out: &'a Path,
}

pub struct Exported {
    pub tests: usize,
    pub solutions: usize,
    pub seconds: f64,
    pub notes: Vec<String>,
}

pub fn export(judge: &Judge, problem: Problem, request: &Request, events: Events) -> Result<Exported> {
    let Request { version, scoring, out } = *request;
    let snapshot = judge.snapshot(problem, events)?;
    let problem = snapshot.original();
    let plan = Export { problem, version, scoring, seconds: snapshot.time_limit_for("cpp")?.as_secs_f64() };
    let mut package = Package::of(&plan).with_context(|| problem.name.clone())?;
    for statement in problem.statements.iter().filter(|statement| statement.format != StatementFormat::Pdf) {
        for (name, path) in statement::html(statement, &str::to_owned)?.assets {
            package.add_picture(version, &name, path);
        }
    }
    // BAPCtools, which checks folders of the current version, objects to these files. DOMjudge takes only zips.
    if version == Version::Legacy || archive::names_a_zip(out) {
        package.add_domjudge_limit(&plan);
    }
    page::add(&mut package, &snapshot)?;
    let solutions = solutions::add(&mut package, &plan, judge, &snapshot, events)?;

    let Package { files, mut notes } = package;
    let read =
        |(name, content): (String, Content)| Ok(NamedFile::new(name, data_of(content, &snapshot).read()?));
    archive::write_zip_or_folder(out, files.into_iter().map(read))?;
    let stem = out.file_stem().unwrap_or_default().to_string_lossy();
    if !stem.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        notes.push(format!(
            "Kattis takes only a to z and 0 to 9 in a package's name, so rename `{stem}` for it"
        ));
    }
    Ok(Exported { tests: problem.tests.len(), solutions, seconds: plan.seconds, notes })
}

fn data_of(content: Content, snapshot: &Snapshot) -> Data {
    match content {
        Content::Text(text) => text.into_bytes().into(),
        Content::Copy(path) => path.into(),
        Content::Input(test) => snapshot.cases[test].input.clone(),
        Content::Answer(test) => snapshot.cases[test].answer.clone(),
    }
}
