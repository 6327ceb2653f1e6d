//! What a running contest keeps in memory, and the record of what changed in it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::accounts::Session;
use super::judging::Trial;
use super::{Account, AccountId, ContestProblem, Phase, Refusal, Round, now};

/// Tells open pages that part of them is out of date. It carries no data, and so can leak none.
#[derive(Clone, Copy, Debug)]
pub struct Notice {
    pub topic: Topic,
    pub audience: Audience,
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

/// An entry of the event feed. It names an object, which is looked up and filtered when it is sent.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    Setup,
    Team(AccountId),
    Submission(i64),
    Judgement { submission: i64, attempt: i64 },
    Clarification(i64),
}

pub struct State {
    pub round: Round,
    pub accounts: BTreeMap<AccountId, Account>,
    /// In the order of the round's columns.
    pub problems: Vec<Arc<ContestProblem>>,
    /// Each account's latest trial run.
    pub trials: HashMap<AccountId, Trial>,
    /// The newest clarification that each account has had on its screen.
    pub(super) read_up_to: HashMap<AccountId, i64>,
    /// By the hash of their token.
    pub(super) sessions: HashMap<String, Session>,
    /// A quick hash of each account's credentials as last verified, since API clients send them every time.
    pub(super) verified: HashMap<AccountId, blake3::Hash>,
    /// Stamped with microseconds rather than numbered, so that no gap betrays a hidden entry.
    changes: Vec<(i64, Change)>,
    notices: Vec<Notice>,
    phase: Phase,
}

impl State {
    pub(super) fn new(
        round: Round,
        accounts: BTreeMap<AccountId, Account>,
        problems: Vec<Arc<ContestProblem>>,
        sessions: HashMap<String, Session>,
    ) -> Self {
        let mut state = Self {
            phase: round.schedule.phase(now()),
            round,
            accounts,
            problems,
            sessions,
            trials: HashMap::new(),
            read_up_to: HashMap::new(),
            verified: HashMap::new(),
            changes: Vec::new(),
            notices: Vec::new(),
        };
        state.record_everything();
        state
    }

    /// Finds a problem by its id or its label, unless the viewer may not see problems yet.
    pub fn problem(&self, name: &str, viewer: Option<&Account>) -> Result<Arc<ContestProblem>, Refusal> {
        if !self.round.shows_problems(viewer) {
            return Err(Refusal::Forbidden("the contest has not started yet".into()));
        }
        let found = self.round.column(name).and_then(|column| self.problem_with_id(&column.id));
        found.ok_or(Refusal::Missing("problem"))
    }

    pub fn problem_with_id(&self, id: &str) -> Option<Arc<ContestProblem>> {
        self.problems.iter().find(|problem| problem.id == id).cloned()
    }

    pub fn account_named(&self, username: &str) -> Option<&Account> {
        self.accounts.values().find(|account| account.username == username)
    }

    pub fn name_of(&self, account: AccountId) -> &str {
        self.accounts.get(&account).map_or("", |account| &account.name)
    }

    /// Grows with every change that can touch the scoreboard.
    pub(super) fn revision(&self) -> u64 {
        self.changes.len() as u64
    }

    /// The changes after `stamp`. One from before a restart gives them all.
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
    pub(super) fn record_judgements(&mut self, chosen: impl Fn(&super::Submitted) -> bool) {
        let judged = self.round.submissions.values().filter(|it| chosen(it));
        let changes: Vec<_> = judged
            .filter_map(|it| Some(Change::Judgement { submission: it.id, attempt: it.current()?.id }))
            .collect();
        changes.into_iter().for_each(|change| self.record(change));
    }

    /// Records every object, each after those that it refers to.
    pub(super) fn record_everything(&mut self) {
        let round = &self.round;
        let teams = round.entrants.iter().copied().map(Change::Team);
        let submissions = round.submissions.keys().copied().map(Change::Submission);
        let clarifications = round.clarifications.keys().copied().map(Change::Clarification);
        let changes: Vec<_> =
            [Change::Setup].into_iter().chain(teams).chain(submissions).chain(clarifications).collect();
        changes.into_iter().for_each(|change| self.record(change));
        self.record_judgements(|_| true);
    }

    pub(super) fn tell(&mut self, topic: Topic, audience: Audience) {
        self.notices.push(Notice { topic, audience });
    }

    pub(super) fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    pub(super) fn setup_changed(&mut self) {
        self.record(Change::Setup);
        self.tell(Topic::Contest, Audience::Everyone);
    }

    pub(super) fn follow_clock(&mut self) {
        let phase = self.round.schedule.phase(now());
        match std::mem::replace(&mut self.phase, phase) {
            before if before == phase => return,
            Phase::Waiting => self.record_everything(),
            _ => {}
        }
        self.tell(Topic::Contest, Audience::Everyone);
    }
}
