//! Registering, and signing in and out.

use std::net::SocketAddr;

use askama::Template;
use axum::Extension;
use axum::extract::{ConnectInfo, Query, State};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::{Dressed, Frame, Posted, Visit, go_to, page, shown};
use crate::contest::{Account, limits};
use crate::web::App;
use crate::web::failure::{self, Reply};
use crate::web::fields::Fields;
use crate::web::guards::{Visitor, session_cookie};

#[derive(Template)]
#[template(path = "web/templates/session.html")]
struct Form<'a> {
    frame: Frame,
    registers: bool,
    next: &'a str,
    /// What was typed before, and why it was refused.
    typed: &'a Fields,
    complaint: String,
}

#[derive(Deserialize)]
pub struct Return {
    #[serde(default)]
    next: String,
}

fn form(visitor: &Visitor, next: &str, typed: &Fields, complaint: String) -> Reply {
    let registers = visitor.path == "/register" && visitor.contest.plan.registration;
    let frame = Frame::new(visitor, if registers { "Register" } else { "Sign in" });
    page(&Form { frame, registers, next, typed, complaint })
}

pub async fn sign_in_form(Extension(visitor): Visit, Query(Return { next }): Query<Return>) -> Reply {
    form(&visitor, &next, &Fields::default(), String::new())
}

pub async fn register_form(Extension(visitor): Visit, Query(Return { next }): Query<Return>) -> Reply {
    if !visitor.contest.plan.registration {
        return go_to("/login");
    }
    form(&visitor, &next, &Fields::default(), String::new())
}

pub async fn sign_in(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Extension(visitor): Visit,
    Extension(fields): Posted,
    headers: HeaderMap,
) -> Reply {
    let typed = fields.clone();
    let account =
        app.hashing(move |it| it.authenticate(typed.text("username"), typed.text("password"), peer.ip()));
    welcome(&app, account.await, &visitor, &fields, &headers).await
}

pub async fn register(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Extension(visitor): Visit,
    Extension(fields): Posted,
    headers: HeaderMap,
) -> Reply {
    let typed = fields.clone();
    let account = app.hashing(move |contest| {
        contest.register(typed.text("username"), typed.text("name"), typed.text("password"), peer.ip())
    });
    welcome(&app, account.await, &visitor, &fields, &headers).await
}

/// Opens a session, or else shows the form again.
async fn welcome(
    app: &App,
    account: Reply<Account>,
    visitor: &Visitor,
    fields: &Fields,
    headers: &HeaderMap,
) -> Reply {
    let next = fields.text("next");
    let account = match account {
        Ok(account) => account,
        Err(refused) => {
            let again = |_, message: String| {
                (Extension(Dressed), form(visitor, next, fields, shown::sentence(&message)))
            };
            return Ok(failure::dressed(refused.into_response(), again));
        }
    };
    let home = if account.is_admin() { "/admin" } else { "/" };
    let token = app.blocking(move |contest| contest.open_session(account.id)).await?;
    let destination = Redirect::to(if is_own_path(next) { next } else { home });
    Ok((session_cookie(Some(&token), headers), destination).into_response())
}

/// A link to the sign-in page must not be able to lead on to another site.
fn is_own_path(path: &str) -> bool {
    let plain = |c: char| c.is_ascii_alphanumeric() || "/-_.".contains(c);
    path.starts_with('/') && !path.starts_with("//") && path.chars().all(plain)
}

pub async fn sign_out(State(app): State<App>, Extension(visitor): Visit, headers: HeaderMap) -> Reply {
    app.blocking(move |contest| contest.close_session(&visitor.session)).await?;
    Ok((session_cookie(None, &headers), Redirect::to("/")).into_response())
}
