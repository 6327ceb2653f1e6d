//! Accounts, which outlive any one contest.

mod password;
mod roster;
mod sessions;

use std::collections::HashSet;
use std::net::IpAddr;

use anyhow::Result;

pub use sessions::{SESSION_LIFE, Session};

use super::store::Store;
use super::{Change, Contest, Millis, Phase, Refusal, free_name, limits, now, slug};
use crate::base::parallel::map_in_parallel;
use crate::files::text;

pub type AccountId = i64;

/// The account that the server makes where there is no admin.
const ADMIN: &str = "admin";
/// Each hash takes 46 MiB while it is computed.
const HASHES_AT_ONCE: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Team,
    Admin,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Account {
    pub id: AccountId,
    /// In lower case.
    pub username: String,
    pub name: String,
    pub role: Role,
    /// A disabled account cannot sign in, and is off the scoreboard.
    pub disabled: bool,
    pub(super) password: Option<String>,
    /// The hash of what the accounts file last gave, so that a reset outlasts a restart.
    pub(super) listed_password: Option<String>,
}

/// A new password, which is shown once and never stored.
pub struct Slip {
    pub name: String,
    pub username: String,
    pub password: String,
}

impl Account {
    pub(super) fn new(username: String, name: String, role: Role) -> Self {
        Self { id: 0, username, name, role, disabled: false, password: None, listed_password: None }
    }

    pub fn is_admin(&self) -> bool {
        self.role == Role::Admin
    }

    pub fn has_password(&self) -> bool {
        self.password.is_some()
    }
}

/// A username as it is stored: phones capitalise, and add a space.
fn fold(username: &str) -> String {
    username.trim().to_lowercase()
}

fn checked_username(typed: &str) -> Result<String, Refusal> {
    let username = fold(typed);
    let allowed = |c: char| c.is_alphanumeric() || "._-@+".contains(c);
    let fits = username.starts_with(char::is_alphanumeric)
        && username.chars().all(allowed)
        && username.chars().count() <= limits::USERNAME;
    let shown = text::printable_line(&text::shorten(typed, limits::USERNAME));
    let rule =
        format!("use up to {} letters, digits and . _ - @ +, with a letter or digit first", limits::USERNAME);
    Refusal::unless(fits, format!("`{shown}` cannot be a username; {rule}"))?;
    Ok(username)
}

/// A name on one line. A blank one becomes the username.
fn checked_name(typed: &str, username: &str) -> Result<String, Refusal> {
    let name = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    let too_long = format!("a name may have at most {} characters; shorten it", limits::NAME);
    Refusal::unless(name.chars().count() <= limits::NAME, too_long)?;
    Ok(if name.is_empty() { username.to_owned() } else { text::printable_line(&name) })
}

impl Contest {
    /// Slow, as it hashes a password.
    pub fn register(&self, username: &str, name: &str, password: &str, from: IpAddr) -> Result<Account> {
        if !self.plan.registration {
            return Err(Refusal::Forbidden(
                "registration is closed; ask the organiser for an account".into(),
            )
            .into());
        }
        let username = checked_username(username)?;
        let mut account = Account::new(username.clone(), checked_name(name, &username)?, Role::Team);
        let (least, most) = limits::PASSWORD.into_inner();
        let length_fits = limits::PASSWORD.contains(&password.chars().count());
        Refusal::unless(length_fits, format!("a password needs {least} to {most} characters"))?;
        self.throttles.registrations.take(from)?;
        account.password = Some(password::hash(password)?);
        let mut store = self.store();
        let free = username != ADMIN && self.state().account_named(&username).is_none();
        Refusal::unless(free, format!("the username `{username}` is taken; choose another, or sign in"))?;
        Ok(self.save_accounts(&mut store, vec![account], Some(now()))?.remove(0))
    }

    /// Makes a team for each line that is not blank.
    pub fn add_teams(&self, names: &str) -> Result<Vec<Slip>> {
        let mut taken: HashSet<String> =
            self.state().accounts.values().map(|it| it.username.clone()).collect();
        let mut accounts = Vec::new();
        for name in names.lines().filter(|name| !name.trim().is_empty()) {
            let stem = slug(name);
            let username = free_name(stem.trim_start_matches(['_', '-']), "team", |it| {
                it == ADMIN || taken.contains(it)
            });
            taken.insert(username.clone());
            self.check_room_for(accounts.len() + 1)?;
            accounts.push(Account::new(username, checked_name(name, "")?, Role::Team));
        }
        Refusal::unless(!accounts.is_empty(), "the list is empty; write one name on each line")?;
        self.issue_passwords(accounts, true)
    }

