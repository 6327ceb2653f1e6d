//! The site over HTTP: pages, live updates and the Contest API.

mod api;
mod assets;
mod connections;
mod failure;
mod fields;
mod guards;
mod live;
mod monitoring;
mod pages;
mod repeats;
mod routes;
mod visitor;

use std::collections::HashMap;
use std::net::{IpAddr, TcpListener};
use std::ops::Deref;
use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use tokio::runtime::{Builder, Handle};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Semaphore;

use crate::contest::{Contest, ContestId, Site};
use failure::Reply;

/// Each hash takes 46 MiB.
const HASHES_AT_ONCE: usize = 2;
const BLOCKING_THREADS: usize = 48;
/// Each feed of an ended contest keeps that contest in memory.
const OLD_FEEDS: usize = 32;

#[derive(Clone)]
struct App(Arc<Shared>);

struct Shared {
    site: Arc<Site>,
    live: Arc<live::Hub>,
    repeats: repeats::Repeats,
    hashing: Arc<Semaphore>,
    /// Each address has only a few places in the line for hashing, so that a flood delays others little.
    hashing_places: Mutex<HashMap<IpAddr, Arc<Semaphore>>>,
    /// Contests are read one at a time, and all on one thread, so that each reuses the memory of the last.
    loading: Semaphore,
    loader: Handle,
    old_feeds: Arc<Semaphore>,
    /// Where other machines find this server, if that is known.
    room_address: Option<String>,
    /// Those beside this machine whose word on a client's address is taken.
    proxies: Vec<IpAddr>,
}

impl Deref for App {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl App {
    /// Does work that waits for the disk or a toolchain, away from the threads that serve.
    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Site) -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        let site = Arc::clone(&self.site);
        Ok(tokio::task::spawn_blocking(move || work(&site)).await??)
    }

    /// Does work that hashes a password, once its turn has come.
    async fn hashing<T: Send + 'static>(
        &self,
        from: IpAddr,
        work: impl FnOnce(&Site) -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        let places = {
            let mut all = self.hashing_places.lock();
            all.retain(|_, places| Arc::strong_count(places) > 1);
            Arc::clone(all.entry(from).or_insert_with(|| Semaphore::new(HASHES_AT_ONCE).into()))
        };
        let _place = places.acquire().await?;
        let turn = Arc::clone(&self.hashing).acquire_owned().await?;
        self.blocking(move |site| {
            let _turn = turn;
            work(site)
        })
        .await
    }

    async fn contest(&self, id: ContestId) -> Reply<Arc<Contest>> {
        if let Some(contest) = self.site.contests.if_loaded(id) {
            return Ok(contest);
        }
        let _turn = self.loading.acquire().await?;
        let site = Arc::clone(&self.site);
        Ok(self.loader.spawn(async move { site.contests.get(id) }).await??)
    }
}

/// Serves until the process is told to stop.
pub fn serve(
    site: Arc<Site>,
    listener: TcpListener,
    room_address: Option<String>,
    proxies: Vec<IpAddr>,
) -> Result<()> {
    let runtime = Builder::new_multi_thread().max_blocking_threads(BLOCKING_THREADS).enable_all().build()?;
    let loader = Builder::new_multi_thread().worker_threads(1).build()?;
    let app = App(Arc::new(Shared {
        live: live::Hub::attached_to(&site),
        site,
        repeats: repeats::Repeats::new(),
        hashing: Semaphore::new(HASHES_AT_ONCE).into(),
        hashing_places: Mutex::default(),
        loading: Semaphore::new(1),
        loader: loader.handle().clone(),
        old_feeds: Semaphore::new(OLD_FEEDS).into(),
        room_address,
        proxies,
    }));
    let served = runtime.block_on(run(app, listener));
    runtime.shutdown_background();
    loader.shutdown_background();
    served
}

async fn run(app: App, listener: TcpListener) -> Result<()> {
    listener.set_nonblocking(true)?;
    let listener = tokio::net::TcpListener::from_std(listener)?;
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    tokio::spawn(live::keep_time(app.clone()));
    tokio::spawn(repeats::forget_old(app.clone()));
    tokio::select! {
        () = connections::accept(listener, routes::all(&app)) => {}
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
    }
    app.site.close()
}
