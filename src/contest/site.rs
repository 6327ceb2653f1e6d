//! What all contests share.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use parking_lot::RwLock;
use serde::{Deserialize, Serialize};

use super::accounts::Accounts;
use super::catalog::Catalog;
use super::judging::{Queue, trials::Trials};
use super::languages::Offer;
use super::library::Library;
use super::limits::Throttles;
use super::state::Notifier;
use super::store::{Store, Totals};
use super::{Audience, Contest, ContestId, Setup, Topic, serving};
use crate::judge::Judge;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SiteSettings {
    pub registration: bool,
    pub require_login: bool,
    /// What the contest files last said of each, so that an admin's choice outlasts a restart.
    pub listed: [Option<bool>; 2],
    /// The contests of the last files that were served, in their order.
    pub served: Vec<ContestId>,
}

pub struct Site {
    pub judge: Judge,
    /// Where jobs run: here, and on any workers.
    pub machines: crate::queue::Queue,
    pub accounts: Accounts,
    pub contests: Catalog,
    pub library: Library,
    pub languages: Offer,
    pub queue: Queue,
    pub trials: Trials,
    pub notifier: Notifier,
    pub(super) store: Arc<Store>,
    pub(super) throttles: Throttles,
    settings: RwLock<SiteSettings>,
}

impl Site {
    /// Nothing is judged until [`super::judging::start`].
    pub fn open(
        machines: crate::queue::Queue,
        setup: &Setup,
        progress: &dyn Fn(super::Opening),
    ) -> Result<Self> {
        let (store, notifier) = (Arc::new(Store::open(&setup.data)?), Notifier::default());
        let lists = setup.plans.iter().filter_map(|plan| plan.accounts.as_deref());
        let private: Vec<&Path> = lists.chain([&*setup.data]).collect();
        private.iter().for_each(|path| machines.judge().hide(path));
        let settings = RwLock::new(store.read().settings()?);
        let site = Self {
            judge: machines.judge().clone(),
            accounts: Accounts::open(Arc::clone(&store))?,
            contests: Catalog::open(Arc::clone(&store), notifier.clone())?,
            library: Library::new(Arc::clone(&store), machines.clone(), &private),
            languages: Offer::new(machines.clone()),
            queue: Queue::default(),
            trials: Trials::default(),
            throttles: Throttles::default(),
            machines,
            notifier,
            store,
            settings,
        };
        serving::serve(&site, setup, progress)?;
        site.library.keep_only(&site.contests.all())?;
        Ok(site)
    }

    pub fn current_id(&self) -> ContestId {
        self.contests.current(&self.settings.read().served)
    }

    /// The contest that short addresses mean.
    pub fn current(&self) -> Result<Arc<Contest>> {
        self.contests.get(self.current_id())
    }

    pub fn served(&self) -> Vec<ContestId> {
        self.settings.read().served.clone()
    }

    pub fn has_registration(&self) -> bool {
        self.settings.read().registration
    }

    pub fn requires_login(&self) -> bool {
        self.settings.read().require_login
    }

    pub fn set_access(&self, registration: bool, require_login: bool) -> Result<()> {
        self.change_settings(|it| (it.registration, it.require_login) = (registration, require_login))
    }

    pub(super) fn change_settings(&self, change: impl FnOnce(&mut SiteSettings)) -> Result<()> {
        let database = self.store.write();
        let mut settings = self.settings.read().clone();
        change(&mut settings);
        database.save_settings(&settings)?;
        *self.settings.write() = settings;
        self.notifier.tell(Topic::Contest, Audience::Everyone);
        Ok(())
    }

    pub fn totals(&self) -> Result<Totals> {
        self.store.read().totals()
    }

    /// Fails if the database cannot be read, or is no longer in its folder.
    pub fn check_database(&self) -> Result<()> {
        self.store.check()
    }

    /// Leaves the database as one whole file, and lets nothing more be written before the process ends.
    pub fn close(&self) -> Result<()> {
        std::mem::ManuallyDrop::new(self.store.write()).checkpoint()
    }
}
