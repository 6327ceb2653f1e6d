//! An admin's hand on the clock: start, extend, end and reveal.

use anyhow::Result;

use super::{AccountId, Contest, MINUTE, Millis, Phase, Refusal, Round, Schedule, limits, now};

impl Contest {
    pub fn start_now(&self) -> Result<()> {
        self.reschedule(|round, now| {
            Refusal::unless(round.schedule.phase(now) == Phase::Waiting, "the contest has started already")?;
            Ok(round.schedule.started_at(now))
        })
    }

    pub fn extend(&self, minutes: i64) -> Result<()> {
        self.reschedule(|round, now| {
            let extended = minutes.checked_mul(MINUTE).filter(|extra| (1..=limits::DURATION).contains(extra));
            let extended = extended.map(|extra| round.schedule.extended(extra, now));
            let untouched = round.revealed.is_empty() && round.schedule.thawed.is_none();
            Refusal::unless(untouched, "the reveal has begun, so the contest cannot go on")?;
            let length = |schedule: &Schedule| schedule.end.unwrap_or(schedule.start) - schedule.start;
            let extended = extended.filter(|schedule| length(schedule) <= limits::DURATION);
            extended.ok_or(Refusal::Invalid("give at least one minute, and at most ten years in all".into()))
        })
    }

    pub fn end_now(&self) -> Result<()> {
        self.reschedule(|round, now| {
            Refusal::unless(round.schedule.covers(now), "the contest is not running")?;
            Ok(round.schedule.ended_at(now))
        })
    }

    fn reschedule(&self, change: impl FnOnce(&Round, Millis) -> Result<Schedule, Refusal>) -> Result<()> {
        let store = self.store();
        let state = self.state();
        let (round, schedule) = (state.round.id, change(&state.round, now())?);
        let (reopens, revealed) = (state.round.schedule.has_ended(), state.round.revealed.clone());
        drop(state);
        store.save_schedule(round, schedule, &revealed)?;
        self.update(|state| {
            state.round.schedule = schedule;
            state.follow_clock();
            state.setup_changed();
            if reopens {
                // What was sent after the old end counts now.
                state.record_everything();
            }
        });
        Ok(())
    }

    /// Opens one frozen cell, from the bottom of the board up. The step after the last one thaws the board.
    pub fn reveal_next(&self) -> Result<()> {
        self.reveal(|| {
            let standings = self.standings(false);
            standings.next_sealed().map(|(team, column)| (team, column.id.clone()))
        })
    }

    pub fn reveal_all(&self) -> Result<()> {
        self.reveal(|| None)
    }

    fn reveal(&self, next: impl FnOnce() -> Option<(AccountId, String)>) -> Result<()> {
        let store = self.store();
        let state = self.state();
        let (round, before, mut revealed) =
            (state.round.id, state.round.schedule, state.round.revealed.clone());
        drop(state);
        Refusal::unless(before.has_ended(), "the reveal waits for the end of the contest")?;
        Refusal::unless(before.is_frozen(now()), "the scoreboard is not frozen")?;
        let cell = next();
        let schedule = Schedule { thawed: cell.is_none().then(now), ..before };
        revealed.extend(cell.clone());
        store.save_schedule(round, schedule, &revealed)?;
        self.update(|state| {
            (state.round.schedule, state.round.revealed) = (schedule, revealed);
            state.setup_changed();
            state.record_judgements(|it| {
                let opened = |(team, problem): &(_, String)| *team == it.account && *problem == it.problem;
                before.is_frozen(it.time) && cell.as_ref().is_none_or(opened)
            });
        });
        Ok(())
    }
}
