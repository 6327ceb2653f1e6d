//! Opens a contest: checks its problems, and finds it in the database or begins it there.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use parking_lot::{Mutex, RwLock};

use super::languages::Offer;
use super::scoreboard::Column;
use super::store::{Origin, Store};
use super::{
    Account, AccountId, Contest, ContestProblem, PastContest, Plan, Round, Schedule, State, free_name, now,
    problems, slug,
};
use crate::queue::Queue;

pub struct Setup {
    pub plan: Plan,
    pub data: PathBuf,
    /// Where this is left out, the contest keeps the seed that it was last served with.
    pub seed: Option<String>,
}

/// What takes time as a contest opens.
pub enum Opening<'a> {
    Problem(&'a std::path::Path),
    Accounts(&'a std::path::Path),
}

impl Contest {
    /// Nothing is judged until [`Contest::start_judging`].
    pub fn open(machines: Queue, setup: Setup, progress: &dyn Fn(Opening)) -> Result<Self> {
        let Setup { plan, data, seed } = setup;
        let (judge, workers) = (machines.judge().clone(), machines.own_slots());
        let languages = Offer::new(&judge, plan.languages.as_deref())?;
        let store = Store::open(&data)?;
        judge.hide(&data);
        plan.accounts.iter().for_each(|path| judge.hide(path));
        let mut rounds = store.rounds()?;
        let known = rounds.iter().rposition(|(_, origin)| origin.key == plan.key);
        let seed = seed.or_else(|| known.and_then(|at| rounds[at].1.seed.clone()));
        let load = |path: &PathBuf, added| {
            progress(Opening::Problem(path));
            ContestProblem::load(&machines, path, seed.as_deref(), added)
        };
        let mut problems = Vec::new();
        for path in &plan.problems {
            problems::push(&mut problems, load(path, false)?)?;
        }
        let (mut round, mut origin) = match known {
            Some(at) if continues(&rounds[at], &plan, &problems) => rounds.remove(at),
            _ => begin(&plan, &rounds),
        };
        origin.added.retain(|path| !plan.problems.contains(path));
        for path in &origin.added {
            if let Err(cause) = load(path, true).and_then(|added| Ok(problems::push(&mut problems, added)?)) {
                tracing::warn!("a problem that an admin added is left out: {cause:#}");
            }
        }
        follow_plan(&mut round, &origin, &plan, problems::columns(&problems));
        (origin.timing, origin.seed, origin.disabled) = (plan.timing, seed.clone(), None);
        store.save_round(&round, &origin)?;

        let accounts = store.accounts()?;
        let past = rounds.into_iter().rev().filter(|(round, _)| !round.submissions.is_empty());
        let past = past.map(|(round, origin)| archive(&store, round, origin, accounts.clone()));
        let contest = Self {
            past: past.collect::<Result<_>>()?,
            state: RwLock::new(State::new(round, accounts, problems, store.sessions()?)),
            store: Mutex::new(store),
            plan,
            judge,
            machines,
            workers,
            seed,
            languages,
            boards: Mutex::default(),
            queue: Default::default(),
            throttles: Default::default(),
            listener: OnceLock::new(),
        };
        contest.read_accounts_file(origin, progress)?;
        contest.queue_unjudged();
        Ok(contest)
    }

    fn read_accounts_file(&self, origin: Origin, progress: &dyn Fn(Opening)) -> Result<()> {
        let Some(path) = &self.plan.accounts else { return Ok(()) };
        progress(Opening::Accounts(path));
        let accounts_saved = path.metadata().and_then(|file| file.modified()).ok();
        self.import_accounts(path, accounts_saved != origin.accounts_saved)?;
        self.store().save_round(&self.state().round, &Origin { accounts_saved, ..origin })
    }
}

/// An earlier contest's boards. A team that is disabled or enabled later changes nothing on them.
fn archive(
    store: &Store,
    round: Round,
    mut origin: Origin,
    mut accounts: BTreeMap<AccountId, Account>,
) -> Result<PastContest> {
    match &origin.disabled {
        Some(disabled) => accounts.values_mut().for_each(|it| it.disabled = disabled.contains(&it.id)),
        None => {
            origin.disabled = Some(accounts.values().filter(|it| it.disabled).map(|it| it.id).collect());
            store.save_round(&round, &origin)?;
        }
    }
    let [public, complete] = [false, true].map(|for_admin| Arc::new(round.standings(&accounts, for_admin)));
    Ok(PastContest { slug: round.slug, name: round.name, start: round.schedule.start, public, complete })
}

/// Whether a file with a known name still means that contest, rather than next week's.
fn continues((round, origin): &(Round, Origin), plan: &Plan, problems: &[Arc<ContestProblem>]) -> bool {
    let Some(last) = round.submissions.values().filter(|it| round.counts(it)).map(|it| it.time).max() else {
        return true;
    };
    let starts_later = plan.timing.start != origin.timing.start && plan.timing.start > Some(last);
    !starts_later && problems.iter().any(|problem| round.position(&problem.id).is_some())
}

fn begin(plan: &Plan, earlier: &[(Round, Origin)]) -> (Round, Origin) {
    let taken = |slug: &str| earlier.iter().any(|(round, _)| round.slug == slug);
    let round = Round {
        id: earlier.last().map_or(1, |(round, _)| round.id + 1),
        slug: free_name(&slug(&plan.key), "contest", taken),
        name: plan.name.clone(),
        scoring: plan.scoring,
        schedule: Schedule::new(plan.timing, now()),
        columns: Vec::new(),
        entrants: Default::default(),
        submissions: Default::default(),
        revealed: Vec::new(),
        clarifications: Default::default(),
        rejudges: Default::default(),
    };
    (round, Origin { key: plan.key.clone(), timing: plan.timing, ..Origin::default() })
}

/// Takes over what the file says. Times that an admin moved stand, unless the file's were edited since.
fn follow_plan(round: &mut Round, origin: &Origin, plan: &Plan, columns: Vec<Column>) {
    (round.name, round.scoring, round.columns) = (plan.name.clone(), plan.scoring, columns);
    if plan.timing == origin.timing {
        return;
    }
    let mut timing = plan.timing;
    if timing.start == origin.timing.start {
        timing.start = Some(round.schedule.start);
    }
    let (before, mut after) = (round.schedule, Schedule::new(timing, round.schedule.start.min(now())));
    if before.is_frozen(now()) && (after.start, timing.freeze) == (before.start, origin.timing.freeze) {
        // A longer duration must not show what the freeze has hidden so far.
        after.freeze = after.freeze.min(before.freeze);
    }
    round.schedule = after;
    round.revealed.clear();
}
