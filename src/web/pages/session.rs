//! Registering, signing in and out, and changing one's password.

use askama::Template;
use axum::Extension;
use axum::response::{IntoResponse, Redirect};

use super::{Dressed, Frame, go_to, page, shown};
use crate::contest::{Account, limits, teams};
use crate::web::failure::{self, Failure, Reply};
use crate::web::fields::Fields;
use crate::web::visitor::Visitor;

#[derive(Template)]
#[template(path = "web/templates/session.html")]
struct Form<'a> {
    frame: Frame,
    registers: bool,
    next: &'a str,
    /// What was typed before, and why it was refused.
    typed: &'a Fields,
    complaint: String,
}

fn form_with(visitor: &Visitor, complaint: String) -> Reply {
    let registers = visitor.path == "/register" && visitor.site().has_registration();
    let frame = Frame::new(visitor, if registers { "Register" } else { "Sign in" });
    page(&Form { frame, registers, next: visitor.form.text("next"), typed: &visitor.form, complaint })
}

pub fn form(visitor: &Visitor) -> Reply {
    form_with(visitor, String::new())
}

pub fn register_form(visitor: &Visitor) -> Reply {
    if visitor.site().has_registration() { form(visitor) } else { go_to("/login") }
}

pub fn sign_in(visitor: &Visitor) -> Reply {
    let form = &visitor.form;
    welcome(
        visitor,
        visitor.site().accounts.authenticate(form.text("username"), form.text("password"), &visitor.client),
    )
}

pub fn register(visitor: &Visitor) -> Reply {
    let [username, name, password] = ["username", "name", "password"].map(|field| visitor.form.text(field));
    welcome(visitor, teams::register(visitor.site(), username, name, password, &visitor.client))
}

/// Opens a session, or else shows the form again.
fn welcome(visitor: &Visitor, account: anyhow::Result<Account>) -> Reply {
    let account = match account {
        Ok(account) => account,
        Err(refused) => {
            let again =
                |_, message: String| (Extension(Dressed), form_with(visitor, shown::sentence(&message)));
            return Ok(failure::dressed(Failure::from(refused).into_response(), again));
        }
    };
    let (next, home) = (visitor.form.text("next"), if account.is_admin() { "/admin" } else { "/" });
    new_session(visitor, &account, if is_own_path(next) { next } else { home })
}

fn new_session(visitor: &Visitor, account: &Account, destination: &str) -> Reply {
    let token = teams::sign_in(visitor.site(), account)?;
    Ok((visitor.session_cookies(account, &token), Redirect::to(destination)).into_response())
}

/// A link to the sign-in page must not be able to lead on to another site.
fn is_own_path(path: &str) -> bool {
    let plain = |c: char| c.is_ascii_alphanumeric() || "/-_.".contains(c);
    path.starts_with('/') && !path.starts_with("//") && path.chars().all(plain)
}

pub fn sign_out(visitor: &Visitor) -> Reply {
    visitor.site().accounts.close_session(&visitor.session)?;
    Ok((visitor.no_session_cookie(), Redirect::to("/")).into_response())
}

#[derive(Template)]
#[template(path = "web/templates/account.html")]
struct Own<'a> {
    frame: Frame,
    account: &'a Account,
    changed: bool,
}

pub fn account(visitor: &Visitor) -> Reply {
    page(&Own {
        frame: Frame::new(visitor, "Your account"),
        account: visitor.signed_in()?,
        changed: visitor.form.has("changed"),
    })
}

/// Every session ends, and this browser gets a new one.
pub fn change_password(visitor: &Visitor) -> Reply {
    let [old, new] = ["old", "new"].map(|field| visitor.form.text(field));
    let account = visitor.site().accounts.change_password(visitor.signed_in()?, old, new, &visitor.client)?;
    new_session(visitor, &account, "/account?changed")
}
