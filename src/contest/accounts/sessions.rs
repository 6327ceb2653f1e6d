//! Signing in, by password and by session token.

use std::net::IpAddr;

use anyhow::Result;

use super::{Account, AccountId, Accounts, fold, password};
use crate::contest::limits::Throttle;
use crate::contest::{MINUTE, Millis, Refusal, limits, now};
use crate::files::text;

pub const SESSION_LIFE: Millis = 30 * 24 * 60 * MINUTE;

#[derive(Clone, Copy)]
pub struct Session {
    pub account: AccountId,
    pub expires: Millis,
}

/// Tokens are stored hashed, so that a backup signs nobody in.
fn stored_form(token: &str) -> String {
    blake3::hash(token.as_bytes()).to_hex().to_string()
}

/// It covers the salted hash too, so that a reset undoes it.
fn quick_hash(account: &Account, password: &str) -> blake3::Hash {
    let salted = account.password.as_deref().unwrap_or_default();
    blake3::keyed_hash(blake3::hash(salted.as_bytes()).as_bytes(), password.as_bytes())
}

/// Where a request comes from.
#[derive(Clone)]
pub struct Client {
    /// As a proxy of ours states it, or else `peer`.
    pub address: IpAddr,
    pub peer: IpAddr,
    /// What its browser was given when it signed in before.
    pub devices: Vec<String>,
}

impl Account {
    /// Marks a browser that has signed in to this account.
    pub fn device_token(&self) -> String {
        self.key("device")[..24].to_owned()
    }
}

/// Slows the guessing of passwords, without letting a guesser lock the owner out.
pub(super) struct Guesses {
    /// A browser that has signed in before has a throttle apart from any address.
    by_address: Throttle<(String, Option<IpAddr>)>,
    /// In case a proxy passes on whatever address its clients claim.
    by_proxy: Throttle<(String, IpAddr)>,
}

impl Default for Guesses {
    fn default() -> Self {
        Self {
            by_address: Throttle::new("wrong passwords", 10, 30),
            by_proxy: Throttle::new("wrong passwords", 100, 3),
        }
    }
}

impl Accounts {
    /// Runs `check` as one guess, which is free if `check` returns true.
    fn guess(
        &self,
        username: &str,
        password: &str,
        client: &Client,
        check: impl FnOnce() -> bool,
    ) -> Result<(), Refusal> {
        if password::looks_generated(password) {
            check();
            return Ok(());
        }
        let name = text::shorten(&fold(username), limits::USERNAME);
        let is_known = self.named(username).is_some_and(|it| client.devices.contains(&it.device_token()));
        let own = (name.clone(), Some(client.address).filter(|_| !is_known));
        let shared = Some((name, client.peer)).filter(|_| !is_known && client.address != client.peer);
        self.guesses.by_address.take(own.clone())?;
        shared.iter().try_for_each(|key| self.guesses.by_proxy.take(key.clone()))?;
        if check() {
            self.guesses.by_address.give_back(&own);
            shared.iter().for_each(|key| self.guesses.by_proxy.give_back(key));
        }
        Ok(())
    }

    /// The account, if these credentials have been verified before. Quick, and throttled like a sign-in.
    pub fn recognise(
        &self,
        username: &str,
        password: &str,
        client: &Client,
    ) -> Result<Option<Account>, Refusal> {
        self.guess(username, password, client, || true)?;
        let is_verified =
            |it: &Account| self.known.read().verified.get(&it.id) == Some(&quick_hash(it, password));
        Ok(self.named(username).filter(|it| !it.disabled && is_verified(it)))
    }

    /// Slow, as it hashes the password.
    pub fn authenticate(&self, username: &str, password: &str, client: &Client) -> Result<Account> {
        let (account, mut right) = (self.named(username), false);
        self.guess(username, password, client, || {
            match account.as_ref().and_then(|account| account.password.as_deref()) {
                Some(hash) => right = password::matches(password, hash),
                // As slow as a real check, so that the time taken does not tell which usernames exist.
                None => drop(password::hash(password)),
            }
            right
        })?;
        let account = account.filter(|_| right).ok_or(Refusal::WrongPassword)?;
        if account.disabled {
            return Err(Refusal::Forbidden("this account is disabled; ask an admin".into()).into());
        }
        self.known.write().verified.insert(account.id, quick_hash(&account, password));
        Ok(account)
    }

    /// Returns the token of a new session.
    pub(in crate::contest) fn open_session(&self, account: AccountId) -> Result<String> {
        let mut secret = [0; 32];
        getrandom::fill(&mut secret)?;
        let token = blake3::Hash::from_bytes(secret).to_hex().to_string();
        let session = Session { account, expires: now() + SESSION_LIFE };
        let database = self.store.write();
        // Its id may be given to another account once it is deleted.
        self.get(account).ok_or(Refusal::WrongPassword)?;
        // With a full disk people must still get in, the admin above all.
        if let Err(cause) = database.add_session(&stored_form(&token), session) {
            tracing::warn!("a session will not outlast a restart: {cause:#}");
        }
        self.known.write().sessions.insert(stored_form(&token), session);
        Ok(token)
    }

    pub fn close_session(&self, token: &str) -> Result<()> {
        let database = self.store.write();
        self.known.write().sessions.remove(&stored_form(token));
        database.remove_session(&stored_form(token))
    }

    pub fn signed_in(&self, token: &str) -> Option<Account> {
        let known = self.known.read();
        let session = known.sessions.get(&stored_form(token)).filter(|session| session.expires > now())?;
        known.accounts.get(&session.account).filter(|account| !account.disabled).cloned()
    }
}
