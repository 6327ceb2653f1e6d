//! Everything that is served as a file.

use std::fs::File;
use std::io::Cursor;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tokio_util::io::ReaderStream;

use super::Visit;
use crate::contest::{Contest, Refusal, Sources};
use crate::files::archive::{self, NamedFile};

use crate::judge::Sample;
use crate::web::App;
use crate::web::failure::Reply;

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

pub async fn problem_file(
    State(app): State<App>,
    Extension(visitor): Visit,
    Path((problem, name)): Path<(String, String)>,
) -> Reply {
    let problem = app.contest.state().problem(&problem, visitor.account.as_ref())?;
    let path = problem.files.get(&name).cloned().ok_or(Refusal::Missing("file"))?;
    let body = streamed(app.blocking(move |_| crate::files::open(&path)).await?);
    let kind = mime_guess::from_path(&name).first_or_octet_stream();
    // A browser's PDF viewer refuses to work in a sandbox.
    let policy =
        if kind == mime_guess::mime::APPLICATION_PDF { "frame-ancestors 'none'" } else { PICTURE_POLICY };
    Ok(([(header::CONTENT_TYPE, kind.as_ref()), (header::CONTENT_SECURITY_POLICY, policy)], body)
        .into_response())
}

pub async fn samples(
    State(app): State<App>,
    Extension(visitor): Visit,
    Path(problem): Path<String>,
) -> Reply {
    let problem = app.contest.state().problem(&problem, visitor.account.as_ref())?;
    app.blocking(move |_| {
        let mut files = Vec::new();
        for (number, Sample { whole, .. }) in (1..).zip(&problem.samples) {
            for (extension, data) in [("in", &whole.input), ("ans", &whole.answer)] {
                files.push(NamedFile::new(
                    format!("{number}.{extension}"),
                    problem.snapshot.reading(|_| data.read())?,
                ));
            }
        }
        zipped(&format!("{}-samples", problem.id), files)
    })
    .await
}

pub async fn attachments(
    State(app): State<App>,
    Extension(visitor): Visit,
    Path(problem): Path<String>,
) -> Reply {
    let problem = app.contest.state().problem(&problem, visitor.account.as_ref())?;
    app.blocking(move |_| zipped(&format!("{}-attachments", problem.id), problem.snapshot.handouts()?)).await
}

pub async fn source(State(app): State<App>, Extension(visitor): Visit, Path(id): Path<i64>) -> Reply {
    app.blocking(move |contest| {
        zipped(&format!("submission-{id}"), contest.detail(id, visitor.signed_in()?)?.source.files)
    })
    .await
}

#[derive(Deserialize)]
pub struct Choice {
    /// An earlier contest, for the results.
    contest: Option<String>,
    /// Every submission, for the sources.
    all: Option<String>,
}

fn slug_of(contest: &Contest) -> String {
    contest.state().round.slug.clone()
}

pub async fn results(State(App { contest, .. }): State<App>, Query(choice): Query<Choice>) -> Reply {
    let (slug, standings) = match choice.contest {
        Some(slug) => {
            contest.past_contest(&slug).map(|past| (past.slug.clone(), past.standings(true).clone()))?
        }
        None => (slug_of(&contest), contest.standings(true)),
    };
    Ok(attachment(&format!("{slug}-results.csv"), "text/csv; charset=utf-8", contest.results_csv(&standings)))
}

pub async fn sources(State(app): State<App>, Query(choice): Query<Choice>) -> Reply {
    let which = if choice.all.is_some() { Sources::All } else { Sources::Best };
    let zip = app.blocking(move |contest| contest.sources_zip(which)).await?;
    Ok(attachment(&format!("{}-sources.zip", slug_of(&app.contest)), ZIP, streamed(zip)))
}

pub async fn backup(State(app): State<App>) -> Reply {
    Ok(attachment("minos.db", "application/vnd.sqlite3", streamed(app.blocking(Contest::backup).await?)))
}
