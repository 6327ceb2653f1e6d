//! Canvas shows feedback under the name of a file that the student sent, so it must open as that kind of file.

use std::io::Cursor;

use anyhow::Result;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::class::intake::{Upload, canvas_feedback_name};
use crate::files::archive::{self, NamedFile};
use crate::language::Languages;

const INNER_NAME: &str = "feedback.txt";

/// `None` if Canvas would take feedback under none of the names.
pub fn feedback(sent: &[Upload], text: &str, languages: &Languages) -> Option<Result<NamedFile>> {
    let names = sent.iter().filter_map(|upload| canvas_feedback_name(&upload.path));
    // A report in PDF or Word cannot hold plain text, so it comes last.
    let name = names.min_by_key(|name| (!languages.is_source(name), wrapper(name).is_none()))?;
    let bytes = wrapper(&name).map_or_else(|| Ok(text.into()), |wrap| wrap(text));
    Some(bytes.map(|bytes| NamedFile::new(name, bytes)))
}

type Wrap = fn(&str) -> Result<Vec<u8>>;

fn wrapper(name: &str) -> Option<Wrap> {
    match name.to_lowercase().rsplit('.').next()? {
        "zip" => Some(zipped),
        "tar" => Some(tarred),
        "gz" | "tgz" => Some(gzipped),
        "ipynb" => Some(notebook),
        _ => None,
    }
}

fn zipped(text: &str) -> Result<Vec<u8>> {
    Ok(archive::pack(Cursor::new(Vec::new()), [Ok(NamedFile::new(INNER_NAME, text))])?.into_inner())
}

fn tarred(text: &str) -> Result<Vec<u8>> {
    let (mut tar, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    header.set_size(text.len() as u64);
    header.set_mode(0o644);
    tar.append_data(&mut header, INNER_NAME, text.as_bytes())?;
    Ok(tar.into_inner()?)
}

fn gzipped(text: &str) -> Result<Vec<u8>> {
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::copy(&mut &tarred(text)?[..], &mut gzip)?;
    Ok(gzip.finish()?)
}

fn notebook(text: &str) -> Result<Vec<u8>> {
    let cell = json!({"cell_type": "raw", "metadata": {}, "source": text});
    Ok(serde_json::to_vec(&json!({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}))?)
}
