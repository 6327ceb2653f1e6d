//! The scoreboard: as a page, for a projector, and of earlier contests.

use askama::Template;
use axum::Extension;
use axum::extract::{Path, Query};
use serde::Deserialize;

use super::chart::Chart;
use super::paging::Paging;
use super::{Frame, Visit, page, shown};
use crate::contest::scoreboard::{Cell, Row, Standings, points};
use crate::contest::{AccountId, PastContest, Schedule, Scoring, now};
use crate::web::failure::Reply;
use crate::web::guards::Visitor;

/// The table itself.
struct Board<'a> {
    standings: &'a Standings,
    rows: Vec<&'a Row>,
    /// The visitor's own team, or the one that a reveal has just opened.
    marked: Option<AccountId>,
    /// Whether its problems have pages.
    links: bool,
}

/// How a cell looks.
struct Look {
    class: &'static str,
    main: String,
    aside: String,
    /// For those who cannot see its colour.
    words: &'static str,
}

impl<'a> Board<'a> {
    /// One page of rows, and the visitor's own wherever that is.
    fn paged(standings: &'a Standings, paging: &Paging, visitor: &Visitor) -> Self {
        let marked = visitor.account.as_ref().map(|account| account.id);
        let shown = standings.rows.iter().enumerate();
        let rows = shown.filter(|(at, row)| paging.range.contains(at) || Some(row.team) == marked);
        Self { standings, rows: rows.map(|(_, row)| row).collect(), marked, links: true }
    }

    fn is_icpc(&self) -> bool {
        self.standings.scoring == Scoring::Icpc
    }

    fn solvers(&self, column: usize) -> usize {
        self.standings.rows.iter().filter(|row| row.cells[column].solved).count()
    }

    fn look(&self, cell: &Cell) -> Option<Look> {
        let (class, words) = match cell {
            Cell { first: true, .. } => ("first", "solved first"),
            Cell { solved: true, .. } => ("solved", "solved"),
            Cell { pending: 1.., .. } => ("waits", "pending"),
            Cell { judged: 0, .. } => return None,
            _ if cell.score > 0.0 => ("partial", "partly solved"),
            _ => ("tried", "not solved"),
        };
        let main = match (self.is_icpc(), class) {
            (true, "first" | "solved") => cell.minute.to_string(),
            (true, "tried") => "✗".into(),
            (_, "waits") if cell.score == 0.0 => "?".into(),
            (_, "waits") => format!("{}?", points(cell.score)),
            _ => points(cell.score),
        };
        let aside = match (cell.judged, cell.pending) {
            (1, 0) | (0, 1) => "1 try".into(),
            (tries, 0) | (0, tries) => format!("{tries} tries"),
            (judged, pending) => format!("{judged} + {pending} tries"),
        };
        Some(Look { class, main, aside, words })
    }
}

#[derive(Template)]
#[template(path = "web/templates/scoreboard.html")]
struct Page<'a> {
    frame: Frame,
    board: Board<'a>,
    paging: Paging,
    chart: Option<Chart>,
    /// The contest time at which the board froze, while it is frozen.
    frozen_at: Option<String>,
    /// Whether this is an admin's view through the freeze.
    jury: bool,
    past: Option<&'a PastContest>,
}

#[derive(Deserialize)]
pub struct View {
    page: Option<usize>,
    jury: Option<String>,
}

fn frozen_at(schedule: &Schedule) -> Option<String> {
    schedule
        .freeze
        .filter(|_| schedule.is_frozen(now()))
        .map(|freeze| shown::duration(freeze - schedule.start))
}

/// An admin too gets the public board unless they ask, since their screen may be on the wall.
pub async fn show(Extension(visitor): Visit, Query(view): Query<View>) -> Reply {
    let jury = view.jury.is_some() && visitor.is_admin();
    let (standings, schedule) = (visitor.contest.standings(jury), visitor.contest.state().round.schedule);
    let paging =
        Paging::new(view.page, standings.rows.len(), if jury { "jury&".into() } else { String::new() });
    let board = Board::paged(&standings, &paging, &visitor);
    let elapsed = schedule.end.map_or(now(), |end| end.min(now())) - schedule.start;
    page(&Page {
        frame: Frame::new(&visitor, "Scoreboard"),
        chart: Chart::of(&standings, board.marked, elapsed),
        board,
        paging,
        frozen_at: frozen_at(&schedule),
        jury,
        past: None,
    })
}

pub async fn past(Extension(visitor): Visit, Path(slug): Path<String>, Query(view): Query<View>) -> Reply {
    let past = visitor.contest.past_contest(&slug)?;
    let standings = past.standings(visitor.is_admin());
    let paging = Paging::new(view.page, standings.rows.len(), String::new());
    let board = Board { links: false, ..Board::paged(standings, &paging, &visitor) };
    page(&Page {
        frame: Frame::new(&visitor, &past.name),
        chart: Chart::of(standings, board.marked, 0),
        board,
        paging,
        frozen_at: None,
        jury: false,
        past: Some(past),
    })
}

#[derive(Template)]
#[template(path = "web/templates/past.html")]
struct PastList<'a> {
    frame: Frame,
    contests: &'a [PastContest],
}

pub async fn past_list(Extension(visitor): Visit) -> Reply {
    page(&PastList { frame: Frame::new(&visitor, "Earlier contests"), contests: &visitor.contest.past })
}

#[derive(Template)]
#[template(path = "web/templates/projector.html")]
struct Projector<'a> {
    frame: Frame,
    board: Board<'a>,
    frozen_at: Option<String>,
    revealing: bool,
}

pub async fn projector(Extension(visitor): Visit) -> Reply {
    let (frame, standings) = (Frame::new(&visitor, "Scoreboard"), visitor.contest.standings(false));
    let state = visitor.contest.state();
    let (schedule, last_revealed) =
        (state.round.schedule, state.round.revealed.last().map(|(team, _)| *team));
    drop(state);
    let revealing = schedule.has_ended() && schedule.is_frozen(now());
    let marked = last_revealed.filter(|_| revealing);
    let board = Board { standings: &standings, rows: standings.rows.iter().collect(), marked, links: false };
    page(&Projector { frame, board, frozen_at: frozen_at(&schedule), revealing })
}
