//! Who asks for a page, and what they sent.

use std::net::IpAddr;
use std::sync::Arc;

use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, header};
use axum::response::AppendHeaders;
use cookie::{Cookie, SameSite};

use super::App;
use super::connections::Connection;
use super::fields::Fields;
use crate::contest::{Account, Client, Contest, Millis, Refusal, SESSION_LIFE, Site};

const SESSION_COOKIE: &str = "minos_session";
const DEVICE_COOKIE: &str = "minos_device";
const DEVICE_LIFE: Millis = 12 * SESSION_LIFE;
/// How many accounts one browser is remembered for.
const DEVICES: usize = 8;

#[derive(Clone)]
pub struct Visitor {
    pub(super) app: App,
    /// The one that the request names, or else the current one.
    pub contest: Arc<Contest>,
    pub account: Option<Account>,
    pub session: String,
    pub client: Client,
    pub path: String,
    pub origin: Option<String>,
    /// Whether a TLS proxy stands in front.
    is_secure: bool,
    /// The parts of the address that its route names.
    pub parameters: Vec<(String, String)>,
    /// The form that was posted, or else the query.
    pub form: Arc<Fields>,
}

pub fn text_of<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

fn cookie_in(headers: &HeaderMap, name: &str) -> String {
    let lines = headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
    cookies.find(|cookie| cookie.name() == name).map(|cookie| cookie.value().to_owned()).unwrap_or_default()
}

/// The address that a trusted proxy states, or else the peer's own.
fn address_of(peer: IpAddr, proxies: &[IpAddr], headers: &HeaderMap) -> IpAddr {
    // A proxy adds the address that it sees to the end of whatever the client claims.
    let last = headers.get_all("x-forwarded-for").iter().next_back();
    let stated = last.and_then(|line| line.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
    stated.filter(|_| peer.is_loopback() || proxies.contains(&peer)).unwrap_or(peer)
}

pub(super) fn client_of(app: &App, request: &Parts) -> Client {
    let peer = request.extensions.get::<Arc<Connection>>().map_or([0; 4].into(), |it| it.peer);
    let devices = cookie_in(&request.headers, DEVICE_COOKIE);
    Client {
        address: address_of(peer, &app.proxies, &request.headers),
        peer,
        devices: devices.split('.').filter(|it| it.len() == 24).take(DEVICES).map(str::to_owned).collect(),
    }
}

pub fn mark_signed_in(request: &Parts) {
    request.extensions.get::<Arc<Connection>>().inspect(|it| it.mark_signed_in());
}

impl Visitor {
    pub(super) fn new(app: App, contest: Arc<Contest>, request: &Parts) -> Self {
        let session = cookie_in(&request.headers, SESSION_COOKIE);
        Self {
            account: app.site.accounts.signed_in(&session).inspect(|_| mark_signed_in(request)),
            client: client_of(&app, request),
            path: request.uri.path().to_owned(),
            origin: text_of(&request.headers, "origin").map(str::to_owned),
            is_secure: text_of(&request.headers, "x-forwarded-proto") == Some("https"),
            parameters: Vec::new(),
            form: Arc::default(),
            app,
            contest,
            session,
        }
    }

    pub fn site(&self) -> &Site {
        &self.app.site
    }

    pub fn is_admin(&self) -> bool {
        self.account.as_ref().is_some_and(Account::is_admin)
    }

    pub fn signed_in(&self) -> Result<&Account, Refusal> {
        self.account.as_ref().ok_or(Refusal::SignedOut)
    }

    /// Whether the site shows this visitor nothing but the way in.
    pub fn is_shut_out(&self) -> bool {
        self.account.is_none() && self.site().requires_login()
    }

    /// The account that a page is about: the visitor's own, or the one that an admin names.
    pub fn subject(&self) -> Result<Account, Refusal> {
        let own = self.signed_in()?;
        match self.form.given("account").filter(|_| own.is_admin()) {
            Some(_) => {
                self.site().accounts.get(self.form.number("account")?).ok_or(Refusal::Missing("account"))
            }
            None => Ok(own.clone()),
        }
    }

    pub fn parameter(&self, name: &str) -> &str {
        self.parameters.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    pub fn id(&self) -> Result<i64, Refusal> {
        self.parameter("id").parse().map_err(|_| Refusal::Missing("page"))
    }

    /// What the addresses of the contest's pages start with. A site with one contest uses the short ones.
    pub fn base(&self) -> String {
        if self.site().contests.count() == 1 {
            String::new()
        } else {
            format!("/contests/{}", self.contest.slug)
        }
    }

    /// What this session's forms carry, and another site cannot know.
    pub fn csrf_token(&self) -> blake3::Hash {
        blake3::derive_key("minos csrf token", self.session.as_bytes()).into()
    }

    pub fn session_cookies(
        &self,
        account: &Account,
        token: &str,
    ) -> AppendHeaders<[(HeaderName, String); 2]> {
        let own = account.device_token();
        let others = self.client.devices.iter().filter(|it| **it != own).take(DEVICES - 1);
        let devices = Vec::from_iter([&own].into_iter().chain(others).map(String::as_str)).join(".");
        AppendHeaders([
            self.cookie(SESSION_COOKIE, token, SESSION_LIFE),
            self.cookie(DEVICE_COOKIE, &devices, DEVICE_LIFE),
        ])
    }

    pub fn no_session_cookie(&self) -> [(HeaderName, String); 1] {
        [self.cookie(SESSION_COOKIE, "", 0)]
    }

    /// It is `Secure` only behind a TLS proxy, since a browser would drop it over a classroom's plain HTTP.
    fn cookie(&self, name: &str, value: &str, life: Millis) -> (HeaderName, String) {
        let cookie = Cookie::build((name, value))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.is_secure)
            .max_age(cookie::time::Duration::milliseconds(life));
        (header::SET_COOKIE, cookie.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_named_proxy_or_this_machine_states_an_address() {
        for (peer, stated, believed) in [
            ("192.0.2.1", "198.51.100.1, 198.51.100.2", "198.51.100.2"),
            ("192.0.2.1", "unknown", "192.0.2.1"),
            ("192.0.2.2", "198.51.100.1", "192.0.2.2"),
            ("::1", "198.51.100.1", "198.51.100.1"),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert("x-forwarded-for", stated.parse().unwrap());
            let address = address_of(peer.parse().unwrap(), &[[192, 0, 2, 1].into()], &headers);
            assert_eq!(address.to_string(), believed);
        }
    }
}