    pub fn reset_passwords(&self, ids: &[AccountId]) -> Result<Vec<Slip>> {
        let accounts: Vec<_> =
            self.state().accounts.values().filter(|it| ids.contains(&it.id)).cloned().collect();
        Refusal::unless(!accounts.is_empty(), "no account is chosen; tick at least one")?;
        self.issue_passwords(accounts, false)
    }

    /// Gives `admin` a new password if asked to, or if no admin could sign in.
    pub fn ensure_admin(&self, reset: bool) -> Result<Option<Slip>> {
        let state = self.state();
        if !reset && state.accounts.values().any(|it| it.is_admin() && it.has_password() && !it.disabled) {
            return Ok(None);
        }
        let existing = state.account_named(ADMIN).cloned();
        drop(state);
        let admin = existing.unwrap_or_else(|| Account::new(ADMIN.into(), "Admin".into(), Role::Admin));
        Ok(self.issue_passwords(vec![admin], false)?.pop())
    }

    pub fn set_disabled(&self, id: AccountId, disabled: bool) -> Result<()> {
        let mut store = self.store();
        let account = self.state().accounts.get(&id).cloned().ok_or(Refusal::Missing("account"))?;
        Refusal::unless(!account.is_admin(), "an admin cannot be disabled; give it a new password instead")?;
        self.save_accounts(&mut store, vec![Account { disabled, ..account }], None).map(drop)
    }

    fn issue_passwords(&self, mut accounts: Vec<Account>, enter: bool) -> Result<Vec<Slip>> {
        let fresh = map_in_parallel(&accounts, HASHES_AT_ONCE, |_| -> Result<_> {
            let password = password::generate()?;
            Ok((password::hash(&password)?, password))
        });
        let mut slips = Vec::new();
        for (account, fresh) in accounts.iter_mut().zip(fresh) {
            let (hash, password) = fresh?;
            account.password = Some(hash);
            slips.push(Slip { name: account.name.clone(), username: account.username.clone(), password });
        }
        let mut store = self.store();
        // Hashing takes a while, and someone may have registered meanwhile.
        let unchanged =
            |new: &Account| self.state().account_named(&new.username).is_none_or(|it| it.id == new.id);
        Refusal::unless(
            accounts.iter().all(unchanged),
            "one of these usernames has just been taken; try again",
        )?;
        self.save_accounts(&mut store, accounts, enter.then(now))?;
        Ok(slips)
    }

    /// Puts a team on the scoreboard, unless the contest had ended by `time`.
    pub(super) fn enter(&self, store: &mut Store, id: AccountId, time: Millis) -> Result<()> {
        let state = self.state();
        let absent =
            state.accounts.get(&id).filter(|it| !it.is_admin() && !state.round.entrants.contains(&id));
        let absent = absent.cloned();
        drop(state);
        absent.map_or(Ok(()), |account| self.save_accounts(store, vec![account], Some(time)).map(drop))
    }

    fn check_room_for(&self, more: usize) -> Result<(), Refusal> {
        let fits = self.state().accounts.len() + more <= limits::ACCOUNTS;
        Refusal::unless(
            fits,
            format!("a server holds at most {} accounts; use another --data", limits::ACCOUNTS),
        )
    }

    /// The teams enter the contest if `entering_at` is before its end.
    fn save_accounts(
        &self,
        store: &mut Store,
        mut accounts: Vec<Account>,
        entering_at: Option<Millis>,
    ) -> Result<Vec<Account>> {
        self.check_room_for(accounts.iter().filter(|account| account.id == 0).count())?;
        let entering = {
            let round = &self.state().round;
            entering_at.filter(|&time| round.schedule.phase(time) != Phase::Ended).map(|_| round.id)
        };
        store.save_accounts(&mut accounts, entering)?;
        self.update(|state| {
            for account in &accounts {
                let before = state.accounts.insert(account.id, account.clone());
                if before.is_some_and(|before| before.password != account.password) {
                    state.sessions.retain(|_, session| session.account != account.id);
                }
                if entering.is_some() && !account.is_admin() {
                    state.round.entrants.insert(account.id);
                }
                state.record(Change::Team(account.id));
            }
        });
        Ok(accounts)
    }
}
