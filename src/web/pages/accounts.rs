//! The admin's list of accounts, who may get in, and password slips.

use askama::Template;

use super::{Frame, go_to, page};
use crate::contest::{Account, Refusal, Slip, teams};
use crate::files::natural_order;
use crate::web::failure::Reply;
use crate::web::visitor::Visitor;

#[derive(Template)]
#[template(path = "web/templates/accounts.html")]
struct List {
    frame: Frame,
    accounts: Vec<Account>,
    require_login: bool,
}

impl List {
    fn some_lack_passwords(&self) -> bool {
        self.accounts.iter().any(|account| !account.has_password())
    }
}

#[derive(Template)]
#[template(path = "web/templates/team.html")]
struct Team {
    frame: Frame,
    account: Account,
}

#[derive(Template)]
#[template(path = "web/templates/slips.html")]
struct Slips {
    frame: Frame,
    slips: Vec<Slip>,
    /// Where to sign in; empty if all that is known of it is useless on another machine.
    address: String,
}

pub fn list(visitor: &Visitor) -> Reply {
    let mut accounts = visitor.site().accounts.all();
    accounts.sort_by(|a, b| natural_order(&a.username, &b.username));
    page(&List {
        frame: Frame::new(visitor, "Accounts"),
        accounts,
        require_login: visitor.site().requires_login(),
    })
}

pub fn show(visitor: &Visitor) -> Reply {
    let account = visitor.site().accounts.get(visitor.id()?).ok_or(Refusal::Missing("account"))?;
    page(&Team { frame: Frame::new(visitor, &account.username), account })
}

fn slips(visitor: &Visitor, slips: Vec<Slip>) -> Reply {
    let is_local =
        |origin: &&String| ["//localhost", "//127.", "//[::1]"].iter().any(|host| origin.contains(host));
    let address =
        visitor.origin.as_ref().filter(|origin| !is_local(origin)).or(visitor.app.room_address.as_ref());
    page(&Slips {
        frame: Frame::new(visitor, "Password slips"),
        slips,
        address: address.cloned().unwrap_or_default(),
    })
}

pub fn add(visitor: &Visitor) -> Reply {
    slips(visitor, teams::add(visitor.site(), visitor.form.text("names"))?)
}

/// For the accounts that are ticked, or for all that have no password.
pub fn reset(visitor: &Visitor) -> Reply {
    let accounts = &visitor.site().accounts;
    let chosen: Vec<_> = if visitor.form.has("missing") {
        accounts.all().iter().filter(|it| !it.has_password()).map(|it| (it.id, None)).collect()
    } else {
        let ticked = visitor.form.all("account").map(|value| value.split(':'));
        ticked.filter_map(|mut parts| Some((parts.next()?.parse().ok()?, parts.next()))).collect()
    };
    slips(visitor, accounts.reset_passwords(&chosen)?)
}

pub fn disable(visitor: &Visitor) -> Reply {
    teams::set_disabled(visitor.site(), visitor.id()?, true)?;
    go_to("/admin/accounts")
}

pub fn enable(visitor: &Visitor) -> Reply {
    teams::set_disabled(visitor.site(), visitor.id()?, false)?;
    go_to("/admin/accounts")
}

pub fn rename(visitor: &Visitor) -> Reply {
    teams::rename(visitor.site(), visitor.id()?, visitor.form.text("name"))?;
    go_to("/admin/accounts")
}

pub fn delete(visitor: &Visitor) -> Reply {
    teams::delete(visitor.site(), visitor.id()?)?;
    go_to("/admin/accounts")
}

pub fn set_access(visitor: &Visitor) -> Reply {
    visitor.site().set_access(visitor.form.has("registration"), visitor.form.has("require_login"))?;
    go_to("/admin/accounts")
}
