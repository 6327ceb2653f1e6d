//! A form that is sent twice acts once, and gets the same answer twice.
//!
//! Each form carries the number of its account's actions so far. So the same form from a page that was
//! loaded later is a new action.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes};
use axum::http::response::Parts;
use axum::response::Response;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::App;
use super::failure::Reply;
use crate::contest::AccountId;

/// Answers are kept only for a while, since slips hold passwords.
const KEPT_FOR: Duration = Duration::from_secs(30 * 60);
const KEPT_EACH: usize = 8;
const BODIES_AT_ONCE: usize = 4;

type Answer = Arc<tokio::sync::Mutex<Option<(Parts, Bytes)>>>;

pub struct Repeats {
    /// Tells this run's numbers from an earlier one's.
    run: String,
    accounts: Mutex<HashMap<AccountId, Actions>>,
}

struct Actions {
    done: u64,
    recent: VecDeque<(String, Instant, Answer)>,
    sending: Arc<Semaphore>,
}

impl Repeats {
    pub fn new() -> Self {
        Self { run: crate::files::random_name()[..8].to_owned(), accounts: Mutex::default() }
    }

    fn with<T>(&self, account: AccountId, look: impl FnOnce(&mut Actions) -> T) -> T {
        let new =
            || Actions { done: 0, recent: VecDeque::new(), sending: Semaphore::new(BODIES_AT_ONCE).into() };
        look(self.accounts.lock().entry(account).or_insert_with(new))
    }

    pub fn token(&self, account: AccountId) -> String {
        format!("{}-{}", self.run, self.with(account, |it| it.done))
    }

    /// Bodies are held in memory, so an account sends only a few at a time.
    pub async fn turn(&self, account: AccountId) -> Reply<OwnedSemaphorePermit> {
        Ok(self.with(account, |it| Arc::clone(&it.sending)).acquire_owned().await?)
    }
}

/// Does an action, unless one with this `digest` has succeeded. It goes on if the browser hangs up, as
/// one does on the second click.
pub async fn once(
    app: App,
    account: AccountId,
    digest: String,
    action: impl Future<Output = Response> + Send + 'static,
) -> Reply {
    let answer = app.repeats.with(account, |actions| {
        if let Some((.., answer)) = actions.recent.iter().find(|(known, ..)| *known == digest) {
            return Arc::clone(answer);
        }
        let answer = Answer::default();
        actions.recent.push_front((digest, Instant::now(), Arc::clone(&answer)));
        actions.recent.truncate(KEPT_EACH);
        answer
    });
    let task = tokio::spawn(async move {
        let mut answer = answer.lock().await;
        let (parts, body) = match answer.clone() {
            Some(earlier) => earlier,
            None => {
                let (mut parts, body) = action.await.into_parts();
                if parts.status.as_u16() >= 400 {
                    return Ok(Response::from_parts(parts, body));
                }
                app.repeats.with(account, |it| it.done += 1);
                parts.extensions.clear();
                answer.insert((parts, axum::body::to_bytes(body, usize::MAX).await?)).clone()
            }
        };
        Ok(Response::from_parts(parts, Body::from(body)))
    });
    task.await?
}

pub async fn forget_old(app: App) {
    loop {
        tokio::time::sleep(KEPT_FOR / 30).await;
        for actions in app.repeats.accounts.lock().values_mut() {
            actions.recent.retain(|(_, made, _)| made.elapsed() < KEPT_FOR);
        }
    }
}
