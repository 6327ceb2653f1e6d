//! Beginning a rejudge, its preview, and applying or discarding it.

use askama::Template;

use super::shown::Badge;
use super::submissions::Line;
use super::{Frame, go_within, page};
use crate::contest::Refusal;
use crate::contest::judging::rejudges::{self, Preview, Selection};
use crate::web::failure::Reply;
use crate::web::visitor::Visitor;

#[derive(Template)]
#[template(path = "web/templates/rejudge.html")]
struct Page {
    frame: Frame,
    preview: Preview,
    /// Each changed submission, before and after.
    changes: Vec<(Line, Badge, Badge)>,
}

pub fn begin(visitor: &Visitor) -> Reply {
    let form = &visitor.form;
    let selection = match (form.given("submission"), form.given("problem"), form.text("all")) {
        (Some(_), _, _) => Selection::Submission(form.number("submission")?),
        (_, Some(problem), _) => Selection::Problem(problem.to_owned()),
        (_, _, "errors") => Selection::JudgeErrors,
        (_, _, "contest") => Selection::Contest,
        _ => return Err(Refusal::Invalid("choose a submission, a problem or the contest".into()).into()),
    };
    let id = rejudges::begin(visitor.site(), &visitor.contest, &selection)?;
    go_within(visitor, &format!("/admin/rejudges/{id}"))
}

pub fn show(visitor: &Visitor) -> Reply {
    let id = visitor.id()?;
    let (frame, state) = (Frame::new(visitor, format!("Rejudge {id}")), visitor.contest.state());
    let (preview, badge) =
        (rejudges::preview(&state.round, id)?, |outcome| Badge::of(outcome, state.round.scoring));
    let changes = preview.changes.iter().map(|change| {
        let line = Line::of(visitor.site(), &state.round, &change.submitted);
        (line, badge(change.before.as_ref()), badge(Some(&change.after)))
    });
    let changes = changes.collect();
    page(&Page { frame, changes, preview })
}

pub fn apply(visitor: &Visitor) -> Reply {
    rejudges::apply(visitor.site(), &visitor.contest, visitor.id()?)?;
    go_within(visitor, &format!("/admin/rejudges/{}", visitor.id()?))
}

pub fn discard(visitor: &Visitor) -> Reply {
    rejudges::discard(visitor.site(), &visitor.contest, visitor.id()?)?;
    go_within(visitor, "/admin")
}
