//! The admin's list of accounts, and password slips.

use askama::Template;
use axum::Extension;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, header};

use super::{Frame, Posted, Visit, go_to, page};
use crate::contest::{Account, AccountId, Slip};
use crate::files::natural_order;
use crate::web::App;
use crate::web::failure::Reply;

#[derive(Template)]
#[template(path = "web/templates/accounts.html")]
struct List<'a> {
    frame: Frame,
    accounts: Vec<&'a Account>,
}

impl List<'_> {
    fn some_lack_passwords(&self) -> bool {
        self.accounts.iter().any(|account| !account.has_password())
    }
}

#[derive(Template)]
#[template(path = "web/templates/slips.html")]
struct Slips {
    frame: Frame,
    slips: Vec<Slip>,
    /// Where to sign in; empty if all that is known of it is useless on another machine.
    address: String,
}

pub async fn list(Extension(visitor): Visit) -> Reply {
    let frame = Frame::new(&visitor, "Accounts");
    let state = visitor.contest.state();
    let mut accounts: Vec<&Account> = state.accounts.values().collect();
    accounts.sort_by(|a, b| natural_order(&a.username, &b.username));
    page(&List { frame, accounts })
}

fn slips(frame: Frame, slips: Vec<Slip>, app: &App, headers: &HeaderMap) -> Reply {
    let origin = headers.get(header::ORIGIN).and_then(|origin| origin.to_str().ok());
    let is_local =
        |origin: &&str| ["//localhost", "//127.", "//[::1]"].iter().any(|host| origin.contains(host));
    let address = origin.filter(|origin| !is_local(origin)).or(app.room_address.as_deref());
    page(&Slips { frame, slips, address: address.unwrap_or_default().to_owned() })
}

pub async fn add(
    State(app): State<App>,
    Extension(visitor): Visit,
    Extension(fields): Posted,
    headers: HeaderMap,
) -> Reply {
    let issued = app.blocking(move |contest| contest.add_teams(fields.text("names"))).await?;
    slips(Frame::new(&visitor, "Password slips"), issued, &app, &headers)
}

/// For the accounts that are ticked, or for all that have no password.
pub async fn reset(
    State(app): State<App>,
    Extension(visitor): Visit,
    Extension(fields): Posted,
    headers: HeaderMap,
) -> Reply {
    let ids: Vec<AccountId> = if fields.given("missing").is_some() {
        app.contest.state().accounts.values().filter(|it| !it.has_password()).map(|it| it.id).collect()
    } else {
        fields.all("account").filter_map(|id| id.parse().ok()).collect()
    };
    let issued = app.blocking(move |contest| contest.reset_passwords(&ids)).await?;
    slips(Frame::new(&visitor, "Password slips"), issued, &app, &headers)
}

pub async fn disable(State(app): State<App>, Path(id): Path<AccountId>) -> Reply {
    app.blocking(move |contest| contest.set_disabled(id, true)).await?;
    go_to("/admin/accounts")
}

pub async fn enable(State(app): State<App>, Path(id): Path<AccountId>) -> Reply {
    app.blocking(move |contest| contest.set_disabled(id, false)).await?;
    go_to("/admin/accounts")
}
