//! One account's part in one contest: its name on the board, its extra time and its virtual contest.

use std::ops::Range;

use anyhow::Result;

use super::scoreboard::{self, Standings, Try};
use super::store::Database;
use super::{
    Account, AccountId, Audience, Change, Config, Contest, Millis, Refusal, Round, Site, Submitted, Topic,
    clock, editing, limits, now,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Participation {
    /// It follows the account's until the contest is over, as does `hidden`.
    pub name: String,
    pub hidden: bool,
    /// Whether it takes part in the contest itself.
    pub official: bool,
    /// Extra time, or an extension.
    pub extra: Millis,
    /// The start and end of its latest virtual contest.
    pub replay: Option<Range<Millis>>,
}

type Entry = (AccountId, Participation);

impl Participation {
    fn following(self, account: &Account) -> Self {
        Self { name: account.name.clone(), hidden: account.disabled || account.is_admin(), ..self }
    }
}

impl Round {
    /// An account's participation, or what it would begin as.
    fn participation(&self, account: &Account) -> Participation {
        self.participants
            .get(&account.id)
            .cloned()
            .unwrap_or_else(|| Participation::default().following(account))
    }

    fn entry(&self, account: &Account) -> Entry {
        (account.id, Participation { official: true, ..self.participation(account).following(account) })
    }

    pub fn can_be_replayed(&self) -> bool {
        self.is_over() && !self.is_homework()
    }

    pub fn replay(&self, account: AccountId) -> Option<Range<Millis>> {
        self.participants.get(&account)?.replay.clone().filter(|_| self.can_be_replayed())
    }

    pub fn running_replay(&self, account: AccountId) -> Option<Range<Millis>> {
        self.replay(account).filter(|span| now() < span.end)
    }

    pub fn is_virtual(&self, submitted: &Submitted) -> bool {
        self.replay(submitted.account).is_some_and(|span| span.contains(&submitted.time))
    }

    /// The original teams as they stood at this point of an account's virtual contest, freeze and all, and
    /// that account's own row. It has the negative of the account's id, which may be an original team's.
    pub fn virtual_standings(&self, account: &Account) -> Option<Standings> {
        let span = self.replay(account.id)?;
        let reached = self.running_replay(account.id).map(|_| self.schedule.start + now() - span.start);
        let original = self.counted().filter(|it| reached.is_none_or(|reached| it.time <= reached));
        let original = original.filter_map(|it| {
            let was_frozen =
                reached.is_some() && self.schedule.freeze.is_some_and(|freeze| it.time >= freeze);
            let sealed = was_frozen || self.is_sealed(it);
            Some(Try { sealed, outcome: it.outcome().filter(|_| !sealed), ..self.as_try(it)? })
        });
        let own = self.sent_by(account.id).filter(|it| span.contains(&it.time));
        let own = own.filter_map(|it| {
            Some(Try { team: -account.id, elapsed: it.time - span.start, ..self.as_try(it)? })
        });
        let teams = self.teams().chain([(-account.id, format!("{} (virtual)", account.name))]);
        Some(scoreboard::compute(self, self.columns.clone(), teams, original.chain(own).collect()))
    }
}

fn save(database: &mut Database, contest: &Contest, entries: Vec<Entry>) -> Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    database.save_participations(contest.id, &entries)?;
    contest.update(|state| {
        for (account, participation) in entries {
            state.round.participants.insert(account, participation);
            state.record(Change::Team(account));
        }
    });
    Ok(())
}

/// Puts teams on the scoreboard, unless the contest had ended by `time`.
pub(super) fn enter(
    database: &mut Database,
    contest: &Contest,
    accounts: &[Account],
    time: Millis,
) -> Result<()> {
    let state = contest.state();
    let round = &state.round;
    let is_open = round.is_homework() || round.schedule.end.is_none_or(|end| time < end);
    let absent = accounts.iter().filter(|it| is_open && !it.is_admin() && !round.takes_part(it.id));
    let entries = absent.map(|account| round.entry(account)).collect();
    drop(state);
    save(database, contest, entries)
}

