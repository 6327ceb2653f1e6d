//! A contest: its file, accounts, submissions, queue and scoreboard. All of it blocks, and none is HTTP.
//!
//! The database is the truth, and [`State`] is a copy of its small parts. A change is written to the
//! first and then to the second, under the store's lock, so that readers never wait for the disk.

mod accounts;
mod clarifications;
mod control;
mod export;
mod file;
mod judging;
mod languages;
pub mod limits;
mod open;
mod problems;
mod refusal;
mod round;
mod schedule;
pub mod scoreboard;
mod state;
mod store;
mod submissions;

use std::sync::{Arc, OnceLock};

pub use accounts::{Account, AccountId, Role, SESSION_LIFE, Slip};
pub use clarifications::Clarification;
pub use export::Sources;
pub use file::{Feedback, Plan, Scoring};
pub use judging::{Explanation, Load, Preview, Selection, Trial};
pub use languages::LanguageStatus;
pub use open::{Opening, Setup};
pub use problems::{ContestProblem, Translation};
pub use refusal::Refusal;
pub use round::{Attempt, AttemptResult, Rejudge, Round, Submitted};
pub use schedule::{MINUTE, Millis, Phase, Schedule, date, now};
pub use state::{Audience, Change, Notice, State, Topic};
pub use store::is_storage_fault;
pub use submissions::Detail;

use parking_lot::{Mutex, MutexGuard, RwLock, RwLockReadGuard};

use crate::judge::Judge;
use scoreboard::Standings;

/// With the revision of the state that it was computed from.
type CachedBoard = Option<(u64, Arc<Standings>)>;
type Listener = Box<dyn Fn(Notice) + Send + Sync>;

pub struct Contest {
    pub plan: Plan,
    pub judge: Judge,
    /// Where jobs run: here, and on any workers.
    pub machines: crate::queue::Queue,
    /// How many submissions this machine judges at once.
    pub workers: usize,
    /// Earlier contests in the same database, the newest first.
    pub past: Vec<PastContest>,
    seed: Option<String>,
    store: Mutex<store::Store>,
    state: RwLock<State>,
    /// The public's and the admins'.
    boards: Mutex<[CachedBoard; 2]>,
    languages: languages::Offer,
    queue: judging::Queue,
    throttles: limits::Throttles,
    listener: OnceLock<Listener>,
}

pub struct PastContest {
    pub slug: String,
    pub name: String,
    pub start: Millis,
    public: Arc<Standings>,
    complete: Arc<Standings>,
}

impl PastContest {
    pub fn standings(&self, for_admin: bool) -> &Arc<Standings> {
        if for_admin { &self.complete } else { &self.public }
    }
}

impl Contest {
    /// Do not call another method of the contest while holding this.
    pub fn state(&self) -> RwLockReadGuard<'_, State> {
        self.state.read()
    }

    fn store(&self) -> MutexGuard<'_, store::Store> {
        self.store.lock()
    }

    /// Changes the copy in memory, and then tells the listener what the change asked to tell.
    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.write();
        state.follow_clock();
        let result = change(&mut state);
        let notices = state.take_notices();
        drop(state);
        notices.into_iter().for_each(|notice| self.notify(notice));
        result
    }

    /// Names the one function that hears of every change.
    pub fn listen(&self, listener: impl Fn(Notice) + Send + Sync + 'static) {
        self.listener.get_or_init(|| Box::new(listener));
    }

    fn notify(&self, notice: Notice) {
        if let Some(listener) = self.listener.get() {
            listener(notice);
        }
    }

    /// Lets the contest notice that it has started, frozen or ended.
    pub fn tick(&self) {
        self.update(|_| ());
    }

    /// The scoreboard. Only an admin's sees through the freeze.
    pub fn standings(&self, for_admin: bool) -> Arc<Standings> {
        let mut boards = self.boards.lock();
        let state = self.state();
        let cached = &mut boards[usize::from(for_admin)];
        match cached {
            Some((revision, standings)) if *revision == state.revision() => Arc::clone(standings),
            _ => {
                let standings = Arc::new(state.round.standings(&state.accounts, for_admin));
                *cached = Some((state.revision(), Arc::clone(&standings)));
                standings
            }
        }
    }

    pub fn past_contest(&self, slug: &str) -> Result<&PastContest, Refusal> {
        self.past.iter().find(|past| past.slug == slug).ok_or(Refusal::Missing("contest"))
    }

    /// Fails if the database cannot be read.
    pub fn check_database(&self) -> anyhow::Result<()> {
        self.store().ping()
    }

    /// Leaves the database as one whole file, and lets nothing more be written before the process ends.
    pub fn close(&self) -> anyhow::Result<()> {
        std::mem::ManuallyDrop::new(self.store()).checkpoint()
    }

    /// Whether contestants are told why a submission failed.
    pub fn explains(&self) -> bool {
        self.plan.feedback == Feedback::Full || self.state().round.schedule.phase(now()) == Phase::Ended
    }
}

/// A name as an identifier that suits an address and the Contest API.
fn slug(name: &str) -> String {
    let lower = deunicode::deunicode(name).to_ascii_lowercase();
    let words: Vec<&str> = lower
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let mut slug = words.join("-");
    slug.truncate(30);
    slug.trim_end_matches('-').to_owned()
}

/// `stem`, or else the first of `stem-2`, `stem-3`… that is free. An empty stem becomes `fallback`.
fn free_name(stem: &str, fallback: &str, taken: impl Fn(&str) -> bool) -> String {
    let stem = if stem.is_empty() { fallback } else { stem };
    let (mut name, mut number) = (stem.to_owned(), 1);
    while taken(&name) {
        number += 1;
        name = format!("{stem}-{number}");
    }
    name
}
