//! A contest's front page: its problems, and the way into a virtual contest.

use askama::Template;

use super::shown;
use super::standing::Standing;
use super::{Frame, go_within, grades, page};
use crate::contest::scoreboard::{Cell, points};
use crate::contest::{Column, Millis, Round, Scoring, now, participation};
use crate::web::failure::Reply;
use crate::web::visitor::Visitor;

#[derive(Template)]
#[template(path = "web/templates/problems.html")]
struct List<'a> {
    frame: Frame,
    round: &'a Round,
    /// The visitor's own.
    end: Option<Millis>,
    ended: bool,
    replaying: bool,
    has_replayed: bool,
    entries: Vec<Entry<'a>>,
    announcement: Option<&'a str>,
}

struct Entry<'a> {
    column: &'a Column,
    solvers: usize,
    standing: Standing,
}

pub fn limits_of(column: &Column) -> String {
    let limits = column
        .data
        .as_ref()
        .map(|it| format!("{} s · {} MiB", points(it.time_limit.as_secs_f64()), it.memory >> 20));
    limits.unwrap_or("Only its results are stored".into())
}

pub fn list(visitor: &Visitor) -> Reply {
    let (frame, standings) = (Frame::new(visitor, "Problems"), visitor.contest.standings(false));
    let state = visitor.contest.state();
    let (round, viewer) = (&state.round, visitor.account.as_ref());
    let account = viewer.map_or(0, |it| it.id);
    let replaying = round.running_replay(account).is_some();
    let replayed = viewer.filter(|_| replaying).and_then(|it| round.virtual_standings(it));
    let rows = &replayed.as_ref().unwrap_or(&standings).rows;
    let entry = |(at, column)| Entry {
        column,
        solvers: rows.iter().filter(|row| row.cells.get(at).is_some_and(|cell: &Cell| cell.solved)).count(),
        standing: Standing::new(round, account, column, replaying),
    };
    let mut announcements =
        round.clarifications.values().filter(|it| it.from.is_none() && it.reply_to.is_none());
    let end = round.end_for(account);
    page(&List {
        frame,
        round,
        end,
        ended: end.is_some_and(|end| end <= now()),
        replaying,
        has_replayed: round.replay(account).is_some(),
        entries: round.visible_columns(viewer).iter().enumerate().map(entry).collect(),
        announcement: announcements
            .rfind(|it| round.shows_clarification(it, viewer))
            .map(|it| it.text.as_str()),
    })
}

pub fn start_virtual(visitor: &Visitor) -> Reply {
    participation::start_virtual(visitor.site(), &visitor.contest, visitor.signed_in()?)?;
    go_within(visitor, "/")
}

pub fn end_virtual(visitor: &Visitor) -> Reply {
    participation::end_virtual(visitor.site(), &visitor.contest, visitor.signed_in()?)?;
    go_within(visitor, "/scoreboard?virtual")
}
