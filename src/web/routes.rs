//! Every address, grouped by who may use it.

use axum::extract::DefaultBodyLimit;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::{self, MethodRouter};
use axum::{Extension, Router};

use super::failure::{Failure, Reply};
use super::guards::{self, Access};
use super::pages::{
    accounts, admin, clarifications, contests, downloads, grades, problem, problems, progress, rejudges,
    scoreboard, session, settings, submissions, times,
};
use super::visitor::Visitor;
use super::{App, api, assets, live, monitoring};
use crate::contest::Refusal;

pub fn all(app: &App) -> Router {
    let allow = |access, routes: Router<App>| routes.route_layer(from_fn_with_state(access, guards::admit));
    let pages = allow(Access::Door, door())
        .merge(allow(Access::Anyone, for_anyone()))
        .merge(allow(Access::SignedIn, for_accounts()))
        .merge(allow(Access::Admin, for_admins()))
        .fallback(async || Failure::from(Refusal::Missing("page")))
        .layer(from_fn_with_state(app.clone(), guards::identify));
    pages
        .merge(contest_api().layer(from_fn_with_state(app.clone(), api::identify)))
        // Outside both, which would dress its 503 as a page or as JSON.
        .route("/healthz", routing::get(monitoring::health))
        .layer(from_fn(guards::shield))
        // `fields` reads every body, within limits of its own.
        .layer(DefaultBodyLimit::disable())
        .with_state(app.clone())
}

type Handler = fn(&Visitor) -> Reply;

async fn blocking(handler: Handler, visitor: Visitor) -> Reply {
    tokio::task::spawn_blocking(move || handler(&visitor)).await?
}

fn get(handler: Handler) -> MethodRouter<App> {
    routing::get(move |Extension(visitor)| blocking(handler, visitor))
}

/// For a page that waits for nothing, and so needs no thread of its own.
fn get_at_once(handler: Handler) -> MethodRouter<App> {
    routing::get(move |Extension(visitor): Extension<Visitor>| async move { handler(&visitor) })
}

fn post(handler: Handler) -> MethodRouter<App> {
    routing::post(move |Extension(visitor)| blocking(handler, visitor))
}

fn post_password(handler: Handler) -> MethodRouter<App> {
    routing::post(move |Extension(visitor): Extension<Visitor>| async move {
        visitor.app.clone().hashing(visitor.client.address, move |_| Ok(handler(&visitor))).await?
    })
}

trait ContestRoutes {
    /// A page of any contest, and the same of the current one at its short address.
    fn per_contest(self, path: &str, methods: MethodRouter<App>) -> Self;
}

impl ContestRoutes for Router<App> {
    fn per_contest(self, path: &str, methods: MethodRouter<App>) -> Self {
        let long = format!("/contests/{{contest}}{path}");
        [path, &long].into_iter().fold(self, |router, path| Router::route(router, path, methods.clone()))
    }
}

fn door() -> Router<App> {
    Router::new()
        .route("/assets/{name}", routing::get(assets::serve))
        .route("/login", get_at_once(session::form).merge(post_password(session::sign_in)))
        .route("/register", get_at_once(session::register_form).merge(post_password(session::register)))
}

fn for_anyone() -> Router<App> {
    Router::new()
        .route("/archive", get(progress::archive))
        .route("/contests", get(contests::list))
        .route("/contests/{contest}", get_at_once(problems::list))
        .route("/past", get(contests::list))
        .route("/past/{contest}", get_at_once(scoreboard::show))
        .per_contest("/", get_at_once(problems::list))
        .per_contest("/clarifications", get(clarifications::list))
        .per_contest("/live", routing::get(live::connect))
        .per_contest("/problems/{problem}", get(problem::show))
        .per_contest("/problems/{problem}/files/{name}", get(downloads::problem_file))
        .per_contest("/problems/{problem}/samples.zip", get(downloads::samples))
        .per_contest("/problems/{problem}/attachments.zip", get(downloads::attachments))
        .per_contest("/scoreboard", get_at_once(scoreboard::show))
        .per_contest("/scoreboard/projector", get_at_once(scoreboard::projector))
}

fn for_accounts() -> Router<App> {
    Router::new()
        .route("/account", get_at_once(session::account))
        .route("/account/password", post_password(session::change_password))
        .route("/logout", post(session::sign_out))
        .route("/progress", get(progress::of_student))
        .route("/team/submission/{id}", get_at_once(submissions::from_client_link))
        .per_contest("/clarifications", post(clarifications::post))
        .per_contest("/grades", get(grades::show))
        .per_contest("/problems/{problem}/submit", post(problem::submit))
        .per_contest("/problems/{problem}/try", post(problem::try_out))
        .per_contest("/submissions", get(submissions::list))
        .per_contest("/submissions/{id}", get(submissions::show))
        .per_contest("/submissions/{id}/source", get(downloads::source))
        .per_contest("/virtual", post(problems::start_virtual))
        .per_contest("/virtual/end", post(problems::end_virtual))
}

fn for_admins() -> Router<App> {
    Router::new()
        .route("/admin/access", post(accounts::set_access))
        .route("/admin/accounts", get(accounts::list).merge(post(accounts::add)))
        .route("/admin/accounts/reset", post(accounts::reset))
        .route("/admin/accounts/{id}", get(accounts::show))
        .route("/admin/accounts/{id}/delete", post(accounts::delete))
        .route("/admin/accounts/{id}/disable", post(accounts::disable))
        .route("/admin/accounts/{id}/enable", post(accounts::enable))
        .route("/admin/accounts/{id}/rename", post(accounts::rename))
        .route("/admin/backup.db", get(downloads::backup))
        .route("/admin/contests", get(settings::new_form).merge(post(settings::create)))
        .route("/admin/progress", get(progress::of_class))
        .per_contest("/admin", get(admin::overview))
        .per_contest("/admin/clarifications/{id}/answer", post(clarifications::answer))
        .per_contest("/admin/delete", post(settings::delete))
        .per_contest("/admin/end", post(admin::end))
        .per_contest("/admin/extend", post(admin::extend))
        .per_contest("/admin/extra", post(times::set_extra))
        .per_contest("/admin/problems", post(admin::add_problem))
        .per_contest("/admin/problems/{problem}/reload", post(admin::reload_problem))
        .per_contest("/admin/problems/{problem}/remove", post(admin::remove_problem))
        .per_contest("/admin/rejudges", post(rejudges::begin))
        .per_contest("/admin/rejudges/{id}", get(rejudges::show))
        .per_contest("/admin/rejudges/{id}/apply", post(rejudges::apply))
        .per_contest("/admin/rejudges/{id}/discard", post(rejudges::discard))
        .per_contest("/admin/results.csv", get(downloads::results))
        .per_contest("/admin/reveal", post(admin::reveal_next))
        .per_contest("/admin/settings", get(settings::form).merge(post(settings::save)))
        .per_contest("/admin/sources.zip", get(downloads::sources))
        .per_contest("/admin/start", post(admin::start))
        .per_contest("/admin/thaw", post(admin::reveal_all))
        .per_contest("/admin/times", get(times::form).merge(post(times::apply)))
}

/// Each reply holds what its caller may see.
fn contest_api() -> Router<App> {
    use routing::get;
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
