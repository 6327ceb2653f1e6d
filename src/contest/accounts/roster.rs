//! The accounts file.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{ADMIN, Account, Accounts, HASHES_AT_ONCE, Role, checked_name, checked_username, look, password};
use crate::base::parallel::map_in_parallel;
use crate::files::table::Table;
use crate::files::text;

const COLUMNS: [&str; 4] = ["username", "password", "name", "role"];

struct Listed {
    account: Account,
    /// Blank until an admin issues one.
    password: String,
}

impl Accounts {
    /// Adds and updates the listed accounts. Passwords are slow to compare, so those of known accounts
    /// are looked at only if the file was `edited`.
    pub(in crate::contest) fn import(&self, path: &Path, edited: bool) -> Result<Vec<Account>> {
        let listed = parse(&Table::read(path, crate::files::text::UTF_8)?)
            .map_err(|cause| anyhow!("{}{cause}", path.display()))?;
        self.check_room_for(listed.iter().filter(|it| self.named(&it.account.username).is_none()).count())?;
        let accounts = map_in_parallel(&listed, HASHES_AT_ONCE, |it| {
            merge(it, self.named(&it.account.username), edited)
        });
        let mut accounts = accounts.into_iter().collect::<Result<Vec<_>>>()?;
        // A class may have two students of one name. Whoever had it first keeps it as it is.
        let mut taken: HashSet<String> = self.all().iter().map(|it| look(&it.name)).collect();
        for account in &mut accounts {
            let had_it = self.get(account.id).is_some_and(|old| look(&old.name) == look(&account.name));
            if !had_it && !taken.insert(look(&account.name)) {
                account.name = format!("{} ({})", account.name, account.username);
            }
        }
        self.save(&mut self.store.write(), accounts)
    }
}

fn merge(listed: &Listed, known: Option<Account>, edited: bool) -> Result<Account> {
    let mut account = known.unwrap_or_else(|| listed.account.clone());
    if listed.account.is_admin() && !account.is_admin() {
        // Whoever registered this username must not become an admin by it.
        (account.password, account.listed_password) = (None, None);
    }
    account.role = listed.account.role;
    if account.listed_name.as_ref() != Some(&listed.account.name) {
        (account.name, account.listed_name) =
            (listed.account.name.clone(), Some(listed.account.name.clone()));
    }
    let is_same = |hash: &String| !edited || password::matches(&listed.password, hash);
    if !listed.password.is_empty() && !account.listed_password.as_ref().is_some_and(is_same) {
        account.password = Some(password::hash(&listed.password)?);
        account.listed_password.clone_from(&account.password);
    }
    Ok(account)
}

/// An error starts with what follows the file's name.
fn parse(table: &Table) -> Result<Vec<Listed>> {
    let columns = COLUMNS.map(|name| table.column(&[name]));
    columns[0].with_context(|| {
        format!(": has no `username` column; start it with the row {}", COLUMNS.join(","))
    })?;
    let (mut listed, mut rows_by_username) = (Vec::new(), HashMap::new());
    for (number, row) in (2..).zip(&table.rows) {
        let cells = columns.map(|column| column.and_then(|at| row.get(at)).map_or("", |cell| cell.trim()));
        if cells == [""; 4] {
            continue;
        }
        let entry = parse_row(cells).map_err(|cause| anyhow!(", row {number}: {cause}"))?;
        let username = &entry.account.username;
        if let Some(earlier) = rows_by_username.insert(username.clone(), number) {
            bail!(", row {number}: `{username}` is in row {earlier} too; give each account its own username");
        }
        listed.push(entry);
    }
    Ok(listed)
}

fn parse_row(cells: [&str; 4]) -> Result<Listed> {
    let [username, password, name, role] = cells;
    let username = checked_username(username)?;
    let role = match role.to_lowercase().as_str() {
        "" | "team" => Role::Team,
        "admin" => Role::Admin,
        other => bail!("`{}` is not a role; write team or admin", text::printable_line(other)),
    };
    ensure!(
        username != ADMIN || role == Role::Admin,
        "`{ADMIN}` is kept for an admin; give it that role, or rename it"
    );
    let name = checked_name(name, &username)?;
    Ok(Listed { account: Account::new(username, name, role), password: password.to_owned() })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::{config, damaged};

    fn read(text: &str) -> Result<Vec<Listed>> {
        parse(&Table::parse(text)?)
    }

    #[test]
    fn a_bad_row_is_named() {
        for (rows, cause) in [
            ("ana,x,Ana,team\nANA,y,Other,team", "row 3: `ana` is in row 2 too"),
            ("ana,x,Ana,judge", "row 2: `judge` is not a role"),
            ("a:b,x,Ana,", "row 2: `a:b` cannot be a username"),
            ("admin,x,Ana,team", "row 2: `admin` is kept for an admin"),
        ] {
            let error = read(&format!("username,password,name,role\n{rows}")).err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_registered_username_that_is_listed_as_an_admin_loses_its_password() {
        let squatter =
            Account { password: Some("hash".into()), ..Account::new("coach".into(), "?".into(), Role::Team) };
        let listed = read("username,role\ncoach,admin").unwrap();
        assert!(!merge(&listed[0], Some(squatter), true).unwrap().has_password());
    }

    proptest! {
        #![proptest_config(config(1000))]
        #[test]
        fn a_damaged_file_is_refused_or_gives_usable_accounts(rows in damaged(&["ana,Ana Lee\nbo.l,\n"], &[",", ":", "\n"])) {
            for Listed { account, .. } in read(&format!("username,name\n{rows}")).unwrap_or_default() {
                prop_assert!(!account.name.is_empty() && !account.name.contains(char::is_control));
                prop_assert!(!account.username.contains(['/', ':', ' ']) && !account.username.starts_with('.'));
            }
        }
    }
}
