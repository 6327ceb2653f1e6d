//! Every address, grouped by who may use it.

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::{get, post};

use super::guards::{self, Access};
use super::pages::{
    accounts, admin, clarifications, downloads, problems, rejudges, scoreboard, session, submissions,
};
use super::{App, api, assets, live, monitoring};
use crate::contest::Refusal;

pub fn all(app: &App) -> Router {
    let allow = |access, routes: Router<App>| routes.route_layer(from_fn_with_state(access, guards::admit));
    let pages = allow(Access::Anyone, for_anyone())
        .merge(allow(Access::SignedIn, for_accounts()))
        .merge(allow(Access::Admin, for_admins()))
        .fallback(async || super::failure::Failure::from(Refusal::Missing("page")))
        .layer(from_fn_with_state(app.clone(), guards::identify));
    pages
        .merge(contest_api().layer(from_fn_with_state(app.clone(), api::identify)))
        // Outside both, which would dress its 503 as a page or as JSON.
        .route("/healthz", get(monitoring::health))
        .layer(from_fn(guards::shield))
        // `fields` reads every body, within limits of its own.
        .layer(DefaultBodyLimit::disable())
        .with_state(app.clone())
}

fn for_anyone() -> Router<App> {
    Router::new()
        .route("/", get(problems::list))
        .route("/assets/{name}", get(assets::serve))
        .route("/clarifications", get(clarifications::list))
        .route("/live", get(live::connect))
        .route("/login", get(session::sign_in_form).post(session::sign_in))
        .route("/past", get(scoreboard::past_list))
        .route("/past/{contest}", get(scoreboard::past))
        .route("/problems/{problem}", get(problems::show))
        .route("/problems/{problem}/files/{name}", get(downloads::problem_file))
        .route("/problems/{problem}/samples.zip", get(downloads::samples))
        .route("/problems/{problem}/attachments.zip", get(downloads::attachments))
        .route("/register", get(session::register_form).post(session::register))
        .route("/scoreboard", get(scoreboard::show))
        .route("/scoreboard/projector", get(scoreboard::projector))
}

fn for_accounts() -> Router<App> {
    Router::new()
        .route("/clarifications", post(clarifications::post))
        .route("/logout", post(session::sign_out))
        .route("/problems/{problem}/submit", post(problems::submit))
        .route("/problems/{problem}/try", post(problems::try_out))
        .route("/submissions", get(submissions::list))
        .route("/submissions/{id}", get(submissions::show))
        .route("/submissions/{id}/source", get(downloads::source))
        .route("/team/submission/{id}", get(submissions::from_client_link))
}

fn for_admins() -> Router<App> {
    Router::new()
        .route("/admin", get(admin::overview))
        .route("/admin/accounts", get(accounts::list).post(accounts::add))
        .route("/admin/accounts/reset", post(accounts::reset))
        .route("/admin/accounts/{id}/disable", post(accounts::disable))
        .route("/admin/accounts/{id}/enable", post(accounts::enable))
        .route("/admin/backup.db", get(downloads::backup))
        .route("/admin/clarifications/{id}/answer", post(clarifications::answer))
        .route("/admin/end", post(admin::end))
        .route("/admin/extend", post(admin::extend))
        .route("/admin/problems", post(admin::add_problem))
        .route("/admin/problems/{problem}/reload", post(admin::reload_problem))
        .route("/admin/rejudges", post(rejudges::begin))
        .route("/admin/rejudges/{id}", get(rejudges::show))
        .route("/admin/rejudges/{id}/apply", post(rejudges::apply))
        .route("/admin/rejudges/{id}/discard", post(rejudges::discard))
        .route("/admin/results.csv", get(downloads::results))
        .route("/admin/reveal", post(admin::reveal_next))
        .route("/admin/sources.zip", get(downloads::sources))
        .route("/admin/start", post(admin::start))
        .route("/admin/thaw", post(admin::reveal_all))
}

/// Each reply holds what its caller may see.
fn contest_api() -> Router<App> {
    Router::new()
        .route("/api", get(api::root))
        .route("/api/", get(api::root))
        .route("/api/contests", get(api::contests))
        .route("/api/contests/{contest}", get(api::contest))
        .route("/api/contests/{contest}/access", get(api::access))
        .route("/api/contests/{contest}/event-feed", get(api::feed::stream))
        .route("/api/contests/{contest}/scoreboard", get(api::scoreboard))
        .route("/api/contests/{contest}/state", get(api::state))
        .route("/api/contests/{contest}/{endpoint}", get(api::collections::list).post(api::posts::create))
        .route("/api/contests/{contest}/{endpoint}/{id}", get(api::collections::one))
        .route("/api/contests/{contest}/submissions/{id}/files", get(api::files))
        .route("/api/contests/{contest}/submissions/{id}/result", get(api::result))
        .route("/api/{*unknown}", get(api::unknown))
        .route("/metrics", get(monitoring::metrics))
}
