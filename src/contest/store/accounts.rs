//! Accounts and their sessions in the database.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use rusqlite::params;

use super::Database;
use crate::contest::accounts::Session;
use crate::contest::{Account, AccountId, Role, now};

impl Database {
    pub fn accounts(&self) -> Result<BTreeMap<AccountId, Account>> {
        let query = "SELECT id, username, name, admin, disabled, password, listed_password, listed_name, secret FROM accounts";
        self.select(query, [], |row| {
            let account = Account {
                id: row.get(0)?,
                username: row.get(1)?,
                name: row.get(2)?,
                role: if row.get(3)? { Role::Admin } else { Role::Team },
                disabled: row.get(4)?,
                password: row.get(5)?,
                listed_password: row.get(6)?,
                listed_name: row.get(7)?,
                secret: row.get(8)?,
            };
            Ok((account.id, account))
        })
    }

    /// Adds or changes accounts by their usernames, and sets their ids. A new password ends the
    /// account's sessions.
    pub fn save_accounts(&mut self, accounts: &mut [Account]) -> Result<()> {
        let transaction = self.database.transaction()?;
        for account in accounts {
            let Account { username, name, disabled, password, listed_password, listed_name, secret, .. } =
                &*account;
            let end_sessions = "DELETE FROM sessions WHERE account IN
                                (SELECT id FROM accounts WHERE username = ? AND password IS NOT ?)";
            transaction.prepare_cached(end_sessions)?.execute(params![username, password])?;
            let save = "INSERT INTO accounts VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (username) DO UPDATE
                        SET name = ?2, admin = ?3, disabled = ?4, password = ?5, listed_password = ?6, listed_name = ?7
                        RETURNING id";
            let values = params![
                username,
                name,
                account.is_admin(),
                disabled,
                password,
                listed_password,
                listed_name,
                secret
            ];
            account.id = transaction.prepare_cached(save)?.query_row(values, |row| row.get(0))?;
        }
        Ok(transaction.commit()?)
    }

    pub fn has_sent(&self, account: AccountId) -> Result<bool> {
        let query = "SELECT EXISTS (SELECT 1 FROM submissions WHERE account = ?1)
                     OR EXISTS (SELECT 1 FROM clarifications WHERE sender = ?1)";
        Ok(self.database.query_row(query, [account], |row| row.get(0))?)
    }

    pub fn delete_account(&mut self, account: AccountId) -> Result<()> {
        let transaction = self.database.transaction()?;
        transaction.execute("DELETE FROM sessions WHERE account = ?", [account])?;
        transaction.execute("DELETE FROM accounts WHERE id = ?", [account])?;
        Ok(transaction.commit()?)
    }

    /// The sessions that have not expired. The others are dropped.
    pub fn sessions(&self) -> Result<HashMap<String, Session>> {
        self.database.execute("DELETE FROM sessions WHERE expires <= ?", [now()])?;
        self.select("SELECT token, account, expires FROM sessions", [], |row| {
            Ok((row.get(0)?, Session { account: row.get(1)?, expires: row.get(2)? }))
        })
    }

    pub fn add_session(&self, token: &str, session: Session) -> Result<()> {
        let values = params![token, session.account, session.expires];
        self.database.execute("INSERT INTO sessions VALUES (?, ?, ?)", values)?;
        Ok(())
    }

    pub fn remove_session(&self, token: &str) -> Result<()> {
        self.database.execute("DELETE FROM sessions WHERE token = ?", [token])?;
        Ok(())
    }
}
