//! Live updates. A WebSocket, unlike a long request, takes none of a browser's six connections to a host.
//!
//! A message is only the name of a topic. The page then fetches itself again, under the usual rules.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;

use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use tokio::sync::broadcast::{self, Receiver, Sender};
use tokio::time::{Instant, interval, sleep_until};

use super::App;
use super::visitor::Visitor;
use crate::contest::scoreboard::Standings;
use crate::contest::{Account, Audience, ContestId, Notice, Site, Topic};

const MOST_SOCKETS: usize = 10_000;
const BUFFER_BYTES: usize = 1024;
/// Proxies close a connection that is silent for a minute.
const PING_INTERVAL: Duration = Duration::from_secs(25);
const TICK: Duration = Duration::from_millis(100);
/// The pause between two notices of the board, for each page that will then fetch it.
const BOARD_PAUSE_PER_SOCKET: Duration = Duration::from_millis(4);
const LEAST_BOARD_PAUSE: Duration = Duration::from_millis(500);

pub struct Hub {
    notices: Sender<Notice>,
    /// For each contest that has open pages, their number and the board that they last heard of.
    watched: Mutex<HashMap<ContestId, (usize, Arc<Standings>)>>,
}

/// One open page.
struct Watcher {
    hub: Arc<Hub>,
    contest: ContestId,
    account: Option<Account>,
}

impl Hub {
    pub fn attached_to(site: &Site) -> Arc<Self> {
        let hub = Arc::new(Self { notices: broadcast::channel(4096).0, watched: Mutex::default() });
        let listener = Arc::clone(&hub);
        site.notifier.listen(move |notice| listener.send(notice));
        hub
    }

    fn board_pause(&self) -> Duration {
        LEAST_BOARD_PAUSE.max(BOARD_PAUSE_PER_SOCKET * self.notices.receiver_count() as u32)
    }

    fn send(&self, notice: Notice) {
        // It fails only when no page is open.
        let _ = self.notices.send(notice);
    }

    /// Announces each board of which what the public sees has changed.
    fn compare_boards(&self, site: &Site) {
        let watched = Vec::from_iter(self.watched.lock().keys().copied());
        // One that has left memory has not changed for long.
        for contest in watched.into_iter().filter_map(|id| site.contests.peek(id)) {
            let standings = contest.standings(false);
            let before = self
                .watched
                .lock()
                .get_mut(&contest.id)
                .map(|it| std::mem::replace(&mut it.1, Arc::clone(&standings)));
            if before.is_some_and(|before| !Arc::ptr_eq(&before, &standings) && before != standings) {
                self.send(Notice {
                    topic: Topic::Board,
                    audience: Audience::Everyone,
                    contest: Some(contest.id),
                });
            }
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let mut watched = self.hub.watched.lock();
        watched.entry(self.contest).and_modify(|(pages, _)| *pages -= 1);
        watched.retain(|_, (pages, _)| *pages > 0);
    }
}

pub async fn keep_time(app: App) {
    let (mut ticks, mut compared) = (interval(TICK), Instant::now());
    loop {
        ticks.tick().await;
        app.site.contests.tick();
        if compared.elapsed() >= app.live.board_pause() {
            app.live.compare_boards(&app.site);
            compared = Instant::now();
        }
    }
}

pub async fn connect(Extension(visitor): Extension<Visitor>, upgrade: WebSocketUpgrade) -> Response {
    let hub = Arc::clone(&visitor.app.live);
    if hub.notices.receiver_count() >= MOST_SOCKETS {
        return StatusCode::SERVICE_UNAVAILABLE.into_response();
    }
    let (notices, standings) = (hub.notices.subscribe(), visitor.contest.standings(false));
    hub.watched.lock().entry(visitor.contest.id).or_insert((0, standings)).0 += 1;
    let watcher = Watcher { hub, contest: visitor.contest.id, account: visitor.account };
    let upgrade =
        upgrade.read_buffer_size(BUFFER_BYTES).max_message_size(BUFFER_BYTES).max_frame_size(BUFFER_BYTES);
    upgrade.on_upgrade(move |socket| relay(socket, notices, watcher))
}

async fn relay(mut socket: WebSocket, mut notices: Receiver<Notice>, watcher: Watcher) {
    let mut pings = tokio::time::interval_at(Instant::now() + PING_INTERVAL, PING_INTERVAL);
    // Each page hears of the board at its own point in the pause, so that a room does not ask at once.
    let (point, mut board_due) = (f64::from(getrandom::u32().unwrap_or(0)) / f64::from(u32::MAX), None);
    loop {
        let message = tokio::select! {
            () = sleep_until(board_due.unwrap_or_else(Instant::now)), if board_due.is_some() => {
                board_due = None;
                Message::text(name_of(Topic::Board))
            }
            notice = notices.recv() => match notice {
                Ok(notice) if !watcher.hears(notice) => continue,
                Ok(Notice { topic: Topic::Board, .. }) => {
                    board_due.get_or_insert(Instant::now() + watcher.hub.board_pause().mul_f64(point));
                    continue;
                }
                Ok(notice) => Message::text(name_of(notice.topic)),
                // Too slow to keep up, so all of the page may be out of date.
                Err(_) => Message::text(name_of(Topic::Contest)),
            },
            _ = pings.tick() => Message::Ping(Default::default()),
            heard = socket.recv() => if matches!(heard, Some(Ok(_))) { continue } else { return },
        };
        if socket.send(message).await.is_err() {
            return;
        }
    }
}

impl Watcher {
    fn hears(&self, notice: Notice) -> bool {
        let is_for = |it: &Account| it.is_admin() || notice.audience == Audience::Account(it.id);
        notice.contest.is_none_or(|contest| contest == self.contest)
            && (notice.audience == Audience::Everyone || self.account.as_ref().is_some_and(is_for))
    }
}

fn name_of(topic: Topic) -> &'static str {
    match topic {
        Topic::Contest => "contest",
        Topic::Board => "board",
        Topic::Submissions => "submissions",
        Topic::Trial => "trial",
        Topic::Clarifications => "clarifications",
    }
}
