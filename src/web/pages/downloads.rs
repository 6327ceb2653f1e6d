//! Everything that is served as a file.

use std::fs::File;
use std::io::{Cursor, Seek};
use std::sync::Arc;

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use tokio_util::io::ReaderStream;

use crate::contest::export::{self, Sources};
use crate::contest::{ContestProblem, Refusal, submissions};
use crate::files::archive::{self, NamedFile};
use crate::judge::Sample;
use crate::web::failure::Reply;
use crate::web::visitor::Visitor;

const ZIP: &str = "application/zip";
/// A package's SVG may hold a script, which must not run as one of our pages.
const PICTURE_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";

/// `name` is always of our own making, so it needs no escaping.
fn attachment(name: &str, kind: &str, body: impl Into<Body>) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    ([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, &disposition)], body.into()).into_response()
}

fn streamed(file: File) -> Body {
    Body::from_stream(ReaderStream::new(tokio::fs::File::from_std(file)))
}

pub fn zipped(name: &str, files: Vec<NamedFile>) -> anyhow::Result<Response> {
    let zip = archive::pack(Cursor::new(Vec::new()), files.into_iter().map(Ok))?;
    Ok(attachment(&format!("{name}.zip"), ZIP, zip.into_inner()))
}

/// By way of the disk, since anyone may ask for it and then read slowly.
fn zipped_on_disk(visitor: &Visitor, name: &str, files: Vec<NamedFile>) -> Reply {
    let mut zip = archive::pack(visitor.site().judge.cache().temporary_file()?, files.into_iter().map(Ok))?;
    zip.rewind()?;
    Ok(attachment(&format!("{name}.zip"), ZIP, streamed(zip)))
}

fn problem(visitor: &Visitor) -> anyhow::Result<Arc<ContestProblem>> {
    let config = visitor.contest.config();
    visitor.site().library.get(config.visible_column(visitor.parameter("problem"), visitor.account.as_ref())?)
}

pub fn problem_file(visitor: &Visitor) -> Reply {
    let (problem, name) = (problem(visitor)?, visitor.parameter("name"));
    let body = streamed(crate::files::open(problem.files.get(name).ok_or(Refusal::Missing("file"))?)?);
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    // A browser's PDF viewer refuses to work in a sandbox.
    let policy =
        if kind == mime_guess::mime::APPLICATION_PDF { "frame-ancestors 'none'" } else { PICTURE_POLICY };
    Ok(([(header::CONTENT_TYPE, kind.as_ref()), (header::CONTENT_SECURITY_POLICY, policy)], body)
        .into_response())
}

pub fn samples(visitor: &Visitor) -> Reply {
    let (problem, mut files) = (problem(visitor)?, Vec::new());
    for (number, Sample { whole, .. }) in (1..).zip(&problem.samples) {
        for (extension, data) in [("in", &whole.input), ("ans", &whole.answer)] {
            files.push(NamedFile::new(
                format!("{number}.{extension}"),
                problem.snapshot.reading(|_| data.read())?,
            ));
        }
    }
    zipped_on_disk(visitor, &format!("{}-samples", problem.id), files)
}

pub fn attachments(visitor: &Visitor) -> Reply {
    let problem = problem(visitor)?;
    zipped_on_disk(visitor, &format!("{}-attachments", problem.id), problem.snapshot.handouts()?)
}

pub fn source(visitor: &Visitor) -> Reply {
    let detail = submissions::detail(visitor.site(), &visitor.contest, visitor.id()?, visitor.signed_in()?)?;
    Ok(zipped(&format!("submission-{}", detail.submitted.id), detail.source.files)?)
}

pub fn results(visitor: &Visitor) -> Reply {
    let provisional = visitor.form.has("provisional");
    let kind = match visitor.contest.config().is_homework() {
        true => "grades",
        false if provisional => "provisional",
        false => "results",
    };
    let table = export::results_csv(visitor.site(), &visitor.contest, provisional)?;
    Ok(attachment(&format!("{}-{kind}.csv", visitor.contest.slug), "text/csv; charset=utf-8", table))
}

pub fn sources(visitor: &Visitor) -> Reply {
    let which = if visitor.form.has("all") { Sources::All } else { Sources::Best };
    let zip = export::sources_zip(visitor.site(), &visitor.contest, which)?;
    Ok(attachment(&format!("{}-sources.zip", visitor.contest.slug), ZIP, streamed(zip)))
}

pub fn backup(visitor: &Visitor) -> Reply {
    Ok(attachment("minos.db", "application/vnd.sqlite3", streamed(export::backup(visitor.site())?)))
}
