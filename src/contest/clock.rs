//! An admin's hand on the clock: start, move, end and reveal.

use std::sync::Arc;

use anyhow::Result;

use super::scoreboard::Moved;
use super::{
    AccountId, Config, Contest, MINUTE, Millis, Phase, Refusal, Round, Schedule, Site, Timing, editing,
    limits, now, participation,
};
use crate::files::text;

/// What other times would change.
pub struct Preview {
    pub schedule: Schedule,
    /// How many submissions begin to count, and how many cease to.
    pub gained: usize,
    pub lost: usize,
    /// How many verdicts come out of the freeze.
    pub unsealed: usize,
    pub moves: Vec<Moved>,
    /// The students whose grade changes, with the old and the new one.
    pub grades: Vec<(String, f64, f64)>,
}

pub(super) fn check(config: &Config, schedule: &Schedule) -> Result<(), Refusal> {
    Refusal::unless(!config.is_homework() || schedule.end.is_some(), "homework needs a deadline; give one")?;
    Refusal::unless(
        schedule.length().is_none_or(|it| it > 0),
        "the end is not after the start; correct one",
    )?;
    Refusal::unless(schedule.length() <= Some(limits::DURATION), "a contest may last at most ten years")?;
    let can_freeze = schedule.end.is_some() && !config.is_homework();
    Refusal::unless(can_freeze || schedule.planned_freeze.is_none(), "a freeze needs a contest with an end")
}

pub(super) fn check_unrevealed(config: &Config) -> Result<(), Refusal> {
    Refusal::unless(!config.reveal_has_begun(), "the reveal has begun, so the times cannot change")
}

fn reschedule(
    site: &Site,
    contest: &Contest,
    change: impl FnOnce(Schedule, Millis) -> Result<Schedule, Refusal>,
) -> Result<()> {
    editing::change(site, contest, |_, config| {
        check_unrevealed(config)?;
        config.schedule = change(config.schedule, now())?;
        check(config, &config.schedule)
    })
}

pub fn start_now(site: &Site, contest: &Contest) -> Result<()> {
    let is_homework = contest.config().is_homework();
    reschedule(site, contest, |schedule, now| {
        Refusal::unless(schedule.phase(now) == Phase::Waiting, "the contest has started already")?;
        Ok(if is_homework { Schedule { start: now, ..schedule } } else { schedule.started_at(now) })
    })
}

pub fn extend(site: &Site, contest: &Contest, minutes: i64) -> Result<()> {
    let fits = (1..=limits::DURATION / MINUTE).contains(&minutes);
    Refusal::unless(fits, "give at least one minute, and at most ten years in all")?;
    reschedule(site, contest, |schedule, now| Ok(schedule.extended(minutes * MINUTE, now)))
}

pub fn end_now(site: &Site, contest: &Contest) -> Result<()> {
    reschedule(site, contest, |schedule, now| {
        Refusal::unless(schedule.covers(now), "the contest is not running")?;
        Ok(schedule.ended_at(now))
    })
}

pub fn set_times(site: &Site, contest: &Contest, timing: Timing) -> Result<()> {
    reschedule(site, contest, |schedule, now| Ok(schedule.moved(timing, now)))
}

pub fn preview(site: &Site, contest: &Contest, timing: Timing) -> Result<Preview, Refusal> {
    let before = contest.state().round.clone();
    check_unrevealed(&before)?;
    let config = Config { schedule: before.schedule.moved(timing, now()), ..Config::clone(&before) };
    check(&config, &config.schedule)?;
    let entering = participation::entering_under(&before, &config, site);
    let mut after = Round { config: Arc::new(config), ..before.clone() };
    after.participants.extend(entering);
    let grade = |(student, name)| (name, before.grade(student).total(), after.grade(student).total());
    let is_homework = before.is_homework();
    Ok(Preview {
        schedule: after.schedule,
        gained: after.counted().filter(|it| !before.counts(it)).count(),
        lost: before.counted().filter(|it| !after.counts(it)).count(),
        unsealed: after
            .counted()
            .filter(|it| before.counts(it) && before.is_sealed(it) && !after.is_sealed(it))
            .count(),
        moves: if is_homework {
            Vec::new()
        } else {
            after.standings(true).moves_from(&before.standings(true))
        },
        grades: after.teams().filter(|_| is_homework).map(grade).filter(|(_, from, to)| from != to).collect(),
    })
}

/// Refuses to treat a result as final while a verdict is missing.
pub fn check_judged(round: &Round) -> Result<(), Refusal> {
    let waiting = round.pending();
    Refusal::unless(
        waiting == 0,
        format!(
            "the result is not final, with {} still pending; wait for the judging, or rejudge the errors",
            text::count(waiting, "submission")
        ),
    )
}

/// Opens one frozen cell, from the bottom of the board up. The step after the last one thaws the board.
pub fn reveal_next(site: &Site, contest: &Contest) -> Result<()> {
    reveal(site, contest, |round| {
        round.standings(false).next_sealed().map(|(team, column)| (team, column.id.clone()))
    })
}

pub fn reveal_all(site: &Site, contest: &Contest) -> Result<()> {
    reveal(site, contest, |_| None)
}

fn reveal(
    site: &Site,
    contest: &Contest,
    next: impl FnOnce(&Round) -> Option<(AccountId, String)>,
) -> Result<()> {
    editing::change(site, contest, |round, config| {
        Refusal::unless(
            config.is_over(),
            "the reveal waits for the end of the contest, and of any extra time",
        )?;
        Refusal::unless(config.schedule.is_frozen(now()), "the scoreboard is not frozen")?;
        check_judged(round)?;
        match next(round) {
            Some(cell) => config.revealed.push(cell),
            None => config.schedule.thawed = Some(now()),
        }
        Ok(())
    })
}
