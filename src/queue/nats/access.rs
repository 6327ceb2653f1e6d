//! Connects to NATS. Credentials are taken out of the URL first, so that no message can hold them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use async_nats::{Client, ConnectErrorKind, ConnectOptions, Event, ServerAddr};
use percent_encoding::percent_decode_str;

use crate::files::{self, MIB, text};

const RECONNECT_PAUSE: Duration = Duration::from_millis(500);
/// A connection that has died without a word is given up after a few of these.
const PING_INTERVAL: Duration = Duration::from_secs(5);
const BAD_URL: &str = "the NATS URL cannot be read; write it like nats://host:4222 or \
                       tls://user:password@host:4222, with %2C for a comma in a password";

/// It has no `Debug`, as it holds secrets.
#[derive(Clone, Default)]
pub struct Access {
    /// One or more, with commas between.
    pub url: String,
    /// With no password, it is a token.
    pub user: Option<String>,
    pub password: Option<String>,
    pub creds: Option<PathBuf>,
    pub nkey: Option<PathBuf>,
    pub ca: Option<PathBuf>,
    pub cert: Option<PathBuf>,
    pub key: Option<PathBuf>,
}

impl Access {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.creds, &self.nkey, &self.ca, &self.cert, &self.key].into_iter().filter_map(|it| it.as_deref())
    }

    /// Returns the client, and the address to name in messages. It reconnects by itself, without end.
    pub(super) async fn connect(&self, name: &str) -> Result<(Client, String)> {
        let (servers, login) = split(&self.url)?;
        let address =
            Vec::from_iter(servers.iter().map(|it| format!("{}:{}", it.host(), it.port()))).join(", ");
        let options = (self.options(login)?.name(name))
            .ping_interval(PING_INTERVAL)
            .reconnect_delay_callback(|attempts| if attempts > 1 { RECONNECT_PAUSE } else { Duration::ZERO })
            .event_callback(async |event| match event {
                Event::Connected => tracing::info!("connected to NATS"),
                Event::Disconnected => {
                    tracing::warn!("the connection to NATS is lost, and is being tried again")
                }
                Event::ServerError(cause) => tracing::warn!("NATS says: {cause}"),
                _ => {}
            });
        let client = options.connect(servers).await.map_err(|cause| {
            let said = cause.to_string().to_lowercase();
            let remedy = match cause.kind() {
                ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
                    "check the user and password, the token, --nats-creds or --nats-nkey"
                }
                _ if said.contains("tls") || said.contains("certificate") => {
                    "check --nats-ca, --nats-cert and --nats-key"
                }
                _ => "check the address, and that `nats-server -js` runs there",
            };
            anyhow!("NATS at {address}: {cause}; {remedy}")
        })?;
        Ok((client, address))
    }

    fn options(&self, login: Option<Login>) -> Result<ConnectOptions> {
        self.files().try_for_each(|path| files::open(path).map(drop))?;
        let mut options = match login.or_else(|| Some((self.user.clone()?, self.password.clone()))) {
            Some((user, Some(password))) => ConnectOptions::with_user_and_password(user, password),
            Some((token, None)) => ConnectOptions::with_token(token),
            None => ConnectOptions::new(),
        };
        if let Some(path) = &self.creds {
            // The cause is left out, as it might quote the file.
            options = options.credentials(&text::read(path, MIB)?).map_err(|_| {
                anyhow!(
                    "{}: holds no user JWT and seed; give the .creds file that `nsc` wrote",
                    path.display()
                )
            })?;
        }
        if let Some(path) = &self.nkey {
            let file = text::read(path, MIB)?;
            let seed = file.split_whitespace().find(|word| word.starts_with("SU")).with_context(|| {
                format!("{}: holds no user's seed, which starts with SU; give the .nk file", path.display())
            })?;
            options = options.nkey(seed.to_owned());
        }
        if let Some(ca) = &self.ca {
            options = options.add_root_certificates(ca.clone());
        }
        if let (Some(cert), Some(key)) = (&self.cert, &self.key) {
            options = options.add_client_certificate(cert.clone(), key.clone());
        }
        Ok(options)
    }
}

/// A user and a password, or a token alone.
type Login = (String, Option<String>);

/// The servers without their credentials, and those of the first.
fn split(urls: &str) -> Result<(Vec<ServerAddr>, Option<Login>)> {
    let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (mut servers, mut login) = (Vec::new(), None);
    for url in urls.split(',').map(str::trim) {
        let (scheme, rest) = url.split_once("://").unwrap_or(("nats", url));
        let (secret, host) =
            rest.rsplit_once('@').map_or((None, rest), |(secret, host)| (Some(secret), host));
        let server: ServerAddr = format!("{scheme}://{host}").parse().map_err(|_| anyhow!(BAD_URL))?;
        // Otherwise the start of a password with a comma in it would pass for a host.
        let follows_a_bare_host = secret.is_some() && login.is_none() && !servers.is_empty();
        ensure!(!server.host().is_empty() && !server.is_websocket() && !follows_a_bare_host, BAD_URL);
        servers.push(server);
        login = login.or(secret.map(|secret| match secret.split_once(':') {
            Some((user, password)) => (decode(user), Some(decode(password))),
            None => (decode(secret), None),
        }));
    }
    Ok((servers, login))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn credentials_come_out_of_the_url() {
        let (servers, login) = split("tls://ana:p%2C/#@ss@one, two:5222").unwrap();
        assert_eq!(
            Vec::from_iter(servers.iter().map(ServerAddr::as_url_str)),
            ["tls://one", "nats://two:5222"]
        );
        assert_eq!(login, Some(("ana".into(), Some("p,/#@ss".into()))));
        assert_eq!(split("token@host").unwrap().1, Some(("token".into(), None)));
    }

    proptest! {
        #![proptest_config(crate::damage::config(256))]
        #[test]
        fn no_damaged_secret_reaches_an_address_or_an_error(start in "(nats://|tls://|x://|)", secret in "[Q:/#?%, é]{0,12}") {
            let shown = match split(&format!("{start}{secret}@host:4222")) {
                Ok((servers, _)) => format!("{servers:?}"),
                Err(error) => format!("{error:#}"),
            };
            prop_assert!(!shown.contains('Q'), "{shown}");
        }
    }
}
