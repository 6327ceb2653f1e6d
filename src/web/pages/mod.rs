//! The pages, and the frame that they share.

pub mod accounts;
pub mod admin;
mod chart;
pub mod clarifications;
pub mod downloads;
mod paging;
pub mod problems;
pub mod rejudges;
pub mod scoreboard;
pub mod session;
mod shown;
pub mod submissions;

use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect, Response};

use super::assets;
use super::failure::Reply;
use super::fields::Fields;
use super::guards::Visitor;
use crate::contest::{Millis, Phase, Schedule, now};

type Visit = Extension<Visitor>;
type Posted = Extension<Arc<Fields>>;

/// Marks a failed response that is a page already.
#[derive(Clone)]
pub struct Dressed;

/// What every page shows around its own part.
struct Frame {
    title: String,
    contest: String,
    path: String,
    /// The visitor's name, once signed in.
    name: Option<String>,
    admin: bool,
    csrf: String,
    registration: bool,
    has_past: bool,
    /// Clarifications that wait for the visitor.
    waiting: usize,
    clock: Clock,
    version: &'static str,
}

struct Clock {
    words: &'static str,
    /// What it counts down to, or up from.
    moment: Option<Millis>,
    now: Millis,
}

impl Frame {
    fn new(visitor: &Visitor, title: impl Into<String>) -> Self {
        let (contest, state) = (&visitor.contest, visitor.contest.state());
        Self {
            title: title.into(),
            contest: state.round.name.clone(),
            path: visitor.path.clone(),
            name: visitor.account.as_ref().map(|account| account.name.clone()),
            admin: visitor.is_admin(),
            csrf: visitor.csrf_token().to_string(),
            registration: contest.plan.registration,
            has_past: !contest.past.is_empty(),
            waiting: visitor.account.as_ref().map_or(0, |account| state.waiting_clarifications(account)),
            clock: Clock::of(&state.round.schedule),
            version: &assets::VERSION,
        }
    }

    /// The `aria-current` of a link to a section of the site.
    fn current(&self, section: &str) -> &'static str {
        let here = if self.path == "/" { "/problems" } else { &self.path };
        if here.starts_with(section) { "page" } else { "false" }
    }
}

impl Clock {
    fn of(schedule: &Schedule) -> Self {
        let now = now();
        let (words, moment) = match schedule.phase(now) {
            Phase::Waiting => ("Starts in", Some(schedule.start)),
            Phase::Ended => ("Ended", None),
            _ if schedule.end.is_none() => ("Running", Some(schedule.start)),
            _ => ("Time left", schedule.end),
        };
        Self { words, moment, now }
    }

    fn reading(&self) -> String {
        self.moment.map(|moment| shown::duration((moment - self.now).abs())).unwrap_or_default()
    }
}

fn page(template: &impl Template) -> Reply {
    Ok(Html(template.render()?).into_response())
}

fn go_to(address: &str) -> Reply {
    Ok(Redirect::to(address).into_response())
}

#[derive(Template)]
#[template(path = "web/templates/complaint.html")]
struct Complaint {
    frame: Frame,
    message: String,
}

pub fn complaint(visitor: &Visitor, status: StatusCode, message: &str) -> Response {
    let title = match status {
        StatusCode::NOT_FOUND => "Not found",
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => "Not allowed",
        _ => "That did not work",
    };
    page(&Complaint { frame: Frame::new(visitor, title), message: shown::sentence(message) }).into_response()
}
