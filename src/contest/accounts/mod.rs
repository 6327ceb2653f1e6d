//! Accounts, which all contests share. Every request looks one up, so they are kept in memory.

mod names;
mod password;
mod roster;
mod sessions;
mod slips;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::net::IpAddr;
use std::sync::Arc;

use anyhow::Result;
use parking_lot::RwLock;

use names::{checked_name, checked_username, fold, look};
pub use sessions::{Client, SESSION_LIFE, Session};
pub use slips::Slip;

use super::limits::Throttle;
use super::store::{Database, Store};
use super::{Refusal, limits};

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
    /// What the accounts file last gave, so that a reset or a rename outlasts a restart.
    pub(super) listed_password: Option<String>,
    pub(super) listed_name: Option<String>,
    pub(super) secret: String,
}

impl Account {
    fn new(username: String, name: String, role: Role) -> Self {
        let (password, listed_password, listed_name) = (None, None, None);
        let secret = crate::files::random_name();
        Self { id: 0, username, name, role, disabled: false, password, listed_password, listed_name, secret }
    }

    pub fn is_admin(&self) -> bool {
        self.role == Role::Admin
    }

    pub fn has_password(&self) -> bool {
        self.password.is_some()
    }

    /// Changes with the password, and tells nothing of it.
    pub fn password_mark(&self) -> String {
        self.key(self.password.as_deref().unwrap_or_default())[..8].to_owned()
    }

    /// A key for one purpose, which only this account is given.
    pub fn key(&self, purpose: &str) -> String {
        blake3::keyed_hash(blake3::hash(self.secret.as_bytes()).as_bytes(), purpose.as_bytes())
            .to_hex()
            .to_string()
    }
}

#[derive(Default)]
struct Known {
    accounts: BTreeMap<AccountId, Account>,
    ids: HashMap<String, AccountId>,
    /// By the hash of their token.
    sessions: HashMap<String, Session>,
    /// A quick hash of each account's credentials as last verified, since API clients send them every time.
    verified: HashMap<AccountId, blake3::Hash>,
}

pub struct Accounts {
    store: Arc<Store>,
    known: RwLock<Known>,
    guesses: sessions::Guesses,
    /// Its burst is larger than any room, since a whole room may share one address.
    registrations: Throttle<IpAddr>,
}

impl Accounts {
    pub(super) fn open(store: Arc<Store>) -> Result<Self> {
        let database = store.write();
        let (accounts, sessions) = (database.accounts()?, database.sessions()?);
        drop(database);
        let ids = accounts.values().map(|it| (it.username.clone(), it.id)).collect();
        Ok(Self {
            store,
            known: RwLock::new(Known { accounts, ids, sessions, verified: HashMap::new() }),
            guesses: Default::default(),
            registrations: Throttle::new("new accounts", 2000, 5),
        })
    }

    pub fn all(&self) -> Vec<Account> {
        self.known.read().accounts.values().cloned().collect()
    }

    pub fn get(&self, id: AccountId) -> Option<Account> {
        self.known.read().accounts.get(&id).cloned()
    }

    pub fn name_of(&self, id: AccountId) -> String {
        self.known.read().accounts.get(&id).map(|it| it.name.clone()).unwrap_or_default()
    }

    pub fn named(&self, username: &str) -> Option<Account> {
        let known = self.known.read();
        known.accounts.get(known.ids.get(&fold(username))?).cloned()
    }

    /// The same form sent twice signs in to the account that the first made.
    pub(super) fn register(
        &self,
        username: &str,
        name: &str,
        password: &str,
        client: &Client,
    ) -> Result<Account> {
        let username = checked_username(username)?;
        let mut account = Account::new(username.clone(), checked_name(name, &username)?, Role::Team);
        check_password(password)?;
        if username != ADMIN && self.named(&username).is_none() {
            self.registrations.take(client.address)?;
            account.password = Some(password::hash(password)?);
            let mut database = self.store.write();
            if self.named(&username).is_none() {
                self.check_names(std::slice::from_ref(&account))?;
                return Ok(self.save(&mut database, vec![account])?.remove(0));
            }
        }
        let taken = format!("the username `{username}` is taken; choose another, or sign in");
        self.authenticate(&username, password, client).map_err(|_| Refusal::Invalid(taken).into())
    }

