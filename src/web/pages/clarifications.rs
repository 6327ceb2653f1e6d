//! Questions to the jury, its answers, and announcements.

use std::collections::BTreeMap;

use askama::Template;

use super::paging::Paging;
use super::{Frame, go_within, page, shown};
use crate::contest::{Clarification, Column, Round, clarifications};
use crate::web::failure::Reply;
use crate::web::visitor::Visitor;

/// A question with the answers that the visitor may see, or an announcement.
struct Thread<'a> {
    opening: &'a Clarification,
    /// Who asked, where the visitor may know.
    asker: Option<String>,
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

pub fn list(visitor: &Visitor) -> Reply {
    let viewer = visitor.account.as_ref();
    viewer.inspect(|reader| clarifications::mark_read(visitor.site(), &visitor.contest, reader));
    let frame = Frame::new(visitor, "Clarifications");
    let state = visitor.contest.state();
    let (round, mut threads) = (&state.round, BTreeMap::new());
    for message in round.clarifications.values().filter(|it| round.shows_clarification(it, viewer)) {
        // An answer to everyone shows its question too, but not who asked.
        let question = message.reply_to.and_then(|id| round.clarifications.get(&id));
        let opening = question.unwrap_or(message);
        let asker = opening
            .from
            .filter(|_| round.shows_clarification(opening, viewer))
            .map(|id| visitor.site().accounts.name_of(id));
        let thread = threads.entry(opening.id).or_insert(Thread { opening, asker, answers: Vec::new() });
        thread.answers.extend(question.map(|_| message));
    }
    let mut threads: Vec<Thread> = threads.into_values().collect();
    threads.sort_by_key(|thread| {
        let waits_for_viewer =
            visitor.is_admin() && thread.opening.from.is_some() && thread.answers.is_empty();
        std::cmp::Reverse((waits_for_viewer, thread.answers.last().unwrap_or(&thread.opening).id))
    });
    let paging = Paging::new(visitor, threads.len(), String::new());
    let columns = round.visible_columns(viewer);
    page(&List { frame, round, columns, threads: &threads[paging.range.clone()], paging })
}

pub fn post(visitor: &Visitor) -> Reply {
    let form = &visitor.form;
    clarifications::post(
        visitor.site(),
        &visitor.contest,
        visitor.signed_in()?,
        form.given("problem"),
        form.text("text"),
    )?;
    go_within(visitor, "/clarifications")
}

pub fn answer(visitor: &Visitor) -> Reply {
    let form = &visitor.form;
    clarifications::answer(
        visitor.site(),
        &visitor.contest,
        visitor.id()?,
        form.text("text"),
        form.text("to") == "everyone",
    )?;
    go_within(visitor, "/clarifications")
}
