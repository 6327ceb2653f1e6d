//! The event feed: each change to an object that the caller may see, as that object now is.

use std::time::{Duration, Instant};

use anyhow::Result;
use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use futures_util::stream;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Caller;
use super::objects::{self, View};
use crate::contest::{Change, Refusal, submissions};
use crate::web::App;
use crate::web::failure::Reply;

const BATCH: usize = 100;
const POLL: Duration = Duration::from_millis(200);
const KEEP_ALIVE: Duration = Duration::from_secs(20);

#[derive(Deserialize)]
pub struct Options {
    since_token: Option<String>,
    /// `false` ends the feed once it has caught up, which gives a file for the resolver.
    stream: Option<bool>,
}

/// An endpoint, an id and the object. With no id, the object is all that the endpoint holds.
type Event = (&'static str, Value, Value);

fn event(endpoint: &'static str, object: Value) -> Event {
    (endpoint, object["id"].clone(), object)
}

struct Feed {
    caller: Caller,
    follows: bool,
    /// The stamp of the last change looked at, and of the last one that was sent.
    position: i64,
    token: i64,
    /// The contest's state as last sent.
    state: Value,
    _place: Option<tokio::sync::OwnedSemaphorePermit>,
}

pub async fn stream(State(app): State<App>, caller: Caller, Query(options): Query<Options>) -> Reply {
    let latest = caller.contest.state().latest_stamp();
    let token = options
        .since_token
        .map_or(Some(0), |token| token.parse().ok().filter(|it| (0..=latest).contains(it)));
    let token = token.ok_or(Refusal::Invalid("`since_token` is not from this feed; leave it out".into()))?;
    let is_old = caller.contest.config().is_over() && caller.contest.id != app.site.current_id();
    let place = (is_old && !caller.is_admin()).then(|| app.old_feeds.clone().try_acquire_owned()).transpose();
    let _place = place.map_err(|_| Refusal::TooFast { what: "feeds of ended contests", wait: KEEP_ALIVE })?;
    let follows = options.stream != Some(false);
    let feed = Feed { caller, follows, position: token, token, state: Value::Null, _place };
    let lines = stream::try_unfold(feed, |mut feed| async {
        anyhow::Ok(feed.next().await?.map(|lines| (lines, feed)))
    });
    // The second header keeps nginx from holding lines back.
    let headers = [(header::CONTENT_TYPE.as_str(), "application/x-ndjson"), ("x-accel-buffering", "no")];
    Ok((headers, Body::from_stream(lines)).into_response())
}

impl Feed {
    async fn next(&mut self) -> Result<Option<String>> {
        let began = Instant::now();
        while self.is_still_allowed() {
            let has_news = self.state.is_null() || self.position < self.caller.contest.state().latest_stamp();
            let lines =
                if has_news { tokio::task::block_in_place(|| self.read_on())? } else { String::new() };
            if !lines.is_empty() {
                return Ok(Some(lines));
            } else if !self.follows {
                break;
            } else if began.elapsed() >= KEEP_ALIVE {
                return Ok(Some("\n".into()));
            }
            tokio::time::sleep(POLL).await;
        }
        Ok(None)
    }

    /// A new password ends a feed, as it ends a session.
    fn is_still_allowed(&self) -> bool {
        let site = &self.caller.site;
        match &self.caller.account {
            Some(account) => site.accounts.get(account.id).as_ref() == Some(account),
            None => !site.requires_login(),
        }
    }

    /// The next lines; none if there is nothing new.
    fn read_on(&mut self) -> Result<String> {
        let mut lines = String::new();

        while lines.is_empty() {
            let changes: Vec<_> = self
                .caller
                .contest
                .state()
                .changes_since(self.position)
                .iter()
                .take(BATCH)
                .copied()
                .collect();
            for &(stamp, change) in &changes {
                let events = self.events_of(change)?;
                self.write(events, stamp, &mut lines);
                self.position = stamp;
            }
            if self.position >= self.caller.contest.state().latest_stamp() {
                let state = self.caller.look(|view| view.contest_state());
                if std::mem::replace(&mut self.state, state.clone()) != state {
                    self.write(vec![("state", Value::Null, state)], self.token, &mut lines);
                }
                break;
            }
        }
        Ok(lines)
    }

    /// Only a change's last event moves the token on, so that resuming in the middle loses none.
    fn write(&mut self, events: Vec<Event>, stamp: i64, lines: &mut String) {
        let count = events.len();
        for (number, (endpoint, id, data)) in (1..).zip(events) {
            if number == count {
                self.token = stamp;
            }
            *lines += &format!(
                "{}\n",
                json!({"type": endpoint, "id": id, "data": data, "token": self.token.to_string()})
            );
        }
    }

    fn events_of(&self, change: Change) -> Result<Vec<Event>> {
        let single = |endpoint, find: &dyn Fn(View) -> Option<Value>| {
            Ok(Vec::from_iter(self.caller.look(find).map(|object| event(endpoint, object))))
        };
        match change {
            Change::Setup => Ok(self.setup()),
            Change::Clock => Ok(Vec::new()),
            Change::Deleted(id) => {
                let is_gone = self.caller.look(|view| view.shows_others() && view.team(id).is_none());
                Ok(Vec::from_iter(is_gone.then(|| ("teams", id.to_string().into(), Value::Null))))
            }
            Change::Team(id) => single("teams", &|view| view.team(id)),
            Change::Submission(id) => {
                single("submissions", &|view| view.submission(view.state.round.submissions.get(&id)?))
            }
            Change::Clarification(id) => single("clarifications", &|view| {
                view.clarification(view.state.round.clarifications.get(&id)?)
            }),
            Change::Judgement { submission, attempt } => self.judgement(submission, attempt),
        }
    }

    fn setup(&self) -> Vec<Event> {
        let config = self.caller.contest.config();
        let languages = self
            .caller
            .site
            .languages
            .of(&config)
            .into_iter()
            .map(|it| event("languages", objects::language(it)));
        self.caller.look(|view| {
            let types = objects::judgement_types().map(|it| event("judgement-types", it));
            let problems = view.problems().map(|it| event("problems", it));
            [("contest", Value::Null, objects::contest(&config))]
                .into_iter()
                .chain(types)
                .chain(languages)
                .chain(problems)
                .collect()
        })
    }

    /// A judgement and then its runs. One that a rejudge has replaced is deleted, after its runs.
    fn judgement(&self, submission: i64, attempt: i64) -> Result<Vec<Event>> {
        let found = self.caller.look(|view| {
            let submitted = view.state.round.submissions.get(&submission)?;
            Some((view.judgement_for_feed(submitted)?, submitted.current()?.id, view.runs_of(submitted)))
        });
        let Some((judgement, current, runs)) = found else { return Ok(Vec::new()) };
        let stored = runs.map(|_| submissions::judgement(&self.caller.site, attempt)).transpose()?;
        let runs = runs
            .zip(stored)
            .map(|(runs, stored)| runs.in_attempt(attempt).objects(&stored))
            .unwrap_or_default();
        let runs = runs.into_iter().map(|run| event("runs", run));
        Ok(if current == attempt {
            [event("judgements", judgement)].into_iter().chain(runs).collect()
        } else {
            let replaced = runs.chain([("judgements", attempt.to_string().into(), Value::Null)]);
            replaced.map(|(endpoint, id, _)| (endpoint, id, Value::Null)).collect()
        })
    }
}
