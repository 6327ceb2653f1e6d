//! What a request passes before its handler: origin, session, role and CSRF token.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use cookie::{Cookie, SameSite};

use super::failure::{self, Failure, Reply};
use super::fields::{BODY_LIMIT, Fields, STRANGER_BODY_LIMIT, drain_body};
use super::{App, pages};
use crate::contest::{Account, Contest, Refusal, SESSION_LIFE};

const COOKIE: &str = "minos_session";
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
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
    Anyone,
    SignedIn,
    Admin,
}

/// Who asks for a page.
#[derive(Clone)]
pub struct Visitor {
    pub contest: Arc<Contest>,
    pub account: Option<Account>,
    pub session: String,
    pub path: String,
}

impl Visitor {
    pub fn is_admin(&self) -> bool {
        self.account.as_ref().is_some_and(Account::is_admin)
    }

    pub fn signed_in(&self) -> Result<&Account, Refusal> {
        self.account.as_ref().ok_or(Refusal::SignedOut)
    }

    /// What this session's forms carry, and another site cannot know.
    pub fn csrf_token(&self) -> blake3::Hash {
        blake3::derive_key("minos csrf token", self.session.as_bytes()).into()
    }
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

fn text_of<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Browsers send `Sec-Fetch-Site` only over HTTPS and to localhost, but `Origin` everywhere.
fn is_cross_origin(headers: &HeaderMap) -> bool {
    if let Some(site) = text_of(headers, "sec-fetch-site") {
        return !matches!(site, "same-origin" | "none");
    }
    let host = text_of(headers, "x-forwarded-host").or(text_of(headers, "host"));
    text_of(headers, "origin").is_some_and(|origin| origin.split_once("://").map(|(_, host)| host) != host)
}

/// The cookie that holds a session, or with no token ends one. It is `Secure` only behind a TLS proxy,
/// since a browser would drop it over a classroom's plain HTTP.
pub fn session_cookie(token: Option<&str>, request: &HeaderMap) -> [(HeaderName, String); 1] {
    let cookie = Cookie::build((COOKIE, token.unwrap_or_default()))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(text_of(request, "x-forwarded-proto") == Some("https"))
        .max_age(cookie::time::Duration::milliseconds(token.map_or(0, |_| SESSION_LIFE)));
    [(header::SET_COOKIE, cookie.to_string())]
}

fn session_in(headers: &HeaderMap) -> Option<String> {
    let lines = headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
    cookies.find(|cookie| cookie.name() == COOKIE).map(|cookie| cookie.value().to_owned())
}

/// Finds the visitor, and turns a failure into a page.
pub async fn identify(State(app): State<App>, mut request: Request, next: Next) -> Response {
    let session = session_in(request.headers()).unwrap_or_default();
    let account = app.contest.signed_in(&session);
    let visitor = Visitor { contest: app.contest, account, session, path: request.uri().path().to_owned() };
    request.extensions_mut().insert(visitor.clone());
    let response = next.run(request).await;
    if response.extensions().get::<pages::Dressed>().is_some() {
        return response;
    }
    failure::dressed(response, |status, message| pages::complaint(&visitor, status, &message))
}

/// Checks the role. For a POST it then reads the form, and checks the token in it.
pub async fn admit(
    State(access): State<Access>,
    Extension(visitor): Extension<Visitor>,
    request: Request,
    next: Next,
) -> Reply {
    let posts = request.method() == Method::POST;
    if access != Access::Anyone && visitor.account.is_none() && !posts {
        return Ok(Redirect::to(&format!("/login?next={}", visitor.path)).into_response());
    }
    if access != Access::Anyone && !visitor.signed_in()?.is_admin() && access == Access::Admin {
        return Err(Refusal::Forbidden("this is for admins only".into()).into());
    }
    if !posts {
        return Ok(next.run(request).await);
    }
    let (mut parts, body) = request.into_parts();
    let limit = if access == Access::Anyone { STRANGER_BODY_LIMIT } else { BODY_LIMIT };
    let fields = Fields::read(Request::from_parts(parts.clone(), body), limit).await?;
    // Hashes compare in constant time.
    if access != Access::Anyone && fields.text("csrf").parse().ok() != Some(visitor.csrf_token()) {
        return Err(Refusal::Forbidden("this form is from another session; reload the page".into()).into());
    }
    parts.extensions.insert(Arc::new(fields));
    Ok(next.run(Request::from_parts(parts, Body::empty())).await)
}
