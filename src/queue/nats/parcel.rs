//! A prepared problem as one zip: its description, its programs, and every test exactly as it is judged.
//!
//! A worker reads no package format and generates nothing, so it cannot come to other tests than the server.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use toml::Value;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::files::cache::{Cache, Entry, Scratch, hash_file};
use crate::files::{self, GIB};
use crate::judge::{Case, Data, Judge, Prepared};
use crate::problem::{self, Problem};

/// TOML rather than JSON, since a range of scores may be infinite.
const DESCRIPTION: &str = ".minos/problem.toml";
const CASES: &str = ".minos/cases";
/// Stands for the problem's folder in the description.
const ROOT: &str = "$MINOS_PROBLEM/";
const ZIP: &str = "parcel.zip";

/// A copy, so that editing the problem's folder changes nothing until it is loaded again.
pub struct Parcel {
    pub hash: String,
    folder: Scratch,
}

impl Parcel {
    pub fn pack(prepared: &Prepared, cache: &Cache) -> Result<Self> {
        let folder = cache.scratch()?;
        let zip = folder.path().join(ZIP);
        contents(prepared)
            .and_then(|contents| write_zip(&zip, &contents))
            .with_context(|| format!("{}: cannot be packed for workers", prepared.problem().name))?;
        Ok(Self { hash: hash_file(&zip)?, folder })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join(ZIP)
    }
}

/// The problem in an unpacked parcel. Its time limit comes with each job.
pub fn open(judge: &Judge, unpacked: Entry) -> Result<Prepared> {
    let root = unpacked.path().to_owned();
    let mut description: Value = toml::from_slice(&files::read(&root.join(DESCRIPTION), GIB)?)?;
    for text in texts_in(&mut description) {
        if let Some(name) = text.strip_prefix(ROOT) {
            *text = root.join(name).to_string_lossy().into_owned();
        }
    }
    let problem = Problem { origin: root.clone(), root, unpacked: Some(unpacked), ..description.try_into()? };
    problem::ensure_contained(&problem)?;
    let case = |test: &problem::Test| {
        Some(Case { input: test.input.clone()?.into(), answer: test.answer.clone()?.into() })
    };
    let cases = problem.tests.iter().map(case).collect::<Option<_>>().context("a test has no files")?;
    Ok(Prepared { tools: judge.tools(problem), cases, time_limit: Duration::ZERO })
}

/// Each file by its name in the zip. Links are followed, and equal tests are kept once.
fn contents(prepared: &Prepared) -> Result<BTreeMap<String, Data>> {
    let (mut problem, mut contents) = (prepared.problem().clone(), BTreeMap::new());
    // The limit that comes with a job has its language's allowance already.
    problem.limits.allowances = false;
    let mut add_case = |data: &Data| -> Result<Option<PathBuf>> {
        let name = format!("{CASES}/{}", data.hash()?);
        contents.insert(name.clone(), data.clone());
        Ok(Some(format!("{ROOT}{name}").into()))
    };
    for (test, case) in problem.tests.iter_mut().zip(&prepared.cases) {
        (test.input, test.answer) = (add_case(&case.input)?, add_case(&case.answer)?);
        (test.shown_input, test.shown_output) = (None, None);
    }
    // Paths are found by their form, so that a field added to `Problem` cannot be forgotten here.
    let (mut description, mut used) = (Value::try_from(&problem)?, BTreeSet::new());
    for text in
        texts_in(&mut description).into_iter().filter(|text| Path::new(text).starts_with(&problem.root))
    {
        let path = without_detours(Path::new(text))?;
        *text = format!("{ROOT}{}", files::relative(&path, &problem.root));
        used.insert(path);
    }
    for path in used {
        let name = |path: &Path| files::relative(path, &problem.root);
        if path.is_dir() {
            // It keeps an empty folder in being, and is litter to all else.
            contents.insert(name(&path.join(".keep")), "".into());
            contents.extend(files::descendants(&path)?.into_iter().map(|file| (name(&file), file.into())));
        } else {
            contents.insert(name(&path), path.into());
        }
    }
    contents.insert(DESCRIPTION.into(), toml::to_string(&description)?.into_bytes().into());
    Ok(contents)
}

/// The same file under the same name, by a path with no `..` in it.
fn without_detours(path: &Path) -> Result<PathBuf> {
    let real = match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => folder.canonicalize().map(|folder| folder.join(name)),
        _ => path.canonicalize(),
    };
    real.map_err(|cause| files::unreadable(path, &cause))
}

fn texts_in(value: &mut Value) -> Vec<&mut String> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(values) => values.iter_mut().flat_map(texts_in).collect(),
        Value::Table(table) => table.iter_mut().flat_map(|(_, value)| texts_in(value)).collect(),
        _ => Vec::new(),
    }
}

/// With no dates and in a fixed order, so that one problem always has one hash.
fn write_zip(path: &Path, contents: &BTreeMap<String, Data>) -> Result<()> {
    let mut zip = ZipWriter::new(BufWriter::new(File::create(path)?));
    for (name, data) in contents {
        zip.start_file(name, SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored))?;
        io::copy(&mut data.open()?, &mut zip)?;
    }
    Ok(zip.finish()?.flush()?)
}
