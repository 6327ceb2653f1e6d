//! Which machines there are, and how many of their slots are taken.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::{Condvar, Mutex};

use super::machine::{Machine, VERSION};
use super::status::{Status, Tally};
use super::{Needs, Urgency, list};
use crate::files::text::printable_line;

/// More are ignored, so that a flood of announcements cannot fill the memory.
const MOST_WORKERS: usize = 10_000;
/// Every worker has answered a roll call by then.
const ROLL_CALL: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    SlotFreed,
    /// A machine came or went.
    Machines,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Place {
    Here,
    /// On any worker that has these languages.
    Away(Needs),
}

#[derive(Default)]
pub struct Slots {
    state: Mutex<State>,
    changed: Condvar,
    listener: OnceLock<Box<dyn Fn(Change) + Send + Sync>>,
}

#[derive(Default)]
struct State {
    own_slots: usize,
    /// `None` if there can be no workers, so that every job runs here.
    own: Option<Machine>,
    finding_own_toolchains: bool,
    /// With when each was last heard.
    workers: BTreeMap<String, (Machine, Instant)>,
    first_machine_came: Option<Instant>,
    taken: HashMap<(Place, Urgency), usize>,
    /// What has been reported as lacking since the machines last changed.
    lacking: BTreeSet<Needs>,
    here: Tally,
    away: Tally,
}

impl State {
    fn workers_with(&self, needs: &Needs) -> impl Iterator<Item = &Machine> {
        self.workers.values().map(|(worker, _)| worker).filter(|worker| worker.has(needs))
    }

    fn slots_here(&self, needs: &Needs) -> usize {
        if self.own.as_ref().is_none_or(|own| own.has(needs)) { self.own_slots } else { 0 }
    }

    fn slots_away(&self, needs: &Needs) -> usize {
        self.workers_with(needs).map(|worker| usize::from(worker.slots)).sum()
    }

    fn can_run(&self, needs: &Needs) -> bool {
        self.slots_here(needs) + self.slots_away(needs) > 0
    }

    /// The slots that count against a new job: spare jobs never count against an awaited one.
    fn in_the_way(&self, place: &Place, urgency: Urgency) -> usize {
        let taken = |urgency| self.taken.get(&(place.clone(), urgency)).copied().unwrap_or(0);
        taken(Urgency::Awaited) + if urgency == Urgency::Spare { taken(Urgency::Spare) } else { 0 }
    }

    fn try_take(&mut self, needs: &Needs, urgency: Urgency) -> Option<Place> {
        let places =
            [(Place::Here, self.slots_here(needs)), (Place::Away(needs.clone()), self.slots_away(needs))];
        let Some((place, _)) =
            places.into_iter().find(|(place, slots)| self.in_the_way(place, urgency) < *slots)
        else {
            self.mention_if_lacking(needs);
            return None;
        };
        *self.taken.entry((place.clone(), urgency)).or_default() += 1;
        Some(place)
    }

    fn mention_if_lacking(&mut self, needs: &Needs) {
        if !self.can_run(needs) && !self.finding_own_toolchains && self.lacking.insert(needs.clone()) {
            tracing::warn!("waiting for a worker that has {}", list(needs));
        }
    }
}

impl Slots {
    pub fn alone(own_slots: usize) -> Self {
        Self { state: Mutex::new(State { own_slots, ..State::default() }), ..Self::default() }
    }

    /// This machine takes no job until it is described.
    pub fn shared(own_slots: usize) -> Self {
        let (own, finding_own_toolchains) = (Some(Machine::default()), own_slots > 0);
        let state = State { own_slots, own, finding_own_toolchains, ..State::default() };
        Self { state: Mutex::new(state), ..Self::default() }
    }

    pub fn listen(&self, listener: Box<dyn Fn(Change) + Send + Sync>) {
        self.listener.get_or_init(|| listener);
    }

    /// `edit` says what has changed. The listener is called with no lock held.
    fn change(&self, edit: impl FnOnce(&mut State) -> Option<Change>) {
        let mut state = self.state.lock();
        let Some(change) = edit(&mut state) else { return };
        if change == Change::Machines {
            state.lacking.clear();
        }
        drop(state);
        self.changed.notify_all();
        self.listener.get().inspect(|listener| listener(change));
    }

    pub fn try_take(&self, needs: &Needs, urgency: Urgency) -> Option<Place> {
        self.state.lock().try_take(needs, urgency)
    }

    pub fn take(&self, needs: &Needs, urgency: Urgency) -> Place {
        let mut state = self.state.lock();
        loop {
            if let Some(place) = state.try_take(needs, urgency) {
                return place;
            }
            self.changed.wait(&mut state);
        }
    }

    pub fn give_back(&self, place: &Place, urgency: Urgency) {
        self.change(|state| {
            *state.taken.get_mut(&(place.clone(), urgency))? -= 1;
            Some(Change::SlotFreed)
        });
    }

    pub fn count(&self, place: &Place, took: Duration) {
        let state = &mut *self.state.lock();
        let tally = if *place == Place::Here { &mut state.here } else { &mut state.away };
        (tally.jobs, tally.time) = (tally.jobs + 1, tally.time + took);
    }

    pub fn describe_own(&self, own: Machine) {
        let mut state = self.state.lock();
        state.own = Some(own);
        state.first_machine_came.get_or_insert_with(Instant::now);
    }

