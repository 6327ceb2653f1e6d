//! What a team can post: a submission, as JSON or as DOMjudge's form, and a question.

use axum::Json;
use axum::extract::{Path, Request, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Caller;
use super::objects::language_id;
use crate::contest::{Account, Millis, Refusal, clarifications, now, submissions};
use crate::files::archive;
use crate::language::{Source, SourceFile, Submission};
use crate::web::App;
use crate::web::failure::Reply;
use crate::web::fields::{BODY_LIMIT, Fields, read_body, unreadable};

/// Properties that only the server sets.
const RESERVED: [&str; 4] = ["id", "time", "contest_time", "to_team_id"];

#[derive(Deserialize)]
struct NewSubmission {
    problem_id: String,
    language_id: String,
    entry_point: Option<String>,
    files: Vec<NewFile>,
}

#[derive(Deserialize)]
struct NewFile {
    data: String,
    mime: Option<String>,
}

#[derive(Deserialize)]
struct NewClarification {
    problem_id: Option<String>,
    text: String,
}

pub async fn create(
    State(app): State<App>,
    caller: Caller,
    Path((contest, endpoint)): Path<(String, String)>,
    request: Request,
) -> Reply {
    let team = caller.signed_in()?.clone();
    if team.is_admin() {
        return Err(Refusal::Forbidden("an admin is not a team; use a team's account".into()).into());
    }
    let (_turn, target) = (app.repeats.turn(team.id).await?, caller.contest.clone());
    let created = match endpoint.as_str() {
        "submissions" => {
            let (problem, sent, received) = submission_in(request, &team).await?;
            let sent = Submission { language: sent.language.map(|it| language_id(&it).to_owned()), ..sent };
            let submitted = app
                .blocking(move |site| submissions::submit(site, &target, &team, &problem, sent, received))
                .await?;
            caller.look(|view| view.submission(&submitted))
        }
        "clarifications" => {
            let new: NewClarification = json_in(request, &team).await?;
            let posted = app
                .blocking(move |site| {
                    clarifications::post(site, &target, &team, new.problem_id.as_deref(), &new.text)
                })
                .await?;
            caller.look(|view| view.clarification(&posted))
        }
        _ => return Ok(StatusCode::METHOD_NOT_ALLOWED.into_response()),
    };
    let created = created.unwrap_or_default();
    let location =
        format!("/api/contests/{contest}/{endpoint}/{}", created["id"].as_str().unwrap_or_default());
    Ok((StatusCode::CREATED, [(header::LOCATION, location)], Json(created)).into_response())
}

async fn json_in<T: DeserializeOwned>(request: Request, team: &Account) -> Result<T, Refusal> {
    let object: Value =
        serde_json::from_slice(&read_body(request.into_body(), BODY_LIMIT).await?).map_err(unreadable)?;
    for key in RESERVED {
        Refusal::unless(object[key].is_null(), format!("a team may not set `{key}`; leave it out"))?;
    }
    let own_id = Value::from(team.id.to_string());
    for key in ["team_id", "from_team_id"] {
        let is_own = object[key].is_null() || object[key] == own_id;
        Refusal::unless(is_own, format!("`{key}` is not your team's; leave it out"))?;
    }
    serde_json::from_value(object).map_err(unreadable)
}

/// The problem, the submission and the time at which it came.
async fn submission_in(request: Request, team: &Account) -> Result<(String, Submission, Millis), Refusal> {
    let kind = request.headers().get(header::CONTENT_TYPE);
    if kind.is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
        let fields = Fields::read(request, BODY_LIMIT).await?;
        let given =
            |name: &str| fields.given(name).or(fields.given(&format!("{name}_id"))).map(str::to_owned);
        let problem = given("problem").ok_or(Refusal::Invalid("`problem` is missing; add it".into()))?;
        let (language, entry) = (given("language"), given("entry_point"));
        let sent = Submission { language, entry, ..Source { files: fields.files }.into() };
        return Ok((problem, sent, fields.received));
    }
    let new: NewSubmission = json_in(request, team).await?;
    let zip = match &new.files[..] {
        [file] if file.mime.as_ref().is_none_or(|mime| mime == "application/zip") => {
            BASE64_STANDARD.decode(&file.data).ok()
        }
        _ => None,
    };
    let zip = zip.filter(|zip| archive::is_zip(zip));
    let zip = zip.ok_or(Refusal::Invalid("`files` must hold one zip, with its `data` in base64".into()))?;
    let source = Source { files: vec![SourceFile::new("files.zip", zip)] };
    let entry = new.entry_point.filter(|entry| !entry.is_empty());
    Ok((new.problem_id, Submission { language: Some(new.language_id), entry, ..source.into() }, now()))
}
