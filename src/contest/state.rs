//! A contest that is in use, and the record of what changed in it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, RwLock, RwLockReadGuard};

use super::clarifications::ReadMark;
use super::scoreboard::Standings;
use super::{AccountId, Config, ContestId, Phase, Round, Scoring, Submitted, now};

/// Tells open pages that part of them is out of date. It carries no data, and so can leak none.
#[derive(Clone, Copy, Debug)]
pub struct Notice {
    pub topic: Topic,
    pub audience: Audience,
    /// Only the pages of this contest hear it.
    pub contest: Option<ContestId>,
}

#[derive(Clone, Copy, Debug)]
pub enum Topic {
    /// The schedule, the problems or the languages.
    Contest,
    Board,
    Submissions,
    Trial,
    Clarifications,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Audience {
    Everyone,
    Admins,
    /// This account, and the admins.
    Account(AccountId),
}

type Listener = Box<dyn Fn(Notice) + Send + Sync>;

#[derive(Clone, Default)]
pub struct Notifier(Arc<OnceLock<Listener>>);

impl Notifier {
    /// Names the one function that hears of every change.
    pub fn listen(&self, listener: impl Fn(Notice) + Send + Sync + 'static) {
        self.0.get_or_init(|| Box::new(listener));
    }

    /// Tells the pages of every contest.
    pub(super) fn tell(&self, topic: Topic, audience: Audience) {
        self.send(Notice { topic, audience, contest: None });
    }

    fn send(&self, notice: Notice) {
        if let Some(listener) = self.0.get() {
            listener(notice);
        }
    }
}

/// An entry of the event feed. It names an object, which is looked up and filtered when it is sent.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    Setup,
    Clock,
    Team(AccountId),
    /// A team that is gone.
    Deleted(AccountId),
    Submission(i64),
    Judgement {
        submission: i64,
        attempt: i64,
    },
    Clarification(i64),
}

/// With the revision of the state that it was computed from.
type CachedBoard = Option<(usize, Arc<Standings>)>;

pub struct Contest {
    pub id: ContestId,
    pub slug: String,
    /// The round's own, for those who may be holding the state.
    config: Mutex<Arc<Config>>,
    state: RwLock<State>,
    /// The public's and the admins'.
    boards: Mutex<[CachedBoard; 2]>,
    notifier: Notifier,
}

impl Contest {
    pub(super) fn new(round: Round, read_marks: HashMap<AccountId, ReadMark>, notifier: Notifier) -> Self {
        let config = Arc::clone(&round.config);
        let mut state =
            State { stage: stage(&config), round, read_marks, changes: Vec::new(), notices: Vec::new() };
        state.record_everything();
        let (id, slug) = (config.id, config.slug.clone());
        Self { id, slug, config: config.into(), state: state.into(), boards: Mutex::default(), notifier }
    }

    pub fn config(&self) -> Arc<Config> {
        Arc::clone(&self.config.lock())
    }

    /// While holding this, take neither the state again, nor the standings, nor the store's write lock.
    pub fn state(&self) -> RwLockReadGuard<'_, State> {
        self.state.read()
    }

    /// Changes the copy in memory, and then tells the listener what the change asked to tell.
    pub(super) fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.write();
        let result = change(&mut state);
        state.follow_clock();
        *self.config.lock() = Arc::clone(&state.round.config);
        let notices = std::mem::take(&mut state.notices);
        drop(state);
        notices.into_iter().for_each(|notice| self.notifier.send(notice));
        result
    }

    /// The scoreboard. Only an admin's sees through the freeze.
    pub fn standings(&self, for_admin: bool) -> Arc<Standings> {
        if self.state().is_behind_clock() {
            self.update(|_| ());
        }
        let mut boards = self.boards.lock();
        let state = self.state();
        let cached = &mut boards[usize::from(for_admin)];
        match cached {
            Some((revision, standings)) if *revision == state.changes.len() => Arc::clone(standings),
            _ => {
                let standings = Arc::new(state.round.standings(for_admin));
                *cached = Some((state.changes.len(), Arc::clone(&standings)));
                standings
            }
        }
    }
}

