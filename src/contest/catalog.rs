//! Every contest's settings, and the records of those that are in use.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::{Mutex, RwLock};

use super::state::{Notifier, Stage, stage};
use super::store::Store;
use super::{
    AccountId, Audience, Column, Config, Contest, ContestId, MINUTE, Millis, Refusal, Round, Topic, now,
};

/// Contests that nobody is using leave memory once all together hold more records than this.
const RECORDS_KEPT: usize = 25_000;
/// However large they are, the last few stay, and so does a running one that was used this recently.
const CONTESTS_KEPT: usize = 3;
const IN_USE: Duration = Duration::from_secs(60);
/// How long a contest stays the current one after its end, for the reveal.
const CEREMONY: Millis = 60 * MINUTE;

pub struct Catalog {
    store: Arc<Store>,
    notifier: Notifier,
    configs: RwLock<BTreeMap<ContestId, Arc<Config>>>,
    /// With the time of their last use.
    loaded: Mutex<HashMap<ContestId, (Arc<Contest>, Instant)>>,
    /// Held while one is read, so that no contest has two copies.
    loading: Mutex<()>,
    stages: Mutex<Vec<Stage>>,
}

impl Catalog {
    pub(super) fn open(store: Arc<Store>, notifier: Notifier) -> Result<Self> {
        let configs = RwLock::new(store.read().configs()?);
        let (loaded, loading, stages) = Default::default();
        Ok(Self { store, notifier, configs, loaded, loading, stages })
    }

    /// The newest start first.
    pub fn all(&self) -> Vec<Arc<Config>> {
        let mut all = Vec::from_iter(self.configs.read().values().cloned());
        all.sort_by_key(|it| Reverse((it.schedule.start, it.id)));
        all
    }

    pub fn count(&self) -> usize {
        self.configs.read().len()
    }

    pub fn id_of(&self, slug: &str) -> Result<ContestId, Refusal> {
        let configs = self.configs.read();
        configs.values().find(|it| it.slug == slug).map(|it| it.id).ok_or(Refusal::Missing("contest"))
    }

    /// The one that short addresses mean, of those last `served` and those made in the browser.
    pub(super) fn current(&self, served: &[ContestId]) -> ContestId {
        let now = now();
        let rank = |it: &&Arc<Config>| {
            let (start, closes) = (it.schedule.start, it.closes());
            let is_event = closes.is_some() && !it.is_homework();
            let place = served.iter().position(|id| *id == it.id);
            let in_order = place.unwrap_or(usize::MAX);
            let claim = match closes.filter(|&closes| closes <= now) {
                None if start > now => (3, 0, start),
                None if is_event => (0, in_order, -start),
                None => (2, in_order, closes.unwrap_or(Millis::MAX)),
                Some(closes) if is_event && now < closes + CEREMONY => (1, in_order, -closes),
                Some(closes) => (4, 0, -closes),
            };
            (it.is_from_file() && place.is_none(), claim, -it.id)
        };
        self.configs.read().values().min_by_key(rank).map_or(0, |it| it.id)
    }

    /// The other contests that are using a problem now. One that has not started is not among them, as
    /// treating its problems differently would tell which they are.
    pub fn reusing(&self, own: ContestId, column: &Column) -> Vec<Arc<Config>> {
        let configs = self.configs.read();
        let others = configs.values().filter(|it| it.id != own && it.is_under_way());
        others.filter(|it| it.columns.iter().any(|it| it.is_same_problem(column))).cloned().collect()
    }

    /// A contest, if that needs no reading.
    pub fn if_loaded(&self, id: ContestId) -> Option<Arc<Contest>> {
        let mut loaded = self.loaded.lock();
        let (contest, used) = loaded.get_mut(&id)?;
        *used = Instant::now();
        Some(Arc::clone(contest))
    }

    /// The same, without that counting as a use.
    pub fn peek(&self, id: ContestId) -> Option<Arc<Contest>> {
        self.loaded.lock().get(&id).map(|(contest, _)| Arc::clone(contest))
    }

    /// Only a loaded contest is ever written to, so reading one needs no write lock.
    pub fn get(&self, id: ContestId) -> Result<Arc<Contest>> {
        if let Some(contest) = self.if_loaded(id) {
            return Ok(contest);
        }
        let _turn = self.loading.lock();
        if let Some(contest) = self.if_loaded(id) {
            return Ok(contest);
        }
        let config = self.configs.read().get(&id).cloned().ok_or(Refusal::Missing("contest"))?;
        let database = self.store.read();
        let contest = Contest::new(database.round(config)?, database.read_marks(id)?, self.notifier.clone());
        drop(database);
        let contest = Arc::new(contest);
        self.loaded.lock().insert(id, (Arc::clone(&contest), Instant::now()));
        self.trim();
        Ok(contest)
    }

    fn trim(&self) {
        let mut by_use = Vec::from_iter(self.loaded.lock().values().cloned());
        by_use.sort_by_key(|(_, used)| Reverse(*used));
        let mut records = 0;
        for (place, (contest, used)) in by_use.into_iter().enumerate() {
            let state = contest.state();
            records += state.round.submissions.len() + state.round.participants.len();
            drop(state);
            let is_spare = place >= CONTESTS_KEPT && (contest.config().is_over() || used.elapsed() > IN_USE);
            let mut loaded = self.loaded.lock();
            // The map's and this loop's are the only two references to one that is idle.
            if records > RECORDS_KEPT && is_spare && Arc::strong_count(&contest) == 2 {
                loaded.remove(&contest.id);
            }
        }
    }

    pub(super) fn loaded(&self) -> Vec<Arc<Contest>> {
        self.loaded.lock().values().map(|(contest, _)| Arc::clone(contest)).collect()
    }

    /// Keeps contests from being loaded meanwhile, for a change that touches those that are not.
    pub(super) fn without_loading<T>(&self, change: impl FnOnce() -> T) -> T {
        let _turn = self.loading.lock();
        change()
    }

    /// One account's part of each contest that it has sent anything to, straight from the database.
    pub fn rounds_of(&self, account: AccountId) -> Result<Vec<Round>> {
        let database = self.store.read();
        let own = database.contests_of(account)?;
        let configs = self.all().into_iter().filter(|it| own.contains(&it.id));
        configs.map(|config| database.own_round(config, account)).collect()
    }

    pub(super) fn put(&self, config: Arc<Config>) {
        self.configs.write().insert(config.id, config);
    }

    pub(super) fn remove(&self, id: ContestId) {
        self.configs.write().remove(&id);
        self.loaded.lock().remove(&id);
    }

    /// Notices that a contest has started, frozen or ended. That can change the pages of any other.
    pub fn tick(&self) {
        let stages = Vec::from_iter(self.configs.read().values().map(|it| stage(it)));
        if std::mem::replace(&mut *self.stages.lock(), stages.clone()) != stages {
            self.loaded().iter().for_each(|contest| contest.update(|_| ()));
            self.notifier.tell(Topic::Contest, Audience::Everyone);
        }
    }
}
