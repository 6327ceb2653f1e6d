//! Live updates. A WebSocket, unlike a long request, takes none of a browser's six connections to a host.
//!
//! A message is only the name of a topic. The page then fetches itself again, under the usual rules.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tokio::sync::broadcast::{self, Receiver, Sender};
use tokio::time::{Instant, interval, sleep_until};

use super::App;
use super::guards::Visitor;
use crate::contest::{Audience, Contest, Notice, Topic};

const MOST_SOCKETS: usize = 10_000;
const BUFFER_BYTES: usize = 1024;
/// Proxies close a connection that is silent for a minute.
const PING_INTERVAL: Duration = Duration::from_secs(25);
const TICK: Duration = Duration::from_millis(100);
/// The pause between two notices of the board, for each page that will then fetch it.
const BOARD_PAUSE_PER_SOCKET: Duration = Duration::from_millis(4);
const LEAST_BOARD_PAUSE: Duration = Duration::from_millis(500);

pub struct Hub(Sender<Notice>);

impl Hub {
    pub fn attached_to(contest: &Contest) -> Arc<Self> {
        let hub = Arc::new(Self(broadcast::channel(4096).0));
        let listener = Arc::clone(&hub);
        contest.listen(move |notice| listener.send(notice));
        hub
    }

    fn board_pause(&self) -> Duration {
        LEAST_BOARD_PAUSE.max(BOARD_PAUSE_PER_SOCKET * self.0.receiver_count() as u32)
    }

    fn send(&self, notice: Notice) {
        // It fails only when no page is open.
        let _ = self.0.send(notice);
    }
}

/// Follows the clock, and announces the board when what the public sees of it has changed.
pub async fn keep_time(app: App) {
    let (mut ticks, mut announced, mut compared) =
        (interval(TICK), app.contest.standings(false), Instant::now());
    loop {
        ticks.tick().await;
        app.contest.tick();
        if compared.elapsed() >= app.live.board_pause() {
            let standings = app.contest.standings(false);
            if !Arc::ptr_eq(&standings, &announced) && standings != announced {
                app.live.send(Notice { topic: Topic::Board, audience: Audience::Everyone });
            }
            (announced, compared) = (standings, Instant::now());
        }
    }
}

pub async fn connect(
    State(app): State<App>,
    Extension(visitor): Extension<Visitor>,
    upgrade: WebSocketUpgrade,
) -> Response {
    if app.live.0.receiver_count() >= MOST_SOCKETS {
        return StatusCode::SERVICE_UNAVAILABLE.into_response();
    }
    let notices = app.live.0.subscribe();
    let upgrade =
        upgrade.read_buffer_size(BUFFER_BYTES).max_message_size(BUFFER_BYTES).max_frame_size(BUFFER_BYTES);
    upgrade.on_upgrade(move |socket| relay(socket, notices, app.live, visitor))
}

async fn relay(mut socket: WebSocket, mut notices: Receiver<Notice>, hub: Arc<Hub>, visitor: Visitor) {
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
                Ok(Notice { topic: Topic::Board, .. }) => {
                    board_due.get_or_insert(Instant::now() + hub.board_pause().mul_f64(point));
                    continue;
                }
                Ok(notice) if concerns(notice.audience, &visitor) => Message::text(name_of(notice.topic)),
                Ok(_) => continue,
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

fn concerns(audience: Audience, visitor: &Visitor) -> bool {
    let own = visitor.account.as_ref().map(|account| Audience::Account(account.id));
    audience == Audience::Everyone || visitor.is_admin() || own == Some(audience)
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
