//! The ICPC Contest API, version 2023-06, with what DOMjudge's `submit` client needs besides.

pub mod collections;
pub mod feed;
mod objects;
pub mod posts;

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, RawPathParams, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::App;
use super::failure::{self, Failure, Reply};
use super::pages::downloads;
use super::visitor;
use crate::contest::{Account, Contest, Refusal, Site, submissions};
use objects::View;

/// The properties of each endpoint, and those that only admins get.
const ENDPOINTS: [(&str, &str, &str); 12] = [
    (
        "contest",
        "id name formal_name shortname start_time duration scoreboard_freeze_duration scoreboard_type penalty_time under_way",
        "",
    ),
    ("judgement-types", "id name penalty solved", ""),
    ("languages", "id name entry_point_required extensions", ""),
    ("problems", "id label name ordinal time_limit test_data_count max_score", ""),
    ("teams", "id label name hidden", ""),
    ("state", "started frozen ended thawed finalized end_of_updates", ""),
    ("submissions", "id language_id problem_id team_id time contest_time entry_point files", ""),
    (
        "judgements",
        "id submission_id judgement_type_id score start_time start_contest_time end_time end_contest_time",
        "max_run_time",
    ),
    ("runs", "", "id judgement_id ordinal judgement_type_id time contest_time run_time"),
    ("clarifications", "id from_team_id to_team_id reply_to_id problem_id text time contest_time", ""),
    ("scoreboard", "time contest_time state rows", ""),
    ("event-feed", "type id data token", ""),
];

#[derive(Clone)]
pub struct Identity(pub Option<Account>);

/// Who calls, and the contest that the address names.
#[derive(Clone)]
pub struct Caller {
    site: Arc<Site>,
    contest: Arc<Contest>,
    account: Option<Account>,
}

impl Caller {
    pub fn is_admin(&self) -> bool {
        self.account.as_ref().is_some_and(Account::is_admin)
    }

    pub fn signed_in(&self) -> Result<&Account, Refusal> {
        self.account.as_ref().ok_or(Refusal::SignedOut)
    }

    fn look<T>(&self, look: impl FnOnce(View) -> T) -> T {
        look(View { state: &self.contest.state(), viewer: self.account.as_ref() })
    }
}

impl FromRequestParts<App> for Caller {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Reply<Self> {
        let missing = || Refusal::Missing("contest");
        let named = RawPathParams::from_request_parts(parts, app).await.map_err(|_| missing())?;
        let (_, slug) = named.iter().find(|(key, _)| *key == "contest").ok_or_else(missing)?;
        let contest = app.contest(app.site.contests.id_of(slug)?).await?;
        let Extension(Identity(account)) = Extension::from_request_parts(parts, app).await?;
        Ok(Self { site: Arc::clone(&app.site), contest, account })
    }
}

/// Checks Basic credentials, and turns a failure into JSON. Cookies count for nothing here.
pub async fn identify(State(app): State<App>, request: Request, next: Next) -> Response {
    let (mut parts, body) = request.into_parts();
    let mut response = match account_of(&app, &parts).await {
        Ok(None) if app.site.requires_login() => Failure::from(Refusal::SignedOut).into_response(),
        Ok(account) => {
            account.iter().for_each(|_| visitor::mark_signed_in(&parts));
            parts.extensions.insert(Identity(account));
            next.run(Request::from_parts(parts, body)).await
        }
        Err(failure) => failure.into_response(),
    };
    if response.status() == StatusCode::UNAUTHORIZED {
        let challenge = HeaderValue::from_static("Basic realm=\"Minos\", charset=\"UTF-8\"");
        response.headers_mut().insert(header::WWW_AUTHENTICATE, challenge);
    }
    // The specification asks for this. Browsers send no credentials to a site that allows everyone.
    response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    failure::dressed(response, |status, message| Json(json!({"code": status.as_u16(), "message": message})))
}

async fn account_of(app: &App, request: &Parts) -> Reply<Option<Account>> {
    let Some(header) = request.headers.get(header::AUTHORIZATION) else { return Ok(None) };
    let (username, password) = basic_credentials(header).ok_or(Refusal::WrongPassword)?;
    let client = visitor::client_of(app, request);
    if let Some(known) = app.site.accounts.recognise(&username, &password, &client)? {
        return Ok(Some(known));
    }
    app.hashing(client.address, move |site| site.accounts.authenticate(&username, &password, &client))
        .await
        .map(Some)
}

fn basic_credentials(header: &HeaderValue) -> Option<(String, String)> {
    let (_, encoded) =
        header.to_str().ok()?.split_once(' ').filter(|(it, _)| it.eq_ignore_ascii_case("basic"))?;
    let decoded = String::from_utf8(BASE64_STANDARD.decode(encoded.trim()).ok()?).ok()?;
    decoded.split_once(':').map(|(username, password)| (username.to_owned(), password.to_owned()))
}

pub async fn root() -> Json<Value> {
    Json(json!({
        "version": "2023-06",
        "version_url": "https://ccs-specs.icpc.io/2023-06/contest_api",
        "provider": {"name": "Minos", "version": env!("CARGO_PKG_VERSION")},
    }))
}

pub async fn unknown() -> Failure {
    Refusal::Missing("endpoint").into()
}

/// The current one first.
pub async fn contests(State(app): State<App>) -> Json<Vec<Value>> {
    let (mut all, current) = (app.site.contests.all(), app.site.current_id());
    all.sort_by_key(|it| it.id != current);
    Json(all.iter().map(|it| objects::contest(it)).collect())
}

pub async fn contest(caller: Caller) -> Json<Value> {
    Json(objects::contest(&caller.contest.config()))
}

pub async fn state(caller: Caller) -> Json<Value> {
    Json(caller.look(|view| view.contest_state()))
}

pub async fn scoreboard(caller: Caller) -> Response {
    let standings = caller.contest.standings(caller.is_admin());
    let heading = caller.look(|view| view.scoreboard_heading());
    Json(objects::Scoreboard::new(heading, &standings)).into_response()
}

pub async fn access(caller: Caller) -> Json<Value> {
    let endpoints = ENDPOINTS.iter().filter_map(|(name, for_all, for_admins)| {
        let properties =
            for_all.split_whitespace().chain(for_admins.split_whitespace().filter(|_| caller.is_admin()));
        let properties: Vec<&str> = properties.collect();
        (!properties.is_empty()).then(|| json!({"type": name, "properties": properties}))
    });
    let is_team = caller.account.is_some() && !caller.is_admin();
    let capabilities: &[&str] = if is_team { &["team_submit", "team_clar"] } else { &[] };
    Json(json!({"capabilities": capabilities, "endpoints": endpoints.collect::<Vec<_>>()}))
}

pub async fn files(State(app): State<App>, caller: Caller, Path((_, id)): Path<(String, i64)>) -> Reply {
    app.blocking(move |site| {
        downloads::zipped(
            "files",
            submissions::detail(site, &caller.contest, id, caller.signed_in()?)?.source.files,
        )
    })
    .await
}

/// Minos's own addition: the judgement as far as the caller may see it, or null while there is none.
pub async fn result(State(app): State<App>, caller: Caller, Path((_, id)): Path<(String, i64)>) -> Reply {
    let detail =
        app.blocking(move |site| submissions::detail(site, &caller.contest, id, caller.signed_in()?)).await?;
    Ok(Json(detail.judgement).into_response())
}
