//! Signing in, by password and by session token.

use std::net::IpAddr;

use anyhow::Result;

use super::{Account, AccountId, fold, password};
use crate::contest::{Contest, MINUTE, Millis, Refusal, limits, now};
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

impl Contest {
    /// The account, if these credentials have been verified before. Quick, and throttled like a sign-in.
    pub fn recognise(
        &self,
        username: &str,
        password: &str,
        from: IpAddr,
    ) -> Result<Option<Account>, Refusal> {
        let (key, state) = (throttle_key(username, from), self.state());
        self.throttles.wrong_passwords.take(key.clone())?;
        self.throttles.wrong_passwords.give_back(&key);
        let known =
            |it: &&Account| !it.disabled && state.verified.get(&it.id) == Some(&quick_hash(it, password));
        Ok(state.account_named(&fold(username)).filter(known).cloned())
    }

    /// Slow, as it hashes the password.
    pub fn authenticate(&self, username: &str, password: &str, from: IpAddr) -> Result<Account> {
        let key = throttle_key(username, from);
        self.throttles.wrong_passwords.take(key.clone())?;
        let account = self.state().account_named(&fold(username)).cloned();
        let Some(hash) = account.as_ref().and_then(|account| account.password.as_deref()) else {
            // As slow as a real check, so that the time taken does not tell which usernames exist.
            password::hash(password)?;
            return Err(Refusal::WrongPassword.into());
        };
        let right = password::matches(password, hash);
        let account = account.filter(|_| right).ok_or(Refusal::WrongPassword)?;
        self.throttles.wrong_passwords.give_back(&key);
        if account.disabled {
            return Err(Refusal::Forbidden("this account is disabled; ask the organiser".into()).into());
        }
        self.update(|state| state.verified.insert(account.id, quick_hash(&account, password)));
        Ok(account)
    }

    /// Returns the token of a new session.
    pub fn open_session(&self, account: AccountId) -> Result<String> {
        let mut secret = [0; 32];
        getrandom::fill(&mut secret)?;
        let token = blake3::Hash::from_bytes(secret).to_hex().to_string();
        let session = Session { account, expires: now() + SESSION_LIFE };
        let mut store = self.store();
        // With a full disk people must still get in, the admin above all.
        let stored = store
            .add_session(&stored_form(&token), session)
            .and_then(|()| self.enter(&mut store, account, now()));
        if let Err(cause) = stored {
            tracing::warn!("a session will not outlast a restart: {cause:#}");
        }
        self.update(|state| state.sessions.insert(stored_form(&token), session));
        Ok(token)
    }

    pub fn close_session(&self, token: &str) -> Result<()> {
        let store = self.store();
        self.update(|state| state.sessions.remove(&stored_form(token)));
        store.remove_session(&stored_form(token))
    }

    pub fn signed_in(&self, token: &str) -> Option<Account> {
        let state = self.state();
        let session = state.sessions.get(&stored_form(token)).filter(|session| session.expires > now())?;
        state.accounts.get(&session.account).filter(|account| !account.disabled).cloned()
    }
}

fn throttle_key(username: &str, from: IpAddr) -> (String, IpAddr) {
    (text::shorten(&fold(username), limits::USERNAME), from)
}