    pub fn add_own_toolchain(&self, language: &str, version: Result<String>) {
        self.change(|state| {
            state.own.as_mut()?.toolchains.insert(language.to_owned(), version.ok()?);
            Some(Change::Machines)
        });
    }

    pub fn own_toolchains_are_known(&self) {
        self.change(|state| {
            state.finding_own_toolchains = false;
            Some(Change::Machines)
        });
    }

    pub fn hear(&self, worker: Machine) {
        let name = printable_line(&worker.name);
        self.change(|state| {
            if worker.leaving {
                state.workers.remove(&worker.id)?;
                tracing::info!("worker {name} left");
                return Some(Change::Machines);
            }
            let is_new = !state.workers.contains_key(&worker.id);
            if is_new && state.workers.len() >= MOST_WORKERS {
                return None;
            } else if is_new && worker.is_compatible() {
                state.first_machine_came.get_or_insert_with(Instant::now);
                tracing::info!("worker {name} joined");
            } else if is_new {
                let version = printable_line(&worker.version);
                tracing::warn!("worker {name} is refused: it runs Minos {version}, and this is {VERSION}");
            }
            state.workers.insert(worker.id.clone(), (worker, Instant::now()));
            is_new.then_some(Change::Machines)
        });
    }

    pub fn forget_silent(&self, longest_silence: Duration) {
        self.change(|state| {
            let mut change = None;
            for (_, (worker, _)) in
                state.workers.extract_if(.., |_, (_, heard)| heard.elapsed() > longest_silence)
            {
                tracing::warn!("worker {} has gone silent", printable_line(&worker.name));
                change = Some(Change::Machines);
            }
            change
        });
    }

    pub fn is_present(&self, worker: &str) -> bool {
        self.state.lock().workers.contains_key(worker)
    }

    pub fn can_run(&self, needs: &Needs) -> bool {
        self.state.lock().can_run(needs)
    }

    pub fn can_run_only_here(&self, needs: &Needs) -> bool {
        let mut state = self.state.lock();
        state.mention_if_lacking(needs);
        state.slots_away(needs) == 0 && state.slots_here(needs) > 0
    }

    pub fn own_slots(&self) -> usize {
        self.state.lock().own_slots
    }

    pub fn slots(&self) -> usize {
        let state = self.state.lock();
        state.own_slots + state.slots_away(&Needs::new())
    }

    pub fn await_versions(&self, language: &str, needs: &Needs, patience: Duration) -> BTreeSet<String> {
        let mut state = self.state.lock();
        loop {
            let waited = state.first_machine_came.map_or(Duration::ZERO, |came| came.elapsed());
            let able = state.workers_with(needs).chain(state.own.iter().filter(|own| own.has(needs)));
            let versions: BTreeSet<_> = able.filter_map(|it| it.toolchains.get(language).cloned()).collect();
            if !state.finding_own_toolchains
                && waited >= if versions.is_empty() { patience } else { ROLL_CALL }
            {
                return versions;
            }
            if self.changed.wait_for(&mut state, ROLL_CALL).timed_out() {
                state.mention_if_lacking(needs);
            }
        }
    }

    pub fn status(&self) -> Status {
        let state = self.state.lock();
        let running = state.in_the_way(&Place::Here, Urgency::Spare) as u32;
        let own = state.own.iter().filter(|own| own.slots > 0).map(|own| Machine { running, ..own.clone() });
        let mut workers: Vec<Machine> = state.workers.values().map(|(worker, _)| worker.clone()).collect();
        workers.sort_by(|a, b| crate::files::natural_order(&a.name, &b.name));
        Status::new(own.chain(workers).collect(), state.here, state.away)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn needs(languages: &[&str]) -> Needs {
        languages.iter().map(|language| language.to_string()).collect()
    }

    fn worker(id: &str, slots: u16, languages: &[&str]) -> Machine {
        let toolchains = needs(languages).into_iter().map(|language| (language, "1".into())).collect();
        Machine { id: id.into(), version: VERSION.into(), slots, toolchains, ..Machine::default() }
    }

    fn free(slots: &Slots, languages: &[&str], urgency: Urgency) -> usize {
        std::iter::from_fn(|| slots.try_take(&needs(languages), urgency)).count()
    }

    #[test]
    fn a_job_has_as_many_seats_as_the_machines_that_can_run_it_have_slots() {
        let slots = Slots::shared(0);
        slots.hear(worker("a", 4, &["python"]));
        slots.hear(worker("b", 1, &["cpp", "python"]));
        slots.hear(Machine { version: "0.0.0".into(), ..worker("old", 8, &["java", "python"]) });
        let free = |languages| free(&slots, languages, Urgency::Awaited);
        assert_eq!([free(&["cpp", "python"]), free(&["python"]), free(&["java"])], [1, 5, 0]);
    }

    #[test]
    fn spare_work_takes_only_idle_slots_and_keeps_no_awaited_job_out() {
        let slots = Slots::alone(3);
        slots.try_take(&needs(&["c"]), Urgency::Awaited);
        assert_eq!([Urgency::Spare, Urgency::Awaited].map(|urgency| free(&slots, &["c"], urgency)), [2, 2]);
    }
}
