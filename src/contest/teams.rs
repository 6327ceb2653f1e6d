//! Changes to accounts that contests must follow.

use anyhow::Result;

use super::{Account, AccountId, Client, Refusal, Site, Slip, now, participation};

/// Slow, as it hashes a password.
pub fn register(site: &Site, username: &str, name: &str, password: &str, client: &Client) -> Result<Account> {
    if !site.has_registration() {
        return Err(Refusal::Forbidden("registration is closed; ask an admin for an account".into()).into());
    }
    site.accounts.register(username, name, password, client)
}

/// Returns the token of a new session. A team that signs in joins the current contest.
pub fn sign_in(site: &Site, account: &Account) -> Result<String> {
    if let Err(cause) = join_current(site, std::slice::from_ref(account)) {
        tracing::warn!("{} is not on the scoreboard yet: {cause:#}", account.username);
    }
    site.accounts.open_session(account.id)
}

fn join_current(site: &Site, accounts: &[Account]) -> Result<()> {
    let contest = site.current()?;
    if contest.config().is_homework() && contest.config().origin.accounts_saved.is_some() {
        // Its accounts file lists the class.
        return Ok(());
    }
    participation::enter(&mut site.store.write(), &contest, accounts, now())
}

/// Makes a team for each line that is not blank.
pub fn add(site: &Site, names: &str) -> Result<Vec<Slip>> {
    let (accounts, slips) = site.accounts.add_teams(names)?;
    // The passwords are shown only once, so nothing may fail now.
    if let Err(cause) = join_current(site, &accounts) {
        tracing::warn!("the new teams are not on the scoreboard yet: {cause:#}");
    }
    Ok(slips)
}

pub fn rename(site: &Site, id: AccountId, name: &str) -> Result<()> {
    participation::follow_accounts(site, &[site.accounts.rename(id, name)?], false)
}

pub fn set_disabled(site: &Site, id: AccountId, disabled: bool) -> Result<()> {
    participation::follow_accounts(site, &[site.accounts.set_disabled(id, disabled)?], true)
}

/// Deletes a team that has sent nothing.
pub fn delete(site: &Site, id: AccountId) -> Result<()> {
    site.contests.without_loading(|| {
        let mut database = site.store.write();
        site.accounts.delete(&mut database, id)?;
        for contest in site.contests.loaded() {
            contest.update(|state| {
                state.read_marks.remove(&id);
                if state.round.participants.remove(&id).is_some() {
                    state.record(super::Change::Deleted(id));
                }
            });
        }
        site.trials.forget(id);
        Ok(())
    })
}
