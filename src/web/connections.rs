//! Connections, kept within a number and a time, so that clients cannot take the files that judging needs.

use std::collections::HashMap;
use std::io;
use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use axum::Router;
use futures_util::task::AtomicWaker;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use parking_lot::Mutex;
use rustix::process::{Resource, getrlimit};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};

const MOST_CONNECTIONS: u64 = 16_000;
/// For the database, the problems and the sandboxes.
const RESERVED_FILES: u64 = 320;
/// For a request's headers to come, also between two requests.
const IDLE_TIMEOUT: Duration = Duration::from_secs(20);
/// For a client to read any more of a reply.
const STALL_TIMEOUT: Duration = Duration::from_secs(60);
const BUFFER_BYTES: usize = 64 << 10;
const PAUSE: Duration = Duration::from_millis(50);

/// Each request carries its own.
pub struct Connection {
    pub peer: IpAddr,
    has_account: AtomicBool,
    is_closed: AtomicBool,
    /// When a byte last came or went, and whether a write is waiting.
    progress: Mutex<(Instant, bool)>,
    waker: AtomicWaker,
}

type Open = Arc<Mutex<HashMap<u64, Arc<Connection>>>>;

impl Connection {
    /// Such a connection is the last to make room for another.
    pub fn mark_signed_in(&self) {
        self.has_account.store(true, Relaxed);
    }

    fn close(&self) {
        self.is_closed.store(true, Relaxed);
        self.waker.wake();
    }
}

pub async fn accept(listener: TcpListener, router: Router) {
    // A connection may hold a file open too, as for a download.
    let files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    let most = (files.saturating_sub(RESERVED_FILES) / 2).clamp(32, MOST_CONNECTIONS);
    let (room, open) = (Arc::new(Semaphore::new(most as usize)), Open::default());
    tokio::spawn(close_stalled(Arc::clone(&open)));
    for id in 0.. {
        let Ok((stream, peer)) = listener.accept().await else {
            sleep(PAUSE).await;
            continue;
        };
        let place = make_room(&room, &open).await;
        // A refusal of this option costs only a little delay.
        drop(stream.set_nodelay(true));
        let connection = Arc::new(Connection {
            peer: peer.ip().to_canonical(),
            has_account: false.into(),
            is_closed: false.into(),
            progress: Mutex::new((Instant::now(), false)),
            waker: AtomicWaker::new(),
        });
        open.lock().insert(id, Arc::clone(&connection));
        let watched = Watched { stream, id, connection, open: Arc::clone(&open), _place: place };
        tokio::spawn(converse(watched, router.clone()));
    }
}

/// When the server is full, the stranger who has been quiet for longest goes.
async fn make_room(room: &Arc<Semaphore>, open: &Open) -> OwnedSemaphorePermit {
    loop {
        if room.available_permits() == 0 {
            let open = open.lock();
            let live = open.values().filter(|it| !it.is_closed.load(Relaxed));
            live.min_by_key(|it| (it.has_account.load(Relaxed), it.progress.lock().0))
                .inspect(|it| it.close());
        }
        if let Ok(Ok(place)) = timeout(PAUSE, Arc::clone(room).acquire_owned()).await {
            return place;
        }
    }
}

async fn close_stalled(open: Open) {
    loop {
        sleep(STALL_TIMEOUT / 10).await;
        for connection in open.lock().values() {
            let (since, is_waiting) = *connection.progress.lock();
            if is_waiting && since.elapsed() > STALL_TIMEOUT {
                connection.close();
            }
        }
    }
}

async fn converse(watched: Watched, router: Router) {
    let (connection, router) = (Arc::clone(&watched.connection), TowerToHyperService::new(router));
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(Arc::clone(&connection));
        router.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT).max_buf_size(BUFFER_BYTES);
    // A connection that fails is the client's affair.
    drop(http.serve_connection(TokioIo::new(watched), service).with_upgrades().await);
}

/// A stream that can be closed from outside. It keeps its place when it becomes a WebSocket.
struct Watched {
    stream: TcpStream,
    id: u64,
    connection: Arc<Connection>,
    open: Open,
    _place: OwnedSemaphorePermit,
}

impl Watched {
    fn poll<T>(
        &mut self,
        context: &mut Context,
        writes: bool,
        step: impl FnOnce(Pin<&mut TcpStream>, &mut Context) -> Poll<io::Result<T>>,
    ) -> Poll<io::Result<T>> {
        self.connection.waker.register(context.waker());
        if self.connection.is_closed.load(Relaxed) {
            return Poll::Ready(Err(io::ErrorKind::TimedOut.into()));
        }
        let result = step(Pin::new(&mut self.stream), context);
        let (since, is_waiting) = &mut *self.connection.progress.lock();
        if result.is_ready() && (writes || !*is_waiting) {
            (*since, *is_waiting) = (Instant::now(), false);
        } else if writes && !*is_waiting {
            (*since, *is_waiting) = (Instant::now(), true);
        }
        result
    }
}

impl AsyncRead for Watched {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        self.poll(context, false, |stream, context| stream.poll_read(context, buffer))
    }
}

impl AsyncWrite for Watched {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll(context, true, |stream, context| stream.poll_write(context, bytes))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        self.open.lock().remove(&self.id);
    }
}
