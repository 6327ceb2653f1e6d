//! The scoreboard: as a page, for a projector, and of a virtual contest.

use askama::Template;

use super::chart::Chart;
use super::paging::Paging;
use super::{Frame, go_within, page, shown};
use crate::contest::scoreboard::{Cell, Row, Standings, points};
use crate::contest::{AccountId, Schedule, Scoring, now};
use crate::web::failure::Reply;
use crate::web::visitor::Visitor;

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
    fn paged(standings: &'a Standings, paging: &Paging, marked: Option<AccountId>) -> Self {
        let shown = standings.rows.iter().enumerate();
        let rows = shown.filter(|(at, row)| paging.range.contains(at) || Some(row.team) == marked);
        Self { standings, rows: rows.map(|(_, row)| row).collect(), marked, links: true }
    }

    fn is_icpc(&self) -> bool {
        self.standings.scoring == Scoring::Icpc
    }

    /// Whether a verdict is missing for another reason than the freeze.
    fn awaits_verdicts(&self) -> bool {
        self.standings.rows.iter().flat_map(|row| &row.cells).any(|cell| cell.pending > 0 && !cell.sealed)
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
    over: bool,
    /// Whether this is the board of the visitor's virtual contest, and whether they have one at all.
    is_virtual: bool,
    has_virtual: bool,
    replaying: bool,
}

fn frozen_at(schedule: &Schedule) -> Option<String> {
    schedule
        .freeze
        .filter(|_| schedule.is_frozen(now()))
        .map(|freeze| shown::duration(freeze - schedule.start))
}

/// An admin too gets the public board unless they ask, since their screen may be on the wall.
pub fn show(visitor: &Visitor) -> Reply {
    let (config, account) = (visitor.contest.config(), visitor.account.as_ref());
    if config.is_homework() {
        return go_within(visitor, "/grades");
    }
    let (jury, schedule) = (visitor.form.has("jury") && visitor.is_admin(), config.schedule);
    let state = visitor.contest.state();
    let replay = account.and_then(|it| state.round.replay(it.id));
    let running = replay.clone().filter(|span| now() < span.end);
    let wants_virtual = !jury && (running.is_some() || visitor.form.has("virtual"));
    let replayed = account.filter(|_| wants_virtual).and_then(|it| state.round.virtual_standings(it));
    drop(state);
    let is_virtual = replayed.is_some();
    let standings = replayed.map_or_else(|| visitor.contest.standings(jury), Into::into);
    let query = if jury {
        "jury&"
    } else if is_virtual {
        "virtual&"
    } else {
        ""
    };
    let paging = Paging::new(visitor, standings.rows.len(), query.into());
    let board = Board::paged(&standings, &paging, account.map(|it| if is_virtual { -it.id } else { it.id }));
    let elapsed = match &running {
        Some(span) => now() - span.start,
        None => schedule.end.map_or(now(), |end| end.min(now())) - schedule.start,
    };
    let replayed_freeze =
        schedule.freeze.map(|freeze| freeze - schedule.start).filter(|&freeze| freeze <= elapsed);
    page(&Page {
        frame: Frame::new(visitor, "Scoreboard"),
        chart: Chart::of(&standings, board.marked, elapsed),
        board,
        paging,
        frozen_at: if running.is_some() {
            replayed_freeze.map(shown::duration)
        } else {
            frozen_at(&schedule)
        },
        jury,
        over: config.is_over() && running.is_none(),
        is_virtual,
        has_virtual: replay.is_some(),
        replaying: running.is_some(),
    })
}

#[derive(Template)]
#[template(path = "web/templates/projector.html")]
struct Projector<'a> {
    frame: Frame,
    board: Board<'a>,
    frozen_at: Option<String>,
    over: bool,
    revealing: bool,
}

pub fn projector(visitor: &Visitor) -> Reply {
    let (config, standings) = (visitor.contest.config(), visitor.contest.standings(false));
    if config.is_homework() {
        return go_within(visitor, "/grades");
    }
    let (frame, over) = (Frame::new(visitor, "Scoreboard"), config.is_over());
    let revealing = over && config.schedule.is_frozen(now());
    let marked = config.revealed.last().map(|(team, _)| *team).filter(|_| revealing);
    let board = Board { standings: &standings, rows: standings.rows.iter().collect(), marked, links: false };
    page(&Projector { frame, board, frozen_at: frozen_at(&config.schedule), over, revealing })
}
