//! The endpoints that list objects, and each object by its id.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use serde_json::Value;

use super::Caller;
use super::objects::{self, View};
use crate::contest::{Refusal, Submitted, submissions};
use crate::web::App;
use crate::web::failure::{Failure, Reply};

/// How many submissions are worded at a time, so that no long list is ever whole in memory.
const BATCH: usize = 200;

struct Search {
    endpoint: String,
    /// The values that `id` or properties such as `team_id` must have. An empty one stands for null.
    filter: HashMap<String, String>,
}

impl Search {
    fn new(caller: &Caller, endpoint: String, mut filter: HashMap<String, String>) -> Result<Self, Refusal> {
        if endpoint == "runs" && !caller.signed_in()?.is_admin() {
            return Err(Refusal::Forbidden("runs are for admins only".into()));
        }
        filter.retain(|key, _| key == "id" || key.ends_with("_id"));
        if let Some(language) = filter.get_mut(if endpoint == "languages" { "id" } else { "language_id" }) {
            *language = objects::language_id(language).to_owned();
        }
        Ok(Self { endpoint, filter })
    }

    /// Whether a submission's objects are worth wording.
    fn may_match(&self, submitted: &Submitted) -> bool {
        let (submission, attempt) = match self.endpoint.as_str() {
            "submissions" => (self.filter.get("id"), None),
            "judgements" => (self.filter.get("submission_id"), self.filter.get("id")),
            _ => (None, self.filter.get("judgement_id").or(self.filter.get("id"))),
        };
        let is = |named: &String, id| named.split('-').next().and_then(|it| it.parse().ok()) == id;
        submission.is_none_or(|it| is(it, Some(submitted.id)))
            && attempt.is_none_or(|it| is(it, submitted.current().map(|it| it.id)))
    }

    /// The matches from the submission `from` on, and where to go on if there may be more.
    fn batch(&self, caller: &Caller, from: i64) -> Result<(Vec<Value>, Option<i64>)> {
        let (mut found, next) = match self.endpoint.as_str() {
            "submissions" => self.of_submissions(caller, from, |view, it| view.submission(it)),
            "judgements" => self.of_submissions(caller, from, |view, it| view.judgement(it)),
            "runs" => {
                let (judgements, next) = self.of_submissions(caller, from, |view, it| view.runs_of(it));
                // One judgement may have thousands of runs, so each is a batch of its own.
                let mut judgements = judgements.into_iter();
                let runs = judgements.next().map(|it| {
                    submissions::judgement(&caller.site, it.attempt).map(|stored| it.objects(&stored))
                });
                (runs.transpose()?.unwrap_or_default(), judgements.next().map(|it| it.submission).or(next))
            }
            "languages" => (
                caller
                    .site
                    .languages
                    .of(&caller.contest.config())
                    .into_iter()
                    .map(objects::language)
                    .collect(),
                None,
            ),
            "judgement-types" => (objects::judgement_types().collect(), None),
            "problems" => (caller.look(|view| view.problems().collect()), None),
            "teams" => (caller.look(|view| view.teams().collect()), None),
            "clarifications" => (
                caller.look(|view| {
                    view.state.round.clarifications.values().filter_map(|it| view.clarification(it)).collect()
                }),
                None,
            ),
            _ => return Err(Refusal::Missing("endpoint").into()),
        };
        found.retain(|object| {
            self.filter.iter().all(|(key, value)| object[key].as_str().unwrap_or_default() == value)
        });
        Ok((found, next))
    }

    fn of_submissions<T>(
        &self,
        caller: &Caller,
        from: i64,
        word: impl Fn(View, &Submitted) -> Option<T>,
    ) -> (Vec<T>, Option<i64>) {
        caller.look(|view| {
            let mut rest =
                view.state.round.submissions.range(from..).map(|(_, it)| it).filter(|it| self.may_match(it));
            let found = rest.by_ref().filter_map(|it| word(view, it)).take(BATCH).collect();
            (found, rest.next().map(|it| it.id))
        })
    }
}

pub async fn list(
    State(app): State<App>,
    caller: Caller,
    Path((_, endpoint)): Path<(String, String)>,
    Query(query): Query<HashMap<String, String>>,
) -> Reply {
    let search = Arc::new(Search::new(&caller, endpoint, query)?);
    let (contest, account) = (caller.contest.id, caller.account);
    // The contest is looked up each time, so that a slow reader does not keep it in memory.
    let batch = move |from: i64| {
        let (app, search, account) = (app.clone(), Arc::clone(&search), account.clone());
        async move {
            let caller =
                Caller { site: Arc::clone(&app.site), contest: app.contest(contest).await?, account };
            app.blocking(move |_| {
                let (found, next) = search.batch(&caller, from)?;
                Ok((Vec::from_iter(found.iter().map(Value::to_string)).join(","), next))
            })
            .await
        }
    };
    let (first, next) = batch(0).await?;
    let rest = stream::try_unfold((next, first.is_empty()), move |(next, is_first)| {
        let batch = next.map(&batch);
        async move {
            let Some(batch) = batch else { return Ok(None) };
            let (text, next) = batch.await.map_err(Failure::into_error)?;
            let comma = if is_first || text.is_empty() { "" } else { "," };
            anyhow::Ok(Some((format!("{comma}{text}"), (next, is_first && text.is_empty()))))
        }
    });
    let body = Body::from_stream(
        stream::iter([Ok(format!("[{first}"))]).chain(rest).chain(stream::iter([Ok("]".into())])),
    );
    Ok(([(header::CONTENT_TYPE, "application/json")], body).into_response())
}

pub async fn one(
    State(app): State<App>,
    caller: Caller,
    Path((_, endpoint, id)): Path<(String, String, String)>,
) -> Reply {
    let search = Search::new(&caller, endpoint, [("id".to_owned(), id)].into())?;
    let (mut found, _) = app.blocking(move |_| search.batch(&caller, 0)).await?;
    Ok(Json(found.pop().ok_or(Refusal::Missing("object"))?).into_response())
}
