//! The statement as one file at the package's root, which is where DOMjudge looks for it.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use askama::Template;
use base64::Engine;

use crate::files::{self, MIB};
use crate::judge::{Sample, Snapshot};
use crate::problem::StatementFormat;
use crate::problem::write::{Content, Package};
use crate::report::{BASE_CSS, statement};

const PICTURE_LIMIT: u64 = 32 * MIB;

#[derive(Template)]
#[template(path = "author/package/page.html")]
struct Page<'a> {
    title: &'a str,
    statement: String,
    samples: Vec<Sample>,
}

pub fn add(package: &mut Package, snapshot: &Snapshot) -> Result<()> {
    let Some(main) = snapshot.original().statements.first() else { return Ok(()) };
    if main.format == StatementFormat::Pdf {
        package.files.push(("problem.pdf".into(), Content::Copy(main.path.clone())));
        return Ok(());
    }
    let assets = statement::html(main, &str::to_owned)?.assets.into_iter();
    let pictures: HashMap<_, _> =
        assets.map(|(name, path)| Ok((name, embedded(&path)?))).collect::<Result<_>>()?;
    let rendered = statement::html(main, &|name| pictures.get(name).cloned().unwrap_or_default())?;
    let samples = if rendered.has_samples { Vec::new() } else { snapshot.samples()? };
    let page = Page { title: &snapshot.original().title, statement: rendered.html, samples };
    package.add("problem.html", page.render()? + "\n");
    Ok(())
}

fn embedded(picture: &Path) -> Result<String> {
    let kind = match picture.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "svg" => "image/svg+xml".into(),
        "jpg" => "image/jpeg".into(),
        "pdf" => "application/pdf".into(),
        ending => format!("image/{ending}"),
    };
    let bytes = files::read(picture, PICTURE_LIMIT)?;
    Ok(format!("data:{kind};base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes)))
}
