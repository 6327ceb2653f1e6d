//! Passwords that the server makes, for new teams and in place of lost ones.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use super::{ADMIN, Account, AccountId, Accounts, HASHES_AT_ONCE, Role, checked_name, password};
use crate::base::parallel::map_in_parallel;
use crate::contest::{Refusal, free_name, slug};

/// A new password, which is shown once and never stored.
pub struct Slip {
    pub name: String,
    pub username: String,
    pub password: String,
}

impl Accounts {
    pub(in crate::contest) fn add_teams(&self, names: &str) -> Result<(Vec<Account>, Vec<Slip>)> {
        let mut taken: HashSet<String> = self.known.read().ids.keys().cloned().collect();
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
        self.check_names(&accounts)?;
        self.issue_passwords(accounts)
    }

    /// Takes each account as the admin's page showed it. One whose password has changed since is refused,
    /// so that sending a form again voids no slips.
    pub fn reset_passwords(&self, chosen: &[(AccountId, Option<&str>)]) -> Result<Vec<Slip>> {
        let mut accounts = BTreeMap::new();
        for (account, mark) in chosen.iter().filter_map(|(id, mark)| Some((self.get(*id)?, mark))) {
            let is_same = mark.is_none_or(|mark| mark == account.password_mark());
            Refusal::unless(
                is_same,
                format!(
                    "`{}` has a new password already; to replace it, open the accounts again",
                    account.username
                ),
            )?;
            accounts.insert(account.id, account);
        }
        Refusal::unless(!accounts.is_empty(), "no account is chosen; tick at least one")?;
        Ok(self.issue_passwords(accounts.into_values().collect())?.1)
    }

    /// Gives `admin` a new password if asked to, or if no admin could sign in.
    pub fn ensure_admin(&self, reset: bool) -> Result<Option<Slip>> {
        let can_sign_in = |it: &Account| it.is_admin() && it.has_password() && !it.disabled;
        if !reset && self.known.read().accounts.values().any(can_sign_in) {
            return Ok(None);
        }
        let admin =
            self.named(ADMIN).unwrap_or_else(|| Account::new(ADMIN.into(), "Admin".into(), Role::Admin));
        Ok(self.issue_passwords(vec![admin])?.1.pop())
    }

    fn issue_passwords(&self, accounts: Vec<Account>) -> Result<(Vec<Account>, Vec<Slip>)> {
        let fresh = map_in_parallel(&accounts, HASHES_AT_ONCE, |_| -> Result<_> {
            let password = password::generate()?;
            Ok((password::hash(&password)?, password))
        });
        let mut database = self.store.write();
        let (mut changed, mut slips) = (Vec::new(), Vec::new());
        for (account, fresh) in accounts.into_iter().zip(fresh) {
            // Hashing takes a while.
            let is_unchanged = self.named(&account.username).map_or(account.id == 0, |now| now == account);
            Refusal::unless(
                is_unchanged,
                format!("`{}` has just been changed; try again", account.username),
            )?;
            let (hash, password) = fresh?;
            slips.push(Slip { name: account.name.clone(), username: account.username.clone(), password });
            changed.push(Account { password: Some(hash), ..account });
        }
        Ok((self.save(&mut database, changed)?, slips))
    }
}
