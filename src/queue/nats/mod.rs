//! Jobs through NATS JetStream. `docs/architecture.md` tells the life of one.

mod access;
mod broker;
mod bundle;
mod in_flight;
mod quota;
mod remote;
mod run_job;
mod wire;
mod worker;

use std::sync::LazyLock;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

pub use access::Access;
pub use bundle::Bundle;
pub use remote::Remote;
pub use wire::Order;
pub use worker::{WorkerSetup, work};

/// How often servers and workers show that they are alive.
const BEAT: Duration = Duration::from_secs(1);

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let runtime =
        Builder::new_multi_thread().worker_threads(2).max_blocking_threads(4096).enable_all().build();
    runtime.expect("the system can start two threads")
});
