//! What a request passes before its handler: origin, session, role, CSRF token and contest.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{FromRequestParts, RawPathParams, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

use super::failure::{self, Failure, Reply};
use super::fields::{BODY_LIMIT, Fields, STRANGER_BODY_LIMIT, UPLOAD_LIMIT, drain_body};
use super::visitor::{Visitor, text_of};
use super::{App, pages, repeats};
use crate::contest::{Contest, Refusal, submissions};

pub const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
                      connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
/// Every response has these, unless its handler set another value.
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// The way in, which stays open on a site that requires signing in.
    Door,
    Anyone,
    SignedIn,
    Admin,
}

pub async fn shield(request: Request, next: Next) -> Response {
    let acts = !request.method().is_safe() || request.headers().contains_key(header::UPGRADE);
    let answer = |request: Request| async move {
        if acts && is_cross_origin(request.headers()) {
            let message = "this request came from another site; behind a proxy, pass on the Host header";
            return Failure::from(Refusal::Forbidden(message.into())).into_response();
        }
        next.run(request).await
    };
    let mut response = drain_body(request, answer).await;
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Browsers send `Sec-Fetch-Site` only over HTTPS and to localhost, but `Origin` everywhere.
fn is_cross_origin(headers: &HeaderMap) -> bool {
    if let Some(site) = text_of(headers, "sec-fetch-site") {
        return !matches!(site, "same-origin" | "none");
    }
    let host = text_of(headers, "x-forwarded-host").or(text_of(headers, "host"));
    text_of(headers, "origin").is_some_and(|origin| origin.split_once("://").map(|(_, host)| host) != host)
}

/// Finds the visitor, and turns a failure into a page.
pub async fn identify(State(app): State<App>, request: Request, next: Next) -> Reply {
    let (mut parts, body) = request.into_parts();
    let mut visitor = Visitor::new(app.clone(), app.contest(app.site.current_id()).await?, &parts);
    parts.extensions.insert(visitor.clone());
    let is_page = parts.method == Method::GET;
    let mut response = next.run(Request::from_parts(parts, body)).await;
    if response.extensions().get::<pages::Dressed>().is_some() {
        return Ok(response);
    }
    if let Some(contest) = response.extensions_mut().remove::<Arc<Contest>>() {
        visitor.contest = contest;
    }
    Ok(failure::dressed(response, |status, message| pages::complaint(&visitor, status, &message, is_page)))
}

/// Checks the role, reads the form and checks its token, and finds the contest.
pub async fn admit(
    State(access): State<Access>,
    Extension(mut visitor): Extension<Visitor>,
    request: Request,
    next: Next,
) -> Reply {
    if ![Method::GET, Method::HEAD, Method::POST].contains(request.method()) {
        // No page takes it.
        return Ok(next.run(request).await);
    }
    let (mut parts, body) = request.into_parts();
    let (app, posts) = (visitor.app.clone(), parts.method == Method::POST);
    let is_guarded = matches!(access, Access::SignedIn | Access::Admin);
    if visitor.account.is_none() && (is_guarded || access == Access::Anyone && visitor.is_shut_out()) {
        return match posts {
            true => Err(Refusal::SignedOut.into()),
            false => Ok(Redirect::to(&format!("/login?next={}", visitor.path)).into_response()),
        };
    } else if access == Access::Admin && !visitor.is_admin() {
        return Err(Refusal::Forbidden("this is for admins only".into()).into());
    }
    let sender = visitor.account.as_ref().map(|it| it.id).filter(|_| posts && is_guarded);
    let _turn = match sender {
        Some(account) => Some(app.repeats.turn(account).await?),
        None => None,
    };
    let limit = match access {
        Access::Admin => UPLOAD_LIMIT,
        Access::SignedIn => BODY_LIMIT,
        _ => STRANGER_BODY_LIMIT,
    };
    let form = if posts {
        Fields::read(Request::from_parts(parts.clone(), body), limit).await?
    } else {
        Fields::of_query(&parts.uri)?
    };
    // Hashes compare in constant time.
    if sender.is_some() && form.text("csrf").parse().ok() != Some(visitor.csrf_token()) {
        return Err(Refusal::Forbidden("this form is from another session; reload the page".into()).into());
    }
    let parameters =
        RawPathParams::from_request_parts(&mut parts, &()).await.map_err(|_| Refusal::Missing("page"))?;
    visitor.parameters = parameters.iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
    visitor.form = form.into();
    if access != Access::Door {
        visitor.contest = named_contest(&visitor).await?;
    }
    let (contest, once) = (Arc::clone(&visitor.contest), sender.filter(|_| visitor.form.has("once")));
    let once = once.map(|account| (account, visitor.form.digest().with(&visitor.path).hex()));
    parts.extensions.insert(visitor);
    let answer = next.run(Request::from_parts(parts, Body::empty()));
    let mut response = match once {
        Some((account, digest)) => repeats::once(app, account, digest, answer).await?,
        None => answer.await,
    };
    response.extensions_mut().insert(contest);
    Ok(response)
}

/// Each form names its contest, since a short address may have come to mean another.
async fn named_contest(visitor: &Visitor) -> Reply<Arc<Contest>> {
    let (app, in_address) = (&visitor.app, Some(visitor.parameter("contest")).filter(|it| !it.is_empty()));
    let id = if visitor.path.starts_with("/submissions/") {
        let submission = visitor.id()?;
        app.blocking(move |site| submissions::contest_of(site, submission)).await?
    } else if let Some(slug) = in_address.or(visitor.form.given("contest")) {
        app.site.contests.id_of(slug)?
    } else {
        visitor.contest.id
    };
    app.contest(id).await
}
