//! Beginning a rejudge, its preview, and applying or discarding it.

use askama::Template;
use axum::Extension;
use axum::extract::{Path, State};

use super::shown::Badge;
use super::submissions::Line;
use super::{Frame, Posted, Visit, go_to, page};
use crate::contest::{Preview, Refusal, Selection};
use crate::web::App;
use crate::web::failure::Reply;

#[derive(Template)]
#[template(path = "web/templates/rejudge.html")]
struct Page {
    frame: Frame,
    preview: Preview,
    /// Each changed submission, before and after.
    changes: Vec<(Line, Badge, Badge)>,
}

pub async fn begin(State(app): State<App>, Extension(fields): Posted) -> Reply {
    let selection = match (fields.given("submission"), fields.given("problem"), fields.text("all")) {
        (Some(_), _, _) => Selection::Submission(fields.number("submission")?),
        (_, Some(problem), _) => Selection::Problem(problem.to_owned()),
        (_, _, "errors") => Selection::JudgeErrors,
        (_, _, "contest") => Selection::Contest,
        _ => return Err(Refusal::Invalid("choose a submission, a problem or the contest".into()).into()),
    };
    let id = app.blocking(move |contest| contest.rejudge(&selection)).await?;
    go_to(&format!("/admin/rejudges/{id}"))
}

pub async fn show(Extension(visitor): Visit, Path(id): Path<i64>) -> Reply {
    let frame = Frame::new(&visitor, format!("Rejudge {id}"));
    let state = visitor.contest.state();
    let (preview, badge) = (state.preview(id)?, |outcome| Badge::of(outcome, state.round.scoring));
    let changes = preview.changes.iter().map(|change| {
        let line = Line::of(&visitor.contest, &state, &change.submitted);
        (line, badge(change.before.as_ref()), badge(Some(&change.after)))
    });
    let changes = changes.collect();
    page(&Page { frame, changes, preview })
}

pub async fn apply(State(app): State<App>, Path(id): Path<i64>) -> Reply {
    app.blocking(move |contest| contest.apply_rejudge(id)).await?;
    go_to(&format!("/admin/rejudges/{id}"))
}

pub async fn discard(State(app): State<App>, Path(id): Path<i64>) -> Reply {
    app.blocking(move |contest| contest.discard_rejudge(id)).await?;
    go_to("/admin")
}
