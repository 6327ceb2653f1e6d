//! The contest over HTTP: pages, live updates and the Contest API.

mod api;
mod assets;
mod failure;
mod fields;
mod guards;
mod live;
mod monitoring;
mod pages;
mod routes;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use anyhow::Result;
use axum::serve::ListenerExt;
use tokio::runtime::{Builder, Handle};
use tokio::signal::unix::{SignalKind, signal};

use crate::contest::Contest;
use failure::Reply;

/// Each hash takes 46 MiB, so hashes queue for a few threads of their own.
const HASHING_THREADS: usize = 2;
const BLOCKING_THREADS: usize = 32;

#[derive(Clone)]
struct App {
    contest: Arc<Contest>,
    live: Arc<live::Hub>,
    hashing: Handle,
    /// Where other machines find this server, if that is known.
    room_address: Option<Arc<str>>,
}

impl App {
    /// Does work that waits for the disk or a toolchain, away from the threads that serve.
    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Contest) -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        let contest = Arc::clone(&self.contest);
        Ok(tokio::task::spawn_blocking(move || work(&contest)).await??)
    }

    /// Does work that hashes one password.
    async fn hashing<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Contest) -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        let contest = Arc::clone(&self.contest);
        Ok(self.hashing.spawn(async move { work(&contest) }).await??)
    }
}

/// Serves until the process is told to stop.
pub fn serve(contest: Arc<Contest>, listener: TcpListener, room_address: Option<String>) -> Result<()> {
    let runtime = Builder::new_multi_thread().max_blocking_threads(BLOCKING_THREADS).enable_all().build()?;
    let hashing = Builder::new_multi_thread().worker_threads(HASHING_THREADS).build()?;
    let app = App {
        live: live::Hub::attached_to(&contest),
        contest,
        hashing: hashing.handle().clone(),
        room_address: room_address.map(Arc::from),
    };
    let served = runtime.block_on(run(app, listener));
    runtime.shutdown_background();
    hashing.shutdown_background();
    served
}

async fn run(app: App, listener: TcpListener) -> Result<()> {
    listener.set_nonblocking(true)?;
    // A refusal of this option costs only a little delay.
    let listener =
        tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    tokio::spawn(live::keep_time(app.clone()));
    let service = routes::all(&app).into_make_service_with_connect_info::<SocketAddr>();
    tokio::select! {
        served = axum::serve(listener, service) => served?,
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
    }
    app.contest.close()
}
