//! The endpoints that list objects, and each object by its id.

use std::collections::HashMap;

use anyhow::Result;
use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use serde_json::Value;

use super::Caller;
use super::objects::{self, RunsOf, View};
use crate::contest::{Refusal, Submitted};
use crate::web::App;
use crate::web::failure::Reply;

/// The values that `id` or properties such as `team_id` must have. An empty one stands for null.
struct Filter(HashMap<String, String>);

impl Filter {
    fn takes(&self, object: &Value) -> bool {
        let mut ids = self.0.iter().filter(|(key, _)| *key == "id" || key.ends_with("_id"));
        ids.all(|(key, value)| object[key].as_str().unwrap_or_default() == value)
    }

    /// The submissions worth looking at, where `key` may name a single one.
    fn submissions<'a>(&self, view: View<'a>, key: &str) -> impl Iterator<Item = &'a Submitted> + use<'a> {
        let range = self.0.get(key).and_then(|id| id.parse().ok()).map_or(0..=i64::MAX, |id| id..=id);
        view.state.round.submissions.range(range).map(|(_, submitted)| submitted)
    }
}

/// The matching objects as JSON. Runs are not among them, as they are too many to hold.
fn find(caller: &Caller, endpoint: &str, filter: &Filter) -> Result<Vec<String>> {
    let keep = |all: &mut dyn Iterator<Item = Value>| {
        all.filter(|it| filter.takes(it)).map(|it| it.to_string()).collect()
    };
    if endpoint == "languages" {
        return Ok(keep(&mut caller.contest.languages().into_iter().map(objects::language)));
    }
    caller.look(|view| {
        let round = &view.state.round;
        Ok(match endpoint {
            "judgement-types" => keep(&mut objects::judgement_types()),
            "problems" => keep(&mut view.problems()),
            "teams" => keep(&mut view.state.accounts.keys().filter_map(|&id| view.team(id))),
            "submissions" => keep(&mut filter.submissions(view, "id").filter_map(|it| view.submission(it))),
            "judgements" => {
                keep(&mut filter.submissions(view, "submission_id").filter_map(|it| view.judgement(it)))
            }
            "clarifications" => {
                keep(&mut round.clarifications.values().filter_map(|it| view.clarification(it)))
            }
            _ => return Err(Refusal::Missing("endpoint").into()),
        })
    })
}

/// The judgements whose runs may match.
fn judgements_for(caller: &Caller, filter: &Filter) -> Result<Vec<RunsOf>, Refusal> {
    if !caller.signed_in()?.is_admin() {
        return Err(Refusal::Forbidden("runs are for admins only".into()));
    }
    let named = filter.0.get("judgement_id").or(filter.0.get("id")).and_then(|id| id.split('-').next());
    Ok(caller.look(|view| {
        let all = view.state.round.submissions.values().filter_map(|it| view.runs_of(it));
        all.filter(|runs| named.is_none_or(|id| id == runs.attempt.to_string())).collect()
    }))
}

fn find_runs(caller: &Caller, judgement: RunsOf, filter: &Filter) -> Result<Vec<String>> {
    let runs = judgement.objects(&caller.contest.judgement(judgement.attempt)?);
    Ok(runs.iter().filter(|run| filter.takes(run)).map(Value::to_string).collect())
}

pub async fn list(
    State(app): State<App>,
    caller: Caller,
    Path((_, endpoint)): Path<(String, String)>,
    Query(query): Query<HashMap<String, String>>,
) -> Reply {
    let filter = Filter(query);
    let body = if endpoint == "runs" {
        stream_runs(caller, filter)?
    } else {
        format!("[{}]", app.blocking(move |_| find(&caller, &endpoint, &filter)).await?.join(",")).into()
    };
    Ok(([(header::CONTENT_TYPE, "application/json")], body).into_response())
}

fn stream_runs(caller: Caller, filter: Filter) -> Reply<Body> {
    let mut is_first = true;
    let runs = stream::iter(judgements_for(&caller, &filter)?).map(move |judgement| -> Result<String> {
        let runs = tokio::task::block_in_place(|| find_runs(&caller, judgement, &filter))?;
        Ok(runs
            .into_iter()
            .map(|run| if std::mem::take(&mut is_first) { run } else { format!(",{run}") })
            .collect())
    });
    let bracket = |text: &str| stream::iter([Ok(text.to_owned())]);
    Ok(Body::from_stream(bracket("[").chain(runs).chain(bracket("]"))))
}

pub async fn one(
    State(app): State<App>,
    caller: Caller,
    Path((_, endpoint, id)): Path<(String, String, String)>,
) -> Reply {
    let filter = Filter([("id".to_owned(), id)].into());
    let found = app.blocking(move |_| match endpoint.as_str() {
        "runs" => judgements_for(&caller, &filter)?
            .first()
            .map_or(Ok(Vec::new()), |&it| find_runs(&caller, it, &filter)),
        _ => find(&caller, &endpoint, &filter),
    });
    let object = found.await?.pop().ok_or(Refusal::Missing("object"))?;
    Ok(Json(serde_json::from_str::<Value>(&object)?).into_response())
}