    /// Ends the account's sessions. Slow, as it hashes both passwords.
    pub fn change_password(
        &self,
        account: &Account,
        old: &str,
        new: &str,
        client: &Client,
    ) -> Result<Account> {
        check_password(new)?;
        self.authenticate(&account.username, old, client).map_err(|cause| match cause.downcast_ref() {
            Some(Refusal::WrongPassword) => {
                Refusal::Invalid("your current password is wrong; type it again".into()).into()
            }
            _ => cause,
        })?;
        let password = Some(password::hash(new)?);
        self.change(account.id, |account| Ok(Account { password, ..account }))
    }

    pub(super) fn set_disabled(&self, id: AccountId, disabled: bool) -> Result<Account> {
        self.change(id, |account| {
            Refusal::unless(
                !account.is_admin(),
                "an admin cannot be disabled; give it a new password instead",
            )?;
            Ok(Account { disabled, ..account })
        })
    }

    pub(super) fn rename(&self, id: AccountId, name: &str) -> Result<Account> {
        self.change(id, |account| {
            let renamed = Account { name: checked_name(name, &account.username)?, ..account };
            self.check_names(std::slice::from_ref(&renamed))?;
            Ok(renamed)
        })
    }

    pub(super) fn delete(&self, database: &mut Database, id: AccountId) -> Result<()> {
        let account = self.get(id).ok_or(Refusal::Missing("account"))?;
        Refusal::unless(!account.is_admin(), "an admin cannot be deleted")?;
        Refusal::unless(
            !database.has_sent(id)?,
            "this team has sent something, so it stays; disable it instead",
        )?;
        database.delete_account(id)?;
        let mut known = self.known.write();
        known.accounts.remove(&id);
        known.ids.remove(&account.username);
        known.verified.remove(&id);
        known.sessions.retain(|_, session| session.account != id);
        Ok(())
    }

    fn change(
        &self,
        id: AccountId,
        change: impl FnOnce(Account) -> Result<Account, Refusal>,
    ) -> Result<Account> {
        let mut database = self.store.write();
        let changed = change(self.get(id).ok_or(Refusal::Missing("account"))?)?;
        Ok(self.save(&mut database, vec![changed])?.remove(0))
    }

    /// Refuses a name that another account has, or another of these.
    fn check_names(&self, accounts: &[Account]) -> Result<(), Refusal> {
        let own: HashSet<AccountId> = accounts.iter().map(|it| it.id).collect();
        let known = self.known.read();
        let mut taken: HashSet<String> =
            known.accounts.values().filter(|it| !own.contains(&it.id)).map(|it| look(&it.name)).collect();
        accounts.iter().try_for_each(|it| {
            Refusal::unless(
                taken.insert(look(&it.name)),
                format!("the name `{}` is taken; add something to it", it.name),
            )
        })
    }

    fn check_room_for(&self, more: usize) -> Result<(), Refusal> {
        let fits = self.known.read().accounts.len() + more <= limits::ACCOUNTS;
        Refusal::unless(
            fits,
            format!("a site holds at most {} accounts; an admin can delete unused ones", limits::ACCOUNTS),
        )
    }

    fn save(&self, database: &mut Database, mut accounts: Vec<Account>) -> Result<Vec<Account>> {
        self.check_room_for(accounts.iter().filter(|account| account.id == 0).count())?;
        self.store.check_place()?;
        database.save_accounts(&mut accounts)?;
        let mut known = self.known.write();
        for account in &accounts {
            known.ids.insert(account.username.clone(), account.id);
            let before = known.accounts.insert(account.id, account.clone());
            if before.is_some_and(|before| before.password != account.password) {
                known.sessions.retain(|_, session| session.account != account.id);
            }
        }
        Ok(accounts)
    }
}

fn check_password(password: &str) -> Result<(), Refusal> {
    let (least, most) = limits::PASSWORD.into_inner();
    let fits = limits::PASSWORD.contains(&password.chars().count());
    Refusal::unless(fits, format!("a password needs {least} to {most} characters"))
}
