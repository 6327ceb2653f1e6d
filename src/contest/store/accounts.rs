//! Accounts and their sessions in the database.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use rusqlite::params;

use super::Store;
use crate::contest::accounts::Session;
use crate::contest::{Account, AccountId, Role, now};

impl Store {
    pub fn accounts(&self) -> Result<BTreeMap<AccountId, Account>> {
        let query = "SELECT id, username, name, admin, disabled, password, listed_password FROM accounts";
        self.select(query, [], |row| {
            let account = Account {
                id: row.get(0)?,
                username: row.get(1)?,
                name: row.get(2)?,
                role: if row.get(3)? { Role::Admin } else { Role::Team },
                disabled: row.get(4)?,
                password: row.get(5)?,
                listed_password: row.get(6)?,
            };
            Ok((account.id, account))
        })
    }

    /// Adds or changes accounts by their usernames, and sets their ids. A new password ends the
    /// account's sessions. The teams among them enter the contest `entering`.
    pub fn save_accounts(&mut self, accounts: &mut [Account], entering: Option<i64>) -> Result<()> {
        let transaction = self.database.transaction()?;
        for account in accounts {
            let Account { username, name, disabled, password, listed_password, .. } = &*account;
            transaction.execute(
                "DELETE FROM sessions WHERE account IN
                 (SELECT id FROM accounts WHERE username = ? AND password IS NOT ?)",
                params![username, password],
            )?;
            account.id = transaction.query_row(
                "INSERT INTO accounts (username, name, admin, disabled, password, listed_password)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (username) DO UPDATE
                 SET name = ?2, admin = ?3, disabled = ?4, password = ?5, listed_password = ?6 RETURNING id",
                params![username, name, account.is_admin(), disabled, password, listed_password],
                |row| row.get(0),
            )?;
            if let Some(contest) = entering.filter(|_| !account.is_admin()) {
                transaction.execute("INSERT OR IGNORE INTO entrants VALUES (?, ?)", [contest, account.id])?;
            }
        }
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
