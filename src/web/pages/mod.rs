//! The pages, and the frame that they share.

pub mod accounts;
pub mod admin;
mod chart;
pub mod clarifications;
pub mod contests;
pub mod downloads;
pub mod grades;
mod paging;
pub mod problem;
pub mod problems;
pub mod progress;
pub mod rejudges;
pub mod scoreboard;
pub mod session;
pub mod settings;
mod shown;
mod standing;
pub mod submissions;
pub mod times;

use askama::Template;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect, Response};

use super::assets;
use super::failure::Reply;
use super::visitor::Visitor;
use crate::contest::{AccountId, Millis, Round, now};

/// How often the pages of a virtual contest look for the original teams' progress.
const REPLAY_STEP: Millis = 20_000;

/// Marks a failed response that is a page already.
#[derive(Clone)]
pub struct Dressed;

/// What every page shows around its own part.
#[derive(Default)]
struct Frame {
    title: String,
    contest: String,
    /// Empty for a visitor who may see nothing.
    slug: String,
    /// What the contest's addresses start with.
    base: String,
    path: String,
    homework: bool,
    /// The visitor's name, once signed in.
    name: Option<String>,
    admin: bool,
    csrf: String,
    once: String,
    registration: bool,
    /// Clarifications that wait for the visitor.
    waiting: usize,
    clock: Clock,
    version: &'static str,
}

#[derive(Default)]
struct Clock {
    words: &'static str,
    /// What it counts down to, or up from.
    moment: Option<Millis>,
    now: Millis,
    /// When the page goes out of date by itself.
    wake: Option<Millis>,
}

impl Frame {
    fn new(visitor: &Visitor, title: impl Into<String>) -> Self {
        let bare = Self {
            title: title.into(),
            contest: "Minos".into(),
            path: visitor.path.clone(),
            registration: visitor.site().has_registration(),
            version: &assets::VERSION,
            ..Self::default()
        };
        if visitor.is_shut_out() {
            return bare;
        }
        let (account, state) = (visitor.account.as_ref(), visitor.contest.state());
        Self {
            contest: state.round.name.clone(),
            slug: state.round.slug.clone(),
            base: visitor.base(),
            homework: state.round.is_homework(),
            name: account.map(|it| it.name.clone()),
            admin: visitor.is_admin(),
            csrf: visitor.csrf_token().to_string(),
            once: account.map(|it| visitor.app.repeats.token(it.id)).unwrap_or_default(),
            waiting: account.map_or(0, |it| state.waiting_clarifications(it)),
            clock: Clock::of(&state.round, account.map_or(0, |it| it.id)),
            ..bare
        }
    }

    /// The `aria-current` of a link to a section of the site.
    fn current(&self, sections: &str) -> &'static str {
        let here = self.path.strip_prefix(&format!("/contests/{}", self.slug)).unwrap_or(&self.path);
        let here = if here.len() <= 1 { "/problems" } else { here };
        if sections.split(' ').any(|section| here.starts_with(section)) { "page" } else { "false" }
    }
}

impl Clock {
    fn of(round: &Round, account: AccountId) -> Self {
        let (now, start) = (now(), round.schedule.start);
        let (words, moment, wake) = match (round.running_replay(account), round.end_for(account)) {
            (Some(span), _) => ("Virtual", Some(span.end), Some(span.end.min(now + REPLAY_STEP))),
            _ if now < start => ("Starts in", Some(start), Some(start)),
            (_, None) => ("Running", Some(start), None),
            (_, Some(end)) if now < end => {
                (if round.is_homework() { "Due in" } else { "Time left" }, Some(end), Some(end))
            }
            _ => (if round.is_homework() { "Past due" } else { "Ended" }, None, None),
        };
        Self { words, moment, now, wake }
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

/// Goes to a page of the visitor's contest.
fn go_within(visitor: &Visitor, path: &str) -> Reply {
    go_to(&(visitor.base() + path))
}

#[derive(Template)]
#[template(path = "web/templates/complaint.html")]
struct Complaint {
    frame: Frame,
    message: String,
    /// Whether the page is tried again when the contest changes, as it does at the start.
    retries: bool,
}

pub fn complaint(visitor: &Visitor, status: StatusCode, message: &str, is_page: bool) -> Response {
    let title = match status {
        StatusCode::NOT_FOUND => "Not found",
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => "Not allowed",
        _ => "That did not work",
    };
    let (message, retries) =
        (shown::sentence(&shown::without_flags(message)), is_page && status == StatusCode::FORBIDDEN);
    page(&Complaint { frame: Frame::new(visitor, title), message, retries }).into_response()
}