/// The teams whose practice would count under other times, and so enter.
pub(super) fn entering_under(round: &Round, config: &Config, site: &Site) -> Vec<Entry> {
    let counts = |it: &Submitted| {
        config.schedule.covers(it.time) || config.is_homework() && it.time >= config.schedule.start
    };
    let absent = round.senders().filter(|&id| !round.takes_part(id) && round.sent_by(id).any(counts));
    let teams = absent.filter_map(|id| site.accounts.get(id)).filter(|it| !it.is_admin());
    teams.map(|account| round.entry(&account)).collect()
}

/// Carries changed accounts to the boards that are not finished, and `also_current` to the current one.
pub(super) fn follow_accounts(site: &Site, accounts: &[Account], also_current: bool) -> Result<()> {
    let current = site.current_id();
    for config in site.contests.all().iter().filter(|it| !it.is_over() || also_current && it.id == current) {
        let contest = site.contests.get(config.id)?;
        let mut database = site.store.write();
        let state = contest.state();
        let changed = accounts.iter().filter_map(|account| {
            let old = state.round.participants.get(&account.id)?;
            let mut new = old.clone().following(&site.accounts.get(account.id)?);
            if config.is_over() {
                new.name.clone_from(&old.name);
            }
            (new != *old).then_some((account.id, new))
        });
        let changed = changed.collect();
        drop(state);
        save(&mut database, &contest, changed)?;
    }
    Ok(())
}

/// Sets a team's extra time, or a student's extension, in place of any that it had.
pub fn set_extra_time(site: &Site, contest: &Contest, account: AccountId, extra: Millis) -> Result<()> {
    let account = site.accounts.get(account).filter(|it| !it.is_admin()).ok_or(Refusal::Missing("team"))?;
    Refusal::unless((0..=limits::DURATION).contains(&extra), "give at most ten years")?;
    // The contest's end grows first and shrinks last, so that it never comes before a team's.
    let set_overtime = |least: Millis| {
        editing::change(site, contest, |round, config| {
            clock::check_unrevealed(config)?;
            Refusal::unless(
                config.schedule.end.is_some(),
                "this contest has no end, so nobody needs more time",
            )?;
            config.schedule.overtime =
                round.participants.values().map(|it| it.extra).fold(least, Millis::max);
            Ok(())
        })
    };
    set_overtime(extra)?;
    let mut database = site.store.write();
    let old = contest.state().round.participation(&account);
    save(&mut database, contest, vec![(account.id, Participation { extra, official: true, ..old })])?;
    contest.update(|state| {
        let own = Vec::from_iter(state.round.sent_by(account.id).map(|it| it.id));
        own.into_iter().for_each(|id| state.record(Change::Submission(id)));
        state.record_judgements(|it| it.account == account.id);
    });
    drop(database);
    set_overtime(0)
}

/// Begins a virtual contest now. One that is running goes on.
pub fn start_virtual(site: &Site, contest: &Contest, account: &Account) -> Result<()> {
    set_replay(site, contest, account, |round, now| {
        let length = round.schedule.length().filter(|_| round.can_be_replayed());
        let length =
            length.ok_or(Refusal::Invalid("only a contest that has ended can be replayed".into()))?;
        round.columns.iter().try_for_each(|column| super::submissions::check_open(site, round, column))?;
        let extra = round.participants.get(&account.id).map_or(0, |it| it.extra);
        Ok(round.running_replay(account.id).unwrap_or(now..now + length + extra))
    })
}

pub fn end_virtual(site: &Site, contest: &Contest, account: &Account) -> Result<()> {
    set_replay(site, contest, account, |round, now| {
        let span =
            round.replay(account.id).ok_or(Refusal::Invalid("you have no virtual contest here".into()))?;
        Ok(span.start..span.end.min(now))
    })
}

fn set_replay(
    site: &Site,
    contest: &Contest,
    account: &Account,
    span: impl FnOnce(&Round, Millis) -> Result<Range<Millis>, Refusal>,
) -> Result<()> {
    let mut database = site.store.write();
    let state = contest.state();
    let new =
        Participation { replay: Some(span(&state.round, now())?), ..state.round.participation(account) };
    drop(state);
    save(&mut database, contest, vec![(account.id, new)])?;
    contest.update(|state| state.tell(Topic::Contest, Audience::Account(account.id)));
    Ok(())
}