/// The phase, and whether the contest is over for everyone.
pub(super) type Stage = (Phase, bool);

pub(super) fn stage(config: &Config) -> Stage {
    (config.schedule.phase(now()), config.is_over())
}

pub struct State {
    pub round: Round,
    pub(super) read_marks: HashMap<AccountId, ReadMark>,
    /// Stamped with microseconds rather than numbered, so that no gap betrays a hidden entry.
    changes: Vec<(i64, Change)>,
    notices: Vec<Notice>,
    stage: Stage,
}

impl State {
    /// The changes after `stamp`. One from before the contest was last loaded gives them all.
    pub fn changes_since(&self, stamp: i64) -> &[(i64, Change)] {
        &self.changes[self.changes.partition_point(|&(at, _)| at <= stamp)..]
    }

    pub fn latest_stamp(&self) -> i64 {
        self.changes.last().map_or(0, |&(stamp, _)| stamp)
    }

    pub(super) fn record(&mut self, change: Change) {
        let stamp = jiff::Timestamp::now().as_microsecond().max(self.latest_stamp() + 1);
        self.changes.push((stamp, change));
    }

    /// Records the current judgement of each submission that `chosen` picks.
    pub(super) fn record_judgements(&mut self, chosen: impl Fn(&Submitted) -> bool) {
        let judged = self.round.submissions.values().filter(|it| chosen(it));
        let changes: Vec<_> = judged.filter_map(judgement_of).collect();
        changes.into_iter().for_each(|change| self.record(change));
    }

    /// Records that a submission has a new judgement, which takes the place of those `replaced`.
    pub(super) fn record_verdict(&mut self, submission: i64, replaced: impl IntoIterator<Item = i64>) {
        let (round, mut changes) = (&self.round, Vec::new());
        let submitted = &round.submissions[&submission];
        changes.extend(replaced.into_iter().map(|attempt| Change::Judgement { submission, attempt }));
        // The feed's IOI scores are running totals, so those of later submissions change too.
        let is_touched = |it: &&Submitted| {
            it.id == submission
                || round.scoring == Scoring::Ioi && it.id > submission && it.problem == submitted.problem
        };
        changes.extend(round.sent_by(submitted.account).filter(is_touched).filter_map(judgement_of));
        let sender = Audience::Account(submitted.account);
        changes.into_iter().for_each(|change| self.record(change));
        self.tell(Topic::Submissions, sender);
    }

    /// Records every object, each after those that it refers to.
    pub(super) fn record_everything(&mut self) {
        let round = &self.round;
        let teams = round.participants.keys().copied().map(Change::Team);
        let submissions = round.submissions.keys().copied().map(Change::Submission);
        let clarifications = round.clarifications.keys().copied().map(Change::Clarification);
        let changes: Vec<_> =
            [Change::Setup].into_iter().chain(teams).chain(submissions).chain(clarifications).collect();
        changes.into_iter().for_each(|change| self.record(change));
        self.record_judgements(|_| true);
    }

    /// Progress pages and the admin's queue show the submissions of every contest.
    pub(super) fn tell(&mut self, topic: Topic, audience: Audience) {
        let contest = Some(self.round.id).filter(|_| !matches!(topic, Topic::Submissions));
        self.notices.push(Notice { topic, audience, contest });
    }

    fn is_behind_clock(&self) -> bool {
        self.stage != stage(&self.round)
    }

    fn follow_clock(&mut self) {
        let stage = stage(&self.round);
        match std::mem::replace(&mut self.stage, stage) {
            before if before == stage => {}
            (Phase::Waiting, _) => self.record_everything(),
            _ => self.record(Change::Clock),
        }
    }
}

fn judgement_of(submitted: &Submitted) -> Option<Change> {
    Some(Change::Judgement { submission: submitted.id, attempt: submitted.current()?.id })
}
