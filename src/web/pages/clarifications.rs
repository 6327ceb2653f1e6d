//! Questions to the jury, its answers, and announcements.

use std::collections::BTreeMap;

use askama::Template;
use axum::Extension;
use axum::extract::{Path, Query, State};
use serde::Deserialize;

use super::paging::Paging;
use super::{Frame, Posted, Visit, go_to, page, shown};
use crate::contest::scoreboard::Column;
use crate::contest::{Clarification, Round};
use crate::web::App;
use crate::web::failure::Reply;

/// A question with the answers that the visitor may see, or an announcement.
struct Thread<'a> {
    opening: &'a Clarification,
    /// Who asked, where the visitor may know.
    asker: Option<&'a str>,
    answers: Vec<&'a Clarification>,
}

#[derive(Template)]
#[template(path = "web/templates/clarifications.html")]
struct List<'a> {
    frame: Frame,
    round: &'a Round,
    columns: &'a [Column],
    threads: &'a [Thread<'a>],
    paging: Paging,
}

#[derive(Deserialize)]
pub struct View {
    page: Option<usize>,
}

pub async fn list(Extension(visitor): Visit, Query(view): Query<View>) -> Reply {
    let viewer = visitor.account.as_ref();
    viewer.inspect(|reader| visitor.contest.mark_read(reader.id));
    let frame = Frame::new(&visitor, "Clarifications");
    let state = visitor.contest.state();
    let (round, mut threads) = (&state.round, BTreeMap::new());
    for message in round.clarifications.values().filter(|it| round.shows_clarification(it, viewer)) {
        // An answer to everyone shows its question too, but not who asked.
        let question = message.reply_to.and_then(|id| round.clarifications.get(&id));
        let opening = question.unwrap_or(message);
        let asker =
            opening.from.filter(|_| round.shows_clarification(opening, viewer)).map(|id| state.name_of(id));
        let thread = threads.entry(opening.id).or_insert(Thread { opening, asker, answers: Vec::new() });
        thread.answers.extend(question.map(|_| message));
    }
    let mut threads: Vec<Thread> = threads.into_values().collect();
    threads.sort_by_key(|thread| {
        let waits_for_viewer =
            visitor.is_admin() && thread.opening.from.is_some() && thread.answers.is_empty();
        std::cmp::Reverse((waits_for_viewer, thread.answers.last().unwrap_or(&thread.opening).id))
    });
    let paging = Paging::new(view.page, threads.len(), String::new());
    let columns = if round.shows_problems(viewer) { &round.columns[..] } else { &[] };
    page(&List { frame, round, columns, threads: &threads[paging.range.clone()], paging })
}

pub async fn post(State(app): State<App>, Extension(visitor): Visit, Extension(fields): Posted) -> Reply {
    app.blocking(move |contest| {
        contest.post(visitor.signed_in()?, fields.given("problem"), fields.text("text"))
    })
    .await?;
    go_to("/clarifications")
}

pub async fn answer(State(app): State<App>, Extension(fields): Posted, Path(id): Path<i64>) -> Reply {
    app.blocking(move |contest| contest.answer(id, fields.text("text"), fields.text("to") == "everyone"))
        .await?;
    go_to("/clarifications")
}
